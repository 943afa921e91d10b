"""Resources, locks and events, from arguments or from any table."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from .._columns.fields import Field
from .._columns.schema import Binding, Column, Schema
from .._columns.tables import is_list_of_mappings, named_columns
from .._core import d3d9 as native
from .._names import Named
from ..descriptors import Values
from ..dtypes import Records, field_names
from ..errors import bad_rows_error
from .enums import Event, Face, Format, LockFlags, Multisample, Pool, Type, Usage


def _aligned(*fields: tuple[str, Any], then: np.dtype[np.void]) -> np.dtype[np.void]:
    return np.dtype([*fields, *((name, then[name]) for name in field_names(then))], align=True)


RESOURCE = _aligned(then=native.RESOURCE)
LOCK = _aligned(then=native.LOCK)
EVENT = _aligned(("kind", "u4"), ("destination", "u4"), then=native.LOCK)

_EDGES = ("left", "top", "right", "bottom", "front", "back")
_REGION_FIELDS = (*_EDGES, "offset", "size")
# The parameters and members of d3d9.h, as captures name them.
_REGION_STRUCTS = ("Rect", "pRect", "pDirtyRect", "Box", "pBox", "pDirtyBox")
_LOCKED_STRUCTS = ("LockedRect", "pLockedRect", "LockedBox", "pLockedBox", "pLockedVolume")
_OTHER_TITLES = {
    "width": ["Length", "EdgeLength"],
    "levels": ["LevelCount", "mip_levels", "mips"],
    "multisample": ["MultiSampleType"],
    "level": ["mip_level", "mip"],
    "face": ["FaceType"],
    "flags": ["lock_flags"],
    "offset": ["OffsetToLock"],
    "size": ["SizeToLock"],
    "observed_pitch": [
        f"{struct}.{member}"
        for struct in ("", *_LOCKED_STRUCTS)
        for member in ("Pitch", "RowPitch")
    ],
    "observed_slice_pitch": [f"{struct}.SlicePitch" for struct in ("", *_LOCKED_STRUCTS)],
    **{edge: [f"{struct}.{edge}" for struct in _REGION_STRUCTS] for edge in _EDGES},
}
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


class Kind:
    """`refused` is the value of the first field that makes the core refuse a row."""

    def __init__(
        self,
        dtype: np.dtype[np.void],
        defaults: Mapping[str, int],
        required: tuple[str, ...],
        refused: int,
    ) -> None:
        self._dtype, self._required, self._refused = dtype, required, refused
        fields = [Field(name, dtype[name], _ENUMS.get(name)) for name in field_names(dtype)]
        structs = dict.fromkeys(_REGION_STRUCTS, "right") | dict.fromkeys(_LOCKED_STRUCTS)
        self._schema = Schema(dtype, fields, defaults, _OTHER_TITLES, structs)

    def read(self, table: Any, is_typed: bool = False) -> Rows:
        """Among names that a person typed, as arguments or keys, an unknown one is a typo."""
        is_plain = isinstance(table, np.ndarray | np.void) and not np.ma.isMaskedArray(table)
        if is_plain and table.dtype == self._dtype:
            return Rows(np.require(np.asarray(table), requirements=["C", "A"]))
        if isinstance(table, list | tuple) and not table:
            return Rows(np.empty(0, self._dtype))
        columns = self._schema.match(named_columns(table))
        if is_list_of_mappings(table):  # each row stands alone, even if it is empty
            is_typed, given = True, {column.field for column in columns}
            absent = [name for name in self._required or ["resource"] if name not in given]
            columns += [Column(name, name, np.full(len(table), np.nan)) for name in absent]
        if is_typed:
            self._refuse_unknown(columns)
        binding = self._bind(columns)
        records, is_bad = np.empty(binding.shape, self._dtype), np.empty(binding.shape, np.bool_)
        binding.native().read(records, is_bad)
        if self._dtype == RESOURCE:  # a cube is made from its edge alone
            is_edge = (records["type"] == Type.CUBETEXTURE) & (records["height"] == 1)
            records["height"] = np.where(is_edge, records["width"], records["height"])
        records[field_names(self._dtype)[0]][is_bad] = self._refused
        return Rows(records, is_bad.reshape(-1), binding.problems)

    def make(self, arguments: Mapping[str, Values], keywords: Mapping[str, Values]) -> Records:
        """A keyword under another name of a field, such as `FaceType`, replaces its argument."""
        replaced = set(map(self._schema.field_of, keywords))
        kept = {name: value for name, value in arguments.items() if name not in replaced}
        rows = self.read({**kept, **keywords}, is_typed=True)
        if rows.has_bad_cell is not None and rows.has_bad_cell.any():
            raise bad_rows_error(~rows.has_bad_cell, rows.problems)
        return rows.records

    def _refuse_unknown(self, columns: list[Column]) -> None:
        for title, field, _ in columns:
            if field is None and not self._schema.is_struct(title):
                known = ", ".join(self._schema.fields)
                raise TypeError(f"there is no field {title!r}; the fields are {known}")

    def _bind(self, columns: list[Column]) -> Binding:
        binding = Binding(self._schema, columns)
        has_fields = any(column.field for column in columns)
        for name in self._required if has_fields or self._required else self._schema.fields:
            binding.require(name)
        for name in _REGION_FIELDS:
            if name in binding:
                binding.fill("has_region", True, ~binding.blanks(name))
        binding.fill_defaults(self._required)
        binding.require_clear_columns()
        return binding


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
    return RESOURCES.make({"type": type, "format": format} | sizes | creation, fields)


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
    return LOCKS.make(call | {"gpu_busy": gpu_busy, "observed_pitch": observed_pitch}, fields)


def events(kind: Values, resource: Values = 0, **fields: Values) -> Records:
    """EVENT rows. Arguments broadcast: those of `locks`, and an update's `destination`."""
    return EVENTS.make({"kind": kind, "resource": resource}, fields)
