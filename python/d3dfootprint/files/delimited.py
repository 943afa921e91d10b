"""CSV and TSV, as people and spreadsheets save them."""

from __future__ import annotations

import bisect
import collections
import csv
import dataclasses
import itertools
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .._columns.descs import REQUIRED
from .._columns.tables import simplify
from ..dtypes import has_summary
from .catalog import UnreadableError
from .csv_headers import Layout, Row, filled_cells, find_layout, is_header, used_cells
from .formulas import unescape_formulas
from .options import ReadOptions
from .rows import ROWS_PER_PART, Malformed, Rows
from .text import open_text

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
MAX_SECTIONS = 1000
#: No row can be longer.
_BLOCK_BYTES = 8 << 20


@dataclasses.dataclass(frozen=True)
class _Grid:
    """Rows of one length, as Arrow columns of text, with each row's number."""

    table: Any
    numbers: npt.NDArray[np.int64]

    def where(self, is_kept: npt.NDArray[np.bool_]) -> _Grid:
        return self if is_kept.all() else _Grid(self.table.filter(is_kept), self.numbers[is_kept])

    def __getitem__(self, run: slice) -> _Grid:
        return _Grid(self.table[run], self.numbers[run])

    def joined(self, other: _Grid) -> _Grid:
        numbers = np.concatenate([self.numbers, other.numbers])
        order = np.argsort(numbers, kind="stable")
        return _Grid(pa.concat_tables([self.table, other.table]).take(order), numbers[order])

    def rows(self) -> dict[int, Row]:
        cells = zip(*(column.to_pylist() for column in self.table.columns), strict=True)
        return dict(zip(self.numbers.tolist(), cells, strict=True))

    def is_filled(self, first_column: int = 0) -> npt.NDArray[np.bool_]:
        found = np.zeros(len(self.numbers), np.bool_)
        for column in self.table.columns[first_column:]:
            if not found.all():
                found |= pc.binary_length(column).to_numpy() > 0
        return found


class _Section(NamedTuple):
    titles: Row
    grid: _Grid
    malformed: list[Malformed]

    @property
    def row_count(self) -> int:
        return len(self.grid.numbers) + sum(each.row_count for each in self.malformed)


def read_delimited(path: Path, options: ReadOptions) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))
    try:
        sections = _Sheet(path, options).sections()
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None
    row_count = sum(section.row_count for section in sections)
    if len(sections) > 1:  # the columns of all come first
        sections[:0] = [_Section(titles, grid[:0], []) for titles, grid, _ in sections]
    for titles, grid, malformed in sections:
        for first in range(0, max(len(grid.numbers), 1), ROWS_PER_PART):
            part = grid[first : first + ROWS_PER_PART]
            columns = [(title, part.table[at].combine_chunks()) for at, title in enumerate(titles)]
            yield Rows(columns, part.numbers, row_count, [] if first else malformed)


class _Sheet:
    """Arrow holds the rows of the usual length. The odd ones are lists, by their numbers."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        with open_text(path, options.encoding, MAX_BYTES) as file:
            lines = list(itertools.islice(file, 2 * MAX_TITLE_ROWS))
            while file.read(_BLOCK_BYTES):  # so that a byte that is not text stops all of it
                pass
        self._field_of, self._layout = options.role_of, find_layout(lines, options.role_of)
        self._is_own_output = has_summary(self._layout.header)
        self._has_spaced_quotes = any(f'{self._layout.delimiter} "' in line for line in lines)
        grid, self._odd = self._to_grid({}, self._layout.cell_count), dict[int, Row]()
        if len(lines) > self._layout.header_end_line:
            table, numbers, self._odd = _parse(path, self._layout, file.encoding)
            grid = _Grid(
                pa.table(list(map(self._clean, table.columns)), table.column_names), numbers
            )
        self._grid = grid.where(grid.is_filled())

    def sections(self) -> list[_Section]:
        """A header that repeats the one before it starts no section."""
        found = {self._layout.header_end_line: self._layout.header} | self._take_later_headers()
        runs = itertools.groupby(found, lambda number: self._titles(found[number]))
        headers = {next(numbers): titles for titles, numbers in runs}
        if (count := len(headers)) > MAX_SECTIONS:
            raise UnreadableError(f"it has {count} sections, but the limit is {MAX_SECTIONS}")
        starts, odd = list(headers), [dict[int, Row]() for _ in headers]
        for number, row in self._odd.items():
            odd[bisect.bisect(starts, number) - 1][number] = row
        edges = [*np.searchsorted(self._grid.numbers, starts), None]
        grids = [self._grid[first:end] for first, end in itertools.pairwise(edges)]
        sections = list(map(self._section, headers.values(), grids, odd))
        sections[0].malformed[:0] = self._layout.strays
        return [section for section in sections if section.row_count] or sections[:1]

    def _clean(self, cells: Any) -> Any:
        """What `analyze` wrote is read back exactly: untrimmed, and with its escapes undone."""
        if self._is_own_output:
            return unescape_formulas(cells)
        if self._has_spaced_quotes:
            cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
        return pc.utf8_trim_whitespace(cells)

    def _titles(self, header: Row) -> list[str]:
        # Files that were joined end to end each bring their byte order mark.
        titles = [cell.strip().lstrip("\ufeff").strip('"') for cell in header[: used_cells(header)]]
        return list(self._clean(pa.array(titles, pa.string())).to_pylist())

    def _to_grid(self, rows: Mapping[int, Row], cell_count: int) -> _Grid:
        columns = zip(*rows.values(), strict=True) if rows else [()] * cell_count
        arrays = [self._clean(pa.array(cells, pa.string())) for cells in columns]
        table = pa.table(arrays, list(map(str, range(cell_count))))
        return _Grid(table, np.array(list(rows), np.int64))

    def _take_later_headers(self) -> dict[int, Row]:
        """Removes them from the rows, each with the title above it, if it has one."""

        def starts_with_digit(cells: Any) -> npt.NDArray[np.bool_]:
            return np.asarray(pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, 0, 1)), np.bool_)

        # Only a row with no number in the most numeric column need be looked at.
        numeric = max(
            self._grid.table.columns, key=lambda cells: starts_with_digit(cells[:50]).sum()
        )
        suspects = self._grid.where(~starts_with_digit(numeric)).rows() | self._odd
        headers = {n: row for n, row in sorted(suspects.items()) if is_header(row, self._field_of)}
        if headers:
            numbers = np.union1d(self._grid.numbers, np.array(list(self._odd), np.int64))
            above = numbers[(np.searchsorted(numbers, list(headers)) - 1).clip(0)].tolist()
            taken = {*headers, *(n for n in above if filled_cells(suspects.get(n, ())) == 1)}
            self._grid = self._grid.where(~np.isin(self._grid.numbers, list(taken)))
            self._odd = {number: row for number, row in self._odd.items() if number not in taken}
        return headers

    def _section(self, titles: Row, grid: _Grid, odd: dict[int, Row]) -> _Section:
        """A row of another length than most may have its cells in the wrong columns."""
        lengths = collections.Counter(
            len(row)
            for row in odd.values()
            if len(row) >= len(titles) and not "".join(row[len(titles) :]).strip()
        )
        if grid.table.num_columns >= len(titles):
            lengths[grid.table.num_columns] = int((~grid.is_filled(len(titles))).sum())
        length = max([len(titles), *lengths], key=lambda each: lengths[each])
        if length != grid.table.num_columns:
            grid, odd = self._to_grid({}, length), odd | grid.rows()
        short = self._short_lengths(titles, length)
        if fitting := [n for n, row in odd.items() if len(row) == length or len(row) in short]:
            padded = {number: [*odd.pop(number), *[""] * length][:length] for number in fitting}
            grid = grid.joined(self._to_grid(padded, length))
        is_faulty = grid.is_filled(len(titles)) | self._may_swallow_rows(grid, len(titles))
        odd |= grid.where(is_faulty).rows()
        malformed = [self._malformed(n, row, titles, length) for n, row in sorted(odd.items())]
        return _Section(titles, grid.where(~is_faulty), malformed)

    def _short_lengths(self, titles: Row, length: int) -> range:
        """Where a row may stop early: after the cells that a texture needs, and before any free
        text that has a field after it, since that text could be the cell that is missing."""
        fields = list(map(self._field_of, titles))
        needed = [at for at, field in enumerate(fields, 1) if field in REQUIRED]
        last = max((at for at, field in enumerate(fields) if field), default=0)
        free = [at for at in range(1, last) if not fields[at] and simplify(titles[at]) != "name"]
        if self._is_own_output or not needed:
            return range(0)
        return range(needed[-1], free[0] + 1 if free else length)

    def _swallowed_row(self, title_count: int) -> str:
        """A pattern for a later line of a cell that has as many delimiters as a whole row."""
        delimiter = re.escape(self._layout.delimiter)
        return rf"[\r\n](?:[^\r\n{delimiter}]*{delimiter}){{{min(max(title_count - 1, 1), 100)}}}"

    def _may_swallow_rows(self, grid: _Grid, title_count: int) -> npt.NDArray[np.bool_]:
        found = np.zeros(len(grid.numbers), np.bool_)
        for column in () if self._is_own_output else grid.table.columns:
            if any(map(_has_line_break, column.chunks)):
                found |= np.asarray(
                    pc.match_substring_regex(column, self._swallowed_row(title_count))
                )
        return found

    def _malformed(self, number: int, row: Row, titles: Row, length: int) -> Malformed:
        if swallowed := len(re.findall(self._swallowed_row(len(titles)), "\0".join(row))):
            reason = "an open quote makes a cell swallow the rows after it"
            return Malformed(number, reason, row_count=1 + swallowed)
        reason = f"it has {len(row)} cell{'s' * (len(row) != 1)}, but the table has {length}"
        if len(row) == length:
            reason = "it has text past the header's last column"
        return Malformed(number, reason, dict(zip(titles, map(str.strip, row), strict=False)))


def _has_line_break(cells: Any) -> bool:
    """A search of the bytes is much quicker than one of each cell."""
    text = cells.buffers()[2].to_pybytes() if len(cells) else b""
    return b"\n" in text or b"\r" in text


def _parse(path: Path, layout: Layout, encoding: str) -> tuple[Any, Any, dict[int, Row]]:
    """The rows after the header that have the usual cell count, their numbers, and the others."""
    first_number, skipped = layout.header_end_line + 1, dict[int, str]()

    def skip(row: Any) -> str:
        skipped[row.number] = row.text
        return "skip"

    keys = list(map(str, range(layout.cell_count)))
    reading = pyarrow.csv.ReadOptions(
        use_threads=False,  # or it cannot number the rows that it skips
        block_size=_BLOCK_BYTES,
        skip_rows=layout.header_end_line,
        column_names=keys,
        encoding=encoding,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=layout.delimiter,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=skip,
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()))
    # Not open_csv: its threads outlive it, and abort the process if they call Python as it exits.
    with pa.OSFile(os.fsencode(path)) as file:
        table = pyarrow.csv.read_csv(file, reading, parsing, as_text)
    numbers = np.arange(first_number, first_number + len(table) + len(skipped), dtype=np.int64)
    odd: dict[int, Row] = {
        number: next(csv.reader([text], delimiter=layout.delimiter))
        for number, text in skipped.items()
        if text.strip(f'{layout.delimiter}" \t\r\n\x1a')
    }
    return table, np.delete(numbers, [number - first_number for number in skipped]), odd
