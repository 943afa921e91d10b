"""Rows of CSV text, held as Arrow columns so that they can be searched and trimmed quickly."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .raw_rows import RowMask, RowNumbers

#: One row's cells.
CsvRow = Sequence[str]
RowsByNumber = dict[int, CsvRow]


@dataclasses.dataclass(frozen=True)
class Grid:
    """Rows that all have the same number of cells, in the order of the file."""

    columns: list[pa.StringArray]
    numbers: RowNumbers

    @staticmethod
    def empty() -> Grid:
        """Make a grid with no rows and no columns."""
        return Grid([], np.empty(0, np.int64))

    def __getitem__(self, rows: slice) -> Grid:
        return Grid([cells[rows] for cells in self.columns], self.numbers[rows])

    def where(self, is_kept: RowMask) -> Grid:
        """Select rows with a mask."""
        if is_kept.all():
            return self
        if not is_kept.any():
            return self[:0]
        return Grid([cells.filter(is_kept) for cells in self.columns], self.numbers[is_kept])

    def count_before(self, row_number: int) -> int:
        """Count the rows whose numbers are lower than this one."""
        return int(np.searchsorted(self.numbers, row_number))

    def with_column_count(self, column_count: int) -> Grid:
        """Drop the last columns, or add blank ones, to leave this many."""
        columns = self.columns[:column_count]
        if len(columns) < column_count:
            blanks = pa.repeat("", len(self.numbers))
            columns += [blanks] * (column_count - len(columns))
        return Grid(columns, self.numbers)

    def with_rows(self, rows: RowsByNumber) -> Grid:
        """Insert more rows in the order of their numbers. Each is cut or padded to fit."""
        if not rows:
            return self
        numbers = np.concatenate([self.numbers, list(rows)])
        order = np.argsort(numbers)
        columns = []
        for index, cells in enumerate(self.columns):
            more_cells = [row[index] if index < len(row) else "" for row in rows.values()]
            joined = pa.concat_arrays([cells, pa.array(more_cells, pa.string())])
            columns.append(joined.take(order))
        return Grid(columns, numbers[order])

    def to_rows(self) -> RowsByNumber:
        """Convert to Python strings, which is slow for many rows."""
        columns = [cells.to_pylist() for cells in self.columns]
        rows = zip(*columns, strict=True)
        return dict(zip(self.numbers.tolist(), rows, strict=True))

    def has_text(self, first_column: int = 0) -> RowMask:
        """Mark the rows that have more than whitespace in some column, from `first_column` on."""
        has_text = np.zeros(len(self.numbers), np.bool_)
        for cells in self.columns[first_column:]:
            if has_text.all():
                break
            lengths = pc.binary_length(pc.utf8_ltrim_whitespace(cells))
            has_text |= lengths.to_numpy() > 0
        return has_text
