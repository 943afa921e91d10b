"""Turns one column of any library into arrays of numbers that the core can read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _core
from .fields import BAD, BLANK, LARGEST, Field

Bools = npt.NDArray[np.bool_]
Numbers = npt.NDArray[np.int64]

# Any 18 digits fit an int64.
_SAFE_DIGITS = 18
# Finding a spelling to suggest takes as long as reading a thousand rows.
_MOST_SUGGESTIONS = 20


class Cells:
    """One field's column. Its chunks are the user's own arrays, if those hold numbers or codes.

    `given` takes row numbers and returns those cells as the user wrote them, for messages.
    """

    def __init__(
        self,
        field: Field,
        shape: tuple[int, ...],
        chunks: Sequence[npt.NDArray[Any]],
        given: Callable[[Any], Any],
        blanks: Any = False,
        dictionary: Numbers | None = None,
    ) -> None:
        self.field, self.shape, self.chunks, self.given = field, shape, chunks, given
        #: If there is a dictionary, each cell of the chunks is an index into it.
        self.dictionary = dictionary
        if dictionary is not None and BLANK in dictionary:
            blanks = blanks | (dictionary == BLANK)[np.concatenate(chunks)]
        self.has_blanks = blanks is not False and bool(np.count_nonzero(blanks))
        self.blanks = blanks.reshape(shape) if self.has_blanks else np.False_

    @classmethod
    def of_numbers(cls, field: Field, numbers: Numbers) -> Cells:
        """Wrap an array that may hold BAD and BLANK."""
        chunk = numbers.reshape(-1) if numbers.ndim else numbers
        return cls(field, numbers.shape, [chunk], chunk.take, numbers == BLANK)

    def native(self, offset_bytes: int) -> tuple[Any, ...]:
        return self.field.dtype, offset_bytes, self.chunks, self.dictionary

    def read(self) -> tuple[npt.NDArray[Any], Bools]:
        """Copy the cells as the field's type, and mark those that it cannot hold."""
        values, is_bad = np.empty(self.shape, self.field.dtype), np.empty(self.shape, np.bool_)
        _core.Table(values.size, bytes(values.itemsize), [self.native(0)]).read(values, is_bad)
        if self.field.highest:
            is_bad |= values > self.field.highest
        return values, is_bad

    @functools.cached_property
    def numbers(self) -> Numbers:
        """The cells, with BLANK for a blank, and BAD for a bad cell or one above LARGEST."""
        values, is_bad = self.read()
        numbers = values.astype(np.int64, copy=False)
        numbers[is_bad | (values > LARGEST)] = BAD
        numbers[self.blanks] = BLANK
        return numbers

    def refusals(self, rows: Any) -> npt.NDArray[np.object_]:
        """Say why each of these rows' cells is bad. Each distinct text is worded only once."""
        cells, refusal = self.given(rows), self.field.refusal
        texts = dict.fromkeys(cell for cell in cells if isinstance(cell, str))
        worded = {text: refusal(text, at < _MOST_SUGGESTIONS) for at, text in enumerate(texts)}
        return np.array([worded[c] if isinstance(c, str) else refusal(c) for c in cells], object)


def read_cells(field: Field, column: Any) -> Cells:
    """Read a scalar, a sequence, a numpy or masked array, or a pandas, Polars or Arrow column."""
    if isinstance(column, np.ndarray):
        return _from_numpy(field, column)
    if hasattr(column, "isna"):
        return _from_pandas(field, getattr(column, "array", column))
    if hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        return _from_arrow(field, column)
    # As objects, so that numpy does not round a list's numbers to a common type.
    return _from_numpy(field, np.asarray(column, dtype=object))


def _from_numpy(field: Field, column: npt.NDArray[Any]) -> Cells:
    given, kind = column.reshape(-1), column.dtype.kind
    flat, blanks = np.asarray(given), type(given) is not np.ndarray and np.ma.getmask(given)
    if kind in "iu" or (kind == "f" and flat.itemsize in (4, 8)) or flat.dtype == field.dtype:
        flat = flat if flat.dtype.isnative else flat.astype(flat.dtype.newbyteorder("="))
        blanks = blanks | np.isnan(flat) if kind == "f" else blanks
    else:
        flat = _parse(field, flat)
        blanks = blanks | (flat == BLANK)
        # The parsed numbers are signed, so whole numbers past LARGEST need their own array.
        if field.limits[1] > LARGEST and BAD in flat and _are_all_uint64(given):
            flat = given.astype(np.uint64)
    chunk = flat if column.ndim else flat.reshape(())
    return Cells(field, column.shape, [chunk], given.__getitem__, blanks)


def _are_all_uint64(cells: npt.NDArray[Any]) -> bool:
    return all(type(cell) is int and 0 <= cell < 2**64 for cell in cells)


def _parse(field: Field, cells: Any) -> Numbers:
    """Parse each distinct cell once."""
    array = np.fromiter(cells, object) if isinstance(cells, list) else cells
    flat = np.ascontiguousarray(array, object if array.dtype.hasobject else None)
    return _core.parse_cells(flat, field.number)


def _from_pandas(field: Field, array: Any) -> Cells:
    if hasattr(array, "categories"):
        codes, dictionary = array.codes, _parse(field, array.categories.tolist())
        return Cells(field, array.shape, [codes], array.__getitem__, codes < 0, dictionary)
    # Arrow would store a time period as a number.
    if hasattr(array, "__arrow_array__") and not hasattr(array, "freq"):
        return _from_arrow(field, array.__arrow_array__())
    return _from_numpy(field, np.asarray(array))


def _from_arrow(field: Field, column: Any) -> Cells:
    import pyarrow as pa

    if str(getattr(column, "dtype", "")).endswith(("Int128", "Object")):  # only Polars has these
        return _from_numpy(field, np.fromiter(column.to_list(), object))
    if not isinstance(column, pa.ChunkedArray):
        is_stream = hasattr(column, "__arrow_c_stream__")
        column = pa.chunked_array(column if is_stream else [pa.array(column)])
    kind = column.type
    if pa.types.is_integer(kind) or kind in (pa.float32(), pa.float64()):
        return _from_arrow_numbers(field, column)
    if pa.types.is_dictionary(kind):
        if kind.value_type == pa.string_view():  # Arrow cannot select rows from string views
            column = column.cast(pa.dictionary(kind.index_type, pa.large_string()))
        # Each chunk has its own dictionary, which may be far longer than the chunk.
        if column.num_chunks != 1 or len(column.chunk(0).dictionary) > len(column):
            return _from_arrow(field, column.cast(column.type.value_type))
    elif kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.bool_()):
        cells = column.to_numpy() if kind == pa.float16() else column.to_pylist()
        return _from_numpy(field, np.fromiter(cells, object))
    if column.null_count == len(column):  # there may be no dictionary
        return _from_numpy(field, np.full(len(column), np.nan))
    chunks = column.dictionary_encode().chunks  # they all share the last one's dictionary
    distinct, codes = chunks[-1].dictionary, pa.chunked_array(chunk.indices for chunk in chunks)
    distinct = distinct.cast(pa.large_string()) if kind == pa.string_view() else distinct
    return _from_arrow_numbers(field, codes, distinct)


def _from_arrow_numbers(field: Field, column: Any, distinct: Any = None) -> Cells:
    """Point at a column's chunks. If there are `distinct` values, each number picks one."""
    is_float = str(column.type) in ("float", "double")

    def given(rows: Any) -> Any:
        taken = column.take(rows) if distinct is None else distinct.take(column.take(rows))
        return taken.to_numpy() if is_float else taken.to_pylist()

    chunks = [(each.fill_null(0) if each.null_count else each).to_numpy() for each in column.chunks]
    may_be_blank = is_float or bool(column.null_count)
    blanks = may_be_blank and column.is_null(nan_is_null=True).to_numpy()
    dictionary = None if distinct is None else _parse_arrow(field, distinct)
    return Cells(field, (len(column),), chunks, given, blanks, dictionary)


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
