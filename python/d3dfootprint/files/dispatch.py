"""Deciding the one place where each file ends."""

import functools
import os
import re
from collections.abc import Hashable, Sequence
from pathlib import Path

from .._columns.own_output import is_own_output
from .._words import printable_name, unreadable_kind
from . import kinds
from .found import Found, Note, NotRead, Skipped
from .naming import RowNames
from .options import ReadOptions
from .tables.cells import TableFile
from .tables.convert import Table
from .tables.recognition import resource_titles
from .textures import Head, problem_of
from .walk import NOT_A_FILE, File, Root

#: A picture or a table that is still to be read, or else where a file has ended.
Place = Head | Table | Found

# What Spark, Dask and Delta Lake keep beside a table.
_TOOL_NAMES = {"_temporary", "_delta_log", "_change_data", "_spark_metadata"}
_TOOL_NAMES |= {"_metadata", "_common_metadata"}
_WHAT_TO_DO = "to count it, give its path too; otherwise exclude it or move it out of the folder"


class Neighbours:
    """Finds the files that lie in one folder, with names that differ only in their extensions."""

    def __init__(self, heads: Sequence[Head]) -> None:
        self._heads = heads

    @functools.cached_property
    def _textures(self) -> set[Hashable]:
        return {_stem(head.file) for head in self._heads if head.is_texture}

    @functools.cached_property
    def _pictures(self) -> set[Hashable]:
        files = [head.file for head in self._heads if _is_picture(head)]
        return {_stem(file, ending) for file in files for ending in ("", ".json")}

    def is_cooked(self, image: File) -> bool:
        """Say whether an image is the source of a DDS or KTX2 file."""
        return _stem(image) in self._textures

    def is_settings(self, file: File) -> bool:
        """Say whether a file is named after a picture, as `rock.json` and `rock.png.json` are."""
        return _stem(file) in self._pictures


class Dispatch:
    """Sorts the files of one root. `has_company` says that other paths were given too."""

    def __init__(
        self,
        root: Root,
        heads: Sequence[Head],
        neighbours: Neighbours,
        options: ReadOptions,
        has_company: bool,
    ) -> None:
        self._root, self._heads, self._neighbours, self._options = root, heads, neighbours, options
        self._has_company = has_company or len(root.starts) > 1

    def places(self) -> list[Place]:
        """Return one place for each file: the pictures first, and the tables last."""
        places = list(map(self._place_of, self._heads))
        tables = [each for each in places if isinstance(each, Table)]
        return [
            *(each for each in places if isinstance(each, Head)),
            *(each for each in places if not isinstance(each, (Head, Table))),
            *sorted(tables, key=lambda table: _in_number_order(table.file.name)),
        ]

    def _place_of(self, head: Head) -> Place:
        """Go by the magic number first, and then by the extension."""
        if head.is_texture:
            return head
        file, suffix = head.file, kinds.suffix_of(head.file.name)
        is_part = kinds.is_parquet(file.name, head.start)
        if suffix in kinds.PICTURE_SUFFIXES:
            return Skipped("cooked") if self._neighbours.is_cooked(file) else head
        if suffix in kinds.CONTENT_SUFFIXES and not is_part:
            return problem_of(file, unreadable_kind(suffix), suffix in kinds.PACKAGE_SUFFIXES)
        if head.file_bytes < 0 and (file.is_given or is_part or head.cause != NOT_A_FILE):
            return problem_of(file, head.cause, hides_names=True)
        is_table = is_part or (suffix in kinds.TABLE_SUFFIXES and head.file_bytes >= 0)
        if file.is_typed or (file.is_given and (is_table or self._options.record is not None)):
            return self._table(head)
        place = self._found_table(head, is_part) if is_table else None
        return place or NotRead(printable_name(suffix), 1, max(0, head.file_bytes))

    def _found_table(self, head: Head, is_part: bool) -> Place | None:
        """Decide about a file that lies in a folder, and has the extension of a table."""
        table, file = self._table_file(head), head.file
        steps = [step for step in table.inner_name.split("/") if "=" not in step]
        if any(step.startswith(".") or step in _TOOL_NAMES for step in steps):
            return None
        titles = resource_titles(table, self._options, self._neighbours.is_settings(file))
        # With no textures around, the results of a table are themselves a table, as from Spark.
        if is_own_output(titles) and (self._has_pictures or "container" in titles or not is_part):
            return Note(f"{table.name} is not counted: it is a saved analysis")
        if not is_part:
            cause = f"this looks like a table of resources; {_WHAT_TO_DO}"
            return problem_of(file, cause, hides_names=True) if titles else None
        if not self._has_pictures and any(step.startswith("_") for step in steps):
            cause = "Spark would skip this part, as a name in its path starts with _"
            return problem_of(file, f"{cause}; {_WHAT_TO_DO}", hides_names=True)
        return self._table(head)

    def _table_file(self, head: Head) -> TableFile:
        name = printable_name(head.file.name)
        inner_name = name.removeprefix(self._root.prefix)
        return TableFile(name, head.file.path, head.start, head.file_bytes, inner_name)

    def _table(self, head: Head) -> Table:
        """The parts in a folder are one table, so their rows are numbered together."""
        file = self._table_file(head)
        is_part = kinds.is_parquet(file.name, file.start) or not head.file.is_given
        if is_part and os.path.isdir(self._root.given):
            return Table(file, self._options, self._folder_row_names, is_whole=False)
        return Table(file, self._options, self._row_names(file.path), is_whole=True)

    def _row_names(self, path: str) -> RowNames:
        return RowNames(f"{Path(path).name} " if self._has_company else "")

    @functools.cached_property
    def _folder_row_names(self) -> RowNames:
        return self._row_names(self._root.given)

    @functools.cached_property
    def _has_pictures(self) -> bool:
        return any(map(_is_picture, self._heads))


def _is_picture(head: Head) -> bool:
    return head.is_texture or kinds.suffix_of(head.file.name) in kinds.PICTURE_SUFFIXES


def _stem(file: File, ending: str = "") -> Hashable:
    name = file.name.rpartition("/")[2] + ending
    return file.folder.identity, (name.rpartition(".")[0] or name).casefold()


def _in_number_order(name: str) -> str:
    """Pad numbers, so that part.10 sorts after part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
