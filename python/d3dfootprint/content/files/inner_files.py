"""Opening a file inside an archive or a model by its path, as in `mods/a.zip/hero.glb/skin`."""

import contextlib
import errno
import os
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from .archives import open_archive
from .file_tree import File, Folder
from .file_types import FileType, file_type_of
from .found import UnreadableError
from .globs import composed
from .model_uris import FileFinder
from .open_models import open_model
from .probes import probe_file


@contextlib.contextmanager
def open_inner_file(path: str) -> Iterator[BinaryIO]:
    """Open a seekable stream. The path may lead through several archives, and then a model.

    Raises FileNotFoundError if there is no such file, and UnreadableError if it cannot be read.
    """
    with contextlib.ExitStack() as open_containers:
        file = _find(path.replace(os.sep, "/"), open_containers)
        if file is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        if file.error:
            raise UnreadableError(file.error)
        if file.data is None:  # a model's name for an image that has a file of its own
            yield open_containers.enter_context(open(file.path, "rb"))
        else:
            yield open_containers.enter_context(file.data.open())


def _find(path: str, open_containers: contextlib.ExitStack) -> File | None:
    """Find the file on disk that a path starts with, and look for the rest inside it."""
    steps = path.split("/")
    for count in range(1, len(steps)):
        outer_path = "/".join(steps[:count])
        if os.path.isfile(outer_path):
            outer = File(steps[count - 1], outer_path, Folder("", None))
            return _find_inside(outer, "/".join(steps[count:]), [], open_containers)
    return None


def _find_inside(
    container: File, wanted: str, siblings: Sequence[File], open_containers: contextlib.ExitStack
) -> File | None:
    """Find `wanted` in a model or an archive. `siblings` are the files of the archive around it."""
    probe = probe_file(container)
    file_type = file_type_of(probe)

    if file_type is FileType.MODEL:
        opening_model = open_model(container, probe.data(), FileFinder(siblings))
        model = open_containers.enter_context(opening_model)
        for image in model.images:
            if composed(image.label) == composed(wanted):
                return model.file_of(image)

    if file_type in (FileType.ZIP, FileType.PROGRAM):
        wanted = composed(wanted)
        folder_name = f"{container.name}/"

        def is_off_the_path(name: str) -> bool:
            return not f"{wanted}/".startswith(f"{name.removeprefix(folder_name)}/")

        opening_archive = open_archive(container, probe.data(), is_off_the_path)
        archive = open_containers.enter_context(opening_archive)
        if archive.files:
            file = archive.files[-1]  # the longest name
            rest = wanted.removeprefix(file.name.removeprefix(folder_name))
            if not rest:
                return file
            return _find_inside(file, rest[1:], archive.other_files, open_containers)
    return None
