"""JSON and JSON Lines."""

import collections
import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._columns.tables import NamedColumns, columns_of_rows, flattened
from .catalog import UnreadableError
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
        text = file.read().lstrip()
    try:
        document, end = _DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"the file is not JSON: {error}") from None
    if not text[end:].strip():
        yield _to_rows(enumerate(_Finder(field_of).rows_of_file(document), 1), field_of)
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
    if lines and lines[0][1].lstrip()[0] == "[" and lines[-1][1].rstrip()[-1] == "]":
        return read_json(path, encoding, field_of)  # one list, under the wrong extension
    return iter([_to_rows(((number, parsed(line)) for number, line in lines), field_of)])


class _Finder:
    """Finds every row in a document. An object with no sign of a resource in it is metadata."""

    def __init__(self, field_of: FieldOf) -> None:
        self._field_of = field_of

    def rows_of_file(self, document: Any) -> Iterator[Any]:
        if not isinstance(document, dict):
            return self._rows(document) if isinstance(document, list) else iter([document])
        if isinstance(document.get("schema"), dict) and "data" in document:  # pandas' "table"
            document = {key: value for key, value in document.items() if key != "schema"}
        return self._rows_of_object(document, None)

    def _rows(self, node: Any, name: str | None = None) -> Iterator[Any]:
        if isinstance(node, dict):
            yield from self._rows_of_object(node, name)
            return
        for item in node:
            if isinstance(item, list) and self._holds_rows(item):
                yield from self._rows(item)
            else:
                yield item

    def _rows_of_object(self, node: _Object, name: str | None) -> Iterator[Any]:
        """`name` is its key in its parent, or None for the whole document."""
        named = {} if name is None else {"name": name}
        fields = self._fields(node)
        if name is not None and _is_row(node, fields):
            yield named | node
            return
        is_table = _is_table(node, fields)
        is_by_name = not is_table and self._lists_rows_by_name(node)
        own, nested = _Object(), _Object()
        for key, value in node.items():
            is_part = key in fields or (key == "data" and _is_split(node))
            is_nested = not is_part and (is_by_name or self._is_collection(value, name is None))
            (nested if is_nested else own)[key] = value
        if is_table:
            yield from _table_rows(own, fields)
        elif not nested or len(fields) >= 2:
            yield named | own
        for key, value in nested.items():
            yield from self._rows(value, key)

    def _lists_rows_by_name(self, node: _Object) -> bool:
        """If so, each of its members is a row, even one that lacks its fields."""
        members = node.values()
        return _are_objects(members) and (
            any(_is_row(member, self._fields(member)) for member in members)
            or not any(map(self._holds_rows, members))
        )

    def _fields(self, node: _Object) -> _Object:
        """The members that are fields. A row that is named `depth` or `cube` is not one."""
        found = {}
        for key, value in node.items():
            if self._field_of(key):
                if type(value) not in (dict, list) or not self._holds_rows(value):
                    found[key] = value
            elif (
                isinstance(value, dict) and "desc" in key.lower() and self._field_of(f"{key}.width")
            ):
                found |= {key: None} | {f"{key}.{member}": None for member in self._fields(value)}
        return found

    def _holds_rows(self, value: Any) -> bool:
        if isinstance(value, list):
            return any(map(self._holds_rows, value))
        if not isinstance(value, dict):
            return False
        fields = list(map(self._field_of, self._fields(value)))
        is_row = len(fields) >= 2 or "width" in fields
        return is_row or _is_split(value) or any(map(self._holds_rows, value.values()))

    def _is_collection(self, value: Any, is_at_top: bool) -> bool:
        """At the top, a list of objects or objects by name count whatever their keys are."""
        is_by_name = isinstance(value, dict) and _are_objects(value.values())
        return (is_at_top and (is_by_name or _lists_objects(value))) or self._holds_rows(value)


def _are_objects(values: Iterable[Any]) -> bool:
    return set(map(type, values)) == {dict}


def _lists_objects(value: Any) -> bool:
    return isinstance(value, list) and dict in map(type, value)


def _is_mostly(kind: type, fields: _Object) -> bool:
    return 2 * list(map(type, fields.values())).count(kind) > len(fields) > 1


def _is_table(node: _Object, fields: _Object) -> bool:
    return _is_split(node) or _is_mostly(list, fields) or _is_mostly(dict, fields)


def _is_row(node: _Object, fields: _Object) -> bool:
    return len(fields) >= 3 and not _is_table(node, fields)


def _is_split(node: _Object) -> bool:
    return isinstance(node.get("columns"), list) and isinstance(node.get("data"), list)


def _table_rows(table: _Object, fields: _Object) -> list[Any]:
    """The rows of pandas' "split", of columns as lists, or of columns by index."""
    if _is_split(table):
        titles = list(map(str, table["columns"]))
        misfit = ValueError(f"it does not have the table's {len(titles)} cells")
        return [
            (dict(zip(titles, row, strict=True)) if len(row) == len(titles) else misfit)
            if isinstance(row, list)
            else row
            for row in table["data"]
        ]
    kind = list if _is_mostly(list, fields) else dict
    columns = {title: cells for title, cells in table.items() if isinstance(cells, kind)}
    shared = {title: value for title, value in fields.items() if title not in columns}
    if kind is list:
        if len(set(map(len, columns.values()))) > 1:
            raise UnreadableError("the file's columns have different lengths")
        rows = zip(*columns.values(), strict=True)
        return [shared | dict(zip(columns, row, strict=True)) for row in rows]
    indices = dict.fromkeys(itertools.chain.from_iterable(columns.values()))
    is_named = not all(map(str.isdigit, indices))
    return [
        ({"name": key} if is_named else {})
        | shared
        | {title: table[title].get(key) for title in columns}
        for key in indices
    ]


def _to_rows(numbered: Iterable[tuple[int, Any]], field_of: FieldOf) -> Rows:
    """A ValueError stands for a row that could not be parsed."""
    numbers, records, malformed = [], [], []
    for number, row in numbered:
        if isinstance(row, dict):
            numbers.append(number)
            records.append(flattened(row) if dict in map(type, row.values()) else row)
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
