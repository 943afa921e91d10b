"""The calculations with one answer for each descriptor."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._inputs.fields import LARGEST, Field
from ._inputs.outputs import Fields, check_out, check_out_columns, dtype_with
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
    fields: Fields = None,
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
    if out is None:
        summary = np.empty(batch.shape, dtype)
    else:
        check_out(out, dtype)
        _require_shape(out, batch, "out")
        summary = _direct_or_new(out, batch)
    names = None if dtype is SUMMARY else field_names(dtype)
    bad_rows = _core.analyze(batch.call, summary, names)
    try:
        if bad_rows and raises:
            raise batch.error(summary["valid"] if names is None else _validity(batch))
    finally:  # `out` may overlap the input, so fill it only after the error has read the input
        if out is not None and summary is not out:
            out[...] = summary
    return summary if out is None else out


def analyze_columns(
    descs: DescsLike,
    *,
    fields: Fields = None,
    out: dict[str, npt.NDArray[Any]] | None = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> dict[str, npt.NDArray[Any]]:
    """Do what `analyze` does, but return a column for each field, as a dataframe holds them.

    Parameters
    ----------
    descs
        The descriptors: an array such as `texture2d` returns, or any table that `as_descs` takes.
    fields
        The names of the SUMMARY fields to return, in order. Only the work that they need is done,
        but every descriptor is still validated. The default is all of them.
    out
        A dict to write the result into, such as an earlier result. It has an array for each of
        `fields` and for nothing else, with the input's shape and that field's dtype.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.
    threads
        The maximum number of threads. The default is one for each core.
    on_invalid
        What to do with a bad row, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" sets all its results, including `valid`, to 0 or False.

    Returns
    -------
    dict
        For each field's name, a contiguous array in the input's shape. `analyze` says which fields
        are estimates. If you passed `out`, this is that dict.

    Raises
    ------
    InvalidDescriptorError
        If a descriptor is invalid, or has a value that its field cannot hold.
    ValueError
        If `fields` is empty or has an unknown or repeated name. Also if `out` has the wrong keys,
        or has an array that has the wrong shape, is read-only or overlaps another.
    TypeError
        If `out` is not a dict, or has an array of the wrong dtype.

    Examples
    --------
    >>> table = {"width": [256, 512], "height": 256, "format": "BC7_UNORM", "mips": 1}
    >>> fp.analyze_columns(table, fields=["texel_bytes", "valid"])
    {'texel_bytes': array([ 65536, 131072]), 'valid': array([ True,  True])}
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    dtype = dtype_with(fields, SUMMARY)
    if out is None:
        columns = {name: np.empty(batch.shape, dtype[name]) for name in field_names(dtype)}
    else:
        check_out_columns(out, dtype)
        for name, column in out.items():
            _require_shape(column, batch, f"out[{name!r}]")
        columns = {name: _direct_or_new(column, batch) for name, column in out.items()}
    bad_rows = _core.analyze_columns(batch.call, columns)
    try:
        if bad_rows and raises:
            raise batch.error(columns["valid"] if "valid" in columns else _validity(batch))
    finally:  # as in `analyze`
        if out is not None:
            _copy_back(columns, out)
    return columns if out is None else out


def _copy_back(columns: dict[str, npt.NDArray[Any]], out: dict[str, npt.NDArray[Any]]) -> None:
    for name, column in columns.items():
        if column is not out[name]:
            out[name][...] = column


def _validity(batch: Batch) -> npt.NDArray[np.bool_]:
    valid = np.empty(batch.shape, np.bool_)
    _core.analyze(batch.call, valid, ("valid",))
    return valid


def _require_shape(out: npt.NDArray[Any], batch: Batch, title: str) -> None:
    if out.shape != batch.shape:
        raise ValueError(f"{title} has shape {out.shape}, but the descriptors have {batch.shape}")


def _direct_or_new(out: npt.NDArray[Any], batch: Batch) -> npt.NDArray[Any]:
    """Return `out` if the core can write straight into it, and otherwise a new array like it."""
    if out.flags.c_contiguous and not batch.may_share_memory(out):
        return out
    return np.empty(out.shape, out.dtype)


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
    offsets = np.empty(batch.size, np.int64)
    valid = np.empty(batch.size, np.bool_)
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
    dropped = np.empty(batch.shape, RESOURCE_DESC1)
    valid = np.empty(batch.shape, np.bool_)
    bad_rows = _core.drop_mips(batch.call, drops, dropped, valid)
    if bad_rows and raises:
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
    bad_rows = _core.tier1_heap_flags(batch.call, heap_flags)
    if bad_rows and raises:
        raise batch.error(np.asarray(heap_flags != 0))
    return heap_flags
