"""Parquet, numpy arrays and raw dumps of descriptors."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from .._table import named_columns
from .catalog import UnreadableError
from .rows import ROWS_PER_PART, Rows


def read_parquet(path: Path) -> Iterator[Rows]:
    import pyarrow.parquet

    def to_rows(batch: Any, first: int) -> Rows:
        columns = [(name, column.combine_chunks()) for name, column in named_columns(batch)]
        return Rows(columns, np.arange(first, first + len(batch)))

    # Arrow's own file, so that its threads hold no Python object as the process exits.
    # Buffered, or a whole row group is read at once.
    with pa.OSFile(os.fsencode(path)) as file:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        yield to_rows(parquet.schema_arrow.empty_table(), 1)
        first = 1
        for batch in parquet.iter_batches(ROWS_PER_PART):
            yield to_rows(pa.table(batch), first)
            first += len(batch)


def read_npy(path: Path) -> Iterator[Rows]:
    array = np.lib.format.open_memmap(path, mode="r")  # which never unpickles
    if not array.dtype.names:
        raise UnreadableError(f"the array is of {array.dtype}, but must have named fields")
    return _in_parts(array.reshape(-1))


def read_dump(path: Path, record: np.dtype[np.void]) -> Iterator[Rows]:
    size_bytes = path.stat().st_size
    if size_bytes % record.itemsize:
        raise UnreadableError(
            f"the file has {size_bytes} bytes, which is no multiple of the record's "
            f"{record.itemsize}; it is truncated, or of the other record type"
        )
    return _in_parts(np.memmap(path, record, mode="r"))


def _in_parts(records: npt.NDArray[Any]) -> Iterator[Rows]:
    for first in range(0, max(len(records), 1), ROWS_PER_PART):
        part = np.array(records[first : first + ROWS_PER_PART])
        columns = [(name, _one_cell_a_row(column)) for name, column in named_columns(part)]
        yield Rows(columns, np.arange(first + 1, first + 1 + len(part)))


def _one_cell_a_row(column: npt.NDArray[Any]) -> npt.NDArray[Any]:
    if column.ndim > 1:
        return np.fromiter(column.tolist(), object, len(column))
    if column.dtype.kind == "S":
        return np.char.decode(column, "utf-8", "backslashreplace")
    return column.astype(column.dtype.newbyteorder("="), copy=False)
