"""Reads a JSON object that is a whole table.

It has one of these forms, which pandas writes too:

- columns as lists: `{"width": [8, 16], "height": [8, 16]}`
- columns by index: `{"width": {"rock": 8}, "height": {"rock": 8}}`
- split: `{"columns": ["width", "height"], "data": [[8, 8]], "index": ["rock"]}`
- with a schema: `{"schema": {"fields": [...]}, "data": [{"width": 8, "height": 8}]}`

In each function, `fields` is those of the object's members whose keys are fields.
"""

import itertools

from ..found import UnreadableError
from .json_values import JsonFault, JsonList, JsonObject, dict_without_repeats, is_flat


def is_table_object(node: JsonObject, fields: JsonObject) -> bool:
    """Say whether an object has one of the four forms."""
    if _data_of(node) is not None:
        return True
    return _are_mostly(list, fields) or _are_mostly(dict, fields)


def rows_of_table_object(table: JsonObject, fields: JsonObject) -> JsonList:
    """Return the rows of an object that has one of the four forms."""
    data = _data_of(table)
    if data is not None:
        titles = table.get("columns")
        if isinstance(titles, list):
            return _rows_of_split_form(titles, data, table.get("index"))
        return data
    if _are_mostly(list, fields):
        return _rows_of_lists(table, fields)
    return _rows_by_index(table, fields)


def _data_of(node: JsonObject) -> JsonList | None:
    """Return the `data` of the split form or the form with a schema, or None for any other."""
    data = node.get("data")
    if not isinstance(data, list):
        return None
    titles = node.get("columns")
    if isinstance(titles, list) and is_flat(titles):
        return data
    schema = node.get("schema")
    if isinstance(schema, dict) and "fields" in schema:
        return data
    return None


def _are_mostly(kind: type, fields: JsonObject) -> bool:
    """Say whether there are several fields, and more than half have values of this type."""
    if len(fields) < 2:
        return False
    count = list(map(type, fields.values())).count(kind)
    return 2 * count > len(fields)


def _rows_of_split_form(title_cells: JsonList, data: JsonList, index: object) -> JsonList:
    titles = list(dict_without_repeats([(str(title), None) for title in title_cells]))
    rows: JsonList = []
    for cells in data:
        if not isinstance(cells, list):
            rows.append(cells)
        elif len(cells) == len(titles):
            rows.append(dict(zip(titles, cells, strict=True)))
        else:
            rows.append(JsonFault(f"it does not have the table's {len(titles)} cells"))

    # An index of text gives the rows' names. An index of numbers only counts them.
    if isinstance(index, list):
        for row, label in zip(rows, index, strict=False):
            if isinstance(row, dict) and isinstance(label, str) and not label.isdigit():
                row.setdefault("name", label)
    return rows


def _rows_of_lists(table: JsonObject, fields: JsonObject) -> JsonList:
    """A field that is not a list has the same value in every row."""
    columns = {title: cells for title, cells in table.items() if isinstance(cells, list)}
    constants = {title: value for title, value in fields.items() if title not in columns}
    if len(set(map(len, columns.values()))) > 1:
        raise UnreadableError("the file's columns have different lengths")
    rows = zip(*columns.values(), strict=True)
    return [constants | dict(zip(columns, cells, strict=True)) for cells in rows]


def _rows_by_index(table: JsonObject, fields: JsonObject) -> JsonList:
    """A field that is not an object has the same value in every row."""
    columns = {title: cells for title, cells in table.items() if isinstance(cells, dict)}
    constants = {title: value for title, value in fields.items() if title not in columns}
    labels = dict.fromkeys(itertools.chain.from_iterable(columns.values()))
    labels_are_names = not all(map(str.isdigit, labels))
    rows: JsonList = []
    for label in labels:
        row = constants | {title: cells.get(label) for title, cells in columns.items()}
        if labels_are_names:
            row = {"name": label} | row
        rows.append(row)
    return rows
