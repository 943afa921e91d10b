"""Reads JSON and JSON Lines."""

import collections
import itertools
import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._columns.cubes import may_mark_cubes
from .._columns.tables import NamedColumns, columns_of_rows
from .catalog import UnreadableError
from .json_lines import PlainLines
from .json_rows import RowFinder
from .json_shapes import JsonObject, without_repeats
from .options import ReadOptions
from .rows import Malformed, TablePart
from .text import open_text

MAX_BYTES = 512 << 20
MAX_COLUMNS = 1000
# Above this many cells, a key that few rows have does not get a column of its own.
_MAX_DENSE_CELLS, _ROWS_PER_RARE_KEY = 1 << 21, 16
_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)


def read_json(path: Path, options: ReadOptions) -> Iterator[TablePart]:
    """Read one JSON value, or one on each line. Tools write both kinds under both extensions."""
    with open_text(path, options.encoding, MAX_BYTES) as file:
        file.reconfigure(newline=None)
        text = file.read()
    rows_of, document = RowFinder(options).rows, _parsed(text)
    if not isinstance(document, ValueError):
        schema = isinstance(document, dict) and "data" in document and document.get("schema")
        if isinstance(schema, dict):
            schema.pop("fields", None)  # pandas' "table" lists its columns there
        yield _to_part(enumerate(rows_of(document, is_top=True), 1), options)
    elif path.suffix.lower() != ".json" or getattr(document, "msg", "") == "Extra data":
        plain = PlainLines(rows_of)
        lines = plain.read(text, _parsed)
        others = ((number, row) for number, value in lines for row in rows_of(value))
        yield plain.added_to(_to_part(others, options, plain.titles))
    else:
        raise UnreadableError(f"the file is not JSON: {document}")


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except ValueError as error:
        return error.with_traceback(None)


def _to_part(
    numbered: Iterable[tuple[int, Any]], options: ReadOptions, common: Collection[str] = ()
) -> TablePart:
    """Gather numbered rows into columns. A row that could not be parsed is a ValueError."""
    numbers, records, malformed = [], [], []
    for number, row in numbered:
        if isinstance(row, dict):
            numbers.append(number)
            records.append(row)
        elif isinstance(row, Malformed):
            malformed.append(row._replace(number=number))
        else:
            reason = str(row) if isinstance(row, ValueError) else "it is not a JSON object"
            reason = f"it is not JSON: {row.msg}" if hasattr(row, "msg") else reason
            malformed.append(Malformed(number, reason))
    if not records and not malformed:
        raise UnreadableError("the file has no rows; it is empty")
    row_count = len(records) + len(malformed)
    return TablePart(
        _columns(records, options, common), np.array(numbers, np.int64), row_count, malformed
    )


def _describes_row(key: str, options: ReadOptions) -> bool:
    is_read = options.role_of(key) or options.is_struct(key) or may_mark_cubes(key)
    return bool(is_read) or key.lower() == "name"


def _columns(
    records: list[JsonObject], options: ReadOptions, common: Collection[str]
) -> NamedColumns:
    """Make a column of each key. If there would be too many, rare keys share `other_keys`."""
    counts = collections.Counter(itertools.chain.from_iterable(records))
    rare = set()
    if len(counts) > MAX_COLUMNS or len(counts) * len(records) > _MAX_DENSE_CELLS:
        most = counts.most_common(MAX_COLUMNS)
        rare = set(counts) - {key for key, n in most if n * _ROWS_PER_RARE_KEY >= len(records)}
        rare -= set(common)
        rare -= {key for key in rare if _describes_row(key, options)}
    columns = columns_of_rows(records, [key for key in counts if key not in rare])
    if rare:
        rest = [{key: value for key, value in row.items() if key in rare} for row in records]
        texts = (json.dumps(each, ensure_ascii=False) if each else None for each in rest)
        columns.append(("other_keys", np.fromiter(texts, object, len(records))))
    return columns
