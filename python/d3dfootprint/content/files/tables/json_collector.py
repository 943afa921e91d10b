"""Collects the rows of one JSON value, from its top two levels or from the paths that are given."""

from ...._inputs.api import flattened
from .json_objects import ObjectClassifier
from .json_tables import rows_of_table_object
from .json_values import Container, JsonList, JsonObject, all_objects, is_flat


class RowCollector:
    """Gathers rows as flat objects. Anything else in the place of a row is kept as it is."""

    def __init__(self, classifier: ObjectClassifier) -> None:
        self._classifier = classifier
        self.rows: JsonList = []
        #: Whether any rows came from a list or from an object that is a table.
        self.has_found_table = False
        #: The `id` of each object that was collected, as a row or as a table.
        self.collected_ids: set[int] = set()
        #: The `id` of each object that a path passed through on its way to the rows.
        self.ids_on_paths: set[int] = set()

    def collect_from_top(self, document: Container) -> None:
        """Collect a document that is a table, or else the tables that it holds beside metadata."""
        if isinstance(document, list) or self._is_row_or_table(document):
            self._collect(document)
            return
        has_collected = False
        for key, value in document.items():
            if isinstance(value, (dict, list)) and self._holds_rows(key, value):
                self._collect(value, key)
                has_collected = True
        if not has_collected:  # take it as a row, so that the error can list its keys
            self._collect(document)

    def collect_at_path(
        self, node: object, path: str, key: str = "", name_prefix: str = ""
    ) -> bool:
        """Collect what a path such as `levels.*.textures` leads to. Say whether it led anywhere.

        `node` lies under `key`. `name_prefix` comes from the nearest named object above it.
        """
        if not isinstance(node, (dict, list)):
            return False
        if path in ("", "."):
            self._collect(node, key, name_prefix)
            return True

        is_found = False
        if isinstance(node, list):
            for item in node:
                is_found |= self.collect_at_path(item, path, key, name_prefix)
            return is_found

        self.ids_on_paths.add(id(node))
        if "name" in node:
            name_prefix = f"{node['name']}/"
        for inner_key, value in node.items():
            for rest in self._paths_after(inner_key, path):
                is_found |= self.collect_at_path(value, rest, inner_key, name_prefix)
        return is_found

    def _paths_after(self, key: str, path: str) -> list[str]:
        """Return what is left of the path, for each way in which a key matches its start."""
        steps = [key]  # a key may have dots in it, so the path cannot simply be split
        if not self._classifier.is_struct(key):  # `*` skips a struct, which is part of its row
            steps.append("*")
        rests = []
        for step in steps:
            if path == step or path.startswith(f"{step}."):
                rests.append(path.removeprefix(step).removeprefix("."))
        return rests

    def _is_row_or_table(self, node: JsonObject) -> bool:
        classifier = self._classifier
        return (
            classifier.is_row(node) or classifier.is_table(node) or classifier.is_rows_by_name(node)
        )

    def _holds_rows(self, key: str, value: Container) -> bool:
        """Say whether a member of the top object is resources, and not metadata."""
        if isinstance(value, list):
            return any(map(_may_be_row, value))
        if self._classifier.is_rows_by_name(value):
            return True
        return self._classifier.looks_like_resources(key, value)

    def _collect(self, node: Container, key: str = "", name_prefix: str = "") -> None:
        """Collect a list of rows, a table, rows by name, or one row that is named after `key`."""
        if isinstance(node, list):
            self._collect_list(node)
        elif self._classifier.is_table(node):
            self._collect_table(node)
        elif all_objects(node.values()) and not self._classifier.is_row(node):
            self._collect_rows_by_name(node, name_prefix)
        else:
            self._collect_row(node, name_prefix + key)

    def _collect_list(self, items: JsonList) -> None:
        self.has_found_table = True
        for item in items:
            if isinstance(item, list) and not is_flat(item):
                self._collect_list(item)
            else:
                self._collect_row(item)

    def _collect_table(self, table: JsonObject) -> None:
        if id(table) in self.collected_ids:  # another path has led here already
            return
        self.collected_ids.add(id(table))
        self.has_found_table = True
        for row in rows_of_table_object(table, self._classifier.fields_of(table)):
            self.rows.append(flattened(row) if isinstance(row, dict) else row)

    def _collect_rows_by_name(self, rows: JsonObject, name_prefix: str) -> None:
        for name, row in rows.items():
            if isinstance(row, dict) and self._classifier.is_table(row):
                self._collect_table(row)
            else:
                self._collect_row(row, name_prefix + name)

    def _collect_row(self, row: object, default_name: str = "") -> None:
        if not isinstance(row, dict):
            self.rows.append(row)
            return
        if id(row) in self.collected_ids:  # another path has led here already
            return
        self.collected_ids.add(id(row))
        cells = row if is_flat(row) else flattened(row)
        if default_name:
            cells = {"name": default_name} | cells
        self.rows.append(cells)


def _may_be_row(item: object) -> bool:
    """A list that mixes text and numbers, such as ["depth", 8, 8], may be a row without titles."""
    if isinstance(item, list):
        return {str, int} <= set(map(type, item))
    return isinstance(item, dict)
