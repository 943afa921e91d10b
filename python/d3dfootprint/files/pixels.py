"""A DDS or KTX2 file's pixels, laid out for an upload buffer."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

import d3dfootprint as fp

from .. import _core
from .._memory import require_memory
from ..dtypes import Records
from ..staging import Bytes
from .catalog import ReadOptions, UnreadableError
from .textures import read_headers

_REFUSALS = {
    _core.PIXELS["converted"]: "its pixels need converting to {format}",
    _core.PIXELS["transcoded"]: "it is Basis Universal, whose pixels need transcoding",
    _core.PIXELS["xbox_tiled"]: "its pixels are Xbox-tiled",
}
_DDS_MIP_COUNT, _LEGACY_DDS_DATA, _KTX2_LEVEL_INDEX = 28, 128, 80
_UNCOMPRESSED, _ZSTANDARD, _ZLIB = 0, 2, 3


def read_upload(path: Path, device: fp.Device) -> tuple[Records, bool, Bytes]:
    """The descriptor, whether it is a cube, and its staging buffer.

    Raises UnreadableError or InvalidDescriptorError.
    """
    if not path.is_file():
        raise UnreadableError("this is a folder, a pipe or a device, not a texture file")
    (desc,), (header,), causes = read_headers([str(path)], ReadOptions.checked())
    if causes:
        raise UnreadableError(causes[0])
    info, refusal = fp.format_info(desc["format"]), _REFUSALS.get(int(header["pixels"]))
    if info["planes"] > 1 and not info["video"]:
        refusal = "its interleaved depth and stencil need converting to two planes"
    if refusal:
        reason = refusal.format(format=fp.Format(int(desc["format"])).name)
        raise UnreadableError(f"cannot be packed: {reason}")

    staging_bytes = int(fp.copyable_footprints(desc, device=device).total_bytes[0])
    require_memory(2 * staging_bytes, "the upload buffer and the file's pixels")
    staging = np.zeros(staging_bytes, np.uint8)
    views = np.fromiter(fp.subresource_views(desc, staging, device=device), object)
    by_plane_slice_mip = views.reshape(int(info["planes"]), -1, int(desc["mip_levels"]))
    file = np.fromfile(path, np.uint8)
    if header["is_ktx2"]:
        _copy_ktx2(file, int(header["supercompression"]), by_plane_slice_mip)
    else:
        offset = int(header["data_offset"])
        (counted_mips,) = struct.unpack_from("<I", file.data, _DDS_MIP_COUNT)
        may_pad_rows = bool(offset == _LEGACY_DDS_DATA and info["unit_width"] == 1)
        _copy_dds(file[offset:], by_plane_slice_mip, counted_mips, may_pad_rows)
    return np.asarray(desc), bool(header["is_cube"]), staging


def _images(views: Any) -> Iterator[tuple[Bytes, int]]:
    """In a file's order, each with its stored row's bytes: chroma follows luma at luma's pitch."""
    for planes in views.reshape(len(views), -1).T:
        for view in planes:
            yield view, planes[0].shape[2]


def _copy(data: Bytes, images: list[tuple[Bytes, int]]) -> None:
    offset = 0
    for view, pitch in images:
        depth, rows, row_bytes = view.shape
        end = offset + depth * rows * pitch
        view[...] = data[offset:end].reshape(depth, rows, pitch)[..., :row_bytes]
        offset = end


def _stored_bytes(images: list[tuple[Bytes, int]]) -> int:
    return sum(view.shape[0] * view.shape[1] * pitch for view, pitch in images)


def _copy_dds(payload: Bytes, views: Any, counted_mips: int, may_pad_rows: bool) -> None:
    """Old writers pad rows to 4 bytes, or store mips past the chain. Only the length tells."""
    plain = list(_images(views))
    others = []
    if may_pad_rows and (len(plain) > 1 or plain[0][0].size > plain[0][1]):
        others.append([(view, -(-pitch // 4) * 4) for view, pitch in plain])
    _, slices, mips = views.shape
    if slices > 1 and mips < counted_mips <= 32:
        spare = [np.empty_like(views[0, 0, -1])] * (counted_mips - mips)
        others.append([(view, view.shape[2]) for chain in views[0] for view in [*chain, *spare]])
    possible = [
        each for each in others if _stored_bytes(plain) < _stored_bytes(each) <= len(payload)
    ]
    exact = [each for each in possible if _stored_bytes(each) == len(payload)]
    if possible and len(exact) != 1:
        raise UnreadableError(
            f"cannot be packed: it has {len(payload)} bytes of pixels where {_stored_bytes(plain)} "
            "are needed, and the rest may be padded rows or extra mips; export it again"
        )
    _copy(payload, exact[0] if exact else plain)


def _copy_ktx2(file: Bytes, scheme: int, views: Any) -> None:
    """A level holds one mip of every slice."""
    for mip in range(views.shape[2]):
        images = list(_images(views[:, :, mip]))
        offset, length = struct.unpack_from("<2Q", file.data, _KTX2_LEVEL_INDEX + 24 * mip)
        needed_bytes = _stored_bytes(images)
        try:
            level = _inflate(file[offset : offset + length], scheme, needed_bytes)
        except (OSError, zlib.error, pa.ArrowException) as error:
            raise UnreadableError(
                f"mip {mip} does not inflate to its {needed_bytes} bytes: {error}"
            ) from None
        if len(level) != needed_bytes:
            side = "more" if len(level) > needed_bytes else "fewer"
            raise UnreadableError(f"mip {mip} has {side} bytes than the {needed_bytes} of its size")
        _copy(np.frombuffer(level, np.uint8), images)


def _inflate(stored: Bytes, scheme: int, needed_bytes: int) -> Any:
    """Never by more than a byte past what the descriptor allows."""
    if scheme == _UNCOMPRESSED:
        return stored
    if scheme == _ZSTANDARD:
        return pa.Codec("zstd").decompress(stored, needed_bytes)
    if scheme != _ZLIB:
        raise UnreadableError(f"cannot be packed: supercompression scheme {scheme} is not known")
    inflater = zlib.decompressobj()
    level = inflater.decompress(stored.data, needed_bytes + 1)
    if len(level) == needed_bytes and not inflater.eof:
        raise zlib.error("the stream is cut short")
    return level
