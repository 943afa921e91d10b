"""Small files that are easy to undercount or refuse, with their right results."""

import json
from pathlib import Path

import pytest

import d3dfootprint as fp

F = fp.Format
TABLES, TEXTURES = (Path(__file__).parent / "faults" / kind for kind in ("tables", "textures"))
SHAPE = ["dimension", "width", "height", "depth_or_array_size", "mip_levels", "format"]


@pytest.mark.parametrize(
    ("file", "texel_bytes"),
    [
        ("two-sections.csv", {"hero": 4 * (4**14 - 1) // 3, "ssao": 4096}),
        ("sibling-records.json", {"a": 4096, "gbuf": 512 << 20}),
        ("size-columns.csv", {"sky": 192 << 20, "terrain": 512 << 20, "gbuffer": 1920 * 1080 * 32}),
        ("blank-optional.csv", {"a": 4096, "b": 6 * 4096}),
        ("omitted-key.jsonl", {"a": 4096, "b": 6 * 4096}),
        ("format-alias.csv", {"huge": 4 * (4**15 - 1) // 3}),
    ],
)
def test_a_table_is_counted_whole(file, texel_bytes):
    catalog = fp.load(TABLES / file)
    found = fp.analyze(catalog.descs)["texel_bytes"].tolist()
    assert (catalog.problems, dict(zip(catalog.names, found, strict=True))) == ([], texel_bytes)


def test_a_malformed_row_saves_nothing(cli):
    old, new = TABLES / "diff-old.csv", TABLES / "diff-new-malformed.csv"
    status, output, _ = cli("diff", old, new, "--max-growth", 0, "--fail-on", "budget", "--json")
    changes = json.loads(output)
    assert (status, changes["growth_bytes"], changes["removed"]) == (1, 3 << 20, [])
    assert [each["name"] for each in changes["unsized"]] == ["b"]


def test_a_code_page_is_named_and_never_guessed(cli):
    path = TABLES / "code-page-1251.csv"
    (problem,) = fp.load(path).problems
    assert ("not Unicode" in problem.message, "encoding=" in problem.message) == (True, True)
    assert fp.load(path, encoding="cp1251").names.tolist() == ["камень"]
    assert "камень" in cli("analyze", path, "--encoding", "cp1251")[1]


@pytest.mark.parametrize(
    ("file", "shape", "pixels"),
    [
        ("cube-caps2-only.dds", (3, 16, 16, 6, 1, F.BC1_UNORM), "native"),
        ("volume-caps2-only.dds", (4, 8, 8, 8, 1, F.BC1_UNORM), "native"),
        ("level-count-0.ktx2", (3, 64, 64, 1, 7, F.R8G8B8A8_UNORM_SRGB), "native"),
        ("short-tail.dds", (3, 64, 64, 1, 7, F.BC1_UNORM), "converted"),
        ("rgb8-cube.ktx2", (3, 16, 16, 6, 1, F.R8G8B8A8_UNORM_SRGB), "converted"),
        ("fourcc-without-flag.dds", (3, 16, 16, 1, 1, F.BC1_UNORM), "native"),
        ("odd-channel-order.dds", (3, 16, 16, 1, 1, F.R8G8B8A8_UNORM), "converted"),
        ("xbox-format-189.dds", (3, 64, 64, 1, 1, F.R10G10B10A2_UNORM), "xbox_tiled"),
        ("bottom-up.ktx2", (3, 1, 2, 1, 1, F.R8G8B8A8_UNORM), "native"),
    ],
)
def test_a_texture_gets_its_whole_size(file, shape, pixels):
    catalog = fp.load(TEXTURES / file)
    assert (catalog.descs[SHAPE].tolist(), catalog.columns["pixels"]) == ([shape], [pixels])
    assert catalog.columns["is_cube"] == ["cube" in file]


@pytest.mark.parametrize(
    ("file", "subresources", "pixel_bytes", "orientation"),
    [
        ("cube-caps2-only.dds", 6, 768, None),
        ("volume-caps2-only.dds", 1, 256, None),
        ("level-count-0.ktx2", 1, 16384, None),
        ("bottom-up.ktx2", 1, 8, "ru"),
    ],
)
def test_pack_writes_what_is_stored(file, subresources, pixel_bytes, orientation, cli, tmp_path):
    status, _, errors = cli("pack", TEXTURES / file, "-o", tmp_path / "out")
    manifest = json.loads((tmp_path / "out.json").read_text())
    assert (status, len(manifest["footprints"])) == (0, subresources)
    assert (manifest["orientation"], "'ru'" in errors) == (orientation, bool(orientation))
    texels = fp.unpack(manifest["desc"], (tmp_path / "out").read_bytes())
    assert texels.tobytes() == (TEXTURES / file).read_bytes()[-pixel_bytes:]


@pytest.mark.parametrize(
    ("file", "cause"), [("short-row.csv", "it has 6 cells"), ("stray-quote.csv", "quote")]
)
def test_a_row_in_the_wrong_columns_is_a_problem(file, cause):
    (problem,) = fp.load(TABLES / file).problems
    assert (cause in problem.message, problem.hides_names) == (True, True)
