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
        ("cube-depth-1.ktx2", (3, 8, 8, 6, 1, F.R8G8B8A8_UNORM), "native"),
        ("uastc-hdr-4x4.ktx2", (3, 16, 16, 1, 1, F.BC6H_UF16), "transcoded"),
        ("r4g4b4a4.ktx2", (3, 8, 8, 1, 1, F.A4B4G4R4_UNORM), "native"),
        ("d24s8.ktx2", (3, 8, 8, 1, 1, F.D24_UNORM_S8_UINT), "converted"),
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


RGBA8 = F.R8G8B8A8_UNORM


@pytest.mark.parametrize(
    ("file", "shapes"),
    {
        "models/crate.glb": {"/color": (512, 512, 10, RGBA8), "/normal": (256, 128, 9, RGBA8)},
        "models/inline.gltf": {"/0": (256, 256, 9, RGBA8)},
        "models/with-fallback.glb": {"/1": (64, 64, 1, F.BC1_UNORM)},
        "archives/props.zip": {
            "/props/leaf.png": (128, 128, 8, RGBA8),
            "/props/rock.dds": (256, 256, 1, F.BC1_UNORM),
        },
        "images/sky.exr": {"": (256, 128, 9, F.R16G16B16A16_FLOAT)},
        "images/sky-radiance.hdr": {"": (64, 32, 7, F.R32G32B32A32_FLOAT)},
        "images/grey-with-transparency.png": {"": (32, 32, 6, RGBA8)},
        "images/15-bit.tga": {"": (8, 8, 4, RGBA8)},
        "images/4444.bmp": {"": (8, 8, 4, RGBA8)},
        "images/big-endian-bigtiff.tif": {"": (8, 8, 4, RGBA8)},
    }.items(),
)
def test_images_and_what_holds_them(file, shapes):
    path = TABLES.parent / file
    catalog = fp.load(path)
    found = catalog.descs[["width", "height", "mip_levels", "format"]].tolist()
    assert catalog.problems == []
    assert dict(zip(catalog.names, found, strict=True)) == {
        path.name + inner: shape for inner, shape in shapes.items()
    }


@pytest.mark.parametrize("name", ["RG16", "rg32", "RGBA16", "RGBA32"])
def test_a_format_name_with_two_meanings_is_refused(name):
    with pytest.raises(ValueError, match=r"ambiguous: write R\w+, or \w+ for Unity"):
        F.parse(name)
    assert F.parse(f"{name}F").name.endswith("_FLOAT")


def test_an_ambiguous_format_offers_both_names():
    (problem,) = fp.load(TABLES / "rg16.csv").problems
    assert "R16G16_UNORM, or R8G8_UNORM" in problem.message


def test_pointers_in_brackets_read_as_those_after_an_ampersand(tmp_path):
    path = TABLES.parent / "dumps/pointers-in-brackets.txt"
    (tmp_path / "usual.txt").write_text(path.read_text().replace("[", "&").replace("]", ""))
    report = fp.d3d9.read_dump(path)
    assert (report["totals"]["locks"], report["by_rule"]) == (1, {"never-marked-dirty": 1})
    assert report == fp.d3d9.read_dump(tmp_path / "usual.txt")


@pytest.mark.parametrize("heights", [{}, {"height": [None, None, None]}])
def test_a_direct3d_9_texture_needs_its_height(heights):
    table = {"type": ["TEXTURE", "CUBETEXTURE", "INDEXBUFFER"], "width": 64, "pool": "MANAGED"}
    table |= {"format": ["DXT1", "DXT1", "INDEX16"]} | heights
    with pytest.raises(fp.InvalidDescriptorError, match="height is missing") as caught:
        fp.d3d9.analyze_locks(table, fp.d3d9.locks())
    assert caught.value.indices.tolist() == [0]
