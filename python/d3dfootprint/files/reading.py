"""One pass over the paths that a user gives, which accounts for all that they hold."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ..dtypes import RESOURCE_DESC1
from .arrow_columns import conform, merged_types
from .catalog import Catalog, Part, Tally
from .kinds import is_picture_name
from .options import PathLike, ReadOptions
from .sources import find_sources


class Reading:
    """`tally` grows as `parts` is consumed. Raises FileNotFoundError before anything is read."""

    def __init__(self, paths: Iterable[PathLike], options: ReadOptions) -> None:
        self._sources = find_sources(paths, options)
        self._streams = [source.parts() for source in self._sources]
        #: The paths that turned out to hold nothing.
        self.empty_paths: list[Path] = []
        named = dict.fromkeys(source.path for source in self._sources)
        self.tally = Tally(folders=_name_folders(list(named)))

    def table_files(self) -> list[PathLike]:
        return [file for source in self._sources for file in source.table_files]

    @functools.cached_property
    def column_types(self) -> dict[str, Any]:
        """Of all the sources. The first is kept open, and the others are opened again later."""
        heads = [_head(self._streams[0])] if self._streams else []
        self._streams[:1] = map(itertools.chain, heads, self._streams)
        others = (_head(source.parts()) for source in self._sources[1:])
        return merged_types(
            part.columns for head in itertools.chain(heads, others) for part in head
        )

    def parts(self) -> Iterator[Part]:
        for source, stream in zip(self._sources, self._streams, strict=True):
            is_accounted_for = source.is_shared
            for part in stream:
                found = part.tally
                is_accounted_for |= bool(found.has_entries or found.problems or found.excluded)
                self.tally.add(found)
                yield part
            if not is_accounted_for:
                self.empty_paths.append(source.path)

    def catalogs(self) -> Iterator[Catalog]:
        """One for each part that has rows or anything to tell, all with the same columns."""
        types = self.column_types
        for part in self.parts():
            found = part.tally
            if (
                len(part.descs)
                or found.problems
                or found.excluded
                or found.cooked_images
                or found.notes
            ):
                columns = conform(part.columns, types, len(part.descs))
                tally = dataclasses.replace(found, folders=self.tally.folders)
                yield catalog_of([dataclasses.replace(part, columns=columns)], tally)


def catalog_of(parts: Sequence[Part], tally: Tally) -> Catalog:
    column_sets = [part.columns | part.stored_results for part in parts]
    types = merged_types(column_sets)
    conformed = [
        conform(columns, types, len(part.descs))
        for columns, part in zip(column_sets, parts, strict=True)
    ]
    descs = np.empty(sum(len(part.descs) for part in parts), RESOURCE_DESC1)
    if parts:
        np.concatenate([part.descs.view("V64") for part in parts], out=descs.view("V64"))
    notes = list(tally.notes)
    if count := tally.cooked_images:
        notes.append(f"source images not counted, as a DDS or KTX2 file is beside each: {count}")
    return Catalog(
        pa.chunked_array([part.names for part in parts], pa.string()).to_numpy(),
        descs,
        {
            name: _to_numpy(pa.chunked_array([columns[name] for columns in conformed], kind))
            for name, kind in types.items()
        },
        tally.problems,
        notes,
        tally,
    )


def _name_folders(paths: Sequence[Path]) -> list[str]:
    """With several folders a name starts with its folder's own, so it is a path from the parent."""
    roots = [path for path in paths if path.is_dir()]
    files = [path for path in paths if is_picture_name(path.name) and path not in roots]
    folders = [Path(os.path.abspath(path)).parent for path in files + roots]
    if len(roots) == 1:
        folders[-1] = Path(os.path.abspath(roots[0]))
    return list(dict.fromkeys(map(str, folders)))


def _head(parts: Iterator[Part]) -> list[Part]:
    """Up to the first that has rows."""
    head = []
    for part in parts:
        head.append(part)
        if len(part.descs):
            break
    return head


def _to_numpy(column: Any) -> npt.NDArray[Any]:
    """Text becomes integers only where they read back the same, so `007` stays as it is."""
    if pa.types.is_string(column.type) and _is_integers(column[:100]) and _is_integers(column):
        column = column.cast(pa.int64())
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), dtype=object)  # as floats they could be rounded
    return np.asarray(column.to_numpy())


def _is_integers(texts: Any) -> bool:
    matches = pc.match_substring_regex(texts, r"^(0|-?[1-9]\d{0,17}|-?[1-8]\d{18})$")
    return bool(pc.all(matches, min_count=0).as_py())
