"""Reads Parquet files, numpy arrays and raw dumps of descriptors.

Each parser first yields a part with no rows, so that even an empty file shows its columns.
"""

import math
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...._inputs.api import NamedColumns, named_columns
from ....dtypes import Records
from ..counting_rules import with_mark_as_column
from ..found import UnreadableError
from .arrow_io import open_arrow_file
from .raw_rows import RawRows
from .table_file import TableFile

ROWS_PER_PART = 1 << 17
_MAX_NPY_HEADER_BYTES = 1 << 16
# Without a buffer, Arrow would read a whole row group at once.
_PARQUET_BUFFER_BYTES = 1 << 20


class _NpyHeader(NamedTuple):
    dtype: np.dtype[np.generic]
    #: The size of the whole file, according to the header.
    file_bytes: int


def read_parquet(file: TableFile) -> Iterator[RawRows]:
    """Read a Parquet file in parts."""
    import pyarrow.parquet

    with open_arrow_file(file.path) as opened:
        parquet = pyarrow.parquet.ParquetFile(
            opened, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False
        )
        file_row_count = parquet.metadata.num_rows
        yield _part_from_arrow(parquet.schema_arrow.empty_table(), 0, file_row_count)
        rows_before = 0
        for batch in parquet.iter_batches(ROWS_PER_PART):
            yield _part_from_arrow(pa.Table.from_batches([batch]), rows_before, file_row_count)
            rows_before += len(batch)


def read_npy(file: TableFile) -> Iterator[RawRows]:
    """Read a structured array in parts. A pickle is never loaded."""
    header = _read_npy_header(file.path)
    if header.dtype.hasobject:
        raise UnreadableError("the array holds Python objects, which are not safe to load")
    if not header.dtype.names:
        raise UnreadableError(f"the array's dtype is {header.dtype}, but it must have named fields")
    if file.file_bytes < header.file_bytes:
        raise UnreadableError(
            f"the file is cut short: it has {file.file_bytes} bytes, but needs {header.file_bytes}"
        )

    # The map only tells us the layout. Reading through it would crash if the file shrank.
    mapped = np.lib.format.open_memmap(file.path, mode="r", max_header_size=_MAX_NPY_HEADER_BYTES)
    if mapped.flags.c_contiguous:
        return _read_records(file.path, mapped.dtype, mapped.offset, mapped.size)
    # An array in Fortran order does not have its rows one after another, so it is read whole.
    records = np.load(file.path).reshape(-1)
    return iter([_part_from_records(records, 0, mapped.size)])


def _read_npy_header(path: str) -> _NpyHeader:
    with open(path, "rb") as opened:
        try:
            if np.lib.format.read_magic(opened) == (1, 0):
                read_header = np.lib.format.read_array_header_1_0
            else:
                # Version 3 differs only in how fields' names are encoded, and we do not use those.
                read_header = np.lib.format.read_array_header_2_0
            shape, _, dtype = read_header(opened, max_header_size=_MAX_NPY_HEADER_BYTES)
        except (ValueError, SyntaxError, tokenize.TokenError):
            raise UnreadableError("the .npy header is damaged or cut short") from None
        return _NpyHeader(dtype, opened.tell() + math.prod(shape) * dtype.itemsize)


def read_dump(file: TableFile, record: np.dtype[np.void]) -> Iterator[RawRows]:
    """Read a file that is a raw array of `record` structs, in parts."""
    row_count, spare_bytes = divmod(file.file_bytes, record.itemsize)
    if spare_bytes:
        raise UnreadableError(
            f"the file has {file.file_bytes} bytes, which is not a multiple of the record's "
            f"{record.itemsize}; it is truncated, or holds the other record type"
        )
    return _read_records(file.path, record, 0, row_count)


def _read_records(
    path: str, record: np.dtype[np.void], offset_bytes: int, row_count: int
) -> Iterator[RawRows]:
    """Read `row_count` structs that lie one after another, from `offset_bytes` on."""
    yield _part_from_records(np.empty(0, record), 0, row_count)
    with open(path, "rb") as opened:
        opened.seek(offset_bytes)
        for rows_before in range(0, row_count, ROWS_PER_PART):
            records = np.empty(min(ROWS_PER_PART, row_count - rows_before), record)
            bytes_read = opened.readinto(records.view(np.uint8).data)
            if bytes_read != records.nbytes:
                raise UnreadableError("the file was cut short while it was being read")
            yield _part_from_records(records, rows_before, row_count)


def _part_from_arrow(table: pa.Table, rows_before: int, file_row_count: int) -> RawRows:
    table = with_mark_as_column(table)
    columns = [(title, cells.combine_chunks()) for title, cells in named_columns(table)]
    return _numbered_part(columns, len(table), rows_before, file_row_count)


def _part_from_records(records: Records, rows_before: int, file_row_count: int) -> RawRows:
    columns = [(title, _plain_cells(cells)) for title, cells in named_columns(records)]
    return _numbered_part(columns, len(records), rows_before, file_row_count)


def _numbered_part(
    columns: NamedColumns, row_count: int, rows_before: int, file_row_count: int
) -> RawRows:
    first_number = rows_before + 1
    numbers = np.arange(first_number, first_number + row_count, dtype=np.int64)
    return RawRows(columns, numbers, file_row_count=file_row_count)


def _plain_cells(column: npt.NDArray[np.generic]) -> npt.NDArray[np.generic]:
    """Give a column that Arrow accepts: one cell a row, text for bytes, and native byte order."""
    if column.ndim > 1:
        return np.fromiter(column.tolist(), object, len(column))
    if column.dtype.kind == "S":
        return np.char.decode(column.astype(np.bytes_, copy=False), "utf-8", "backslashreplace")
    return column.astype(column.dtype.newbyteorder("="), copy=False)
