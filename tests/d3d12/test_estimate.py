"""Each GPU's model against real drivers, the vendors' libraries and worked examples."""

import dataclasses

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint.device import GPUS
from outside import ROOT, SHARED, needs_shared
from samples import PERMISSIVE, mixed_descs

AMD = ["amd-rdna2", "amd-rdna3", "amd-rdna4"]
ADAPTERS = {
    "nvidia": "unknown",
    "amd-rdna2": "AMD Radeon RX 6500 XT",
    "amd-rdna3": "AMD Radeon RX 7900 XTX",
}
RT, DS = 1, 2


def analyze_on(gpu, descs, device=PERMISSIVE):
    return fp.analyze(descs, device=dataclasses.replace(device, gpu=gpu), on_invalid="zero")


@pytest.mark.parametrize(
    ("gpu", "desc", "heap_bytes"),
    [
        ("nvidia", fp.texture2d(598, 265, "R16G16B16A16_FLOAT", mip_levels=1, flags=RT), 1441792),
        ("nvidia", fp.texture2d(8192, 192, "R32_UINT", mip_levels=7, flags=RT), 9109504),
        ("nvidia", fp.texture2d(128, 128, "BC1_UNORM", array_size=6, alignment=4096), 86016),
        ("nvidia", fp.texture3d(192, 48, 48, "R32_UINT", mip_levels=1, flags=RT), 2359296),
        ("nvidia", fp.texture3d(11, 11, 72, "R16_FLOAT", mip_levels=1, alignment=4096), 81920),
        ("nvidia", fp.texture3d(10, 10, 10, 10, mip_levels=1, alignment=4096), 32768),
        *((gpu, fp.texture2d(512, 1024, "BC7_UNORM", mip_levels=8), 720896) for gpu in AMD),
        (
            "amd-rdna3",
            fp.texture2d(960, 540, "R16G16B16A16_FLOAT", mip_levels=5, flags=RT),
            6750208,
        ),
        ("amd-rdna2", fp.texture3d(40, 40, 20, "R8G8B8A8_UNORM", mip_levels=6), 327680),
        ("intel-xe-lp", fp.texture2d(1920, 1080, 28, mip_levels=1, flags=RT), 8454144),
    ],
)
def test_worked_examples(gpu, desc, heap_bytes, target):
    assert analyze_on(gpu, desc)["allocation_bytes"] == heap_bytes


@needs_shared
@pytest.mark.parametrize(
    ("gpu", "table", "column"),
    [
        *((gpu, "amd-answers.csv", f"{gpu[4:]}_total_bytes") for gpu in AMD),
        ("intel-xe-hpg", "intel-answers.csv", "xe_hpg_bytes"),
        ("intel-xe-lp", "intel-answers.csv", "xe_lp_bytes"),
    ],
)
def test_sizes_match_the_vendors_library(gpu, table, column, target):
    catalog = fp.load(SHARED / "conformance" / table)
    assert len(catalog.descs) >= 3000
    sizes = analyze_on(gpu, catalog.descs, fp.Device())["allocation_bytes"]
    np.testing.assert_array_equal(sizes, catalog.columns[column])

    is_at_4kb = catalog.descs["alignment"] == 4096
    assert is_at_4kb.sum() > 50
    summary = analyze_on(gpu, fp.replace(catalog.descs[is_at_4kb], alignment=0))
    np.testing.assert_array_equal(summary["min_allocation_bytes"], sizes[is_at_4kb])


@needs_shared
@pytest.mark.parametrize("gpu", AMD)
def test_tails_match_amds_library(gpu, target):
    catalog = fp.load(SHARED / "conformance/amd-answers.csv")
    standard_mips, tail_tiles = (
        catalog.columns[f"{gpu[4:]}_reserved_{name}"] for name in ("standard_mips", "tail_tiles")
    )
    is_covered = standard_mips != ""
    descs = catalog.descs[is_covered]
    assert len(descs) > 3000
    summary = analyze_on(gpu, descs)
    np.testing.assert_array_equal(summary["standard_mips"], standard_mips[is_covered].astype(int))

    # `analyze` gives the standard tiles and the tails as one count.
    tilings = fp.tilings(descs, device=dataclasses.replace(PERMISSIVE, gpu=gpu))
    rows = tilings.rows
    tiles = rows["width_in_tiles"] * rows["height_in_tiles"] * rows["depth_in_tiles"]
    slices = np.where(descs["dimension"] == 4, 1, descs["depth_or_array_size"])
    np.testing.assert_array_equal(
        summary["tile_count"] - np.add.reduceat(tiles, tilings.starts[:-1]),
        tail_tiles[is_covered].astype(int) * slices,
    )

    default = analyze_on("nvidia", catalog.descs[~is_covered])
    fallen_back = analyze_on(gpu, catalog.descs[~is_covered])
    for name in ("standard_mips", "tile_count"):
        np.testing.assert_array_equal(fallen_back[name], default[name])


@needs_shared
@pytest.mark.parametrize("gpu", ADAPTERS)
def test_real_drivers_sizes(gpu, target):
    catalog = fp.load(SHARED / "conformance/device-sizes.csv")
    rows = catalog.columns["adapter"] == ADAPTERS[gpu]
    descs, fields = catalog.descs[rows], catalog.columns["compare_with"][rows]
    estimated = [row[name] for row, name in zip(analyze_on(gpu, descs), fields, strict=True)]
    is_exact = estimated == catalog.columns["measured_bytes"][rows]

    # A swap chain's buffer is laid out in its own way, and no descriptor shows that it is one.
    swap_chains = {"nvidia": [], "amd-rdna2": [(1920, 1055)], "amd-rdna3": [(1920, 1080)]}
    assert descs[~is_exact][["width", "height"]].tolist() == swap_chains[gpu]
    page = (ROOT / "docs/accuracy.md").read_text(encoding="utf-8").splitlines()
    (line,) = (line for line in page if line.startswith(f"| `{gpu}` |"))
    assert f"{is_exact.sum()} of {rows.sum()} " in line


@pytest.mark.parametrize("gpu", GPUS[1:])
def test_a_gpu_changes_only_the_estimates(gpu):
    descs = mixed_descs(50_000)
    default, summary = analyze_on("nvidia", descs), analyze_on(gpu, descs)
    estimates = {"allocation_bytes", "min_allocation_bytes", "tile_count", "tile_count_is_exact"}
    for name in set(summary.dtype.names) - estimates - {"standard_mips", "packed_mips"}:
        np.testing.assert_array_equal(summary[name], default[name], name)
    is_buffer = descs["dimension"] == 1
    assert summary[is_buffer].tolist() == default[is_buffer].tolist()
    assert not summary["tile_count_is_exact"][~is_buffer & (summary["tile_count"] > 0)].any()

    # Feedback maps, and D24S8 under NVIDIA's model, rightly take less than their texels.
    sized = summary[summary["valid"] & ~np.isin(descs["format"], [44, 45, 46, 47, 189, 190])]
    for size, alignment in [
        (sized["allocation_bytes"], sized["resolved_alignment"]),
        (sized["min_allocation_bytes"], sized["min_alignment"]),
    ]:
        assert (size >= sized["texel_bytes"]).all()
        assert not (size % alignment).any()


@pytest.mark.parametrize("gpu", GPUS[1:])
@pytest.mark.parametrize(
    "desc",
    [
        fp.texture2d(1000, 600, "YUY2", mip_levels=1),
        fp.texture2d(1000, 600, "NV11", mip_levels=1),
        fp.texture2d(1000, 600, 28, mip_levels=1, sample_count=32, flags=RT),
        fp.texture2d(1000, 600, 28, layout=3),
    ],
)
def test_what_a_model_does_not_cover_gets_the_default(gpu, desc):
    size = analyze_on(gpu, desc)["allocation_bytes"]
    assert 0 < size == analyze_on("nvidia", desc)["allocation_bytes"]


@pytest.mark.parametrize("gpu", AMD)
def test_amds_model_stops_at_4_gibibytes(gpu):
    descs = fp.texture2d(9000, 9000, 28, mip_levels=1, array_size=[12, 14])
    sizes, default = (analyze_on(each, descs)["allocation_bytes"] for each in (gpu, "nvidia"))
    assert (sizes == default).tolist() == [False, True]
