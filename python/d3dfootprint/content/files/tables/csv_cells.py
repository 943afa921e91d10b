"""Reads CSV and TSV as people and spreadsheets save them: with titles, sections and odd rows."""

from __future__ import annotations

import bisect
import csv
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ...._inputs.api import is_own_output, simplify
from ...arrow_columns import text_bytes
from ...words import counted
from ..found import UnreadableError
from ..options import ReadOptions
from .cells import Cells, Malformed, TableFile
from .csv_headers import FieldOf, Row, filled_cells, find_layout, is_header, used_cells
from .csv_windows import MAX_ROW_CHARACTERS, TOO_LONG, Grid, Window, windows
from .formulas import unescape_formulas
from .text import open_text

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
MAX_SECTIONS = 1000


def read_csv(file: TableFile, options: ReadOptions) -> Iterator[Cells]:
    """Yield each section's rows, a window of the file at a time."""
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))
    try:
        with open_text(file, options, MAX_BYTES) as text:
            lines: list[str] = []
            while len(lines) < 2 * MAX_TITLE_ROWS and (
                line := text.readline(MAX_ROW_CHARACTERS + 3)
            ):
                if len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
                    raise UnreadableError(TOO_LONG)
                lines.append(line)
            layout = find_layout(lines, options.role_of)
            has_spaced_quotes = any(f'{layout.delimiter} "' in line for line in lines)
            begin = functools.partial(
                _Section, options.role_of, layout.delimiter, has_spaced_quotes
            )
            first = section = begin(layout.header)
            section_count, strays, is_empty = 1, layout.strays, True
            for window in windows(text, "".join(lines[layout.header_end_line :]), layout):
                for header, grid, odd in _divided(window, options.role_of):
                    if header and (following := begin(header)).titles != section.titles:
                        section, section_count = following, section_count + 1
                    if section_count > MAX_SECTIONS:
                        raise UnreadableError(
                            f"it has more than the limit of {MAX_SECTIONS} sections"
                        )
                    if len(grid.numbers) or odd or strays:
                        yield section.cells(grid, odd, strays)
                        strays, is_empty = [], False
            if is_empty:
                yield first.cells(grid, {}, [])
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None


def _divided(window: Window, field_of: FieldOf) -> Iterator[tuple[Row, Grid, dict[int, Row]]]:
    """Cut a window at each header. The rows before the first of them come with an empty one."""
    grid, odd, repeated_number = window

    def starts_with_digit(cells: Any) -> npt.NDArray[np.bool_]:
        first = pc.utf8_slice_codeunits(pc.ascii_ltrim(cells, ' "'), 0, 1)
        return np.asarray(pc.ascii_is_decimal(first), np.bool_)

    # A header has no number in the column that usually holds numbers, so check only those rows.
    numeric = max(grid.columns, key=lambda cells: starts_with_digit(cells[:50]).sum())
    suspects = grid.where(~starts_with_digit(numeric)).rows() | odd
    headers = {n: row for n, row in sorted(suspects.items()) if is_header(row, field_of)}
    taken = {*headers, repeated_number or 0}
    if headers:  # each may have a title of one cell above it
        numbers = np.union1d(grid.numbers, np.array(list(odd), np.int64))
        above = numbers[(np.searchsorted(numbers, list(headers)) - 1).clip(0)].tolist()
        taken |= {n for n in above if filled_cells(suspects.get(n, ())) == 1}
    found: dict[int, Row] = {0: []} | {n: row for n, row in headers.items() if n != repeated_number}
    runs = itertools.groupby(found, lambda number: list(found[number]))  # repeats start nothing
    starts = [next(run) for _, run in runs]
    grid = grid[: int(np.searchsorted(grid.numbers, repeated_number)) if repeated_number else None]
    grid = grid.where(~np.isin(grid.numbers, list(taken))) if headers else grid
    odd_rows = [dict[int, Row]() for _ in starts]
    for number in sorted(odd.keys() - taken):
        odd_rows[bisect.bisect(starts, number) - 1][number] = odd[number]
    edges = itertools.pairwise([*np.searchsorted(grid.numbers, starts), None])
    for start, (first, end), rows in zip(starts, edges, odd_rows, strict=True):
        yield found[start], grid[first:end], rows


class _Section:
    """Reads the rows under one header, which decides how many cells they must have."""

    def __init__(
        self, field_of: FieldOf, delimiter: str, has_spaced_quotes: bool, header: Row
    ) -> None:
        self._has_spaced_quotes, self._is_own_output = has_spaced_quotes, is_own_output(header)
        # When files are concatenated, each header keeps its byte order mark.
        titles = [cell.strip().lstrip("\ufeff").strip('"') for cell in header[: used_cells(header)]]
        self.titles: list[str] = self._clean(pa.array(titles, pa.string())).to_pylist()
        roles = [field_of(title) or simplify(title) == "name" for title in self.titles]
        self._name_columns = [at for at, role in enumerate(roles) if role in ("name", True)]
        fields = [at for at, role in enumerate(roles, 1) if role not in ("name", True, False)]
        #: A row must reach the last field. Our own rows are whole, unless the file was cut.
        self._fewest_cells = len(titles) if self._is_own_output else max(fields, default=0)
        cell = rf"[^\r\n{re.escape(delimiter)}]*{re.escape(delimiter)}"
        #: A line, inside a cell, that has as many delimiters as a row.
        self._swallowed_row = rf"[\r\n](?:{cell}){{{min(max(self._fewest_cells - 1, 1), 100)}}}"

    def cells(self, grid: Grid, odd: dict[int, Row], strays: list[Malformed]) -> Cells:
        """Let Arrow find the rows that may have a fault, and look at only those one by one."""
        length = len(self.titles)
        is_suspect = grid.is_filled(length) | (len(grid.columns) < self._fewest_cells)
        for at, column in enumerate(() if self._is_own_output else grid.columns):
            if _may_have_spaces(column, up_to="\r"):
                pattern = r"[\r\n]" if at in self._name_columns else self._swallowed_row
                is_suspect |= np.asarray(pc.match_substring_regex(column, pattern))
        rows, malformed = odd | grid.where(is_suspect).rows(), []
        for number in sorted(rows):
            if fault := self._fault(rows[number]):
                guessed = dict(zip(self.titles, map(str.strip, rows.pop(number)), strict=False))
                malformed.append(Malformed(number, fault[0], guessed, fault[1]))
        grid = grid.where(~is_suspect).fitted(length, rows)
        columns = list(zip(self.titles, map(self._clean, grid.columns), strict=True))
        return Cells(columns, grid.numbers, [*strays, *malformed])

    def _fault(self, row: Row) -> tuple[str, int] | None:
        """Say why a row's cells may be in the wrong columns, and how many rows it stands for."""
        text = "" if self._is_own_output else "\0".join(row)
        if "\n" in text or "\r" in text:
            swallowed = len(re.findall(self._swallowed_row, text))
            names = [row[at] for at in self._name_columns if at < len(row)]
            if re.search("[\r\n]", "".join(names)):
                reason = "its name has a line break, so an open quote has probably joined two rows"
                return reason, 1 + max(swallowed, len(re.findall(r"[\r\n]\S", "".join(names))))
            if swallowed:
                return (
                    "an open quote is never closed, so one cell includes the rows after it",
                    1 + swallowed,
                )
        if len(row) < self._fewest_cells or "".join(row[len(self.titles) :]).strip():
            return f"it has {counted(len(row), 'cell')}, but the header has {len(self.titles)}", 1
        return None

    def _clean(self, cells: Any) -> Any:
        """Trim the cells, except in the output of `analyze`, which is read back exactly."""
        if self._is_own_output:
            return unescape_formulas(cells)
        if not _may_have_spaces(cells):
            return cells
        if self._has_spaced_quotes:
            cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
        return pc.utf8_trim_whitespace(cells)


def _may_have_spaces(cells: Any, up_to: str = " ") -> bool:
    """Rule out whitespace quickly: look for a byte that is at most `up_to`, or is not ASCII."""
    return bool(np.frombuffer(text_bytes(cells), np.int8).min(initial=127) <= ord(up_to))
