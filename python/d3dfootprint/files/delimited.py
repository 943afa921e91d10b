"""Reads CSV and TSV as people and spreadsheets save them: with titles, sections and odd rows."""

from __future__ import annotations

import bisect
import collections
import csv
import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from .._columns.descs import REQUIRED
from .._columns.tables import simplify
from ..dtypes import has_summary
from .arrow_columns import text_bytes
from .catalog import UnreadableError
from .csv_headers import Row, filled_cells, find_layout, is_header, used_cells
from .csv_windows import MAX_ROW_BYTES, Grid, Window, windows
from .formulas import unescape_formulas
from .options import ReadOptions
from .rows import ROWS_PER_PART, Malformed, TablePart
from .text import open_text

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
MAX_SECTIONS = 1000
_LARGEST_HELD_BYTES = 128 << 20


class _Section(NamedTuple):
    titles: Row
    grid: Grid
    malformed: list[Malformed]

    @property
    def row_count(self) -> int:
        return len(self.grid.numbers) + sum(each.row_count for each in self.malformed)


def read_delimited(path: Path, options: ReadOptions) -> Iterator[TablePart]:
    """Read the file, after finding all of its columns and any encoding error.

    A small file is held in memory for that. A large one is read twice instead.
    """
    is_small = path.stat().st_size <= _LARGEST_HELD_BYTES
    held = list(_sections(path, options)) if is_small else []
    headers, row_count = dict[tuple[str, ...], int](), 0
    for section in held or _sections(path, options):
        headers[tuple(section.titles)] = headers.get(tuple(section.titles), 0) + section.row_count
        row_count += section.row_count
    used = [header for header, count in headers.items() if count] or list(headers)[:1]
    for header in used if len(used) > 1 or not row_count else ():
        columns = [(title, pa.nulls(0, pa.string())) for title in header]
        yield TablePart(columns, np.empty(0, np.int64), row_count)
    for titles, grid, malformed in held or _sections(path, options):
        for first in range(0, max(len(grid.numbers), bool(malformed)), ROWS_PER_PART):
            part = grid[first : first + ROWS_PER_PART]
            columns = [(title, part.table[at].combine_chunks()) for at, title in enumerate(titles)]
            yield TablePart(columns, part.numbers, row_count, [] if first else malformed)


def _sections(path: Path, options: ReadOptions) -> Iterator[_Section]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    try:
        with open_text(path, options.encoding, MAX_BYTES) as file:
            lines = list(itertools.islice(file, 2 * MAX_TITLE_ROWS))
            sheet = _Sheet(lines, options)
            start = "".join(lines[sheet.layout.header_end_line :])
            for window in windows(file, start, sheet.layout):
                yield from sheet.sections(window)
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None


class _Sheet:
    """Divides a file's rows into sections, each under its own header."""

    def __init__(self, first_lines: list[str], options: ReadOptions) -> None:
        self._field_of, self.layout = options.role_of, find_layout(first_lines, options.role_of)
        self._is_own_output = has_summary(self.layout.header)
        self._has_spaced_quotes = any(f'{self.layout.delimiter} "' in line for line in first_lines)
        self._header, self._strays, self._section_count = self.layout.header, self.layout.strays, 1

    def sections(self, window: Window) -> list[_Section]:
        """Divide one window. A header that repeats the one before it starts no new section."""
        table, odd = window.grid.table, window.odd
        cleaned = pa.table(list(map(self._clean, table.columns)), table.column_names)
        grid = Grid(cleaned, window.grid.numbers)
        grid = grid.where(grid.is_filled())
        later, taken = self._later_headers(grid, odd)
        if window.repeated_number is not None:
            later.pop(window.repeated_number, None)
            taken.add(window.repeated_number)
        found = {0: self._header} | later
        runs = itertools.groupby(found, lambda number: self._titles(found[number]))
        headers = {next(numbers): titles for titles, numbers in runs}
        self._header = found[max(found)]
        self._section_count += len(headers) - 1
        if self._section_count > MAX_SECTIONS:
            raise UnreadableError(f"it has more than {MAX_SECTIONS} sections, which is the limit")
        grid = grid.where(~np.isin(grid.numbers, list(taken)))
        starts, odd_rows = list(headers), [dict[int, Row]() for _ in headers]
        for number in odd.keys() - taken:
            odd_rows[bisect.bisect(starts, number) - 1][number] = odd[number]
        edges = [*np.searchsorted(grid.numbers, starts), None]
        grids = [grid[first:end] for first, end in itertools.pairwise(edges)]
        sections = list(map(self._section, headers.values(), grids, odd_rows))
        sections[0].malformed[:0], self._strays = self._strays, []
        return sections

    def _clean(self, cells: Any) -> Any:
        """Trim the cells, except in the output of `analyze`, which is read back exactly."""
        if self._is_own_output:
            return unescape_formulas(cells)
        if not _may_have_spaces(cells):
            return cells
        if self._has_spaced_quotes:
            cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
        trimmed = pc.utf8_trim_whitespace(cells)
        if not _may_have_spaces(cells, up_to="\r"):
            return trimmed
        # A lone quote, such as a ditto mark, opens a cell that starts with the next row.
        may_hold_row = pc.match_substring_regex(cells, rf"^\s*{self._swallowed_row(2)}")
        return pc.if_else(may_hold_row, cells, trimmed)

    def _titles(self, header: Row) -> list[str]:
        # When files are concatenated, each header keeps its byte order mark.
        titles = [cell.strip().lstrip("\ufeff").strip('"') for cell in header[: used_cells(header)]]
        return list(self._clean(pa.array(titles, pa.string())).to_pylist())

    def _to_grid(self, rows: Mapping[int, Row], cell_count: int) -> Grid:
        columns = zip(*rows.values(), strict=True) if rows else [()] * cell_count
        arrays = [self._clean(pa.array(cells, pa.string())) for cells in columns]
        table = pa.table(arrays, list(map(str, range(cell_count))))
        return Grid(table, np.array(list(rows), np.int64))

    def _later_headers(self, grid: Grid, odd: dict[int, Row]) -> tuple[dict[int, Row], set[int]]:
        """Find the headers among the rows, and the numbers of all the header and title rows."""

        def starts_with_digit(cells: Any) -> npt.NDArray[np.bool_]:
            return np.asarray(pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, 0, 1)), np.bool_)

        # A header has no number in the column that usually holds numbers, so check only those rows.
        numeric = max(grid.table.columns, key=lambda cells: starts_with_digit(cells[:50]).sum())
        suspects = grid.where(~starts_with_digit(numeric)).rows() | odd
        headers = {n: row for n, row in sorted(suspects.items()) if is_header(row, self._field_of)}
        if not headers:
            return {}, set()
        numbers = np.union1d(grid.numbers, np.array(list(odd), np.int64))
        above = numbers[(np.searchsorted(numbers, list(headers)) - 1).clip(0)].tolist()
        return headers, {*headers, *(n for n in above if filled_cells(suspects.get(n, ())) == 1)}

    def _section(self, titles: Row, grid: Grid, odd: dict[int, Row]) -> _Section:
        """Keep the rows of the usual length. Any other may have cells in the wrong columns."""
        lengths = collections.Counter(
            len(row)
            for row in odd.values()
            if len(row) >= len(titles) and not "".join(row[len(titles) :]).strip()
        )
        if grid.table.num_columns >= len(titles):
            lengths[grid.table.num_columns] = int((~grid.is_filled(len(titles))).sum())
        length = max([len(titles), *lengths], key=lambda each: lengths[each])
        short = self._short_lengths(titles, length)
        if grid.table.num_columns in short:
            grid = grid.padded(length)
        elif grid.table.num_columns != length:
            grid, odd = self._to_grid({}, length), odd | grid.rows()
        if fitting := [n for n, row in odd.items() if len(row) == length or len(row) in short]:
            padded = {number: [*odd.pop(number), *[""] * length][:length] for number in fitting}
            grid = grid.joined(self._to_grid(padded, length))
        is_faulty = grid.is_filled(len(titles)) | self._may_swallow_rows(grid, len(titles))
        odd |= grid.where(is_faulty).rows()
        malformed = [self._malformed(n, row, titles, length) for n, row in sorted(odd.items())]
        return _Section(titles, grid.where(~is_faulty), malformed)

    def _short_lengths(self, titles: Row, length: int) -> range:
        """Give the lengths at which a row may stop early.

        It must reach the cells that a texture needs. It must not reach a column of free text that
        has a field after it, because that text could be the cell that was left out.
        """
        fields = list(map(self._field_of, titles))
        needed = [at for at, field in enumerate(fields, 1) if field in REQUIRED]
        last = max((at for at, field in enumerate(fields) if field), default=0)
        free = [at for at in range(1, last) if not fields[at] and simplify(titles[at]) != "name"]
        if self._is_own_output or not needed:
            return range(0)
        return range(needed[-1], free[0] + 1 if free else length)

    def _swallowed_row(self, title_count: int) -> str:
        """Give a pattern for a line, inside a cell, that has as many delimiters as a row."""
        delimiter = re.escape(self.layout.delimiter)
        return rf"[\r\n](?:[^\r\n{delimiter}]*{delimiter}){{{min(max(title_count - 1, 1), 100)}}}"

    def _may_swallow_rows(self, grid: Grid, title_count: int) -> npt.NDArray[np.bool_]:
        found = np.zeros(len(grid.numbers), np.bool_)
        for column in () if self._is_own_output else grid.table.columns:
            if _may_have_spaces(column, up_to="\r"):
                found |= np.asarray(
                    pc.match_substring_regex(column, self._swallowed_row(title_count))
                )
        return found

    def _malformed(self, number: int, row: Row, titles: Row, length: int) -> Malformed:
        if swallowed := len(re.findall(self._swallowed_row(len(titles)), "\0".join(row))):
            reason = "an open quote is never closed, so one cell includes the rows after it"
            return Malformed(number, reason, row_count=1 + swallowed)
        reason = f"it has {len(row)} cell{'s' * (len(row) != 1)}, but the table has {length}"
        if len(row) == length:
            reason = "it has text past the header's last column"
        return Malformed(number, reason, dict(zip(titles, map(str.strip, row), strict=False)))


def _may_have_spaces(cells: Any, up_to: str = " ") -> bool:
    """Rule out whitespace quickly: look for a byte that is at most `up_to`, or is not ASCII."""
    chunks = getattr(cells, "chunks", [cells])
    codes = (np.frombuffer(text_bytes(chunk), np.int8) for chunk in chunks)
    return any(each.min(initial=127) <= ord(up_to) for each in codes)
