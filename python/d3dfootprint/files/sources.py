"""From the paths that a user gives to a stream of parts, and from those to a catalog."""

import dataclasses
import errno
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ..dtypes import RESOURCE_DESC1
from .arrow_columns import as_text, conform, merged_types
from .catalog import Catalog, Part, PathLike, ReadOptions, is_texture_name
from .tables import read_table
from .textures import read_files, read_folder


@dataclasses.dataclass(frozen=True)
class Source:
    path: Path
    #: Each call reads it again from the start. All its parts that have rows have the same columns.
    parts: Callable[[], Iterator[Part]]


def find_sources(paths: Iterable[PathLike], options: ReadOptions) -> list[Source]:
    """Raises FileNotFoundError before anything is read. What is given twice counts once."""
    distinct: dict[Path, Path] = {}
    for given in paths:
        if not os.path.exists(given):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(given))
        distinct.setdefault(Path(given).resolve(), Path(given))
    folders = {path for path in distinct if path.is_dir()}
    for path in list(distinct):
        if (path in folders or is_texture_name(path.name)) and not folders.isdisjoint(path.parents):
            del distinct[path]  # the walk of another folder finds it
    has_several_folders = len(folders & distinct.keys()) > 1

    sources: list[Source] = []
    files: list[tuple[str, str]] = []  # the current run of texture files, which are read together
    for path in distinct.values():
        if not path.is_dir() and is_texture_name(path.name):
            if not files:
                sources.append(Source(path, functools.partial(read_files, files, options)))
            files.append((path.name, str(path)))
            continue
        files = []
        if path.is_dir():
            prefix = f"{Path(os.path.abspath(path)).name}/" if has_several_folders else ""
            sources.append(Source(path, functools.partial(read_folder, str(path), prefix, options)))
        else:
            prefix = f"{path.name} " if len(distinct) > 1 else ""
            sources.append(Source(path, functools.partial(read_table, path, prefix, options)))
    return sources


def column_types(sources: Iterable[Source]) -> dict[str, Any]:
    """The columns of all the sources together, from the first part of each."""
    return merged_types(next(source.parts()).columns for source in sources)


def gather(sources: Iterable[Source]) -> Catalog:
    parts = [part for source in sources for part in source.parts()]
    types = merged_types(part.columns for part in parts)
    conformed = [conform(part.columns, types, len(part.descs)) for part in parts]
    descs = np.empty(sum(len(part.descs) for part in parts), RESOURCE_DESC1)
    if parts:
        np.concatenate([part.descs.view("V64") for part in parts], out=descs.view("V64"))
    return Catalog(
        pa.chunked_array([part.names for part in parts], pa.string()).to_numpy(),
        descs,
        {
            name: _to_numpy(pa.chunked_array([columns[name] for columns in conformed], kind))
            for name, kind in types.items()
        },
        [problem for part in parts for problem in part.problems],
        list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def _to_numpy(column: Any) -> npt.NDArray[Any]:
    """Text becomes integers only where they read back the same, so `007` stays as it is."""
    if pa.types.is_string(column.type):
        try:
            integers = column.cast(pa.int64())
        except pa.ArrowInvalid:
            integers = None
        if integers is not None and as_text(integers).equals(column):
            column = integers
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), dtype=object)  # as floats they could be rounded
    return np.asarray(column.to_numpy())
