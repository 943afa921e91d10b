"""Resources, locks and events, from arguments or from any table."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from .._cells import Field, read_cells
from .._core import d3d9 as native
from .._names import Named
from .._table import Columns, common_shape, named_columns, simplify
from ..descriptors import Values
from ..dtypes import Records, field_names
from ..errors import bad_rows_error
from .enums import Event, Face, Format, LockFlags, Multisample, Pool, Type, Usage


def _aligned(*fields: tuple[str, Any], then: np.dtype[np.void]) -> np.dtype[np.void]:
    return np.dtype([*fields, *((name, then[name]) for name in field_names(then))], align=True)


RESOURCE = _aligned(then=native.RESOURCE)
LOCK = _aligned(then=native.LOCK)
EVENT = _aligned(("kind", "u4"), ("destination", "u4"), then=native.LOCK)

_REGION_FIELDS = {"left", "top", "right", "bottom", "front", "back", "offset", "size"}
_ENUMS: Mapping[str, type[Named]] = {
    "type": Type,
    "format": Format,
    "usage": Usage,
    "pool": Pool,
    "flags": LockFlags,
    "face": Face,
    "multisample": Multisample,
    "kind": Event,
}


@dataclasses.dataclass(frozen=True)
class Rows:
    """Contiguous records. Those with a bad cell are ones that the core refuses."""

    records: Records
    has_bad_cell: npt.NDArray[np.bool_] | None = None
    problems: Callable[[int], list[str]] = lambda _: []

    def at(self, row: int) -> Records:
        return self.records.reshape(-1)[row : row + 1]


@dataclasses.dataclass(frozen=True)
class Kind:
    dtype: np.dtype[np.void]
    defaults: Mapping[str, int]
    required: tuple[str, ...]
    #: The value of the first field that makes the core refuse a row.
    refused: int

    def read(self, table: Any) -> Rows:
        is_plain = isinstance(table, np.ndarray | np.void) and not np.ma.isMaskedArray(table)
        if is_plain and table.dtype == self.dtype:
            return Rows(np.require(np.asarray(table), requirements=["C", "A"]))
        if isinstance(table, list | tuple) and not table:
            return Rows(np.empty(0, self.dtype))
        if isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table):
            # Calls differ in their arguments, so each row has its own defaults.
            table = [self._with_defaults(row) for row in table]
        columns = self._columns(named_columns(table))
        records, is_bad = np.empty(columns.shape, self.dtype), np.empty(columns.shape, np.bool_)
        columns.native().read(records, is_bad)
        if self.dtype == RESOURCE:  # a cube is made from its edge alone
            is_edge = (records["type"] == Type.CUBETEXTURE) & (records["height"] == 1)
            records["height"] = np.where(is_edge, records["width"], records["height"])
        records[field_names(self.dtype)[0]][is_bad] = self.refused
        return Rows(records, is_bad.reshape(-1), columns.problems)

    def make(self, arguments: Mapping[str, Values]) -> Records:
        self._refuse_unknown(arguments)
        rows = self.read(arguments)
        if rows.has_bad_cell is not None and rows.has_bad_cell.any():
            raise bad_rows_error(~rows.has_bad_cell, rows.problems)
        return rows.records

    def _refuse_unknown(self, names: Iterable[str]) -> None:
        known = field_names(self.dtype)
        for name in names:
            if name not in known and simplify(name) not in map(simplify, known):
                raise TypeError(f"there is no field {name!r}; the fields are {', '.join(known)}")

    def _with_defaults(self, row: Mapping[str, Any]) -> dict[str, Any]:
        self._refuse_unknown(row)
        given = {simplify(name): value for name, value in row.items()}
        defaults = {simplify(name): self.defaults.get(name, 0) for name in field_names(self.dtype)}
        has_region = {"hasregion": bool(_REGION_FIELDS & given.keys())}
        return {**defaults, **dict.fromkeys(self.required), **has_region, **given}

    def _columns(self, named: list[tuple[Any, Any]]) -> Columns:
        by_name = {simplify(name): name for name in field_names(self.dtype)}
        found = [
            (name, read_cells(Field(name, self.dtype[name], _ENUMS.get(name)), column))
            for title, column in named
            if (name := by_name.get(simplify(title)))
        ]
        shape = common_shape(found)
        cells = {name: column.broadcast_to(shape) for name, column in found}
        for name, column in found if len(found) > len(cells) else ():
            if not np.array_equal(column.broadcast_to(shape).numbers(), cells[name].numbers()):
                raise ValueError(f"two columns are the field {name}, but disagree; keep one")
        missing = [name for name in self.required if name not in cells]
        if missing or not cells:
            raise ValueError(f"there is no column for {', '.join(missing or by_name.values())}")
        defaults = np.zeros((), self.dtype)
        for name, value in self.defaults.items():
            defaults[name] = value
        if _REGION_FIELDS & cells.keys():
            defaults["has_region"] = True
        return Columns(shape, cells, defaults)


RESOURCES = Kind(RESOURCE, {"height": 1, "depth": 1, "levels": 1}, ("type", "format", "width"), 0)
LOCKS = Kind(LOCK, {"back": 1}, (), 2**32 - 1)
EVENTS = Kind(EVENT, {"back": 1}, ("kind",), 0)


def resources(
    type: Values,
    format: Values,
    width: Values,
    height: Values = 1,
    depth: Values = 1,
    levels: Values = 1,
    usage: Values = 0,
    pool: Values = "DEFAULT",
    lockable: Values = False,
    multisample: Values = 0,
    **fields: Values,
) -> Records:
    """RESOURCE rows. Arguments broadcast. A buffer's length, and a cube's edge, is `width`."""
    sizes = {"width": width, "height": height, "depth": depth, "levels": levels}
    creation = {"usage": usage, "pool": pool, "lockable": lockable, "multisample": multisample}
    return RESOURCES.make({"type": type, "format": format} | sizes | creation | fields)


def locks(
    resource: Values = 0,
    level: Values = 0,
    face: Values = 0,
    flags: Values = 0,
    gpu_busy: Values = False,
    observed_pitch: Values = 0,
    **fields: Values,
) -> Records:
    """LOCK rows. Arguments broadcast, and `resource` is an index.

    The region is `left`, `top`, `right`, `bottom`, `front` and `back`, or a buffer's `offset` and
    `size`. Giving any sets `has_region`; without it the lock is of the whole.
    """
    call = {"resource": resource, "level": level, "face": face, "flags": flags}
    return LOCKS.make(call | {"gpu_busy": gpu_busy, "observed_pitch": observed_pitch} | fields)


def events(kind: Values, resource: Values = 0, **fields: Values) -> Records:
    """EVENT rows. Arguments broadcast: those of `locks`, and an update's `destination`."""
    return EVENTS.make({"kind": kind, "resource": resource} | fields)
