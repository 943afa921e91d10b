"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .catalog import UnreadableError
from .rows import Rows, open_text, require_size

MAX_BYTES = 1 << 30
MAX_KEYS = 1000


def read_json(path: Path) -> Iterator[Rows]:
    require_size(path, MAX_BYTES)
    with open_text(path) as file:
        text = file.read()
    try:
        document = json.loads(text)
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
                records += [(number, json.loads(line))] if line.strip() else []
            except ValueError as error:
                malformed.append((number, f"it is not JSON: {getattr(error, 'msg', error)}"))
    yield _to_rows(records, malformed)


def _records(document: Any) -> list[Any]:
    """Takes a list of records, an object that wraps one, an object of columns, or one record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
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
        if all(key.isdigit() for key in values[0]):  # columns by index, as pandas writes them
            indices = dict.fromkeys(key for column in values for key in column)
            return [{name: column.get(key) for name, column in document.items()} for key in indices]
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
