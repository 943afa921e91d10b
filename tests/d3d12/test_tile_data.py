"""`pack_tiles` and `unpack_tiles`, against a numpy model and Intel's answers."""

import dataclasses
import itertools

import numpy as np
import pytest

import d3dfootprint as fp
from outside import needs_shared, shared_rows
from samples import PERMISSIVE

FORMAT_OF_BITS = {8: "R8_UINT", 16: "R16_UINT", 32: "R32_UINT", 64: "R32G32_UINT", 128: 3}
# For 2D and 3D: each bit of an offset in a tile, from the highest. "-" is a byte of the element.
PATTERNS = {
    8: ("XYXYXYXYYYYYXXXX", "XYZXYZYZZZYYXXXX"),
    16: ("XYXYXYXYXYYYXXX-", "XYZXYZYZZZYYXXX-"),
    32: ("XYXYXYXYXYYYXX--", "XYZXYZXYZZYYXX--"),
    64: ("XYXYXYXYXXYYX---", "XYZXYZXXZZYYX---"),
    128: ("XYXYXYXYXXYY----", "XYZXYZXXZZYY----"),
}
OPTIONS = {"device": PERMISSIVE}


def data_for(desc):
    size = int(fp.analyze(desc, **OPTIONS)["texel_bytes"])
    return np.random.default_rng(size).integers(1, 256, size, np.uint8)


def swizzled(tile, pattern):
    """Give each bit of z, y, x and the byte its own axis, and order the axes by the pattern."""
    linear = sorted(range(16), key=lambda bit: "ZYX-".index(pattern[bit]))
    return tile.reshape([2] * 16).transpose(np.argsort(linear))


def model(desc, data, swizzle):
    summary, info = fp.analyze(desc, **OPTIONS), fp.format_info(desc["format"])
    unit, bits = int(info["unit_width"]), int(info["bits"])
    shape = summary["tile_depth"], summary["tile_height"] // unit, summary["tile_width"] // unit
    mips = fp.mip_chains(desc, **OPTIONS)[0].tolist()
    tiles, coordinates, at = [], [], 0
    for index in range(summary["subresource_count"]):
        width, height, depth, size = mips[index % len(mips)]
        texels, at = data[at : at + size], at + size
        if index % len(mips) >= summary["standard_mips"]:
            continue
        texels = texels.reshape(depth, -(-height // unit), -(-width // unit), -1)
        starts = (range(0, *pair) for pair in zip(texels.shape, shape, strict=False))
        for z, y, x in itertools.product(*starts):
            part = texels[z : z + shape[0], y : y + shape[1], x : x + shape[2]]
            tile = np.zeros((*shape, texels.shape[3]), np.uint8)
            tile[tuple(map(slice, part.shape))] = part
            if swizzle == "standard":
                tile = swizzled(tile, PATTERNS[bits][int(desc["dimension"] == 4)])
            tiles.append(tile.tobytes())
            coordinates.append((index, x // shape[2], y // shape[1], z // shape[0]))
    return b"".join(tiles), coordinates


@pytest.mark.parametrize("swizzle", ["linear", "standard"])
@pytest.mark.parametrize("format", [*FORMAT_OF_BITS.values(), "BC1_UNORM", "BC7_UNORM"])
@pytest.mark.parametrize("sides", [(1084, 540), (131, 70, 67)])
def test_tiles_match_the_model(sides, format, swizzle):
    if len(sides) == 3:
        desc = fp.texture3d(*sides, format)
    else:
        desc = fp.texture2d(*sides, format, array_size=2)
    data = data_for(desc)
    found = fp.pack_tiles(desc, data, swizzle, **OPTIONS)
    tiles, coordinates = model(desc, data, swizzle)
    assert (found.data.dtype, found.data.shape) == (np.uint8, (len(coordinates), 65536))
    assert found.coordinates.tolist() == coordinates != []
    assert found.data.tobytes() == tiles

    # What lies beyond a mip's edge after a readback is ignored.
    found.data[found.data == 0] = 77
    assert fp.unpack_tiles(desc, found, **OPTIONS).tobytes() == data.tobytes()


def test_a_tail_is_the_staging_buffer_of_a_slices_other_mips():
    desc = fp.texture2d(300, 200, "R8G8B8A8_UNORM", array_size=3)
    data = data_for(desc)
    staging, tails = fp.pack(desc, data), fp.pack_tiles(desc, data, **OPTIONS).tails
    offsets = fp.copyable_footprints(desc)[0]["offset"]
    assert len(tails) == 3
    for first, tail in zip((1, 10, 19), tails, strict=True):
        size = fp.copyable_footprints(desc, first, 8).total_bytes[0]
        assert tail.tobytes() == staging[offsets[first] :][:size].tobytes()
    assert fp.pack_tiles(fp.texture2d(128, 128, 28, mip_levels=1), bytes(65536)).tails == []


def test_the_samples_of_a_texel_lie_together():
    desc = fp.texture2d(100, 70, "R8G8B8A8_UNORM", sample_count=4, flags=1)
    data = data_for(desc)
    assert fp.pack_tiles(desc, data).data.tobytes() == model(desc, data, "linear")[0]


@needs_shared
def test_the_standard_swizzle_gives_intels_answers():
    rows = shared_rows("conformance/swizzle-answers.csv")
    assert len(rows) == 600
    for row in rows:
        bits, x, y, z = (int(row[key]) for key in ("bits_per_element", "x", "y", "z"))
        make = fp.texture3d if "3" in row["dimension"] else fp.texture2d
        sides = ["tile_width", "tile_height", "tile_depth"][: 3 if make is fp.texture3d else 2]
        shape = fp.analyze(make(*[1] * len(sides), FORMAT_OF_BITS[bits]))[sides].item()
        data = np.zeros((*(1, *shape[::-1])[-3:], bits // 8), np.uint8)
        data[z, y, x, 0] = 1
        desc = make(*shape, FORMAT_OF_BITS[bits], mip_levels=1)
        found = fp.pack_tiles(desc, data, "standard", **OPTIONS).data
        assert np.flatnonzero(found).tolist() == [int(row["byte_offset"])], row


def test_every_format_with_a_tile_shape_makes_the_round_trip():
    descs = fp.texture2d(540, 272, list(fp.Format))
    descs = descs[fp.tilings(descs, on_invalid="zero").valid]
    assert len(descs) > 70
    for desc in descs:
        data = data_for(desc)
        assert fp.unpack_tiles(desc, fp.pack_tiles(desc, data)).tobytes() == data.tobytes(), desc


def test_the_gpu_makes_no_difference():
    desc = fp.texture2d(600, 600, "BC7_UNORM")
    counts = {
        len(fp.pack_tiles(desc, data_for(desc), device=fp.Device(gpu=gpu)).data)
        for gpu in fp.device.GPUS
    }
    assert counts == {13}


@pytest.mark.parametrize(
    ("desc", "swizzle", "words"),
    [
        (fp.texture2d(0, 8, 28), "linear", "width is 0"),
        (fp.texture1d(8, 28), "linear", "til"),
        (fp.texture2d(8, 8, "NV12"), "linear", "NV12"),
        (fp.texture2d(8, 8, 28, flags=1, sample_count=4), "linear", "multisampled"),
        (fp.texture2d(256, 256, 28, flags=1, sample_count=4), "standard", "multisampled"),
        (fp.texture2d(256, 256, "D32_FLOAT"), "standard", "depth"),
        (fp.buffer(8), "standard", "buffer"),
    ],
)
def test_what_is_undefined_is_an_error(desc, swizzle, words):
    with pytest.raises(fp.InvalidDescriptorError, match=words):
        fp.pack_tiles(desc, b"", swizzle)


def test_wrong_arguments_are_named():
    desc = fp.texture2d(128, 128, 28)
    tiles = fp.pack_tiles(desc, data_for(desc))
    with pytest.raises(ValueError, match="swizzle is 'morton'"):
        fp.pack_tiles(desc, b"", "morton")
    with pytest.raises(ValueError, match="87380"):
        fp.pack_tiles(desc, b"short")
    with pytest.raises(ValueError, match="one descriptor"):
        fp.pack_tiles(fp.buffer([1, 2]), b"")
    with pytest.raises(ValueError, match="0 tails"):
        fp.unpack_tiles(desc, dataclasses.replace(tiles, tails=[]))
    with pytest.raises(ValueError, match="65536"):
        fp.unpack_tiles(desc, dataclasses.replace(tiles, data=tiles.data[:0]))


def test_tiles_of_another_shape_or_order_are_refused():
    wide, high = fp.texture2d([256, 128], [128, 256], 28, mip_levels=1)
    tiles = fp.pack_tiles(wide, data := data_for(wide))
    with pytest.raises(ValueError, match="coordinates"):
        fp.unpack_tiles(high, tiles)
    readback = fp.PackedTiles(tiles.data.tobytes(), [], [])
    assert fp.unpack_tiles(wide, readback).tobytes() == data.tobytes()


def test_tier1_heap_flags():
    textures = fp.texture2d(8, 8, [28, 28, 40, 28], flags=[0, 1, 2, 4])
    assert fp.tier1_heap_flags(textures).tolist() == [0x44, 0x84, 0x84, 0x44]
    assert fp.tier1_heap_flags(fp.buffer([[8, 0]], flags=4), on_invalid="zero").tolist() == [
        [0xC0, 0]
    ]
    assert not len(fp.validate(textures, fp.tier1_heap_flags(textures)))
    with pytest.raises(fp.InvalidDescriptorError, match="width is 0"):
        fp.tier1_heap_flags(fp.buffer(0))
