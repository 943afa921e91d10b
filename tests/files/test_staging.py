"""Packing texels, from Python and from the command line."""

import array
import io
import json
import mmap
import pickle
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pytest

import d3dfootprint as fp
from outside import ROOT, SHARED, needs_shared, shared_rows
from samples import valid_descs
from texture_files import dx10_dds, ktx2, legacy_dds, patched, with_keys


def test_every_format_with_a_footprint():
    descs = valid_descs(20_000, seed=5)
    descs = descs[fp.analyze(descs)["copyable_bytes"] < 300_000]
    assert set(fp.Format) - set(descs["format"].tolist()) == {
        fp.Format.R1_UNORM,
        fp.Format.OPAQUE_420,
        fp.Format.SAMPLER_FEEDBACK_MIN_MIP_OPAQUE,
        fp.Format.SAMPLER_FEEDBACK_MIP_REGION_USED_OPAQUE,
    }
    rng = np.random.default_rng(0)
    for desc in descs:
        footprints = fp.copyable_footprints(desc)
        expected = bytearray(footprints.total_bytes[0])
        views = fp.subresource_views(desc, expected)
        for view in views:
            view[...] = rng.integers(1, 256, view.shape, np.uint8)
        data = b"".join(view.tobytes() for view in views)
        assert all(expected[offset] for offset in footprints.rows["offset"])
        assert fp.pack(desc, data).tobytes() == expected
        assert fp.unpack(desc, expected).tobytes() == data


def test_a_worked_volume():
    staging = fp.pack(fp.texture3d(3, 1, 2, "R8_UNORM"), b"abcdefg")
    assert staging.tobytes() == b"abc".ljust(256, b"\0") + b"def".ljust(256, b"\0") + b"g"


def test_any_buffer_will_do():
    desc, texels = fp.texture2d(2, 3, "R32_FLOAT", mip_levels=1), np.arange(6, dtype="f4")
    image = texels.reshape(2, 3).T
    assert fp.unpack(desc, fp.pack(desc, image)).tobytes() == image.tobytes()
    assert not fp.subresource_views(desc, bytes(520))[0].flags.writeable
    with pytest.raises(ValueError, match="not contiguous"):
        fp.subresource_views(desc, np.zeros(1040, np.uint8)[::2])


@pytest.mark.parametrize(
    ("function", "needed"), [(fp.pack, 4), (fp.unpack, 258), (fp.subresource_views, 258)]
)
def test_a_wrong_length_gives_both(function, needed):
    desc = fp.texture2d(2, 2, "R8_UNORM", mip_levels=1)
    for length in (needed - 1, needed + 1):
        with pytest.raises(ValueError, match=f"has {length} bytes, but .* needs {needed}"):
            function(desc, bytearray(length))
    with pytest.raises(fp.InvalidDescriptorError, match="420_OPAQUE"):
        function(fp.texture2d(2, 2, 106), bytes(6))
    with pytest.raises(ValueError, match="one descriptor"):
        function(fp.buffer([1, 1]), bytes(1))


@pytest.mark.parametrize("unrestricted_pitch", [False, True])
def test_a_range_is_a_part_of_the_whole(unrestricted_pitch):
    descs = valid_descs(1500, seed=6)
    descs = descs[fp.analyze(descs)["copyable_bytes"] < 300_000]
    assert len(descs) > 200
    rng = np.random.default_rng(0)
    pitch = {"unrestricted_pitch": unrestricted_pitch}
    for desc in descs:
        footprints = fp.copyable_footprints(desc, **pitch).rows
        sizes = footprints["row_size"] * footprints["num_rows"] * footprints["depth"]
        parts = [rng.bytes(size) for size in sizes]
        whole = fp.pack(desc, b"".join(parts), **pitch).tobytes()

        first = rng.integers(len(parts))
        count = rng.integers(1, len(parts) - first + 1)
        chosen = parts[first : first + count]
        options = {"first_subresource": first, "num_subresources": count, **pitch}
        total_bytes = fp.copyable_footprints(desc, **options).total_bytes[0]
        expected = whole[footprints["offset"][first] :][:total_bytes]
        assert fp.pack(desc, chosen, **options).tobytes() == expected
        assert fp.pack(desc, b"".join(chosen), **options).tobytes() == expected
        assert fp.unpack(desc, expected, **options).tobytes() == b"".join(chosen)
        views = fp.subresource_views(desc, expected, **options)
        assert [view.tobytes() for view in views] == chosen


THREE_MIPS = fp.texture2d(4, 4, "R8_UNORM")


def test_an_empty_range_has_no_bytes():
    assert len(fp.pack(THREE_MIPS, [], num_subresources=0)) == 0
    assert len(fp.unpack(THREE_MIPS, b"", first_subresource=3, num_subresources=0)) == 0


def test_out_is_filled_from_its_start():
    expected = fp.pack(THREE_MIPS, b"x" * 21).tobytes()
    for out in (bytearray(2000), mmap.mmap(-1, 2000), np.empty((5, 100), np.float32)):
        memory = np.frombuffer(out, np.uint8)
        memory[:] = 7
        staging = fp.pack(THREE_MIPS, b"x" * 21, out)
        assert np.shares_memory(staging, memory)
        assert staging.tobytes() == expected
        assert memory.tobytes() == expected.ljust(2000, b"\7")


def test_the_data_may_lie_inside_out():
    out = np.arange(2000).astype(np.uint8)
    expected = fp.pack(THREE_MIPS, out[:21]).tobytes()
    for in_parts in (False, True):
        own = out.copy()
        data = [own[:16], own[16:20], own[20:21]] if in_parts else own[:21]
        assert fp.pack(THREE_MIPS, data, out=own).tobytes() == expected


def test_parts_inside_out_are_read_before_any_is_overwritten():
    out = np.arange(2000).astype(np.uint8)
    parts = [out[1500:1516], memoryview(out)[256:260], out[:1]]
    expected = fp.pack(THREE_MIPS, [bytes(part) for part in parts]).tobytes()
    assert fp.pack(THREE_MIPS, parts, out=out).tobytes() == expected


@pytest.mark.parametrize(
    "wrap",
    [
        bytes,
        bytearray,
        memoryview,
        lambda texels: array.array("I", texels),
        lambda texels: np.frombuffer(texels, np.float32).reshape(2, 2),
        lambda texels: np.frombuffer(texels, "M8[s]"),
        lambda texels: memoryview(np.frombuffer(texels, [("O", np.uint32)])),
        lambda texels: np.asfortranarray(np.frombuffer(texels, np.uint8).reshape(4, 4)),
        lambda texels: np.frombuffer(texels, np.uint8).repeat(2)[::2],
        lambda texels: memoryview(texels[::-1])[::-1],
    ],
)
def test_a_part_may_be_any_buffer(wrap):
    data = bytes(range(1, 22))
    parts = [wrap(data[:16]), data[16:20], data[20:]]
    assert fp.pack(THREE_MIPS, parts).tobytes() == fp.pack(THREE_MIPS, data).tobytes()


@pytest.mark.parametrize(
    "part", [None, "a", 1, np.zeros(1, object), memoryview(np.zeros(1, object))]
)
def test_a_part_that_is_not_bytes_is_named(part):
    with pytest.raises(TypeError, match="the data of subresource 2 "):
        fp.pack(THREE_MIPS, [bytes(4), part], first_subresource=1)


def test_pack_lets_go_of_its_parts():
    top = bytearray(16)
    fp.pack(THREE_MIPS, [top, bytes(4), bytes(1)])
    top.clear()  # this fails while a view of it is held
    with pytest.raises(TypeError):
        fp.pack(THREE_MIPS, [top, None])
    top.append(1)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (bytes(20), {}, "has 20 bytes, but .* needs 21"),
        ([bytes(21)], {}, "has 1 buffer, but needs 3"),
        ([bytes(16), bytes(4)], {}, "has 2 buffers, but needs 3"),
        ([bytes(4), bytes(2)], {"first_subresource": 1}, "subresource 2 has 2 bytes, .* needs 1"),
        (bytes(1), {"first_subresource": 3}, "is 3, but the last subresource is 2"),
        (bytes(5), {"first_subresource": 1, "num_subresources": 3}, "is 3, but .* are 2 left"),
        (bytes(1), {"first_subresource": -1}, "is -1, but must be from 0"),
        (bytes(21), {"num_subresources": -1}, "is -1, but must be from 0"),
        (bytes(21), {"num_subresources": 2**70}, "but must be from 0"),
    ],
)
def test_a_wrong_length_or_range_writes_nothing(data, options, words):
    out = bytearray(b"\7" * 2000)
    with pytest.raises(ValueError, match=words):
        fp.pack(THREE_MIPS, data, out=out, **options)
    assert set(out) == {7}


@pytest.mark.parametrize(
    ("out", "words"),
    [
        (bytearray(1536), "out has 1536 bytes, but .* needs 1537"),
        (bytes(2000), "read-only"),
        (np.zeros(4000, np.uint8)[::2], "not contiguous"),
        (np.zeros((50, 50), np.uint8, order="F"), "not contiguous"),
    ],
)
def test_an_unsuitable_out_is_refused(out, words):
    with pytest.raises(ValueError, match=words):
        fp.pack(THREE_MIPS, b"x" * 21, out=out)
    assert not any(bytes(out))


def test_a_texture_is_read_from_memory_or_an_open_file(tmp_path):
    content = ktx2(9, 2, 2, [b"AAAABBBB", b"ab"], layers=2, scheme=2)
    path = tmp_path / "t.ktx2"
    path.write_bytes(content)
    after_a_prefix = io.BytesIO(b"prefix" + content)
    after_a_prefix.seek(6)
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for source in (
            content,
            bytearray(content),
            memoryview(content),
            mapped,
            file,
            after_a_prefix,
        ):
            assert fp.read_texture(source).data.tobytes() == b"AAAAaBBBBb"
        assert not file.closed
    with pytest.raises(ValueError, match="truncated"):
        fp.read_texture(content[:-1])
    with pytest.raises(ValueError, match="empty"):
        fp.read_texture(b"")
    with path.open(encoding="utf-8") as text, pytest.raises(TypeError, match='"rb"'):
        fp.read_texture(text)


@pytest.mark.parametrize("source", [None, 3, ["a.dds"]])
def test_a_source_of_another_type_is_told_what_to_be(source):
    with pytest.raises(TypeError, match="must be a path, a file's bytes or a binary file"):
        fp.read_texture(source)


def test_a_texture_is_read_by_the_name_that_load_lists(tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ui/icon.dds", dx10_dds(2, 2, "R8_UNORM", payload=b"abcd"))
    with zipfile.ZipFile(tmp_path / "mods.zip", "w") as archive:
        archive.writestr("inner.zip", inner.getvalue())
        archive.writestr("cut.dds", dx10_dds(2, 2, "R8_UNORM", payload=b"abc"))
    (name,) = fp.load(tmp_path).names
    assert fp.read_texture(tmp_path / name).data.tobytes() == b"abcd"
    with pytest.raises(ValueError, match=r"cut\.dds: .*truncated"):
        fp.read_texture(tmp_path / "mods.zip/cut.dds")
    for missing in ("mods.zip/other.dds", "other.dds"):
        with pytest.raises(FileNotFoundError):
            fp.read_texture(tmp_path / missing)


def unpadded(output):
    """Reads the texels back with nothing but the manifest."""
    manifest, data = (
        json.loads(output.with_name(f"{output.name}.json").read_text()),
        output.read_bytes(),
    )
    assert manifest["total_bytes"] == len(data)
    return b"".join(
        data[start : start + each["row_size"]]
        for each in manifest["footprints"]
        for row in range(each["num_rows"] * each["depth"])
        for start in [each["offset"] + row * each["row_pitch"]]
    )


@needs_shared
def test_real_files(cli, tmp_path):
    checked = 0
    for row in shared_rows("textures/expected.csv"):
        notes = dict(note.partition("=")[::2] for note in row["note"].split("; "))
        path, output = SHARED / "textures" / row["path"], tmp_path / "out.bin"
        status, _, errors = cli("pack", path, "-o", output, "--unaligned-block-textures")
        if row["converted"] == "1" or "G8X24" in row["format"] or "S8" in row["format"]:
            assert (status, "need converting" in errors) == (1, True), path
        elif "crc32" in notes and status == 0:
            # The reference reader takes only the first 2 slices of gli's cube array.
            pixels = unpadded(output)[: 8 if path.name == "cube_rgba8_unorm.dds" else None]
            assert f"{zlib.crc32(pixels):08x}" == notes["crc32"], path
            checked += 1
        elif "crc32" in notes:
            assert fp.validate(fp.load(path).descs, device=fp.Device("12_2"))["is_error"].any(), (
                path
            )
    assert checked > 200


LEVELS = [b"AAAABBBB", b"ab"]
L8 = (0x20000, 8, 255, 0, 0, 0)
PACKABLE = {
    **{
        f"KTX2 scheme {n}": (ktx2(9, 2, 2, LEVELS, layers=2, scheme=n), b"AAAAaBBBBb")
        for n in (0, 2, 3)
    },
    "NV12 array": (dx10_dds(2, 2, "NV12", array_size=2, payload=b"YYYYUVyyyyuv"), b"YYYYyyyyUVuv"),
    "NV11": (dx10_dds(4, 2, "NV11", payload=b"YYYYyyyyUV..uv.."), b"YYYYyyyyUVuv"),
    "padded rows": (legacy_dds(3, 2, L8, b"abc.def."), b"abcdef"),
    "mips past the chain": (legacy_dds(1, 1, L8, b"a.b.c.d.e.f.", 2, caps2=0xFE00), b"abcdef"),
}


@pytest.mark.parametrize("kind", PACKABLE)
def test_files_are_put_in_subresource_order(kind, cli, tmp_path):
    data, expected = PACKABLE[kind]
    (tmp_path / "in").write_bytes(data)
    assert cli("pack", tmp_path / "in", "-o", tmp_path / "out")[0] == 0
    assert unpadded(tmp_path / "out") == expected
    assert fp.read_texture(tmp_path / "in").data.tobytes() == expected


def test_the_manifest_gives_keys_that_lie_far_into_the_file(cli, tmp_path):
    keys = {"KTXorientation": "rd", "Comment": "x" * 5000, "KTXswizzle": "rrr1"}
    (tmp_path / "in").write_bytes(with_keys(ktx2(9, 1, 1, [b"a"]), keys))
    assert "'rrr1'" in cli("pack", tmp_path / "in", "-o", tmp_path / "out")[2]
    manifest = json.loads((tmp_path / "out.json").read_text())
    assert (manifest["orientation"], manifest["swizzle"]) == ("rd", "rrr1")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (legacy_dds(1, 1, (0x40, 24, 0xFF, 0xFF00, 0xFF0000, 0), bytes(3)), "need converting"),
        (legacy_dds(4, 4, b"XBOX", patched(patched(bytes(36), 0, 71), 4, 3)), "Xbox-tiled"),
        (ktx2(0, 4, 4, [bytes(16)], model=166), "transcoding"),
        (legacy_dds(3, 2, L8, b"abc.def.trailer"), "may be padded rows"),
        (dx10_dds(6, 6, "BC1_UNORM"), "unaligned_block_textures"),
        (
            patched(ktx2(9, 2, 2, [bytes(10**7)], scheme=2), 96, 4),
            "does not inflate to its 4 bytes",
        ),
        (patched(ktx2(9, 2, 2, [bytes(10**7)], scheme=3), 96, 4), "it has more bytes"),
        (patched(ktx2(9, 2, 2, [bytes(3)], scheme=2), 96, 4), "does not inflate"),
        (patched(ktx2(9, 2, 2, [bytes(3)], scheme=3), 96, 4), "fewer bytes"),
        (ktx2(9, 2, 2, [bytes(4)], scheme=3)[:-1] + b"\xff", "does not inflate"),
        (ktx2(9, 2, 2, [bytes(4)], scheme=0x10000), "scheme 65536"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_gives_its_reason_and_writes_nothing(data, reason, cli, tmp_path):
    (tmp_path / "in").write_bytes(data)
    status, _, errors = cli("pack", tmp_path / "in", "-o", tmp_path / "out")
    assert (status, reason in errors) == (1, True), errors
    assert [path.name for path in tmp_path.iterdir()] == ["in"]
    with pytest.raises(ValueError, match=reason):
        fp.read_texture(tmp_path / "in")


def test_read_texture_gives_only_the_stored_mips(tmp_path):
    (tmp_path / "in").write_bytes(patched(ktx2(9, 2, 2, [b"abcd"]), 40, 0))
    texture = fp.read_texture(str(tmp_path / "in"))
    assert texture.desc["mip_levels"] == 1
    assert (texture.is_cube, len(fp.pack(texture.desc, texture.data))) == (False, 258)
    with pytest.raises(FileNotFoundError):
        fp.read_texture(tmp_path / "absent")
    with pytest.raises(ValueError, match="folder"):
        fp.read_texture(tmp_path)


CONTENT = ROOT / "examples/content"


def test_a_folder_is_its_files_one_after_another(cli, tmp_path):
    assert cli("pack", CONTENT, "--exclude", "health*", "-o", tmp_path / "all")[0] == 0
    manifest, data = (
        json.loads((tmp_path / "all.json").read_text()),
        (tmp_path / "all").read_bytes(),
    )
    names = [entry["source"] for entry in manifest["textures"]]
    assert (names, len(names), manifest["total_bytes"]) == (sorted(names), 7, len(data))
    for entry in manifest["textures"]:
        assert cli("pack", CONTENT / entry["source"], "-o", tmp_path / "one")[0] == 0
        alone = json.loads((tmp_path / "one.json").read_text())
        for footprint in alone["footprints"]:
            footprint["offset"] += entry["offset"]
        moved = {"source": entry["source"], "offset": entry["offset"]}
        assert entry | {"version": 1} == alone | moved
        assert entry["offset"] % 512 == 0


def test_many_files_keep_their_order_and_their_pixels(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more").mkdir()
    (tmp_path / "z.ktx2").write_bytes(ktx2(9, 2, 1, [b"zz"], scheme=2))
    (tmp_path / "more/a.DDS").write_bytes(legacy_dds(3, 1, L8, b"abc"))
    (tmp_path / "more/source.png").write_bytes(b"")
    status, _, notes = cli("pack", "z.ktx2", "more", "./z.ktx2", "-o", "out")
    assert (status, "1 image left out" in notes) == (0, True)
    assert (tmp_path / "out").read_bytes() == b"zz".ljust(512, b"\0") + b"abc"
    entries = json.loads((tmp_path / "out.json").read_text())["textures"]
    assert [entry["source"] for entry in entries] == ["z.ktx2", "more/a.DDS"]


def test_every_refused_file_of_a_folder_is_named_and_nothing_is_written(cli, tmp_path):
    assert cli("pack", tmp_path, "-o", tmp_path / "out")[0] == 2
    files = {"a.dds": dx10_dds(4, 4, 71), "b.dds": dx10_dds(6, 6, 71), "c.ktx2": b""}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    status, _, errors = cli("pack", tmp_path, "-o", tmp_path / "out")
    assert (status, [name for name in files if name in errors]) == (1, ["b.dds", "c.ktx2"])
    assert sorted(path.name for path in tmp_path.iterdir()) == list(files)
    (tmp_path / "gone.dds").symlink_to("nowhere")
    status, _, errors = cli("pack", tmp_path, "--exclude", "[bc].*", "-o", tmp_path / "out")
    assert (status, "gone.dds: this link cannot be followed" in errors) == (1, True)


def test_pack_files_gives_what_it_wrote(tmp_path, capsys):
    (tmp_path / "a.dds").write_bytes(legacy_dds(3, 1, L8, b"abc"))
    (tmp_path / "b.ktx2").write_bytes(ktx2(9, 2, 1, [b"zz"], scheme=2))
    for name in ("source.png", "skipped.dds"):
        (tmp_path / name).write_bytes(b"")
    output, manifest = tmp_path / "out", tmp_path / "index"
    packed = fp.pack_files(tmp_path, output=output, manifest=manifest, exclude="skip*")
    assert output.read_bytes() == b"abc".ljust(512, b"\0") + b"zz"
    assert (packed.total_bytes, packed.manifest, packed.is_one_file) == (514, str(manifest), False)
    assert packed.textures == json.loads(manifest.read_text())["textures"]
    assert packed.notes == [f"{tmp_path} has 1 image left out; only DDS and KTX2 are packed"]
    assert capsys.readouterr() == ("", "")
    with pytest.raises(ValueError, match="nothing to pack"):
        fp.pack_files(output=output)


def test_pack_files_raises_with_every_problem(tmp_path):
    paths, messages = [tmp_path / f"{number}.dds" for number in range(7)], []
    for path in paths:
        path.write_bytes(dx10_dds(6, 6, 71))
    with pytest.raises(fp.PackError, match=r"(?s)7 problems.*4\.dds.*and 2 more") as caught:
        fp.pack_files(tmp_path, output=tmp_path / "out", on_message=messages.append)
    problems = pickle.loads(pickle.dumps(caught.value)).problems
    assert [problem.name for problem in problems] == list(map(str, paths))
    assert messages == [f"{problem.name}: {problem.message}" for problem in problems]
    assert sorted(tmp_path.iterdir()) == paths
    assert (
        len(fp.pack_files(*paths, output=tmp_path / "out", device=fp.Device("12_2")).textures) == 7
    )


def test_the_example_packs_a_folder_into_requests(tmp_path):
    script, folder = ROOT / "examples/pack_requests.py", tmp_path / "in"
    folder.mkdir()
    pixels = np.random.default_rng(0).bytes(3 << 19)
    (folder / "a.dds").write_bytes(legacy_dds(1024, 1536, L8, pixels))
    (folder / "b.ktx2").write_bytes(ktx2(9, 2, 1, [b"ab"], scheme=2))
    command = [sys.executable, script, folder, tmp_path / "out"]
    assert subprocess.check_output(command, text=True).splitlines() == [
        "a.dds 0 0 1 0 1024 0 1 1048576",
        "a.dds 1048576 0 1 1024 1536 0 1 524288",
        "b.ktx2 1572864 0 1 0 1 0 1 2",
    ]
    assert (tmp_path / "out").read_bytes() == pixels + b"ab"
