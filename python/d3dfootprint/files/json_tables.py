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
from .json_rows import RowFinder
from .rows import FieldOf, Malformed, Rows
from .text import open_text

MAX_BYTES = 512 << 20
MAX_COLUMNS = 1000
# Past this many cells, a key that few rows have is not worth a column of its own.
_MAX_DENSE_CELLS, _ROWS_PER_RARE_KEY = 1 << 21, 16
_Object = dict[str, Any]


def _without_repeats(pairs: list[tuple[str, Any]]) -> _Object:
    """Of a repeated key, `json` would silently keep the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = collections.Counter(key for key, _ in pairs).most_common(1)
        raise UnreadableError(f"an object has the key {key!r} more than once")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def read_json(path: Path, encoding: str | None, field_of: FieldOf) -> Iterator[Rows]:
    with open_text(path, encoding, MAX_BYTES) as file:
        text = file.read()
    try:
        document, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
    except json.JSONDecodeError as error:
        raise UnreadableError(f"the file is not JSON: {error}") from None
    if not text[end:].strip():
        yield _to_rows(enumerate(RowFinder(field_of).rows_of_document(document), 1), field_of)
    elif isinstance(document, dict):  # JSON Lines, as Spark and BigQuery name it
        yield from read_json_lines(path, encoding, field_of)
    else:
        raise UnreadableError("the file is not JSON: more text follows the first value")


def read_json_lines(path: Path, encoding: str | None, field_of: FieldOf) -> Iterator[Rows]:
    def parsed(line: str) -> Any:
        try:
            return _DECODER.decode(line)
        except ValueError as error:
            return ValueError(f"it is not JSON: {getattr(error, 'msg', error)}")

    with open_text(path, encoding, MAX_BYTES) as file:
        lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
    first = lines[0][1].strip() if lines else ""
    if first.startswith("[") and (len(lines) == 1 or not first.endswith("]")):
        return read_json(path, encoding, field_of)  # one list, under the wrong extension
    return iter([_to_rows(((number, parsed(line)) for number, line in lines), field_of)])


def _to_rows(numbered: Iterable[tuple[int, Any]], field_of: FieldOf) -> Rows:
    """A ValueError stands for a row that could not be parsed."""
    numbers, records, malformed, finder = [], [], [], RowFinder(field_of)
    for number, row in numbered:
        found = finder.flat_rows(row)
        if isinstance(found[0], dict):
            numbers += [number] * len(found)
            records += found
        else:
            reason = str(row) if isinstance(row, ValueError) else "it is no object"
            malformed.append(Malformed(number, reason))
    if not records and not malformed:
        raise UnreadableError("the file has no record; it is empty")
    row_count = len(records) + len(malformed)
    return Rows(_columns(records, field_of), np.array(numbers, np.int64), row_count, malformed)


def _columns(records: list[_Object], field_of: FieldOf) -> NamedColumns:
    """Where columns would be too many or mostly blank, the rare keys share one, `other_keys`."""
    counts = collections.Counter(itertools.chain.from_iterable(records))
    rare = set()
    if len(counts) > MAX_COLUMNS or len(counts) * len(records) > _MAX_DENSE_CELLS:
        common = counts.most_common(MAX_COLUMNS)
        rare = set(counts) - {key for key, n in common if n * _ROWS_PER_RARE_KEY >= len(records)}
        rare = {key for key in rare if not field_of(key) and key.lower() != "name"}
    columns = columns_of_rows(records, [key for key in counts if key not in rare])
    if rare:
        rest = [{key: value for key, value in row.items() if key in rare} for row in records]
        texts = (json.dumps(each, ensure_ascii=False) if each else None for each in rest)
        columns.append(("other_keys", np.fromiter(texts, object, len(records))))
    return columns
