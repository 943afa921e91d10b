"""Converts columns to Arrow, and gives the columns of different files matching types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, cast, overload

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from .._inputs.arrow_cells import NO_CONVERSION, json_text
from .._inputs.arrow_cells import AnyArray as AnyArray
from .._inputs.arrow_cells import AnyChunkedArray as AnyChunkedArray
from .._inputs.arrow_cells import ArrowColumn as ArrowColumn
from .._inputs.arrow_cells import text_array as text_array
from .._inputs.arrow_cells import to_arrow as to_arrow
from .._inputs.arrow_cells import to_json as to_json

# An integer as Python would print it, and small enough for an int64.
_PLAIN_INTEGER = r"^(0|-?[1-9]\d{0,17}|-?[1-8]\d{18})$"

#: An Array or a ChunkedArray of strings.
TextColumn: TypeAlias = "pa.StringArray | pa.ChunkedArray[pa.StringScalar]"


def arrow_buffer(text: str) -> pa.Buffer:
    """Copy text into Arrow's own memory, as UTF-8, for one of its readers.

    Arrow's threads can outlive a read. One that still held a Python object at exit would abort the
    process.
    """
    texts = pa.array([text], pa.large_string())
    return texts[0].as_buffer()


def text_bytes(texts: AnyArray) -> bytes:
    """Join a string array's cells. One search of the result is much quicker than one per cell."""
    _, offset_buffer, data = texts.buffers()
    if len(texts) == 0 or offset_buffer is None or data is None:
        return b""
    offsets = memoryview(offset_buffer).cast("i")
    start = offsets[texts.offset]
    end = offsets[texts.offset + len(texts)]
    return data.slice(start, end - start).to_pybytes()


@overload
def as_text(column: AnyArray) -> pa.StringArray: ...
@overload
def as_text(column: AnyChunkedArray) -> TextColumn: ...
def as_text(column: ArrowColumn) -> ArrowColumn:
    """Convert a column to text. Lists, structs and their like become JSON."""
    try:
        return column.cast(pa.string())
    except NO_CONVERSION:
        return json_text(python_values(column))


def equals(column: ArrowColumn, text: str) -> npt.NDArray[np.bool_]:
    """Say which cells are this text. They may be of any type, and may be null."""
    is_equal = pc.equal(as_text(column), pa.scalar(text))
    return np.asarray(is_equal.fill_null(False), np.bool_)


def total(column: ArrowColumn) -> int:
    """Add up numbers, or count the true cells of a mask."""
    return int(pc.sum(column, min_count=0).as_py())


def beyond_ascii(texts: AnyArray, convert: Callable[[str], str]) -> AnyArray:
    """Convert the cells that are not ASCII. Python knows more of Unicode than Arrow does."""
    is_wanted = pc.invert(pc.string_is_ascii(texts))
    if is_wanted.true_count == 0:
        return texts
    converted = [convert(text) for text in python_values(texts.filter(is_wanted))]
    replaced: AnyArray = pc.replace_with_mask(texts, is_wanted, pa.array(converted, texts.type))
    return replaced


def to_numpy(column: AnyChunkedArray) -> npt.NDArray[Any]:
    """Text becomes integers only if every cell would print the same again, so `007` stays text."""
    # The first cells rule out most columns at once.
    if pa.types.is_string(column.type) and _is_integers(column[:100]) and _is_integers(column):
        column = column.cast(pa.int64())
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), dtype=object)  # as floats they could be rounded
    return np.asarray(column.to_numpy())


def _is_integers(texts: AnyChunkedArray) -> bool:
    matches = pc.match_substring_regex(texts, _PLAIN_INTEGER)
    return bool(pc.all(matches, min_count=0).as_py())


def python_values(column: ArrowColumn) -> list[Any]:
    """Convert to Python objects. Times in nanoseconds become text, as Python cannot hold them."""
    readable_type = _without_nanoseconds(column.type)
    if readable_type != column.type:
        column = column.cast(readable_type)
    return column.to_pylist()


def _without_nanoseconds(kind: pa.DataType) -> pa.DataType:
    """Give the type with text in place of each time in nanoseconds, however deep it lies."""

    def member(field: pa.Field[Any]) -> pa.Field[Any]:
        return field.with_type(_without_nanoseconds(field.type))

    if pa.types.is_struct(kind):
        return pa.struct([member(field) for field in kind])
    if pa.types.is_map(kind):
        # The stubs do not know that a map can be made from fields.
        key = cast("pa.DataType", member(kind.key_field))
        item = cast("pa.DataType", member(kind.item_field))
        return pa.map_(key, item)
    if "[ns" in str(kind) and hasattr(kind, "value_field"):
        return pa.large_list(member(kind.value_field))
    if getattr(kind, "unit", None) == "ns":
        return pa.string()
    return kind


def merged_types(column_sets: Iterable[Mapping[str, ArrowColumn]]) -> dict[str, pa.DataType]:
    """Find each column's type. It is text if two files give it different types."""
    types: dict[str, pa.DataType] = {}
    for columns in column_sets:
        for name, column in columns.items():
            if name not in types:
                types[name] = column.type
            elif types[name] != column.type:
                types[name] = pa.string()
    return types


def nulls(count: int, kind: pa.DataType) -> AnyArray:
    """Make an array of nulls. The stubs of `pa.nulls` take only a type that is known in advance."""
    return cast("AnyArray", pa.nulls(count, kind))  # type: ignore[call-overload]


def conform(
    columns: Mapping[str, AnyArray], types: Mapping[str, pa.DataType], count: int
) -> dict[str, AnyArray]:
    """Give exactly the columns and types in `types`. An absent column is all nulls."""
    conformed: dict[str, AnyArray] = {}
    for name, wanted_type in types.items():
        column = columns.get(name)
        if column is None:
            conformed[name] = nulls(count, wanted_type)
        elif column.type == wanted_type:
            conformed[name] = column
        else:
            conformed[name] = as_text(column)
    return conformed
