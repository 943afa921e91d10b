"""One column of any kind, as chunks of numbers that the core reads in place."""

from __future__ import annotations

import bisect
import contextlib
import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from .. import _core
from .fields import BAD, BLANK, LARGEST, Field

Bools = npt.NDArray[np.bool_]
Numbers = npt.NDArray[np.int64]

# Any 18 digits fit an int64.
_SAFE_DIGITS = 18


class Chunk(NamedTuple):
    cells: npt.NDArray[Any]
    #: Where there is one, cells are indices into it.
    dictionary: Numbers | None = None
    #: Arrow's bitmap, in which a null cell's bit is 0.
    validity: npt.NDArray[np.uint8] | None = None
    validity_offset_bits: int = 0


@dataclasses.dataclass(frozen=True)
class Cells:
    field: Field
    shape: tuple[int, ...]
    chunks: tuple[Chunk, ...]
    #: A row's cell as the user gave it, for messages.
    given: Callable[[int], Any]
    #: Which cells have nothing in them, in the column's shape. None where all have something.
    blanks: Bools | None = None

    @classmethod
    def of_numbers(cls, field: Field, numbers: Numbers, shape: tuple[int, ...]) -> Cells:
        """A single number is repeated by a stride of 0, with no copy."""
        is_blank = numbers == BLANK
        flat = (numbers if numbers.shape == shape else np.broadcast_to(numbers, shape)).reshape(-1)
        blanks = np.broadcast_to(is_blank, shape) if is_blank.any() else None
        return cls(field, shape, (Chunk(flat),), flat.__getitem__, blanks)

    def _read(self) -> tuple[npt.NDArray[Any], Bools]:
        dtype = np.dtype("u1") if self.field.is_switch else self.field.dtype
        values, is_bad = np.empty(self.shape, dtype), np.empty(self.shape, np.bool_)
        column = (dtype, 0, self.chunks)
        _core.Table(values.size, bytes(values.itemsize), (column,)).read(values, is_bad)
        if self.field.highest or self.field.is_switch:
            is_bad |= values > self.field.limits[1]
        return values, is_bad

    @functools.cached_property
    def is_bad(self) -> Bools:
        """For each row, whether the core refuses the cell. It refuses a blank one."""
        return self._read()[1]

    def problem(self, row: int) -> str | None:
        return self.field.refusal(self.given(row)) if self.is_bad.flat[row] else None

    def numbers(self, blank: int = BAD) -> Numbers:
        """A copy of the column, with BAD for each cell that the field or an int64 cannot hold."""
        values, is_bad = self._read()
        numbers = values.astype(np.int64)
        numbers[is_bad | (values > LARGEST) if values.dtype == np.uint64 else is_bad] = BAD
        if self.blanks is not None:
            numbers[self.blanks] = blank
        return numbers

    def broadcast_to(self, shape: tuple[int, ...]) -> Cells:
        if shape == self.shape:
            return self
        rows = np.arange(math.prod(self.shape)).reshape(self.shape)
        wide = Cells.of_numbers(self.field, self.numbers(BLANK), shape)

        def given(row: int) -> Any:
            return self.given(int(np.broadcast_to(rows, shape).flat[row]))

        return Cells(self.field, shape, wide.chunks, given, wide.blanks)

    @functools.cached_property
    def _chunk_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(chunk.cells) for chunk in self.chunks)]

    def chunk_of(self, row: int) -> Chunk:
        """One cell that is not blank."""
        index = bisect.bisect(self._chunk_starts, row) - 1
        chunk, at = self.chunks[index], row - self._chunk_starts[index]
        return Chunk(chunk.cells[at : at + 1], chunk.dictionary)


def read_cells(field: Field, column: Any) -> Cells:
    """Takes a scalar, a sequence, a numpy or masked array, or a pandas, Polars or Arrow column."""
    if isinstance(column, str) or (isinstance(column, int) and column <= LARGEST):
        number = field.number(column)
        blanks = np.array(True) if number == BLANK else None
        return Cells(field, (), (Chunk(np.array([number], np.int64)),), lambda _: column, blanks)
    if hasattr(column, "isna"):
        cells = _from_pandas(field, getattr(column, "array", column))
    elif hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        cells = _from_arrow(field, column)
    else:  # as objects, a list's numbers are not rounded to a common type
        array = column if isinstance(column, np.ndarray) else np.asarray(column, dtype=object)
        cells = _from_numpy(field, array)
    if field.is_switch:  # the core would take any byte
        return dataclasses.replace(cells, chunks=(Chunk(cells.numbers().reshape(-1)),))
    return cells


def _cells(
    field: Field, shape: tuple[int, ...], chunks: Sequence[Chunk], given: Callable[[int], Any]
) -> Cells:
    found = list(map(_blanks_of, chunks))
    if all(each is None for each in found):
        return Cells(field, shape, tuple(chunks), given)
    blanks = [
        np.zeros(len(chunk.cells), np.bool_) if each is None else each
        for chunk, each in zip(chunks, found, strict=True)
    ]
    return Cells(field, shape, tuple(chunks), given, np.concatenate(blanks).reshape(shape))


def _blanks_of(chunk: Chunk) -> Bools | None:
    cells, dictionary, validity, offset_bits = chunk
    blanks = None
    if cells.dtype.kind == "f":
        blanks = np.isnan(cells)
    elif dictionary is not None and dictionary[-1] == BLANK:
        blanks = (dictionary == BLANK).take(cells, mode="clip")
    if validity is not None:
        bits = np.unpackbits(validity[offset_bits // 8 :], bitorder="little")
        nulls = bits[offset_bits % 8 :][: len(cells)] == 0
        blanks = nulls if blanks is None else nulls | blanks
    return blanks if blanks is not None and blanks.any() else None


def _dictionary(numbers: Any) -> Numbers:
    """One more entry keeps it from being empty, and is BLANK if any other is."""
    numbers = np.asarray(numbers, np.int64)
    return np.append(numbers, BLANK if (numbers == BLANK).any() else BAD)


def _validity(is_null: Bools) -> npt.NDArray[np.uint8] | None:
    return np.packbits(~is_null, bitorder="little") if is_null.any() else None


def _from_numpy(field: Field, column: npt.NDArray[Any]) -> Cells:
    given = column.reshape(-1)
    cells = np.asarray(given)
    kind = cells.dtype.kind
    if kind in "iu" or (kind == "f" and cells.itemsize in (4, 8)):
        chunk = Chunk(cells.astype(cells.dtype.newbyteorder("="), copy=False))
    elif kind == "b":
        chunk = Chunk(cells.view(np.uint8), _dictionary([field.number(False), field.number(True)]))
    else:
        chunk = _encode(field, list(cells) if kind in "fmM" else cells.tolist())
    if type(given) is not np.ndarray and np.ma.is_masked(given):
        chunk = chunk._replace(validity=_validity(np.ma.getmaskarray(given)))
    return _cells(field, column.shape, [chunk], given.__getitem__)


def _encode(field: Field, cells: list[Any]) -> Chunk:
    """Parses each distinct cell once."""
    types = set(map(type, cells))
    if types == {int}:
        for dtype in (np.int64, np.uint64):
            with contextlib.suppress(OverflowError):
                return Chunk(np.array(cells, dtype))
    # Cells of other types may be equal and yet differ, as True and 1 do, or have no hash.
    is_plain = types <= {str, bytes, int, type(None)}
    keys = cells if is_plain else [_key(cell) for cell in cells]
    distinct = dict(zip(keys, cells, strict=True))
    codes = dict(zip(distinct, itertools.count()))
    indices = np.fromiter(map(codes.__getitem__, keys), np.intp, len(keys))
    return Chunk(indices, _dictionary(list(map(field.number, distinct.values()))))


def _key(cell: Any) -> tuple[type, Any]:
    return type(cell), cell if isinstance(cell, str | int | float) else id(cell)


def _from_pandas(field: Field, array: Any) -> Cells:
    if hasattr(array, "categories"):
        dictionary = _dictionary(list(map(field.number, array.categories.tolist())))
        chunk = Chunk(array.codes, dictionary, _validity(array.codes < 0))
        return _cells(field, array.shape, [chunk], array.__getitem__)
    if hasattr(array, "__arrow_array__"):
        return _from_arrow(field, array.__arrow_array__())
    return _from_numpy(field, np.asarray(array))


def _from_arrow(field: Field, column: Any) -> Cells:
    import pyarrow as pa

    if str(getattr(column, "dtype", "")).endswith("Int128"):  # Polars has them; Arrow does not
        return _from_numpy(field, np.array(column.to_list(), object))
    if not isinstance(column, pa.ChunkedArray):
        is_stream = hasattr(column, "__arrow_c_stream__")
        column = pa.chunked_array(column if is_stream else [pa.array(column)])
    as_given = np.float32 if column.type == pa.float32() else lambda cell: cell
    chunks = _arrow_chunks(field, column)
    return _cells(field, (len(column),), chunks, lambda row: as_given(column[row].as_py()))


def _arrow_chunks(field: Field, column: Any) -> list[Chunk]:
    import pyarrow as pa

    kind = column.type
    if pa.types.is_integer(kind) or kind in (pa.float32(), pa.float64()):
        return [_in_place(array) for array in column.chunks if len(array)]
    if pa.types.is_dictionary(kind):
        if kind.value_type == pa.string_view():  # Arrow cannot take from those
            column = column.cast(pa.dictionary(kind.index_type, pa.large_string()))
        # Each chunk has its own dictionary, which may be far longer than the chunk.
        if column.num_chunks != 1 or len(column.chunk(0).dictionary) > len(column):
            return _arrow_chunks(field, column.cast(column.type.value_type))
    elif kind in (pa.string(), pa.large_string(), pa.string_view(), pa.bool_()):
        column = column.dictionary_encode()  # its chunks all share the last one's dictionary
    else:
        return [_encode(field, column.to_pylist())]
    arrays = [array for array in column.chunks if len(array)]
    dictionary = _parse_distinct(field, arrays[-1].dictionary) if arrays else None
    return [_in_place(array.indices, dictionary) for array in arrays]


def _parse_distinct(field: Field, distinct: Any) -> Numbers:
    """Arrow parses plain digits, of which there may be as many as rows, and Python the rest."""
    import pyarrow as pa
    import pyarrow.compute as pc

    distinct = distinct.cast(pa.large_string()) if distinct.type == pa.string_view() else distinct
    numbers, is_digits = np.empty(len(distinct), np.int64), np.zeros(len(distinct), np.bool_)
    if distinct.type in (pa.string(), pa.large_string()):
        is_short = pc.less_equal(pc.binary_length(distinct), _SAFE_DIGITS)
        is_digits = np.asarray(pc.and_(pc.ascii_is_decimal(distinct), is_short).fill_null(False))
        numbers[is_digits] = distinct.filter(is_digits).cast(pa.int64())
    numbers[~is_digits] = list(map(field.number, distinct.filter(~is_digits).to_pylist()))
    return _dictionary(numbers)


def _in_place(array: Any, dictionary: Numbers | None = None) -> Chunk:
    bitmap, data = array.buffers()
    end = array.offset + len(array)
    cells = np.frombuffer(data, array.type.to_pandas_dtype(), end)[array.offset :]
    validity = np.frombuffer(bitmap, np.uint8, (end + 7) // 8) if array.null_count else None
    return Chunk(cells, dictionary, validity, array.offset)
