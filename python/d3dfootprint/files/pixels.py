"""A DDS or KTX2 file's pixels, laid out for an upload buffer."""

import dataclasses
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

import d3dfootprint as fp

from .. import _core
from .._memory import require_memory
from ..dtypes import Records
from ..staging import Bytes
from .catalog import UnreadableError
from .textures import read_headers

_REFUSALS = {
    _core.PIXELS["converted"]: "its pixels need converting to {format}",
    _core.PIXELS["transcoded"]: "it is Basis Universal, whose pixels need transcoding",
    _core.PIXELS["xbox_tiled"]: "its pixels are Xbox-tiled",
}


@dataclasses.dataclass(frozen=True, eq=False)
class Upload:
    #: It has only the mips that the file stores.
    desc: Records
    is_cube: bool
    staging: Bytes
    #: KTX2's KTXorientation and KTXswizzle, if the file has them. The pixels are as stored.
    orientation: str | None
    swizzle: str | None


def read_upload(path: Path, device: fp.Device) -> Upload:
    """Raises UnreadableError or InvalidDescriptorError."""
    desc, is_cube = _packable_desc(path)
    staging_bytes = int(fp.copyable_footprints(desc, device=device).total_bytes[0])
    require_memory(staging_bytes + max(staging_bytes, path.stat().st_size), "packing the file")
    staging, file = np.zeros(staging_bytes, np.uint8), np.fromfile(path, np.uint8)
    views = np.fromiter(fp.subresource_views(desc, staging, device=device), object)
    plane_count = int(fp.format_info(desc["format"])["planes"])
    by_plane_slice_mip = views.reshape(plane_count, -1, int(desc["mip_levels"]))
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
            _copy_planes(block[start:], pitch, by_plane_slice_mip[:, array_slice, mip])
    return Upload(desc, is_cube, staging, orientation or None, swizzle or None)


def _packable_desc(path: Path) -> tuple[Records, bool]:
    if not path.is_file():
        raise UnreadableError("this is a folder, a pipe or a device, not a texture file")
    descs, (header,), causes = read_headers([str(path)])
    if causes:
        raise UnreadableError(causes[0])
    desc = descs.reshape(())
    desc["mip_levels"] = header["stored_mips"]
    info, refusal = fp.format_info(desc["format"]), _REFUSALS.get(int(header["pixels"]))
    if info["planes"] > 1 and not info["video"]:
        refusal = "its interleaved depth and stencil need converting to two planes"
    if refusal:
        reason = refusal.format(format=fp.Format(int(desc["format"])).name)
        raise UnreadableError(f"cannot be packed: {reason}")
    return desc, bool(header["is_cube"])


def _copy_planes(data: Bytes, pitch: int, planes: Any) -> None:
    """Chroma follows luma, at the same pitch."""
    for view in planes:
        depth, rows, row_bytes = view.shape
        stored, data = np.split(data, [depth * rows * pitch])
        view[...] = stored.reshape(depth, rows, pitch)[..., :row_bytes]


def _inflated(stored: Bytes, compression: str, needed_bytes: int, mip: int) -> Any:
    """Never inflates by more than a byte past what the descriptor allows."""
    if compression == "none":
        return stored
    try:
        if compression == "zstandard":
            return pa.Codec("zstd").decompress(stored, needed_bytes)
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
