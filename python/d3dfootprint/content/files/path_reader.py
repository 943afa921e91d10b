"""One pass over the paths that a user gives: expand them, walk them, dispatch each file, read."""

from __future__ import annotations

import contextlib
import functools
import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from . import atomic
from .dispatch import Outcomes, dispatch
from .found import EmptyPath, Found, Note, NotRead, Rows
from .options import PathLike, ReadOptions
from .origin import Origin
from .paths import naming_folders, roots_of
from .table_choice import ChosenTable
from .textures import SOURCE_IMAGES_NOTE, Picture, picture_rows
from .walk import Listing, Root, walk

if TYPE_CHECKING:
    from .tables.reader import TableReader

_PICTURES_PER_BATCH = 8192


class PathReader:
    """Reads some paths. Iterate over it once, to get the stream of what is found.

    Making one reads the headers of textures and images. Tables are read during the iteration.
    A missing path raises FileNotFoundError before anything is read.
    """

    def __init__(self, paths: Iterable[PathLike], options: ReadOptions) -> None:
        self._options = options
        with _garbage_collection_paused():
            self._roots = roots_of(paths, options.exclude)
            self._items = _search(self._roots, options)
        self._table_readers = {
            item: _reader_of(item, options) for item in self._items if isinstance(item, ChosenTable)
        }

    def __iter__(self) -> Iterator[Found]:
        """For each path, yield its pictures in batches, its other files, and then its tables."""
        for item in self._items:
            if isinstance(item, ChosenTable):
                yield from self._table_readers[item].read()
            else:
                yield item

    def samples(self) -> Iterator[Rows]:
        """Yield rows that between them have every column. Call it before iterating."""
        is_first_table = True
        for item in self._items:
            if isinstance(item, Rows):
                yield item
            elif isinstance(item, ChosenTable):
                # To bound memory, only the first table may keep what it parses here for later.
                yield from self._table_readers[item].samples(may_hold=is_first_table)
                is_first_table = False

    @functools.cached_property
    def origin(self) -> Origin:
        """What is read, and with which options."""
        paths = []
        for root in self._roots:
            paths += [os.path.abspath(start.path) for start in root.starts]
        return Origin(tuple(paths), naming_folders(self._roots), (self._options.size_options,))

    def refuse_to_overwrite(self, output: PathLike) -> None:
        """Raise ValueError if `output` is part of the input, even a part that is excluded."""
        wildcard_folders = [root.base for root in self._roots if not root.is_file]
        tables = [table.file.path for table in self._table_readers]
        atomic.refuse_to_overwrite(
            output, self.origin.paths, tables=tables, other_folders=wildcard_folders
        )


def _reader_of(table: ChosenTable, options: ReadOptions) -> TableReader:
    from .tables.reader import TableReader  # slow to import, and most folders have no table

    return TableReader(table.file, options, table.row_names, table.is_whole)


def _search(roots: Sequence[Root], options: ReadOptions) -> list[Found | ChosenTable]:
    """Find every file under the roots, and read all but the tables."""
    listings = walk(roots).listings
    all_outcomes = dispatch(listings, options)
    has_other_names = _any_has_other_names(listings, all_outcomes)

    items: list[Found | ChosenTable] = []
    for listing, outcomes in zip(listings, all_outcomes, strict=True):
        if _holds_nothing(listing, outcomes):
            items.append(EmptyPath(listing.root.given))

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
    return items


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
        yield picture_rows(batch, options.transcode_target, has_other_names)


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
