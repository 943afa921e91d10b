"""Finds a CSV file's delimiter, and tells its headers from its captions and data.

A header is a row of column titles. A caption is a line above one, such as "Textures of level 1".
"""

import csv
import dataclasses
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...._inputs.api import is_format_name, parse_integer, simplify
from ..found import UnreadableError
from .csv_grid import CsvRow
from .raw_rows import MalformedRow

_DELIMITERS = ",;\t|"
_SIZE = re.compile(r"\s*\d[\d.,]*\s*([x\u00d7]\s*\d|[kmg]i?b)", re.IGNORECASE)  # 64x64, or 4 MB
_MOST_NUMBERS_IN_HEADER = 2
_FEWEST_CELLS_OF_RESOURCE = 4

#: Gives the field that a column's title stands for, or "name", or None.
RoleOf = Callable[[str], str | None]


@dataclasses.dataclass(frozen=True)
class CsvLayout:
    """What the first lines of a CSV file show about it."""

    delimiter: str
    #: The first header.
    header: CsvRow
    #: The number of the line on which the header ends, counted from 1.
    header_end_line: int
    #: The rows above the header that look like data, not like captions.
    rows_above_header: list[MalformedRow]
    #: Whether cells are written like `"a", "b"`.
    has_spaces_before_quotes: bool


class _ParsedRow(NamedTuple):
    cells: CsvRow
    end_line: int


class _HeaderGuess(NamedTuple):
    """The row that is most like a header, if the file has this delimiter."""

    delimiter: str
    rows: list[_ParsedRow]
    header_index: int


def without_trailing_blanks(row: CsvRow) -> CsvRow:
    """Drop the blank cells at the end of a row."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return row[:length]


def count_filled_cells(row: CsvRow) -> int:
    """Count the cells of a row that are not blank."""
    return sum(1 for cell in row if cell.strip())


def is_header(row: CsvRow, role_of: RoleOf) -> bool:
    """Say whether a row names the width and another field, has few numbers, and names no format.

    A data row can name fields too, such as `cubemap,,,BC6H,,Cube`, and must not be lost.
    """
    if sum(map(str.isdigit, row)) > _MOST_NUMBERS_IN_HEADER:
        return False
    if "width" not in map(role_of, row):
        return False
    field_count = _count_fields(row, role_of)
    number_count = sum(1 for cell in row if cell.lstrip()[:1].isdigit())
    return field_count > 1 and field_count > number_count and not _names_a_format(row)


def find_layout(lines: list[str], role_of: RoleOf) -> CsvLayout:
    """Find the delimiter and the first header in the first lines of a file."""
    delimiter, rows, best_index = _guess_header(lines, role_of)
    header_index = _first_header_index(rows, best_index, role_of)
    header = rows[header_index]
    rows_above_header = []
    if _count_fields(header.cells, role_of):
        rows_above_header = _find_resource_rows(rows[:header_index], role_of)
    return CsvLayout(
        delimiter=delimiter,
        header=header.cells,
        header_end_line=header.end_line,
        rows_above_header=rows_above_header,
        has_spaces_before_quotes=any(f'{delimiter} "' in line for line in lines),
    )


def _guess_header(lines: list[str], role_of: RoleOf) -> _HeaderGuess:
    """Try each delimiter, and choose the row that names the most fields.

    Of rows that name equally many, the earliest wins, and then the one with the most cells.
    """
    guesses = []
    for delimiter in _DELIMITERS:
        rows = _parse_filled_rows(lines, delimiter)
        guesses += [_HeaderGuess(delimiter, rows, index) for index in range(len(rows))]
    if not guesses:
        raise UnreadableError("the file is empty")

    def rank(guess: _HeaderGuess) -> tuple[int, int, int]:
        row = guess.rows[guess.header_index]
        return _count_fields(row.cells, role_of), -row.end_line, len(row.cells)

    return max(guesses, key=rank)


def _parse_filled_rows(lines: list[str], delimiter: str) -> list[_ParsedRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [_ParsedRow(cells, reader.line_num) for cells in reader if "".join(cells).strip()]


def _first_header_index(rows: Sequence[_ParsedRow], best_index: int, role_of: RoleOf) -> int:
    """Look above the best header for that of an earlier section, which names fewer fields."""
    for index in range(best_index):
        # A caption may mention some fields too, but it has no numbers in the row below it.
        if is_header(rows[index].cells, role_of) and _count_integers(rows[index + 1].cells):
            return index
    return best_index


def _find_resource_rows(rows: Sequence[_ParsedRow], role_of: RoleOf) -> list[MalformedRow]:
    """Of the rows above the header, find those that look like resources.

    Such a row has two numbers, or a format, or a size under something like column titles.
    """
    found = []
    is_under_titles = False
    for cells, end_line in rows:
        if count_filled_cells(cells) < 2:
            # This is a caption, unless it is a whole row that has another delimiter.
            cells = re.split(f"[{_DELIMITERS}]", "".join(cells))
            if count_filled_cells(cells) < _FEWEST_CELLS_OF_RESOURCE:
                continue
        integer_count = _count_integers(cells)
        has_size = integer_count > 0 or any(map(_SIZE.match, cells))
        if integer_count >= 2 or _names_a_format(cells) or (has_size and is_under_titles):
            reason = "it looks like a resource, but no header above it names its columns"
            found.append(MalformedRow(end_line, reason))
        elif integer_count == 0:
            is_under_titles = "name" in map(simplify, cells) or _count_fields(cells, role_of) > 0
    return found


def _names_a_format(row: CsvRow) -> bool:
    return any(map(is_format_name, row))


def _count_fields(row: CsvRow, role_of: RoleOf) -> int:
    return sum(1 for cell in row if role_of(cell))


def _count_integers(row: CsvRow) -> int:
    return sum(1 for cell in row if parse_integer(cell) is not None)
