"""Splits CSV text into cells, a few megabytes at a time, so that memory stays bounded.

Such a stretch of the file is a window. It may end inside a quoted cell, so its last row may be
incomplete. The next window therefore starts with that row again.
"""

from __future__ import annotations

import csv
import re
import statistics
from collections.abc import Iterator
from typing import Literal, NamedTuple, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...arrow_columns import arrow_buffer, as_text
from ..found import UnreadableError
from .arrow_io import open_arrow_buffer
from .csv_grid import CsvRow, Grid, RowsByNumber
from .csv_headers import CsvLayout

MAX_ROW_CHARACTERS = 8 << 20
# A row above the limit is longer than this, so it always lies across the end of a window.
WINDOW_CHARACTERS = 4 << 20
ROW_TOO_LONG = (
    f"a row is longer than the limit of {MAX_ROW_CHARACTERS >> 20} MiB; a quote may have been left "
    "open, or the file may not be a table"
)
_MOST_GRID_COLUMNS = 10_000
_SAMPLE_CHARACTERS = 1 << 14
_SAMPLE_ROWS = 50
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"


class Window(NamedTuple):
    """The rows of one stretch of the file, without the blank ones."""

    #: The rows that have the usual number of cells.
    grid: Grid
    #: The rows that have more or fewer.
    uneven_rows: RowsByNumber
    #: The number of the last row, which may be cut short, and which the next window reads again.
    #: It is None for the file's last window.
    unfinished_row_number: int | None


class _ArrowRows(NamedTuple):
    """Every row of a window, even the blank ones, as Arrow leaves them."""

    grid: Grid
    #: The text of each row that does not have the grid's number of cells, by row number.
    unsplit_rows: dict[int, str]


def read_windows(file: TextIO, text_read: str, layout: CsvLayout) -> Iterator[Window]:
    """Parse the rows after the header. `text_read` is as much of them as has been read already."""
    first_number = layout.header_end_line + 1
    text = text_read
    while True:
        more_text = file.read(WINDOW_CHARACTERS)
        rest_of_line = file.readline(MAX_ROW_CHARACTERS + 1)
        text = "".join([text, more_text, rest_of_line])
        if len(more_text) < WINDOW_CHARACTERS:
            break

        end = _end_of_last_line(text)
        rows = _parse_with_arrow(text, end, first_number, layout)
        last_number = first_number + len(rows.grid.numbers) + len(rows.unsplit_rows) - 1
        last_row_start = _start_of_last_row(text, end, _cells_of_last_row(rows, last_number))
        if end - last_row_start > MAX_ROW_CHARACTERS:
            raise UnreadableError(ROW_TOO_LONG)
        text = text[last_row_start:]
        first_number = last_number
        yield _to_window(rows, layout.delimiter, unfinished_row_number=last_number)

    rows = _parse_with_arrow(text, len(text), first_number, layout)
    yield _to_window(rows, layout.delimiter, unfinished_row_number=None)


def _to_window(rows: _ArrowRows, delimiter: str, unfinished_row_number: int | None) -> Window:
    """Drop the blank rows, and split the rows that Arrow did not."""
    blank_characters = f'{delimiter}" \t\r\n{_DOS_END_OF_FILE}'
    texts = {
        number: text for number, text in rows.unsplit_rows.items() if text.strip(blank_characters)
    }
    cells = csv.reader(texts.values(), delimiter=delimiter)
    uneven_rows: RowsByNumber = dict(zip(texts, cells, strict=True))
    return Window(rows.grid.where(rows.grid.has_text()), uneven_rows, unfinished_row_number)


def _end_of_last_line(text: str) -> int:
    """Return the text's length without its final line breaks. Stripping would copy it all."""
    end = len(text)
    while end and text[end - 1] in "\r\n":
        end -= 1
    return end


def _cells_of_last_row(rows: _ArrowRows, last_number: int) -> CsvRow:
    if last_number in rows.unsplit_rows:
        return [rows.unsplit_rows[last_number]]
    return rows.grid[-1:].to_rows()[last_number]


def _start_of_last_row(text: str, end: int, cells: CsvRow) -> int:
    """Find where the last row starts, by going back over as many line breaks as its cells have."""
    content = "".join(cells)
    break_count = content.count("\r") + content.count("\n")
    # Quoting at most doubles the text, and adds two quotes and a delimiter to each cell.
    most_characters = 2 * len(content) + 3 * len(cells)
    tail = text[max(0, end - most_characters) : end]
    lines_of_row = re.split("[\r\n]", tail)[-1 - break_count :]
    return end - sum(map(len, lines_of_row)) - break_count


def _parse_with_arrow(text: str, end: int, first_number: int, layout: CsvLayout) -> _ArrowRows:
    """Parse the text up to `end`. Arrow splits only the rows that have one number of cells."""
    unsplit_rows: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> Literal["skip"]:
        assert row.number is not None  # Arrow knows it unless it uses threads
        unsplit_rows[first_number + row.number - 1] = row.text
        return "skip"

    column_names = [str(index) for index in range(_usual_cell_count(text, end, layout))]
    buffer = _to_buffer(text, end)
    table = pyarrow.csv.read_csv(
        open_arrow_buffer(buffer),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(buffer) + 1, column_names=column_names
        ),
        pyarrow.csv.ParseOptions(
            delimiter=layout.delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(column_names, pa.string())
        ),
    )

    row_count = len(table) + len(unsplit_rows)
    all_numbers = np.arange(first_number, first_number + row_count, dtype=np.int64)
    grid_numbers = np.delete(all_numbers, [number - first_number for number in unsplit_rows])
    columns = [_as_one_array(column) for column in table.columns]
    return _ArrowRows(Grid(columns, grid_numbers), unsplit_rows)


def _usual_cell_count(text: str, end: int, layout: CsvLayout) -> int:
    """Guess how many cells most rows have. A wrong guess makes reading slower, but not wrong."""
    middle = end // 2
    whole_lines = text[middle : middle + _SAMPLE_CHARACTERS].splitlines()[1:-1]
    sample = csv.reader(whole_lines[:_SAMPLE_ROWS], delimiter=layout.delimiter)
    cell_count = statistics.mode(map(len, [layout.header, *sample]))
    return min(max(cell_count, 2), _MOST_GRID_COLUMNS)


def _to_buffer(text: str, end: int) -> pa.Buffer:
    """Encode the text up to `end`, after which it has only line breaks."""
    if end == 0:
        return arrow_buffer("\n")  # Arrow refuses an empty file
    line_break_bytes = len(text) - end
    if text.startswith(_BYTE_ORDER_MARK):
        # Here the mark is part of a cell. Arrow drops a leading one, so give it another.
        text = _BYTE_ORDER_MARK + text
    buffer = arrow_buffer(text)
    return buffer[: len(buffer) - line_break_bytes]


def _as_one_array(column: pa.ChunkedArray[pa.StringScalar]) -> pa.StringArray:
    if column.num_chunks == 1:
        return as_text(column.chunks[0])  # combining would copy it
    return as_text(column.combine_chunks())
