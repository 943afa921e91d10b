"""The memory that a team could get back with BC formats, mips and smaller alignments."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import _core
from ...analysis import analyze
from ...arrow import name_column
from ...descriptors import format_info, replace
from ...device import Device
from ...dtypes import Records
from ...enums import Dimension, Format, ResourceFlags
from ..arrow_columns import ArrowColumn, total
from ..described import described, size_texts
from ..json_forms import (
    FolderSavingJson,
    HeapResourceJson,
    SizedResourceJson,
    UncompressedTextureJson,
    WasteJson,
)
from ..view_data import Uncompressed, Waste, WithoutMips, json_rows
from . import columns
from .columns import Columns, Integers, Mask
from .queries import ranked
from .sizing import SizedPart, Sizes

#: A smaller texture is not worth listing as uncompressed, or as lacking mips.
_LARGE_BYTES = 256 * 1024
#: The width and the height of a block in every BC format.
_BC_BLOCK_TEXELS = 4
_SMALL_ALIGNMENT_BYTES = 4096
#: A texture is a near miss for 4KB alignment if it has up to 50% more tiles than are allowed.
_MAX_NEAR_MISS_TILES = _core.MAX_SMALL_TILES * 3 // 2

_WRITTEN_BY_GPU = int(
    ResourceFlags.ALLOW_RENDER_TARGET
    | ResourceFlags.ALLOW_DEPTH_STENCIL
    | ResourceFlags.ALLOW_UNORDERED_ACCESS
)

#: Each BC format, and the formats that a cooker usually compresses to it. Integer, depth and video
#: formats have no such target.
_COMPRESSED_FROM = {
    Format.BC1_UNORM: [Format.B5G6R5_UNORM, Format.B5G5R5A1_UNORM],
    Format.BC4_UNORM: [Format.R8_UNORM, Format.A8_UNORM],
    Format.BC4_SNORM: [Format.R8_SNORM],
    Format.BC5_UNORM: [Format.R8G8_UNORM],
    Format.BC5_SNORM: [Format.R8G8_SNORM],
    Format.BC6H_UF16: [
        Format.R16G16B16A16_FLOAT,
        Format.R32G32B32A32_FLOAT,
        Format.R32G32B32_FLOAT,
        Format.R11G11B10_FLOAT,
        Format.R9G9B9E5_SHAREDEXP,
    ],
    Format.BC7_TYPELESS: [
        Format.R8G8B8A8_TYPELESS,
        Format.B8G8R8A8_TYPELESS,
        Format.B8G8R8X8_TYPELESS,
    ],
    Format.BC7_UNORM: [
        Format.R8G8B8A8_UNORM,
        Format.B8G8R8A8_UNORM,
        Format.B8G8R8X8_UNORM,
        Format.B4G4R4A4_UNORM,
        Format.R16G16B16A16_UNORM,
    ],
    Format.BC7_UNORM_SRGB: [
        Format.R8G8B8A8_UNORM_SRGB,
        Format.B8G8R8A8_UNORM_SRGB,
        Format.B8G8R8X8_UNORM_SRGB,
    ],
}


def _bc_formats(formats: Integers) -> Integers:
    """Return the BC format for each format, or UNKNOWN where there is none."""
    # The last entry stands for every number that is not a format.
    lookup = np.full(max(Format) + 2, Format.UNKNOWN, np.uint32)
    for bc_format, uncompressed_formats in _COMPRESSED_FROM.items():
        lookup[uncompressed_formats] = bc_format
    return lookup.take(formats, mode="clip")


# What each resource could save


def waste_columns(part: SizedPart, device: Device) -> Columns:
    """Return the inventory's columns about waste, for one part."""
    descs = part.descs
    sizes = part.sizes
    is_large_asset = _is_large_asset(descs, sizes)
    # Some GPUs lay a texture out larger at the small alignment. Nobody would use it then.
    saved_by_alignment = (sizes.heap_bytes - sizes.min_heap_bytes).clip(0)
    may_use_4kb = sizes.min_alignment == _SMALL_ALIGNMENT_BYTES
    is_msaa = descs["sample_count"] > 1
    return {
        columns.SAVED_AS_BC_BYTES: _saved_as_bc(descs, sizes, is_large_asset, device),
        columns.LACKS_MIPS: _lacks_mips(descs, sizes, is_large_asset),
        columns.SAVED_AT_4KB_BYTES: np.where(may_use_4kb, saved_by_alignment, 0),
        columns.SAVED_MSAA_BYTES: np.where(is_msaa, saved_by_alignment, 0),
        columns.IS_NEAR_MISS: _is_near_miss(descs, sizes),
    }


def _is_large_asset(descs: Records, sizes: Sizes) -> Mask:
    """Say which rows are large 2D or 3D textures that the GPU only reads."""
    is_large = sizes.heap_bytes >= _LARGE_BYTES
    is_2d_or_3d = descs["dimension"] >= Dimension.TEXTURE2D
    is_read_only = (descs["flags"] & _WRITTEN_BY_GPU) == 0
    return np.asarray(is_large & is_2d_or_3d & is_read_only)


def _saved_as_bc(descs: Records, sizes: Sizes, is_large_asset: Mask, device: Device) -> Integers:
    """Return the heap bytes that each large asset would save in a BC format.

    Its sides are rounded up to whole blocks. It saves 0 if the device would not allow the result.
    """
    bc_formats = _bc_formats(descs["format"])
    rows = np.flatnonzero(is_large_asset & (bc_formats != int(Format.UNKNOWN)))
    compressed = replace(descs.take(rows), format=bc_formats[rows])
    summary = analyze(
        compressed, fields=["allocation_bytes", "valid"], device=device, on_invalid="zero"
    )
    savings = (sizes.heap_bytes[rows] - summary["allocation_bytes"]).clip(0)
    saved_bytes = np.zeros(len(descs), np.int64)
    saved_bytes[rows] = np.where(summary["valid"], savings, 0)
    return saved_bytes


def _lacks_mips(descs: Records, sizes: Sizes, is_large_asset: Mask) -> Mask:
    """Say which large assets have one mip, in a format that could have more."""
    rows = np.flatnonzero(is_large_asset & (sizes.mip_levels == 1))
    lacks_mips = np.zeros(len(descs), np.bool_)
    lacks_mips[rows] = format_info(descs["format"][rows])["has_mips"]
    return lacks_mips


def _is_near_miss(descs: Records, sizes: Sizes) -> Mask:
    """Say which textures could use 4KB alignment if they were a little smaller."""
    tiles = sizes.small_tile_count
    rows = np.flatnonzero((tiles > _core.MAX_SMALL_TILES) & (tiles <= _MAX_NEAR_MISS_TILES))
    is_near_miss = np.zeros(len(descs), np.bool_)
    is_near_miss[rows] = _core.may_be_small(descs.take(rows))
    return is_near_miss


# The totals, and the resources that could save most


def waste_of(rows: pa.Table, folder_totals: pa.Table, top: int) -> Waste:
    """Total the waste of an inventory's rows. Each list has the `top` worst."""
    saved_at_4kb = rows[columns.SAVED_AT_4KB_BYTES]
    saves_at_4kb = _is_positive(saved_at_4kb)
    largest_savers = ranked(rows, saved_at_4kb, top, saves_at_4kb)

    folders = folder_totals.select(["key", columns.SAVED_AT_4KB_BYTES])
    saved_by_folder = folders[columns.SAVED_AT_4KB_BYTES]

    is_near_miss = rows[columns.IS_NEAR_MISS]
    fewest_tiles_first = pc.negate(rows[columns.SMALL_TILE_COUNT])
    nearest_misses = ranked(rows, fewest_tiles_first, top, is_near_miss)
    return {
        "uncompressed": _uncompressed(rows, top),
        "without_mips": _without_mips(rows, top),
        "saved_at_4kb_bytes": total(saved_at_4kb),
        "textures": total(saves_at_4kb),
        "by_folder": ranked(folders, saved_by_folder, top, _is_positive(saved_by_folder)),
        "largest": described(largest_savers, *columns.LISTED),
        "near_misses": total(is_near_miss),
        "nearest": described(nearest_misses, *columns.LISTED),
        "saved_msaa_bytes": total(rows[columns.SAVED_MSAA_BYTES]),
    }


def _uncompressed(rows: pa.Table, top: int) -> Uncompressed:
    saved_bytes = rows[columns.SAVED_AS_BC_BYTES]
    would_save = _is_positive(saved_bytes)
    largest = ranked(rows, saved_bytes, top, would_save)
    bc_formats = name_column(Format, _bc_formats(largest[columns.FORMAT].to_numpy()))
    largest = largest.append_column("bc_format", bc_formats.cast(pa.string()))
    largest = largest.append_column("bc_size", _sizes_in_whole_blocks(largest))
    shown = (columns.HEAP_BYTES, "bc_format", "bc_size", columns.SAVED_AS_BC_BYTES)
    return {
        "textures": total(would_save),
        "saved_bytes": total(saved_bytes),
        "largest": described(largest, *shown),
    }


def _sizes_in_whole_blocks(rows: pa.Table) -> ArrowColumn:
    """Return each texture's size in words, with its sides rounded up as a BC format needs."""
    for side in (columns.WIDTH, columns.HEIGHT):
        blocks = (rows[side].to_numpy() + _BC_BLOCK_TEXELS - 1) // _BC_BLOCK_TEXELS
        rows = rows.drop_columns(side).append_column(side, pa.array(blocks * _BC_BLOCK_TEXELS))
    return size_texts(rows)


def _without_mips(rows: pa.Table, top: int) -> WithoutMips:
    lacks_mips = rows[columns.LACKS_MIPS]
    heap_bytes = rows[columns.HEAP_BYTES]
    return {
        "textures": total(lacks_mips),
        "heap_bytes": total(heap_bytes.filter(lacks_mips)),
        "largest": described(ranked(rows, heap_bytes, top, lacks_mips), columns.HEAP_BYTES),
    }


def _is_positive(values: ArrowColumn) -> ArrowColumn:
    return pc.greater(values, pa.scalar(0))


def waste_json(waste: Waste) -> WasteJson:
    """Return the same data with lists in place of the Arrow tables."""
    uncompressed = waste["uncompressed"]
    without_mips = waste["without_mips"]
    return {
        "uncompressed": {
            "textures": uncompressed["textures"],
            "saved_bytes": uncompressed["saved_bytes"],
            "largest": json_rows(uncompressed["largest"], UncompressedTextureJson),
        },
        "without_mips": {
            "textures": without_mips["textures"],
            "heap_bytes": without_mips["heap_bytes"],
            "largest": json_rows(without_mips["largest"], HeapResourceJson),
        },
        "saved_at_4kb_bytes": waste["saved_at_4kb_bytes"],
        "textures": waste["textures"],
        "by_folder": json_rows(waste["by_folder"], FolderSavingJson),
        "largest": json_rows(waste["largest"], SizedResourceJson),
        "near_misses": waste["near_misses"],
        "nearest": json_rows(waste["nearest"], SizedResourceJson),
        "saved_msaa_bytes": waste["saved_msaa_bytes"],
    }
