"""Reads an Arrow column as a field's cells. It is imported only when there is such a column."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from .arrow_cells import AnyArray, AnyChunkedArray, import_column
from .cells import FieldCells, Mask, Numbers, RowNumbers, parse_cells
from .fields import Field

_FLOATS = (pa.float32(), pa.float64())
_STRINGS = (pa.string(), pa.large_string())
# The types that Arrow can turn into a dictionary and codes.
_ENCODED_TYPES = (*_STRINGS, pa.string_view(), pa.bool_())
# Any 18 digits fit an int64.
_SAFE_DIGITS = 18
# Python parses this many texts in the time that it takes to call Arrow's functions.
_FEW_TEXTS = 64


def to_chunked(column: Any) -> AnyChunkedArray:
    """Import a column from any library. It keeps its dictionary only if that is cheap to parse."""
    chunked = import_column(column)
    kind = chunked.type
    if not pa.types.is_dictionary(kind):
        return chunked
    if kind.value_type == pa.string_view():  # Arrow cannot select rows from string views
        chunked = chunked.cast(pa.dictionary(kind.index_type, pa.large_string()))
    # Each chunk has its own dictionary, which may be far longer than the chunk.
    chunks: list[Any] = chunked.chunks
    if len(chunks) != 1 or len(chunks[0].dictionary) > len(chunked):
        return chunked.cast(chunked.type.value_type)
    return chunked


def has_numbers(column: AnyChunkedArray) -> bool:
    """Say whether the core can read a column's numbers as they are."""
    return pa.types.is_integer(column.type) or column.type in _FLOATS


def is_worth_encoding(column: AnyChunkedArray) -> bool:
    """Say whether a column is best read as codes into a dictionary of its distinct values."""
    if len(column) <= _FEW_TEXTS or column.null_count == len(column):
        return False
    return column.type in _ENCODED_TYPES or pa.types.is_dictionary(column.type)


def read_numbers(field: Field, column: AnyChunkedArray) -> FieldCells:
    """Point at the chunks of a column that `has_numbers`."""
    is_float = column.type in _FLOATS

    def as_given(rows: RowNumbers) -> Iterable[object]:
        taken = column.take(rows)
        if is_float:  # a message says which float type may have rounded the number
            return taken.to_numpy()
        return taken.to_pylist()

    blanks: Mask = np.False_
    if is_float or column.null_count:
        blanks = column.is_null(nan_is_null=True).to_numpy()
    chunks = [_to_numpy(chunk) for chunk in column.chunks]
    if not chunks:
        chunks = [np.empty(0, np.int64)]
    return FieldCells(field, (len(column),), chunks, as_given, blanks)


def read_codes(field: Field, column: AnyChunkedArray) -> FieldCells:
    """Parse each distinct value of a column that `is_worth_encoding`, and point at the codes."""
    encoded = column.dictionary_encode()
    encoded_chunks: list[Any] = encoded.chunks
    distinct = encoded_chunks[-1].dictionary  # all the chunks share it
    if distinct.type == pa.string_view():
        distinct = distinct.cast(pa.large_string())
    codes = [chunk.indices for chunk in encoded_chunks]

    def as_given(rows: RowNumbers) -> Iterable[object]:
        taken_codes = pa.chunked_array(codes).take(rows)
        cells: list[object] = distinct.take(taken_codes).to_pylist()
        return cells

    blanks: Mask = np.False_
    if encoded.null_count:
        blanks = pa.chunked_array(codes).is_null().to_numpy()
    chunks = [_to_numpy(chunk) for chunk in codes]
    return FieldCells(field, (len(column),), chunks, as_given, blanks, _parse(field, distinct))


def to_objects(column: AnyChunkedArray) -> npt.NDArray[Any]:
    """Convert any other column to an array whose cells can be parsed one by one."""
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    if column.type == pa.float16():
        return np.fromiter(column.to_numpy(), object)
    return np.fromiter(column.to_pylist(), object)


def _to_numpy(numbers: AnyArray) -> npt.NDArray[Any]:
    """View an array of numbers. It is copied only if it has nulls, which become 0."""
    if numbers.null_count:
        numbers = numbers.fill_null(0)
    return numbers.to_numpy()


def _parse(field: Field, distinct: AnyArray) -> Numbers:
    """Parse a dictionary. Arrow parses plain digits, as there may be as many as there are rows."""
    if len(distinct) <= _FEW_TEXTS or distinct.type not in _STRINGS:
        return parse_cells(field, distinct.to_pylist())
    import pyarrow.compute as pc

    texts = cast("pa.StringArray", distinct)
    is_short = pc.less_equal(pc.binary_length(texts), pa.scalar(_SAFE_DIGITS))
    is_digits = np.asarray(pc.and_(pc.ascii_is_decimal(texts), is_short).fill_null(False))
    numbers = np.empty(len(distinct), np.int64)
    numbers[is_digits] = texts.filter(is_digits).cast(pa.int64())
    numbers[~is_digits] = parse_cells(field, texts.filter(~is_digits).to_pylist())
    return numbers
