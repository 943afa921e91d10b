"""What `load` gives: resources, and the problems met on the way."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...arrow import to_table
from ...dtypes import Records
from ..arrow_columns import as_text, to_arrow
from ..described import SHAPE, described
from ..views.blocks import to_html
from ..views.lists import DEFAULT_ROWS, catalog_view
from ..words import Json
from .found import Found, NotRead, Problem, Rows, Skipped, Tally

_ROWS_PER_BATCH = 1 << 14


@dataclasses.dataclass(frozen=True, eq=False)
class Catalog:
    """The resources that `load` read, and the problems that it met.

    You can pass a catalog to every calculation, and to `pandas.DataFrame`, `polars.DataFrame` and
    `to_table`. Index it with a mask, a slice or row numbers to select resources. A selection
    keeps all the problems, because an unreadable resource might be one that you wanted.

    Attributes
    ----------
    names : numpy.ndarray
        Each resource's name.
    descs : numpy.ndarray
        Each resource's RESOURCE_DESC1.
    columns : dict of str to numpy.ndarray
        A table's other columns, and details of texture files such as `container`.
    problems : list of Problem
        The files and rows that gave no descriptor.
    notes : list of str
        Assumptions made while reading, such as which fields took their defaults.
    not_read : list of dict
        The `files` and `file_bytes` of each `extension` that is not read, most bytes first.

    Examples
    --------
    >>> catalog = fp.load("examples/content")
    >>> catalog[catalog.descs["width"] < 64].names.tolist()
    ['ui/cursor.dds']
    """

    names: npt.NDArray[np.object_]
    descs: Records
    columns: dict[str, npt.NDArray[Any]]
    problems: list[Problem]
    notes: list[str]
    not_read: list[Json] = dataclasses.field(default_factory=list)
    _tally: Tally = dataclasses.field(default_factory=Tally)

    def __len__(self) -> int:
        """Return the number of resources."""
        return len(self.descs)

    def __getitem__(self, rows: int | slice | Sequence[int] | npt.ArrayLike) -> Catalog:
        """Return a catalog of the rows that a mask, a slice or row numbers select."""
        if isinstance(rows, str):
            raise TypeError(
                f"indexing a catalog selects rows; for {rows!r}, index its descs or its columns"
            )
        chosen: Any = rows
        if not isinstance(rows, slice):
            chosen = np.atleast_1d(rows)
            chosen = chosen if chosen.size else chosen.astype(np.intp)
        columns = {title: cells[chosen] for title, cells in self.columns.items()}
        return dataclasses.replace(
            self, names=self.names[chosen], descs=self.descs[chosen], columns=columns
        )

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Yield the rows of `to_table`, which is how pandas reads a type that it does not know."""
        table = self._table()
        row_type = type("Row", (_Row,), {"__slots__": (), "_fields": tuple(table.column_names)})
        for batch in table.to_batches(_ROWS_PER_BATCH):
            yield from map(row_type, zip(*map(_python_values, batch.columns), strict=True))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export the rows of `to_table` to Arrow, Polars and others."""
        return self._table().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        """Return the numbers of resources and problems."""
        return f"<Catalog: {len(self)} resources, {len(self.problems)} problems>"

    def _repr_html_(self) -> str:
        head = self[:DEFAULT_ROWS]._rows()
        fields = {name: head.descs[name] for name in (*SHAPE, "mip_levels")}
        first = described(pa.table({"name": head.names} | fields), "mip_levels")
        return to_html(catalog_view(first, len(self), self.problems, self.not_read))

    def _descriptor_rows(self) -> Records:
        return self.descs

    def _table(self) -> Any:
        rows = self._rows()
        table = to_table(self.descs).add_column(0, "name", rows.names)
        for title, cells in rows.columns.items():
            table = table.append_column(title, cells)
        return table

    def _rows(self) -> Rows:
        columns = {title: to_arrow(cells) for title, cells in self.columns.items()}
        return Rows(as_text(to_arrow(self.names)), self.descs, columns)

    def _found(self) -> list[Found]:
        """Return the stream that reading gave, so that a report on it is the same as on paths."""
        skipped = [Skipped(*each) for each in self._tally.skipped.items()]
        not_read = [NotRead(**each) for each in self.not_read]
        return [*self.problems, *self._tally.notes.values(), *skipped, *not_read, self._rows()]


class _Row(tuple[Any, ...]):
    """A named tuple that is also indexed by title. pandas reads these faster than dicts."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def keys(self) -> tuple[str, ...]:
        return self._fields

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._fields.index(key) if isinstance(key, str) else key)


def _python_values(column: Any) -> list[Any]:
    """Convert through numpy, which is much faster, unless it would change nulls or times."""
    is_plain = not column.null_count and str(column.type) in ("int64", "bool", "string")
    values: list[Any] = (
        column.to_numpy(zero_copy_only=False).tolist() if is_plain else column.to_pylist()
    )
    return values
