"""Reads Parquet files, numpy arrays and raw dumps of descriptors."""

import math
import os
import tokenize
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...._inputs.api import named_columns
from ..found import UnreadableError
from .cells import ROWS_PER_PART, Cells, TableFile

_MAX_NPY_HEADER_BYTES = 1 << 16


def read_parquet(path: str) -> Iterator[Cells]:
    """Read a Parquet file in batches."""
    import pyarrow.parquet

    def to_rows(table: Any, first: int) -> Cells:
        columns = [(name, column.combine_chunks()) for name, column in named_columns(table)]
        return Cells(columns, np.arange(first, first + len(table)), [], parquet.metadata.num_rows)

    # Use Arrow's own file, as a thread that held a Python object at exit would abort the process.
    # Without a buffer size, Arrow would read a whole row group at once.
    with pa.OSFile(os.fsencode(path)) as file:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        yield to_rows(parquet.schema_arrow.empty_table(), 1)
        first = 1
        for batch in parquet.iter_batches(ROWS_PER_PART):
            yield to_rows(pa.table(batch), first)
            first += len(batch)


def read_npy(file: TableFile) -> Iterator[Cells]:
    """Read a structured array. A pickle is never loaded."""
    npy = np.lib.format
    with open(file.path, "rb") as raw:
        try:
            is_old = npy.read_magic(raw) == (1, 0)
            # Version 3 differs from 2 only in its text's encoding, which the mapping below undoes.
            shape, _, dtype = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(
                raw, max_header_size=_MAX_NPY_HEADER_BYTES
            )
        except (ValueError, SyntaxError, tokenize.TokenError):
            raise UnreadableError("the .npy header is damaged or cut short") from None
        needed_bytes = raw.tell() + math.prod(shape) * dtype.itemsize
    if dtype.hasobject:
        raise UnreadableError("the array holds Python objects, which are not safe to load")
    if not dtype.names:
        raise UnreadableError(f"the array's dtype is {dtype}, but it must have named fields")
    if file.file_bytes < needed_bytes:
        raise UnreadableError(
            f"the file is cut short: it has {file.file_bytes} bytes, but needs {needed_bytes}"
        )
    # Do not read the map itself, as that would crash if the file shrank.
    mapped = npy.open_memmap(file.path, mode="r", max_header_size=_MAX_NPY_HEADER_BYTES)
    if not mapped.flags.c_contiguous:
        return iter([_to_rows(np.load(file.path).reshape(-1), 0, mapped.size)])
    return _in_parts(file.path, mapped.dtype, mapped.offset, mapped.size)


def read_dump(file: TableFile, record: np.dtype[np.void]) -> Iterator[Cells]:
    """Read a file that is a raw array of `record` structs."""
    count, rest = divmod(file.file_bytes, record.itemsize)
    if rest:
        raise UnreadableError(
            f"the file has {file.file_bytes} bytes, which is not a multiple of the record's "
            f"{record.itemsize}; it is truncated, or holds the other record type"
        )
    return _in_parts(file.path, record, 0, count)


def _in_parts(path: str, record: np.dtype[Any], offset_bytes: int, count: int) -> Iterator[Cells]:
    yield _to_rows(np.empty(0, record), 0, count)
    with open(path, "rb") as file:
        file.seek(offset_bytes)
        for first in range(0, count, ROWS_PER_PART):
            part = np.empty(min(ROWS_PER_PART, count - first), record)
            if file.readinto(part.view(np.uint8).data) != part.nbytes:
                raise UnreadableError("the file was cut short while it was being read")
            yield _to_rows(part, first, count)


def _to_rows(part: npt.NDArray[Any], first: int, file_row_count: int) -> Cells:
    columns = [(name, _one_cell_a_row(column)) for name, column in named_columns(part)]
    return Cells(columns, np.arange(first + 1, first + 1 + len(part)), [], file_row_count)


def _one_cell_a_row(column: npt.NDArray[Any]) -> npt.NDArray[Any]:
    if column.ndim > 1:
        return np.fromiter(column.tolist(), object, len(column))
    if column.dtype.kind == "S":
        return np.char.decode(column, "utf-8", "backslashreplace")
    return column.astype(column.dtype.newbyteorder("="), copy=False)
