"""DDS and KTX2 files that are easy to undercount or refuse, with their right results."""

import json
from pathlib import Path

import pytest
from PIL import Image

import d3dfootprint as fp
from texture_files import legacy_dds

F = fp.Format
TEXTURES = Path(__file__).parent / "faults/textures"

SHAPE = ["dimension", "width", "height", "depth_or_array_size", "mip_levels", "format"]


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


@pytest.mark.parametrize(("pixel_bytes", "mips"), [(2744, 7), (2048, 1), (2048 + 300, 1)])
def test_the_length_settles_a_mip_count_of_0_that_has_its_flag(pixel_bytes, mips, tmp_path):
    (path := tmp_path / "a.dds").write_bytes(legacy_dds(64, 64, b"DXT1", bytes(pixel_bytes), 0))
    assert fp.load(path).descs["mip_levels"] == fp.read_texture(path).desc["mip_levels"] == mips


def test_an_image_named_dds_is_not_the_cooked_form_of_another(tmp_path):
    for name, side in (("m.dds", 4), ("m.png", 64)):
        Image.new("RGB", (side, side)).save(tmp_path / name, "PNG")
    assert fp.load(tmp_path).descs["width"].tolist() == [4, 64]
