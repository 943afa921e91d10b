"""The calculations with one answer for each descriptor."""

import dataclasses
import functools
from collections.abc import Iterable

import numpy as np
import numpy.typing as npt

from . import _core
from ._batch import Batch
from ._columns.cells import read_cells
from ._columns.fields import LARGEST, Field
from .descriptors import Values
from .device import Device
from .dtypes import RESOURCE_DESC1, SUMMARY, DescsLike, Records, field_names
from .errors import OnInvalid, should_raise


def analyze(
    descs: DescsLike,
    out: Records | None = None,
    *,
    fields: Iterable[str] | None = None,
    device: Device | None = None,
    threads: int | None = None,
    on_invalid: OnInvalid = "raise",
) -> Records:
    """A SUMMARY row for each descriptor, in the input's shape.

    With `fields`, the rows have only those, in that order, and only the work that they need is
    done. Every descriptor is still validated.

    `allocation_bytes` and `min_allocation_bytes` are estimates unless `allocation_is_exact`, and
    `tile_count` is one unless `tile_count_is_exact`. For a GPU that packs mips in its own way, so
    are `standard_mips` and `packed_mips`. Everything else is exact.

    >>> analyze(fp.texture2d([256, 4096], [256, 4096], "BC7_UNORM"))["min_alignment"]
    array([ 4096, 65536])
    >>> analyze(fp.buffer([100]), fields=["copyable_bytes", "valid"]).tolist()
    [(100, True)]
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    names = None if fields is None else (fields,) if isinstance(fields, str) else tuple(fields)
    dtype = SUMMARY if names is None else _dtype_of(names)
    is_direct = out is not None and _is_direct(out, dtype, batch)
    summary = out if out is not None and is_direct else np.empty(batch.shape, dtype)
    bad_rows = _core.analyze(batch.call, summary, None if dtype is SUMMARY else names)
    # The error is worded from the input, which `out` may overlap.
    error = batch.error(_validity(batch)) if bad_rows and raises else None
    if out is not None and summary is not out:
        out[...] = summary
    if error:
        raise error
    return summary if out is None else out


@functools.lru_cache
def _dtype_of(names: tuple[str, ...]) -> np.dtype[np.void]:
    known = field_names(SUMMARY)
    for name in names:
        if name not in known:
            raise ValueError(f"analyze has no field {name!r}; it has {', '.join(known)}")
        if names.count(name) > 1:
            raise ValueError(f"fields has {name!r} more than once")
    if not names:
        raise ValueError("fields is empty; name at least one, or leave it out for all")
    return SUMMARY if names == known else np.dtype([(name, SUMMARY[name]) for name in names])


def _validity(batch: Batch) -> npt.NDArray[np.bool_]:
    valid = np.empty(batch.shape, np.bool_)
    _core.analyze(batch.call, valid, ("valid",))
    return valid


def _is_direct(out: Records, dtype: np.dtype[np.void], batch: Batch) -> bool:
    """Whether the core can write straight into `out`."""
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        wanted = "d3dfootprint.SUMMARY" if dtype is SUMMARY else dtype
        raise TypeError(f"out must be an array of dtype {wanted}")
    if out.shape != batch.shape:
        raise ValueError(f"out has shape {out.shape}, but the descriptors have {batch.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    return out.flags.c_contiguous and not batch.may_share_memory(out)


@dataclasses.dataclass(frozen=True, eq=False)
class AllocationInfo:
    """Resources placed in order in one heap. Unless `is_exact`, the size and offsets are estimates,
    which must never size a real heap."""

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
    """The list placed in order, as GetResourceAllocationInfo does.

    >>> allocation_info(fp.buffer([100, 70000])).offsets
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
    """The descriptors without their top `count` mips, and without more until no side is above
    `max_size`. A texture keeps its last mip, and stops short of becoming invalid.

    >>> drop_mips(fp.texture2d([4096, 1000], [4096, 1000], "BC7_UNORM"), max_size=256)["width"]
    array([256, 500], dtype=uint64)
    """
    raises = should_raise(on_invalid)
    batch = Batch(descs, device, threads)
    arguments = (
        read_cells(Field("count", np.dtype("u4")), count),
        read_cells(
            Field("max_size", np.dtype("u8"), highest=LARGEST),
            LARGEST if max_size is None else max_size,
        ),
    )
    counts, max_sides = batch.broadcast_with(*arguments)
    dropped, valid = np.empty(batch.shape, RESOURCE_DESC1), np.empty(batch.shape, np.bool_)
    if _core.drop_mips(batch.call, counts, max_sides, dropped, valid) and raises:
        raise batch.error(valid, lambda row: batch.argument_problems(row, *arguments))
    return dropped
