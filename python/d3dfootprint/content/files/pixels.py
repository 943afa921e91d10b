"""A DDS or KTX2 file's pixels, in subresource order."""

from __future__ import annotations

import dataclasses
import os
import stat
import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ... import _core
from ..._system.memory import require_memory
from ...device import Device
from ...dtypes import RESOURCE_DESC1, Records
from ...staging import Bytes, BytesLike, subresource_views
from ...subresources import copyable_footprints
from .found import UnreadableError
from .options import PathLike
from .probes import probe_path


@dataclasses.dataclass(frozen=True, eq=False)
class Texture:
    """A texture file's descriptor and pixels, as `read_texture` returns them.

    Attributes
    ----------
    desc : numpy.ndarray
        One RESOURCE_DESC1. It has only the mips that the file stores.
    is_cube : bool
        Whether the array slices are the faces of cube maps.
    data : numpy.ndarray
        The pixels as unpadded bytes in subresource order, which is how `pack` takes them.
    orientation, swizzle : str or None
        A KTX2 file's KTXorientation and KTXswizzle, if it has them. Neither is applied to `data`.

    Examples
    --------
    >>> texture = fp.read_texture("examples/content/ui/cursor.dds")
    >>> int(texture.desc["width"]), len(texture.data)
    (32, 4096)
    """

    desc: Records
    is_cube: bool
    data: Bytes
    orientation: str | None
    swizzle: str | None


def read_texture(path: PathLike, *, device: Device | None = None) -> Texture:
    """Read the pixels of a DDS or KTX2 file.

    Zstandard and zlib supercompression are undone, but the pixels are never converted.

    Parameters
    ----------
    path
        The file. It is recognised by its content, not by its extension.
    device
        The device that its descriptor must be valid on. The default is feature level 12_0.

    Returns
    -------
    Texture
        Its `desc` and `data` are ready for `pack`.

    Raises
    ------
    OSError
        If the file does not exist.
    InvalidDescriptorError
        If its descriptor is invalid.
    ValueError
        If it is not a texture or is corrupt, or if its pixels need converting or transcoding.

    Examples
    --------
    >>> texture = fp.read_texture("examples/content/sky/night.ktx2")
    >>> texture.is_cube, len(texture.data), len(fp.pack(texture.desc, texture.data))
    (True, 2097312, 2119184)
    """
    try:
        return _read(os.fsdecode(path), device)
    except UnreadableError as error:
        raise UnreadableError(f"{os.fsdecode(path)}: {error}") from None


def _read(path: str, device: Device | None) -> Texture:
    desc, is_cube, file_bytes = _uploadable_header(path)
    footprints = copyable_footprints(desc, unrestricted_pitch=True, device=device)
    data_bytes = int(footprints.total_bytes[0])
    require_memory(data_bytes + max(data_bytes, file_bytes), "reading the file")
    data, file = np.zeros(data_bytes, np.uint8), np.fromfile(path, np.uint8)
    views = subresource_views(desc, data, unrestricted_pitch=True, device=device)
    mips = int(desc["mip_levels"])
    plane_stride = len(views) // (int(footprints.rows["plane"][-1]) + 1)
    try:
        compression, blocks, orientation, swizzle = _core.locate_pixels(file)
    except ValueError as error:
        raise UnreadableError(f"cannot be packed: {error}") from None
    for offset, stored_bytes, inflated_bytes, images in blocks:
        stored = file[offset : offset + stored_bytes]
        block = np.frombuffer(
            _inflated(stored, compression, inflated_bytes, images[0][0]), np.uint8
        )
        for mip, array_slice, start, pitch in images:
            _copy_planes(block[start:], pitch, views[mip + array_slice * mips :: plane_stride])
    return Texture(desc, is_cube, data, orientation or None, swizzle or None)


def _uploadable_header(path: str) -> tuple[Records, bool, int]:
    """Return the descriptor of the stored mips, whether it is a cube, and the file's size."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UnreadableError("this is a folder, a pipe or a device, not a texture file")
    if (head := probe_path(path)).error:
        raise UnreadableError(head.error)
    desc = np.frombuffer(bytearray(head.desc), RESOURCE_DESC1).reshape(())
    desc["mip_levels"] = head.stored_mips
    if refusal := _core.why_not_uploadable(int(desc["format"]), head.pixels):
        raise UnreadableError(f"cannot be packed: {refusal}")
    return desc, head.is_cube, head.file_bytes


def _copy_planes(data: Bytes, pitch: int, planes: Sequence[Bytes]) -> None:
    """Copy one image into its planes. In a video format, chroma follows luma at the same pitch."""
    for view in planes:
        depth, rows, row_bytes = view.shape
        end = depth * rows * pitch
        view[...] = data[:end].reshape(depth, rows, pitch)[..., :row_bytes]
        data = data[end:]


def _inflated(stored: Bytes, compression: str, needed_bytes: int, mip: int) -> BytesLike:
    """Decompress a mip. A corrupt file cannot make it more than one byte larger than expected."""
    if compression == "none":
        return stored
    try:
        if compression == "zstandard":
            return memoryview(pa.Codec("zstd").decompress(stored, needed_bytes))
        inflater = zlib.decompressobj()
        level = inflater.decompress(stored.data, needed_bytes + 1)
        if len(level) != needed_bytes:
            raise zlib.error(f"it has {'more' if len(level) > needed_bytes else 'fewer'} bytes")
        if not inflater.eof:
            raise zlib.error("the stream is cut short")
    except (OSError, zlib.error, pa.ArrowException) as error:
        raise UnreadableError(
            f"mip {mip} does not inflate to its {needed_bytes} bytes: {error}"
        ) from None
    return level
