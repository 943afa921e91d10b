"""Any table as named columns, and those columns as the fields of a record type."""

from __future__ import annotations

import dataclasses
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._cells import Cells, read_cells
from .dtypes import Records, field_names


def simplify(column_name: object) -> str:
    """A column's name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", str(column_name)).lower()


def named_columns(table: Any) -> list[tuple[Any, Any]]:
    """A table's columns, as a list because two may share a name."""
    if isinstance(table, np.ndarray | np.void) and table.dtype.names:
        return list(_leaf_fields(np.asanyarray(table), ""))
    if isinstance(table, Mapping):
        return list(table.items())
    if hasattr(table, "iloc"):  # after set_index or groupby, a field may be in the index
        index = table.index if table.ndim == 2 else None
        levels = [name for name in getattr(index, "names", []) if name and name not in table]
        return [*table.items(), *((name, table.index.get_level_values(name)) for name in levels)]
    if hasattr(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    if hasattr(table, "__arrow_c_stream__") or hasattr(table, "__arrow_c_array__"):
        import pyarrow as pa

        arrow = pa.table(table).flatten()
        return list(zip(arrow.column_names, arrow.columns, strict=True))
    if isinstance(table, list | tuple) and table:
        if all(isinstance(row, Mapping) for row in table):
            names = dict.fromkeys(name for row in table for name in row)
            return [(name, [row.get(name) for row in table]) for name in names]
        if all(isinstance(row, np.ndarray | np.void) and row.dtype.names for row in table):
            return named_columns(np.concatenate([np.reshape(row, -1) for row in table]))
    given = f"an array of {table.dtype}" if isinstance(table, np.ndarray) else type(table).__name__
    raise TypeError(
        f"got {given}, but fields are found by name: pass a structured array, "
        "a mapping of columns, a dataframe or an Arrow table"
    )


def members_of(column: Any) -> list[tuple[Any, Any]]:
    """The members of a column of structs, as columns."""
    if isinstance(column, Mapping) or getattr(getattr(column, "dtype", None), "names", None):
        return named_columns(column)
    if hasattr(column, "struct") and not hasattr(column, "iloc"):
        return named_columns(column.struct.unnest())
    cells = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    return named_columns([cell if isinstance(cell, Mapping) else {} for cell in cells] or {})


def _leaf_fields(records: npt.NDArray[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name in field_names(records.dtype):
        if records.dtype[name].names:
            yield from _leaf_fields(records[name], f"{prefix}{name}.")
        else:
            yield prefix + name, records[name]


def common_shape(columns: Sequence[tuple[Any, Cells]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(cells.shape for _, cells in columns))
    except ValueError:
        shapes = ", ".join(f"{name} is {cells.shape}" for name, cells in columns if cells.shape)
        raise ValueError(f"the columns' shapes do not broadcast: {shapes}") from None


@dataclasses.dataclass(frozen=True)
class Columns:
    """Columns of one shape, each for a field of `defaults`, which supplies the other fields."""

    shape: tuple[int, ...]
    cells: Mapping[str, Cells]
    defaults: Records

    def native(self) -> _core.Table:
        fields: Any = self.defaults.dtype.fields
        columns = tuple((*fields[name][:2], cells.chunks) for name, cells in self.cells.items())
        return _core.Table(math.prod(self.shape), self.defaults.tobytes(), columns)

    def problems(self, row: int) -> list[str]:
        return [problem for cells in self.cells.values() if (problem := cells.problem(row))]

    def broadcast_to(self, shape: tuple[int, ...]) -> Columns:
        cells = {name: column.broadcast_to(shape) for name, column in self.cells.items()}
        return Columns(shape, cells, self.defaults)

    def row(self, row: int) -> Columns:
        """One row that has no problem."""
        cells = {
            name: read_cells(each.field, each.field.number(each.given(row)))
            for name, each in self.cells.items()
        }
        return Columns((), cells, self.defaults)
