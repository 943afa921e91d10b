"""The rows of a JSON value, which must have one of the shapes that docs/files.md states.

We take rows only from the top two levels, or from where the `rows` option says. The rest of the
value is surveyed only so that what would change the total there can be refused.
"""

import collections
import itertools
import re
from collections.abc import Iterator
from typing import Any

from ...._inputs.api import (
    CUBE_FACES,
    FIELDS,
    MULTIPLIERS,
    find_number,
    flattened,
    is_cube_mark,
    is_own_output,
    simplify,
)
from ....enums import Format
from ...words import quoted
from ..found import UnreadableError
from ..options import ReadOptions
from .cells import Malformed
from .json_shapes import (
    CONTAINERS,
    JsonObject,
    are_objects,
    has_containers,
    is_columns,
    members,
    table_rows,
)

MAX_DEPTH = 100
TOO_NESTED = f"its lists and objects are nested deeper than the limit of {MAX_DEPTH} levels"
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
_MOST_PATHS_SHOWN = 8

KeyPath = tuple[str, ...]


class TooDeepError(UnreadableError):
    """There are resources outside the stated shapes. `paths` would read all the resources."""

    def __init__(self, paths: list[KeyPath]) -> None:
        alike = collections.defaultdict(list)
        for path in paths:
            alike[(len(path), path[-1:]) if len(paths) > _MOST_PATHS_SHOWN else path].append(path)
        merged = [
            [x[0] if len(set(x)) == 1 else "*" for x in zip(*same, strict=True)]
            for same in alike.values()
        ]
        self.paths = tuple(dict.fromkeys(".".join(x).removesuffix(".*") or "." for x in merged))
        options = " ".join(f"--rows {quoted(path)}" for path in self.paths)
        super().__init__(
            f"it has resources inside a row, or too deep for a table; to read them, give {options}"
        )


class JsonRows:
    """Reads the rows of each JSON value in one file."""

    def __init__(self, options: ReadOptions) -> None:
        self._field_of, self._is_struct = options.role_of, options.is_struct
        self._paths = options.rows
        #: The paths of the `rows` option that have led nowhere so far.
        self.unused_paths = set(options.rows)
        #: Whether any row has come from a list or from columns.
        self.has_table = False
        # For one value: the identities of the objects that were read, and of those that a path
        # passed through; where resources lie; and which of those places were not read.
        self._read: set[int] = set()
        self._passed: set[int] = set()
        self._places: dict[KeyPath, bool] = {}

    def of(self, value: Any) -> list[Any]:
        """Return the rows as flat objects. A row that is not an object is returned unchanged."""
        first = value[0] if isinstance(value, list) and value else value
        if self._paths and isinstance(first, dict) and is_own_output(first):
            self._paths, self.unused_paths = (), set()
        is_flat = isinstance(value, dict) and not has_containers(value.values())
        if type(value) not in CONTAINERS or (is_flat and not self._paths):
            return [value]
        if isinstance(value, list) and are_objects(value) and not self._paths:
            self.has_table = True
            if not has_containers(itertools.chain.from_iterable(map(dict.values, value))):
                return value
        self._read, self._passed, self._places = set(), set(), {}
        chosen = (row for path in self._paths for row in self._follow(value, path, path, ""))
        rows = list(chosen if self._paths else self._by_shape(value))
        doubts = list(self._survey(value, (), "", is_in_row=False, depth=0))
        unread = [path for path, is_unread in self._places.items() if is_unread]
        if unread and not self._paths:
            raise TooDeepError(list(self._places))
        for path in map(".".join, unread):
            reason = f"a row holds a resource; give --rows {quoted(path)} too, or exclude this name"
            doubts.append(Malformed(0, reason, {"name": path}))
        return rows + doubts

    def _by_shape(self, value: Any) -> Iterator[Any]:
        """Read a table, or else an object that holds tables beside metadata."""
        if isinstance(value, list) or self._is_row_or_columns(value) or self._is_by_name(value):
            return self._rows_in(value, "", "")
        groups = {key: each for key, each in value.items() if self._is_group(key, each)}
        if not groups:  # the message will then say which columns there are
            return self._rows_in(value, "", "")
        return (row for key, each in groups.items() for row in self._rows_in(each, key, ""))

    def _is_group(self, key: str, value: Any) -> bool:
        if isinstance(value, list):  # a list that mixes text and numbers may be a row too
            mixed = (type(x) is list and {str, int} <= set(map(type, x)) for x in value)
            return dict in map(type, value) or any(mixed)
        return isinstance(value, dict) and (
            self._is_by_name(value) or self._is_resource(key, value)
        )

    def _follow(self, node: Any, path: str, rest: str, name: str, key: str = "") -> Iterator[Any]:
        """Read where a path of the `rows` option leads. `*` is any key, and `.` is the top."""
        if rest in ("", ".") and type(node) in CONTAINERS:
            self.unused_paths.discard(path)
            yield from self._rows_in(node, key, name)
        elif isinstance(node, list):
            for item in node:
                yield from self._follow(item, path, rest, name, key)
        elif isinstance(node, dict):
            name = f"{node['name']}/" if "name" in node else name
            self._passed.add(id(node))
            for each, value in node.items():
                # A key may have a dot in it. A struct such as `Desc` is part of its own row.
                for step in (each,) if self._is_struct(each) else (each, "*"):
                    if f"{rest}.".startswith(f"{step}."):
                        yield from self._follow(value, path, rest[len(step) + 1 :], name, each)

    def _rows_in(self, value: Any, key: str, prefix: str) -> Iterator[Any]:
        if isinstance(value, list):
            self.has_table = True
            for item in value:
                yield from (
                    self._rows_in(item, "", "")
                    if isinstance(item, list) and has_containers(item)
                    else self._row(item, "")
                )
        elif is_columns(value, fields := self._fields(value)):
            if id(value) not in self._read:
                self._read.add(id(value))
                self.has_table = True
                yield from (
                    flattened(x) if type(x) is dict else x for x in table_rows(value, fields)
                )
        elif are_objects(value.values()) and not self._is_row(value, is_in_row=False):
            for name, row in value.items():
                yield from (
                    self._rows_in(row, name, prefix)
                    if is_columns(row, self._fields(row))
                    else self._row(row, prefix + name)
                )
        else:
            yield from self._row(value, prefix + key)

    def _row(self, row: Any, name: str) -> list[Any]:
        """Return the row, unless another path has led to it already."""
        if type(row) is not dict:
            return [row]
        if id(row) in self._read:
            return []
        self._read.add(id(row))
        row = flattened(row) if has_containers(row.values()) else row
        return [{"name": name} | row if name else row]

    def _survey(
        self, node: Any, path: KeyPath, name: str, is_in_row: bool, depth: int
    ) -> Iterator[Malformed]:
        """Note where resources lie. Yield each count of layers, faces or samples outside rows."""
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_NESTED)
        if isinstance(node, list):
            for item in node:
                is_known = path in self._places and id(item) in self._read
                if type(item) in CONTAINERS and (not is_known or has_containers(members(item))):
                    yield from self._survey(item, path, name, is_in_row, depth + 1)
            return
        is_read, is_by_name = id(node) in self._read, self._is_by_name(node)
        opened = self._opened(node)
        may_be_one = not is_by_name and (is_read or depth > 0)  # at the top, it would be metadata
        is_resource = may_be_one and self._is_resource("".join(path[-1:]), opened, is_in_row)
        if is_resource:  # with the `rows` option, only a resource inside a row is our concern
            is_missed = not is_read and (is_in_row or not self._paths)
            self._places[path] = self._places.get(path, False) or is_missed
        is_table = is_resource and is_columns(node, self._fields(node))
        is_ignored = bool(self._paths) and not (depth and id(node) in self._passed)
        is_outside = not (is_in_row or is_read or is_ignored)
        for key, value in opened.items():
            if is_outside and (self._multiplies(key, value) or self._lists_bare_cubes(key, value)):
                label = f"{node.get('name', name) or 'group'}:{key}"
                yield Malformed(0, f"{key!r} {_OUTSIDE_ROWS}", {"name": label})
            # The footprints in our own manifest have a size and a format, but are no resources.
            is_cells = (key == "footprints" and "format_name" in node) or (
                is_table and key in ("data", "schema")
            )
            if type(value) in CONTAINERS and not is_cells:
                is_inside = is_in_row or (is_read and (is_resource or bool(self._paths)))
                inner = (*path, "*" if is_by_name else key)
                yield from self._survey(value, inner, key, is_inside, depth + 1)

    def _lists_bare_cubes(self, key: str, value: Any) -> bool:
        """Say whether a list such as `cubemaps` has a row that says nothing about its faces."""
        if not isinstance(value, list) or not _CUBES_KEY.search(simplify(key)):
            return False
        rows = (self._opened(each) for each in value if isinstance(each, dict))
        return not all(any(self._multiplies(*cell) for cell in row.items()) for row in rows)

    def _multiplies(self, key: str, cell: Any) -> bool:
        """Say whether a cell would make a resource larger, as `"layers": 8` does."""
        if (field := self._field_of(key)) not in MULTIPLIERS:
            return not isinstance(cell, list) and is_cube_mark(
                "type" if field == "dimension" else key, cell
            )
        number = FIELDS[field].number(cell)
        if field == "faces":  # a mesh has faces too, but rarely 6
            return number == CUBE_FACES
        return number == 1 if field == "is_cube" else number > 1

    def _opened(self, node: JsonObject) -> JsonObject:
        """Replace a struct such as `Desc` with its members."""
        opened: JsonObject = {}
        for key, value in node.items():
            inner = type(value) is dict and self._is_struct(key) and flattened(value, f"{key}.")
            opened |= inner if inner and any(map(self._field_of, inner)) else {key: value}
        return opened

    def _fields(self, node: JsonObject) -> JsonObject:
        """Pick the members that are fields. A nested row is not one, even if it is `depth`."""

        def is_cell_or_column(value: Any) -> bool:
            if isinstance(value, dict) and "width" in map(self._field_of, value):
                return False
            return type(value) not in CONTAINERS or not has_containers(members(value))

        return {k: v for k, v in node.items() if self._field_of(k) and is_cell_or_column(v)}

    def _is_row(self, node: JsonObject, is_in_row: bool) -> bool:
        """Say whether the fields make a row. A nested object needs more, as it may be one mip."""
        roles = set(map(self._field_of, self._fields(self._opened(node))))
        if is_in_row:
            return "width" in roles and not roles.isdisjoint(["format", "dimension", "mip_levels"])
        return "width" in roles or len(roles) > 2

    def _is_row_or_columns(self, node: JsonObject) -> bool:
        return self._is_row(node, is_in_row=False) or is_columns(node, self._fields(node))

    def _is_by_name(self, node: JsonObject) -> bool:
        """Say whether an object is rows by name. A member with no fields is then a bad row."""
        if not are_objects(node.values()) or self._is_row_or_columns(node):
            return False
        return any(self._is_row(each, is_in_row=False) for each in node.values())

    def _is_resource(self, key: str, node: JsonObject, is_in_row: bool = False) -> bool:
        """Say whether an object is a row or a table, or is so like one that it must be named."""
        fields = self._fields(self._opened(node))
        if self._is_row(node, is_in_row) or (
            is_columns(node, fields) and not (is_in_row and fields)
        ):
            return True
        if is_in_row:  # there, such a key may only say where the row's own bytes are
            return bool(_RESOURCE_KEY.search(key)) and "width" in map(self._field_of, fields)
        formats = (str(cell) for each, cell in fields.items() if self._field_of(each) == "format")
        has_format = any(each[:1].isalpha() and find_number(Format, each) for each in formats)
        keys = set(map(simplify, node))
        has_size = "bytewidth" in keys or any(map(keys.issuperset, SIDE_PAIRS))
        is_named = bool(node and _RESOURCE_KEY.search(key)) and not any(
            type(each) is list and has_containers(each) for each in node.values()
        )
        return len(fields) > 1 or has_format or has_size or is_named
