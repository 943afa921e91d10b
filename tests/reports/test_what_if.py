"""Assumptions, the size cap and waste."""

import numpy as np
import PIL.Image
import pytest

import d3dfootprint as fp
from named_rows import textures
from outside import ROOT
from texture_files import ktx2


def shapes(report):
    return [
        (row["size"], row["format"], row["mip_levels"]) for row in fp.to_table(report).to_pylist()
    ]


def heap(descs):
    return int(fp.analyze(descs)["allocation_bytes"].sum())


@pytest.mark.parametrize(
    ("mips", "assume", "expected"),
    [
        (0, ["*:format=BC7_UNORM,max_size=1024"], ("1024x1024", "BC7_UNORM", 11)),
        (1, ["*:max_size=1024"], ("4096x4096", "R8_UNORM", 1)),
        (1, ["*:max_size=1024,mips=0"], ("1024x1024", "R8_UNORM", 11)),
        (0, ["*:max_size=1024,mips=1"], ("1024x1024", "R8_UNORM", 1)),
        (0, ["*:max_size=4,mips=8"], ("4x4", "R8_UNORM", 3)),
        (0, ["*:max_size=256,format=BC4", "a:max_size=512"], ("512x512", "BC4_UNORM", 10)),
        (0, {"a": {"format": fp.Format.BC1_UNORM}}, ("4096x4096", "BC1_UNORM", 13)),
    ],
)
def test_assume(mips, assume, expected):
    rows = textures(("a", 4096, 4096, "R8_UNORM", mips))
    report = fp.report(rows, assume=assume)
    assert shapes(report) == [expected]
    assert report.assume["before"]["heap_bytes"] == heap(rows)
    assert report.assume["after"]["heap_bytes"] == report.totals["heap_bytes"]
    assert report.assume["without_mips"] == (assume == ["*:max_size=1024"])


def test_an_assumption_spares_buffers_and_hides_no_fault():
    descs = np.concatenate([fp.buffer([100]), fp.texture1d([64], 28)])
    report = fp.report(descs, assume="*:format=BC7", budget="1GiB")
    assert shapes(report) == [("100", "UNKNOWN", 1)]
    assert (report.failures, report.assume["after"]["left_out"]) == (["invalid", "budget"], 1)


def test_source_images_get_their_cooked_format_in_a_baseline_too(cli, tmp_path):
    (folder := tmp_path / "art").mkdir()
    PIL.Image.new("RGB", (510, 510)).save(folder / "a.png")
    (folder / "b.ktx2").write_bytes(ktx2(0, 1024, 1024, [bytes(16)], model=166))
    assume, baseline = ["--assume", "*:format=BC1"], tmp_path / "old.csv"
    status, _, errors = cli("analyze", folder, "-o", baseline, *assume)
    assert (status, "Before" in errors) == (0, True)
    assert fp.load(baseline).descs[["width", "format"]].tolist() == [(512, 71), (1024, 71)]
    assert cli("diff", baseline, folder, "--max-growth", 0, *assume)[0] == 0
    assert cli("diff", baseline, folder, "--max-growth", 0)[0] == 2  # it lacks the assumption
    assert cli("analyze", folder, "-o", tmp_path / "x.csv", "--assume", "*.jpg:mips=1")[0] == 2
    assert not (tmp_path / "x.csv").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"assume": "*:format=BC7_UNORM,max_size=256"},
        {"assume": "*:format=BC7_UNORM", "max_size": 256},
    ],
)
def test_a_source_image_is_resized_before_it_is_compressed(options, tmp_path):
    PIL.Image.new("RGB", (1920, 1080)).save(image := tmp_path / "a.png")
    fp.export(image, baseline := tmp_path / "old.csv", assume="*:format=BC7_UNORM")
    for source in (image, baseline):
        assert shapes(fp.report(source, **options)) == [("240x136", "BC7_UNORM", 8)]
    assert shapes(fp.report(image, assume="*:mips=1", max_size=256))[0][::2] == ("240x135", 1)


def test_max_size_is_judged_on_the_chosen_device():
    rows = textures(
        *((str(w), w, h, "BC7", 0) for w, h in [(1920, 1080), (1922, 1080), (513, 513)])
    )
    rows += textures(("flat", 512, 512, "BC7", 1))
    report = fp.report(rows, max_size=256)
    assert [size for size, *_ in shapes(report)] == ["960x540", "1922x1080", "256x256", "512x512"]
    assert (report.max_size["still_larger"], report.max_size["without_mips"]) == (3, 1)
    assert report.resources["invalid"] == 2
    lenient = fp.report(rows, max_size=256, unaligned_block_textures=True)
    assert [size for size, *_ in shapes(lenient)[:2]] == ["240x135", "240x135"]


def test_waste_is_ranked_by_bytes():
    rows = textures(
        ("a/mask", 1024, 1024, "R8_UNORM", 0),
        ("a/colour", 2048, 2048, "R8G8B8A8_UNORM_SRGB", 1),
        ("a/flat", 1024, 1024, "BC1", 1),
        ("a/ids", 1024, 1024, "R32_UINT", 0),
        ("b/icon", 32, 32, "RGBA8", 1),
    )
    rows.append(rows[1] | {"name": "a/target", "flags": "ALLOW_RENDER_TARGET"})
    waste = fp.report(rows).to_dict()["waste"]
    assert [(row["name"], row["bc_format"]) for row in waste["uncompressed"]["largest"]] == [
        ("a/colour", "BC7_UNORM_SRGB"),
        ("a/mask", "BC4_UNORM"),
    ]
    compressed = fp.replace(rows[:2], format=["BC4", "BC7"])
    assert waste["uncompressed"]["saved_bytes"] == heap(rows[:2]) - heap(compressed)
    assert [row["name"] for row in waste["without_mips"]["largest"]] == ["a/colour", "a/flat"]
    assert waste["by_folder"] == [{"key": "b", "saved_at_4kb_bytes": 60 * 1024}]


@pytest.mark.parametrize("gpu", fp.GPUS)
def test_a_saving_is_never_negative(gpu):
    sides = [4, 8, 16, 24, 96]
    volumes = fp.texture3d([[[8]], [[16]]], [[side] for side in sides], sides, 51, mip_levels=1)
    targets = fp.texture2d(sides, 64, 28, flags=1, sample_count=[[2], [8]])
    for descs, key in ((volumes, "saved_at_4kb_bytes"), (targets, "saved_msaa_bytes")):
        sizes, report = fp.analyze(descs, device=fp.Device(gpu=gpu)), fp.report(descs, gpu=gpu)
        savings = (sizes["allocation_bytes"] - sizes["min_allocation_bytes"]).clip(0)
        assert report.waste[key] == savings.sum()
        assert (
            sum(report.by["folder"]["saved_at_4kb_bytes"].to_pylist())
            == (report.waste["saved_at_4kb_bytes"])
        )


def test_an_export_in_several_parts_has_the_totals_of_a_report(tmp_path):
    catalogs = [fp.load(ROOT / "examples/content"), fp.load(ROOT / "examples/level.csv")]
    options = {"assume": "*:format=BC7,max_size=64", "gpu": "amd-rdna2"}
    exported = fp.export(catalogs, tmp_path / "out.csv", **options)
    assert exported.assume == fp.report(catalogs, **options).assume
