"""One pass over the paths that a user gives: expand them, walk them, dispatch each file, read."""

import contextlib
import functools
import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from . import atomic
from .dispatch import Outcomes, dispatch
from .found import Found, Note, NotRead, Problem, Rows
from .options import PathLike, ReadOptions
from .paths import naming_folders, roots_of
from .tables.reader import TableReader
from .textures import SOURCE_IMAGES_NOTE, Picture, rows_of
from .walk import Listing, Root, walk

_PICTURES_PER_BATCH = 8192


class _Search(NamedTuple):
    """The result of `_search`."""

    #: What was found, in order. A table that is still to be read stands in place of its rows.
    items: list[Found | TableReader]
    #: The given paths that hold nothing.
    empty_paths: list[str]


class Reading:
    """What some paths hold. Iterate over it once, to get the stream of what is found.

    Making one reads the headers of textures and images. Tables are read during the iteration.
    A missing path raises FileNotFoundError before anything is read.
    """

    def __init__(self, paths: Iterable[PathLike], options: ReadOptions) -> None:
        self._options = options
        with _garbage_collection_paused():
            self._roots = roots_of(paths, options.exclude)
            search = _search(self._roots, options)
        self._items = search.items
        self._tables = [item for item in search.items if isinstance(item, TableReader)]

        #: The folders that the resources' names are relative to.
        self.folders = naming_folders(self._roots)
        #: The given paths that hold nothing. An empty table is added once it has been read.
        self.empty_paths = search.empty_paths

    def __iter__(self) -> Iterator[Found]:
        """For each path, yield its pictures in batches, its other files, and then its tables."""
        for item in self._items:
            if isinstance(item, TableReader):
                yield from self._read_table(item)
            else:
                yield item

    @property
    def has_entries(self) -> bool:
        """False if all that was read is tables that failed as a whole, as with a wrong option."""
        if any(isinstance(item, Rows | Problem) for item in self._items):
            return True
        return any(table.has_entries for table in self._tables)

    def samples(self) -> Iterator[Rows]:
        """Yield rows that between them have every column. Call it before iterating."""
        for item in self._items:
            if isinstance(item, Rows):
                yield item
            elif isinstance(item, TableReader):
                # To bound memory, only the first table may keep what it parses here for later.
                yield from item.samples(may_hold=item is self._tables[0])

    @functools.cached_property
    def inputs(self) -> tuple[str, ...]:
        """The absolute paths of the given files and folders, with wildcards expanded."""
        paths = []
        for root in self._roots:
            paths += [start.path for start in root.starts]
        return tuple(os.path.abspath(path) for path in paths)

    def refuse_to_overwrite(self, output: PathLike) -> None:
        """Raise ValueError if `output` is part of the input, even a part that is excluded."""
        wildcard_folders = [root.base for root in self._roots if not root.is_file]
        tables = [table.file.path for table in self._tables]
        atomic.refuse_to_overwrite(
            output, self.inputs, tables=tables, other_folders=wildcard_folders
        )

    def _read_table(self, table: TableReader) -> Iterator[Found]:
        is_empty = True
        for found in table.read():
            if not isinstance(found, Rows) or len(found.descs):
                is_empty = False
            yield found
        if is_empty and table.is_whole:
            self.empty_paths.append(table.file.path)


def _search(roots: Sequence[Root], options: ReadOptions) -> _Search:
    """Find every file under the roots, and read all but the tables."""
    listings = walk(roots).listings
    all_outcomes = dispatch(listings, options)
    has_other_names = _any_has_other_names(listings, all_outcomes)

    items: list[Found | TableReader] = []
    # The pictures of consecutive roots share batches, as a shell may give each file as a path.
    pictures: list[Picture] = []
    for outcomes in all_outcomes:
        pictures += outcomes.pictures
        if outcomes.others or outcomes.tables:
            items += _in_batches(pictures, options, has_other_names)
            items += outcomes.others
            items += outcomes.tables
            pictures = []
    items += _in_batches(pictures, options, has_other_names)

    empty_paths = [
        listing.root.given
        for listing, outcomes in zip(listings, all_outcomes, strict=True)
        if _holds_nothing(listing, outcomes)
    ]
    return _Search(items, empty_paths)


def _holds_nothing(listing: Listing, outcomes: Outcomes) -> bool:
    """Say whether a path gave no resource and no problem, and nothing in it was skipped."""
    if listing.has_repeats or outcomes.pictures or outcomes.tables:
        return False
    return all(isinstance(found, NotRead | Note) for found in outcomes.others)


def _in_batches(
    pictures: Sequence[Picture], options: ReadOptions, has_other_names: bool
) -> Iterator[Rows | Note]:
    """Yield the rows of textures and images, after a note on what is assumed of images."""
    if any(picture.image for picture in pictures):
        yield SOURCE_IMAGES_NOTE
    for first in range(0, len(pictures), _PICTURES_PER_BATCH):
        batch = pictures[first : first + _PICTURES_PER_BATCH]
        yield rows_of(batch, options.transcode_target, has_other_names)


def _any_has_other_names(listings: Sequence[Listing], all_outcomes: Sequence[Outcomes]) -> bool:
    """Say whether the rows need the column `other_names`."""
    has_repeats = any(listing.has_repeats for listing in listings)
    for outcomes in all_outcomes:
        for picture in outcomes.pictures:
            # Asking every file would be slow, and only links and models give other names.
            if (has_repeats or picture.uses) and picture.probe.file.other_names(picture.uses):
                return True
    return False


@contextlib.contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Listing files makes many objects and no garbage, so collecting would only waste time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
