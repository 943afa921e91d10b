"""One pass over the paths that a user gives, which accounts for everything in them.

Arrow is imported inside the functions that need it, since a folder of textures does not.
"""

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from ..dtypes import RESOURCE_DESC1
from .catalog import Catalog, Part, Tally
from .kinds import is_picture_name
from .options import PathLike, ReadOptions
from .sources import find_sources


class Reading:
    """The resources in some paths. A missing path raises FileNotFoundError before any is read."""

    def __init__(self, paths: Iterable[PathLike], options: ReadOptions) -> None:
        self._sources = find_sources(paths, options)
        self._streams = [source.parts() for source in self._sources]
        #: The paths that turned out to hold nothing.
        self.empty_paths: list[Path] = []
        named = dict.fromkeys(source.path for source in self._sources)
        #: This grows as `parts` is consumed.
        self.tally = Tally(folders=_name_folders(list(named)))

    def table_files(self) -> list[PathLike]:
        """Return the paths of the tables that are read."""
        return [file for source in self._sources for file in source.table_files]

    @functools.cached_property
    def column_types(self) -> dict[str, Any]:
        """The Arrow type of every column of every source."""
        from .arrow_columns import merged_types

        # The first source stays open. The others are opened again when their turn comes.
        heads = [_head(self._streams[0])] if self._streams else []
        self._streams[:1] = map(itertools.chain, heads, self._streams)
        others = (_head(source.parts()) for source in self._sources[1:])
        return merged_types(
            part.as_arrow().columns for head in itertools.chain(heads, others) for part in head
        )

    def parts(self) -> Iterator[Part]:
        """Yield every source's parts, in order."""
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
        """Yield a catalog for each part that is not empty. All have the same columns."""
        from .arrow_columns import conform

        types = self.column_types
        for part in map(Part.as_arrow, self.parts()):
            found = part.tally
            has_remarks = found.problems or found.excluded or found.cooked_images or found.notes
            if len(part.descs) or has_remarks:
                columns = conform(part.columns, types, len(part.descs))
                tally = dataclasses.replace(found, folders=self.tally.folders)
                yield catalog_of([dataclasses.replace(part, columns=columns)], tally)


def catalog_of(parts: Sequence[Part], tally: Tally) -> Catalog:
    """Join parts end to end."""
    descs = np.empty(sum(len(part.descs) for part in parts), RESOURCE_DESC1)
    if parts:
        np.concatenate([part.descs.view("V64") for part in parts], out=descs.view("V64"))
    notes = list(tally.notes)
    if count := tally.cooked_images:
        notes.append(f"source images not counted, as a DDS or KTX2 file is beside each: {count}")
    textures = [part for part in parts if part.columns]
    if textures and all(part.is_numpy for part in parts):
        names = np.concatenate([part.names for part in parts])
        columns = {
            title: np.concatenate([part.columns[title] for part in textures])
            for title in textures[0].columns
        }
    else:
        names, columns = _joined_by_arrow([part.as_arrow() for part in parts])
    return Catalog(names, descs, columns, tally.problems, notes, tally)


def _joined_by_arrow(parts: Sequence[Part]) -> tuple[Any, dict[str, Any]]:
    """Return the names and the columns. A column that a part lacks is filled with nulls."""
    import pyarrow as pa

    from .arrow_columns import conform, merged_types

    column_sets = [part.columns | part.stored_results for part in parts]
    types = merged_types(column_sets)
    conformed = [
        conform(columns, types, len(part.descs))
        for columns, part in zip(column_sets, parts, strict=True)
    ]
    return pa.chunked_array([part.names for part in parts], pa.string()).to_numpy(), {
        name: _to_numpy(pa.chunked_array([columns[name] for columns in conformed], kind))
        for name, kind in types.items()
    }


def _name_folders(paths: Sequence[Path]) -> list[str]:
    """Return the folders that resources' names are relative to."""
    roots = [path for path in paths if path.is_dir()]
    files = [path for path in paths if is_picture_name(path.name) and path not in roots]
    # With several roots, a name starts with its root's own name, so it is relative to the parent.
    folders = [Path(os.path.abspath(path)).parent for path in files + roots]
    if len(roots) == 1:
        folders[-1] = Path(os.path.abspath(roots[0]))
    return list(dict.fromkeys(map(str, folders)))


def _head(parts: Iterator[Part]) -> list[Part]:
    """Take parts up to and including the first that has rows."""
    head = []
    for part in parts:
        head.append(part)
        if len(part.descs):
            break
    return head


def _to_numpy(column: Any) -> npt.NDArray[Any]:
    """Text becomes integers only if every cell would print the same again, so `007` stays text."""
    import pyarrow as pa

    if pa.types.is_string(column.type) and _is_integers(column[:100]) and _is_integers(column):
        column = column.cast(pa.int64())
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), dtype=object)  # as floats they could be rounded
    return np.asarray(column.to_numpy())


def _is_integers(texts: Any) -> bool:
    import pyarrow.compute as pc

    matches = pc.match_substring_regex(texts, r"^(0|-?[1-9]\d{0,17}|-?[1-8]\d{18})$")
    return bool(pc.all(matches, min_count=0).as_py())
