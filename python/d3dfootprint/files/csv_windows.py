"""Splits CSV text into cells, one window of the file at a time, so that memory stays bounded."""

from __future__ import annotations

import collections
import csv
import dataclasses
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .arrow_columns import arrow_buffer
from .csv_headers import Layout, Row

WINDOW_CHARACTERS = 16 << 20
MAX_ROW_BYTES = 8 << 20
_FEW_ROWS = 100


@dataclasses.dataclass(frozen=True)
class Grid:
    """Rows of equal length, as Arrow columns of text, with each row's number in the file."""

    table: Any
    numbers: npt.NDArray[np.int64]

    def where(self, is_kept: npt.NDArray[np.bool_]) -> Grid:
        """Select rows with a mask."""
        return self if is_kept.all() else Grid(self.table.filter(is_kept), self.numbers[is_kept])

    def __getitem__(self, run: slice) -> Grid:
        return Grid(self.table[run], self.numbers[run])

    def joined(self, other: Grid) -> Grid:
        """Merge two grids, in the order of the file."""
        numbers = np.concatenate([self.numbers, other.numbers])
        order = np.argsort(numbers, kind="stable")
        return Grid(pa.concat_tables([self.table, other.table]).take(order), numbers[order])

    def padded(self, length: int) -> Grid:
        """Add empty cells to the end of every row."""
        added = [pa.repeat("", len(self.numbers))] * (length - self.table.num_columns)
        columns = [*self.table.columns, *added]
        return Grid(pa.table(columns, list(map(str, range(length)))), self.numbers)

    def rows(self) -> dict[int, Row]:
        """Return each row's cells by its row number."""
        cells = zip(*(column.to_pylist() for column in self.table.columns), strict=True)
        return dict(zip(self.numbers.tolist(), cells, strict=True))

    def is_filled(self, first_column: int = 0) -> npt.NDArray[np.bool_]:
        """Mark the rows that have any text, from some column on."""
        found = np.zeros(len(self.numbers), np.bool_)
        for column in self.table.columns[first_column:]:
            if not found.all():
                found |= pc.binary_length(column).to_numpy() > 0
        return found


class Window(NamedTuple):
    """The rows of one stretch of the file."""

    #: The rows that have the usual number of cells.
    grid: Grid
    #: The other rows, by row number.
    odd: dict[int, Row]
    #: The number of the last row, if the next window starts with that row again.
    repeated_number: int | None = None


def windows(file: TextIO, text: str, layout: Layout) -> Iterator[Window]:
    """Parse the rows after the header. `text` is the part of them that has been read already.

    A window may end inside a quoted cell, so the next one always starts with its last row.
    """
    first_number, delimiter = layout.header_end_line + 1, layout.delimiter
    cell_count = layout.cell_count
    while True:
        more = file.read(WINDOW_CHARACTERS)
        is_last = len(more) < WINDOW_CHARACTERS
        text = "".join([text, more, file.readline()])
        body = text if is_last else text.rstrip("\r\n")
        grid, skipped = _parse(body, first_number, delimiter, cell_count)
        filled = _filled(skipped, delimiter)
        # Rows of an unusual length are slow. If they are the majority, parse again for them.
        lengths = collections.Counter(row.actual_columns for row in filled.values())
        if lengths.total() > max(_FEW_ROWS, 2 * len(grid.numbers)):
            ((cell_count, _),) = lengths.most_common(1)
            grid, skipped = _parse(body, first_number, delimiter, cell_count)
            filled = _filled(skipped, delimiter)
        texts = (row.text for row in filled.values())
        odd: dict[int, Row] = dict(zip(filled, csv.reader(texts, delimiter=delimiter), strict=True))
        if is_last:
            yield Window(grid, odd)
            return
        if row_count := len(grid.numbers) + len(skipped):
            first_number += row_count - 1
            cells = grid[-1:].rows().get(first_number) or [skipped[first_number].text]
            text = text[_start_of_last_row(body, "".join(cells), cell_count) :]
            yield Window(grid, odd, first_number)


def _filled(rows: dict[int, Any], delimiter: str) -> dict[int, Any]:
    blank = f'{delimiter}" \t\r\n\x1a'
    return {number: row for number, row in rows.items() if row.text.strip(blank)}


def _start_of_last_row(text: str, row: str, cell_count: int) -> int:
    """Find where the last row starts, by counting the line breaks in its cells."""
    break_count = row.count("\r") + row.count("\n")
    # Quoting at most doubles the text, and adds two quotes and a delimiter to each cell.
    longest = 2 * len(row) + 3 * cell_count
    lines = re.split("[\r\n]", text[-longest:])[-1 - break_count :]
    return len(text) - sum(map(len, lines)) - break_count


def _parse(
    text: str, first_number: int, delimiter: str, cell_count: int
) -> tuple[Grid, dict[int, Any]]:
    """Give the rows that have the usual number of cells, and Arrow's record of each other row."""
    skipped = dict[int, Any]()

    def skip(row: Any) -> str:
        skipped[first_number + row.number - 1] = row
        return "skip"

    keys = list(map(str, range(cell_count)))
    # With threads, Arrow cannot number the rows that it skips.
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=MAX_ROW_BYTES, column_names=keys
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=skip,
    )
    as_text = pyarrow.csv.ConvertOptions(
        check_utf8=False, column_types=dict.fromkeys(keys, pa.string())
    )
    # Arrow drops one leading byte order mark, but here that character is part of a cell.
    text = "\ufeff" * text.startswith("\ufeff") + text
    table = pyarrow.csv.read_csv(
        pa.BufferReader(arrow_buffer(text or "\n")), reading, parsing, as_text
    )
    numbers = np.arange(first_number, first_number + len(table) + len(skipped), dtype=np.int64)
    return Grid(table, np.delete(numbers, [number - first_number for number in skipped])), skipped
