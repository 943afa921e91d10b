"""Moving one resource's texels into and out of 64KB tiles."""

from __future__ import annotations

import dataclasses
from typing import Literal

import numpy as np

from . import _core
from ._system.memory import require_memory
from .device import Device
from .dtypes import TILE_COORDINATE, DescsLike, Records
from .errors import bad_rows_error
from .staging import Bytes, BytesLike, batch_of_one, checked_bytes

Swizzle = Literal["linear", "standard"]
_TILE_BYTES = _core.CONSTANTS["TILED_RESOURCE_TILE_SIZE_IN_BYTES"]


@dataclasses.dataclass(frozen=True, eq=False)
class PackedTiles:
    """A resource's texels as `pack_tiles` lays them out.

    Attributes
    ----------
    data : numpy.ndarray
        A row of 65536 bytes for each tile of the mips that no driver may pack, by subresource and
        then with x varying fastest. The bytes beyond a mip's edge are zeros.
    coordinates : numpy.ndarray
        Each tile's `subresource`, `x`, `y` and `z`, as in D3D12_TILED_RESOURCE_COORDINATE.
    tails : list of numpy.ndarray
        For each array slice, a staging buffer of its other mips, laid out as `copyable_footprints`
        describes that range. The list is empty if there are no other mips.
    swizzle : {"linear", "standard"}
        The order of the elements in a tile.

    Examples
    --------
    >>> fp.pack_tiles(fp.buffer(70_000), bytes(70_000)).coordinates.tolist()
    [(0, 0, 0, 0), (0, 1, 0, 0)]
    """

    data: Bytes
    coordinates: Records
    tails: list[Bytes]
    swizzle: Swizzle = "linear"


def pack_tiles(
    desc: DescsLike, data: BytesLike, swizzle: Swizzle = "linear", *, device: Device | None = None
) -> PackedTiles:
    """Copy a resource's texels into 64KB tiles. The result is the same for every `gpu`.

    Parameters
    ----------
    desc
        One descriptor that `tilings` takes.
    data
        The texels of every subresource in order, with no padding. A multisampled texel has all its
        samples together.
    swizzle
        "linear" is what CopyTiles and DirectStorage take. "standard" is how a texture with the
        layout 64KB_STANDARD_SWIZZLE is stored; the device need not support that layout.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    PackedTiles
        The tiles, their coordinates, and the mips that are too small for tiles.

    Raises
    ------
    InvalidDescriptorError
        If the descriptor is invalid or cannot be tiled, or Direct3D does not define its tiles'
        bytes, as for a depth or multisampled texture in the standard swizzle.
    ValueError
        If there is not exactly one descriptor, the data has the wrong length, or there is no such
        swizzle.
    MemoryError
        If the tiles would not fit in free memory.

    Examples
    --------
    >>> desc = fp.texture2d(300, 200, "R8G8B8A8_UNORM", mip_levels=2)
    >>> tiles = fp.pack_tiles(desc, bytes(4 * (300 * 200 + 150 * 100)))
    >>> tiles.data.shape, len(tiles.tails)
    ((6, 65536), 1)
    """
    layout = _layout_of(desc, swizzle, device)
    data_bytes, tile_count, tail_count, tail_bytes = layout.sizes()
    source = checked_bytes(data, data_bytes, "the unpadded data")
    require_memory(tile_count * _TILE_BYTES + tail_count * tail_bytes, "the tiles")
    tiles = np.empty((tile_count, _TILE_BYTES), np.uint8)
    tails = np.empty((tail_count, tail_bytes), np.uint8)
    layout.pack(source, tiles, tails)
    return PackedTiles(tiles, _coordinates(layout, tile_count), list(tails), swizzle)


def unpack_tiles(desc: DescsLike, tiles: PackedTiles, *, device: Device | None = None) -> Bytes:
    """Copy a resource's texels out of its tiles, as after a readback.

    Parameters
    ----------
    desc
        One descriptor that `tilings` takes.
    tiles
        Tiles and tails in the order of `pack_tiles`. The bytes beyond a mip's edge are ignored.
    device
        The adapter's capabilities. The default is `Device()`, which is feature level 12_0.

    Returns
    -------
    numpy.ndarray
        The bytes of every subresource in order, with no padding.

    Raises
    ------
    InvalidDescriptorError
        As for `pack_tiles`.
    ValueError
        If there is not exactly one descriptor, the tiles or tails have the wrong length, or the
        coordinates are those of other tiles.
    TypeError
        If `tiles` is not a `PackedTiles`.

    Examples
    --------
    >>> desc = fp.buffer(5)
    >>> fp.unpack_tiles(desc, fp.pack_tiles(desc, b"abcde")).tobytes()
    b'abcde'
    """
    if not isinstance(tiles, PackedTiles):
        raise TypeError(f"tiles is {type(tiles).__name__}, but must be a PackedTiles")
    layout = _layout_of(desc, tiles.swizzle, device)
    data_bytes, tile_count, tail_count, tail_bytes = layout.sizes()
    if len(tiles.tails) != tail_count:
        raise ValueError(f"there are {len(tiles.tails)} tails, but the descriptor has {tail_count}")
    source = checked_bytes(tiles.data, tile_count * _TILE_BYTES, "the tile data")
    given = tiles.coordinates
    if np.size(given) > 1 and not np.array_equal(given, _coordinates(layout, tile_count)):
        raise ValueError("the tiles' coordinates are not those of this descriptor, in order")
    tails = [checked_bytes(tail, tail_bytes, "a tail") for tail in tiles.tails]
    data = np.empty(data_bytes, np.uint8)
    layout.unpack(source, np.array(tails, np.uint8), data)
    return data


def _coordinates(layout: _core.TileData, count: int) -> Records:
    rows = np.empty(count, TILE_COORDINATE)
    layout.write_coordinates(rows)
    return rows


def _layout_of(desc: DescsLike, swizzle: Swizzle, device: Device | None) -> _core.TileData:
    if swizzle not in ("linear", "standard"):
        raise ValueError(f'swizzle is {swizzle!r}, but must be "linear" or "standard"')
    batch = batch_of_one(desc, device)
    is_standard = swizzle == "standard"
    reasons = batch.cells.problems(0)
    if not reasons:
        reasons = _core.explain_no_tile_data(batch.call, is_standard)
    if reasons:
        raise bad_rows_error(np.zeros(1, np.bool_), lambda _: reasons)
    return _core.TileData(batch.call, is_standard)
