"""The calculations on parts of resources: boxes, and the copies that an upload is cut into."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._inputs.fields import LARGEST, Field
from ._inputs.outputs import allocate_rows, empty_plan
from ._inputs.schema import Schema
from .device import Device
from .dtypes import REGION_FOOTPRINT, TILE, UPLOAD_REQUEST, DescsLike, Records, Values
from .errors import InvalidDescriptorError, OnInvalid, bad_rows_error, should_raise
from .ragged import Ragged

_BOX = Schema(_core.BOX, defaults=dict.fromkeys(_core.TO_EDGES, 0))
_UPLOAD = Schema(
    _core.UPLOAD,
    Field("max_bytes", np.dtype("u8"), highest=LARGEST),
    Field("first_subresource", np.dtype("u4")),
    Field("num_subresources", np.dtype("u4")),
    defaults={"num_subresources": _core.ALL_SUBRESOURCES},
)


def region_footprints(
    descs: DescsLike,
    subresource: Values = 0,
    left: Values = 0,
    top: Values = 0,
    front: Values = 0,
    right: Values = None,
    bottom: Values = None,
    back: Values = None,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """Lay out a box of texels in a staging buffer, for a CopyTextureRegion of only that box.

    Parameters
    ----------
    descs
        The descriptors, in any form that `as_descs` takes. They broadcast with `subresource` and
        the six edges of the box.
    subresource
        The index of the subresource, as D3D12CalcSubresource gives it.
    left, top, front
        Where the box starts, in the subresource's texels, or for a buffer in bytes.
    right, bottom, back
        One past the box's last texel, as in D3D12_BOX. The default is the edge of the mip.
        The end of the block that the edge is in means the same.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. A format with several
        planes keeps its padding.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" sets all its results, including `valid`, to 0 or False.

    Returns
    -------
    numpy.ndarray
        A REGION_FOOTPRINT row for each box, in the broadcast shape. It has the fields of
        `copyable_footprints`, plus `total_bytes` and `valid`.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, is multisampled or has no footprint. Also if a box is empty, is
        out of bounds, splits a block, or covers only part of a depth-stencil subresource.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> atlas = fp.texture2d(1024, 1024, "BC7_UNORM")
    >>> box = fp.region_footprints(atlas, left=64, top=32, right=164, bottom=48)
    >>> box[["row_pitch", "num_rows", "total_bytes"]].item()
    (512, 4, 1936)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads, unrestricted_pitch)
    boxes = _boxes(batch, subresource, left, top, front, right, bottom, back)
    rows = allocate_rows(batch.size, REGION_FOOTPRINT).reshape(batch.shape)
    bad_rows = _core.region_footprints(batch.call, boxes, rows)
    if bad_rows and raises:
        raise _box_error(batch, boxes, rows["valid"], _core.explain_no_region_footprint)
    return rows


def region_tiles(
    descs: DescsLike,
    subresource: Values = 0,
    left: Values = 0,
    top: Values = 0,
    front: Values = 0,
    right: Values = None,
    bottom: Values = None,
    back: Values = None,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """List the 64KB tiles of a reserved resource that a box touches, for UpdateTileMappings.

    The box may start and end anywhere, even inside a compressed block.

    Parameters
    ----------
    descs
        The descriptors, in any form that `as_descs` takes. They broadcast with `subresource` and
        the six edges of the box.
    subresource
        The index of the subresource, as D3D12CalcSubresource gives it.
    left, top, front
        Where the box starts, in the subresource's texels, or for a buffer in bytes.
    right, bottom, back
        One past the box's last texel, as in D3D12_BOX. The default is the edge of the mip.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it an empty result, with `valid` false.

    Returns
    -------
    Ragged
        A TILE row of (`x`, `y`, `z`, `tile`, `is_packed`) for each tile of each box, from left to
        right and then from top to bottom. `x`, `y` and `z` are the tile's position in its
        subresource, counted in tiles. `tile` is its number in the resource.

        The smallest mips of an array slice share a few tiles, called the packed tail. A box in one
        of those mips gives every tile of the tail, with `is_packed` set and `x` as the offset into
        the tail. The tiles of a tail, and the numbers of all tiles after it, are estimates.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid or cannot be tiled, or a box is empty or out of bounds.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> terrain = fp.texture2d(1024, 1024, "R8G8B8A8_UNORM")
    >>> fp.region_tiles(terrain, left=100, right=200, top=128, bottom=129)[0].tolist()
    [(0, 1, 0, 8, False), (1, 1, 0, 9, False)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    boxes = _boxes(batch, subresource, left, top, front, right, bottom, back)
    starts, valid = empty_plan(batch.size)
    bad_rows, found = _core.plan_region_tiles(batch.call, boxes, starts, valid)
    if bad_rows and raises:
        raise _box_error(batch, boxes, valid, _core.explain_no_region_tiles)
    rows = allocate_rows(starts.item(-1), TILE)
    _core.fill_region_tiles(batch.call, found, starts, rows)
    return Ragged(rows, starts, valid, _shape=batch.shape)


def upload_requests(
    descs: DescsLike,
    max_bytes: Values,
    *,
    first_subresource: Values = 0,
    num_subresources: Values = None,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """Split each resource's upload into copies that fit a staging buffer of a given size.

    Together, the copies cover every texel once. Whole subresources share a copy as long as they
    fit. A subresource that is too large is cut into depth slices, and if need be into rows.
    A buffer is cut at any byte.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    max_bytes
        The size of the staging buffer. It broadcasts with the descriptors.
    first_subresource, num_subresources
        The range of subresources to upload. The default is all of them.
        These broadcast too.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. A format with several
        planes keeps its padding.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it an empty result, with `valid` false.

    Returns
    -------
    Ragged
        An UPLOAD_REQUEST row for each copy. `first_subresource` and `num_subresources` say which
        subresources it covers. `left`, `top`, `front`, `right`, `bottom` and `back` are a
        D3D12_BOX, rounded up to whole blocks: the part of a subresource that was cut, or else the
        whole of the first one. `offset` and `total_bytes` locate the copy's data in the buffer
        that `pack` returns for the same range.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or is a texture that is multisampled or has no footprint. Also
        if the range goes past the last subresource, or if one row or one depth-stencil subresource
        is larger than `max_bytes`.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> requests = fp.upload_requests(fp.texture2d(2048, 1024, "BC7_UNORM"), 1 << 20)[0]
    >>> requests[["first_subresource", "num_subresources", "top", "bottom"]].tolist()
    [(0, 1, 0, 512), (0, 1, 512, 1024), (1, 11, 0, 512)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads, unrestricted_pitch)
    uploads = batch.bind(_UPLOAD, max_bytes, first_subresource, num_subresources)
    starts, valid = empty_plan(batch.size)
    bad_rows, found = _core.plan_upload_requests(batch.call, uploads, starts, valid)
    if bad_rows and raises:
        raise batch.error(
            valid, lambda row: _core.explain_no_upload_requests(batch.call, uploads, row)
        )
    rows = allocate_rows(starts.item(-1), UPLOAD_REQUEST)
    _core.fill_upload_requests(batch.call, uploads, found, starts, rows)
    return Ragged(rows, starts, valid, _shape=batch.shape)


def _boxes(batch: Batch, subresource: Values, *corners: Values) -> _core.Table:
    left, top, front, right, bottom, back = corners
    to_edges = 0
    if right is None:
        to_edges |= _core.TO_EDGES["right"]
    if bottom is None:
        to_edges |= _core.TO_EDGES["bottom"]
    if back is None:
        to_edges |= _core.TO_EDGES["back"]
    return batch.bind(_BOX, left, right, top, bottom, front, back, subresource, to_edges)


def _box_error(
    batch: Batch,
    boxes: _core.Table,
    valid: npt.NDArray[np.bool_],
    explain: Callable[[_core._Call, _core.Table, int], list[str]],
) -> InvalidDescriptorError:
    def reasons(row: int) -> list[str]:
        problems = batch.cells.problems(row) + batch.arguments.problems(row)
        if problems:
            return problems
        return explain(batch.call, boxes, row)

    return bad_rows_error(valid, reasons)
