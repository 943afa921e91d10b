"""Finds every row in a JSON value, whatever its shape.

The same rules hold at any depth. A list that contains a resource is a list of rows. An object whose
members are resources is a set of rows by name. Any other member is a cell, or metadata.
"""

import collections
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from .._columns.tables import flattened, simplify
from .._names import find_number
from ..enums import Format
from .catalog import UnreadableError
from .options import ReadOptions

JsonObject = dict[str, Any]
_CONTAINERS = {dict, list}
# These are not fields, but an object that has such a pair is a resource and must not be skipped.
_SIDE_PAIRS = [{"w", "h"}, {"sizex", "sizey"}, {"resx", "resy"}, {"pixelwidth", "pixelheight"}]


class RowFinder:
    """Finds the rows in JSON values, using the column choices in `options`."""

    def __init__(self, options: ReadOptions) -> None:
        self._field_of, self._is_struct = options.role_of, options.is_struct

    def rows(
        self, node: Any, name: str = "", is_top: bool = False, is_in_row: bool = False
    ) -> Iterator[Any]:
        """Yield each row as a flat object. A row that is not an object is yielded unchanged."""
        if isinstance(node, list) and (is_top or _has_containers(node)):
            for item in node:
                yield from self.rows(item, is_in_row=is_in_row)
        elif not isinstance(node, dict):
            yield node
        elif not _has_containers(node.values()):
            yield {"name": name} | node if name else node
        elif self._is_plain(node := self._opened(node)):
            yield flattened({"name": name} | node if name else node)
        else:
            yield from self._rows_of_object(node, name, is_top, is_in_row)

    def _is_plain(self, node: JsonObject) -> bool:
        """Say whether a row's lists and objects are all shallow, and contain no field."""
        return not _are_objects(node.values()) and not any(
            self._field_of(key)
            or _has_containers(_members(value))
            or (isinstance(value, dict) and any(map(self._field_of, value)))
            for key, value in node.items()
            if type(value) in _CONTAINERS
        )

    def _rows_of_object(
        self, node: JsonObject, name: str, is_top: bool, is_in_row: bool
    ) -> Iterator[Any]:
        fields = self._fields(node)
        is_table = _is_split(node) or _is_mostly(list, fields) or _is_mostly(dict, fields)
        is_row = is_table or self._is_row(fields, is_in_row)
        is_by_name = not is_row and self._lists_rows_by_name(node, is_in_row)
        is_in_row |= is_row
        own: JsonObject = {}
        nested: JsonObject = {}
        for key, value in node.items():
            is_cell = type(value) not in _CONTAINERS or key in fields
            is_nested = not (is_cell or (key == "data" and _is_split(node))) and (
                is_by_name
                or (is_top and not is_row and _is_group(value))
                or self._holds_rows(value, is_in_row)
            )
            (nested if is_nested else own)[key] = value
        if is_table:
            yield from self.rows(_table_rows(own, fields), is_top=True)
        elif is_row or not nested:
            yield ({"name": name} if name else {}) | flattened(own)
        prefix = f"{own['name']}/" if "name" in own and not is_top else ""
        for key, value in nested.items():
            yield from self.rows(value, prefix + key, is_in_row=is_in_row)

    def _opened(self, node: JsonObject) -> JsonObject:
        """Replace a struct such as `Desc` with its members."""
        opened: JsonObject = {}
        for key, value in node.items():
            members = type(value) is dict and self._is_struct(key) and flattened(value, f"{key}.")
            if members and any(map(self._field_of, members)):
                opened |= members
            else:
                opened[key] = value
        return opened

    def _fields(self, node: JsonObject) -> JsonObject:
        """Pick the members that are fields. A nested row is not one, even if it is `depth`."""

        def is_cell_or_column(value: Any) -> bool:
            if isinstance(value, dict) and "width" in map(self._field_of, value):
                return False
            return type(value) not in _CONTAINERS or not _has_containers(_members(value))

        return {k: v for k, v in node.items() if self._field_of(k) and is_cell_or_column(v)}

    def _is_row(self, fields: JsonObject, is_in_row: bool) -> bool:
        """Say whether the fields make a row. A nested object needs more, as it may be one mip."""
        roles = set(map(self._field_of, fields))
        if is_in_row:
            return "width" in roles and not roles.isdisjoint(["format", "dimension", "mip_levels"])
        return "width" in roles or len(roles) > 2

    def _holds_rows(self, value: Any, is_in_row: bool) -> bool:
        if isinstance(value, dict):
            fields = self._fields(self._opened(value))
            formats = (str(cell) for key, cell in fields.items() if self._field_of(key) == "format")
            if _is_split(value) or self._is_row(fields, is_in_row):
                return True
            is_named = (each[:1].isalpha() and find_number(Format, each) for each in formats)
            has_sides = any(pair <= set(map(simplify, value)) for pair in _SIDE_PAIRS)
            if not is_in_row and (len(fields) > 1 or any(is_named) or has_sides):
                return True
        inner = (each for each in _members(value) if type(each) in _CONTAINERS)
        return any(self._holds_rows(each, is_in_row) for each in inner)

    def _lists_rows_by_name(self, node: JsonObject, is_in_row: bool) -> bool:
        """Say whether every member is a row. A member with no fields is then a bad row."""
        return _are_objects(node.values()) and (
            any(self._is_row(self._fields(self._opened(each)), is_in_row) for each in node.values())
            or not self._holds_rows(node, is_in_row)
        )


def without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    """Make a dict, but refuse a repeated key instead of silently keeping its last value."""
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = collections.Counter(key for key, _ in pairs).most_common(1)
        raise UnreadableError(f"an object has the key {key!r} more than once")
    return found


def _members(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value


def _has_containers(values: Iterable[Any]) -> bool:
    return not _CONTAINERS.isdisjoint(map(type, values))


def _are_objects(values: Iterable[Any]) -> bool:
    return set(map(type, values)) == {dict}


def _is_group(value: Any) -> bool:
    """Say whether a value looks like rows: objects, or lists that mix text and numbers."""
    if isinstance(value, dict):
        return _are_objects(value.values())
    return any(
        isinstance(item, dict) or (isinstance(item, list) and {str, int} <= set(map(type, item)))
        for item in value
    )


def _is_mostly(kind: type, fields: JsonObject) -> bool:
    return 2 * list(map(type, fields.values())).count(kind) > len(fields) > 1


def _is_split(node: JsonObject) -> bool:
    titles, rows = node.get("columns"), node.get("data")
    return isinstance(titles, list) and isinstance(rows, list) and not _has_containers(titles)


def _table_rows(table: JsonObject, fields: JsonObject) -> list[Any]:
    """Make rows from pandas' "split" form, from columns as lists, or from columns by index."""
    if _is_split(table):
        titles = without_repeats([(str(title), None) for title in table["columns"]])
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
