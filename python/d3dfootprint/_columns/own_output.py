"""Recognises the output of `analyze`, whose descriptors are complete already."""

from ..dtypes import RESOURCE_DESC, field_names, has_summary
from .cells import read_cells
from .fields import Field
from .tables import NamedColumns

# Other columns, such as `layers` and `msaa`, can give these fields too.
_WORKED_OUT = [Field(name, RESOURCE_DESC[name]) for name in ("depth_or_array_size", "sample_count")]


def is_own_output(named: NamedColumns) -> bool:
    """Say whether a table has results and whole descriptors, with no other rows added to it."""
    cells = dict(named)
    if not has_summary(cells) or not cells.keys() >= set(field_names(RESOURCE_DESC)):
        return False
    return not any(read_cells(field, cells[field.name]).has_blanks for field in _WORKED_OUT)
