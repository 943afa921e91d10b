"""Works out `depth_or_array_size` from the columns for depth, layers, faces and cube flags."""

from typing import NamedTuple

import numpy as np

from ..enums import Dimension
from .binding import Binding, disagreement
from .cells import Mask, Numbers
from .fields import BLANK

SLICES = "depth_or_array_size"
CUBE_FACES = 6
_MAX_SLICES = 2**16 - 1


class _Faces(NamedTuple):
    #: The faces in each of a row's layers.
    counts: Numbers
    #: The rows that have six only because a flag says that they are cube maps.
    is_from_flag: Mask


def combine_slices(table: Binding, is_d3d11_cube: Mask) -> None:
    """Work out depth_or_array_size from depth, array_size, faces and is_cube."""
    given = [name for name in ("depth", "array_size", "faces", "is_cube") if name in table]
    if not given:
        return
    if "depth" in table and table.blanks("dimension").any():
        table.refuse_as_ambiguous(
            table.blanks("dimension") & (table["depth"] > 1),
            "depth is above 1 and there is no dimension, so the row could be a volume or an "
            "array; add a dimension column, or rename depth to array_size",
        )
    if given in (["depth"], ["array_size"]) and SLICES not in table:
        table.rename(given[0], SLICES)
    else:
        _multiply_layers_by_faces(table, is_d3d11_cube)


def _multiply_layers_by_faces(table: Binding, is_d3d11_cube: Mask) -> None:
    """Set depth_or_array_size. Where the table states that total itself, check it instead."""
    layers_title = table.title_of("array_size" if "array_size" in table else "depth")
    layers = _take_layers(table)
    total = table.pop(SLICES)
    faces, is_from_flag = _take_faces(table)
    has_layers = layers != BLANK
    has_total = total != BLANK
    may_count_faces = is_from_flag & (layers > 0) & (layers % CUBE_FACES == 0)
    # Direct3D 11's ArraySize is 6 for one cube.
    faces = np.where(may_count_faces & is_d3d11_cube, 1, faces)
    slices = np.where(has_layers, np.maximum(layers, 0), 1) * faces
    table.refuse_as_ambiguous(
        ~has_total & may_count_faces & ~is_d3d11_cube,
        f"column {layers_title!r} of a cube map is a multiple of 6, so it could count cubes or "
        "faces; rename it to depth_or_array_size if it counts faces, or add a faces column of 6",
    )
    table.refuse_as_ambiguous(
        has_total & has_layers & (total != layers) & (total != slices),
        disagreement(table.title_of(SLICES), layers_title),
    )
    table.refuse_as_ambiguous(
        has_total & (total % np.maximum(faces, 1) != 0),
        f"{SLICES} includes the faces, but is not a multiple of the face count; "
        "rename it to array_size if it counts cubes",
    )
    table.refuse(
        ~has_total & (slices > _MAX_SLICES),
        f"layers times faces is more than the {_MAX_SLICES} slices that a descriptor can hold",
    )
    has_slices = has_layers | (faces != 1)
    table[SLICES] = np.select([has_total, has_slices], [total, slices], BLANK)


def _take_layers(table: Binding) -> Numbers:
    """Use depth for a volume, and array_size otherwise. The other must be 1, or agree."""
    if "depth" not in table:
        return table.pop("array_size")
    if "array_size" not in table:
        return table.pop("depth")
    depths = table.pop("depth")
    array_sizes = table.pop("array_size")
    is_volume = table["dimension"] == Dimension.TEXTURE3D
    used = np.where(is_volume, depths, array_sizes)
    unused = np.where(is_volume, array_sizes, depths)
    has_known_dimension = table.is_among("dimension", [BLANK, *Dimension])
    table.refuse_as_ambiguous(
        has_known_dimension & (unused > 1) & (used != unused) & (used != BLANK),
        disagreement(table.title_of("depth"), table.title_of("array_size")),
    )
    return np.where((used == BLANK) & (unused > 1), unused, used)


def _take_faces(table: Binding) -> _Faces:
    """Combine faces and is_cube. A buffer's `faces` is ignored, as it counts a mesh's triangles."""
    if "faces" not in table and "is_cube" not in table:
        return _Faces(np.array(1), np.False_)
    is_cube = table.pop("is_cube") == 1
    faces = table.pop("faces")
    has_faces = (faces >= 0) & (table["dimension"] != Dimension.BUFFER)
    table.refuse(
        is_cube & has_faces & (faces != CUBE_FACES),
        "the row is marked as a cube map, but does not have 6 faces",
    )
    faces = np.select([has_faces, is_cube], [faces, CUBE_FACES], 1)
    table.refuse(
        (faces > 1) & ~table.is_among("dimension", [BLANK, Dimension.TEXTURE2D]),
        "the row has the faces of a cube map, but its dimension is not TEXTURE2D",
    )
    return _Faces(faces, is_cube & ~has_faces)
