"""Recognises the output of `analyze`, whose descriptors are complete already."""

from collections.abc import Iterable
from typing import Any

from ..dtypes import RESOURCE_DESC, field_names
from .cells import read_cells
from .fields import Field
from .tables import NamedColumns

# Result names that a user's own table is unlikely to have, unlike `valid` or `tile_count`.
_TELLTALE_RESULTS = {"copyable_bytes", "min_allocation_bytes", "allocation_is_exact"}
_TELLTALE_RESULTS |= {"resolved_mip_levels", "resolved_alignment", "small_tile_count"}
# Other columns, such as `layers` and `msaa`, can give these fields too.
_WORKED_OUT = [Field(name, RESOURCE_DESC[name]) for name in ("depth_or_array_size", "sample_count")]


def is_own_output(titles: Iterable[Any]) -> bool:
    """Say whether a table holds the results of `analyze`, from this version or any other."""
    return len(_TELLTALE_RESULTS.intersection(titles)) >= 2


def needs_no_other_columns(named: NamedColumns) -> bool:
    """Say whether our own output has whole descriptors, with no other rows added to it."""
    cells = dict(named)
    if not is_own_output(cells) or not cells.keys() >= set(field_names(RESOURCE_DESC)):
        return False
    return not any(read_cells(field, cells[field.name]).has_blanks for field in _WORKED_OUT)
