"""Finds the later headers in a CSV file, each of which starts a new section.

It works on one window at a time, which is a few megabytes of the file's rows.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .csv_grid import CsvRow, Grid, RowsByNumber
from .csv_headers import RoleOf, count_filled_cells, is_header
from .csv_windows import Window
from .raw_rows import RowMask

_SAMPLE_ROWS = 50


class RowsUnderHeader(NamedTuple):
    """The rows of a window between one header and the next."""

    #: None for the window's first rows, whose header came before the window.
    header: CsvRow | None
    #: The rows that have the usual number of cells.
    grid: Grid
    #: The rows that have more or fewer.
    uneven_rows: RowsByNumber


def split_at_headers(window: Window, role_of: RoleOf) -> Iterator[RowsUnderHeader]:
    """Yield the data under each header of a window, without the headers and their captions."""
    candidates = _rows_that_may_be_headers(window)
    headers = {number: row for number, row in sorted(candidates.items()) if is_header(row, role_of)}
    if headers:
        captions = _captions_above(headers, candidates, window)
        window = _without_rows(window, headers.keys() | captions)

    if window.unfinished_row_number is not None:  # the next window has the whole of this row
        headers.pop(window.unfinished_row_number, None)
        window = _before_row(window, window.unfinished_row_number)
    return _cut_at(headers, window)


def _without_rows(window: Window, numbers: set[int]) -> Window:
    grid = window.grid.where(~np.isin(window.grid.numbers, list(numbers)))
    uneven_rows = {
        number: row for number, row in window.uneven_rows.items() if number not in numbers
    }
    return window._replace(grid=grid, uneven_rows=uneven_rows)


def _before_row(window: Window, end_number: int) -> Window:
    """Drop the rows from this number on. Unlike `_without_rows`, it does not copy the grid."""
    grid = window.grid[: window.grid.count_before(end_number)]
    uneven_rows = {number: row for number, row in window.uneven_rows.items() if number < end_number}
    return window._replace(grid=grid, uneven_rows=uneven_rows)


def _cut_at(headers: RowsByNumber, window: Window) -> Iterator[RowsUnderHeader]:
    """Group a window's rows by the header above them."""
    # The rows before the first header start at 0, which is below every row's number.
    starts = [0, *_numbers_of_changed_headers(headers)]
    uneven_groups: list[RowsByNumber] = [{} for _ in starts]
    for number, row in window.uneven_rows.items():
        group_index = bisect.bisect(starts, number) - 1
        uneven_groups[group_index][number] = row

    edges = [window.grid.count_before(start) for start in starts]
    edges.append(len(window.grid.numbers))
    for index, start in enumerate(starts):
        grid = window.grid[edges[index] : edges[index + 1]]
        yield RowsUnderHeader(headers.get(start), grid, uneven_groups[index])


def _rows_that_may_be_headers(window: Window) -> RowsByNumber:
    """Rule out most rows quickly: a header has no number in a column that usually has numbers."""

    def count_sample_numbers(cells: pa.StringArray) -> int:
        return int(_starts_with_digit(cells[:_SAMPLE_ROWS]).sum())

    numeric_column = max(window.grid.columns, key=count_sample_numbers)
    without_number = window.grid.where(~_starts_with_digit(numeric_column))
    return without_number.to_rows() | window.uneven_rows


def _starts_with_digit(cells: pa.StringArray) -> RowMask:
    first_characters = pc.utf8_slice_codeunits(pc.ascii_ltrim(cells, ' "'), 0, 1)
    return np.asarray(pc.ascii_is_decimal(first_characters), np.bool_)


def _captions_above(headers: RowsByNumber, candidates: RowsByNumber, window: Window) -> set[int]:
    """Return the numbers of the rows that have only one cell and come just before a header."""
    uneven_numbers = np.array(list(window.uneven_rows), np.int64)
    all_numbers = np.union1d(window.grid.numbers, uneven_numbers)
    header_indices = np.searchsorted(all_numbers, list(headers))
    numbers_above = all_numbers[header_indices[header_indices > 0] - 1].tolist()
    return {
        number for number in numbers_above if count_filled_cells(candidates.get(number, ())) == 1
    }


def _numbers_of_changed_headers(headers: RowsByNumber) -> list[int]:
    """Skip each header that only repeats the one before it, as when files are concatenated."""
    numbers = []
    previous_cells: list[str] = []
    for number, header in headers.items():
        cells = list(header)
        if cells != previous_cells:
            numbers.append(number)
        previous_cells = cells
    return numbers
