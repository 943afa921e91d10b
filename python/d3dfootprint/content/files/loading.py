"""`load` and `scan`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ...dtypes import RESOURCE_DESC1
from ..arrow_columns import conform, merged_types, to_numpy
from ..words import Json
from .catalog import Catalog
from .found import Found, Rows, Tally
from .options import PathLike, ReadOptions
from .reading import Reading


def load(
    *paths: PathLike,
    exclude: Iterable[PathLike] = (),
    transcode_target: int | str = "BC7_UNORM",
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Any] | None = None,
    record: str | None = None,
    encoding: str | None = None,
    rows: str | Iterable[str] = (),
    threads: int | None = None,
) -> Catalog:
    """Read descriptors from folders, textures, source images and tables.

    Every file and row is counted in `descs`, named in `problems`, or tallied in `not_read`, unless
    it is excluded or skipped by a rule in docs/files.md.
    Descriptors are not checked for validity; `validate` does that.

    Parameters
    ----------
    *paths
        Files and folders. They may contain wildcards.
    exclude
        Patterns of names or paths to leave out, such as "ui" or "*.png".
    transcode_target
        The format that Basis Universal textures will be transcoded to, which sets their size.
    columns
        Maps a field to the title of the table column that holds it, as in `{"width": "SizeX"}`.
    values
        Maps a field to the value to use where a table has no column for it, or a blank cell.
    record
        "RESOURCE_DESC1" or "RESOURCE_DESC", to read files that are raw arrays of that struct.
    encoding
        The name of a Python codec, such as "cp1252", for text files that are not Unicode.
    rows
        Where a JSON file's rows are, as keys joined by dots, or a list of such paths.
    threads
        The maximum number of threads that read texture headers. The default is one for each core.

    Returns
    -------
    Catalog
        The names, descriptors and extra columns, and a problem for whatever could not be read.

    Raises
    ------
    FileNotFoundError
        If a path does not exist, or a wildcard matches nothing.
    ValueError
        If an option's value is not valid.

    Examples
    --------
    >>> fp.load("examples/content", exclude=["ui"])
    <Catalog: 5 resources, 0 problems>
    """
    options = ReadOptions.checked(
        exclude, transcode_target, columns, values, record, encoding, threads, rows
    )
    reading = Reading(paths, options)
    return _catalog_of(list(reading), reading.folders)


def scan(*paths: PathLike, **options: Any) -> Iterator[Catalog]:
    """Read like `load`, but a part at a time, for input that is too large for memory.

    Parameters
    ----------
    *paths
        Files and folders, as for `load`.
    **options
        Any of the options of `load`.

    Returns
    -------
    Iterator[Catalog]
        Together the catalogs hold what `load` would give, in the same order. Some may have only
        problems.

    Raises
    ------
    FileNotFoundError
        If a path does not exist, or a wildcard matches nothing. This is raised by the call itself,
        before any iteration.
    ValueError
        If an option's value is not valid.
    TypeError
        If there is no such option.

    Examples
    --------
    >>> sum(len(catalog) for catalog in fp.scan("examples/content", exclude=["ui"]))
    5
    """
    return _catalogs(Reading(paths, ReadOptions.checked(**options)))


def _catalogs(reading: Reading) -> Iterator[Catalog]:
    types, stream = merged_types(each.inputs for each in reading.samples()), []
    for found in reading:
        stream.append(found)
        if isinstance(found, Rows) and len(found.descs):
            yield _catalog_of(stream, reading.folders, types)
            stream = []
    if not all(isinstance(found, Rows) for found in stream):
        yield _catalog_of(stream, reading.folders, types)


def _catalog_of(
    stream: list[Found], folders: tuple[str, ...], types: Json | None = None
) -> Catalog:
    """Join rows end to end. A column that some of them lack is filled with nulls."""
    tally, parts = Tally(folders), [found for found in stream if isinstance(found, Rows)]
    for found in stream:
        tally.add(found)
    descs = np.empty(tally.row_count, RESOURCE_DESC1)
    if parts:
        np.concatenate([part.descs.view("V64") for part in parts], out=descs.view("V64"))
    types = dict(types or {})
    for title, kind in merged_types(part.columns for part in parts).items():
        types.setdefault(title, kind)
    conformed = [conform(part.columns, types, len(part.descs)) for part in parts]
    columns = {
        title: to_numpy(pa.chunked_array([each[title] for each in conformed], kind))
        for title, kind in types.items()
    }
    names = pa.chunked_array([part.names for part in parts], pa.string()).to_numpy()
    notes = list(tally.notes)
    if count := tally.skipped["cooked"]:
        notes.append(
            f"source images not counted, as a cooked file takes the place of each: {count}"
        )
    return Catalog(names, descs, columns, tally.problems, notes, tally.not_read, tally)
