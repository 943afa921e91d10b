"""Splits CSV text into cells, one window of the file at a time, so that memory stays bounded."""

from __future__ import annotations

import csv
import dataclasses
import re
import statistics
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TextIO

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...arrow_columns import arrow_buffer
from ..found import UnreadableError
from .csv_headers import Layout, Row

MAX_ROW_CHARACTERS = 8 << 20
# A row above the limit is longer than this, so it always lies across the end of a window.
WINDOW_CHARACTERS = 4 << 20
TOO_LONG = (
    f"a row is longer than the limit of {MAX_ROW_CHARACTERS >> 20} MiB; a quote may have been left "
    "open, or the file may not be a table"
)
_MOST_ARROW_COLUMNS = 10_000


@dataclasses.dataclass(frozen=True)
class Grid:
    """Rows of equal length, as Arrow columns of text, with each row's number in the file."""

    columns: list[Any]
    numbers: npt.NDArray[np.int64]

    def where(self, is_kept: npt.NDArray[np.bool_]) -> Grid:
        """Select rows with a mask."""
        if is_kept.all():
            return self
        if not is_kept.any():
            return self[:0]
        return Grid([cells.filter(is_kept) for cells in self.columns], self.numbers[is_kept])

    def __getitem__(self, run: slice) -> Grid:
        return Grid([cells[run] for cells in self.columns], self.numbers[run])

    def fitted(self, length: int, more_rows: Mapping[int, Row]) -> Grid:
        """Add more rows, in the order of the file, and cut or pad every row to `length` cells."""
        columns = [*self.columns, *[pa.repeat("", len(self.numbers))] * length][:length]
        if not more_rows:
            return Grid(columns, self.numbers)
        numbers = np.concatenate([self.numbers, list(more_rows)])
        order, rows = np.argsort(numbers), more_rows.values()
        for at, cells in enumerate(columns):
            more = pa.array([row[at] if at < len(row) else "" for row in rows], pa.string())
            columns[at] = pa.concat_arrays([cells, more]).take(order)
        return Grid(columns, numbers[order])

    def rows(self) -> dict[int, Row]:
        """Return each row's cells by its row number."""
        cells = zip(*(column.to_pylist() for column in self.columns), strict=True)
        return dict(zip(self.numbers.tolist(), cells, strict=True))

    def is_filled(self, first_column: int = 0) -> npt.NDArray[np.bool_]:
        """Mark the rows that have any text, from some column on."""
        found = np.zeros(len(self.numbers), np.bool_)
        for cells in self.columns[first_column:]:
            if not found.all():
                found |= pc.binary_length(pc.utf8_ltrim_whitespace(cells)).to_numpy() > 0
        return found


class Window(NamedTuple):
    """The rows of one stretch of the file, without the blank ones."""

    #: The rows that Arrow split, which all have one length.
    grid: Grid
    #: The other rows, by row number.
    odd: dict[int, Row]
    #: The number of the last row, if the next window starts with that row again.
    repeated_number: int | None


def windows(file: TextIO, text: str, layout: Layout) -> Iterator[Window]:
    """Parse the rows after the header. `text` is the part of them that has been read already.

    A window may end inside a quoted cell, so the next one always starts with its last row.
    """
    first_number, delimiter, is_last = layout.header_end_line + 1, layout.delimiter, False
    while not is_last:
        more = file.read(WINDOW_CHARACTERS)
        is_last = len(more) < WINDOW_CHARACTERS
        text = "".join([text, more, file.readline(MAX_ROW_CHARACTERS + 1)])
        end = len(text)
        while not is_last and end and text[end - 1] in "\r\n":
            end -= 1
        grid, skipped = _parse(text, end, first_number, layout)
        blank = f'{delimiter}" \t\r\n\x1a'
        filled = {number: row for number, row in skipped.items() if row.strip(blank)}
        rows = csv.reader(filled.values(), delimiter=delimiter)
        odd: dict[int, Row] = dict(zip(filled, rows, strict=True))
        if not is_last:
            first_number += len(grid.numbers) + len(skipped) - 1
            cells = grid[-1:].rows().get(first_number) or [skipped[first_number]]
            start = _start_of_last_row(text, end, cells)
            if end - start > MAX_ROW_CHARACTERS:
                raise UnreadableError(TOO_LONG)
            text = text[start:]
        yield Window(grid.where(grid.is_filled()), odd, None if is_last else first_number)


def _start_of_last_row(text: str, end: int, cells: Row) -> int:
    """Find where the last row starts, by counting the line breaks in its cells."""
    row = "".join(cells)
    break_count = row.count("\r") + row.count("\n")
    # Quoting at most doubles the text, and adds two quotes and a delimiter to each cell.
    longest = 2 * len(row) + 3 * len(cells)
    lines = re.split("[\r\n]", text[max(0, end - longest) : end])[-1 - break_count :]
    return end - sum(map(len, lines)) - break_count


def _parse(text: str, end: int, first_number: int, layout: Layout) -> tuple[Grid, dict[int, str]]:
    """Give the rows of one common length, and the text of the others. Any length would be right."""
    skipped, delimiter = dict[int, str](), layout.delimiter

    def skip(row: Any) -> str:
        skipped[first_number + row.number - 1] = row.text
        return "skip"

    middle = text[end // 2 : end // 2 + (1 << 14)].splitlines()[1:-1][:50]
    length = statistics.mode(map(len, [layout.header, *csv.reader(middle, delimiter=delimiter)]))
    keys = list(map(str, range(min(max(length, 2), _MOST_ARROW_COLUMNS))))
    # Arrow drops one leading byte order mark, but here that character is part of a cell.
    buffer = arrow_buffer("\ufeff" * text.startswith("\ufeff") + text + "\n" * (not text))
    buffer = buffer[: len(buffer) - len(text) + end] if end else arrow_buffer("\n")
    # With threads, Arrow cannot number the rows that it skips.
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=len(buffer) + 1, column_names=keys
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
    table = pyarrow.csv.read_csv(pa.BufferReader(buffer), reading, parsing, as_text)
    numbers = np.arange(first_number, first_number + len(table) + len(skipped), dtype=np.int64)
    numbers = np.delete(numbers, [number - first_number for number in skipped])
    columns = [x.chunk(0) if x.num_chunks == 1 else x.combine_chunks() for x in table.columns]
    return Grid(columns, numbers), skipped
