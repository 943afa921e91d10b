"""The `by` option: the column that a name means, and each row's value in it."""

from .._columns.descs import ENUM_FIELDS
from .._columns.tables import simplify
from ..arrow import name_column
from ..device import Device
from ..dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names
from ..files.catalog import Part
from .inventory import sized
from .sources import Source
from .texts import Texts


def column_named(given: str, source: Source) -> str:
    """Find the table column, descriptor field or `analyze` field that `given` means."""
    names = [*source.column_types, *field_names(RESOURCE_DESC1), *field_names(SUMMARY), "folder"]
    matches = [name for name in names if simplify(name) == simplify(given)]
    if not matches:
        raise ValueError(
            f"cannot total by {given}: there is no such column; the columns are {', '.join(names)}"
        )
    return given if given in matches else matches[0]


def group_texts(name: str, part: Part, descs: Records, device: Device) -> Texts:
    """Return each row's value as text, which is empty for a blank cell."""
    from ..files.arrow_columns import as_text, to_arrow

    if name in ENUM_FIELDS:
        cells = name_column(ENUM_FIELDS[name], descs[name])
    elif name in part.columns:
        cells = part.columns[name]
    elif name in field_names(RESOURCE_DESC1):
        cells = descs[name]
    elif name in field_names(SUMMARY):
        cells = sized(descs, device, [] if name == "valid" else [name])[0][name]
    else:  # only another table has this column
        cells = [None] * len(descs)
    return as_text(to_arrow(cells)).fill_null("")
