"""A DDS or KTX2 file's pixels, in subresource order."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import os
import zlib
from mmap import mmap
from typing import IO, NamedTuple, cast

import numpy as np
import pyarrow as pa

from ... import _core
from ..._system.memory import require_memory
from ...device import Device
from ...dtypes import RESOURCE_DESC1, Records
from ...staging import Bytes, BytesLike, as_bytes, unpadded_sizes
from ...subresources import copyable_footprints
from .found import UnreadableError
from .inner_files import open_inner_file
from .options import PathLike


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


class _Header(NamedTuple):
    """What a file's first bytes say."""

    #: It counts only the mips that the file stores.
    desc: Records
    is_cube: bool


def read_texture(
    source: PathLike | BytesLike | IO[bytes], *, device: Device | None = None
) -> Texture:
    """Read the pixels of a DDS or KTX2 file.

    Zstandard and zlib supercompression are undone, but the pixels are never converted.

    Parameters
    ----------
    source
        The file's path, its bytes, or a binary file object, which is read from its position to its
        end. A path may lead into an archive or a model, as in "mods.zip/ui/icon.dds". The file is
        recognised by its content, not by its extension.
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
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        try:
            return read_texture_at(path, device)
        except UnreadableError as error:
            raise UnreadableError(f"{path}: {error}", error.options) from None
    if isinstance(source, io.TextIOBase):
        raise TypeError('the file is open as text; open it with the mode "rb"')
    # A memory map has a `read` method too, but is used in place.
    if hasattr(source, "read") and not isinstance(source, mmap):
        source = source.read()
    try:
        file = as_bytes(source, "the texture file")
    except TypeError:
        kind = type(source).__name__
        raise TypeError(
            f"source has the type {kind}, but must be a path, a file's bytes or a binary file"
        ) from None
    header = _read_header(file[: _core.HEAD_BYTES].tobytes(), len(file))
    return _read_pixels(file, header, _footprints_of(header, len(file), device))


def read_texture_at(path: str, device: Device | None) -> Texture:
    """Read a texture as `read_texture` does, but do not name the path in errors."""
    with _open(path) as stream:
        file_bytes = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        # The header comes first, so that a huge file of another kind is refused without being read.
        header = _read_header(stream.read(_core.HEAD_BYTES), file_bytes)
        footprints = _footprints_of(header, file_bytes, device)
        stream.seek(0)
        # numpy's memory is faster to fill than that of a bytes object.
        file = np.empty(file_bytes, np.uint8)
        read_bytes = cast(io.BufferedIOBase, stream).readinto(file.data)
    return _read_pixels(file[:read_bytes], header, footprints)


def _open(path: str) -> contextlib.AbstractContextManager[IO[bytes]]:
    if not os.path.exists(path):
        return open_inner_file(path)
    if not os.path.isfile(path):
        raise UnreadableError("this is a folder, a pipe or a device, not a texture file")
    try:
        return open(path, "rb")
    except OSError as error:
        raise UnreadableError(f"the file cannot be read: {error.strerror}") from None


def _read_header(start: bytes, file_bytes: int) -> _Header:
    """Parse a file's first bytes, and refuse pixels that cannot be uploaded as they are stored."""
    descs = np.zeros(1, RESOURCE_DESC1)
    details = np.zeros(1, _core.FILE_ROW)
    errors = _core.parse_textures([(start, file_bytes)], 1, descs, details)
    if errors:
        raise UnreadableError(errors[0])
    refusal = _core.why_not_uploadable(descs["format"].item(), details["pixels"].item())
    if refusal:
        raise UnreadableError(f"cannot be packed: {refusal}")
    descs["mip_levels"] = details["stored_mips"]
    return _Header(descs.reshape(()), details["is_cube"].item())


def _footprints_of(header: _Header, file_bytes: int, device: Device | None) -> Records:
    """Validate the descriptor, and check that there is enough memory to read the file."""
    footprints = copyable_footprints(header.desc, device=device).rows
    data_bytes = int(unpadded_sizes(footprints).sum())
    require_memory(data_bytes + max(data_bytes, file_bytes), "reading the file")
    return footprints


def _read_pixels(file: Bytes, header: _Header, footprints: Records) -> Texture:
    try:
        compression, blocks, orientation, swizzle = _core.locate_pixels(file)
    except ValueError as error:
        raise UnreadableError(f"cannot be packed: {error}") from None

    data = np.zeros(int(unpadded_sizes(footprints).sum()), np.uint8)
    for block in blocks:
        images = file[block.offset_bytes : block.offset_bytes + block.stored_bytes]
        if compression != "none":
            # A compressed block holds one mip of every array slice.
            images = _inflate(images, compression, block.inflated_bytes, block.first_mip)
        block.copy_images(images, footprints, data)
    return Texture(header.desc, header.is_cube, data, orientation or None, swizzle or None)


def _inflate(stored: Bytes, compression: str, needed_bytes: int, mip: int) -> Bytes:
    """Decompress a mip. A corrupt file cannot make it more than one byte larger than expected."""
    try:
        if compression == "zstandard":
            inflated = pa.Codec("zstd").decompress(stored.data, needed_bytes)
            return as_bytes(inflated, "the inflated mip")
        return np.frombuffer(_inflate_zlib(stored, needed_bytes), np.uint8)
    except (OSError, zlib.error, pa.ArrowException) as error:
        message = f"mip {mip} does not inflate to its {needed_bytes} bytes: {error}"
        raise UnreadableError(message) from None


def _inflate_zlib(stored: Bytes, needed_bytes: int) -> bytes:
    inflater = zlib.decompressobj()
    inflated = inflater.decompress(stored.data, needed_bytes + 1)
    if len(inflated) > needed_bytes:
        raise zlib.error("it has more bytes")
    if len(inflated) < needed_bytes:
        raise zlib.error("it has fewer bytes")
    if not inflater.eof:
        raise zlib.error("the stream is cut short")
    return inflated
