"""How the output of `analyze` records problems, so that its rows are never taken for everything.

Parquet lists them in its metadata. Any other format has a row for each, which is told by its
dimension. Its format is the cause, and its width is how many files or rows it stands for.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...._inputs.api import parse_integer
from ...arrow_columns import as_text, text_array, to_arrow
from ..found import Problem

#: What tells an entry in the manifest of `pack`, which describes textures but is no table of them.
MANIFEST_KEYS = {"source", "format_name", "footprints"}
_METADATA_KEY = b"d3dfootprint.unreadable"
_UNREADABLE, _HIDES_NAMES = "UNREADABLE", "HIDES_NAMES"


def as_metadata(problems: Sequence[Problem], schema: Any) -> Any:
    """Return a table with no rows, whose metadata records the problems."""
    listed = [[each.name, each.message, each.count] for each in problems]
    hiding = [at for at, each in enumerate(problems) if each.hides_names]
    record = json.dumps({"problems": listed, "hides_names": bool(hiding), "hiding": hiding})
    return schema.empty_table().replace_schema_metadata({_METADATA_KEY: record} if listed else None)


def in_metadata(path: str, name: str) -> list[Problem]:
    """Return the problems that a Parquet file records."""
    import pyarrow.parquet

    with pa.OSFile(os.fsencode(path)) as file:
        text = (pyarrow.parquet.read_metadata(file).metadata or {}).get(_METADATA_KEY)
    try:
        record: Any = json.loads(text) if text else {"problems": [], "hides_names": False}
        listed = record["problems"]
        # Version 0.2.0 says only whether any of them hides names.
        hiding = set(record.get("hiding", range(len(listed) * bool(record["hides_names"]))))
        return [
            Problem(str(name), str(message), max(1, int(count)), at in hiding)
            for at, (name, message, count) in enumerate(listed)
        ]
    except (ValueError, TypeError, KeyError, OverflowError):
        return [Problem(name, "its list of unreadable resources is damaged", hides_names=True)]


def as_rows(problems: Sequence[Problem], schema: Any) -> Any:
    """Return a row for each problem. Its other numbers are 0, as for an invalid resource."""
    texts = {
        "name": [each.name for each in problems],
        "dimension": [_UNREADABLE for _ in problems],
        "width": [str(each.count) for each in problems],
        "format": [each.message for each in problems],
        "flags": [_HIDES_NAMES if each.hides_names else "NONE" for each in problems],
    }

    def column(field: Any) -> Any:
        if field.name in texts:
            return text_array(texts[field.name]).cast(field.type)
        if pa.types.is_integer(field.type) or pa.types.is_boolean(field.type):
            return pa.array(np.zeros(len(problems), np.int8)).cast(field.type)
        return pa.nulls(len(problems), field.type)

    return pa.table(list(map(column, schema)), schema=schema)


def in_rows(columns: Mapping[str, Any], names: Any, bad_rows: Any) -> Iterator[tuple[int, Problem]]:
    """Find the rows that `as_rows` wrote, among those that are not descriptors."""
    titles = ("dimension", "width", "format", "flags")
    if len(bad_rows) and columns.keys() >= set(titles):
        cells = [as_text(to_arrow(columns[title].take(bad_rows))).to_pylist() for title in titles]
        rows = zip(bad_rows.tolist(), names.take(bad_rows).to_pylist(), *cells, strict=True)
        for row, name, dimension, width, message, flags in rows:
            if dimension == _UNREADABLE:
                count = max(1, parse_integer(width or "") or 1)
                yield row, Problem(name, message or "", count, flags != "NONE")
