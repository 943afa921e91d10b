"""Deciding each file's outcome: it is counted, a problem, skipped by a rule, or not read.

The readers of models and archives are imported only when one is met, to keep start-up short.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..words import unreadable_kind
from . import kinds
from .file_tree import File
from .file_types import FileType, file_type_of
from .found import Found, Skipped
from .neighbours import Neighbours
from .options import ReadOptions
from .probes import Probe, probe_files
from .problems import READ_FAILURES, SPLIT_CAUSE, failed_container, problem_of, unsupported_type
from .source_images import counted_beside_texture_note, is_source_type, may_be_cooked_to
from .table_choice import ChosenTable, TableChooser, in_number_order
from .textures import Picture, read_picture
from .walk import Listing, Root

_RENAMED_ARCHIVE_CAUSE = "this is a 7z or RAR archive, which is not read; unpack it, or exclude it"
_LFS_POINTER_CAUSE = (
    "this is a Git LFS pointer to a file that may hold textures; run `git lfs pull`, or exclude it"
)

_Outcome = Picture | ChosenTable | Found


class Outcomes(NamedTuple):
    """The outcomes of the files under one root, and of the files inside those."""

    #: The textures and images that are counted.
    pictures: list[Picture]
    #: Problems, notes, and the files that are skipped or not read.
    others: list[Found]
    #: The tables that are still to be read.
    tables: list[ChosenTable]


def dispatch(
    listings: Sequence[Listing], options: ReadOptions, other_files: Sequence[File] = ()
) -> list[Outcomes]:
    """Return the outcomes for each listing.

    For an archive, `other_files` are those that are not listed. A model may still need one.
    """
    files = list(itertools.chain.from_iterable(listing.files for listing in listings))
    all_probes = probe_files(files, options.threads)
    remaining = iter(all_probes)
    probes_of = {
        listing: list(itertools.islice(remaining, len(listing.files))) for listing in listings
    }

    types = {probe: file_type_of(probe) for probe in all_probes}

    # Any model may use any image, so the models and their files are decided first.
    decided: Mapping[File, Sequence[_Outcome]] = {}
    if FileType.MODEL in types.values():
        from .models import ModelFile, read_models

        model_files = []
        for listing, probes in probes_of.items():
            models = [probe for probe in probes if types[probe] is FileType.MODEL]
            model_files += [ModelFile(probe, listing.root) for probe in models]
        decided = read_models(model_files, all_probes, other_files)

    neighbours = Neighbours(all_probes)
    results = []
    for listing, probes in probes_of.items():
        tables = TableChooser(listing.root, probes, neighbours, options, len(listings) > 1)
        dispatcher = _Dispatcher(listing.root, decided, neighbours, tables, options)
        results.append(dispatcher.outcomes(probes, types, listing.excluded_count))
    return results


class _Dispatcher:
    """Decides the outcomes of the files under one root, apart from those already `decided`."""

    def __init__(
        self,
        root: Root,
        decided: Mapping[File, Sequence[_Outcome]],
        neighbours: Neighbours,
        tables: TableChooser,
        options: ReadOptions,
    ) -> None:
        self._root = root
        self._decided = decided
        self._neighbours = neighbours
        self._tables = tables
        self._options = options
        #: The images that are counted although a texture has their name.
        self._counted_beside_texture: list[File] = []

    def outcomes(
        self, probes: Sequence[Probe], types: Mapping[Probe, FileType], excluded_count: int
    ) -> Outcomes:
        """Decide about every file. One that fails is a problem, and never stops the others."""
        outcomes: list[_Outcome] = []
        for probe in probes:
            try:
                outcomes += self._outcomes_of(probe, types[probe])
            except READ_FAILURES as error:
                outcomes.append(failed_container(probe.file, error))
        if self._counted_beside_texture:
            outcomes.append(counted_beside_texture_note(self._counted_beside_texture))
        if excluded_count:
            outcomes.append(Skipped("excluded", excluded_count))
        return _grouped(outcomes)

    def _outcomes_of(self, probe: Probe, file_type: FileType) -> Sequence[_Outcome]:
        """Return a file's outcome, or the outcomes of what is inside it."""
        file = probe.file
        if file in self._decided:
            return self._decided[file]

        match file_type:
            case FileType.TEXTURE:
                return [read_picture(probe, "")]
            case FileType.IMAGE:
                return [self._outcome_of_image(probe)]
            case FileType.ZIP:
                return self._outcomes_in_archive(probe)
            case FileType.SPLIT_ARCHIVE:
                return [unsupported_type(file, SPLIT_CAUSE, has_unknown_names=True)]
            case FileType.RENAMED_ARCHIVE:
                return [unsupported_type(file, _RENAMED_ARCHIVE_CAUSE, has_unknown_names=True)]
            case FileType.UNSUPPORTED:
                is_package = file.suffix in kinds.PACKAGE_SUFFIXES
                cause = unreadable_kind(file.suffix)
                return [unsupported_type(file, cause, has_unknown_names=is_package)]
            case FileType.PROGRAM:
                from .programs import type_of_program

                return self._outcomes_of(probe, type_of_program(probe.data()))
            case FileType.MACOS_METADATA:
                return [probe.as_not_read()]
            case _:
                return [self._outcome_of_other_file(probe)]

    def _outcome_of_image(self, probe: Probe) -> _Outcome:
        """Count an image, unless it is the source of a texture beside it."""
        suffix = probe.file.suffix
        outcome = read_picture(probe, suffix)
        textures_by_entry = self._neighbours.textures_beside(probe.file)
        if not textures_by_entry or not is_source_type(suffix, probe.start):
            return outcome

        # An image whose size is unknown, such as a Git LFS pointer, cannot be compared.
        if isinstance(outcome, Picture) and outcome.image is not None:
            for textures in textures_by_entry:
                if not any(may_be_cooked_to(outcome.image, texture) for texture in textures):
                    self._counted_beside_texture.append(probe.file)
                    return outcome
        return Skipped("replaced_image")

    def _outcomes_in_archive(self, probe: Probe) -> list[_Outcome]:
        """Decide about an archive's files as if they lay in a folder, while it is open."""
        from .archives import open_archive

        file = probe.file
        root = Root(file.name, [], self._root.exclude, self._root.prefix)
        with open_archive(file, probe.data(), root.excludes) as archive:
            if archive.is_document and file.suffix not in kinds.ZIP_SUFFIXES:
                return [self._outcome_of_other_file(probe)]
            listing = Listing(root, archive.files, archive.excluded_count)
            (inside,) = dispatch([listing], self._options, archive.other_files)
        problems = [
            problem_of(file, error, has_unknown_names=True) for error in archive.shared_errors
        ]
        return [*inside.pictures, *problems, *inside.others, *inside.tables]

    def _outcome_of_other_file(self, probe: Probe) -> _Outcome:
        """Decide about a file that is not known to hold textures. It may be a table."""
        if probe.can_be_opened:
            table_outcome = self._tables.outcome_of(probe)
            if table_outcome is None:
                return _outcome_of_unread_file(probe)
            return table_outcome
        # A pipe or a device that merely lies in a folder holds no content.
        is_expected_to_be_read = probe.file.is_given or kinds.is_parquet(probe.file.name, b"")
        if probe.file.is_pipe_or_device and not is_expected_to_be_read:
            return probe.as_not_read()
        return problem_of(probe.file, probe.why_no_desc, has_unknown_names=True)


def _outcome_of_unread_file(probe: Probe) -> _Outcome:
    """A texture or an archive may have any name, and a pointer lacks the bytes that would tell."""
    if probe.is_lfs_pointer and probe.file.suffix not in kinds.NEVER_READ_SUFFIXES:
        return problem_of(
            probe.file, _LFS_POINTER_CAUSE, has_unknown_names=True, options=("exclude",)
        )
    return probe.as_not_read()


def _grouped(outcomes: Sequence[_Outcome]) -> Outcomes:
    pictures = []
    others = []
    tables = []
    for outcome in outcomes:
        if isinstance(outcome, Picture):
            pictures.append(outcome)
        elif isinstance(outcome, ChosenTable):
            tables.append(outcome)
        else:
            others.append(outcome)
    return Outcomes(pictures, others, in_number_order(tables))
