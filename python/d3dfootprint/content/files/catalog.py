"""What `load` gives: resources, and the problems met on the way."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, SupportsIndex

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...arrow import to_table
from ...dtypes import Records, zero_padding
from ..arrow_columns import AnyArray, as_text, to_arrow
from ..described import SHAPE, described
from ..json_forms import NotReadJson
from ..views.blocks import to_html
from ..views.lists import DEFAULT_ROWS, catalog_view
from .counting_rules import marked_if_fresh
from .found import Found, Note, NotRead, Problem, Rows, Skipped
from .origin import Origin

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
    not_read: list[NotReadJson] = dataclasses.field(default_factory=list)
    #: Reading's own notes, and what it skipped. A report on the catalog gives them too.
    _remarks: tuple[Note | Skipped, ...] = ()
    _origin: Origin = dataclasses.field(default_factory=Origin)

    def __len__(self) -> int:
        """Return the number of resources."""
        return len(self.descs)

    def __getitem__(self, rows: int | slice | Sequence[int] | npt.ArrayLike) -> Catalog:
        """Return a catalog of the rows that a mask, a slice or row numbers select."""
        if isinstance(rows, str):
            raise TypeError(
                f"indexing a catalog selects rows; for {rows!r}, index its descs or its columns"
            )
        index = _numpy_index(rows)
        descs = self.descs[index]
        if not isinstance(index, slice):  # a slice is a view, but any other index makes a copy
            zero_padding(descs)
        columns = {title: cells[index] for title, cells in self.columns.items()}
        return dataclasses.replace(self, names=self.names[index], descs=descs, columns=columns)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Yield the rows of `to_table`, which is how pandas reads a type that it does not know."""
        table = self._table()
        row_type = type("Row", (_Row,), {"__slots__": (), "_fields": tuple(table.column_names)})
        for batch in table.to_batches(_ROWS_PER_BATCH):
            columns = [_python_values(column) for column in batch.columns]
            yield from map(row_type, zip(*columns, strict=True))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export the rows of `to_table` to Arrow, Polars and others."""
        return self._table().__arrow_c_stream__(requested_schema)  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        """Return the numbers of resources and problems."""
        return f"<Catalog: {len(self)} resources, {len(self.problems)} problems>"

    def _repr_html_(self) -> str:
        """Show the first rows and the problems in a notebook."""
        shown = self[:DEFAULT_ROWS]._rows()
        columns: dict[str, AnyArray] = {"name": shown.names}
        for field in (*SHAPE, "mip_levels"):
            columns[field] = to_arrow(shown.descs[field])
        first = described(pa.table(columns), "mip_levels")
        return to_html(catalog_view(first, len(self), self.problems, self.not_read))

    def _descriptor_rows(self) -> Records:
        """Return the descriptors. This is how a calculation accepts a catalog."""
        return self.descs

    def _table(self) -> pa.Table:
        """Return what `to_table` gives: the name, the descriptor's fields and the other columns."""
        rows = self._rows()
        table: pa.Table = to_table(self.descs).add_column(0, "name", rows.names)
        for title, cells in rows.columns.items():
            table = table.append_column(title, cells)
        return marked_if_fresh(table)

    def _rows(self) -> Rows:
        """Return the resources with their names and columns in Arrow."""
        columns = {title: to_arrow(cells) for title, cells in self.columns.items()}
        return Rows(as_text(to_arrow(self.names)), self.descs, columns)


def stream_of(catalog: Catalog) -> list[Found]:
    """Return the stream that reading gave, so that a report on it is the same as on paths."""
    not_read = [NotRead(**total) for total in catalog.not_read]
    return [*catalog.problems, *catalog._remarks, *not_read, catalog._rows()]


def origin_of(catalog: Catalog) -> Origin:
    """Return what a catalog was read from."""
    return catalog._origin


class _Row(tuple[object, ...]):
    """A named tuple that is also indexed by title. pandas reads these faster than dicts."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def keys(self) -> tuple[str, ...]:
        return self._fields

    def __getitem__(self, key: str | SupportsIndex | slice) -> Any:
        if isinstance(key, str):
            key = self._fields.index(key)
        return super().__getitem__(key)


def _numpy_index(rows: slice | npt.ArrayLike) -> slice | npt.NDArray[np.intp | np.bool_]:
    """Return an index that gives an array, even for a single row number or for none."""
    if isinstance(rows, slice):
        return rows
    index = np.atleast_1d(rows)
    if index.size == 0:
        return index.astype(np.intp)  # an empty list becomes floats, which cannot index
    return index


def _python_values(column: AnyArray) -> list[object]:
    """Convert through numpy, which is much faster, unless it would change nulls or times."""
    if column.null_count or str(column.type) not in ("int64", "bool", "string"):
        return column.to_pylist()
    values: list[object] = column.to_numpy(zero_copy_only=False).tolist()
    return values
