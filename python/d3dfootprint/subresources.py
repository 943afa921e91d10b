"""The calculations with a row for each mip or subresource."""

from __future__ import annotations

import numpy as np

from . import _core
from ._inputs.batch import Batch
from ._inputs.fields import LARGEST, Field
from ._inputs.outputs import Fields, empty_plan, rows_for
from ._inputs.schema import Schema
from .device import Device
from .dtypes import FOOTPRINT, MIP, TILING, DescsLike, Records, Values
from .errors import OnInvalid, bad_rows_error, should_raise
from .ragged import Footprints, Ragged, StagingLayout, Tilings

_RANGE = Schema(
    _core.RANGE,
    Field("first_subresource", np.dtype("u4")),
    Field("num_subresources", np.dtype("u4")),
    Field("base_offset", np.dtype("u8"), highest=LARGEST),
    defaults={"num_subresources": _core.ALL_SUBRESOURCES},
)


def mip_chains(
    descs: DescsLike,
    *,
    fields: Fields = None,
    out: Records | None = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """List the size of every mip of each descriptor.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    fields
        The names of the fields that the rows should have, in order. The default is all of them.
    out
        A flat array of the rows' dtype with at least enough rows, such as an earlier result's
        `.rows`. The new rows are a view of it. Reusing memory is much faster than filling new.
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
        A MIP row for each mip: `width`, `height`, `depth` and `texel_bytes`. The bytes are those of
        one array slice, with all its planes and samples, and no padding.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid.
    ValueError, TypeError
        If `fields` or `out` does not suit the result.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> fp.mip_chains(fp.texture2d(20, 8, "BC1_UNORM"))[0]["width"]
    array([20, 10,  5,  2,  1])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    starts, valid = empty_plan(batch.size)
    bad_rows = _core.plan_mip_chains(batch.call, starts, valid)
    if bad_rows and raises:
        raise batch.error(valid)
    rows, places = rows_for(batch, starts.item(-1), MIP, fields, out)
    _core.fill_mip_chains(batch.call, starts, rows, places)
    return Ragged(rows, starts, valid, _shape=batch.shape, _row_kind="mip")


def tilings(
    descs: DescsLike,
    *,
    fields: Fields = None,
    out: Records | None = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Tilings:
    """List the 64KB tiles of every subresource, as GetResourceTiling does for a reserved resource.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    fields
        The names of the fields that the rows should have, in order. The default is all of them.
    out
        A flat array of the rows' dtype with at least enough rows, such as an earlier result's
        `.rows`. The new rows are a view of it. Reusing memory is much faster than filling new.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it an empty result, with `valid` false.

    Returns
    -------
    Tilings
        A TILING row for each subresource: `width_in_tiles`, `height_in_tiles`, `depth_in_tiles` and
        `start_tile`. The smallest mips are packed into shared tiles. Each of those has sizes of 0,
        and the constant PACKED_TILE as its `start_tile`.

        The driver chooses how many tiles the packed mips share, so `tail_tiles` and
        `tail_start_tile` are estimates. In an array with packed mips, `start_tile` is also an
        estimate for every slice after the first.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or the resource cannot be tiled, as with a 1D texture.
    ValueError, TypeError
        If `fields` or `out` does not suit the result.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    The third mip is packed:

    >>> fp.tilings(fp.texture2d(256, 256, "R8G8B8A8_UNORM", mip_levels=3))[0].tolist()
    [(2, 2, 1, 0), (1, 1, 1, 4), (0, 0, 0, 4294967295)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    starts, valid = empty_plan(batch.size)
    bad_rows = _core.plan_tilings(batch.call, starts, valid)
    if bad_rows and raises:
        raise bad_rows_error(valid, lambda row: _why_no_tiling(batch, row))
    rows, places = rows_for(batch, starts.item(-1), TILING, fields, out)
    tail_tiles = np.empty(batch.size, np.int64)
    tail_starts = np.empty(batch.size, np.int64)
    _core.fill_tilings(batch.call, starts, rows, places, tail_tiles, tail_starts)
    return Tilings(
        rows, starts, valid, tail_tiles, tail_starts, _shape=batch.shape, _row_kind="subresource"
    )


def _why_no_tiling(batch: Batch, row: int) -> list[str]:
    """A tiling has its own limit on a buffer's width, so the usual findings do not apply."""
    problems = batch.cells.problems(row)
    if problems:
        return problems
    return _core.explain_no_tiling(batch.call, row)


def copyable_footprints(
    descs: DescsLike,
    first_subresource: Values = 0,
    num_subresources: Values = None,
    base_offset: Values = 0,
    *,
    fields: Fields = None,
    out: Records | None = None,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Footprints:
    """Lay out each resource's subresources in a staging buffer, as GetCopyableFootprints does.

    Parameters
    ----------
    descs
        The descriptors, in any form that `as_descs` takes. They broadcast with
        `first_subresource`, `num_subresources` and `base_offset`.
    first_subresource
        The index of the first subresource, as D3D12CalcSubresource gives it.
    num_subresources
        How many subresources to lay out. The default is all the remaining ones.
    base_offset
        The offset of the first subresource, in bytes. It is used as given, even if it is unaligned.
    fields
        The names of the fields that the rows should have, in order. The default is all of them.
    out
        A flat array of the rows' dtype with at least enough rows, such as an earlier result's
        `.rows`. The new rows are a view of it. Reusing memory is much faster than filling new.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it an empty result, with `valid` false.

    Returns
    -------
    Footprints
        A FOOTPRINT row for each subresource: `offset`, `format`, `width`, `height`, `depth`,
        `row_pitch`, `num_rows`, `row_size`, `array_slice`, `mip` and `plane`. It also has each
        descriptor's `total_bytes`.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, if the range goes past the last subresource, or if the data
        would end past 2^63 bytes. Also if a resource has no footprint: a 420_OPAQUE texture, a
        sampler feedback map, or a buffer too wide for a 32-bit row pitch.
    ValueError, TypeError
        If `fields` or `out` does not suit the result.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> fp.copyable_footprints(fp.texture2d(100, 4, "R8G8B8A8_UNORM"))[0]["row_pitch"][:3]
    array([512, 256, 256])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads, unrestricted_pitch)
    ranges = batch.bind(_RANGE, first_subresource, num_subresources, base_offset)
    starts, valid = empty_plan(batch.size)
    bad_rows = _core.plan_footprints(batch.call, ranges, starts, valid)
    if bad_rows and raises:
        raise batch.error(valid, lambda row: _core.explain_no_footprints(batch.call, ranges, row))
    rows, places = rows_for(batch, starts.item(-1), FOOTPRINT, fields, out)
    total_bytes = np.empty(batch.size, np.int64)
    _core.fill_footprints(batch.call, ranges, starts, rows, places, total_bytes)
    firsts = None
    if not isinstance(first_subresource, int) or first_subresource != 0:
        firsts = np.broadcast_to(batch.arguments["first_subresource"], batch.shape)
        firsts = firsts.astype(np.int64).reshape(-1)
    return Footprints(
        rows,
        starts,
        valid,
        total_bytes,
        _shape=batch.shape,
        _row_kind="subresource",
        _first_numbers=firsts,
    )


def staging_layout(
    descs: DescsLike,
    *,
    fields: Fields = None,
    out: Records | None = None,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> StagingLayout:
    """Lay out all the resources one after another in a single staging buffer.

    Each resource starts on a multiple of 512 bytes.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    fields
        The names of the fields that the rows should have, in order. The default is all of them.
    out
        A flat array of the rows' dtype with at least enough rows, such as an earlier result's
        `.rows`. The new rows are a view of it. Reusing memory is much faster than filling new.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. Each resource then starts
        on a multiple of the size of its largest texel or block.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it an empty result, with `valid` false.

    Returns
    -------
    StagingLayout
        The same rows as `copyable_footprints`, with offsets from the start of the shared buffer,
        and that buffer's `size` in bytes.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid or has no footprint, or its data would end past 2^63 bytes.
    ValueError, TypeError
        If `fields` or `out` does not suit the result.
    MemoryError
        If the result would not fit in free memory.

    Examples
    --------
    >>> layout = fp.staging_layout(fp.buffer([100, 100]))
    >>> layout.rows["offset"], layout.size
    (array([  0, 512]), 612)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads, unrestricted_pitch)
    starts, valid = empty_plan(batch.size)
    offsets = np.empty(batch.size, np.int64)
    bad_rows, size = _core.plan_staging(batch.call, starts, valid, offsets)
    if bad_rows and raises:
        raise batch.error(valid, lambda row: _why_not_staged(batch, row))
    rows, places = rows_for(batch, starts.item(-1), FOOTPRINT, fields, out)
    total_bytes = np.empty(batch.size, np.int64)
    _core.fill_staging(batch.call, offsets, starts, rows, places, total_bytes)
    return StagingLayout(
        rows, starts, valid, total_bytes, size, _shape=batch.shape, _row_kind="subresource"
    )


def _why_not_staged(batch: Batch, row: int) -> list[str]:
    reasons = _core.explain_no_staging(batch.call, row)
    if reasons:
        return reasons
    return ["it would end past 2^63 bytes; stage fewer resources"]
