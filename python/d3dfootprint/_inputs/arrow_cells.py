"""Converts cells of any type to an Arrow array. Only calls that return Arrow import this."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import pyarrow as pa

from .text import printable_name

# The aliases are quoted because only the stubs' classes take a parameter.
#: An Arrow array whose type is known only at run time.
AnyArray: TypeAlias = "pa.Array[Any]"
#: An Arrow table's column, whose type is known only at run time.
AnyChunkedArray: TypeAlias = "pa.ChunkedArray[Any]"
#: An Array or a ChunkedArray, of any type.
ArrowColumn: TypeAlias = "pa.Array[Any] | pa.ChunkedArray[Any]"

#: What Arrow raises when values do not fit a type.
NO_CONVERSION = (pa.ArrowException, OverflowError, UnicodeError)

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def import_column(column: Any) -> AnyChunkedArray:
    """Take a column from any library that exports Arrow, with no copy."""
    if isinstance(column, pa.ChunkedArray):
        return column
    if hasattr(column, "__arrow_c_stream__"):
        return pa.chunked_array(column)
    return pa.chunked_array([pa.array(column)])


def text_array(texts: Sequence[str | None]) -> pa.StringArray:
    """Make an Arrow array of strings, escaping any text that is not valid Unicode."""
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:
        return pa.array([_escaped(text) for text in texts], pa.string())


def _escaped(text: str | None) -> str | None:
    if text is None:
        return None
    return printable_name(text)


def to_json(value: object) -> str:
    """Encode one cell. JSON has no NaN or infinity, so those become null."""
    text = _ENCODER.encode(value)
    if "NaN" in text or "Infinity" in text:
        finite = json.loads(text, parse_constant=lambda _: None)
        return _ENCODER.encode(finite)
    return text


def json_text(values: Iterable[object]) -> pa.StringArray:
    """Make an array of strings. Text and nulls stay as they are, and the rest becomes JSON."""
    texts: list[str | None] = []
    for value in values:
        if value is None or isinstance(value, str):
            texts.append(value)
        else:
            texts.append(to_json(value))
    return text_array(texts)


def to_arrow(values: Iterable[object]) -> AnyArray:
    """Convert values to an Arrow array. Values of mixed types become text.

    Dictionaries are decoded, and every kind of text, or a column of only nulls, becomes `string`.
    """
    if isinstance(values, pa.Array):
        array = values
    else:
        try:
            array = pa.array(values)  # type: ignore[call-overload]  # the stubs need a known type
        except NO_CONVERSION:
            return json_text(values)
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    if array.type in (pa.large_string(), pa.string_view(), pa.null()):
        return array.cast(pa.string())
    return array
