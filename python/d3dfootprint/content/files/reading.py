"""One pass over the paths that a user gives: expand them, walk them, dispatch each file, read."""

import contextlib
import gc
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..._inputs.api import is_own_output
from . import atomic, kinds
from .dispatch import Place, dispatch
from .found import Found, Note, NotRead, Problem, Rows
from .options import PathLike, ReadOptions
from .paths import roots_of
from .tables.reader import TableReader
from .tables.recognition import resource_titles
from .tables.table_file import TableFile
from .textures import Head, read_pictures
from .walk import File, Walk, identity

_PICTURES_PER_PART = 8192
_PROTECTED_SUFFIXES = kinds.CONTENT_SUFFIXES | kinds.TABLE_SUFFIXES | {".parquet"}


@contextlib.contextmanager
def _without_collection() -> Iterator[None]:
    """Listing files makes many objects and no garbage, so collecting would only waste time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Reading:
    """What some paths hold. A missing path raises FileNotFoundError before anything is read."""

    @_without_collection()
    def __init__(self, paths: Iterable[PathLike], options: ReadOptions) -> None:
        roots, self.folders = roots_of(paths, options.exclude)
        self._options, self._given = options, [path for root in roots for _, path in root.starts]
        self._searched = {
            *Walk(roots).folders,
            *(identity(x.base) for x in roots if not x.is_typed),
        }
        #: The paths that hold nothing. An empty table joins them once it has been read.
        self.empty_paths: list[str] = []
        self._places: list[Place] = []
        for root, places in zip(roots, dispatch(roots, options), strict=True):
            if not root.is_shared and all(isinstance(each, NotRead | Note) for each in places):
                self.empty_paths.append(root.given)
            self._places += places
        self._tables = [each for each in self._places if isinstance(each, TableReader)]
        is_shared = any(root.is_shared for root in roots)
        files = [x.file for x in self._places if isinstance(x, Head) and (is_shared or x.file.uses)]
        self._has_links = any(map(File.other_names, files))

    def __iter__(self) -> Iterator[Found]:
        """Read the pictures in batches, and each table in parts."""
        for kind, run in itertools.groupby(self._places, type):
            places: list[Any] = list(run)
            if kind is Head:
                for first in range(0, len(places), _PICTURES_PER_PART):
                    batch = places[first : first + _PICTURES_PER_PART]
                    yield from read_pictures(batch, self._options, self._has_links)
            elif kind is TableReader:
                yield from itertools.chain.from_iterable(map(self._read, places))
            else:
                yield from places

    def _read(self, table: TableReader) -> Iterator[Found]:
        is_empty = table.is_whole
        for found in table.read():
            is_empty &= isinstance(found, Rows) and not len(found.descs)
            yield found
        self.empty_paths += [table.file.path] * is_empty

    @property
    def has_entries(self) -> bool:
        """False if all that was read is tables that failed as a whole, as with a wrong option."""
        tables = (table.has_entries for table in self._tables)
        return any(tables) or any(isinstance(place, Head | Problem) for place in self._places)

    def samples(self) -> Iterator[Rows]:
        """Yield rows that between them have every column, for those who must know in advance."""
        for kind, run in itertools.groupby(self._places, type):
            if kind is Head:
                pictures = read_pictures([], self._options, self._has_links)
                yield from (each for each in pictures if isinstance(each, Rows))
            for place in run:
                if isinstance(place, TableReader):
                    yield from place.samples(may_hold=place is self._tables[0])

    def refuse_to_overwrite(self, output: PathLike) -> None:
        """Raise ValueError for an input, or for content in a folder, even if it is excluded."""
        inputs, path = [*self._given, *(table.file.path for table in self._tables)], Path(output)
        if path.is_file():
            parents = {*Path(os.path.abspath(path)).parents, *path.resolve().parents}
            is_inside = not self._searched.isdisjoint(map(identity, parents))
            file = TableFile(path.name, str(path), b"", path.stat().st_size)
            may_be_content = kinds.suffix_of(path.name) in _PROTECTED_SUFFIXES and file.file_bytes
            if (
                is_inside
                and may_be_content
                and not is_own_output(resource_titles(file, self._options))
            ):
                inputs.append(str(path))
        atomic.refuse_to_overwrite(output, inputs)
