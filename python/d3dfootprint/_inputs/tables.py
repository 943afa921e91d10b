"""Lists the columns of any kind of table."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .._system.libraries import require_pyarrow
from ..dtypes import field_names

#: Each column's title and cells. This is a list because two columns may share a title.
NamedColumns = list[tuple[Any, Any]]

_PUNCTUATION = re.compile(r"[\W_]")


def simplify(title: object) -> str:
    """Make a title lower case, and remove its spaces and punctuation."""
    return _PUNCTUATION.sub("", str(title)).lower()


def named_columns(table: Any) -> NamedColumns:
    """List a table's columns, or raise TypeError if it is no table."""
    if isinstance(table, dict):
        return list(table.items())
    if isinstance(table, Mapping):
        # An xarray Dataset keeps some of its columns apart, as coordinates.
        coordinates = getattr(table, "coords", {})
        return [*table.items(), *coordinates.items()]
    if hasattr(type(table), "iloc"):
        return _pandas_columns(table)
    if _has_fields(table):
        return list(_leaf_fields(np.asanyarray(table), ""))
    if hasattr(table, "get_columns"):  # Polars
        return [(column.name, column) for column in table.get_columns()]
    if hasattr(table, "__arrow_c_stream__") or hasattr(table, "__arrow_c_array__"):
        return _arrow_columns(table)
    if is_list_of_mappings(table):
        return columns_of_rows(table)
    if isinstance(table, list | tuple) and table and all(_has_fields(part) for part in table):
        return named_columns(_concatenated(table))
    if hasattr(table, "collect_schema"):
        raise TypeError(
            f"a {type(table).__name__} has no rows yet; call .collect() on it, or see "
            "docs/dataframes.md for how to stream one that is larger than memory"
        )
    if hasattr(table, "__array__") and not hasattr(table, "dtype"):
        array = np.asanyarray(table)
        if _has_fields(array):
            return named_columns(array)
    given = f"an array of {table.dtype}" if isinstance(table, np.ndarray) else type(table).__name__
    raise TypeError(
        f"the input ({given}) has no named columns, but fields are found by name; "
        "pass a structured array, a mapping of columns, a dataframe or an Arrow table"
    )


def _pandas_columns(table: Any) -> NamedColumns:
    """List the columns of a DataFrame, or the cells of a Series that is one of its rows."""
    columns = list(table.items())
    if table.ndim == 2:  # after set_index or groupby, a field may be in the index
        for name in table.index.names:
            if name and name not in table:
                columns.append((name, table.index.get_level_values(name)))
    return columns


def _arrow_columns(table: Any) -> NamedColumns:
    """List the columns of anything that exports Arrow, with a column for each struct's members."""
    require_pyarrow("reading a Polars or Arrow table")
    import pyarrow as pa

    arrow = table if isinstance(table, pa.Table) else pa.table(table)
    while any(pa.types.is_struct(kind) for kind in arrow.schema.types):
        arrow = arrow.flatten()
    return list(zip(arrow.column_names, arrow.columns, strict=True))


def _concatenated(parts: Sequence[Any]) -> npt.NDArray[Any]:
    """Join structured arrays of any shapes into one flat array."""
    dtype = parts[0].dtype
    if dtype.hasobject or any(part.dtype != dtype for part in parts):
        return np.concatenate([np.reshape(part, -1) for part in parts])
    # numpy would compare every array's fields again, which is far slower than the copy.
    return np.frombuffer(b"".join(np.asanyarray(part).tobytes() for part in parts), dtype)


def is_list_of_mappings(table: object) -> bool:
    if not isinstance(table, list | tuple) or not table:
        return False
    row_types = set(map(type, table))
    return all(issubclass(row_type, Mapping) for row_type in row_types)


def columns_of_rows(
    rows: Sequence[Mapping[Any, Any]], keys: Iterable[Any] | None = None
) -> NamedColumns:
    """Turn rows into columns. A row that lacks a key gets a blank cell."""
    if keys is None:
        keys = dict.fromkeys(itertools.chain.from_iterable(rows))
    columns: NamedColumns = []
    for key in keys:
        cells = [row.get(key) for row in rows]
        columns.append((key, np.fromiter(cells, object, len(rows))))
    return columns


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


def members_of(title: object, column: Any) -> NamedColumns:
    """Split a column of structs into its members. Cells that are not structs keep its title."""
    if isinstance(column, Mapping):
        return list(flattened(column, f"{title}.").items())
    if _has_fields(column):
        return list(_leaf_fields(np.asanyarray(column), f"{title}."))
    if hasattr(column, "__arrow_c_stream__") and not _is_backed_by_numpy(column):
        require_pyarrow("reading a Polars or Arrow column")
        import pyarrow as pa

        return _arrow_columns(pa.Table.from_arrays([pa.chunked_array(column)], [str(title)]))
    is_one_value = isinstance(column, str) or not isinstance(column, Iterable)
    if is_one_value or getattr(column, "ndim", 1) != 1:
        return [(title, column)]
    cells = column.to_pylist() if hasattr(column, "to_pylist") else column
    rows = [flattened({title: cell}) for cell in cells]
    if not any(rows):  # empty structs are rows too
        return columns_of_rows(rows, [title])
    return columns_of_rows(rows)


def _is_backed_by_numpy(column: object) -> bool:
    """Say whether a column is from pandas, xarray or a library like them."""
    return hasattr(column, "iloc") or isinstance(getattr(column, "dtype", None), np.dtype)


def _has_fields(value: object) -> bool:
    """Say whether a value is a structured array, or one of its rows, from any library."""
    dtype = getattr(value, "dtype", None)
    return isinstance(dtype, np.dtype) and bool(dtype.names)


def _leaf_fields(records: npt.NDArray[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name in field_names(records.dtype):
        if records.dtype[name].names:
            yield from _leaf_fields(records[name], f"{prefix}{name}.")
        else:
            yield prefix + name, records[name]
