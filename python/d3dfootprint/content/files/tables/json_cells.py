"""Reads JSON and JSON Lines."""

import collections
import dataclasses
import itertools
import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from ...._inputs.api import NamedColumns, columns_of_rows, may_mark_cubes
from ..found import UnreadableError
from ..kinds import suffix_of
from ..options import ReadOptions
from .cells import Cells, Malformed, TableFile
from .json_lines import PlainLines
from .json_rows import TOO_NESTED, JsonRows
from .json_shapes import JsonObject, without_repeats
from .text import open_text

MAX_BYTES = 512 << 20
MAX_COLUMNS = 1000
# Above this many cells, a key that few rows have does not get a column of its own.
_MAX_DENSE_CELLS, _ROWS_PER_RARE_KEY = 1 << 21, 16


def read_json(file: TableFile, options: ReadOptions) -> Iterator[Cells]:
    """Read one JSON value, or one on each line. Tools write both kinds under both extensions."""
    with open_text(file, options, MAX_BYTES) as opened:
        opened.reconfigure(newline=None)
        text = opened.read()
    decoder = json.JSONDecoder(object_pairs_hook=None if options.is_lenient else without_repeats)

    def parsed(text: str) -> Any:
        try:
            return decoder.decode(text)
        except ValueError as error:
            return error.with_traceback(None)

    rows, is_one_value = JsonRows(options), suffix_of(file.name) == ".json"
    try:
        if not isinstance(document := parsed(text), ValueError):
            cells = _to_cells(enumerate(rows.of(document), 1), options)
            is_lone = is_one_value and len(cells.numbers) == 1 and not rows.has_table
            cells = dataclasses.replace(cells, is_lone=is_lone)
        elif not is_one_value or getattr(document, "msg", "") == "Extra data":
            plain = PlainLines(rows.of)
            others = ((n, row) for n, value in plain.read(text, parsed) for row in rows.of(value))
            cells = plain.added_to(_to_cells(others, options, plain.titles))
        else:
            raise UnreadableError(f"the file is not JSON: {document}")
    except RecursionError:
        raise UnreadableError(TOO_NESTED) from None
    if rows.unused_paths:
        raise UnreadableError(f"there is no list or object at rows={min(rows.unused_paths)!r}")
    if not cells.row_count:
        raise UnreadableError("the file has no rows; it is empty")
    yield cells


def _to_cells(
    numbered: Iterable[tuple[int, Any]], options: ReadOptions, common: Collection[str] = ()
) -> Cells:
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
    return Cells(_columns(records, options, common), np.array(numbers, np.int64), malformed)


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
