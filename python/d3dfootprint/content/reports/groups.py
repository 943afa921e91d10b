"""The `by` option: the column that a name means, and each row's value in it."""

from typing import Any

import pyarrow as pa

from ..._inputs.api import ENUM_FIELDS, simplify
from ...arrow import name_column
from ...device import Device
from ...dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names
from ..arrow_columns import as_text, to_arrow
from ..files.found import Rows
from .sizing import sized
from .sources import Source


def column_named(given: str, source: Source) -> str:
    """Find the table column, descriptor field or `analyze` field that `given` means."""
    names = [*source.column_types, *field_names(RESOURCE_DESC1), *field_names(SUMMARY), "folder"]
    matches = [name for name in names if simplify(name) == simplify(given)]
    if not matches:
        raise ValueError(
            f"cannot total by {given}: there is no such column; the columns are {', '.join(names)}"
        )
    return given if given in matches else matches[0]


def group_texts(name: str, rows: Rows, descs: Records, device: Device) -> Any:
    """Return each row's value as text, which is empty for a blank cell."""
    if name in ENUM_FIELDS:
        cells = name_column(ENUM_FIELDS[name], descs[name])
    elif name in rows.inputs:
        cells = rows.inputs[name]
    elif name in field_names(RESOURCE_DESC1):
        cells = descs[name]
    elif name in field_names(SUMMARY):
        cells = sized(descs, device, [name])[0][name]
    else:  # only another table has this column
        cells = pa.nulls(len(descs))
    return as_text(to_arrow(cells)).fill_null("")
