"""Says what a JSON object is, from its keys: a row, a table, rows by name, or something else."""

import functools
import re

from ...._inputs.api import cell_multiplies_size, flattened, is_format_name, simplify
from ..options import ReadOptions
from .json_tables import is_table_object
from .json_values import JsonObject, all_objects, is_flat

#: These are not fields, but whatever has such a pair is a resource and must not be skipped.
SIZE_KEY_PAIRS = [("w", "h"), ("sizex", "sizey"), ("resx", "resy"), ("pixelwidth", "pixelheight")]
# A key such as `buffers` or `depthTarget` says that its objects are resources, whatever they hold.
_RESOURCE_KEY = re.compile(
    r"(buffers?|textures|targets|(render|depth|colou?r)_?target)$", re.IGNORECASE
)


class ObjectClassifier:
    """Classifies objects. Which keys are fields depends on the user's `columns` option."""

    def __init__(self, options: ReadOptions) -> None:
        # Rows' names can be keys, so there may be far more keys than the usual cache holds.
        self._role_of = functools.cache(options.role_of)
        #: Says whether a key such as `Desc` holds fields of the row around it.
        self.is_struct = options.is_struct

    def with_flat_structs(self, node: JsonObject) -> JsonObject:
        """Replace each struct such as `Desc` with its members, under keys like `Desc.Width`."""
        result: JsonObject = {}
        for key, value in node.items():
            if isinstance(value, dict) and self.is_struct(key):
                members = flattened(value, f"{key}.")
                if any(map(self._role_of, members)):
                    result |= members
                    continue
            result[key] = value
        return result

    def fields_of(self, node: JsonObject) -> JsonObject:
        """Pick the members that are fields. A nested row is not one, even under the key `depth`."""
        return {
            key: value
            for key, value in node.items()
            if self._role_of(key) and self._is_cell_or_column(value)
        }

    def _is_cell_or_column(self, value: object) -> bool:
        if isinstance(value, dict):
            return "width" not in map(self._role_of, value) and is_flat(value)
        if isinstance(value, list):
            return is_flat(value)
        return True

    def is_row(self, node: JsonObject) -> bool:
        """Say whether an object has a width, or at least three other fields."""
        fields = self.fields_of(self.with_flat_structs(node))
        roles = set(map(self._role_of, fields))
        return "width" in roles or len(roles) >= 3

    def is_table(self, node: JsonObject) -> bool:
        """Say whether an object is a whole table, such as `{"width": [8, 16], ...}`."""
        return is_table_object(node, self.fields_of(node))

    def is_rows_by_name(self, node: JsonObject) -> bool:
        """Say whether an object is like `{"rock": {"width": 8, ...}, "sky": {...}}`.

        One row is enough. Any member that is not a row will then be reported as a bad one.
        """
        if not all_objects(node.values()) or self.is_row(node) or self.is_table(node):
            return False
        return any(isinstance(value, dict) and self.is_row(value) for value in node.values())

    def looks_like_resources(self, key: str, node: JsonObject) -> bool:
        """Say whether an object is a row or a table, or is so like one that we must not skip it.

        The object lies under `key`, and outside any row.
        """
        fields = self.fields_of(self.with_flat_structs(node))
        if len(fields) > 1 or "width" in map(self._role_of, fields):
            return True
        if is_table_object(node, fields) or self._names_a_format(fields) or _has_size_keys(node):
            return True
        if not node or not _RESOURCE_KEY.search(key):
            return False
        # An object that holds lists of rows is only a wrapper around them.
        return all(is_flat(value) for value in node.values() if isinstance(value, list))

    def looks_like_resources_inside_row(self, key: str, node: JsonObject) -> bool:
        """The same for an object inside a row. That needs more, as it may describe just one mip."""
        fields = self.fields_of(self.with_flat_structs(node))
        if not fields:
            return is_table_object(node, fields)
        roles = set(map(self._role_of, fields))
        if "width" not in roles:
            return False
        if roles & {"format", "dimension", "mip_levels"}:
            return True
        return bool(_RESOURCE_KEY.search(key))

    def multiplies_size(self, key: str, value: object) -> bool:
        """Say whether a member would make a resource larger, as `"layers": 8` does."""
        return cell_multiplies_size(key, self._role_of(key), value)

    def _names_a_format(self, fields: JsonObject) -> bool:
        texts = [str(value) for key, value in fields.items() if self._role_of(key) == "format"]
        return any(text[:1].isalpha() and is_format_name(text) for text in texts)


def _has_size_keys(node: JsonObject) -> bool:
    keys = set(map(simplify, node))
    return "bytewidth" in keys or any(keys.issuperset(pair) for pair in SIZE_KEY_PAIRS)
