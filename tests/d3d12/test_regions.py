"""Boxes, packed tails, upload requests, unrestricted pitch and castable formats."""
# ruff: noqa: E501  (tables, with a case on each line)

import itertools

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from samples import PERMISSIVE, mixed_descs, valid_descs

BC1 = fp.texture2d(100, 60, "BC1_UNORM", array_size=2)
HD = fp.texture2d(1920, 1080, "BC7_UNORM")
DEPTH_FORMATS = [19, 20, 21, 22, 40, 44, 45, 46, 47, 55]


def is_only_whole(descs):
    has_flag = (descs["flags"] & fp.ResourceFlags.ALLOW_DEPTH_STENCIL) != 0
    return has_flag | (descs["sample_count"] > 1) | np.isin(descs["format"], DEPTH_FORMATS)


def sides_of(desc, footprint):
    """A subresource's size in texels, which unlike a footprint's is not rounded up to blocks."""
    tops = int(desc["width"]), int(desc["height"])
    width, height = (max(top >> int(footprint["mip"]), 1) for top in tops)
    return min(width, footprint["width"]), min(height, footprint["height"]), footprint["depth"]


@pytest.mark.parametrize("unrestricted_pitch", [False, True])
def test_a_whole_box_has_its_subresources_footprint(unrestricted_pitch, target):
    options = {"unrestricted_pitch": unrestricted_pitch, "device": PERMISSIVE}
    descs = valid_descs(20_000, device=PERMISSIVE)
    descs = descs[descs["sample_count"] == 1]
    counts = fp.analyze(descs, device=PERMISSIVE)["subresource_count"]
    index = np.random.default_rng(0).integers(0, counts)
    expected = fp.copyable_footprints(descs, index, 1, **options)
    found = fp.region_footprints(descs, index, **options)
    for name in fp.FOOTPRINT.names:
        np.testing.assert_array_equal(found[name], expected.rows[name], name)
    np.testing.assert_array_equal(found["total_bytes"], expected.total_bytes)
    assert not fp.region_footprints(descs, counts, on_invalid="zero", **options)["valid"].any()


def test_a_box_has_the_footprint_of_a_texture_of_its_size(target):
    descs = valid_descs(20_000, seed=1)
    info = fp.format_info(descs["format"])
    keep = (info["planes"] == 1) & ~is_only_whole(descs) & (descs["dimension"] != 1)
    descs, info, rng = descs[keep], info[keep], np.random.default_rng(0)
    depth = np.where(descs["dimension"] == 4, descs["depth_or_array_size"], 1)
    axes = [
        (descs["width"], info["unit_width"]),
        (descs["height"], info["unit_height"]),
        (depth, 1),
    ]
    units = [(side.astype(np.int64) // unit, unit) for side, unit in axes]
    begins = [rng.integers(0, count) * unit for count, unit in units]
    ends = [
        rng.integers(begin // unit, count) * unit + unit
        for begin, (count, unit) in zip(begins, units, strict=True)
    ]
    small = descs.copy()
    small["width"], small["height"], small["depth_or_array_size"] = np.subtract(ends, begins)
    small["mip_levels"], small["alignment"], small["layout"] = 1, 0, 0
    small["flags"] = small["sample_quality"] = 0
    expected, found = fp.copyable_footprints(small), fp.region_footprints(descs, 0, *begins, *ends)
    for name in fp.FOOTPRINT.names:
        np.testing.assert_array_equal(found[name], expected.rows[name], name)
    np.testing.assert_array_equal(found["total_bytes"], expected.total_bytes)


@pytest.mark.parametrize(
    ("desc", "box", "expected"),
    [
        (BC1, dict(subresource=8, left=48, top=28), (71, 4, 4, 256, 1, 8, 8)),
        *((HD, dict(subresource=2, top=256, bottom=edge), (98, 480, 16, 2048, 4, 1920, 8064)) for edge in (270, 272, None)),
        *((fp.texture2d(8, 8, 77), dict(subresource=2, right=edge, bottom=edge), (77, 4, 4, 256, 1, 16, 16)) for edge in (2, 4)),
        (fp.texture2d(64, 64, "NV12"), dict(subresource=1, left=1, bottom=3), (48, 31, 3, 512, 3, 62, 1086)),
        (fp.texture2d(64, 64, "NV12"), dict(left=1, right=2, bottom=1), (60, 1, 1, 512, 1, 1, 1)),
        (fp.buffer(100_000), dict(left=10, right=70_000), (0, 69_990, 1, 70_144, 1, 69_990, 69_990)),
        (fp.texture2d(16384, 2, "R8_UNORM", array_size=2048, mip_levels=15), dict(subresource=30719), (61, 1, 1, 256, 1, 1, 1)),
        (fp.texture2d(16384, 2, 45, array_size=2048), dict(subresource=61438), (60, 2, 1, 512, 1, 2, 2)),
    ],
)  # fmt: skip
def test_worked_boxes(desc, box, expected, target):
    fields = ["format", "width", "height", "row_pitch", "num_rows", "row_size", "total_bytes"]
    assert fp.region_footprints(desc, **box)[fields].item() == expected


@pytest.mark.parametrize(
    ("desc", "box", "words", "has_tiles"),
    [
        (BC1, dict(left=8, right=8), "empty: left is 8 and right is 8", False),
        (BC1, dict(top=8, bottom=4), "empty: top is 8", False),
        (BC1, dict(back=0), "empty", False),
        (BC1, dict(right=104), "out of bounds: right is 104, but the subresource's width is 100", False),
        (BC1, dict(right=2**32 + 4), "out of bounds", False),
        (BC1, dict(right=np.array([2**64 - 1], "u8")), "right is 18446744073709551615", False),
        (BC1, dict(bottom=65536 + 4), "out of bounds", False),
        (BC1, dict(left=100), "out of bounds: left is 100", False),
        (BC1, dict(back=2), "out of bounds", False),
        (BC1, dict(subresource=5, right=5), "width is 3", False),
        (HD, dict(subresource=2, bottom=276), "height is 270", False),
        (HD, dict(subresource=2, bottom=271), "bottom is 271", False),
        (HD, dict(subresource=2, top=272, bottom=272), "top is 272", False),
        (BC1, dict(subresource=14), "the last subresource is 13", False),
        (BC1, dict(subresource=65536 * 7), "the last subresource is 13", False),
        (BC1, dict(right=-1), "right is -1", False),
        (BC1, dict(left=[0.5]), "left is 0.5", False),
        (BC1, dict(left=None), "left is missing", False),
        (BC1, dict(right=[None]), "right is missing", False),
        (BC1, dict(left=2), "block boundary: left is 2", True),
        (BC1, dict(subresource=1, bottom=[29]), "multiple of 4, or the mip's edge at 30", True),
        (fp.texture2d(8, 8, "YUY2"), dict(right=3), "block boundary", False),
        (fp.texture2d(8, 8, "NV12"), dict(subresource=1, right=5), "width is 4", False),
        (fp.texture2d(8, 8, "D32_FLOAT"), dict(right=4), "depth-stencil", True),
        (fp.texture2d(8, 8, "R32_TYPELESS", flags=2), dict(top=4), "only whole", True),
        (fp.texture2d(8, 8, 28, flags=1, sample_count=4), {}, "multisampled", True),
        (fp.texture2d(8, 8, "420_OPAQUE"), {}, "no copyable footprint", False),
        (fp.texture2d(0, 8, 28), {}, "width is 0", False),
        (fp.buffer(100), dict(right=101), "out of bounds", False),
        (fp.buffer(100), dict(top=1), "out of bounds", False),
        (fp.buffer(100), dict(subresource=1), "last subresource is 0", False),
    ],
)  # fmt: skip
def test_a_bad_box_says_why(desc, box, words, has_tiles, target):
    with pytest.raises(fp.InvalidDescriptorError, match=words):
        fp.region_footprints(desc, **box)
    assert not any(fp.region_footprints(desc, **box, on_invalid="zero").tobytes())
    tiles = fp.region_tiles(desc, **box, on_invalid="zero")
    assert (tiles.valid[0], len(tiles.rows) > 0) == (has_tiles, has_tiles)
    if not has_tiles:
        with pytest.raises(fp.InvalidDescriptorError, match="row 0: "):
            fp.region_tiles(desc, **box)


def test_boxes_broadcast_and_take_any_column():
    grid = fp.region_footprints(BC1, right=[[4], [8]], bottom=np.array([4, 8, 12], "u1"))
    assert grid["total_bytes"].tolist() == [[8, 264, 520], [16, 272, 528]]
    for column in (pd.Series([4.0, 8.0]), pa.chunked_array([[4], [8]]), ["4", "8"]):
        assert fp.region_footprints(BC1, right=column, left=np.int64(0))["width"].tolist() == [4, 8]
    assert fp.region_footprints(BC1, left=[]).shape == (0,)
    assert len(fp.region_tiles([])) == len(fp.upload_requests([], 1)) == 0
    with pytest.raises(ValueError, match=r"do not broadcast: left is \(2,\), top is"):
        fp.region_tiles(BC1, left=[0, 0], top=[0, 0, 0])


def test_targets_and_threads_agree_on_any_rows(target):
    descs, rng = mixed_descs(40_000), np.random.default_rng(1)
    values = [[0, 0, 1, 5, 40_000], *[[0] * 9 + [1, 4]] * 3, *[[1, 4, 4, 64, 2**31]] * 2]
    boxes = [rng.choice(each, len(descs)) for each in values]
    limits = rng.choice([0, 100, 1 << 26], len(descs))
    limits = np.where(descs["dimension"] == 1, descs["width"].astype(np.int64) // 3, limits)

    def results(threads):
        options = {"threads": threads, "on_invalid": "zero"}
        tiles = fp.region_tiles(descs, *boxes, **options)
        requests = fp.upload_requests(descs, limits, **options)
        footprints = fp.region_footprints(descs, *boxes, **options)
        assert footprints["valid"].sum() > 1000
        arrays = footprints, tiles.rows, tiles.starts, requests.rows, requests.starts
        return [array.tobytes() for array in arrays]

    with fp.use_target("reference"):
        expected = results(1)
    assert results(3) == expected


@st.composite
def tiled_boxes(draw):
    name = draw(
        st.sampled_from(["R8_UNORM", "R16G16B16A16_FLOAT", "R32G32B32A32_UINT", "BC1_UNORM"])
    )
    if draw(st.booleans()):
        desc = fp.texture3d(*(draw(st.integers(1, 140)) for _ in range(3)), name)
    else:
        sides = (draw(st.integers(1, 1100)) for _ in range(2))
        desc = fp.texture2d(*sides, name, array_size=draw(st.integers(1, 3)))
    footprints = fp.copyable_footprints(desc, device=PERMISSIVE)[0]
    index = min(draw(st.integers(0, len(footprints) - 1)) for _ in range(2))
    index -= draw(st.sampled_from([0, int(footprints[index]["mip"])]))
    sides = [int(side) for side in sides_of(desc, footprints[index])]
    begins = [draw(st.integers(0, side - 1)) for side in sides]
    ends = [draw(st.integers(begin + 1, side)) for begin, side in zip(begins, sides, strict=True)]
    return desc, index, begins, ends


@given(tiled_boxes())
def test_tiles_against_a_model_that_visits_every_texel(case):
    desc, index, begins, ends = case
    summary = fp.analyze(desc, device=PERMISSIVE)
    mips = fp.mip_chains(desc, device=PERMISSIVE)[0]
    array_slice, mip = divmod(index, len(mips))
    per_slice = int(summary["tile_count"]) * len(mips) // int(summary["subresource_count"])
    shape = [int(summary[f"tile_{side}"]) for side in ("width", "height", "depth")]

    def tiles_of(begins, ends):
        """Marks the tile of each texel, and lists the marks with x fastest."""
        x, y, z = (
            np.arange(*span) // side for *span, side in zip(begins, ends, shape, strict=True)
        )
        marks = np.zeros((z[-1] + 1, y[-1] + 1, x[-1] + 1), bool)
        marks[np.ix_(z, y, x)] = True
        return [tuple(at[::-1]) for at in np.argwhere(marks).tolist()]

    standard = mips[: summary["standard_mips"]][["width", "height", "depth"]].tolist()
    order = [
        (level, at) for level, sides in enumerate(standard) for at in tiles_of((0, 0, 0), sides)
    ]
    first = array_slice * per_slice
    if mip < len(standard):
        expected = [(*at, first + order.index((mip, at)), False) for at in tiles_of(begins, ends)]
    else:
        expected = [(x, 0, 0, first + len(order) + x, True) for x in range(per_slice - len(order))]
    assert expected
    for target in fp.available_targets():
        with fp.use_target(target):
            assert (
                fp.region_tiles(desc, index, *begins, *ends, device=PERMISSIVE)[0].tolist()
                == expected
            )


def test_a_buffer_has_tiles_past_4_gib():
    tiles = fp.region_tiles(fp.buffer(2**40), left=2**39 - 1, right=2**39 + 1)[0]
    assert tiles.tolist() == [(x, 0, 0, x, False) for x in (2**23 - 1, 2**23)]


@pytest.mark.parametrize("tier", [1, 2])
def test_the_tail_is_what_the_standard_tiles_leave(tier, target):
    options = {"device": fp.Device(tiled_tier=tier), "on_invalid": "zero"}
    descs = mixed_descs(5000)
    tilings, summary = fp.tilings(descs, **options), fp.analyze(descs, **options)
    assert np.count_nonzero(tilings.tail_start_tile) > 20
    for row, tiling in enumerate(tilings):
        expected = (0, 0)
        if summary["packed_mips"][row]:
            mips = summary["resolved_mip_levels"][row]
            start = sum(w * h * d for w, h, d, _ in tiling[:mips].tolist())
            expected = (summary["tile_count"][row] * mips // len(tiling) - start, start)
        assert (tilings.tail_tiles[row], tilings.tail_start_tile[row]) == expected


def model_requests(desc, max_bytes, options, start=0, end=None):
    """Grows each request while its footprints fit. Returns None if some part can never fit."""
    if desc["sample_count"] > 1 or max_bytes < 1:
        return None
    if desc["dimension"] == 1:
        cuts = [*range(0, desc["width"], max_bytes), desc["width"]]
        return [(0, 1, 0, 1, 0, 1, b - a, a, a, b) for a, b in itertools.pairwise(cuts)]
    footprints = fp.copyable_footprints(desc, **options)[0][:end]
    found = []
    first = start
    while first < len(footprints):
        footprint, counts = footprints[first], np.arange(1, len(footprints) - first + 1)
        totals = fp.copyable_footprints(desc, first, counts, **options).total_bytes
        width, height, depth = footprint[["width", "height", "depth"]].item()
        count = int((totals <= max_bytes).sum())
        offset = footprint["offset"] - footprints["offset"][start]
        if count:
            found.append((first, count, 0, height, 0, depth, totals[count - 1], offset, 0, width))
        elif is_only_whole(desc) or footprint["row_size"] > max_bytes:
            return None
        else:
            unit = footprint["height"] // footprint["num_rows"]
            tops, fronts = np.arange(0, height, unit), np.arange(depth)

            def bytes_of(*box, first=first):
                top, bottom, front, back = box
                box = first, 0, top, front, None, bottom, back
                return fp.region_footprints(desc, *box, **options)["total_bytes"]

            deep = max((bytes_of(0, height, 0, fronts + 1) <= max_bytes).sum(), 1)
            high = (bytes_of(0, np.minimum(tops + unit, height), 0, 1) <= max_bytes).sum()
            for front, top in itertools.product(fronts[::deep], tops[::high]):
                box = top, min(top + high * unit, height), front, min(front + deep, depth)
                skipped = (front * footprint["num_rows"] + top // unit) * footprint["row_pitch"]
                found.append((first, 1, *box, bytes_of(*box), offset + skipped, 0, width))
        first += max(count, 1)
    return found


@pytest.mark.parametrize("unrestricted_pitch", [False, True])
def test_requests_against_a_model(unrestricted_pitch):
    options = {"unrestricted_pitch": unrestricted_pitch, "device": PERMISSIVE}
    descs = valid_descs(1000, seed=3, device=PERMISSIVE)
    names = ["NV12", "NV11", "V208", "D24_UNORM_S8_UINT", "BC1_UNORM"] * 10
    descs[: len(names)] = fp.texture2d(36, 20, names, array_size=np.arange(len(names)) + 1)
    sizes = fp.copyable_footprints(descs, **options).total_bytes
    limits = sizes // np.random.default_rng(0).choice([1, 2, 3, 7, 20], len(descs))
    requests = fp.upload_requests(descs, limits, on_invalid="zero", **options)
    assert 500 < requests.valid.sum() < 1000
    for desc, limit, rows in zip(descs, limits, requests, strict=True):
        assert (rows.tolist() or None) == model_requests(desc, limit, options), (desc, limit)

    rng = np.random.default_rng(1)
    subresources = fp.analyze(descs, device=PERMISSIVE)["subresource_count"]
    firsts = rng.integers(subresources)
    counts = rng.integers(1, subresources - firsts + 1)
    ranges = {"first_subresource": firsts, "num_subresources": counts}
    sizes = fp.copyable_footprints(descs, **ranges, **options).total_bytes
    limits = sizes * 2 // rng.choice([1, 2, 3, 7, 20], len(descs))
    requests = fp.upload_requests(descs, limits, on_invalid="zero", **ranges, **options)
    assert 500 < requests.valid.sum() < 1000
    for desc, limit, first, count, rows in zip(
        descs, limits, firsts, counts, requests, strict=True
    ):
        expected = model_requests(desc, limit, options, first, first + count)
        assert (rows.tolist() or None) == expected, (desc, limit, first, count)


def test_requests_for_a_range_that_is_empty_or_past_the_end():
    descs = np.stack([HD, fp.buffer(2**33)])
    empty = fp.upload_requests(descs, 1 << 20, num_subresources=0)
    assert (len(empty.rows), empty.valid.tolist()) == (0, [True, True])
    with pytest.raises(fp.InvalidDescriptorError, match=r"is 11, but the last subresource is 10"):
        fp.upload_requests(HD, 1 << 20, first_subresource=11)
    with pytest.raises(fp.InvalidDescriptorError, match=r"row 1: .* is 2, but .* are 1 left"):
        fp.upload_requests(descs, 1 << 20, num_subresources=2)
    bad_cells = fp.upload_requests(HD, 1 << 20, first_subresource=[1, -1], on_invalid="zero")
    assert bad_cells.valid.tolist() == [True, False]


@pytest.mark.parametrize(
    ("desc", "least_bytes", "words"),
    [
        (BC1, 200, "one row of subresource 0 takes 200 bytes"),
        (fp.texture2d(64, 2, "D32_FLOAT"), 512, "512 bytes, and a depth-stencil subresource"),
    ],
)
def test_what_cannot_be_cut_small_enough_is_a_bad_row(desc, least_bytes, words, target):
    assert fp.upload_requests(desc, least_bytes).rows["total_bytes"].max() == least_bytes
    assert len(fp.upload_requests(desc, 2**63 - 1).rows) == 1
    with pytest.raises(fp.InvalidDescriptorError, match=f"max_bytes is {least_bytes - 1}.*{words}"):
        fp.upload_requests(desc, least_bytes - 1)
    for limit in (0, -1, None, 1.5):
        with pytest.raises(fp.InvalidDescriptorError, match="max_bytes is"):
            fp.upload_requests(desc, limit)


def test_a_box_that_we_give_is_whole_blocks():
    rows = fp.upload_requests(HD, 100_000).rows
    assert rows[rows["first_subresource"] == 2][["bottom", "right"]].tolist()[-1] == (272, 480)
    assert not any((rows[side] % 4).any() for side in ("left", "top", "right", "bottom"))


def test_a_multisampled_texture_has_footprints_but_no_requests():
    desc = fp.texture2d(64, 2, 28, flags=1, sample_count=4)
    assert fp.copyable_footprints(desc).total_bytes == 512
    with pytest.raises(fp.InvalidDescriptorError, match="multisampled"):
        fp.upload_requests(desc, 1 << 30)


def test_a_buffer_is_cut_past_4_gib(target):
    rows = fp.upload_requests(fp.buffer(2**33 + 5), 2**32).rows
    assert rows[["left", "right", "offset", "total_bytes"]].tolist() == [
        (0, 2**32, 0, 2**32),
        (2**32, 2**33, 2**32, 2**32),
        (2**33, 2**33 + 5, 2**33, 5),
    ]
    with pytest.raises(fp.InvalidDescriptorError, match="max_bytes is 1"):
        fp.upload_requests(fp.buffer(2**33), 1)


def test_unrestricted_pitch_has_no_padding(target):
    desc = fp.texture2d(32, 32, "BC1_UNORM")
    totals = [fp.copyable_footprints(desc, unrestricted_pitch=each).total_bytes for each in (0, 1)]
    assert totals == [4616, 696]
    part = fp.copyable_footprints(desc, 2, 2, 40, unrestricted_pitch=True)
    assert part[0][["offset", "width", "row_pitch"]].tolist() == [(40, 8, 16), (72, 4, 8)]
    data = np.arange(696).astype(np.uint8)
    for move in (fp.pack, fp.unpack):
        assert move(desc, data, unrestricted_pitch=True).tobytes() == data.tobytes()
    views = fp.subresource_views(desc, data, unrestricted_pitch=True)
    assert b"".join(view.tobytes() for view in views) == data.tobytes()


def test_several_planes_keep_the_aligned_layout(target):
    formats = [format for format in fp.Format if fp.format_info(format)["planes"] > 1]
    descs = fp.texture2d(36, 20, formats, mip_levels=1, array_size=3)
    after_one_byte = np.concatenate([fp.buffer([1]), descs])
    calls = [
        lambda **pitch: fp.copyable_footprints(descs, **pitch).rows,
        lambda **pitch: fp.copyable_footprints(descs, 1, 4, **pitch).total_bytes,
        lambda **pitch: fp.staging_layout(after_one_byte, **pitch).rows[1:],
        lambda **pitch: fp.region_footprints(descs, 3, **pitch),
        lambda **pitch: fp.upload_requests(descs, 12_000, **pitch).rows,
        lambda **pitch: fp.upload_requests(descs, 1 << 20, **pitch).rows,
        lambda **pitch: fp.pack(fp.texture2d(2, 2, "NV12"), b"abcdef", **pitch),
    ]
    for call in calls:
        assert call(unrestricted_pitch=True).tolist() == call().tolist()


def test_an_unrestricted_layout_keeps_to_each_element(target):
    descs = mixed_descs(10_000)
    descs = descs[fp.format_info(descs["format"])["planes"] == 1]
    layout = fp.staging_layout(descs, unrestricted_pitch=True, on_invalid="zero")
    rows = layout.rows
    element_bytes = rows["row_size"] * fp.format_info(rows["format"])["unit_width"] // rows["width"]
    ends = rows["offset"] + rows["row_size"] * rows["num_rows"] * rows["depth"]
    gaps = rows["offset"][1:] - ends[:-1]
    assert set(element_bytes.tolist()) == {1, 2, 4, 8, 12, 16}
    assert not (rows["offset"] % element_bytes).any()
    assert (rows["row_pitch"] == rows["row_size"]).all()
    assert (gaps.min(), gaps.max(), layout.size) == (0, 15, ends[-1])


@pytest.mark.parametrize(
    ("name", "flags", "cast"),
    [
        ("BC1_UNORM", "ALLOW_UNORDERED_ACCESS", "R32G32_UINT"),
        ("BC7_UNORM", "ALLOW_RENDER_TARGET", "R32G32B32A32_UINT"),
        ("B8G8R8X8_UNORM", "ALLOW_UNORDERED_ACCESS", "R32_UINT"),
        ("R8G8B8A8_UNORM", "ALLOW_DEPTH_STENCIL", "D32_FLOAT"),
        ("R8G8_UNORM", "ALLOW_DEPTH_STENCIL", "D16_UNORM"),
        ("BC1_UNORM", "ALLOW_DEPTH_STENCIL", None),
        ("R32G32B32_FLOAT", "ALLOW_UNORDERED_ACCESS", None),
        ("D24_UNORM_S8_UINT", "ALLOW_RENDER_TARGET", None),
    ],
)
def test_a_castable_format_supplies_a_use(name, flags, cast, target):
    desc, device = fp.texture2d(64, 64, name, flags=flags), fp.Device(relaxed_format_casting=True)
    (refusal,) = fp.explain(desc)
    assert ("relaxed_format_casting" in refusal) == bool(cast)
    assert fp.analyze(desc, device=device, on_invalid="zero")["valid"] == bool(cast)
    if cast:
        assert fp.validate(desc, device=device).tolist() == [(0, fp.Rule.CASTABLE_FORMAT, False)]
        assert f" {cast} " in fp.explain(desc, device=device)[0]
