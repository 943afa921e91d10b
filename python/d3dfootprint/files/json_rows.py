"""Finds every row in a JSON value, whatever its shape.

The same rules hold at any depth. A list that contains a resource is a list of rows. An object whose
members are resources is a set of rows by name. Any other member is a cell, or metadata.
"""

import re
from collections.abc import Iterator
from typing import Any

from .._columns.cubes import is_cube_mark
from .._columns.descs import FIELDS, MULTIPLIERS
from .._columns.slices import CUBE_FACES
from .._columns.tables import flattened, simplify
from .._names import find_number
from ..enums import Format
from .json_shapes import (
    CONTAINERS,
    JsonObject,
    are_objects,
    has_containers,
    is_group,
    is_mostly,
    is_split,
    members,
    table_rows,
)
from .options import ReadOptions
from .rows import Malformed

#: These are not fields, but whatever has such a pair is a resource and must not be skipped.
SIDE_PAIRS = [("w", "h"), ("sizex", "sizey"), ("resx", "resy"), ("pixelwidth", "pixelheight")]
# A key such as `buffers` or `depthTarget` says that its objects are resources, whatever they hold.
_RESOURCE_KEY = re.compile(
    r"(buffers?|textures|targets|(render|depth|colou?r)_?target)$", re.IGNORECASE
)
# A plain `cube` is not enough, as that may be the name of a mesh.
_CUBES_KEY = re.compile("(cubemap|cubetexture|texturecube)(array)?s?$")
_OUTSIDE_ROWS = (
    "may multiply the sizes of resources that do not say so; say it in each of them, or exclude "
    "this name if it means something else"
)


class RowFinder:
    """Finds the rows in JSON values, using the column choices in `options`."""

    def __init__(self, options: ReadOptions) -> None:
        self._field_of, self._is_struct = options.role_of, options.is_struct

    def rows(
        self, node: Any, name: str = "", is_top: bool = False, is_in_row: bool = False
    ) -> Iterator[Any]:
        """Yield each row as a flat object. A row that is not an object is yielded unchanged."""
        if isinstance(node, list) and (is_top or has_containers(node)):
            for item in node:
                yield from self.rows(item, is_in_row=is_in_row)
        elif not isinstance(node, dict):
            yield node
        elif not has_containers(node.values()):
            yield {"name": name} | node if name else node
        elif self._is_plain(node := self._opened(node)):
            yield flattened({"name": name} | node if name else node)
        else:
            yield from self._rows_of_object(node, name, is_top, is_in_row)

    def _is_plain(self, node: JsonObject) -> bool:
        """Say whether a row's lists and objects are all shallow, and contain no field."""
        return not are_objects(node.values()) and not any(
            self._field_of(key)
            or has_containers(members(value))
            or (isinstance(value, dict) and any(map(self._field_of, value)))
            for key, value in node.items()
            if type(value) in CONTAINERS
        )

    def _rows_of_object(
        self, node: JsonObject, name: str, is_top: bool, is_in_row: bool
    ) -> Iterator[Any]:
        fields = self._fields(node)
        is_table = is_split(node) or is_mostly(list, fields) or is_mostly(dict, fields)
        is_row = is_table or self._is_row(fields, is_in_row)
        is_by_name = not is_row and self._lists_rows_by_name(node, is_in_row)
        is_in_row |= is_row
        own: JsonObject = {}
        nested: JsonObject = {}
        for key, value in node.items():
            is_cell = type(value) not in CONTAINERS or key in fields
            is_nested = not (is_cell or (key == "data" and is_split(node))) and (
                is_by_name
                or (is_top and not is_row and is_group(value))
                or self._holds_rows(value, is_in_row, key)
            )
            (nested if is_nested else own)[key] = value
        if is_table:
            yield from self.rows(table_rows(own, fields), is_top=True)
        elif is_row or not nested:
            yield ({"name": name} if name else {}) | flattened(own)
        doubts = [key for key, value in nested.items() if self._lists_bare_cubes(key, value)]
        if nested and not is_row:
            doubts += [key for key, cell in own.items() if self._multiplies(key, cell)]
        for key in doubts:
            label = f"{own.get('name', name) or 'group'}:{key}"
            yield Malformed(0, f"{key!r} {_OUTSIDE_ROWS}", {"name": label})
        prefix = f"{own['name']}/" if "name" in own and not is_top else ""
        for key, value in nested.items():
            yield from self.rows(value, prefix + key, is_in_row=is_in_row)

    def _lists_bare_cubes(self, key: str, value: Any) -> bool:
        """Say whether a list such as `cubemaps` has a row that says nothing about its faces."""
        if not isinstance(value, list) or not _CUBES_KEY.search(simplify(key)):
            return False
        rows = (self._opened(each) for each in value if isinstance(each, dict))
        return not all(any(self._multiplies(*cell) for cell in row.items()) for row in rows)

    def _multiplies(self, key: str, cell: Any) -> bool:
        """Say whether a cell would make a resource larger, as `"layers": 8` does."""
        if (field := self._field_of(key)) not in MULTIPLIERS:
            return is_cube_mark("type" if field == "dimension" else key, cell)
        number = FIELDS[field].number(cell)
        if field == "faces":  # a mesh has faces too, but rarely 6
            return number == CUBE_FACES
        return number == 1 if field == "is_cube" else number > 1

    def _opened(self, node: JsonObject) -> JsonObject:
        """Replace a struct such as `Desc` with its members."""
        opened: JsonObject = {}
        for key, value in node.items():
            inner = type(value) is dict and self._is_struct(key) and flattened(value, f"{key}.")
            if inner and any(map(self._field_of, inner)):
                opened |= inner
            else:
                opened[key] = value
        return opened

    def _fields(self, node: JsonObject) -> JsonObject:
        """Pick the members that are fields. A nested row is not one, even if it is `depth`."""

        def is_cell_or_column(value: Any) -> bool:
            if isinstance(value, dict) and "width" in map(self._field_of, value):
                return False
            return type(value) not in CONTAINERS or not has_containers(members(value))

        return {k: v for k, v in node.items() if self._field_of(k) and is_cell_or_column(v)}

    def _is_row(self, fields: JsonObject, is_in_row: bool) -> bool:
        """Say whether the fields make a row. A nested object needs more, as it may be one mip."""
        roles = set(map(self._field_of, fields))
        if is_in_row:
            return "width" in roles and not roles.isdisjoint(["format", "dimension", "mip_levels"])
        return "width" in roles or len(roles) > 2

    def _holds_rows(self, value: Any, is_in_row: bool, key: str = "") -> bool:
        if _RESOURCE_KEY.search(key):
            listed = [value] if isinstance(value, dict) else value
            objects = (each for each in listed if isinstance(each, dict) and each)
            # Inside a row, such an object may only say where the row's own bytes are.
            if any(not is_in_row or "width" in map(self._field_of, each) for each in objects):
                return True
        if isinstance(value, dict) and self._is_resource(value, is_in_row):
            return True
        items = value.items() if isinstance(value, dict) else (("", each) for each in value)
        return any(self._holds_rows(v, is_in_row, k) for k, v in items if type(v) in CONTAINERS)

    def _is_resource(self, node: JsonObject, is_in_row: bool) -> bool:
        """Say whether an object is a row, or is enough like one that it must be named."""
        fields = self._fields(self._opened(node))
        if is_split(node) or self._is_row(fields, is_in_row):
            return True
        formats = (str(cell) for key, cell in fields.items() if self._field_of(key) == "format")
        is_named = (each[:1].isalpha() and find_number(Format, each) for each in formats)
        keys = set(map(simplify, node))
        has_size = "bytewidth" in keys or any(map(keys.issuperset, SIDE_PAIRS))
        return not is_in_row and (len(fields) > 1 or any(is_named) or has_size)

    def _lists_rows_by_name(self, node: JsonObject, is_in_row: bool) -> bool:
        """Say whether every member is a row. A member with no fields is then a bad row."""
        return are_objects(node.values()) and (
            any(self._is_row(self._fields(self._opened(each)), is_in_row) for each in node.values())
            or not self._holds_rows(node, is_in_row)
        )
