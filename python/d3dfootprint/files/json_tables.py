"""JSON and JSON Lines."""

import collections
import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._columns.tables import NamedColumns, columns_of_rows
from .catalog import UnreadableError
from .json_rows import JsonObject, RowFinder, without_repeats
from .options import ReadOptions
from .rows import Malformed, Rows
from .text import open_text

MAX_BYTES = 512 << 20
MAX_COLUMNS = 1000
# Past this many cells, a key that few rows have is not worth a column of its own.
_MAX_DENSE_CELLS, _ROWS_PER_RARE_KEY = 1 << 21, 16
_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)


def read_json(path: Path, options: ReadOptions) -> Iterator[Rows]:
    """One value, or a value on each line. Tools write either under either extension."""
    with open_text(path, options.encoding, MAX_BYTES) as file:
        file.reconfigure(newline=None)
        text = file.read()
    rows_of, document = RowFinder(options).rows, _parsed(text)
    if not isinstance(document, ValueError):
        schema = isinstance(document, dict) and "data" in document and document.get("schema")
        if isinstance(schema, dict):
            schema.pop("fields", None)  # pandas' "table" lists its columns there
        yield _to_rows(enumerate(rows_of(document, is_top=True), 1), options)
    elif path.suffix.lower() != ".json" or getattr(document, "msg", "") == "Extra data":
        lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        yield _to_rows(((n, row) for n, line in lines for row in rows_of(_parsed(line))), options)
    else:
        raise UnreadableError(f"the file is not JSON: {document}")


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except ValueError as error:
        return error.with_traceback(None)


def _to_rows(numbered: Iterable[tuple[int, Any]], options: ReadOptions) -> Rows:
    """A ValueError stands for a row that could not be parsed."""
    numbers, records, malformed = [], [], []
    for number, row in numbered:
        if isinstance(row, dict):
            numbers.append(number)
            records.append(row)
        else:
            reason = str(row) if isinstance(row, ValueError) else "it is no object"
            reason = f"it is not JSON: {row.msg}" if hasattr(row, "msg") else reason
            malformed.append(Malformed(number, reason))
    if not records and not malformed:
        raise UnreadableError("the file has no record; it is empty")
    row_count = len(records) + len(malformed)
    return Rows(_columns(records, options), np.array(numbers, np.int64), row_count, malformed)


def _columns(records: list[JsonObject], options: ReadOptions) -> NamedColumns:
    """Where columns would be too many or mostly blank, the rare keys share one, `other_keys`."""
    counts = collections.Counter(itertools.chain.from_iterable(records))
    rare = set()
    if len(counts) > MAX_COLUMNS or len(counts) * len(records) > _MAX_DENSE_CELLS:
        common = counts.most_common(MAX_COLUMNS)
        rare = set(counts) - {key for key, n in common if n * _ROWS_PER_RARE_KEY >= len(records)}
        rare = {key for key in rare if not options.role_of(key) and key.lower() != "name"}
    columns = columns_of_rows(records, [key for key in counts if key not in rare])
    if rare:
        rest = [{key: value for key, value in row.items() if key in rare} for row in records]
        texts = (json.dumps(each, ensure_ascii=False) if each else None for each in rest)
        columns.append(("other_keys", np.fromiter(texts, object, len(records))))
    return columns
