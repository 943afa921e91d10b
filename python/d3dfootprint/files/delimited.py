"""CSV and TSV, as people and spreadsheets save them."""

import csv
import dataclasses
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..dtypes import SUMMARY, field_names
from .catalog import UnreadableError
from .formulas import unescape_formulas
from .rows import Rows, open_text, require_size

MAX_BYTES = 4 << 30
MAX_TITLE_ROWS = 100
_DELIMITERS = ",;\t|"
_BLOCK_BYTES = 8 << 20


@dataclasses.dataclass(frozen=True)
class _Header:
    names: list[str]
    delimiter: str
    last_line: int


def _find_header(lines: list[str], is_known: Callable[[str], bool]) -> _Header:
    """The first row, under any delimiter, that names the most fields."""
    candidates = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        candidates += [
            _Header([cell.strip() for cell in row], delimiter, reader.line_num) for row in reader
        ]
    candidates = [header for header in candidates if any(header.names)]
    if not candidates:
        raise UnreadableError("the file is empty")
    return max(
        candidates,
        key=lambda header: (sum(map(is_known, header.names)), -header.last_line, len(header.names)),
    )


def read_delimited(path: Path, is_known: Callable[[str], bool]) -> Iterator[Rows]:
    require_size(path, MAX_BYTES)
    with open_text(path) as file:
        try:
            header = _find_header(list(itertools.islice(file, MAX_TITLE_ROWS + 1)), is_known)
        except csv.Error as error:
            raise UnreadableError(f"the file is not a table: {error}") from None
        encoding = file.encoding
    # What `analyze` wrote is read back exactly: untrimmed, and with its escapes undone.
    is_own_output = set(field_names(SUMMARY)) <= set(header.names)
    clean = unescape_formulas if is_own_output else pc.utf8_trim_whitespace
    names = clean(pa.array(header.names, pa.string())).to_pylist()
    yield Rows([(name, pa.array([], pa.string())) for name in names], np.empty(0, np.int64))

    skipped: dict[int, Any] = {}  # by row number; the parser reports them ahead of their batch
    next_number = header.last_line + 1
    for batch in _batches(path, header, encoding, skipped):
        waiting = np.array(list(skipped), np.int64)
        span = np.arange(next_number, next_number + len(batch) + len(waiting))
        numbers = span[~np.isin(span, waiting)][: len(batch)]
        next_number = int(numbers[-1]) + 1 if len(batch) else next_number
        passed = [skipped.pop(number) for number in waiting[waiting < next_number].tolist()]
        columns = [clean(column) for column in batch.columns]
        has_text = np.any([pc.binary_length(column).to_numpy() for column in columns], axis=0)
        kept = [column.filter(has_text) for column in columns]
        yield Rows(
            list(zip(names, kept, strict=True)), numbers[has_text], _malformed(passed, header)
        )
    empty = [(name, pa.array([], pa.string())) for name in names]
    yield Rows(empty, np.empty(0, np.int64), _malformed(list(skipped.values()), header))


def _batches(path: Path, header: _Header, encoding: str, skipped: dict[int, Any]) -> Iterator[Any]:
    def skip(row: Any) -> str:
        skipped[row.number] = row
        return "skip"

    keys = [str(index) for index in range(len(header.names))]
    reading = pyarrow.csv.ReadOptions(
        use_threads=False,  # or it cannot number the rows that it skips
        block_size=_BLOCK_BYTES,
        skip_rows=header.last_line,
        column_names=keys,
        encoding=encoding,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=header.delimiter,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=skip,
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()))
    with path.open("rb") as file:
        yield from pyarrow.csv.open_csv(file, reading, parsing, as_text)


def _malformed(rows: list[Any], header: _Header) -> list[tuple[int, str]]:
    found = []
    for row in rows:
        if row.text.strip(f'{header.delimiter}" \t\r\n'):
            reason = f"it has {row.actual_columns} cells, but the header has {row.expected_columns}"
            if (lines := len(row.text.splitlines())) > 1:
                reason += f"; an open quote makes it run over {lines} lines"
            found.append((row.number, reason))
    return found
