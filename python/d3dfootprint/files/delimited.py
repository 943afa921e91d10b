"""CSV and TSV, as people and spreadsheets save them."""

from __future__ import annotations

import bisect
import collections
import csv
import dataclasses
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .._columns.descs import REQUIRED
from ..dtypes import has_summary
from .catalog import UnreadableError
from .csv_headers import Layout, Row, filled_cells, find_layout, is_header, used_cells
from .formulas import unescape_formulas
from .rows import ROWS_PER_PART, FieldOf, Malformed, Rows
from .text import open_text

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
MAX_SECTIONS = 1000
#: No row can be longer.
_BLOCK_BYTES = 8 << 20

_Numbers = npt.NDArray[np.int64]


@dataclasses.dataclass(frozen=True)
class _Grid:
    """Rows of one length, as Arrow columns of text, with each row's number."""

    table: Any
    numbers: _Numbers

    def where(self, is_kept: npt.NDArray[np.bool_]) -> _Grid:
        return self if is_kept.all() else _Grid(self.table.filter(is_kept), self.numbers[is_kept])

    def between(self, first_number: int, end_number: int) -> _Grid:
        first, end = np.searchsorted(self.numbers, [first_number, end_number])
        return _Grid(self.table[first:end], self.numbers[first:end])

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


def read_delimited(path: Path, encoding: str | None, field_of: FieldOf) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))
    with open_text(path, encoding, MAX_BYTES) as file:
        encoding, lines = file.encoding, list(itertools.islice(file, 2 * MAX_TITLE_ROWS))
        while file.read(_BLOCK_BYTES):  # so that a byte that is not text stops all of it
            pass
    try:
        sections = _Sheet(path, encoding, lines, field_of).sections()
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None

    row_count = sum(
        len(grid.numbers) + sum(each.row_count for each in malformed)
        for _, grid, malformed in sections
    )

    def to_rows(titles: Row, grid: _Grid, malformed: list[Malformed]) -> Rows:
        columns = [column.combine_chunks() for column in grid.table.columns[: len(titles)]]
        return Rows(list(zip(titles, columns, strict=True)), grid.numbers, row_count, malformed)

    for titles, grid, _ in sections[1:] and sections:  # the columns of all come first
        yield to_rows(titles, grid.between(0, 0), [])
    for titles, grid, malformed in sections:
        for first in range(0, max(len(grid.numbers), 1), ROWS_PER_PART):
            run = slice(first, first + ROWS_PER_PART)
            part = _Grid(grid.table[run], grid.numbers[run])
            yield to_rows(titles, part, [] if first else malformed)


class _Sheet:
    """Arrow holds the rows of the usual length. The odd ones are lists, by their numbers."""

    def __init__(self, path: Path, encoding: str, lines: list[str], field_of: FieldOf) -> None:
        self._field_of, self._layout = field_of, find_layout(lines, field_of)
        self._is_own_output = has_summary(self._layout.header)
        self._has_spaced_quotes = any(f'{self._layout.delimiter} "' in line for line in lines)
        grid, self._odd = self._to_grid({}, self._layout.cell_count), dict[int, Row]()
        if len(lines) > self._layout.header_end_line:
            parsed, self._odd = _parse(path, self._layout, encoding)
            cleaned = pa.table(
                list(map(self._clean, parsed.table.columns)), parsed.table.schema.names
            )
            grid = _Grid(cleaned, parsed.numbers)
        self._grid = grid.where(grid.is_filled())

    def sections(self) -> list[tuple[Row, _Grid, list[Malformed]]]:
        """Each header's titles, with the rows under it."""
        headers = {self._layout.header_end_line: self._titles(self._layout.header)}
        last = headers[self._layout.header_end_line]
        for number, row in self._take_later_headers().items():
            if (titles := self._titles(row)) != last:
                headers[number] = last = titles
        if len(headers) > MAX_SECTIONS:
            raise UnreadableError(
                f"it has {len(headers)} sections, but the limit is {MAX_SECTIONS}"
            )
        starts = list(headers)
        odd: list[dict[int, Row]] = [{} for _ in starts]
        for number, row in self._odd.items():
            odd[bisect.bisect(starts, number) - 1][number] = row
        sections = [
            self._section(titles, self._grid.between(start, end), rows)
            for (start, titles), end, rows in zip(
                headers.items(), [*starts[1:], 2**62], odd, strict=True
            )
        ]
        sections[0][2][:0] = self._layout.strays
        return [each for each in sections if len(each[1].numbers) or each[2]] or sections[:1]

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

    def _to_grid(self, rows: dict[int, Row], cell_count: int) -> _Grid:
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

    def _section(
        self, titles: Row, grid: _Grid, odd: dict[int, Row]
    ) -> tuple[Row, _Grid, list[Malformed]]:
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
            odd = dict(sorted((odd | grid.rows()).items()))
            grid = self._to_grid({n: row for n, row in odd.items() if len(row) == length}, length)
            odd = {number: row for number, row in odd.items() if len(row) != length}
        if short := self._padded(odd, titles, length):
            grid = grid.joined(self._to_grid(short, length))
            odd = {number: row for number, row in odd.items() if number not in short}
        is_faulty = grid.is_filled(len(titles)) | self._may_swallow_rows(grid, len(titles))
        odd |= grid.where(is_faulty).rows()
        malformed = [self._malformed(n, row, titles, length) for n, row in sorted(odd.items())]
        return titles, grid.where(~is_faulty), malformed

    def _padded(self, odd: dict[int, Row], titles: Row, length: int) -> dict[int, Row]:
        """The rows that stop early, but not before any cell that a texture needs."""
        needed = [at for at, title in enumerate(titles, 1) if self._field_of(title) in REQUIRED]
        least = length if self._is_own_output else max(needed, default=length)
        return {
            number: [*row, *[""] * (length - len(row))]
            for number, row in odd.items()
            if least <= len(row) < length
        }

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


def _parse(path: Path, layout: Layout, encoding: str) -> tuple[_Grid, dict[int, Row]]:
    """The rows after the header that have the layout's cell count, and the others."""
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
    return _Grid(table, np.delete(numbers, [number - first_number for number in skipped])), odd
