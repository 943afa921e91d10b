"""`load` and `scan`, which collect what reading finds into catalogs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...dtypes import RESOURCE_DESC1, Records
from ..arrow_columns import conform, merged_types, nulls, to_numpy
from .catalog import Catalog
from .found import EmptyPath, FailedTable, Found, Rows, Skipped, Tally
from .options import PathLike, ReadOptions
from .origin import Origin
from .path_reader import PathReader


def load(
    *paths: PathLike,
    exclude: Iterable[PathLike] = (),
    transcode_target: int | str = "BC7_UNORM",
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, object] | None = None,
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
        exclude=exclude,
        transcode_target=transcode_target,
        columns=columns,
        values=values,
        record=record,
        encoding=encoding,
        threads=threads,
        rows=rows,
    )
    reader = PathReader(paths, options)
    return _catalog_of(list(reader), reader.origin, known_types={})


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
    return _catalogs(PathReader(paths, ReadOptions.checked(**options)))


def _catalogs(reader: PathReader) -> Iterator[Catalog]:
    """Yield a catalog for each batch of rows, with whatever else was found before that batch."""
    types = merged_types(sample.inputs for sample in reader.samples())
    pending: list[Found] = []
    for found in reader:
        if isinstance(found, EmptyPath | FailedTable):  # a catalog has no place for these
            continue
        pending.append(found)
        if isinstance(found, Rows) and len(found.descs):
            yield _catalog_of(pending, reader.origin, types)
            pending = []
    if any(not isinstance(found, Rows) for found in pending):
        yield _catalog_of(pending, reader.origin, types)


def _catalog_of(
    stream: Sequence[Found], origin: Origin, known_types: Mapping[str, pa.DataType]
) -> Catalog:
    """Make one catalog of a stream. It has the columns in `known_types`, even if no row does."""
    tally = Tally()
    for found in stream:
        tally.add(found)

    notes = list(tally.notes)
    if tally.skipped_image_count:
        notes.append(
            "source images not counted, because a DDS or KTX2 file of the same name is beside "
            f"each: {tally.skipped_image_count}"
        )

    skipped = [Skipped(rule, name_count) for rule, name_count in tally.skipped.items()]
    batches = [found for found in stream if isinstance(found, Rows)]
    names = pa.chunked_array([batch.names for batch in batches], pa.string())
    return Catalog(
        names=names.to_numpy(),
        descs=_joined_descs(batches),
        columns=_joined_columns(batches, known_types),
        problems=tally.problems,
        notes=notes,
        not_read=tally.not_read,
        _remarks=(*tally.notes.values(), *skipped),
        _origin=origin,
    )


def _joined_descs(batches: Sequence[Rows]) -> Records:
    """Join the descriptors end to end. numpy copies plain bytes much faster than fields."""
    as_bytes = f"V{RESOURCE_DESC1.itemsize}"
    descs = np.empty(sum(len(batch.descs) for batch in batches), RESOURCE_DESC1)
    if batches:
        np.concatenate([batch.descs.view(as_bytes) for batch in batches], out=descs.view(as_bytes))
    return descs


def _joined_columns(
    batches: Sequence[Rows], known_types: Mapping[str, pa.DataType]
) -> dict[str, npt.NDArray[Any]]:
    """Join each column end to end, with nulls for the batches that lack it."""
    types = dict(known_types)
    for title, column_type in merged_types(batch.columns for batch in batches).items():
        types.setdefault(title, column_type)

    conformed = [conform(batch.columns, types, len(batch.descs)) for batch in batches]
    joined = {}
    for title, column_type in types.items():
        chunks = [columns[title] for columns in conformed]
        if not chunks:
            chunks = [nulls(0, column_type)]
        joined[title] = to_numpy(pa.chunked_array(chunks))
    return joined
