"""The calculations with a row for each mip or subresource."""

import numpy as np
import numpy.typing as npt

from . import _core
from ._batch import Batch
from ._columns.cells import read_cells
from ._columns.fields import LARGEST, Field
from .descriptors import Values
from .device import Device
from .dtypes import FOOTPRINT, MIP, TILING, DescsLike
from .errors import OnInvalid, should_raise
from .ragged import Footprints, Ragged, StagingLayout, Tilings, allocate_rows, empty_plan

_Ranges = tuple[npt.NDArray[np.int64], ...]
_FIRST = Field("first_subresource", np.dtype("u4"))
_COUNT = Field("num_subresources", np.dtype("u4"))
_BASE = Field("base_offset", np.dtype("u8"), highest=LARGEST)
_ALL = np.array([_core.ALL_SUBRESOURCES], np.int64)


def mip_chains(
    descs: DescsLike,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Ragged:
    """A MIP row for each mip. `texel_bytes` is of one array slice, with all planes and samples.

    >>> mip_chains(fp.texture2d(20, 8, "BC1_UNORM"))[0]["width"]
    array([20, 10,  5,  2,  1])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    starts, valid = empty_plan(batch.size)
    if _core.plan_mip_chains(batch.call, starts, valid) and raises:
        raise batch.error(valid)
    rows = allocate_rows(int(starts[-1]), MIP)
    _core.fill_mip_chains(batch.call, starts, rows)
    return Ragged(rows, starts, valid)


def tilings(
    descs: DescsLike,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Tilings:
    """A TILING row for each subresource, as GetResourceTiling gives for a reserved resource.

    A packed mip has no tiles of its own and starts at PACKED_TILE. A resource with no tile shape
    is a bad row. In an array with packed mips, the starts after the first slice are estimates.
    `tail_tiles` and `tail_start_tile` are estimates of each descriptor's first packed tail.

    >>> tilings(fp.texture2d(256, 256, "R8G8B8A8_UNORM", mip_levels=3))[0].tolist()
    [(2, 2, 1, 0), (1, 1, 1, 4), (0, 0, 0, 4294967295)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    starts, valid = empty_plan(batch.size)
    if _core.plan_tilings(batch.call, starts, valid) and raises:
        raise batch.error_from(valid, _core.explain_no_tiling)
    rows = allocate_rows(int(starts[-1]), TILING)
    tails = np.empty(batch.size, np.int64), np.empty(batch.size, np.int64)
    _core.fill_tilings(batch.call, starts, rows, *tails)
    return Tilings(rows, starts, valid, *tails)


def copyable_footprints(
    descs: DescsLike,
    first_subresource: Values = 0,
    num_subresources: Values = None,
    base_offset: Values = 0,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Footprints:
    """A FOOTPRINT row for each subresource, as GetCopyableFootprints gives. Arguments broadcast.

    A range past the end, an offset past 2^63 and a resource with no footprint are bad rows. With
    `unrestricted_pitch`, rows and subresources have no padding to 256 and 512 bytes.

    >>> copyable_footprints(fp.texture2d(100, 4, "R8G8B8A8_UNORM"))[0]["row_pitch"][:3]
    array([512, 256, 256])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    arguments = (
        read_cells(_FIRST, first_subresource),
        read_cells(_COUNT, 0 if num_subresources is None else num_subresources),
        read_cells(_BASE, base_offset),
    )
    first, count, base = batch.broadcast_with(*arguments)
    ranges = (first, _ALL if num_subresources is None else count, base)
    call = (*batch.call, bool(unrestricted_pitch))

    def refusal(row: int) -> list[str]:
        asked = (int(values[row % len(values)]) for values in ranges)
        return batch.argument_problems(row, *arguments) or _core.explain_no_footprints(
            batch.desc(row), batch.device, *asked
        )

    starts, valid = empty_plan(batch.size)
    if _core.plan_footprints(call, ranges, starts, valid) and raises:
        raise batch.error(valid, refusal)
    return _fill_footprints(call, ranges, starts, valid)


def staging_layout(
    descs: DescsLike,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> StagingLayout:
    """The footprints of all descriptors, one after another in one staging buffer of `size` bytes.

    Each starts on a multiple of 512 bytes, or with `unrestricted_pitch` of its largest element.

    >>> layout = staging_layout(fp.buffer([100, 100]))
    >>> layout.rows["offset"], layout.size
    (array([  0, 512]), 612)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    starts, valid = empty_plan(batch.size)
    offsets = np.empty(batch.size, np.int64)
    call = (*batch.call, bool(unrestricted_pitch))
    size, _, _, bad_rows = _core.place_in_staging(call, offsets, valid)
    if bad_rows and raises:
        raise batch.error(
            valid,
            lambda row: (
                _core.explain_no_footprints(
                    batch.desc(row), batch.device, 0, _core.ALL_SUBRESOURCES, size
                )
                or ["it would end past 2^63 bytes; stage fewer resources"]
            ),
        )
    ranges = (np.zeros(1, np.int64), _ALL, offsets)
    _core.plan_footprints(call, ranges, starts, valid)
    footprints = _fill_footprints(call, ranges, starts, valid)
    return StagingLayout(footprints.rows, starts, valid, footprints.total_bytes, size)


def _fill_footprints(
    call: "_core._Call",
    ranges: _Ranges,
    starts: npt.NDArray[np.int64],
    valid: npt.NDArray[np.bool_],
) -> Footprints:
    rows = allocate_rows(int(starts[-1]), FOOTPRINT)
    total_bytes = np.empty(len(valid), np.int64)
    _core.fill_footprints(call, ranges, starts, rows, total_bytes)
    return Footprints(rows, starts, valid, total_bytes)
