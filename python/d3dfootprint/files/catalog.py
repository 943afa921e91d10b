"""What reading files gives: resources, and the problems met on the way."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt

from ..dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names, has_summary

_ROWS_PER_BATCH = 1 << 14


@dataclasses.dataclass(frozen=True, slots=True)
class Problem:
    """A file, a folder or a table row that could not be turned into a descriptor.

    Attributes
    ----------
    name : str
        The name of the resource, file or folder.
    message : str
        What is wrong with it.
    count : int
        How many rows the problem covers. It is above 1 when a whole table is unreadable, say.

    Examples
    --------
    >>> open("empty.dds", "wb").close()
    >>> fp.load("empty.dds").problems
    [Problem(name='empty.dds', message='the file is empty', count=1)]
    """

    name: str
    message: str
    count: int = 1


@dataclasses.dataclass
class Tally:
    """Everything that reading found, apart from the descriptors."""

    problems: list[Problem] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: How many files, folders and rows `exclude` left out.
    excluded: int = 0
    #: How many images were not counted, because each is the source of a DDS or KTX2 file.
    cooked_images: int = 0
    #: Whether any texture file or table row was found, even one that could not be read.
    has_entries: bool = False
    #: Whether some problem, such as a folder that cannot be searched, may cover resources whose
    #: names we do not know.
    hides_names: bool = False
    #: The fields of the `values` option that at least one row used.
    used_values: set[str] = dataclasses.field(default_factory=set)
    #: The folders that the resources' names are relative to.
    folders: list[str] = dataclasses.field(default_factory=list)

    @property
    def unreadable(self) -> int:
        """How many files and rows the problems cover."""
        return sum(problem.count for problem in self.problems)

    def add(self, other: Tally) -> None:
        """Merge another tally into this one."""
        self.problems += other.problems
        self.notes += [note for note in other.notes if note not in self.notes]
        self.excluded += other.excluded
        self.cooked_images += other.cooked_images
        self.has_entries |= other.has_entries
        self.hides_names |= other.hides_names
        self.used_values |= other.used_values
        self.folders += [folder for folder in other.folders if folder not in self.folders]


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
    # Kept so that a report on a catalog is the same as a report on its paths.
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
        from ..reports.blocks import to_html
        from ..reports.views.lists import catalog_view

        return to_html(catalog_view(self))

    def _descriptor_rows(self) -> Records:
        return self.descs

    def _table(self) -> Any:
        from ..arrow import to_table

        part = self._part()
        table = to_table(self.descs).add_column(0, "name", part.names)
        for title, cells in (part.columns | part.stored_results).items():
            table = table.append_column(title, cells)
        return table

    def _part(self) -> Part:
        from .arrow_columns import as_text, to_arrow

        columns = {title: to_arrow(cells) for title, cells in self.columns.items()}
        tally = dataclasses.replace(self._tally, problems=self.problems)
        tally.has_entries = bool(len(self) or self.problems)
        return Part.of_table(as_text(to_arrow(self.names)), self.descs, columns, tally)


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


@dataclasses.dataclass(frozen=True, eq=False)
class Part:
    """A run of a catalog's rows, as a reader gives it.

    A table's names and columns are Arrow arrays. Those of texture files are numpy arrays, so that
    reading a folder does not have to import Arrow.
    """

    names: Any
    descs: Records
    columns: dict[str, Any]
    tally: Tally
    #: The results of an earlier `analyze`. They are kept apart so that no command relies on them.
    stored_results: dict[str, Any] = dataclasses.field(default_factory=dict)

    @classmethod
    def of_table(cls, names: Any, descs: Records, columns: dict[str, Any], tally: Tally) -> Part:
        """Return a part, with any stored results taken out of `columns`."""
        results = field_names(SUMMARY) if has_summary(columns) else ()
        stored = {name: columns.pop(name) for name in results if name in columns}
        return cls(names, descs, columns, tally, stored)

    @classmethod
    def empty(cls, tally: Tally | None = None) -> Part:
        """Return a part with no rows."""
        return cls(np.empty(0, object), np.empty(0, RESOURCE_DESC1), {}, tally or Tally())

    @classmethod
    def unreadable(cls, problems: Iterable[Problem]) -> Part:
        """Return a part for problems that cover rows whose names are not known."""
        return cls.empty(Tally(list(problems), hides_names=True))

    @property
    def is_numpy(self) -> bool:
        """Whether the names and all the columns are numpy arrays."""
        return all(isinstance(cells, np.ndarray) for cells in (self.names, *self.columns.values()))

    def as_arrow(self) -> Part:
        """Return the same part, with Arrow arrays for its names and columns."""
        from .arrow_columns import to_arrow

        def converted(cells: Any) -> Any:
            return to_arrow(cells) if isinstance(cells, np.ndarray) else cells

        columns = {title: converted(cells) for title, cells in self.columns.items()}
        return dataclasses.replace(self, names=converted(self.names), columns=columns)


class UnreadableError(ValueError):
    """A whole file cannot be read."""
