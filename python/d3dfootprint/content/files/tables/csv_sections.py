"""Finds the later headers in a CSV file, each of which starts a new section."""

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
    grid: Grid
    ragged_rows: RowsByNumber


def split_at_headers(window: Window, role_of: RoleOf) -> Iterator[RowsUnderHeader]:
    """Cut a window at each header. The headers and their titles are left out of the rows."""
    candidates = _rows_that_may_be_headers(window)
    headers = {number: row for number, row in sorted(candidates.items()) if is_header(row, role_of)}

    grid = window.grid
    left_out: set[int] = set()
    if headers:
        left_out = headers.keys() | _titles_above(headers, candidates, window)
        grid = grid.where(~np.isin(grid.numbers, list(left_out)))
    if window.overlap_number is not None:  # the next window will deal with this row
        grid = grid[: grid.count_before(window.overlap_number)]
        left_out.add(window.overlap_number)
        headers.pop(window.overlap_number, None)

    # The rows before the first header start at 0, which is below every row's number.
    starts = [0, *_numbers_of_changed_headers(headers)]
    ragged_groups: list[RowsByNumber] = [{} for _ in starts]
    for number in sorted(window.ragged_rows.keys() - left_out):
        group_index = bisect.bisect(starts, number) - 1
        ragged_groups[group_index][number] = window.ragged_rows[number]

    edges = [grid.count_before(start) for start in starts]
    edges.append(len(grid.numbers))
    for index, start in enumerate(starts):
        rows = grid[edges[index] : edges[index + 1]]
        yield RowsUnderHeader(headers.get(start), rows, ragged_groups[index])


def _rows_that_may_be_headers(window: Window) -> RowsByNumber:
    """Rule out most rows quickly: a header has no number in a column that usually has numbers."""

    def count_sample_numbers(cells: pa.StringArray) -> int:
        return int(_starts_with_digit(cells[:_SAMPLE_ROWS]).sum())

    numeric_column = max(window.grid.columns, key=count_sample_numbers)
    without_number = window.grid.where(~_starts_with_digit(numeric_column))
    return without_number.to_rows() | window.ragged_rows


def _starts_with_digit(cells: pa.StringArray) -> RowMask:
    first_characters = pc.utf8_slice_codeunits(pc.ascii_ltrim(cells, ' "'), 0, 1)
    return np.asarray(pc.ascii_is_decimal(first_characters), np.bool_)


def _titles_above(headers: RowsByNumber, candidates: RowsByNumber, window: Window) -> set[int]:
    """Return the numbers of the rows that have only one cell and come just before a header."""
    ragged_numbers = np.array(list(window.ragged_rows), np.int64)
    all_numbers = np.union1d(window.grid.numbers, ragged_numbers)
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
