"""Moving one resource's texels into and out of the layout of a staging buffer."""

from __future__ import annotations

from array import array
from mmap import mmap
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._system.memory import require_memory
from .device import Device
from .dtypes import DescsLike, Records
from .subresources import copyable_footprints

Bytes = npt.NDArray[np.uint8]
#: The usual types with the buffer protocol. At run time, any other object that has it works too.
BytesLike: TypeAlias = "bytes | bytearray | memoryview | mmap | array[Any] | npt.NDArray[Any]"


def subresource_views(
    desc: DescsLike,
    buffer: BytesLike,
    *,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
) -> list[Bytes]:
    """View each subresource of a staging buffer as an array, without copying it.

    Parameters
    ----------
    desc
        One descriptor, in any form that `as_descs` takes.
    buffer
        The staging buffer, laid out as `copyable_footprints` describes.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    list of numpy.ndarray
        A uint8 view of shape (depth, num_rows, row_size) for each subresource. The views skip the
        padding, and are writable if the buffer is.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or has no footprint.
    ValueError
        If there is not exactly one descriptor, or the buffer has the wrong length or is not
        contiguous.

    Examples
    --------
    >>> views = fp.subresource_views(fp.texture2d(4, 2, "R8_UNORM"), bytearray(1025))
    >>> [view.shape for view in views]
    [(1, 2, 4), (1, 1, 2), (1, 1, 1)]
    """
    record, _, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    if not (buffer.data if isinstance(buffer, np.ndarray) else memoryview(buffer)).c_contiguous:
        raise ValueError("the buffer is not contiguous, so it cannot be viewed as a staging buffer")
    staging = checked_bytes(buffer, staging_bytes, "the staging buffer")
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
    """Copy a resource's texels into a new staging buffer, ready to upload.

    Parameters
    ----------
    desc
        One descriptor, in any form that `as_descs` takes.
    data
        The texels of every subresource in order, with no padding.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    numpy.ndarray
        The bytes of the staging buffer, laid out as `copyable_footprints` describes. The padding is
        zeros.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or has no footprint.
    ValueError
        If there is not exactly one descriptor, or the data has the wrong length.
    MemoryError
        If the staging buffer would not fit in free memory.

    Examples
    --------
    The two rows of mip 0 go to offsets 0 and 256, and the one texel of mip 1 goes to 512:

    >>> fp.pack(fp.texture2d(2, 2, "R8_UNORM"), b"abcde").nonzero()[0]
    array([  0,   1, 256, 257, 512])
    """
    record, data_bytes, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    source = checked_bytes(data, data_bytes, "the unpadded data")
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
    """Copy a resource's texels out of a staging buffer, as after a readback.

    Parameters
    ----------
    desc
        One descriptor, in any form that `as_descs` takes.
    buffer
        The staging buffer, laid out as `copyable_footprints` describes.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    numpy.ndarray
        The bytes of every subresource in order, with no padding.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or has no footprint.
    ValueError
        If there is not exactly one descriptor, or the buffer has the wrong length.

    Examples
    --------
    >>> desc = fp.texture2d(2, 2, "R8_UNORM")
    >>> fp.unpack(desc, fp.pack(desc, b"abcde")).tobytes()
    b'abcde'
    """
    record, data_bytes, staging_bytes = _sizes(desc, device, unrestricted_pitch)
    staging = checked_bytes(buffer, staging_bytes, "the staging buffer")
    data = np.empty(data_bytes, np.uint8)
    _core.unpack(record, bool(unrestricted_pitch), staging, data)
    return data


def _sizes(
    desc: DescsLike, device: Device | None, unrestricted_pitch: bool
) -> tuple[Records, int, int]:
    """Return the descriptor, the size of its unpadded data and the size of its staging buffer."""
    batch = Batch(desc, device, None)
    if batch.size != 1:
        raise ValueError(f"this call takes one descriptor, but got {batch.size}")
    if reasons := _core.explain_no_staging(batch.call, 0):
        raise batch.error(np.zeros(1, np.bool_), lambda _: reasons)
    record, _ = batch.copy()
    return record, *_core.staging_sizes(record, bool(unrestricted_pitch))


def checked_bytes(buffer: BytesLike, needed_bytes: int, what: str) -> Bytes:
    """View a buffer as bytes, if it has the right length."""
    if isinstance(buffer, list | tuple | str):
        raise TypeError(f"{what} is a {type(buffer).__name__}, but must be one run of bytes")
    given = np.ascontiguousarray(buffer if isinstance(buffer, np.ndarray) else memoryview(buffer))
    if given.dtype.hasobject:
        raise TypeError(f"{what} is an array of objects, not of bytes")
    if given.nbytes != needed_bytes:
        raise ValueError(
            f"{what} has {given.nbytes} bytes, but the descriptor needs {needed_bytes}"
        )
    return given.reshape(-1).view(np.uint8)
