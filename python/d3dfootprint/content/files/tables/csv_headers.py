"""Finds a CSV file's delimiter, and tells its headers from its title rows and data."""

import csv
import dataclasses
import re
from collections.abc import Callable, Sequence

from ...._inputs.api import find_number, parse_integer, simplify
from ....enums import Format
from ..found import UnreadableError
from .cells import Malformed

#: A file whose header is further in than this is not taken for a table, unless its path is given.
HEADER_SEARCH_BYTES = 1 << 20
_DELIMITERS = ",;\t|"
_SIZE = re.compile(r"\s*\d[\d.,]*\s*([x\u00d7]\s*\d|[kmg]i?b)", re.IGNORECASE)  # 64x64, or 4 MB

Row = Sequence[str]
#: The field that a column's title stands for, if any.
FieldOf = Callable[[str], str | None]


@dataclasses.dataclass(frozen=True)
class Layout:
    """A CSV file's delimiter and first header."""

    delimiter: str
    header: Row
    header_end_line: int
    #: Rows above the header that look like data, not like titles.
    strays: list[Malformed]


def used_cells(row: Row) -> int:
    """Count a row's cells, without the empty ones at its end."""
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def filled_cells(row: Row) -> int:
    """Count the cells of a row that are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def is_header(row: Row, field_of: FieldOf) -> bool:
    """A header names the width and another field. It names no format, and has few numbers.

    A data row can name fields too, such as `cubemap,,,BC6H,,Cube`, and must not be lost.
    """
    if sum(map(str.isdigit, row)) > 2 or "width" not in map(field_of, row):
        return False
    numbers = sum(cell.lstrip()[:1].isdigit() for cell in row)
    return _field_count(row, field_of) > max(1, numbers) and not _has_format(row)


def find_layout(lines: list[str], field_of: FieldOf) -> Layout:
    """Choose the delimiter and the header row that together name the most fields."""
    parsed = {}
    for delimiter in _DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        parsed[delimiter] = [(reader.line_num, row) for row in reader if used_cells(row)]
    ranked = [
        (_field_count(row, field_of), -line, len(row), delimiter, index)
        for delimiter, rows in parsed.items()
        for index, (line, row) in enumerate(rows)
    ]
    if not ranked:
        raise UnreadableError("the file is empty")
    *_, delimiter, best = max(ranked, key=lambda found: found[:3])
    rows = parsed[delimiter]
    # An earlier section may have a header with fewer columns. A real header has numbers in the row
    # below it, unlike a title that happens to mention some fields.
    first = next(
        (
            index
            for index in range(best)
            if is_header(rows[index][1], field_of) and _integer_count(rows[index + 1][1])
        ),
        best,
    )
    end_line, header = rows[first]
    strays = _strays(rows[:first], field_of) if _field_count(header, field_of) else []
    return Layout(delimiter, header, end_line, strays)


def _strays(above: Sequence[tuple[int, Row]], field_of: FieldOf) -> list[Malformed]:
    """Find rows with two numbers, with a format, or with a number under some column titles."""
    strays, is_under_titles = [], False
    for line, row in above:
        if filled_cells(row) < 2:  # a title, unless it is a whole row with another delimiter
            row = re.split(f"[{_DELIMITERS}]", "".join(row))
            if filled_cells(row) < 4:
                continue
        integers = _integer_count(row)
        has_size = integers or any(map(_SIZE.match, row))
        if integers >= 2 or _has_format(row) or (has_size and is_under_titles):
            reason = "it looks like a resource, but no header above it names its columns"
            strays.append(Malformed(line, reason))
        elif not integers:
            is_under_titles = "name" in map(simplify, row) or _field_count(row, field_of) > 0
    return strays


def _has_format(row: Row) -> bool:
    return any(parse_integer(cell) is None and find_number(Format, cell) for cell in row)


def _field_count(row: Row, field_of: FieldOf) -> int:
    return sum(bool(field_of(cell)) for cell in row)


def _integer_count(row: Row) -> int:
    return sum(parse_integer(cell) is not None for cell in row)
