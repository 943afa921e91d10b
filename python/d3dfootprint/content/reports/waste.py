"""The memory that a team could get back."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import _core
from ...arrow import name_column
from ...descriptors import format_info, replace
from ...device import Device
from ...dtypes import Records
from ...enums import Dimension, Format, ResourceFlags
from ..arrow_columns import total
from ..described import described
from ..words import BYTE_TITLES, Json
from .queries import ranked
from .sizing import sized

LARGE_BYTES = 256 * 1024
#: A texture is a near miss for 4KB alignment if it has up to 50% more tiles than are allowed.
NEAR_MISS_TILES = range(_core.MAX_SMALL_TILES + 1, _core.MAX_SMALL_TILES * 3 // 2 + 1)
LISTED = ("mip_levels", *BYTE_TITLES, "heap_is_estimate", "saved_at_4kb_bytes", "small_tile_count")

# Each BC format, and the formats that a cooker usually compresses to it. Integer, depth and video
# formats have no such target.
_SOURCES_OF = {
    "BC1_UNORM": "B5G6R5_UNORM B5G5R5A1_UNORM",
    "BC4_UNORM": "R8_UNORM A8_UNORM",
    "BC4_SNORM": "R8_SNORM",
    "BC5_UNORM": "R8G8_UNORM",
    "BC5_SNORM": "R8G8_SNORM",
    "BC6H_UF16": "R16G16B16A16_FLOAT R32G32B32A32_FLOAT R32G32B32_FLOAT R11G11B10_FLOAT "
    "R9G9B9E5_SHAREDEXP",
    "BC7_TYPELESS": "R8G8B8A8_TYPELESS B8G8R8A8_TYPELESS B8G8R8X8_TYPELESS",
    "BC7_UNORM": "R8G8B8A8_UNORM B8G8R8A8_UNORM B8G8R8X8_UNORM B4G4R4A4_UNORM R16G16B16A16_UNORM",
    "BC7_UNORM_SRGB": "R8G8B8A8_UNORM_SRGB B8G8R8A8_UNORM_SRGB B8G8R8X8_UNORM_SRGB",
}
_BC_FORMATS = np.zeros(max(Format) + 2, np.uint32)
for _target, _sources in _SOURCES_OF.items():
    _BC_FORMATS[[Format[name] for name in _sources.split()]] = Format[_target]

_WRITTEN_BY_GPU = int(
    ResourceFlags.ALLOW_RENDER_TARGET
    | ResourceFlags.ALLOW_DEPTH_STENCIL
    | ResourceFlags.ALLOW_UNORDERED_ACCESS
)


def waste_columns(descs: Records, columns: Json, device: Device) -> Json:
    """Work out what each resource could save. `columns` holds its sizes."""
    heap_bytes = columns["heap_bytes"]
    is_large_asset = (heap_bytes >= LARGE_BYTES) & (descs["dimension"] >= Dimension.TEXTURE2D)
    is_large_asset &= descs["flags"] & _WRITTEN_BY_GPU == 0

    bc_formats = _BC_FORMATS.take(descs["format"], mode="clip")
    rows = np.flatnonzero(is_large_asset & (bc_formats != 0))
    compressed = replace(descs.take(rows), format=bc_formats[rows])
    as_bc = sized(compressed, device, ["allocation_bytes"])[0]
    saved_as_bc = np.zeros(len(descs), np.int64)
    saved_as_bc[rows] = (heap_bytes[rows] - as_bc["allocation_bytes"]).clip(0) * as_bc["valid"]

    lacks_mips = is_large_asset & (columns["mip_levels"] == 1)
    lacks_mips[lacks_mips] = format_info(descs["format"][lacks_mips])["has_mips"]
    # Some GPUs lay a texture out larger at the small alignment. Nobody would use it then.
    saved_bytes = (heap_bytes - columns["min_heap_bytes"]).clip(0)
    tiles = columns["small_tile_count"]
    is_near_miss = (tiles >= NEAR_MISS_TILES.start) & (tiles < NEAR_MISS_TILES.stop)
    is_near_miss[is_near_miss] = _core.may_be_small(descs[is_near_miss])
    return {
        "saved_as_bc_bytes": saved_as_bc,
        "lacks_mips": lacks_mips,
        "saved_at_4kb_bytes": np.where(columns["min_alignment"] == 4096, saved_bytes, 0),
        "saved_msaa_bytes": np.where(descs["sample_count"] > 1, saved_bytes, 0),
        "is_near_miss": is_near_miss,
    }


def waste_of(resources: Any, folders: Any, top: int) -> Json:
    """Return the JSON key `waste`. `folders` has each folder's totals."""

    def most(table: Any, values: Any, where: Any = None) -> tuple[int, int, Any]:
        """Return how many rows are wanted, their total, and the `top` largest of them."""
        where = pc.greater(values, 0) if where is None else where
        return total(where), total(values.filter(where)), ranked(table, values, top, where)

    bc_count, bc_bytes, uncompressed = most(resources, resources["saved_as_bc_bytes"])
    bc_formats = name_column(Format, _BC_FORMATS[uncompressed["format"].to_numpy()])
    uncompressed = uncompressed.append_column("bc_format", bc_formats.cast(pa.string()))
    flat_count, flat_bytes, flat = most(resources, resources["heap_bytes"], resources["lacks_mips"])
    small_count, small_bytes, small = most(resources, resources["saved_at_4kb_bytes"])
    closeness = pc.negate(resources["small_tile_count"])
    miss_count, _, misses = most(resources, closeness, resources["is_near_miss"])
    folders = folders.select(["key", "saved_at_4kb_bytes"])
    return {
        "uncompressed": {
            "textures": bc_count,
            "saved_bytes": bc_bytes,
            "largest": described(uncompressed, "heap_bytes", "bc_format", "saved_as_bc_bytes"),
        },
        "without_mips": {
            "textures": flat_count,
            "heap_bytes": flat_bytes,
            "largest": described(flat, "heap_bytes"),
        },
        "saved_at_4kb_bytes": small_bytes,
        "textures": small_count,
        "by_folder": most(folders, folders["saved_at_4kb_bytes"])[2],
        "largest": described(small, *LISTED),
        "near_misses": miss_count,
        "nearest": described(misses, *LISTED),
        "saved_msaa_bytes": total(resources["saved_msaa_bytes"]),
    }
