"""Converts cells of any type to an Arrow array. Only calls that return Arrow import this."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

NO_CONVERSION = (pa.ArrowException, OverflowError, UnicodeError)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def text_array(texts: Sequence[str | None]) -> Any:
    """Make an Arrow array of strings, escaping any text that is not valid Unicode."""
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:
        return pa.array(
            [text and text.encode(errors="backslashreplace").decode() for text in texts],
            pa.string(),
        )


def to_json(value: Any) -> str:
    """Encode one cell. JSON has no NaN or infinity, so those become null."""
    text = _ENCODER.encode(value)
    if "NaN" in text or "Infinity" in text:
        return _ENCODER.encode(json.loads(text, parse_constant=lambda _: None))
    return text


def json_text(values: Iterable[Any]) -> Any:
    return text_array([v if v is None or isinstance(v, str) else to_json(v) for v in values])


def to_arrow(values: Any) -> Any:
    """Convert values to an Arrow array. Values of mixed types become text."""
    if not isinstance(values, pa.Array):
        try:
            values = pa.array(values)
        except NO_CONVERSION:
            return json_text(values)
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    is_text = values.type in (pa.large_string(), pa.string_view(), pa.null())
    return values.cast(pa.string()) if is_text else values
