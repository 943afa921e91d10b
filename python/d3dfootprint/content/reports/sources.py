"""Opens the input of a report, whether it is paths, catalogs or a table in memory."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from ...dtypes import DescsLike
from ..arrow_columns import merged_types
from ..files.catalog import Catalog, origin_of
from ..files.in_memory import MemoryReader
from ..files.options import PathLike, ReadOptions
from ..files.path_reader import PathReader
from .options import ReadKeywords

#: What a report can be made of.
SourceLike = PathLike | Iterable[PathLike] | Catalog | Iterable[Catalog] | DescsLike


@dataclasses.dataclass(frozen=True)
class Source:
    """An input that is open, but whose resources have not been read."""

    #: Empty if the source is in memory.
    paths: list[str]
    options: ReadOptions
    #: Iterating over it reads the source. That can be done only once.
    reader: PathReader | MemoryReader
    #: When a glob is a path, names are tried relative to each of these.
    folders: tuple[str, ...]

    @functools.cached_property
    def column_types(self) -> dict[str, pa.DataType]:
        """The Arrow type of each column that is not part of a descriptor."""
        return merged_types(sample.inputs for sample in self.reader.samples())


def open_source(
    given: object, read_keywords: ReadKeywords, other_folders: Sequence[str] = ()
) -> Source:
    """Open a `SourceLike`. Globs that are paths also apply in each of `other_folders`."""
    if isinstance(given, Iterator):
        given = _listed_if_paths(given)
    options = ReadOptions.checked(**read_keywords)
    options = dataclasses.replace(options, exclude=options.exclude.within(*other_folders))
    paths = _paths_in(given)
    reader = PathReader(paths, options) if paths else MemoryReader(given, options.exclude)
    return Source(paths, options, reader, (*reader.origin.folders, *other_folders))


def folders_of(given: SourceLike) -> list[str]:
    """Return the folders that a source names, or that a catalog was loaded from."""
    if isinstance(given, Catalog):
        return list(origin_of(given).folders)
    return [path for path in _paths_in(given) if os.path.isdir(path)]


def _paths_in(given: object) -> list[str]:
    """Return a source's paths, or an empty list if it is in memory."""
    items = given if isinstance(given, list | tuple) else [given]
    paths = []
    for item in items:
        if not isinstance(item, str | os.PathLike):
            return []
        paths.append(os.fspath(item))
    return paths


def _listed_if_paths(items: Iterator[object]) -> Iterable[object]:
    """Turn an iterator of paths, as `Path.glob` gives, into a list. Catalogs keep streaming."""
    first = list(itertools.islice(items, 1))
    all_items = itertools.chain(first, items)
    if _paths_in(first):
        return list(all_items)
    return all_items
