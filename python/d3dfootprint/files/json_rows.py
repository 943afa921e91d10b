"""Finding every row in a JSON document, whatever its shape."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from .._columns.tables import flattened
from .catalog import UnreadableError
from .rows import FieldOf

_Object = dict[str, Any]
_CONTAINERS = {dict, list}
# An object with this many fields is one row, not a wrapper of others. Inside a row it takes one
# more, since an object with fewer may only describe that row's mips or views.
_FIELDS_OF_A_ROW = 3


class RowFinder:
    """An object with no sign of a resource in it is metadata."""

    def __init__(self, field_of: FieldOf) -> None:
        self._field_of = field_of

    def rows_of_document(self, document: Any) -> Iterable[Any]:
        if not isinstance(document, dict):
            return document if isinstance(document, list) else [document]
        if isinstance(document.get("schema"), dict) and "data" in document:  # pandas' "table"
            document = {key: value for key, value in document.items() if key != "schema"}
        return self._rows_of_object(document, None)

    def flat_rows(self, row: Any) -> list[Any]:
        """A row with its objects opened, and the resources in it. A wrapper gives only those."""
        is_object = isinstance(row, dict)
        if not (_has_containers(row) if is_object else isinstance(row, list)):
            return [row]
        inner = list(map(flattened, self._rows_within(row)))
        if inner and not (is_object and self._fields(row)):
            return inner
        return [flattened(row) if is_object else row, *inner]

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
        elif not nested or self._may_be_row(fields):
            yield named | own
        for key, value in nested.items():
            yield from self._rows_of_object(value, key) if isinstance(value, dict) else value

    def _rows_within(self, node: Any) -> Iterator[_Object]:
        members = node.items() if isinstance(node, dict) else zip(itertools.repeat(""), node)
        for key, value in members:
            if type(value) not in _CONTAINERS or self._is_desc(key, value):
                continue
            fields = self._fields(value) if isinstance(value, dict) else {}
            if len(fields) > _FIELDS_OF_A_ROW and _is_row(value, fields):
                yield {"name": key} | value if key else value
            yield from self._rows_within(value)

    def _fields(self, node: _Object) -> _Object:
        """The members that are fields."""
        found = {}
        for key, value in node.items():
            if self._field_of(key):
                if type(value) not in _CONTAINERS or self._is_column(value):
                    found[key] = value
            elif self._is_desc(key, value):
                members = filter(self._field_of, value)
                found |= dict.fromkeys([key, *(f"{key}.{member}" for member in members)])
        return found

    def _is_column(self, value: Any) -> bool:
        """It may instead be a row, or rows, that happen to be named `depth` or `layers`."""
        if isinstance(value, list):
            return dict not in map(type, value)
        return dict not in map(type, value.values()) and "width" not in map(self._field_of, value)

    def _is_desc(self, key: str, value: Any) -> bool:
        is_named_so = isinstance(value, dict) and "desc" in key.lower()
        return is_named_so and any(self._field_of(f"{key}.{member}") for member in value)

    def _may_be_row(self, fields: _Object) -> bool:
        return len(fields) > 1 or "width" in map(self._field_of, fields)

    def _holds_rows(self, value: Any) -> bool:
        if not isinstance(value, dict):
            return isinstance(value, list) and any(map(self._holds_rows, value))
        is_row = self._may_be_row(self._fields(value))
        return is_row or _is_split(value) or any(map(self._holds_rows, value.values()))

    def _lists_rows_by_name(self, node: _Object) -> bool:
        """If so, each of its members is a row, even one that lacks its fields."""
        members = node.values()
        return _are_objects(members) and (
            any(_is_row(member, self._fields(member)) for member in members)
            or not any(map(self._holds_rows, members))
        )

    def _is_collection(self, value: Any, is_at_top: bool) -> bool:
        """At the top, a list of objects or objects by name count whatever their keys are."""
        is_by_name = isinstance(value, dict) and _are_objects(value.values())
        return (is_at_top and (is_by_name or _lists_rows(value))) or self._holds_rows(value)


def _has_containers(row: _Object) -> bool:
    return not _CONTAINERS.isdisjoint(map(type, row.values()))


def _are_objects(values: Iterable[Any]) -> bool:
    return set(map(type, values)) == {dict}


def _lists_rows(value: Any) -> bool:
    """Objects, or lists that mix text and numbers as a row's cells do."""
    return isinstance(value, list) and any(
        isinstance(item, dict) or (isinstance(item, list) and {str, int} <= set(map(type, item)))
        for item in value
    )


def _is_mostly(kind: type, fields: _Object) -> bool:
    return 2 * list(map(type, fields.values())).count(kind) > len(fields) > 1


def _is_table(node: _Object, fields: _Object) -> bool:
    return _is_split(node) or _is_mostly(list, fields) or _is_mostly(dict, fields)


def _is_row(node: _Object, fields: _Object) -> bool:
    return len(fields) >= _FIELDS_OF_A_ROW and not _is_table(node, fields)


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
