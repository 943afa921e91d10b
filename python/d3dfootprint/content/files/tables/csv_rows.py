"""Checks the rows of a CSV file against their header, and trims their cells."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...._inputs.api import is_own_output, simplify
from ...arrow_columns import text_bytes
from ...words import counted
from .csv_grid import CsvRow, Grid, RowsByNumber
from .csv_headers import CsvLayout, RoleOf, without_trailing_blanks
from .formulas import unescape_formulas
from .raw_rows import MalformedRow, RawRows, RowMask

_LINE_BREAK = r"[\r\n]"
# Arrow limits how often a part of a pattern may repeat.
_MOST_DELIMITERS_IN_PATTERN = 100


class _RowFault(NamedTuple):
    """Why a row's cells may be in the wrong columns."""

    reason: str
    #: How many of the author's rows it covers.
    row_count: int = 1


class SectionReader:
    """Reads the rows under one header."""

    def __init__(self, header: CsvRow, layout: CsvLayout, role_of: RoleOf) -> None:
        self._has_spaces_before_quotes = layout.has_spaces_before_quotes
        self._is_own_output = is_own_output(header)
        self.titles = self._titles_of(header)

        self._name_indices: list[int] = []
        #: A row may leave out the cells after the last field.
        self._fewest_cells = 0
        for index, title in enumerate(self.titles):
            role = role_of(title)
            if role is None and simplify(title) == "name":
                role = "name"
            if role == "name":
                self._name_indices.append(index)
            elif role is not None:
                self._fewest_cells = index + 1
        if self._is_own_output:  # we write whole rows, so a shorter one has been cut
            self._fewest_cells = len(self.titles)

        self._row_inside_cell = _row_inside_cell_pattern(layout.delimiter, self._fewest_cells)

    def read(
        self, grid: Grid, uneven_rows: RowsByNumber, already_malformed: list[MalformedRow]
    ) -> RawRows:
        """Set the malformed rows apart, and give the others as a trimmed column for each title."""
        # Python checks rows one by one, so Arrow first picks out the few that need it.
        needs_check = self._may_have_fault(grid)
        rows_to_check = uneven_rows | grid.where(needs_check).to_rows()

        malformed = list(already_malformed)
        passed_rows = {}
        for number in sorted(rows_to_check):
            row = rows_to_check[number]
            fault = self._find_fault(row)
            if fault is None:
                passed_rows[number] = row
            else:
                guessed_cells = dict(zip(self.titles, map(str.strip, row), strict=False))
                malformed.append(MalformedRow(number, fault.reason, guessed_cells, fault.row_count))

        grid = grid.where(~needs_check)
        grid = grid.with_column_count(len(self.titles))
        grid = grid.with_rows(passed_rows)
        columns = list(zip(self.titles, map(self._clean, grid.columns), strict=True))
        return RawRows(columns, grid.numbers, malformed)

    def _titles_of(self, header: CsvRow) -> list[str]:
        # When files are concatenated, each header keeps its byte order mark.
        cells = [
            cell.strip().lstrip("\ufeff").strip('"') for cell in without_trailing_blanks(header)
        ]
        return [str(title) for title in self._clean(pa.array(cells, pa.string())).to_pylist()]

    def _may_have_fault(self, grid: Grid) -> RowMask:
        """Mark every row in which `_find_fault` could find something."""
        if len(grid.columns) < self._fewest_cells:
            return np.ones(len(grid.numbers), np.bool_)
        may_have_fault = grid.has_text(first_column=len(self.titles))
        if self._is_own_output:
            return may_have_fault
        for index, cells in enumerate(grid.columns):
            if _may_have_character_up_to("\r", cells):
                pattern = _LINE_BREAK if index in self._name_indices else self._row_inside_cell
                may_have_fault |= np.asarray(pc.match_substring_regex(cells, pattern), np.bool_)
        return may_have_fault

    def _find_fault(self, row: CsvRow) -> _RowFault | None:
        """Look for an open quote, for too few cells, or for text beyond the last column."""
        # In the output of `analyze`, quotes are always closed.
        if not self._is_own_output and _has_line_break("".join(row)):
            fault = self._find_open_quote(row)
            if fault is not None:
                return fault
        extra_cells = row[len(self.titles) :]
        if len(row) < self._fewest_cells or "".join(extra_cells).strip():
            cells = counted(len(row), "cell")
            return _RowFault(f"it has {cells}, but the header has {len(self.titles)}")
        return None

    def _find_open_quote(self, row: CsvRow) -> _RowFault | None:
        """Look for signs that a quote was left open, and has drawn later lines into a cell."""
        inner_row_count = len(re.findall(self._row_inside_cell, "\0".join(row)))

        name = "".join(row[index] for index in self._name_indices if index < len(row))
        if _has_line_break(name):
            later_line_count = len(re.findall(rf"{_LINE_BREAK}\S", name))
            reason = "its name has a line break, so an open quote has probably joined two rows"
            return _RowFault(reason, 1 + max(inner_row_count, later_line_count))
        if inner_row_count:
            reason = "an open quote is never closed, so one cell includes the rows after it"
            return _RowFault(reason, 1 + inner_row_count)
        return None

    def _clean(self, cells: pa.StringArray) -> pa.StringArray:
        """Trim the cells, except in the output of `analyze`, which is read back exactly."""
        if self._is_own_output:
            return unescape_formulas(cells)
        if not _may_have_character_up_to(" ", cells):
            return cells
        if self._has_spaces_before_quotes:  # Arrow takes such quotes for part of the text
            cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
        return pc.utf8_trim_whitespace(cells)


def _row_inside_cell_pattern(delimiter: str, fewest_cells: int) -> str:
    """Make a pattern for a line break and then a line with as many delimiters as a row needs."""
    delimiter = re.escape(delimiter)
    delimiter_count = min(max(fewest_cells - 1, 1), _MOST_DELIMITERS_IN_PATTERN)
    cell_and_delimiter = rf"[^\r\n{delimiter}]*{delimiter}"
    return f"{_LINE_BREAK}(?:{cell_and_delimiter}){{{delimiter_count}}}"


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _may_have_character_up_to(highest: str, cells: pa.StringArray) -> bool:
    """Say quickly whether any cell has a character as low as `highest`, or one beyond ASCII."""
    # As signed numbers, the bytes beyond ASCII are negative.
    codes = np.frombuffer(text_bytes(cells), np.int8)
    return bool(codes.min(initial=127) <= ord(highest))
