"""Moving one resource's texels into and out of the layout of a staging buffer."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Sequence
from mmap import mmap
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import Batch
from ._system.memory import require_memory
from .device import Device
from .dtypes import DescsLike, Records
from .errors import bad_rows_error

Bytes = npt.NDArray[np.uint8]
#: The usual types with the buffer protocol. At run time, any other object that has it works too.
BytesLike: TypeAlias = "bytes | bytearray | memoryview | mmap | array[Any] | npt.NDArray[Any]"

#: As in Direct3D, the numbers of a range of subresources have 32 bits.
_MAX_RANGE_NUMBER = 2**32 - 1


def subresource_views(
    desc: DescsLike,
    buffer: BytesLike,
    *,
    first_subresource: int = 0,
    num_subresources: int | None = None,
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
    first_subresource, num_subresources
        The range of subresources that the buffer holds. The default is all of them.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. A format with several
        planes keeps its padding.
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
        If the descriptor is invalid or has no footprint, or the range goes past its end.
    ValueError
        If there is not exactly one descriptor, or the buffer has the wrong length or is not
        contiguous.

    Examples
    --------
    >>> views = fp.subresource_views(fp.texture2d(4, 2, "R8_UNORM"), bytearray(1025))
    >>> [view.shape for view in views]
    [(1, 2, 4), (1, 1, 2), (1, 1, 1)]
    """
    layout = _layout_of(desc, first_subresource, num_subresources, unrestricted_pitch, device)
    staging = _view_in_place(buffer, "the buffer")
    staging = checked_bytes(staging, layout.total_bytes, "the staging buffer")
    footprints = layout.footprints()[["offset", "depth", "num_rows", "row_size", "row_pitch"]]
    views: list[Bytes] = []
    for offset, depth, num_rows, row_size, row_pitch in footprints.tolist():
        shape = (depth, num_rows, row_size)
        strides = (num_rows * row_pitch, row_pitch, 1)
        views.append(np.ndarray(shape, np.uint8, staging, offset, strides))
    return views


def pack(
    desc: DescsLike,
    data: BytesLike | Sequence[BytesLike],
    out: BytesLike | None = None,
    *,
    first_subresource: int = 0,
    num_subresources: int | None = None,
    unrestricted_pitch: bool = False,
    device: Device | None = None,
) -> Bytes:
    """Copy a resource's texels into a staging buffer, ready to upload.

    Parameters
    ----------
    desc
        One descriptor, in any form that `as_descs` takes.
    data
        The texels of the subresources in order, with no padding: one buffer for them all, or a list
        with a buffer for each.
    out
        A writable, contiguous buffer to pack into, such as a mapped file. It may be longer than the
        result, and the rest of it is left as it was. The default is new memory.
    first_subresource, num_subresources
        The range of subresources that `data` holds. The default is all of them.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. A format with several
        planes keeps its padding.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    numpy.ndarray
        The bytes of the staging buffer, laid out as `copyable_footprints` describes. The padding is
        zeros. With `out`, this is a view of the start of it.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or has no footprint, or the range goes past its end.
    ValueError
        If there is not exactly one descriptor, the data has the wrong length, or `out` is too
        short, read-only or not contiguous. Nothing is written then.
    MemoryError
        If the staging buffer would not fit in free memory.

    Examples
    --------
    The two rows of mip 0 go to offsets 0 and 256, and the one texel of mip 1 goes to 512:

    >>> fp.pack(fp.texture2d(2, 2, "R8_UNORM"), b"abcde").nonzero()[0]
    array([  0,   1, 256, 257, 512])

    A range is laid out from offset 0:

    >>> fp.pack(fp.texture2d(4, 4, "R8_UNORM"), [b"abcd", b"e"], first_subresource=1).nonzero()[0]
    array([  0,   1, 256, 257, 512])
    """
    layout = _layout_of(desc, first_subresource, num_subresources, unrestricted_pitch, device)
    if isinstance(data, list | tuple):
        parts = _checked_parts(data, layout, first_subresource)
        staging = _staging_buffer(out, layout.total_bytes)
        layout.pack_parts(parts, staging)
    else:
        source = checked_bytes(data, layout.unpadded_bytes, "the unpadded data")
        staging = _staging_buffer(out, layout.total_bytes)
        layout.pack(source, staging)
    return staging


def unpack(
    desc: DescsLike,
    buffer: BytesLike,
    *,
    first_subresource: int = 0,
    num_subresources: int | None = None,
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
    first_subresource, num_subresources
        The range of subresources that the buffer holds. The default is all of them.
    unrestricted_pitch
        If true, leave out the padding that aligns rows to 256 bytes and subresources to 512.
        The adapter must have UnrestrictedBufferTextureCopyPitchSupported. A format with several
        planes keeps its padding.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    numpy.ndarray
        The bytes of the subresources in order, with no padding.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or has no footprint, or the range goes past its end.
    ValueError
        If there is not exactly one descriptor, or the buffer has the wrong length.

    Examples
    --------
    >>> desc = fp.texture2d(2, 2, "R8_UNORM")
    >>> fp.unpack(desc, fp.pack(desc, b"abcde")).tobytes()
    b'abcde'
    """
    layout = _layout_of(desc, first_subresource, num_subresources, unrestricted_pitch, device)
    staging = checked_bytes(buffer, layout.total_bytes, "the staging buffer")
    data = np.empty(layout.unpadded_bytes, np.uint8)
    layout.unpack(staging, data)
    return data


def batch_of_one(desc: DescsLike, device: Device | None, unrestricted_pitch: bool = False) -> Batch:
    """Prepare a call that takes exactly one descriptor."""
    batch = Batch(desc, device, None, unrestricted_pitch)
    if batch.size != 1:
        raise ValueError(f"this call takes one descriptor, but got {batch.size}")
    return batch


def unpadded_sizes(footprints: Records) -> npt.NDArray[np.int64]:
    """Return the bytes of each footprint's texels."""
    row_sizes = np.asarray(footprints["row_size"], np.int64)
    row_counts = np.asarray(footprints["num_rows"] * footprints["depth"], np.int64)
    return row_sizes * row_counts


def checked_bytes(buffer: object, needed_bytes: int, what: str) -> Bytes:
    """Return a buffer as contiguous bytes, if it has the right length."""
    given = as_bytes(buffer, what)
    if len(given) != needed_bytes:
        raise _wrong_length(len(given), needed_bytes, what)
    return given


def as_bytes(buffer: object, what: str) -> Bytes:
    """Return a buffer as contiguous bytes. They are a copy only if it is not contiguous."""
    return np.ascontiguousarray(_as_array(buffer, what)).reshape(-1).view(np.uint8)


def _as_array(buffer: object, what: str) -> npt.NDArray[np.generic]:
    if isinstance(buffer, np.ndarray):
        given = np.asarray(buffer)
    else:
        try:
            given = np.asarray(memoryview(buffer))  # type: ignore[arg-type]
        except TypeError:
            kind = type(buffer).__name__
            message = f"{what} has the type {kind}, but must be a buffer, such as bytes or an array"
            raise TypeError(message) from None
    if given.dtype.hasobject:
        raise TypeError(f"{what} is an array of objects, not of bytes")
    return given


def _view_in_place(buffer: BytesLike, what: str) -> Bytes:
    given = _as_array(buffer, what)
    if not given.flags.c_contiguous:
        raise ValueError(f"{what} is not contiguous, so it cannot be viewed as a staging buffer")
    return given.reshape(-1).view(np.uint8)


def _wrong_length(given_bytes: int, needed_bytes: int, what: str) -> ValueError:
    return ValueError(f"{what} has {given_bytes} bytes, but the descriptor needs {needed_bytes}")


def _layout_of(
    desc: DescsLike,
    first_subresource: int,
    num_subresources: int | None,
    unrestricted_pitch: bool,
    device: Device | None,
) -> _core.StagingData:
    batch = batch_of_one(desc, device, unrestricted_pitch)
    first = _range_number("first_subresource", first_subresource)
    count = _core.ALL_SUBRESOURCES
    if num_subresources is not None:
        count = _range_number("num_subresources", num_subresources)
    layout = _core.staging_data(batch.call, first, count)
    if layout is None:
        reasons = _core.explain_no_staging_data(batch.call, first, count)
        raise batch.error(np.zeros(1, np.bool_), lambda _: reasons)
    return layout


def _range_number(name: str, value: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, but must be one integer") from None
    if not 0 <= number <= _MAX_RANGE_NUMBER:
        reason = f"{name} is {number}, but must be from 0 to {_MAX_RANGE_NUMBER}"
        raise bad_rows_error(np.zeros(1, np.bool_), lambda _: [reason])
    return number


def _checked_parts(
    buffers: Sequence[BytesLike], layout: _core.StagingData, first_subresource: int
) -> _core.Buffers:
    """Return the subresources' buffers, if there is one of the right length for each."""

    def name_of(index: int) -> str:
        return f"the data of subresource {operator.index(first_subresource) + index}"

    parts = _core.Buffers(buffers, lambda index, item: as_bytes(item, name_of(index)))
    if layout.fits(parts):
        return parts
    given = parts.sizes()
    needed = unpadded_sizes(layout.footprints())
    if len(given) != len(needed):
        noun = "buffer" if len(given) == 1 else "buffers"
        raise ValueError(
            f"the data has {len(given)} {noun}, but needs {len(needed)}: one for each subresource"
        )
    index = int(np.flatnonzero(given != needed)[0])
    raise _wrong_length(given[index], needed[index], name_of(index))


def _staging_buffer(out: BytesLike | None, total_bytes: int) -> Bytes:
    if out is None:
        require_memory(total_bytes, "the staging buffer")
        return np.empty(total_bytes, np.uint8)
    whole = _view_in_place(out, "out")
    if not whole.flags.writeable:
        raise ValueError("out is read-only")
    if len(whole) < total_bytes:
        raise ValueError(f"out has {len(whole)} bytes, but the staging buffer needs {total_bytes}")
    return whole[:total_bytes]
