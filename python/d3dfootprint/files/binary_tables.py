"""Reads Parquet files, numpy arrays and raw dumps of descriptors."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from .._columns.tables import named_columns
from .catalog import UnreadableError
from .rows import ROWS_PER_PART, TablePart


def read_parquet(path: Path) -> Iterator[TablePart]:
    """Read a Parquet file in batches."""
    import pyarrow.parquet

    def to_rows(table: Any, first: int) -> TablePart:
        columns = [(name, column.combine_chunks()) for name, column in named_columns(table)]
        return TablePart(columns, np.arange(first, first + len(table)), parquet.metadata.num_rows)

    # Use Arrow's own file, as a thread that held a Python object at exit would abort the process.
    # Without a buffer size, Arrow would read a whole row group at once.
    with pa.OSFile(os.fsencode(path)) as file:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        yield to_rows(parquet.schema_arrow.empty_table(), 1)
        first = 1
        for batch in parquet.iter_batches(ROWS_PER_PART):
            yield to_rows(pa.table(batch), first)
            first += len(batch)


def read_npy(path: Path) -> Iterator[TablePart]:
    """Map the file only to parse its header. Reading the map would crash if the file shrank."""
    mapped = np.lib.format.open_memmap(path, mode="r")  # this never loads a pickle
    if not mapped.dtype.names:
        raise UnreadableError(f"the array's dtype is {mapped.dtype}, but it must have named fields")
    if not mapped.flags.c_contiguous:
        return iter([_to_rows(np.load(path).reshape(-1), 0, mapped.size)])
    return _in_parts(path, mapped.dtype, mapped.offset, mapped.size)


def read_dump(path: Path, record: np.dtype[np.void]) -> Iterator[TablePart]:
    """Read a file that is a raw array of `record` structs."""
    count, rest = divmod(size_bytes := path.stat().st_size, record.itemsize)
    if rest:
        raise UnreadableError(
            f"the file has {size_bytes} bytes, which is not a multiple of the record's "
            f"{record.itemsize}; it is truncated, or holds the other record type"
        )
    return _in_parts(path, record, 0, count)


def _in_parts(
    path: Path, record: np.dtype[Any], offset_bytes: int, count: int
) -> Iterator[TablePart]:
    yield _to_rows(np.empty(0, record), 0, count)
    with path.open("rb") as file:
        file.seek(offset_bytes)
        for first in range(0, count, ROWS_PER_PART):
            part = np.empty(min(ROWS_PER_PART, count - first), record)
            if file.readinto(part.view(np.uint8).data) != part.nbytes:
                raise UnreadableError("the file was cut short while it was being read")
            yield _to_rows(part, first, count)


def _to_rows(part: npt.NDArray[Any], first: int, file_row_count: int) -> TablePart:
    columns = [(name, _one_cell_a_row(column)) for name, column in named_columns(part)]
    return TablePart(columns, np.arange(first + 1, first + 1 + len(part)), file_row_count)


def _one_cell_a_row(column: npt.NDArray[Any]) -> npt.NDArray[Any]:
    if column.ndim > 1:
        return np.fromiter(column.tolist(), object, len(column))
    if column.dtype.kind == "S":
        return np.char.decode(column, "utf-8", "backslashreplace")
    return column.astype(column.dtype.newbyteorder("="), copy=False)
