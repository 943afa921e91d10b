"""Making the columns of different files go together."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from .kinds import printable_name

_NO_CONVERSION = (pa.ArrowException, OverflowError, UnicodeError)


def text_array(texts: Sequence[str | None]) -> Any:
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:
        return pa.array([text and printable_name(text) for text in texts], pa.string())


def as_text(column: Any) -> Any:
    """Whatever is not plain becomes JSON."""
    try:
        return column.cast(pa.string())
    except _NO_CONVERSION:
        return _json_text(column.to_pylist())


def _json_text(values: Iterable[Any]) -> Any:
    return text_array(
        [
            value
            if value is None or isinstance(value, str)
            else json.dumps(value, default=str, ensure_ascii=False)
            for value in values
        ]
    )


def to_arrow(values: Any) -> Any:
    """A column of one type, which is text where the values have several."""
    if not isinstance(values, pa.Array):
        try:
            values = pa.array(values)
        except _NO_CONVERSION:
            return _json_text(values)
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    is_text = values.type in (pa.large_string(), pa.string_view(), pa.null())
    return values.cast(pa.string()) if is_text else values


def merged_types(column_sets: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Every column's type, which is text where two files differ."""
    types: dict[str, Any] = {}
    for columns in column_sets:
        for name, column in columns.items():
            types[name] = (
                column.type if types.get(name, column.type) == column.type else pa.string()
            )
    return types


def conform(columns: Mapping[str, Any], types: Mapping[str, Any], count: int) -> dict[str, Any]:
    """The columns that `types` names, with nulls for any that is absent."""
    found = {name: columns.get(name) for name in types}
    return {
        name: pa.nulls(count, types[name])
        if column is None
        else (column if column.type == types[name] else as_text(column))
        for name, column in found.items()
    }
