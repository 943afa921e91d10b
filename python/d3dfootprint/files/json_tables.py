"""JSON and JSON Lines."""

import collections
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._desc_columns import field_of
from .catalog import UnreadableError
from .rows import Rows, open_text, require_size

MAX_BYTES = 512 << 20
MAX_KEYS = 1000


def read_json(path: Path) -> Iterator[Rows]:
    require_size(path, MAX_BYTES)
    with open_text(path) as file:
        text = file.read()
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or not text.lstrip().startswith("{"):
            raise UnreadableError(f"the file is not JSON: {error}") from None
        yield from read_json_lines(path)  # as Spark and BigQuery name it
    else:
        yield _to_rows(list(enumerate(_records(document), 1)), [])


def read_json_lines(path: Path) -> Iterator[Rows]:
    require_size(path, MAX_BYTES)
    records, malformed = [], []
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    records.append((number, json.loads(line, object_pairs_hook=_without_repeats)))
            except ValueError as error:
                malformed.append((number, f"it is not JSON: {getattr(error, 'msg', error)}"))
    yield _to_rows(records, malformed)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated key, `json` would silently keep the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = collections.Counter(key for key, _ in pairs).most_common(1)
        raise UnreadableError(f"an object has the key {key!r} more than once")
    return found


def _records(document: Any) -> list[Any]:
    """Takes a list of records, an object that wraps one, an object of columns, or one record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(titles := document.get("columns"), list) and isinstance(
        document.get("data"), list
    ):
        return [  # pandas' "split"
            dict(zip(map(str, titles), row, strict=True)) if isinstance(row, list) else row
            for row in document["data"]
        ]
    values = list(document.values())
    lists = {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and any(isinstance(item, dict) for item in value)
    }
    if len(lists) > 1:
        raise UnreadableError(f"the file has several lists of records: {', '.join(lists)}")
    if lists:
        return next(iter(lists.values()))
    if values and all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise UnreadableError("the file's columns have different lengths")
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if sum(map(bool, map(field_of, document))) > 1:  # columns by index, as pandas writes them
            indices = dict.fromkeys(key for column in values for key in column)
            named = not all(key.isdigit() for key in indices)
            return [
                ({"name": key} if named else {})
                | {title: cells.get(key) for title, cells in document.items()}
                for key in indices
            ]
        return [{"name": name} | record for name, record in document.items()]
    return [document]


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and value:
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _to_rows(numbered: list[tuple[int, Any]], malformed: list[tuple[int, str]]) -> Rows:
    malformed += [
        (number, "it is no object") for number, row in numbered if not isinstance(row, dict)
    ]
    records = {number: _flattened(row) for number, row in numbered if isinstance(row, dict)}
    keys = dict.fromkeys(key for record in records.values() for key in record)
    if not keys:
        cause = "row {}: {}".format(*malformed[0]) if malformed else "it is empty"
        raise UnreadableError(f"the file has no record; {cause}")
    if len(keys) > MAX_KEYS:
        raise UnreadableError(f"the records have {len(keys)} keys, but the limit is {MAX_KEYS}")
    columns = [
        (key, np.fromiter((record.get(key) for record in records.values()), object, len(records)))
        for key in keys
    ]
    return Rows(columns, np.array(list(records), np.int64), sorted(malformed))
