"""Small worked examples, each with its expected numbers written out."""

import numpy as np
import pytest

import d3dfootprint as fp

RGBA8 = "R8G8B8A8_UNORM"


def fields(summary, *names):
    return tuple(int(summary[name]) for name in names)


def test_four_gibibytes_do_not_wrap(target):
    desc = fp.texture2d(16384, 16384, "R32G32B32A32_FLOAT", mip_levels=1, array_size=[1, 2048])
    summary = fp.analyze(desc)
    for name in ("texel_bytes", "copyable_bytes", "allocation_bytes"):
        assert summary[name].tolist() == [2**32, 2**43]
    assert fp.copyable_footprints(desc)[1]["offset"][-1] == 2047 * 2**32
    assert fp.analyze(fp.texture3d(2048, 2048, 2048, 2, mip_levels=1))["texel_bytes"] == 2**37


def test_small_alignment_counts_tiles_not_bytes():
    summary = fp.analyze(fp.texture2d([128, 129, 1024], [128, 100, 1], RGBA8, array_size=100))
    assert summary["small_tile_count"].tolist() == [16, 20, 32]
    assert summary["min_alignment"].tolist() == [4096, 65536, 65536]


@pytest.mark.parametrize(
    ("desc", "alignment", "reason"),
    [
        (
            fp.texture2d(256, 256, "BC7_UNORM"),
            4096,
            "eligible for 4KB alignment: 256x256 covers 16",
        ),
        (fp.texture2d(8, 8, RGBA8, flags=1), 65536, "render target"),
        (fp.texture2d(8, 8, "NV12"), 65536, "no tile shape is known for NV12"),
        (fp.texture2d(8, 8, RGBA8, layout=2), 65536, "64KB_UNDEFINED_SWIZZLE"),
        (fp.buffer(8), 65536, "not buffers"),
        (fp.texture2d(512, 512, RGBA8, sample_count=4, flags=1), 65536, "covers 64 tiles"),
        (fp.texture2d(513, 512, RGBA8, sample_count=4, flags=1), 4194304, "only 64"),
        (fp.texture2d(8, 8, RGBA8, sample_count=32, flags=1), 4194304, "32 samples"),
    ],
)
def test_eligibility_and_its_reason(desc, alignment, reason):
    assert fp.analyze(desc)["min_alignment"] == alignment
    assert reason in fp.explain_alignment(desc)


def test_tight_alignment_gives_the_top_of_the_range():
    device, names = fp.Device(tight_alignment=True), ("resolved_alignment", "allocation_is_exact")
    buffer = fp.analyze(fp.buffer(300, flags="USE_TIGHT_ALIGNMENT"), device=device)
    assert fields(buffer, "allocation_bytes", "min_alignment", *names) == (512, 256, 256, False)
    textures = fp.analyze(fp.texture2d([64, 512], 64, RGBA8, flags=0x400), device=device)
    assert textures["resolved_alignment"].tolist() == [4096, 65536]
    ignored = fp.analyze(fp.buffer(300, flags=0x410), device=device)
    assert fields(ignored, *names) == (65536, True)


def test_tier_1_wants_whole_tiles():
    desc = fp.texture2d(384, 256, RGBA8)
    names = ("standard_mips", "packed_mips", "tile_count")
    assert fields(fp.analyze(desc), *names) == (2, 7, 6 + 2 + 1)
    assert fields(fp.analyze(desc, device=fp.Device(tiled_tier=1)), *names) == (1, 8, 6 + 3)


def test_depth_stencil_has_two_planes_with_a_512_byte_pitch():
    rows = fp.copyable_footprints(fp.texture2d(10, 3, "D24_UNORM_S8_UINT", mip_levels=1))[0]
    assert rows[["offset", "row_pitch", "row_size", "plane"]].tolist() == [
        (0, 512, 40, 0),
        (1536, 512, 10, 1),
    ]


def test_a_valid_resource_may_have_no_footprint():
    descs = [fp.texture2d(8, 8, "420_OPAQUE"), fp.buffer([2**32 - 255, 2**32 - 256])]
    summary = fp.analyze(descs)
    assert summary["has_footprint"].tolist() == [False, False, True]
    assert summary["copyable_bytes"].tolist() == [0, 0, 2**32 - 256]
    assert summary["texel_bytes"][0] == 96
    for calculation in (fp.copyable_footprints, fp.staging_layout):
        with pytest.raises(fp.InvalidDescriptorError, match=r"(?s)420_OPAQUE.*32-bit row pitch"):
            calculation(descs)


def test_order_decides_a_heaps_size():
    tiny, msaa = fp.buffer(1), fp.texture2d(8, 8, RGBA8, sample_count=4, flags=1)
    middle = fp.allocation_info([tiny, msaa, tiny])
    assert (middle.offsets.tolist(), middle.size) == ([0, 4 << 20, 8 << 20], 12 << 20)
    assert (middle.alignment, middle.is_exact) == (4 << 20, False)
    assert fp.allocation_info([tiny, tiny, msaa]).size == 8 << 20
    assert fp.allocation_info([tiny, tiny]).is_exact
    nothing = fp.allocation_info(fp.buffer([]))
    assert (nothing.size, nothing.alignment) == (0, 1)


def test_a_heap_past_2_to_the_63_is_refused():
    device = fp.Device(address_bits_per_process=62)
    with pytest.raises(fp.InvalidDescriptorError, match=r"past 2\^63") as caught:
        fp.allocation_info(fp.buffer([2**62] * 3), device=device)
    assert caught.value.indices.tolist() == [1, 2]


def test_staging_layout_skips_bad_rows():
    descs = fp.texture2d([4, 0, 4], 3, RGBA8, mip_levels=1)
    layout = fp.staging_layout(descs, on_invalid="zero")
    assert (layout.rows["offset"].tolist(), layout.size) == ([0, 1024], 1024 + 528)
    assert layout.total_bytes.tolist() == [528, 0, 528]
    assert layout.starts.tolist() == [0, 1, 1, 2]


def test_a_feedback_map_is_sized_by_its_regions():
    desc = fp.texture2d(8192, 8192, 189, mip_levels=1, mip_region_width=16, mip_region_height=8)
    assert fp.analyze(desc)["allocation_bytes"] == 512 * 1024


def test_a_1d_tile_holds_341_texels_of_96_bits(target):
    summary = fp.analyze(fp.texture1d([16 * 341, 16 * 341 + 1], "R32G32B32_FLOAT"))
    assert summary[["small_tile_count", "min_alignment"]].tolist() == [(16, 4096), (17, 65536)]


def test_drop_mips():
    def size(desc, **options):
        return fields(fp.drop_mips(desc, **options), "width", "height", "depth_or_array_size")

    assert size(fp.texture2d(1024, 256, RGBA8, array_size=6), count=2) == (256, 64, 6)
    assert size(fp.texture3d(8, 8, 64, RGBA8), max_size=16) == (2, 2, 16)
    assert size(fp.texture2d(1024, 1024, RGBA8, mip_levels=2), count=5) == (512, 512, 1)
    assert size(fp.texture2d(24, 24, "BC1_UNORM"), count=5) == (12, 12, 1)
    assert size(fp.texture2d(24, 24, "BC1_UNORM"), count=5, device=fp.Device("12_2")) == (1, 1, 1)
    assert size(fp.buffer(4096), max_size=16) == (4096, 1, 1)
    assert fp.drop_mips(fp.texture2d(64, 64, RGBA8), [0, 1, 2])["width"].tolist() == [64, 32, 16]


def test_footprint_arguments_broadcast():
    found = fp.copyable_footprints(fp.texture2d(64, 64, RGBA8), np.arange(3), 1, [1, 2, 3])
    assert found.rows[["offset", "width", "mip"]].tolist() == [(1, 64, 0), (2, 32, 1), (3, 16, 2)]


def test_small_multisampled_depth_stencil_may_take_64kb(target):
    desc = fp.texture2d(16, 16, "D24_UNORM_S8_UINT", mip_levels=1, sample_count=4, flags=2)
    assert fp.analyze(desc)["min_alignment"] == 65536


def test_no_large_texture_passes_at_4kb_even_without_a_tile_shape(target):
    descs = fp.texture2d([4096, 64], [4096, 64], "NV12", mip_levels=1, alignment=4096)
    assert fp.analyze(descs, on_invalid="zero")["valid"].tolist() == [False, True]


def test_a_reserved_buffer_is_held_to_the_bits_of_one_resource():
    device = fp.Device(address_bits_per_resource=36, address_bits_per_process=31)
    assert fp.tilings(fp.buffer(2**33), device=device).rows["width_in_tiles"] == 2**17
