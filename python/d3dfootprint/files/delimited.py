"""CSV and TSV, as people and spreadsheets save them."""

import collections
import csv
import dataclasses
import itertools
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..dtypes import has_summary
from .catalog import UnreadableError
from .formulas import unescape_formulas
from .rows import Rows, open_text, require_size

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
_DELIMITERS = ",;\t|"
_BLOCK_BYTES = 8 << 20


@dataclasses.dataclass(frozen=True)
class _Layout:
    delimiter: str
    header_end_line: int
    #: Without the empty ones at the end.
    titles: list[str]
    #: Of a data row, which may have more or fewer empty cells at its end than the header.
    cell_count: int
    has_rows: bool
    has_spaced_quotes: bool

    @property
    def is_own_output(self) -> bool:
        return has_summary(self.titles)

    def clean(self, cells: Any) -> Any:
        """What `analyze` wrote is read back exactly: untrimmed, and with its escapes undone."""
        if self.is_own_output:
            return unescape_formulas(cells)
        if self.has_spaced_quotes:
            cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
        return pc.utf8_trim_whitespace(cells)


def _used(row: list[str]) -> int:
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def _find_layout(lines: list[str], is_known: Callable[[str], bool]) -> _Layout:
    """The header is the first row, under any delimiter, that names the most fields."""
    candidates = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        candidates += [(row, delimiter, reader.line_num) for row in reader if _used(row)]
    if not candidates:
        raise UnreadableError("the file is empty")
    row, delimiter, end_line = max(
        candidates, key=lambda found: (sum(map(is_known, found[0])), -found[2], len(found[0]))
    )
    titles = [cell.strip() for cell in row[: _used(row)]]
    lengths = collections.Counter(
        len(each)
        for each in csv.reader(lines[end_line:], delimiter=delimiter, skipinitialspace=True)
        if 0 < _used(each) <= len(titles) <= len(each)
    )
    cell_count = max(lengths, key=lengths.__getitem__, default=len(row))
    has_spaced_quotes = any(f'{delimiter} "' in line for line in lines)
    return _Layout(
        delimiter, end_line, titles, cell_count, len(lines) > end_line, has_spaced_quotes
    )


def read_delimited(path: Path, is_known: Callable[[str], bool]) -> Iterator[Rows]:
    require_size(path, MAX_BYTES)
    with open_text(path) as file:
        encoding, lines = file.encoding, list(itertools.islice(file, 2 * MAX_TITLE_ROWS))
    try:
        layout = _find_layout(lines, is_known)
    except csv.Error as error:
        raise UnreadableError(f"the file is not a table: {error}") from None
    titles = layout.clean(pa.array(layout.titles, pa.string())).to_pylist()
    no_rows = [(title, pa.array([], pa.string())) for title in titles], np.empty(0, np.int64)
    yield Rows(*no_rows)

    if not layout.has_rows:
        return
    table, all_numbers, ill_fitting = _parse(path, layout, encoding)
    for batch in table.to_batches():
        numbers, all_numbers = np.split(all_numbers, [len(batch)])
        columns = list(map(layout.clean, batch.columns))
        is_filled = np.array([pc.binary_length(column).to_numpy() > 0 for column in columns])
        faults = {
            "it has text past the header's last column": is_filled[len(titles) :].any(axis=0),
            "an open quote makes a cell swallow the rows after it": _swallows_rows(columns, layout),
        }
        malformed = {row: why for why, rows in faults.items() for row in numbers[rows].tolist()}
        is_kept = is_filled.any(axis=0) & ~np.any(list(faults.values()), axis=0)
        kept = [
            (title, cells.filter(is_kept)) for title, cells in zip(titles, columns, strict=False)
        ]
        yield Rows(kept, numbers[is_kept], sorted(malformed.items()))
    yield Rows(*no_rows, ill_fitting)


def _swallows_rows(columns: list[Any], layout: _Layout) -> npt.NDArray[np.bool_]:
    """Whether a cell holds a later line with as many delimiters as a whole row."""
    delimiter = re.escape(layout.delimiter)
    pattern = rf"[\r\n]([^\r\n{delimiter}]*{delimiter}){{{min(len(layout.titles) - 1, 100)}}}"
    found = np.zeros(len(columns[0]), np.bool_)
    for column in () if layout.is_own_output else columns:
        if (pc.max(pc.binary_length(column)).as_py() or 0) >= len(layout.titles):
            found |= pc.match_substring_regex(column, pattern).to_numpy(zero_copy_only=False)
    return found


def _parse(
    path: Path, layout: _Layout, encoding: str
) -> tuple[Any, npt.NDArray[np.int64], list[tuple[int, str]]]:
    """The rows that have the table's cell count, their numbers, and the fault of each other row."""
    first_number, skipped, faults = layout.header_end_line + 1, [], []

    def skip(row: Any) -> str:
        skipped.append(row.number - first_number)
        if row.text.strip(f'{layout.delimiter}" \t\r\n\x1a'):
            reason = f"it has {row.actual_columns} cells, but the table has {row.expected_columns}"
            if (lines := len(row.text.splitlines())) > 1:
                reason += f"; an open quote makes it run over {lines} lines"
            faults.append((row.number, sys.intern(reason)))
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
    numbers = np.delete(np.arange(len(table) + len(skipped), dtype=np.int64), skipped)
    return table, numbers + first_number, faults
