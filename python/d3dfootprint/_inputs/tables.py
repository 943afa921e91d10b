"""Lists the columns of any kind of table."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from ..dtypes import field_names

#: Each column's title and cells. This is a list because two columns may share a title.
NamedColumns = list[tuple[Any, Any]]

_PUNCTUATION = re.compile(r"[\W_]")


def simplify(title: object) -> str:
    """Make a title lower case, and remove its spaces and punctuation."""
    return _PUNCTUATION.sub("", str(title)).lower()


def named_columns(table: Any) -> NamedColumns:
    if isinstance(table, (dict, Mapping)):
        return list(table.items())
    if isinstance(table, np.ndarray | np.void) and table.dtype.names:
        return list(_leaf_fields(np.asanyarray(table), ""))
    if hasattr(table, "iloc"):  # after set_index or groupby, a field may be in the index
        index = table.index if table.ndim == 2 else None
        levels = [name for name in getattr(index, "names", []) if name and name not in table]
        return [*table.items(), *((name, table.index.get_level_values(name)) for name in levels)]
    if hasattr(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    if hasattr(table, "__arrow_c_stream__") or hasattr(table, "__arrow_c_array__"):
        import pyarrow as pa

        arrow = pa.table(table)
        while any(map(pa.types.is_struct, arrow.schema.types)):
            arrow = arrow.flatten()
        return list(zip(arrow.column_names, arrow.columns, strict=True))
    if is_list_of_mappings(table):
        return columns_of_rows(table)
    if isinstance(table, list | tuple) and table and all(map(_has_fields, table)):
        if len({row.dtype for row in table}) > 1 or table[0].dtype.hasobject:
            return named_columns(np.concatenate([np.reshape(row, -1) for row in table]))
        # numpy would compare every array's fields again, which is far slower than the copy.
        return named_columns(
            np.frombuffer(b"".join(row.tobytes() for row in table), table[0].dtype)
        )
    if hasattr(table, "collect_schema"):
        raise TypeError(
            f"a {type(table).__name__} has no rows yet; call .collect() on it, or see "
            "docs/dataframes.md for how to stream one that is larger than memory"
        )
    given = f"an array of {table.dtype}" if isinstance(table, np.ndarray) else type(table).__name__
    raise TypeError(
        f"the input ({given}) has no named columns, but fields are found by name; "
        "pass a structured array, a mapping of columns, a dataframe or an Arrow table"
    )


def is_list_of_mappings(table: Any) -> bool:
    is_list = isinstance(table, list | tuple) and bool(table)
    return is_list and all(issubclass(kind, Mapping) for kind in set(map(type, table)))


def columns_of_rows(
    rows: Sequence[Mapping[Any, Any]], keys: Iterable[Any] | None = None
) -> NamedColumns:
    """Turn rows into columns. A row that lacks a key gets a blank cell."""
    keys = dict.fromkeys(itertools.chain.from_iterable(rows)) if keys is None else keys
    return [(key, np.fromiter([row.get(key) for row in rows], object, len(rows))) for key in keys]


def flattened(row: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested mappings, giving keys such as `SampleDesc.Count`."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        # The Mapping check is slow, so rule out the common types first.
        if not isinstance(value, (str, int)) and isinstance(value, Mapping):
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def members_of(title: Any, column: Any) -> NamedColumns:
    """Split a column of structs into its members. Cells that are not structs keep its title."""
    if isinstance(column, Mapping):
        return list(flattened(column, f"{title}.").items())
    if _has_fields(column):
        return list(_leaf_fields(np.asanyarray(column), f"{title}."))
    if hasattr(column, "__arrow_c_stream__") and not hasattr(column, "iloc"):
        import pyarrow as pa

        return named_columns(pa.table({title: pa.chunked_array(column)}))
    if (
        isinstance(column, str)
        or not isinstance(column, Iterable)
        or getattr(column, "ndim", 1) != 1
    ):
        return [(title, column)]
    cells = column.to_pylist() if hasattr(column, "to_pylist") else column
    rows = [flattened({title: cell}) for cell in cells]
    return columns_of_rows(rows) or columns_of_rows(rows, [title])  # empty structs are rows too


def _has_fields(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.void) and bool(value.dtype.names)


def _leaf_fields(records: npt.NDArray[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name in field_names(records.dtype):
        if records.dtype[name].names:
            yield from _leaf_fields(records[name], f"{prefix}{name}.")
        else:
            yield prefix + name, records[name]
