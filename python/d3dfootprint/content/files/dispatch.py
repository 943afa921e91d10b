"""Deciding the one place where each file ends."""

import functools
import itertools
import os
import posixpath
import re
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from ..._inputs.api import is_own_output
from ..words import printable_name, unreadable_kind
from . import kinds
from .archives import opened_archive
from .found import Found, Note, NotRead, Skipped, UnreadableError
from .models import Models, is_model
from .naming import RowNames
from .options import ReadOptions
from .tables.reader import TableReader
from .tables.recognition import HEADER_SEARCH_BYTES, resource_titles
from .tables.table_file import TableFile
from .textures import Head, problem_of, read_heads, sized_image, unsupported_type
from .walk import NOT_A_FILE, File, Root

#: A picture or a table that is still to be read, or else where a file has ended.
Place = Head | TableReader | Found

# What Spark, Dask and Delta Lake keep beside a table.
_TOOL_NAMES = {"_temporary", "_delta_log", "_change_data", "_spark_metadata"}
_TOOL_NAMES |= {"_metadata", "_common_metadata"}
_WHAT_TO_DO = "to count it, give its path too (unpacked, if in an archive); otherwise exclude it"


def dispatch(
    roots: Sequence[Root], options: ReadOptions, members: Sequence[File] = ()
) -> Iterator[list[Place]]:
    """Yield the places of each root's files. If the root is an archive, it has these `members`."""
    files = [file for root in roots for file in root.files]
    heads = read_heads(files, options.threads)
    remaining, models, neighbours = iter(heads), Models(files, members), Neighbours(heads)
    own_heads = [list(itertools.islice(remaining, len(root.files))) for root in roots]
    # Any model may use any image, so all of them are read before an image is given its place.
    in_models = {
        head.file: models.places(head, root)
        for root, own in zip(roots, own_heads, strict=True)
        for head in own
        if is_model(head) and not _is_metadata(head.file)
    }
    for root, own in zip(roots, own_heads, strict=True):
        sorter, places = _Sorter(root, own, neighbours, options, len(roots) > 1), list[Place]()
        for head in own:
            places += in_models.get(head.file) or sorter.places_of(head)
        others = [each for each in places if not isinstance(each, Head)]
        tables = [each for each in others if isinstance(each, TableReader)]
        yield [
            *[each for each in places if isinstance(each, Head)],
            *(each for each in others if not isinstance(each, TableReader)),
            *sorted(tables, key=lambda table: _in_number_order(table.file.name)),
            *[Skipped("excluded", root.excluded)] * bool(root.excluded),
        ]


class Neighbours:
    """Finds the files that lie in one folder, with names that differ only in their extensions."""

    def __init__(self, heads: Sequence[Head]) -> None:
        self._heads = heads

    @functools.cached_property
    def _textures(self) -> set[Hashable]:
        return {stem for head in self._heads if head.is_texture for stem in _stems(head.file)}

    @functools.cached_property
    def _pictures(self) -> set[Hashable]:
        files = [head.file for head in self._heads if _is_picture(head)]
        return {stem for file in files for stem in _stems(file) | _stems(file, ".json")}

    def is_cooked(self, image: File) -> bool:
        """Say whether an image is the source of a DDS or KTX2 file."""
        return bool(self._textures) and _stems(image) <= self._textures

    def is_settings(self, file: File) -> bool:
        """Say whether a file is named after a picture, as `rock.json` and `rock.png.json` are."""
        return _stems(file) <= self._pictures


class _Sorter:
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

    def places_of(self, head: Head) -> Sequence[Place]:
        """Return one place, or those of the files in an archive."""
        file = head.file
        try:
            if file.member and _is_metadata(file):
                return [_not_read(head)]
            if file.uses and not any(use.is_loaded for use in file.uses):
                return [Skipped("cooked")] * all(use.is_fallback for use in file.uses)
            if head.is_texture or file.uses:
                return [head]
            suffix = file.suffix
            return (
                self._in_archive(head)
                if suffix in kinds.ZIP_SUFFIXES
                else [self._place(head, suffix)]
            )
        except (UnreadableError, OSError) as error:
            return [problem_of(file, str(error), hides_names=True)]

    def _in_archive(self, head: Head) -> list[Place]:
        """Read the headers of images now, while the archive is open."""
        with opened_archive(head.file, head.member()) as members:
            root = Root(head.file.name, [], self._root.exclude, self._root.prefix)
            root.files = [file for file in members if not root.excludes(file.name)]
            root.excluded = len(members) - len(root.files)
            (places,) = dispatch([root], self._options, members)
            return [sized_image(each) if isinstance(each, Head) else each for each in places]

    def _place(self, head: Head, suffix: str) -> Place:
        """Go by the extension, for a file that has no texture's magic number."""
        file = head.file
        is_part = kinds.is_parquet(file.name, head.start)
        if suffix in kinds.PICTURE_SUFFIXES:
            return Skipped("cooked") if self._neighbours.is_cooked(file) else head
        if suffix in kinds.CONTENT_SUFFIXES and not is_part:
            return unsupported_type(file, unreadable_kind(suffix), suffix in kinds.PACKAGE_SUFFIXES)
        if head.file_bytes < 0 and (file.is_given or is_part or head.cause != NOT_A_FILE):
            return problem_of(file, head.cause, hides_names=True)
        is_table = is_part or (suffix in kinds.TABLE_SUFFIXES and head.file_bytes >= 0)
        if file.is_typed or (file.is_given and (is_table or self._options.record is not None)):
            return self._table(head, self._table_file(head))
        place = self._found_table(head, is_part) if is_table else None
        return place or _not_read(head)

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
            return problem_of(file, cause, True, ("exclude",)) if titles else None
        if not self._has_pictures and any(step.startswith("_") for step in steps):
            cause = "Spark would skip this part, as a name in its path starts with _"
            return problem_of(file, f"{cause}; {_WHAT_TO_DO}", True, ("exclude",))
        return self._table(head, table)

    def _table_file(self, head: Head) -> TableFile:
        name = printable_name(head.file.name)
        inner_name = name.removeprefix(self._root.prefix)
        path, suffix = head.file.path, kinds.suffix_of(name)
        if member := head.file.member:  # the start of a CSV or .npy file says what it is
            is_start_enough = suffix in kinds.TABLE_SUFFIXES - kinds.JSON_SUFFIXES
            wanted_bytes = HEADER_SEARCH_BYTES if is_start_enough else member.size_bytes
            path = member.copy(wanted_bytes, "", member.size_bytes * (suffix == ".npy"))
        return TableFile(name, path, head.start, head.file_bytes, inner_name)

    def _table(self, head: Head, file: TableFile) -> TableReader:
        """The parts in a folder are one table, so their rows are numbered together."""
        is_part = kinds.is_parquet(file.name, file.start) or not head.file.is_given
        if head.file.member or (is_part and os.path.isdir(self._root.given)):
            return TableReader(file, self._options, self._folder_row_names, is_whole=False)
        return TableReader(file, self._options, self._row_names(file.path), is_whole=True)

    def _row_names(self, path: str) -> RowNames:
        return RowNames(f"{Path(path).name} " if self._has_company else "")

    @functools.cached_property
    def _folder_row_names(self) -> RowNames:
        return self._row_names(self._root.given)

    @functools.cached_property
    def _has_pictures(self) -> bool:
        return any(map(_is_picture, self._heads))


def _not_read(head: Head) -> NotRead:
    return NotRead(printable_name(head.file.suffix), 1, max(0, head.file_bytes))


def _is_metadata(file: File) -> bool:
    """An archive made on macOS has a small file of the same name for each real one."""
    return bool(file.member) and "/__MACOSX/" in file.name


def _is_picture(head: Head) -> bool:
    return head.is_texture or head.file.suffix in kinds.PICTURE_SUFFIXES


def _stems(file: File, ending: str = "") -> set[Hashable]:
    places = ((folder.identity, entry + ending) for folder, entry in file.places)
    return {(folder, posixpath.splitext(name)[0].casefold()) for folder, name in places}


def _in_number_order(name: str) -> str:
    """Pad numbers, so that part.10 sorts after part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
