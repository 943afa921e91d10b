"""Which of a table's columns is which field of a descriptor."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from ._cells import BAD, Cells, Field, read_cells
from ._names import Named
from ._table import Columns, common_shape, members_of, simplify
from .dtypes import RESOURCE_DESC1, field_names
from .enums import Dimension, Format, Layout, ResourceFlags

ENUM_FIELDS: dict[str, type[Named]] = {
    "dimension": Dimension,
    "format": Format,
    "layout": Layout,
    "flags": ResourceFlags,
}
FIELDS = {
    name: Field(name, RESOURCE_DESC1[name], ENUM_FIELDS.get(name))
    for name in field_names(RESOURCE_DESC1)
}
# Tables often keep the two meanings of depth_or_array_size apart.
FIELDS |= {name: Field(name, np.dtype("u2")) for name in ("depth", "array_size")}

_OTHER_NAMES = {
    "mip_levels": ["mips", "mip_count", "num_mips"],
    "array_size": ["layers", "slices"],
    "format": ["dxgi_format"],
    "sample_count": ["SampleDesc.Count", "samples"],
    "sample_quality": ["SampleDesc.Quality"],
    "mip_region_width": ["SamplerFeedbackMipRegion.Width"],
    "mip_region_height": ["SamplerFeedbackMipRegion.Height"],
    "mip_region_depth": ["SamplerFeedbackMipRegion.Depth"],
}
_FIELD_BY_NAME = {
    simplify(name): field for field in FIELDS for name in [field, *_OTHER_NAMES.get(field, [])]
}

_DEFAULTS = np.zeros((), RESOURCE_DESC1)
_DEFAULTS["dimension"] = Dimension.TEXTURE2D
for _name in ("height", "depth_or_array_size", "mip_levels", "sample_count"):
    _DEFAULTS[_name] = 1


_STRUCTS = {simplify("SampleDesc"), simplify("SamplerFeedbackMipRegion")}


class MissingFieldsError(ValueError):
    """The table has no column for a field that its rows need."""


class AmbiguousRowsError(ValueError):
    """The table's columns leave some rows open to two readings."""

    def __init__(self, reason: str, rows: npt.NDArray[np.intp]) -> None:
        super().__init__(reason, rows)
        self.reason, self.rows = reason, rows

    def __str__(self) -> str:
        return f"row {self.rows[0]} ({len(self.rows)} in all): {self.reason}"


def field_of(column_name: object) -> str | None:
    """The key of FIELDS that a column's name means, if any."""
    return _FIELD_BY_NAME.get(simplify(column_name))


def fields_covered(given: Iterable[str]) -> set[str]:
    """These keys of FIELDS, and depth_or_array_size where either of its meanings is among them."""
    found = set(given)
    return found | {"depth_or_array_size"} if found & {"depth", "array_size"} else found


def desc_columns(named: Iterable[tuple[Any, Any]]) -> Columns:
    """Raises ValueError where the table as a whole is incomplete or ambiguous."""
    named = list(_with_structs_opened(named))
    found = [
        (name, read_cells(FIELDS[field], column))
        for name, column in named
        if (field := field_of(name))
    ]
    shape = common_shape(found)
    cells: dict[str, Cells] = {}
    given_as: dict[str, Any] = {}
    for name, column in found:
        field, column = column.field.name, column.broadcast_to(shape)
        if field in cells:
            column = _agreed(given_as[field], cells[field], name, column)
        cells[field], given_as[field] = column, name
    _require_fields(cells, [name for name, _ in named])
    _merge_depth_and_array_size(cells)
    return Columns(shape, cells, _DEFAULTS)


def _with_structs_opened(named: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    for name, column in named:
        if simplify(name) not in _STRUCTS:
            yield name, column
            continue
        is_iterable = hasattr(column, "__len__") and not isinstance(column, str)
        members = members_of(column) if is_iterable else []
        if not members and (not is_iterable or len(column)):
            raise ValueError(f"column {name!r} must hold structs, with members such as Count")
        yield from ((f"{name}.{member}", cells) for member, cells in members)


def _agreed(name: Any, cells: Cells, other_name: Any, other: Cells) -> Cells:
    """Two columns of one field as one, in which a row is bad if it is in either."""
    values, others = cells.numbers(), other.numbers()
    _refuse_disagreement(name, values, other_name, others)
    return cells.with_numbers(
        np.where(others == BAD, BAD, values),
        lambda row: (cells if values.flat[row] == BAD else other).given(row),
    )


def _refuse_disagreement(
    name: Any, values: npt.NDArray[np.int64], other_name: Any, others: npt.NDArray[np.int64]
) -> None:
    rows = np.flatnonzero((values != others) & (values != BAD) & (others != BAD))
    if len(rows):
        reason = f"columns {name!r} and {other_name!r} are one field, but disagree; keep one"
        raise AmbiguousRowsError(reason, rows)


def _require_fields(cells: dict[str, Cells], column_names: list[Any]) -> None:
    missing = [name for name in ("width", "height", "format", "mip_levels") if name not in cells]
    if missing and "dimension" in cells:
        dimensions = cells["dimension"].numbers()
        needed = {"width"}
        if np.isin(dimensions, [Dimension.TEXTURE2D, Dimension.TEXTURE3D]).any():
            needed |= {"height", "format", "mip_levels"}
        elif (dimensions == Dimension.TEXTURE1D).any():
            needed |= {"format", "mip_levels"}
        missing = [name for name in missing if name in needed]
    if missing:
        present = ", ".join(map(str, column_names[:30])) or "none"
        raise MissingFieldsError(
            f"there is no column for {', '.join(missing)}: textures need width, height, format and "
            f"mip_levels (0 for the full chain); the columns are {present}"
        )


def _merge_depth_and_array_size(cells: dict[str, Cells]) -> None:
    field = "depth_or_array_size"
    depth, array_size = cells.pop("depth", None), cells.pop("array_size", None)
    if depth is not None and "dimension" not in cells:
        deep = np.flatnonzero(depth.numbers() > 1)
        if len(deep):
            raise AmbiguousRowsError(
                "depth is above 1, but with no dimension it could be a volume's or an array's; "
                "add a dimension column, or name it array_size",
                deep,
            )
    merged = depth or array_size
    if depth is not None and array_size is not None:
        merged = _choose_by_dimension(depth, array_size, cells.get("dimension"))
    if merged is not None:
        if field in cells:
            merged = _agreed(field, cells[field], merged.field.name, merged)
        cells[field] = merged


def _choose_by_dimension(depth: Cells, array_size: Cells, dimension: Cells | None) -> Cells:
    """A volume takes its depth, and all else its array size. The other must be 1 or the same."""
    depths, sizes = depth.numbers(), array_size.numbers()
    dimensions = np.asarray(Dimension.TEXTURE2D) if dimension is None else dimension.numbers()
    is_volume = dimensions == Dimension.TEXTURE3D
    used, unused = np.where(is_volume, depths, sizes), np.where(is_volume, sizes, depths)
    is_judged = (unused > 1) & np.isin(dimensions, list(Dimension))
    _refuse_disagreement("depth", used, "array_size", np.where(is_judged, unused, used))
    merged = Cells(FIELDS["depth_or_array_size"], depth.shape, (), depth.given)
    return merged.with_numbers(
        np.where(unused == BAD, BAD, used),
        lambda row: (depth if depths.flat[row] == BAD else array_size).given(row),
    )
