"""Deciding which of the files under a root are tables to count."""

import dataclasses
import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..._inputs.api import is_own_output, printable_name
from . import kinds
from .file_types import is_texture_or_image
from .found import Note, Problem
from .naming import RowNames
from .neighbours import Neighbours
from .options import ReadOptions
from .probes import Probe
from .problems import problem_of
from .tables.table_file import HEADER_SEARCH_BYTES, TableFile
from .walk import Root

# What Spark, Dask and Delta Lake keep beside a table.
_BOOKKEEPING_NAMES = {
    "_temporary",
    "_delta_log",
    "_change_data",
    "_spark_metadata",
    "_metadata",
    "_common_metadata",
}
_WHAT_TO_DO = "to count it, give its path too (unpacked, if in an archive); otherwise exclude it"


@dataclasses.dataclass(frozen=True, eq=False)
class ChosenTable:
    """A table file that is to be counted, and has not been read yet."""

    file: TableFile
    row_names: RowNames
    #: False if the file is only one part of a partitioned table.
    is_whole: bool


class TableChooser:
    """Decides about the possible tables under one root.

    A table that the user gave is read, and so is a Parquet file. Any other table of resources is a
    problem, since it may list either more resources or the same ones again.
    """

    def __init__(
        self,
        root: Root,
        probes: Sequence[Probe],
        neighbours: Neighbours,
        options: ReadOptions,
        has_other_roots: bool,
    ) -> None:
        self._root = root
        self._probes = probes
        self._neighbours = neighbours
        self._options = options
        self._may_have_other_tables = has_other_roots or len(root.starts) > 1

    def outcome_of(self, probe: Probe) -> ChosenTable | Problem | Note | None:
        """Return the outcome of a file that can be opened, or None if it is no table to count."""
        file = probe.file
        is_named_as_table = _is_parquet(probe) or file.suffix in kinds.TABLE_SUFFIXES
        may_be_raw_dump = self._options.record is not None
        if file.is_given_by_path or (file.is_given and (is_named_as_table or may_be_raw_dump)):
            return self._chosen(probe, self._table_file(probe))
        if is_named_as_table:
            return self._outcome_in_folder(probe)
        return None

    def _outcome_in_folder(self, probe: Probe) -> ChosenTable | Problem | Note | None:
        """Decide about a file that has a table's extension, and that the user did not give."""
        # A folder like `_team=ui` is a column of a partitioned table, whatever it starts with.
        path_parts = [part for part in self._inner_name(probe).split("/") if "=" not in part]
        if any(part.startswith(".") or part in _BOOKKEEPING_NAMES for part in path_parts):
            return None

        from .tables.recognition import resource_titles  # it imports every parser, which is slow

        table = self._table_file(probe)
        is_settings = self._neighbours.is_named_after_picture(probe.file)
        titles = resource_titles(table, self._options, is_settings)
        if self._is_saved_analysis(probe, titles):
            return Note(f"{table.name} is not counted: it is a saved analysis")

        if not _is_parquet(probe):
            if not titles:
                return None
            return _uncounted(probe, "this looks like a table of resources")
        if not self._has_pictures and any(part.startswith("_") for part in path_parts):
            cause = "Spark would skip this part, as a name in its path starts with _"
            return _uncounted(probe, cause)
        return self._chosen(probe, table)

    def _is_saved_analysis(self, probe: Probe, titles: Sequence[str]) -> bool:
        if not is_own_output(titles):
            return False
        if not _is_parquet(probe):
            return True
        # Parquet parts with our results may be Spark's output, which is counted. They are a saved
        # analysis only if textures lie around them, or if they describe texture files.
        return self._has_pictures or "container" in titles

    def _inner_name(self, probe: Probe) -> str:
        return printable_name(probe.file.name).removeprefix(self._root.prefix)

    def _table_file(self, probe: Probe) -> TableFile:
        name = printable_name(probe.file.name)
        path = _readable_path(probe)
        return TableFile(name, path, probe.start, probe.file_bytes, self._inner_name(probe))

    def _chosen(self, probe: Probe, table: TableFile) -> ChosenTable:
        """The Parquet parts in a folder are one table, so their rows are numbered together."""
        is_in_folder = _is_parquet(probe) and os.path.isdir(self._root.given)
        if is_in_folder or not probe.file.is_on_disk:
            return ChosenTable(table, self._folder_row_names, is_whole=False)
        return ChosenTable(table, self._row_names(table.path), is_whole=True)

    def _row_names(self, path: str) -> RowNames:
        """Rows are called "row 1", or "level.csv row 1" if another table might have one too."""
        if self._may_have_other_tables:
            return RowNames(f"{Path(path).name} ")
        return RowNames()

    @functools.cached_property
    def _folder_row_names(self) -> RowNames:
        return self._row_names(self._root.given)

    @functools.cached_property
    def _has_pictures(self) -> bool:
        return any(map(is_texture_or_image, self._probes))


def in_number_order(tables: Sequence[ChosenTable]) -> list[ChosenTable]:
    """Sort tables by name, but with `part.10` after `part.9`."""

    def with_padded_numbers(table: ChosenTable) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), table.file.name)

    return sorted(tables, key=with_padded_numbers)


def _is_parquet(probe: Probe) -> bool:
    return kinds.is_parquet(probe.file.name, probe.start)


def _uncounted(probe: Probe, cause: str) -> Problem:
    """Return the problem of a table that only the user can decide about."""
    message = f"{cause}; {_WHAT_TO_DO}"
    return problem_of(probe.file, message, has_unknown_names=True, options=("exclude",))


def _readable_path(probe: Probe) -> str:
    """Return a table's path. For one in an archive, copy out as much as is needed of it."""
    data = probe.file.data
    if data is None:
        return probe.file.path
    suffix = kinds.suffix_of(probe.file.name)
    if suffix in kinds.DELIMITED_SUFFIXES:  # only its header is looked at
        return data.temporary_copy(HEADER_SEARCH_BYTES)
    if suffix == ".npy":  # likewise, but the header is checked against the file's length
        return data.temporary_copy(HEADER_SEARCH_BYTES, padded_bytes=data.size_bytes)
    return data.temporary_copy(data.size_bytes)
