"""Goes through a whole JSON value after its rows are collected, to find what they would miss.

Two things would make the total too small: a resource that was not collected, and a member such as
`"layers": 8` that lies outside the rows but may apply to them. Nothing here adds a row.
"""

import re
from typing import NamedTuple

from ...._inputs.api import simplify
from ..found import UnreadableError
from .json_collector import RowCollector
from .json_objects import ObjectClassifier
from .json_values import Container, JsonFault, JsonList, JsonObject, is_flat

MAX_DEPTH = 100
TOO_NESTED = f"its lists and objects are nested deeper than the limit of {MAX_DEPTH} levels"

# A plain `cube` is not enough, as that may be the name of a mesh.
_CUBE_MAPS_KEY = re.compile("(cubemap|cubetexture|texturecube)(array)?s?$")
_MAY_APPLY_TO_ROWS = (
    "may multiply the sizes of resources that do not say so; say it in each of them, or exclude "
    "this name if it means something else"
)

#: The keys that lead to a value. Lists add nothing to it, and a row's name is written as `*`.
KeyPath = tuple[str, ...]


class _Position(NamedTuple):
    """Where a value lies in its document."""

    path: KeyPath = ()
    #: The nearest key above it, even if that is a row's name.
    key: str = ""
    #: How many lists and objects are around it.
    depth: int = 0
    is_inside_row: bool = False
    is_list_item: bool = False


class JsonSurvey:
    """Surveys one value. `has_paths` says that the user chose its rows, with the `rows` option."""

    def __init__(
        self, classifier: ObjectClassifier, collector: RowCollector, has_paths: bool
    ) -> None:
        self._classifier = classifier
        self._collected_ids = collector.collected_ids
        self._ids_on_paths = collector.ids_on_paths
        self._has_paths = has_paths
        #: Every path at which there are resources, in the order of the file. The values are unused.
        self.resource_paths: dict[KeyPath, None] = {}
        #: Those of the paths at which a resource should have been collected, but was not.
        self.missed_paths: set[KeyPath] = set()
        #: A fault for each member outside the rows that may make them larger.
        self.faults: list[JsonFault] = []
        #: Whether some list has an item like `{"rock": {"width": 8, ...}}`.
        self.has_rows_by_name_in_list = False

    def run(self, document: Container) -> None:
        """Fill in the attributes."""
        self._visit(document, _Position())

    def _visit(self, node: Container, position: _Position) -> None:
        if position.depth > MAX_DEPTH:
            raise UnreadableError(TOO_NESTED)
        if isinstance(node, list):
            self._visit_list(node, position)
        else:
            self._visit_object(node, position)

    def _visit_list(self, items: JsonList, position: _Position) -> None:
        path = position.path
        item_position = position._replace(depth=position.depth + 1, is_list_item=True)
        for item in items:
            if not isinstance(item, (dict, list)):
                continue
            # Most items are plain rows beside one that we have seen, and so tell us nothing new.
            if path in self.resource_paths and id(item) in self._collected_ids and is_flat(item):
                continue
            self._visit(item, item_position)

    def _visit_object(self, node: JsonObject, position: _Position) -> None:
        is_collected = id(node) in self._collected_ids
        is_rows_by_name = self._classifier.is_rows_by_name(node)
        if is_rows_by_name and position.is_list_item:
            self.has_rows_by_name_in_list = True
        members = self._classifier.with_flat_structs(node)

        is_metadata = position.depth == 0 and not is_collected
        is_resource = False
        if not is_rows_by_name and not is_metadata:
            is_resource = self._looks_like_resources(members, position)
        if is_resource:
            self._note_resource(position, is_collected)

        is_row = is_collected and (is_resource or self._has_paths)
        may_apply_to_rows = not is_collected and self._may_surround_rows(node, position)
        for key, value in members.items():
            if may_apply_to_rows and self._may_enlarge_rows(key, value):
                self._note_fault(node, key, position)
            if isinstance(value, (dict, list)) and not self._is_skipped(node, key, is_resource):
                inner_position = _Position(
                    path=(*position.path, "*" if is_rows_by_name else key),
                    key=key,
                    depth=position.depth + 1,
                    is_inside_row=position.is_inside_row or is_row,
                )
                self._visit(value, inner_position)

    def _looks_like_resources(self, node: JsonObject, position: _Position) -> bool:
        key = position.path[-1] if position.path else ""
        if position.is_inside_row:
            return self._classifier.looks_like_resources_inside_row(key, node)
        return self._classifier.looks_like_resources(key, node)

    def _note_resource(self, position: _Position, is_collected: bool) -> None:
        self.resource_paths[position.path] = None
        # A user who gives paths has chosen to ignore the rest of the file, but not a part of a row.
        is_ignored = self._has_paths and not position.is_inside_row
        if not is_collected and not is_ignored:
            self.missed_paths.add(position.path)

    def _note_fault(self, node: JsonObject, key: str, position: _Position) -> None:
        owner = node.get("name", position.key) or "group"
        reason = f"{key!r} {_MAY_APPLY_TO_ROWS}"
        self.faults.append(JsonFault(reason, f"{owner}:{key}", options=("exclude",)))

    def _may_surround_rows(self, node: JsonObject, position: _Position) -> bool:
        """Say whether the members of an object that is not a row could be meant for rows."""
        if position.is_inside_row:
            return False
        if self._has_paths:
            return position.depth > 0 and id(node) in self._ids_on_paths
        return True

    def _may_enlarge_rows(self, key: str, value: object) -> bool:
        """Spot a member like `"layers": 8`, or a list like `cubemaps` whose rows give no faces."""
        if self._classifier.multiplies_size(key, value):
            return True
        if not isinstance(value, list) or not _CUBE_MAPS_KEY.search(simplify(key)):
            return False
        return not all(self._gives_multiplier(row) for row in value if isinstance(row, dict))

    def _gives_multiplier(self, row: JsonObject) -> bool:
        members = self._classifier.with_flat_structs(row)
        return any(self._classifier.multiplies_size(key, value) for key, value in members.items())

    def _is_skipped(self, node: JsonObject, key: str, is_resource: bool) -> bool:
        """Say whether a member could be mistaken for further resources, though it holds none."""
        if key == "footprints":  # in the manifest of `pack`, these have a size and a format
            return "format_name" in node
        if key in ("data", "schema"):  # these are the parts of a table as pandas writes it
            return is_resource and self._classifier.is_table(node)
        return False
