"""Turns one column of any library into arrays of numbers that the core can read."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _core
from .fields import BAD, BLANK, LARGEST, Field

Bools = npt.NDArray[np.bool_]
Numbers = npt.NDArray[np.int64]
#: A run of cells, and the dictionary that they index, if any. A 0-d array stands for every row.
Chunk = tuple[npt.NDArray[Any], Numbers | None]
#: From row numbers to those rows' cells as the user gave them, for messages.
Given = Callable[[Any], Sequence[Any]]

# Any 18 digits fit an int64.
_SAFE_DIGITS = 18
# Finding a spelling to suggest takes as long as reading a thousand rows.
_MOST_SUGGESTIONS = 20


class Cells:
    """One field's column. Its chunks point into the user's own memory where they can."""

    def __init__(
        self,
        field: Field,
        shape: tuple[int, ...],
        chunks: Sequence[Chunk],
        given: Given,
        blanks: Bools | None = None,
    ) -> None:
        self.field, self.shape, self.chunks, self.given = field, shape, chunks, given
        #: Which cells are blank, or None if there is no blank cell.
        self.blanks = blanks

    @classmethod
    def of_numbers(cls, field: Field, numbers: Numbers, given: Given | None = None) -> Cells:
        """Wrap an array that may hold BAD and BLANK."""
        flat = numbers.reshape(-1)
        chunks = [(flat if numbers.ndim else numbers, None)]
        is_blank = np.asarray(numbers == BLANK)
        blanks = is_blank if np.count_nonzero(is_blank) else None
        return cls(field, numbers.shape, chunks, given or flat.__getitem__, blanks)

    def _read(self, dtype: np.dtype[Any]) -> tuple[npt.NDArray[Any], Bools]:
        values, is_bad = np.empty(self.shape, dtype), np.empty(self.shape, np.bool_)
        table = _core.Table(values.size, bytes(dtype.itemsize), ((dtype, 0, self.chunks),))
        table.read(values, is_bad)
        return values, is_bad

    def numbers(self, blank: int = BAD) -> Numbers:
        """Copy the column, with BAD for each cell that the field or an int64 cannot hold."""
        numbers, is_bad = self._read(np.dtype(np.int64))
        lowest, highest = self.field.limits
        is_blank = numbers == BLANK
        numbers[is_bad | (numbers < lowest) | (numbers > min(highest, LARGEST))] = BAD
        numbers[is_blank] = blank
        return numbers

    @functools.cached_property
    def is_bad(self) -> Bools:
        """Which cells the field cannot hold. That includes the blank ones."""
        if self.field.limits[1] > LARGEST:
            return self._read(self.field.dtype)[1]
        return np.asarray(self.numbers() == BAD)

    def problem(self, row: int) -> str | None:
        """Say why one row's cell is bad, if it is."""
        return self.refusals(np.array([row]))[0] if self.is_bad.flat[row] else None

    def refusals(self, rows: Any) -> list[str]:
        """Say why each of these rows' cells is bad. Each distinct text is worded only once."""
        refusals, by_text = [], dict[str | None, str]()
        for cell in self.given(rows):
            if cell is not None and not isinstance(cell, str):
                refusals.append(self.field.refusal(cell))
                continue
            if cell not in by_text:
                by_text[cell] = self.field.refusal(cell, len(by_text) < _MOST_SUGGESTIONS)
            refusals.append(by_text[cell])
        return refusals

    def broadcast_to(self, shape: tuple[int, ...]) -> Cells:
        """Repeat the cells to fill a larger shape. A single cell is not copied."""
        if shape == self.shape:
            return self

        def given(rows: Any) -> Sequence[Any]:
            own_rows = np.arange(math.prod(self.shape)).reshape(self.shape)
            return self.given(np.broadcast_to(own_rows, shape).flat[rows])

        chunks = self.chunks
        if self.shape:
            chunks = [(np.broadcast_to(self.numbers(BLANK), shape).reshape(-1), None)]
        blanks = None if self.blanks is None else np.broadcast_to(self.blanks, shape)
        return Cells(self.field, shape, chunks, given, blanks)


def read_cells(field: Field, column: Any) -> Cells:
    """Read a scalar, a sequence, a numpy or masked array, or a pandas, Polars or Arrow column."""
    if isinstance(column, str) or (isinstance(column, int) and column <= LARGEST):
        return _from_scalar(field, column)
    if isinstance(column, np.ndarray):
        cells = _from_numpy(field, column)
    elif hasattr(column, "isna"):
        cells = _from_pandas(field, getattr(column, "array", column))
    elif hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        cells = _from_arrow(field, column)
    else:  # as objects, so that numpy does not round a list's numbers to a common type
        cells = _from_numpy(field, np.asarray(column, dtype=object))
    # The core would store any byte in a bool field, so check the range here.
    return _with_blanks(cells, False) if field.is_switch else cells


@functools.lru_cache(maxsize=1024, typed=True)
def _from_scalar(field: Field, cell: int | str) -> Cells:
    """Cache the result, as most calls pass the same few defaults. A Cells never changes."""
    number = field.number(cell)
    blanks = np.array(True) if number == BLANK else None
    return Cells(field, (), [(np.array(number), None)], lambda rows: [cell] * len(rows), blanks)


def _with_blanks(cells: Cells, is_null: Any) -> Cells:
    """Copy a column that cannot be read in place, and mark its null cells as BLANK."""
    numbers = cells.numbers(BLANK)
    numbers[is_null] = BLANK
    return Cells.of_numbers(cells.field, numbers, cells.given)


def _in_place(
    field: Field, shape: tuple[int, ...], chunks: list[Chunk], given: Given, is_null: Any
) -> Cells:
    """Point at the user's arrays, unless some cell may be blank."""
    cells = Cells(field, shape, chunks, given)
    dictionary = chunks[0][1] if chunks else None
    may_be_blank = np.count_nonzero(is_null) or (dictionary is not None and BLANK in dictionary)
    return _with_blanks(cells, is_null) if may_be_blank else cells


def _from_numpy(field: Field, column: npt.NDArray[Any]) -> Cells:
    given = column.reshape(-1)
    flat, kind = np.asarray(given), column.dtype.kind
    is_null: Any = type(column) is not np.ndarray and np.ma.getmask(column)
    if kind in "iu" or (kind == "f" and flat.itemsize in (4, 8)):
        flat = flat if flat.dtype.isnative else flat.astype(flat.dtype.newbyteorder("="))
        is_null = is_null | np.isnan(flat).reshape(column.shape) if kind == "f" else is_null
        chunks: list[Chunk] = [(flat if column.ndim else flat.reshape(()), None)]
        return _in_place(field, column.shape, chunks, given.__getitem__, is_null)
    numbers = _parse(field, flat).reshape(column.shape)
    if field.limits[1] > LARGEST and BAD in numbers and _are_all_uint64(flat):
        return _from_numpy(field, column.astype(np.uint64))
    numbers[is_null] = BLANK
    return Cells.of_numbers(field, numbers, given.__getitem__)


def _are_all_uint64(cells: npt.NDArray[Any]) -> bool:
    return all(type(cell) is int and 0 <= cell < 2**64 for cell in cells)


def _parse(field: Field, cells: Any) -> Numbers:
    """Parse each distinct cell once."""
    array = np.fromiter(cells, object) if isinstance(cells, list) else cells
    is_variable_width = array.dtype.hasobject
    return _core.parse_cells(
        np.ascontiguousarray(array, object if is_variable_width else None), field.number
    )


def _from_pandas(field: Field, array: Any) -> Cells:
    if hasattr(array, "categories"):
        chunks: list[Chunk] = [(array.codes, _parse(field, array.categories.tolist()))]
        return _in_place(field, array.shape, chunks, array.__getitem__, array.codes < 0)
    if hasattr(array, "__arrow_array__") and not hasattr(
        array, "freq"
    ):  # a time period is not a number
        return _from_arrow(field, array.__arrow_array__())
    return _from_numpy(field, np.asarray(array))


def _from_arrow(field: Field, column: Any) -> Cells:
    import pyarrow as pa

    if str(getattr(column, "dtype", "")).endswith("Int128"):  # Polars has them; Arrow does not
        return _from_numpy(field, np.array(column.to_list(), object))
    if not isinstance(column, pa.ChunkedArray):
        is_stream = hasattr(column, "__arrow_c_stream__")
        column = pa.chunked_array(column if is_stream else [pa.array(column)])
    kind = column.type
    if pa.types.is_floating(kind):  # numpy reads them in place too, and makes each null a NaN
        return _from_numpy(field, column.to_numpy())
    if pa.types.is_dictionary(kind):
        if kind.value_type == pa.string_view():  # Arrow cannot select rows from string views
            column = column.cast(pa.dictionary(kind.index_type, pa.large_string()))
        # Each chunk has its own dictionary, which may be far longer than the chunk.
        if column.num_chunks != 1 or len(column.chunk(0).dictionary) > len(column):
            return _from_arrow(field, column.cast(column.type.value_type))
    elif kind in (pa.string(), pa.large_string(), pa.string_view(), pa.bool_()):
        column = column.dictionary_encode()  # its chunks all share the last one's dictionary
    elif not pa.types.is_integer(kind):
        return _from_numpy(field, np.fromiter(column.to_pylist(), object))
    arrays, distinct = [array for array in column.chunks if len(array)], None
    if arrays and pa.types.is_dictionary(column.type):
        distinct, arrays = arrays[-1].dictionary, [array.indices for array in arrays]
        distinct = distinct.cast(pa.large_string()) if kind == pa.string_view() else distinct

    def given(rows: Any) -> Any:
        taken = pa.chunked_array(arrays).take(rows)
        return (taken if distinct is None else distinct.take(taken)).to_pylist()

    dictionary = None if distinct is None else _parse_arrow(field, distinct)
    filled = (array.fill_null(0) if array.null_count else array for array in arrays)
    chunks = [(array.to_numpy(), dictionary) for array in filled]
    is_null = bool(column.null_count) and column.is_null().to_numpy()
    return _in_place(field, (len(column),), chunks, given, is_null)


def _parse_arrow(field: Field, distinct: Any) -> Numbers:
    """Let Arrow parse plain digits, as there may be as many as there are rows."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if distinct.type not in (pa.string(), pa.large_string()):
        return _parse(field, distinct.to_pylist())
    is_short = pc.less_equal(pc.binary_length(distinct), _SAFE_DIGITS)
    is_digits = np.asarray(pc.and_(pc.ascii_is_decimal(distinct), is_short).fill_null(False))
    numbers = np.empty(len(distinct), np.int64)
    numbers[is_digits] = distinct.filter(is_digits).cast(pa.int64())
    numbers[~is_digits] = _parse(field, distinct.filter(~is_digits).to_pylist())
    return numbers
