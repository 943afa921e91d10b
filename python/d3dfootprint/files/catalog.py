"""What reading files gives."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from ..dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names, has_summary

_ROWS_PER_BATCH = 1 << 14


@dataclasses.dataclass(frozen=True)
class Problem:
    """A file, a folder or a row that gave no descriptor."""

    name: str
    message: str
    #: The number of rows, where it stands for several.
    count: int = 1


@dataclasses.dataclass
class Tally:
    """What reading met besides descriptors."""

    problems: list[Problem] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: The files, folders and rows that a glob left out.
    excluded: int = 0
    #: The images that were not counted, since a DDS or KTX2 file stands for each.
    cooked_images: int = 0
    #: Whether any texture file or table row was met, read or not.
    has_entries: bool = False
    #: Whether some problem may stand for resources of other names than its own.
    hides_names: bool = False
    #: The fields whose value in the options some row took.
    used_values: set[str] = dataclasses.field(default_factory=set)
    #: The folders that names are paths from.
    folders: list[str] = dataclasses.field(default_factory=list)

    @property
    def unreadable(self) -> int:
        return sum(problem.count for problem in self.problems)

    def add(self, other: Tally) -> None:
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
    """`names`, `descs` and each of `columns` have a row for every resource that was read.

    Every calculation takes one, and so do `pandas.DataFrame`, `polars.DataFrame` and `to_table`.
    A mask, a slice or row numbers select from it. The selection keeps all the problems, since
    nothing says that they are not among the resources wanted.

    >>> catalog = fp.Catalog(np.array(["a", "b"], object), fp.buffer([10, 2000]), {}, [], [])
    >>> catalog[catalog.descs["width"] > 100].names.tolist()
    ['b']
    """

    names: npt.NDArray[np.object_]
    descs: Records
    columns: dict[str, npt.NDArray[Any]]
    problems: list[Problem]
    #: What was assumed, such as which fields took their defaults.
    notes: list[str]
    # With this, the report of a catalog is the same as that of its paths.
    _tally: Tally = dataclasses.field(default_factory=Tally)

    def __len__(self) -> int:
        return len(self.descs)

    def __getitem__(self, rows: Any) -> Catalog:
        if isinstance(rows, str):
            raise TypeError(f"a catalog selects rows; look for {rows!r} in its descs or columns")
        if not isinstance(rows, slice):
            rows = np.atleast_1d(rows)
            rows = rows if rows.size else rows.astype(np.intp)
        columns = {title: cells[rows] for title, cells in self.columns.items()}
        return dataclasses.replace(
            self, names=self.names[rows], descs=self.descs[rows], columns=columns
        )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The rows of `to_table`. This is how pandas reads an object that it does not know."""
        for batch in self._table().to_batches(_ROWS_PER_BATCH):
            columns = [_python_values(column) for column in batch.columns]
            titles = batch.schema.names
            yield from (dict(zip(titles, row, strict=True)) for row in zip(*columns, strict=True))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"<Catalog: {len(self)} resources, {len(self.problems)} problems>"

    def _repr_html_(self) -> str:
        from ..reports import blocks, views

        return blocks.to_html(views.catalog_view(self))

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
        results = field_names(SUMMARY) if has_summary(columns) else ()
        stored = {name: columns.pop(name) for name in results if name in columns}
        tally = dataclasses.replace(self._tally, problems=self.problems)
        tally.has_entries = bool(len(self) or self.problems)
        return Part(as_text(to_arrow(self.names)), self.descs, columns, tally, stored)


def _python_values(column: Any) -> list[Any]:
    """By way of numpy, which is much faster, unless that would turn nulls or times to numbers."""
    is_plain = not column.null_count and str(column.type) in ("int64", "bool", "string")
    return list(column.to_numpy(zero_copy_only=False).tolist() if is_plain else column.to_pylist())


@dataclasses.dataclass(frozen=True, eq=False)
class Part:
    """A run of a catalog's rows. Names and columns are Arrow arrays."""

    names: Any
    descs: Records
    columns: dict[str, Any]
    tally: Tally
    #: The results of an earlier `analyze`. They are kept apart so that no command relies on them.
    stored_results: dict[str, Any] = dataclasses.field(default_factory=dict)

    @classmethod
    def empty(cls, tally: Tally | None = None) -> Part:
        import pyarrow as pa

        return cls(pa.nulls(0, pa.string()), np.empty(0, RESOURCE_DESC1), {}, tally or Tally())

    @classmethod
    def unreadable(cls, problems: Iterable[Problem]) -> Part:
        """For problems that stand for rows whose names are not known."""
        return cls.empty(Tally(list(problems), hides_names=True))


class UnreadableError(ValueError):
    """A whole file cannot be read."""
