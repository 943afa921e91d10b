"""Resources, locks and events, from arguments or from any table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from .._core import d3d9 as native
from .._inputs.binding import Binding
from .._inputs.fields import Field
from .._inputs.names import Named
from .._inputs.schema import Column, Schema
from .._inputs.tables import is_list_of_mappings, named_columns
from ..dtypes import DescsLike, Records, Values, field_names
from .enums import Event, Face, Format, LockFlags, Multisample, Pool, Type, Usage


def _fields_of(dtype: np.dtype[np.void]) -> list[tuple[str, np.dtype[Any]]]:
    return [(name, dtype[name]) for name in field_names(dtype)]


RESOURCE = np.dtype(_fields_of(native.RESOURCE), align=True)
LOCK = np.dtype(_fields_of(native.LOCK), align=True)
EVENT = np.dtype([("kind", "u4"), ("destination", "u4"), *_fields_of(native.LOCK)], align=True)

_EDGES = ("left", "top", "right", "bottom", "front", "back")
_REGION_FIELDS = (*_EDGES, "offset", "size")
# The parameters and members of d3d9.h, as captures name them.
_REGION_STRUCTS = ("Rect", "pRect", "pDirtyRect", "Box", "pBox", "pDirtyBox")
_LOCKED_STRUCTS = ("LockedRect", "pLockedRect", "LockedBox", "pLockedBox", "pLockedVolume")
_STRUCTS = dict.fromkeys(_REGION_STRUCTS, "right") | dict.fromkeys(_LOCKED_STRUCTS)
_DEFAULTS = dict.fromkeys(["height", "depth", "levels", "back"], 1)
_TYPES_WITH_HEIGHT = set(Type) - {Type.VERTEXBUFFER, Type.INDEXBUFFER, Type.CUBETEXTURE}


def _titles_in(structs: Iterable[str], member: str) -> list[str]:
    return [f"{struct}.{member}" for struct in structs]


_OTHER_TITLES = {
    "width": ["Length", "EdgeLength"],
    "levels": ["LevelCount", "num_levels", "mip_levels", "mips", "mip_count", "num_mips"],
    "multisample": ["MultiSampleType"],
    "level": ["mip_level", "mip"],
    "face": ["FaceType"],
    "flags": ["lock_flags"],
    "offset": ["OffsetToLock"],
    "size": ["SizeToLock"],
    "observed_pitch": [
        "Pitch",
        "RowPitch",
        *_titles_in(_LOCKED_STRUCTS, "Pitch"),
        *_titles_in(_LOCKED_STRUCTS, "RowPitch"),
    ],
    "observed_slice_pitch": ["SlicePitch", *_titles_in(_LOCKED_STRUCTS, "SlicePitch")],
    **{edge: _titles_in(_REGION_STRUCTS, edge) for edge in _EDGES},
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


class ParsedRecords(NamedTuple):
    """A table converted to contiguous records, with the cells that could not be converted.

    `has_bad_cell` marks the rows that have such a cell, and `problems(row)` describes those cells.
    """

    records: Records
    has_bad_cell: npt.NDArray[np.bool_] | None = None
    problems: Callable[[int], list[str]] = lambda _: []

    def at(self, row: int) -> Records:
        """Return one record, as an array of length 1."""
        return self.records.reshape(-1)[row : row + 1]


class RecordKind(Schema):
    """Resources, locks or events.

    A row with a bad cell gets `invalid_marker` in its first field, so that the core refuses it.
    """

    def __init__(
        self, dtype: np.dtype[np.void], required: list[str], invalid_marker: int = 0
    ) -> None:
        self._required = required
        self._invalid_marker = invalid_marker
        names = field_names(dtype)
        enums = [Field(name, dtype[name], _ENUMS[name]) for name in names if name in _ENUMS]
        super().__init__(
            dtype, *enums, defaults=_DEFAULTS, other_titles=_OTHER_TITLES, structs=_STRUCTS
        )

    def read(self, table: DescsLike) -> ParsedRecords:
        """Convert a table. In a list of rows, which a person typed, an unknown key is an error."""
        has_dtype = isinstance(table, np.ndarray | np.void) and table.dtype == self.dtype
        if has_dtype and not np.ma.isMaskedArray(table):
            return ParsedRecords(np.require(np.asarray(table), requirements=["C", "A"]))
        if isinstance(table, list | tuple) and not table:
            return ParsedRecords(np.empty(0, self.dtype))
        columns = self.match(named_columns(table))
        if isinstance(table, Sized) and is_list_of_mappings(table):
            columns += self._blank_columns(columns, len(table))
        binding = self._bind(columns)
        records, is_bad = binding.read()
        first_field = field_names(self.dtype)[0]
        records[first_field][is_bad] = self._invalid_marker
        return ParsedRecords(_with_square_cubes(records), is_bad.reshape(-1), binding.problems)

    def make(self, arguments: Mapping[str, Values], keywords: Mapping[str, Values]) -> Records:
        """Convert a function's arguments.

        A keyword that is another name for a field, such as `FaceType`, replaces that argument.
        """
        others = self.match(list(keywords.items()))
        replaced = self._checked_fields(others)
        kept = [Column(name, name, arguments[name]) for name in arguments if name not in replaced]
        return _with_square_cubes(self._bind(kept + others).records())

    def _blank_columns(self, columns: list[Column], row_count: int) -> list[Column]:
        """Make the columns that a list of rows lacks, so that even an empty mapping is a row."""
        given = self._checked_fields(columns)
        wanted = self._required if self._required else ["resource"]
        blanks = np.full(row_count, np.nan)
        return [Column(name, name, blanks) for name in wanted if name not in given]

    def _checked_fields(self, columns: list[Column]) -> set[str | None]:
        """Give the columns' fields, or raise TypeError for a title that is unknown."""
        for column in columns:
            if column.field is None and not self.is_struct(column.title):
                known = ", ".join(self.fields)
                raise TypeError(f"there is no field {column.title!r}; the fields are {known}")
        return {column.field for column in columns}

    def _bind(self, columns: list[Column]) -> Binding:
        binding = Binding(self, columns)
        binding.refuse_structs_given_as_text()
        if self._required:
            binding.require(dict.fromkeys(self._required, np.True_))
        elif not binding.singles and not binding.arrays:
            # A lock needs no particular column, but a table with none of them is not of locks.
            binding.require(dict.fromkeys(self.fields, np.True_))
        for name in _REGION_FIELDS:
            if name in binding:
                binding.fill("has_region", True, ~binding.blanks(name))
        if self.dtype == RESOURCE and "type" in binding:
            lacks_height = binding.blanks("height") & binding.is_among("type", _TYPES_WITH_HEIGHT)
            binding.refuse(lacks_height, "height is missing; only a buffer or a cube needs none")
        binding.fill_defaults(self._required)
        binding.raise_if_unclear()
        return binding


def _with_square_cubes(records: Records) -> Records:
    """A cube needs only its width, as in CreateCubeTexture."""
    if records.dtype == RESOURCE:
        is_edge = (records["type"] == Type.CUBETEXTURE) & (records["height"] == 1)
        np.copyto(records["height"], records["width"], where=is_edge)
    return records


RESOURCES = RecordKind(RESOURCE, ["type", "format", "width"])
LOCKS = RecordKind(LOCK, [], invalid_marker=2**32 - 1)
EVENTS = RecordKind(EVENT, ["kind"])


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
    """Describe Direct3D 9 resources, by the arguments that they are created with.

    Each argument is one value or an array, and they broadcast as in numpy. An enum may be given by
    name or by number. This does not check whether Direct3D could create the resources.

    Parameters
    ----------
    type
        A `Type`, such as "TEXTURE" or "VERTEXBUFFER".
    format
        A `Format`, such as "DXT1". Use "VERTEXDATA" for a vertex buffer.
    width
        The width in texels. For a buffer, give its length in bytes. For a cube, give its edge.
    height
        The height in texels. Leave it at 1 for a buffer or a cube.
    depth
        The depth of a volume texture.
    levels
        The number of mip levels, or 0 for the full chain.
    usage
        `Usage` flags, such as "DYNAMIC|WRITEONLY".
    pool
        A `Pool`: "DEFAULT", "MANAGED", "SYSTEMMEM" or "SCRATCH".
    lockable
        Whether a render target or back buffer was created lockable.
    multisample
        A `Multisample` type. From 2 to 16, this is the number of samples.
    **fields
        `multisample_quality`, and three booleans. `ex_device` and `software_vertex_processing` say
        what kind of device created the resource: Direct3D 9Ex, or one that processes vertices in
        software. `user_memory` marks a SYSTEMMEM texture in memory that the program supplied.

    Returns
    -------
    numpy.ndarray
        RESOURCE rows, in the broadcast shape.

    Raises
    ------
    TypeError
        If a keyword is not a field.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative number or an unknown name.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> cubes = d3d9.resources("CUBETEXTURE", "DXT1", [64, 256], levels=0, pool="MANAGED")
    >>> cubes[["width", "height"]].tolist()
    [(64, 64), (256, 256)]
    """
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
    """Describe calls of Lock, LockRect or LockBox.

    Each argument is one value or an array, and they broadcast as in numpy. An enum may be given by
    name or by number.

    Parameters
    ----------
    resource
        The index of the locked resource, in the array that `d3d9.resources` returned.
    level
        The mip level.
    face
        The `Face` of a cube texture.
    flags
        `LockFlags`, such as "DISCARD" or "READONLY|NOSYSLOCK".
    gpu_busy
        Whether the GPU is still using the resource.
    observed_pitch
        The pitch that a real lock returned, to use instead of the computed one. 0 means unknown.
    **fields
        The region to lock: `left`, `top`, `right` and `bottom`, with `front` and `back` for a
        volume, or `offset` and `size` for a buffer. Giving any of them sets `has_region`; the
        default is the whole level or buffer. The other keywords are `observed_slice_pitch`,
        `device_lost`, and `pending_readback`, which means that a GetRenderTargetData into the
        resource has not finished.

    Returns
    -------
    numpy.ndarray
        LOCK rows, in the broadcast shape.

    Raises
    ------
    TypeError
        If a keyword is not a field.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative number or an unknown name.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> appends = d3d9.locks(offset=[0, 96], size=96, flags=["DISCARD", "NOOVERWRITE"])
    >>> appends[["offset", "size", "has_region"]].tolist()
    [(0, 96, True), (96, 96, True)]
    """
    call = {"resource": resource, "level": level, "face": face, "flags": flags}
    return LOCKS.make(call | {"gpu_busy": gpu_busy, "observed_pitch": observed_pitch}, fields)


def events(kind: Values, resource: Values = 0, **fields: Values) -> Records:
    """Describe a sequence of Direct3D 9 calls, for `replay`.

    Each argument is one value or an array, and they broadcast as in numpy.

    Parameters
    ----------
    kind
        An `Event`: "create", "release", "lock", "unlock", "draw", "dirty", "update", "read_back",
        "wait", "evict" or "present". docs/d3d9.md says which Direct3D call each stands for.
    resource
        The index of the resource that the call is made on. For "update", this is the source.
    **fields
        Any argument of `locks`, and `destination`, the index of the texture that "update" fills.

    Returns
    -------
    numpy.ndarray
        EVENT rows, in the broadcast shape.

    Raises
    ------
    TypeError
        If a keyword is not a field.
    InvalidDescriptorError
        If a field cannot hold its value, such as a negative number or an unknown name.
    ValueError
        If the arguments' shapes do not broadcast together.

    Examples
    --------
    >>> calls = d3d9.events(["lock", "unlock", "draw"], resource=2)
    >>> d3d9.Event.names(calls["kind"]).tolist(), calls["resource"].tolist()
    (['LOCK', 'UNLOCK', 'DRAW'], [2, 2, 2])
    """
    return EVENTS.make({"kind": kind, "resource": resource}, fields)
