"""The shapes that JSON values take, and the rows of those that are stored by column."""

import collections
import itertools
from collections.abc import Iterable
from typing import Any

from ..found import UnreadableError

JsonObject = dict[str, Any]
CONTAINERS = {dict, list}


def without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    """Make a dict, but refuse a repeated key instead of silently keeping its last value."""
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = collections.Counter(key for key, _ in pairs).most_common(1)
        raise UnreadableError(f"an object has the key {key!r} more than once")
    return found


def members(value: Any) -> Any:
    """Give a list's items, or an object's values."""
    return value.values() if isinstance(value, dict) else value


def has_containers(values: Iterable[Any]) -> bool:
    """Say whether any value is a list or an object."""
    return not CONTAINERS.isdisjoint(map(type, values))


def are_objects(values: Iterable[Any]) -> bool:
    """Say whether there are values, and all are objects."""
    return set(map(type, values)) == {dict}


def is_columns(node: JsonObject, fields: JsonObject) -> bool:
    """Say whether an object is a whole table: one of pandas' forms, or columns by title."""
    return _has_data(node) or _is_mostly(list, fields) or _is_mostly(dict, fields)


def _is_mostly(kind: type, fields: JsonObject) -> bool:
    return 2 * list(map(type, fields.values())).count(kind) > len(fields) > 1


def _has_data(node: JsonObject) -> bool:
    """The "split" form has its titles in `columns`, and the "table" form has them in `schema`."""
    titles, schema = node.get("columns"), node.get("schema")
    is_split = isinstance(titles, list) and not has_containers(titles)
    is_table = isinstance(schema, dict) and "fields" in schema
    return isinstance(node.get("data"), list) and (is_split or is_table)


def table_rows(table: JsonObject, fields: JsonObject) -> list[Any]:
    """Make rows from pandas' forms, from columns as lists, or from columns by index."""
    if _has_data(table) and "columns" not in table:
        return list(table["data"])
    if _has_data(table):
        titles = without_repeats([(str(title), None) for title in table["columns"]])
        misfit = ValueError(f"it does not have the table's {len(titles)} cells")
        rows = [
            (dict(zip(titles, row, strict=True)) if len(row) == len(titles) else misfit)
            if isinstance(row, list)
            else row
            for row in table["data"]
        ]
        index = table.get("index")
        for row, name in zip(rows, index if isinstance(index, list) else (), strict=False):
            if isinstance(row, dict) and isinstance(name, str) and not name.isdigit():
                row.setdefault("name", name)
        return rows
    kind = list if _is_mostly(list, fields) else dict
    columns = {title: cells for title, cells in table.items() if isinstance(cells, kind)}
    shared = {title: value for title, value in fields.items() if title not in columns}
    if kind is list:
        if len(set(map(len, columns.values()))) > 1:
            raise UnreadableError("the file's columns have different lengths")
        cells = zip(*columns.values(), strict=True)
        return [shared | dict(zip(columns, row, strict=True)) for row in cells]
    indices = dict.fromkeys(itertools.chain.from_iterable(columns.values()))
    is_named = not all(map(str.isdigit, indices))
    return [
        ({"name": key} if is_named else {})
        | shared
        | {title: table[title].get(key) for title in columns}
        for key in indices
    ]
