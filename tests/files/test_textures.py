"""DDS and KTX2 headers."""

import struct

import pytest

import d3dfootprint as fp
from outside import SHARED, needs_shared, shared_rows
from texture_files import dx10_dds, ktx2, legacy_dds, patched

F = fp.Format
FIELDS = ["dimension", "width", "height", "depth_or_array_size", "mip_levels", "format"]
SMALL = dx10_dds(8, 8, "BC1_UNORM")
# The reference readers miss cubes marked only in caps2, mips that a loader must generate, and
# formats that have a size once they are converted.
CORRECTED = {
    "gli/cube_rgba8_unorm.dds": "TEXTURE2D/1/1/12/1/R8G8B8A8_UNORM/1",
    "ktx-cts/output_R8G8B8A8_UNORM.ktx2": "TEXTURE2D/16/16/1/5/R8G8B8A8_UNORM/0",
    "ktx-cts/valid_R4G4B4A4_UNORM_PACK16_2D_MIP.ktx2": "TEXTURE2D/8/8/1/4/A4B4G4R4_UNORM/0",
    "magnum-plugins/2d-d24s8.ktx2": "TEXTURE2D/4/3/1/1/D24_UNORM_S8_UINT/0",
    "magnum-plugins/rgbaf.ktx2": "TEXTURE2D/63/27/1/1/BC6H_UF16/0",
}


def load_bytes(tmp_path, data, **options):
    (tmp_path / "texture.dds").write_bytes(data)
    return fp.load(tmp_path, **options)


@needs_shared
def test_real_files():
    catalog, rows = fp.load(SHARED / "textures/files"), shared_rows("textures/expected.csv")
    index_of = {name: index for index, name in enumerate(catalog.names)}
    refused = {problem.name for problem in catalog.problems}
    assert len(rows) == len(index_of) + len(refused) == 297
    for row in rows:
        name = row["path"].removeprefix("files/")
        notes = dict(note.partition("=")[::2] for note in row["note"].split("; "))
        expected = [row[field] for field in [*FIELDS, "is_cube"]]
        if name in CORRECTED:
            expected = CORRECTED[name].split("/")
        elif notes.get("vk", "").startswith("R8G8B8_") and row["status"] == "no_dxgi_format":
            expected[5] = "R8G8B8A8_UNORM" + "_SRGB" * notes["vk"].endswith("SRGB")
            row["converted"] = "1"
        elif "permissive" in notes:
            expected = notes["permissive"].split("/")
        elif row["status"] == "no_dxgi_format" or "load_error" in notes:
            assert name in refused
            continue
        elif row["status"] == "rejected":
            continue
        index = index_of[name]
        dimension, *sizes, format = catalog.descs[FIELDS][index].item()
        found = [fp.Dimension(dimension).name, *map(str, sizes), F(format).name]
        pixels = catalog.columns["pixels"][index]
        if row["status"] == "needs_transcode":
            assert (pixels, found[-1].removesuffix("_SRGB")) == ("transcoded", "BC7_UNORM"), name
            found[-1] = ""
        elif row["converted"]:
            assert (pixels == "converted") == (row["converted"] == "1"), name
        assert [*found, str(int(catalog.columns["is_cube"][index]))] == expected, name


XBOX = legacy_dds(8, 8, b"XBOX", struct.pack("<9I", 71, 3, 0, 1, 0, 14, 256, 256, 1) + bytes(256))
READABLE = {
    "legacy": (legacy_dds(8, 4, b"DXT5", bytes(80), 4), (3, 8, 4, 1, 4, F.BC3_UNORM)),
    "mip count 0": (legacy_dds(4, 4, b"ATI2", bytes(16), 0), (3, 4, 4, 1, 1, F.BC5_UNORM)),
    "mip count past the chain": (legacy_dds(4, 4, b"DXT1", bytes(24), 99), (3, 4, 4, 1, 3, 71)),
    "cube": (legacy_dds(4, 4, b"DXT1", bytes(48), caps2=0xFE00), (3, 4, 4, 6, 1, 71)),
    "volume": (legacy_dds(4, 4, b"DXT1", bytes(24), depth=3), (4, 4, 4, 3, 1, 71)),
    "GIMP's 24 bits": (legacy_dds(2, 1, (0x40, 24, 0xFF, 0xFF00, 0xFF0000, 0), bytes(6)), (3, 2, 1, 1, 1, 28)),
    "NVTT's luminance": (legacy_dds(2, 1, (0x20040, 8, 0xFF, 0, 0, 0), bytes(2)), (3, 2, 1, 1, 1, 61)),
    "palette": (legacy_dds(2, 1, (0x20, 8, 0, 0, 0, 0), bytes(1026)), (3, 2, 1, 1, 1, 28)),
    "NVTT's sRGB": (
        patched(legacy_dds(4, 4, b"DXT1", bytes(8), signature=b"NVTT"), 80, 0x40000004),
        (3, 4, 4, 1, 1, F.BC1_UNORM_SRGB),
    ),
    "DX10 with format size 0": (patched(SMALL, 76, 0), (3, 8, 8, 1, 1, 71)),
    "cube array": (dx10_dds(4, 4, 71, array_size=6, cube=True), (3, 4, 4, 36, 1, 71)),
    "cube array counting faces": (dx10_dds(4, 4, 71, 1, 12, cube=True, payload=bytes(99)), (3, 4, 4, 12, 1, 71)),
    "invalid but readable": (dx10_dds(20000, 1, 61, 20, payload=bytes(40100)), (3, 20000, 1, 1, 20, 61)),
    "NV12": (dx10_dds(4, 2, "NV12", payload=bytes(12)), (3, 4, 2, 1, 1, F.NV12)),
    "Xbox": (XBOX, (3, 8, 8, 1, 1, 71)),
    "KTX2 1D": (ktx2(9, 2, 0, [bytes(2), bytes(1)]), (2, 2, 1, 1, 2, 61)),
    "KTX2 of depth 1": (ktx2(9, 2, 2, [bytes(4)], depth=1), (4, 2, 2, 1, 1, 61)),
    "KTX2 cubes": (ktx2(9, 1, 1, [bytes(12)], layers=2, faces=6, scheme=2), (3, 1, 1, 12, 1, 61)),
    "Basis": (ktx2(0, 4, 4, [bytes(3)], model=163, srgb=True), (3, 4, 4, 1, 1, F.BC7_UNORM_SRGB)),
    "XUASTC": (ktx2(0, 4, 4, [bytes(3)], model=169, scheme=5), (3, 4, 4, 1, 1, F.BC7_UNORM)),
    "XUBC7": (ktx2(0, 4, 4, [bytes(3)], model=170), (3, 4, 4, 1, 1, F.BC7_UNORM)),
    "KTX2 BGR": (ktx2(30, 2, 1, [bytes(6)]), (3, 2, 1, 1, 1, 28)),
    "alpha with no bit count": (legacy_dds(2, 1, (2, 0, 0, 0, 0, 0xFF), bytes(2)), (3, 2, 1, 1, 1, F.A8_UNORM)),
    "24 bits in any order": (legacy_dds(2, 1, (0x40, 24, 0xFF00, 0xFF, 0xFF0000, 0), bytes(6)), (3, 2, 1, 1, 1, 28)),
    "DX10 with no flags": (patched(SMALL, 80, 0), (3, 8, 8, 1, 1, 71)),
    "Xbox's R4G4": (patched(dx10_dds(2, 2, 61), 128, 190), (3, 2, 2, 1, 1, 61)),
    "faces with no cube bit": (legacy_dds(4, 4, b"DXT1", bytes(48), caps2=0xFC00), (3, 4, 4, 6, 1, 71)),
    "cube with a depth flag": (legacy_dds(4, 4, b"DXT1", bytes(48), depth=1, caps2=0xFE00), (3, 4, 4, 6, 1, 71)),
    "caps2 cube of one face": (patched(SMALL, 112, 0xFE00), (3, 8, 8, 1, 1, 71)),
    "caps2 volume of one slice": (patched(legacy_dds(4, 4, b"DXT1", bytes(8), caps2=0x200000), 24, 4), (3, 4, 4, 1, 1, 71)),
    "depth with no flag": (patched(legacy_dds(4, 4, b"DXT1", bytes(32)), 24, 4), (3, 4, 4, 1, 1, 71)),
    "DX10 volume with no depth flag": (patched(dx10_dds(4, 4, 71, depth=3), 8, 0x1007), (4, 4, 4, 3, 1, 71)),
    "DX10 volume marked 2D": (patched(dx10_dds(4, 4, 71, depth=3), 132, 3), (4, 4, 4, 3, 1, 71)),
    "cube with no tails": (legacy_dds(4, 4, b"DXT1", bytes(48), 3, caps2=0xFE00), (3, 4, 4, 6, 3, 71)),
    "Basis HDR": (ktx2(0, 4, 4, [bytes(3)], model=168), (3, 4, 4, 1, 1, F.BC6H_UF16)),
}  # fmt: skip


@pytest.mark.parametrize("kind", READABLE)
def test_readable(kind, tmp_path):
    data, expected = READABLE[kind]
    catalog = load_bytes(tmp_path, data)
    assert (catalog.problems, catalog.descs[FIELDS].tolist()) == ([], [expected])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"not a texture", "not a DDS or KTX2 file"),
        (SMALL[:100], "header is truncated"),
        (SMALL[:140], "header is truncated"),
        (SMALL[:-1], "has 31 bytes but needs 32"),
        (XBOX[:-1], "has 255 bytes but needs 256"),
        (dx10_dds(4, 2, "NV12", payload=bytes(11)), "has 11 bytes but needs 12"),
        (
            dx10_dds(2**32 - 1, 2**32 - 1, 2, depth=65535, payload=b""),
            f"0 bytes but needs {2**63 - 1}",
        ),
        (patched(SMALL, 28, 65536), "mip count is 65536, too large"),
        (patched(SMALL, 28, 65537), "mip count is 65537, too large"),
        (patched(SMALL, 140, 65537), "array size is 65537, too large"),
        (dx10_dds(4, 4, 71, 1, 2**31, cube=True, payload=b""), "array size is 12884901888"),
        (legacy_dds(4, 4, b"DXT1", bytes(8), depth=65537), "depth is 65537, too large"),
        (legacy_dds(4, 4, b"DXT1", bytes(48), caps2=0x7E00), "partial cube"),
        (legacy_dds(4, 4, b"\xff\0\x1b\0", bytes(8)), "FourCC 1769727"),
        (patched(SMALL, 128, 134), "ASTC"),
        (patched(XBOX, 128, 118), "Xbox's 16-bit depth"),
        (patched(SMALL, 112, 0xFE00) + bytes(64), "has 96 bytes but needs 192"),
        (dx10_dds(4, 4, 71, 1, 6, cube=True, payload=bytes(200)), "has 200 bytes but needs 288"),
        (legacy_dds(8, 8, b"DXT1", bytes(39), 4), "has 39 bytes but needs 56"),
        (ktx2(9, 2, 2, [bytes(24)]), "more bytes than the 4"),
        (ktx2(23, 2, 2, [bytes(11)]), "a mip has 11 bytes but needs 12"),
        (ktx2(147, 4, 4, [bytes(8)]), "ETC2"),
        (ktx2(1000066000, 4, 4, [bytes(16)], model=162), "ASTC HDR"),
        (ktx2(9, 2, 2, [bytes(4)])[:-1], "shorter than the header says"),
        (ktx2(9, 2, 2, [bytes(3)], scheme=2), "a mip has 3 bytes but needs 4"),
        (ktx2(9, 1, 1, [bytes(1)], layers=20000, faces=6), "array size is 120000, too large"),
        (patched(ktx2(0, 4, 4, [bytes(3)]), 48, 2**32 - 1), "header is truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_problem_names_its_cause_and_stops_nothing(data, cause, tmp_path):
    (tmp_path / "zebra.dds").write_bytes(SMALL)
    catalog = load_bytes(tmp_path, data)
    (problem,) = catalog.problems
    assert (problem.name, catalog.names.tolist()) == ("texture.dds", ["zebra.dds"])
    assert cause in problem.message


def test_the_transcode_target_can_be_chosen(tmp_path):
    catalog = load_bytes(tmp_path, ktx2(0, 4, 4, [bytes(16)], model=166), transcode_target="bc1")
    assert (catalog.descs["format"], catalog.columns["pixels"]) == ([71], ["transcoded"])
    with pytest.raises(ValueError, match="transcode_target is UNKNOWN"):
        fp.load(tmp_path, transcode_target=0)
