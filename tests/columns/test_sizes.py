"""The usual titles and spellings of whatever changes a resource's size."""

import numpy as np
import pyarrow as pa
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from d3dfootprint._inputs import batch
from d3dfootprint._system import cgroups, memory

TEXTURE = {"width": 64, "height": 64, "format": 28, "mip_levels": 1}


@pytest.mark.parametrize(
    ("columns", "slices"),
    [
        ({"faces": 6}, 6),
        ({"NumFaces": 6, "LayerCount": 6}, 36),
        ({"faces": 6, "layers": 6, "cubemap": True}, 36),
        ({"is_cube": True}, 6),
        ({"bIsCubemap": "yes", "ArrayLayers": 2}, 12),
        ({"is_cube": False, "layers": 6}, 6),
        ({"is_cube": None, "faces": "", "layers": None}, 1),
        ({"is_cube": True, "faces": 6, "DepthOrArraySize": 12}, 12),
        ({"is_cube": True, "array_size": 2, "depth_or_array_size": 12}, 12),
        ({"is_cube": True, "array_size": 12, "depth_or_array_size": 12}, 12),
        ({"dimension": "TEXTURE3D", "depth": None, "array_size": None}, 1),
        ({"dimension": "TEXTURE2D", "depth": 0, "array_size": None}, 1),
        ({"dimension": "BUFFER", "faces": 100_000}, 1),
        ({"type": "Cube"}, 6),
        ({"Texture Type": "TextureCubeArray", "layers": 2}, 12),
        ({"Class": "TextureRenderTargetCube", "type": "Cubemap", "is_cube": None}, 6),
        ({"ViewDimension": "D3D12_SRV_DIMENSION_TEXTURECUBE", "DepthOrArraySize": 6}, 6),
        (
            {
                "type": "Texture2D",
                "kind": "IceCube",
                "shape": "NonCubemap",
                "class": 4,
                "name": "Cube",
            },
            1,
        ),
        ({"type": "Cube", "dimension": "BUFFER"}, 1),
        ({"shape": "cube", "dimension": "TEXTURE3D", "depth": 32}, 32),
        *(({"type": text}, 6) for text in ["cube-array", "Cube Texture", "CubeRenderTarget"]),
        *(({"ClassName": text}, 6) for text in ["TextureCube (HDR)", "GL_TEXTURE_CUBE_MAP_ARB"]),
        *(({"type": text}, 1) for text in ["SM_Cube", "not a cube", "4", 4.5, None]),
        *(({"MiscFlags": text}, 6) for text in [5, 4.0, "0x4|0x1", "TextureCube, GenerateMipMaps"]),
        ({"MiscFlags": 4, "ArraySize": 6, "type": "TextureCube", "is_cube": True}, 6),
        ({"MiscFlags": "D3D11_RESOURCE_MISC_TEXTURECUBE|GENERATE_MIPS", "ArraySize": 1}, 6),
        ({"MiscFlags": "0x4", "ArraySize": 12}, 12),
        ({"MiscFlags": 1}, 1),
        ({"Desc.DepthOrArraySize": 3}, 3),
        ({"pDesc->ArraySize": 3, "desc": "a rock", "description": 9}, 3),
    ],
    ids=str,
)
def test_slices(columns, slices):
    assert fp.as_descs(TEXTURE | columns)["depth_or_array_size"] == slices


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"is_cube": True, "array_size": 6}, "could count cubes or faces"),
        ({"type": "Cube", "layers": 6}, "could count cubes or faces"),
        ({"type": "Cube", "is_cube": False}, "disagree"),
        ({"cube": 1, "dimension": 3, "depth": 12}, "could count cubes or faces"),
        ({"is_cube": True, "depth_or_array_size": 2}, "not a multiple"),
        ({"is_cube": True, "faces": 1}, "does not have 6 faces"),
        ({"is_cube": True, "dimension": "TEXTURE3D"}, "not TEXTURE2D"),
        ({"faces": 6, "layers": 20_000}, "more than the 65535"),
        ({"msaa": True}, "how many samples"),
        ({"msaa": 4, "samples": 2}, "disagree"),
        ({"SampleDesc": "{4, 0}"}, "must hold structs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_size_in_doubt_is_never_the_smaller_one(columns, message):
    with pytest.raises(fp.InvalidDescriptorError, match=message):
        fp.as_descs(TEXTURE | columns)


def test_a_shape_column_of_arrays_is_not_a_field():
    table = TEXTURE | {"width": [4, 8], "shape": [np.zeros((2, 2)), np.zeros((2, 3))]}
    assert fp.as_descs(table)["depth_or_array_size"].tolist() == [1, 1]


def test_samples():
    table = TEXTURE | {"MSAA": [0, "off", None, "4x", 8, True], "samples": [None] * 5 + [2]}
    assert fp.as_descs(table)["sample_count"].tolist() == [1, 1, 1, 4, 8, 2]


def test_two_columns_of_a_field_fill_each_others_blanks():
    rows = [TEXTURE, {"width": 8, "height": 8, "format": 28, "mips": 3}]
    assert fp.as_descs(rows)["mip_levels"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("BC1_UNORM", "DXT1 bc1 PF_DXT1"),
        ("BC2_UNORM", "DXT2 DXT3"),
        ("BC3_UNORM", "DXT4 DXT5 BC3"),
        ("BC5_UNORM", "ATI2 BC5 PF_BC5"),
        ("BC6H_UF16", "BC6 BC6H PF_BC6H"),
        ("BC7_UNORM_SRGB", "BC7_SRGB bc7-unorm-srgb"),
        ("R8G8B8A8_UNORM", "RGBA8 rgba8unorm R8G8B8A8 PF_R8G8B8A8"),
        ("B8G8R8A8_UNORM", "BGRA8 PF_B8G8R8A8 A8R8G8B8"),
        ("R16G16B16A16_FLOAT", "RGBA16F rgba16float PF_FloatRGBA"),
        ("R32G32B32A32_FLOAT", "RGBA32F PF_A32B32G32R32F"),
        ("R11G11B10_FLOAT", "R11G11B10F PF_FloatRGB PF_FloatR11G11B10"),
        ("R8_UNORM", "R8 PF_G8"),
        ("R32_UINT", "R32UI PF_R32_UINT"),
        ("D24_UNORM_S8_UINT", "D24S8"),
    ],
)
def test_format_spellings(name, spellings):
    assert set(fp.texture2d(8, 8, spellings.split())["format"]) == {fp.Format[name]}


@pytest.mark.parametrize("spelling", ["RGBA64", "RGB8", "PF_ASTC_4x4"])
def test_a_spelling_with_no_one_format_is_a_bad_cell(spelling):
    with pytest.raises(ValueError, match="not a known Format name"):
        fp.Format.parse(spelling)


def test_direct3d_9_titles():
    buffer = {"Desc.Type": "VERTEXBUFFER", "Desc.Format": "VERTEXDATA", "Length": 1000}
    locks = {"OffsetToLock": [100, None], "SizeToLock": [24, None]}
    results = d3d9.analyze_locks(buffer, locks)
    assert results[["offset", "region_bytes"]].tolist() == [(100, 24), (0, 1000)]
    texture = d3d9.resources("CUBETEXTURE", "L8", 16, pool="MANAGED")
    rect = {"left": 0, "top": 0, "right": 4, "bottom": 2}
    results = d3d9.analyze_locks(texture, [{"FaceType": 2, "pRect": rect}, {"pRect": None}, {}])
    assert results[["subresource", "region_bytes"]].tolist() == [(2, 8), (0, 256), (0, 256)]


def test_out_may_overlap_a_column():
    out = np.zeros(5000, fp.SUMMARY)
    out["texel_bytes"] = np.arange(1, 5001)
    fp.analyze({"dimension": "BUFFER", "width": out["texel_bytes"][::-1]}, out)
    assert out["texel_bytes"].tolist() == list(range(5000, 0, -1))
    out["texel_bytes"][0] = -7
    with pytest.raises(fp.InvalidDescriptorError, match="width is -7"):
        fp.analyze({"dimension": "BUFFER", "width": out["texel_bytes"]}, out)


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()])
def test_a_dictionary_that_chunks_share_is_parsed_once(kind, monkeypatch):
    texts = pa.array([hex(width) for width in range(1, 1001)], kind)
    whole = pa.DictionaryArray.from_arrays(np.arange(1000), texts)
    widths = pa.chunked_array([whole[first : first + 10] for first in range(0, 1000, 10)])
    parsed, number = [], fp._inputs.fields.Field.number
    monkeypatch.setattr(
        fp._inputs.fields.Field, "number", lambda *given: parsed.append(1) or number(*given)
    )
    assert fp.as_descs({"dimension": 1, "width": widths})["width"].tolist() == list(range(1, 1001))
    assert len(parsed) < 1010


@pytest.mark.parametrize(
    ("line", "folder", "names"),
    [
        ("0::/job/step", "job", ("memory.max", "memory.current", "inactive_file")),
        (
            "4:memory:/docker/abc",
            "memory",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ),
    ],
)
def test_a_containers_limit_counts_as_memory(line, folder, names, tmp_path, monkeypatch):
    (tmp_path / "cgroup").write_text(f"3:cpu:/\n{line}\n")
    (group := tmp_path / folder).mkdir()
    (group / names[0]).write_text(f"{200 << 20}\n")
    (group / names[1]).write_text(f"{150 << 20}\n")
    (group / "memory.stat").write_text(f"{names[2]} {50 << 20}\n")
    monkeypatch.setattr(cgroups, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "_CGROUP_ROOT", tmp_path)
    memory.require_memory(100 << 20, "this")
    with pytest.raises(MemoryError, match=r"0\.1 GiB of memory is free"):
        fp.copyable_footprints(fp.texture2d(np.full(300, 1024), 1024, 71, array_size=2048))


@pytest.mark.parametrize(
    ("line", "files", "threads"),
    [
        ("0::/job/step", {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}, 3),
        ("0::/job", {"cpu.max": "50000 100000", "job/cpu.max": "400000 100000"}, 1),
        ("0::/job", {"job/cpu.max": "6400000 100000"}, 0),
        (
            "2:cpu,cpuacct:/",
            {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"},
            2,
        ),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 0),
    ],
)
def test_the_default_thread_count_follows_a_quota(line, files, threads, tmp_path, monkeypatch):
    for name, text in {"cgroup": line, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(cgroups, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(batch, "quota_threads", cgroups.quota_threads.__wrapped__)
    assert (batch.thread_count(None), batch.thread_count(5)) == (threads, 5)


def test_the_machines_free_memory_is_a_limit(tmp_path, monkeypatch):
    (tmp_path / "meminfo").write_text("MemTotal: 9000000 kB\nMemAvailable:   102400 kB\nOdd:\n")
    monkeypatch.setattr(memory, "_MEMINFO", tmp_path / "meminfo")
    monkeypatch.setattr(cgroups, "_OWN_CGROUPS", tmp_path / "absent")
    memory.require_memory(100 << 20, "this")
    with pytest.raises(
        MemoryError, match=r"^this would take 104857601 bytes .* is free; use less$"
    ):
        memory.require_memory((100 << 20) + 1, "this", "use less")


def test_without_linuxs_files_the_whole_memory_is_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_MEMINFO", tmp_path / "absent")
    monkeypatch.setattr(cgroups, "_OWN_CGROUPS", tmp_path / "absent")
    sizes = {"SC_PHYS_PAGES": 2**18, "SC_PAGE_SIZE": 4096}
    monkeypatch.setattr("os.sysconf", sizes.get, raising=False)
    with pytest.raises(MemoryError, match=r"at most 1\.0 GiB"):
        memory.require_memory(2**30 + 1, "this")
    monkeypatch.delattr("os.sysconf")  # as on Windows
    memory.require_memory(2**60, "this")
