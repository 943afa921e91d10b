"""Recognises the output of `analyze`, whose descriptors are complete already."""

from collections.abc import Iterable

from ..dtypes import RESOURCE_DESC, field_names
from .columns import read_cells
from .fields import Field
from .tables import NamedColumns

# Result names that a user's own table is unlikely to have, unlike `valid` or `tile_count`.
_DISTINCTIVE_RESULTS = {
    "copyable_bytes",
    "min_allocation_bytes",
    "allocation_is_exact",
    "resolved_mip_levels",
    "resolved_alignment",
    "small_tile_count",
}
# Other columns, such as `layers` and `msaa`, can give these fields too.
_WORKED_OUT = [Field(name, RESOURCE_DESC[name]) for name in ("depth_or_array_size", "sample_count")]


def is_own_output(titles: Iterable[object]) -> bool:
    """Say whether a table holds the results of `analyze`, from this version or any other."""
    return len(_DISTINCTIVE_RESULTS.intersection(titles)) >= 2


def needs_no_other_columns(named: NamedColumns) -> bool:
    """Say whether a table is our own output, and each of its rows has a whole descriptor.

    Rows that a user added to it may be blank in our columns, and have `layers` or `msaa` instead.
    """
    columns = dict(named)
    if not is_own_output(columns):
        return False
    if not all(name in columns for name in field_names(RESOURCE_DESC)):
        return False
    return not any(read_cells(field, columns[field.name]).has_blanks for field in _WORKED_OUT)
