"""The calculations with one answer for each descriptor."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._inputs.fields import LARGEST, Field
from ._inputs.outputs import check_out, dtype_with
from ._inputs.schema import Schema
from .device import Device
from .dtypes import RESOURCE_DESC1, SUMMARY, DescsLike, Records, Values, field_names
from .errors import OnInvalid, should_raise

_MIP_DROP = Schema(
    _core.MIP_DROP,
    Field("count", np.dtype("u4")),
    Field("max_size", np.dtype("u8"), highest=LARGEST),
    defaults={"max_size": LARGEST},
)


def analyze(
    descs: DescsLike,
    out: Records | None = None,
    *,
    fields: Iterable[str] | None = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """Work out the sizes, alignments and tiles of each descriptor.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    out
        An array to write the result into, with the result's shape and dtype.
    fields
        The names of the SUMMARY fields to return, in order. Only the work that they need is done,
        but every descriptor is still validated. The default is all of them.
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
        A SUMMARY row for each descriptor, in the input's shape. Its main fields are `valid`,
        `texel_bytes` (the pixels alone), `copyable_bytes` (the staging buffer), `allocation_bytes`
        (GPU memory) and `min_alignment`. docs/api.md lists them all.

        `allocation_bytes` and `min_allocation_bytes` are estimates unless `allocation_is_exact` is
        true, and `tile_count` is an estimate unless `tile_count_is_exact` is true. With any `gpu`
        but the default, `standard_mips` and `packed_mips` are estimates too. All else is exact.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or has a value that its field cannot hold.
    ValueError
        If `fields` is empty or has an unknown or repeated name, or if `out` has the wrong shape or
        is read-only.
    TypeError
        If `out` has the wrong dtype.

    Examples
    --------
    >>> fp.analyze(fp.texture2d([256, 4096], [256, 4096], "BC7_UNORM"))["min_alignment"]
    array([ 4096, 65536])
    >>> fp.analyze(fp.buffer([100]), fields=["copyable_bytes", "valid"]).tolist()
    [(100, True)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    dtype = dtype_with(fields, SUMMARY)
    names = None if dtype is SUMMARY else field_names(dtype)
    is_direct = out is not None and _is_direct(out, dtype, batch)
    summary = out if out is not None and is_direct else np.empty(batch.shape, dtype)
    bad_rows = _core.analyze(batch.call, summary, names)
    try:
        if bad_rows and raises:
            raise batch.error(summary["valid"] if names is None else _validity(batch))
    finally:  # `out` may overlap the input, so fill it only after the error has read the input
        if out is not None and summary is not out:
            out[...] = summary
    return summary if out is None else out


def _validity(batch: Batch) -> npt.NDArray[np.bool_]:
    valid = np.empty(batch.shape, np.bool_)
    _core.analyze(batch.call, valid, ("valid",))
    return valid


def _is_direct(out: Records, dtype: np.dtype[np.void], batch: Batch) -> bool:
    """Check `out`, and return whether the core can write straight into it."""
    check_out(out, dtype)
    if out.shape != batch.shape:
        raise ValueError(f"out has shape {out.shape}, but the descriptors have {batch.shape}")
    return out.flags.c_contiguous and not batch.may_share_memory(out)


@dataclasses.dataclass(frozen=True, eq=False)
class AllocationInfo:
    """Where resources lie in one heap, as `allocation_info` returns it.

    Attributes
    ----------
    offsets : numpy.ndarray
        Each resource's offset in bytes, or 0 for a bad row.
    size : int
        The heap's size in bytes.
    alignment : int
        The largest alignment of any resource, in bytes.
    is_exact : bool
        If false, `size` and `offsets` are estimates. Never size a real heap from an estimate.
    valid : numpy.ndarray
        False for each bad row.

    Examples
    --------
    >>> heap = fp.allocation_info(fp.buffer([100, 70000]))
    >>> heap.size, heap.alignment, heap.is_exact
    (196608, 65536, True)
    """

    offsets: npt.NDArray[np.int64]
    size: int
    alignment: int
    is_exact: bool
    valid: npt.NDArray[np.bool_]


def allocation_info(
    descs: DescsLike,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> AllocationInfo:
    """Place resources one after another in a heap, as GetResourceAllocationInfo does.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it no space, with `valid` false.

    Returns
    -------
    AllocationInfo
        Each resource's offset, and the heap's size and alignment.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or a resource would end past 2^63 bytes.

    Examples
    --------
    >>> fp.allocation_info(fp.buffer([100, 70000])).offsets
    array([    0, 65536])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    offsets, valid = np.empty(batch.size, np.int64), np.empty(batch.size, np.bool_)
    size, alignment, is_exact, bad_rows = _core.place_in_heap(batch.call, offsets, valid)
    if bad_rows and raises:
        raise batch.error(valid, lambda _: ["it would end past 2^63 bytes; place fewer resources"])
    return AllocationInfo(offsets, size, alignment, is_exact, valid)


def drop_mips(
    descs: DescsLike,
    count: Values = 0,
    max_size: Values = None,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """Shrink textures by removing their largest mips.

    A texture always keeps its smallest mip. No mip is removed if the smaller texture would be
    invalid, as when a BC texture's sides would no longer be multiples of 4.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    count
        How many mips to remove. It broadcasts with the descriptors.
    max_size
        Remove further mips until no side has more texels than this. It broadcasts too.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it a descriptor of all zeros.

    Returns
    -------
    numpy.ndarray
        RESOURCE_DESC1 rows, in the broadcast shape.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or `count` or `max_size` is negative or not a whole number.

    Examples
    --------
    The second texture stops at 500, because 250 is not a multiple of 4:

    >>> fp.drop_mips(fp.texture2d([4096, 1000], [4096, 1000], "BC7_UNORM"), max_size=256)["width"]
    array([256, 500], dtype=uint64)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    drops = batch.bind(_MIP_DROP, count, max_size)
    dropped, valid = np.empty(batch.shape, RESOURCE_DESC1), np.empty(batch.shape, np.bool_)
    if _core.drop_mips(batch.call, drops, dropped, valid) and raises:
        raise batch.error(valid)
    return dropped


def tier1_heap_flags(
    descs: DescsLike,
    *,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> npt.NDArray[np.int32]:
    """Say which kind of heap each resource needs on an adapter of resource heap tier 1.

    There, buffers, render targets and depth-stencils, and other textures cannot share a heap.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" gives it 0, which no valid resource gets.

    Returns
    -------
    numpy.ndarray
        One of the three ALLOW_ONLY values of `HeapFlags` for each descriptor, in the input's shape.
        They are for CreateHeap. A committed resource must not be given them.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid.

    Examples
    --------
    >>> fp.tier1_heap_flags(fp.buffer([100])) == fp.HeapFlags.ALLOW_ONLY_BUFFERS
    array([ True])
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    heap_flags = np.empty(batch.shape, np.int32)
    if _core.tier1_heap_flags(batch.call, heap_flags) and raises:
        raise batch.error(np.asarray(heap_flags != 0))
    return heap_flags
