"""Moving one resource's texels into and out of the layout of a staging buffer.

Each function takes `unrestricted_pitch`, as `copyable_footprints` does.
"""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._batch import Batch
from ._memory import require_memory
from .device import Device
from .dtypes import DescsLike, Records
from .subresources import copyable_footprints

Bytes = npt.NDArray[np.uint8]
#: Anything with the buffer protocol: bytes, a bytearray, an mmap, a numpy array of any plain type.
BytesLike = Any


def subresource_views(
    desc: DescsLike,
    buffer: BytesLike,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
) -> list[Bytes]:
    """A view of shape (depth, rows, row_size) for each subresource of a staging buffer.

    The views are writable if the buffer is.

    >>> views = subresource_views(fp.texture2d(4, 2, "R8_UNORM"), bytearray(1025))
    >>> [view.shape for view in views]
    [(1, 2, 4), (1, 1, 2), (1, 1, 1)]
    """
    record, _, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    if not memoryview(buffer).c_contiguous:
        raise ValueError("the buffer is not contiguous, so it cannot be viewed as a staging buffer")
    staging = _checked(buffer, staging_bytes, "the staging buffer")
    footprints = copyable_footprints(record, unrestricted_pitch=unrestricted_pitch, device=device)
    keys = ["offset", "depth", "num_rows", "row_size", "row_pitch"]
    return [
        np.ndarray((depth, rows, size), np.uint8, staging, offset, (rows * pitch, pitch, 1))
        for offset, depth, rows, size, pitch in footprints.rows[keys].tolist()
    ]


def pack(
    desc: DescsLike,
    data: BytesLike,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
) -> Bytes:
    """Unpadded bytes in subresource order, as a staging buffer with its padding zeroed.

    >>> pack(fp.texture2d(2, 2, "R8_UNORM"), b"abcde").nonzero()[0]
    array([  0,   1, 256, 257, 512])
    """
    record, data_bytes, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    source = _checked(data, data_bytes, "the unpadded data")
    require_memory(staging_bytes, "the staging buffer")
    staging = np.empty(staging_bytes, np.uint8)
    _core.pack(record, bool(unrestricted_pitch), source, staging)
    return staging


def unpack(
    desc: DescsLike,
    buffer: BytesLike,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
) -> Bytes:
    """A staging buffer's texels, unpadded and in subresource order."""
    record, data_bytes, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    staging = _checked(buffer, staging_bytes, "the staging buffer")
    data = np.empty(data_bytes, np.uint8)
    _core.unpack(record, bool(unrestricted_pitch), staging, data)
    return data


def _sizes(
    desc: DescsLike, device: Device | None, unrestricted_pitch: bool
) -> tuple[Records, int, int]:
    """The descriptor, and the bytes of its unpadded data and of its staging buffer."""
    batch = Batch(desc, device, None)
    if batch.size != 1:
        raise ValueError(f"staging data is for one descriptor, but got {batch.size}")
    record = None if batch.cell_problems(0) else batch.desc(0)
    reasons = [] if record is None else _core.explain_no_footprints(record, batch.device, 0, 0, 0)
    if record is None or reasons:
        raise batch.error(np.zeros(1, np.bool_), lambda _: reasons)
    return record, *_core.staging_sizes(record, bool(unrestricted_pitch))


def _checked(buffer: BytesLike, needed_bytes: int, what: str) -> Bytes:
    array = np.ascontiguousarray(buffer if isinstance(buffer, np.ndarray) else memoryview(buffer))
    if array.dtype.hasobject:
        raise TypeError(f"{what} is an array of objects, not of bytes")
    if array.nbytes != needed_bytes:
        raise ValueError(
            f"{what} has {array.nbytes} bytes, but the descriptor needs {needed_bytes}"
        )
    return array.reshape(-1).view(np.uint8)
