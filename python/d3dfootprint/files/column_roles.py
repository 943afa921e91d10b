"""Which of a table's columns are fields, which names the rows, and which are carried along."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from .._cells import read_cells
from .._desc_columns import FIELDS, field_of, fields_covered
from .._table import simplify
from ..dtypes import has_summary
from ..enums import Dimension, Format, Layout
from .arrow_columns import as_text, to_arrow
from .catalog import ReadOptions, UnreadableError

# A buffer can have no other values, so a blank cell for one of these leaves nothing to guess.
_BUFFER_VALUES = dict.fromkeys(
    ["height", "depth", "array_size", "depth_or_array_size", "mip_levels", "sample_count"], 1
) | {"format": Format.UNKNOWN, "sample_quality": 0, "layout": Layout.ROW_MAJOR}


class FieldColumn(NamedTuple):
    field: str
    title: str
    cells: Any


@dataclasses.dataclass
class Roles:
    fields: list[FieldColumn]
    names: Any  # None where no column has them
    others: dict[str, Any]

    @property
    def present(self) -> set[str]:
        return fields_covered(column.field for column in self.fields)


def _natural_role(title: str) -> str | None:
    return "name" if simplify(title) == "name" else field_of(title)


def _chosen_roles(titles: list[str], options: ReadOptions) -> dict[str, str]:
    """The role of each column that the user named, by its simplified title."""
    if has_summary(titles):
        return {}  # an earlier run of analyze has applied them
    for title in options.columns.values():
        if simplify(title) not in map(simplify, titles):
            raise UnreadableError(
                f"there is no column {title!r}; there are {', '.join(titles[:30])}"
            )
    return {simplify(title): role for role, title in options.columns.items()}


def assign_roles(columns: list[tuple[str, Any]], options: ReadOptions) -> Roles:
    titles = [title for title, _ in columns]
    chosen, roles = _chosen_roles(titles, options), Roles([], None, {})
    for position, (title, cells) in enumerate(columns, 1):
        natural = _natural_role(title)
        role = chosen.get(simplify(title), None if natural in chosen.values() else natural)
        if role == "name" and roles.names is None:
            roles.names = as_text(to_arrow(cells))
        elif role is not None and role != "name":
            roles.fields.append(FieldColumn(role, title, cells))
        else:
            key = f"input_{title}" if natural else title or f"column_{position}"
            roles.others[f"{key}_{position}" if key in roles.others else key] = to_arrow(cells)
    if not roles.fields:
        raise UnreadableError(
            "no column is a descriptor's field, such as width; "
            f"the columns are {', '.join(titles[:30])}"
        )
    roles.fields = [_with_blanks_filled(column, roles.fields, options) for column in roles.fields]
    return roles


def _blanks(cells: Any) -> npt.NDArray[np.bool_]:
    if not isinstance(cells, pa.Array):
        is_loose = cells.dtype.kind in "OU"
        return np.array([cell in (None, "") for cell in cells] if is_loose else False, np.bool_)
    is_text = pa.types.is_string(cells.type)
    is_blank = pc.equal(cells, "").fill_null(True) if is_text else cells.is_null(nan_is_null=True)
    return np.asarray(is_blank.to_numpy(zero_copy_only=False))


def _with_blanks_filled(
    column: FieldColumn, fields: list[FieldColumn], options: ReadOptions
) -> FieldColumn:
    """From the user's value for the field, or with all that a buffer can have."""
    is_blank = _blanks(column.cells)
    if not is_blank.any():
        return column
    fills = []
    if column.field in options.values:
        fills.append((is_blank, options.values[column.field]))
    for other in fields:
        if other.field == "dimension" and column.field in _BUFFER_VALUES:
            is_buffer = read_cells(FIELDS["dimension"], other.cells).numbers() == Dimension.BUFFER
            fills.append((is_blank & is_buffer, _BUFFER_VALUES[column.field]))
    cells = as_text(to_arrow(column.cells)) if fills else column.cells
    for rows, value in fills:
        cells = pc.if_else(rows, str(int(value)), cells)
    return column._replace(cells=cells)
