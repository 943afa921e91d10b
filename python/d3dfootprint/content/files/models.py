"""Counting each image that models use once, wherever it lies."""

import collections
import dataclasses
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..._inputs.api import printable_name
from .file_tree import File, ImageUse
from .file_types import is_texture_or_image
from .found import Found, Note, Problem, Skipped
from .gltf import Image
from .image_labels import excludes_label
from .kinds import IMAGE_SUFFIXES
from .model_uris import FileFinder, name_from_uri
from .open_models import OpenModel, open_model, own_file_uri
from .probes import Probe, probe_file
from .problems import READ_FAILURES, cause_of, failed_container
from .textures import Picture, read_picture
from .walk import Root

_GEOMETRY_NOTE = Note("only the textures of models are counted, not their geometry")
_UNUSED_NOTE = Note(
    "images inside a model are not counted if no texture uses them, nor are fallbacks"
)


class ModelFile(NamedTuple):
    """A model, and the root that it was found under."""

    probe: Probe
    root: Root


def read_models(
    models: Sequence[ModelFile], listed: Sequence[Probe], other_files: Sequence[File]
) -> dict[File, list[Picture | Found]]:
    """Return the outcomes of some models, and of the `listed` files that they use.

    A model's own outcomes include its embedded images, and any that lie outside the folder.
    `other_files` are the unlisted files of the models' archive, which may be their buffers.
    """
    listed_files = [probe.file for probe in listed]
    reader = _ModelReader(listed_files, FileFinder([*listed_files, *other_files]))
    first_pass = {model.probe.file: reader.read(model) for model in models}

    # Only now are all the uses of an image known, since a later model may share it.
    outcomes = {}
    for probe in listed:
        file = probe.file
        if file in first_pass:
            outcomes[file] = [reader.with_all_uses(outcome) for outcome in first_pass[file]]
        elif file in reader.uses:
            outcomes[file] = _outcomes_of_listed_image(probe, reader.uses[file])
        elif file in reader.buffers and is_texture_or_image(probe):
            # It only starts with an image. If a texture uses that, the model has counted it.
            outcomes[file] = [probe.as_not_read()]
        elif file in reader.buffers and probe.is_lfs_pointer:
            # If it should hold an image, the model has reported that.
            outcomes[file] = [probe.as_not_read()]
    return outcomes


def _outcomes_of_listed_image(probe: Probe, uses: Sequence[ImageUse]) -> list[Picture | Found]:
    """Decide about a file that models use as an image. It counts if any of them loads it."""
    if any(use.is_loaded for use in uses):
        return [read_picture(probe, probe.file.suffix, uses)]
    if all(use.is_fallback for use in uses):
        return [Skipped("replaced_image")]
    return []  # it is excluded by its name in a model, and that model's outcomes say so


class _ModelReader:
    """Reads models one after another, and remembers which images have been counted."""

    def __init__(self, listed_files: Sequence[File], finder: FileFinder) -> None:
        self._finder = finder
        #: The files that are the models' buffers.
        self.buffers: set[File] = set()
        #: How the models use each image, by its key from `OpenModel.identity_of`.
        self.uses = collections.defaultdict[Hashable, list[ImageUse]](list)
        #: The images that need no reading here: the listed files, and those already read.
        self._counted: set[Hashable] = set(listed_files)
        #: The key of each image that was read here.
        self._identities: dict[File, Hashable] = {}

    def read(self, model_file: ModelFile) -> list[Picture | Found]:
        """Return a model's outcomes. If the model itself is unreadable, that is one problem."""
        file = model_file.probe.file
        outcomes: list[Picture | Found] = [_GEOMETRY_NOTE]
        try:
            with open_model(file, model_file.probe.data(), self._finder) as model:
                for image in model.images:
                    outcomes += self._outcomes_of(image, model, model_file.root)
                self.buffers.update(model.buffer_files())
        except READ_FAILURES as error:
            return [failed_container(file, error)]
        if model.unused_count or any(image.is_fallback for image in model.images):
            outcomes.append(_UNUSED_NOTE)
        return outcomes

    def with_all_uses(self, outcome: Picture | Found) -> Picture | Found:
        """Give a picture every use that has been seen. Any other outcome stays as it is."""
        if not isinstance(outcome, Picture):
            return outcome
        return dataclasses.replace(outcome, uses=self.uses[self._identities[outcome.probe.file]])

    def _outcomes_of(self, image: Image, model: OpenModel, root: Root) -> list[Picture | Found]:
        """Record one use of an image, and read the image if this is the first use that loads it."""
        is_excluded = _is_excluded(image, model, root)
        use = ImageUse(
            name=model.name_of(image),
            is_loaded=not is_excluded and not image.is_fallback,
            is_fallback=image.is_fallback,
            has_mips=image.has_mips,
            is_srgb=image.is_srgb,
            is_tga=image.is_tga,
        )
        outcomes: list[Picture | Found] = []
        if is_excluded:
            outcomes.append(Skipped("excluded"))
        try:
            key = model.identity_of(image)
            self.uses[key].append(use)
            if use.is_loaded and key not in self._counted:
                self._counted.add(key)
                outcomes.append(self._read_image(image, model, key))
        except READ_FAILURES as error:
            if use.is_loaded:
                # Budgets and baselines know the image by its file's name, which we could not find.
                name = printable_name(use.name)
                outcomes.append(Problem(name, cause_of(error), has_unknown_names=True))
        return outcomes

    def _read_image(self, image: Image, model: OpenModel, key: Hashable) -> Picture | Problem:
        file = model.file_of(image)
        self._identities[file] = key
        uses = tuple(self.uses[key])
        if own_file_uri(image) is not None:
            return read_picture(probe_file(file), file.suffix, uses)

        # An embedded image's label is any text: one called `old.ktx` may well be a WebP.
        suffix = file.suffix if file.suffix in IMAGE_SUFFIXES else ""
        outcome = read_picture(probe_file(file), suffix, uses)
        file.data = None  # or else every model's decoded data URIs would stay in memory
        return outcome


def _is_excluded(image: Image, model: OpenModel, root: Root) -> bool:
    """An image can be excluded by its name in the model, or by the name of its own file."""
    if not root.exclude:
        return False
    uri = own_file_uri(image)
    if uri is not None and root.excludes(name_from_uri(model.file, uri)):
        return True
    if not root.excludes(model.name_of(image)):
        return False
    model_name = model.file.name.removeprefix(root.prefix)
    container = _container_of(image, model)
    return excludes_label(root.exclude, model_name, image.label, container, root.prefix)


def _container_of(image: Image, model: OpenModel) -> str:
    """Return an image's real type, such as "PNG". It is empty if the image cannot be read."""
    try:
        probe = probe_file(model.file_of(image))
    except READ_FAILURES:
        return ""
    if probe.is_texture:  # even one that is damaged, or in a format that Direct3D lacks
        return "DDS" if probe.start.startswith(b"DDS ") else "KTX2"
    outcome = read_picture(probe, probe.file.suffix)
    if isinstance(outcome, Picture) and outcome.image is not None:
        return outcome.image.container
    return ""
