"""Converts columns to Arrow, and gives the columns of different files matching types."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from .._inputs.arrow_cells import NO_CONVERSION, json_text
from .._inputs.arrow_cells import text_array as text_array
from .._inputs.arrow_cells import to_arrow as to_arrow
from .._inputs.arrow_cells import to_json as to_json


def arrow_buffer(text: str) -> Any:
    """Copy text into Arrow's own memory, as UTF-8, for one of its readers.

    Arrow's threads can outlive a read. One that still held a Python object at exit would abort the
    process.
    """
    return pa.array([text], pa.large_string())[0].as_buffer()


def text_bytes(texts: Any) -> bytes:
    """Join a string array's cells. One search of the result is much quicker than one per cell."""
    if not len(texts):
        return b""
    _, offsets, data = texts.buffers()
    start, end = memoryview(offsets).cast("i")[
        texts.offset : texts.offset + len(texts) + 1 : len(texts)
    ]
    return data[start:end].to_pybytes() if end > start else b""


def as_text(column: Any) -> Any:
    """Convert a column to text. Lists, structs and their like become JSON."""
    try:
        return column.cast(pa.string())
    except NO_CONVERSION:
        return json_text(python_values(column))


def equals(column: Any, text: str) -> npt.NDArray[np.bool_]:
    """Say which cells are this text. They may be of any type, and may be null."""
    return np.asarray(pc.equal(as_text(column), text).fill_null(False), np.bool_)


def total(column: Any) -> int:
    """Add up numbers, or count the true cells of a mask."""
    return int(pc.sum(column, min_count=0).as_py())


def beyond_ascii(texts: Any, convert: Callable[[str], str]) -> Any:
    """Convert the cells that are not ASCII. Python knows more of Unicode than Arrow does."""
    is_wanted = pc.invert(pc.string_is_ascii(texts))
    if not is_wanted.true_count:
        return texts
    converted = list(map(convert, texts.filter(is_wanted).to_pylist()))
    return pc.replace_with_mask(texts, is_wanted, pa.array(converted, texts.type))


def to_numpy(column: Any) -> npt.NDArray[Any]:
    """Text becomes integers only if every cell would print the same again, so `007` stays text."""
    if pa.types.is_string(column.type) and _is_integers(column[:100]) and _is_integers(column):
        column = column.cast(pa.int64())
    if column.null_count and pa.types.is_integer(column.type):
        return np.array(column.to_pylist(), dtype=object)  # as floats they could be rounded
    return np.asarray(column.to_numpy())


def _is_integers(texts: Any) -> bool:
    matches = pc.match_substring_regex(texts, r"^(0|-?[1-9]\d{0,17}|-?[1-8]\d{18})$")
    return bool(pc.all(matches, min_count=0).as_py())


def python_values(column: Any) -> list[Any]:
    """Convert to Python objects. Times in nanoseconds become text, as Python cannot hold them."""
    kind = _without_nanoseconds(column.type)
    return list((column if kind == column.type else column.cast(kind)).to_pylist())


def _without_nanoseconds(kind: Any) -> Any:
    def member(field: Any) -> Any:
        return field.with_type(_without_nanoseconds(field.type))

    if pa.types.is_struct(kind):
        return pa.struct(map(member, kind))
    if pa.types.is_map(kind):
        return pa.map_(member(kind.key_field), member(kind.item_field))
    if "[ns" in str(kind) and hasattr(kind, "value_field"):
        return pa.large_list(member(kind.value_field))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def merged_types(column_sets: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Find each column's type. It is text if two files give it different types."""
    types: dict[str, Any] = {}
    for columns in column_sets:
        for name, column in columns.items():
            types[name] = (
                column.type if types.get(name, column.type) == column.type else pa.string()
            )
    return types


def conform(columns: Mapping[str, Any], types: Mapping[str, Any], count: int) -> dict[str, Any]:
    """Give exactly the columns and types in `types`. An absent column is all nulls."""
    found = {name: columns.get(name) for name in types}
    return {
        name: pa.nulls(count, types[name])
        if column is None
        else (column if column.type == types[name] else as_text(column))
        for name, column in found.items()
    }
