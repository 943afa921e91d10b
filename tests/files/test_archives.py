"""Zip archives."""

import io
import random
import re
import shutil
import stat
import struct
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pandas as pd
import pytest

import d3dfootprint as fp
from container_files import DDS, METHODS, PNG, glb, gltf, member, raw_zip, shapes, zipped
from d3dfootprint.content.files import members
from d3dfootprint.content.files.inner_files import open_inner_file
from texture_files import dx10_dds, make_tree, saved_image

SAMPLES = Path(__file__).parent / "faults/archives"
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))


@every_method
def test_an_archive_is_a_folder(method, tmp_path):
    noise = random.Random(1).randbytes(40_000)
    rows = pd.DataFrame([{"name": "row", "dimension": "BUFFER", "width": 9}])
    files = {"a/rock.dds": DDS, "a/rock.png": PNG, "rock.png": PNG, "wall.tex": DDS, "x.pak": b"x"}
    files |= {"hero.glb": glb([("skin", PNG)]), "in.pk3": zipped({"b.dds": DDS}), "a.wav": b"123"}
    files |= {"t.csv": rows.to_csv().encode(), "t.parquet": rows.to_parquet(), ".git/c.dds": DDS}
    files |= {"late.jpg": saved_image("RGB", "JPEG", icc_profile=noise), "cut.dds": DDS[:-1]}
    files |= {"late.tif": saved_image("L", "TIFF", (2048, 1024), compression="tiff_lzw")}
    files |= {"raw.tga": saved_image("RGB", "TGA", (512, 512))}
    make_tree(tmp_path / "plain/a.zip", files)
    make_tree(tmp_path / "packed", {"a.zip": zipped(files | {"a/": b""}, method)})
    assert shapes(tmp_path / "packed") == shapes(tmp_path / "plain")
    assert len(shapes(tmp_path / "packed")) == 12
    assert fp.load(tmp_path / "packed").not_read == fp.load(tmp_path / "plain").not_read


def test_an_archive_from_macos_and_names_that_climb(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    files = {
        "../up.png": PNG,
        "/top.png": PNG,
        "b\\c.png": PNG,
        "__MACOSX/._top.png": b"\0\5\x16\7",
    }
    scratch.mkdir()
    make_tree(tmp_path, {"a.zip": zipped(files)})
    assert list(shapes(tmp_path / "a.zip")) == ["a.zip/../up.png", "a.zip/b/c.png", "a.zip/top.png"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "scratch"]


def limit_unpacking(monkeypatch, limit_bytes):
    monkeypatch.setattr(members, "MAX_UNPACKED_BYTES", limit_bytes)
    monkeypatch.setattr(members, "MAX_UNPACKED_RATIO", 0)


def test_the_limits_on_unpacking(tmp_path, monkeypatch):
    data = DDS
    for name in ("a.dds", *["in.zip"] * members.MAX_DEPTH):
        data = zipped({name: data})
    files = {"deep.zip": data, "large.zip": zipped({"a.glb": bytes(2 << 20)})}
    files |= {"many.zip": zipped({f"{at}.dds": DDS for at in range(11)})}
    files |= {"fine.zip": zipped({"a.wav": bytes(2 << 20), "a.png": PNG + bytes(2 << 20)})}
    make_tree(tmp_path, files)
    limit_unpacking(monkeypatch, 1 << 20)
    monkeypatch.setattr(members, "MAX_MEMBERS", 10)
    found = shapes(tmp_path)
    assert found.pop("fine.zip/a.png") == (32, 6)
    limits = [cause.partition("limit of ")[2] for cause in found.values()]
    assert limits == [
        "4 levels; unpack the outer archive first",
        "1.0 MiB; unpack the archive first",
        "10 files",
    ]


def test_the_limit_on_unpacking_grows_with_the_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(members, "MAX_UNPACKED_BYTES", 100_000)
    pixels = bytes(random.Random(1).choices(range(4), k=200_000))
    tags = struct.pack("<H HHII HHII I", 2, 256, 4, 1, 500, 257, 4, 1, 400, 0)
    tiff = b"II*\0" + struct.pack("<I", 8 + len(pixels)) + pixels + tags
    make_tree(tmp_path, {"x.zip": zipped({f"{at}.tif": tiff for at in range(5)})})
    assert list(shapes(tmp_path).values()) == [(500, 9)] * 5


def test_a_buffer_that_models_share_is_unpacked_once(tmp_path, monkeypatch):
    limit_unpacking(monkeypatch, 1 << 20)
    files = {"all.bin": PNG * 20 + bytes(500_000)}
    for at in range(20):
        views = [{"buffer": 0, "byteOffset": at * len(PNG), "byteLength": len(PNG)}]
        buffers = [{"uri": "all.bin"}]
        files[f"{at}.gltf"] = gltf([{"bufferView": 0}], bufferViews=views, buffers=buffers)
    make_tree(tmp_path, {"x.zip": zipped(files)})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert list(shapes(tmp_path / "x.zip").values()) == [(32, 6)] * 20
    assert [path.name for path in tmp_path.iterdir()] == ["x.zip"]


def test_a_link_is_a_problem_unless_it_leads_to_a_file_that_is_not_read(tmp_path):
    targets = {"lib/z.so": "z.so.1", "gone.so": "../z.so", "folder": "lib", "wall": "a.bytes"}
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        archive.writestr("lib/z.so.1", b"code")
        archive.writestr("a.bytes", PNG)
        for name, target in targets.items():
            link = zipfile.ZipInfo(name)
            link.create_system = 3
            link.external_attr = stat.S_IFLNK << 16
            archive.writestr(link, target)
    catalog = fp.load(tmp_path)
    assert catalog.names.tolist() == ["x.zip/a.bytes"]
    problems = [problem.name for problem in catalog.problems]
    assert problems == ["x.zip/folder", "x.zip/gone.so", "x.zip/wall"]
    assert catalog.not_read == [{"extension": ".1", "files": 1, "file_bytes": 4}]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_budget_matches_a_name_with_decomposed_accents(is_zipped, tmp_path):
    files = {"de\u0301cor/a.dds": DDS}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert fp.report(tmp_path, budget="d\u00e9cor=1GiB").budgets[0]["resources"] == 1


def test_a_name_may_have_another_code_page_before_its_data(tmp_path):
    name = "d\u00e9cor/a.dds"
    data = raw_zip([member(name.encode("cp437"), DDS)])
    make_tree(tmp_path, {"x.zip": data.replace(name.encode("cp437"), name.encode("cp1252"), 1)})
    assert shapes(tmp_path) == {f"x.zip/{name}": (8, 1)}


def unicode_path_field(stored_name, name):
    text = name.encode()
    return struct.pack("<HHBI", 0x7075, 5 + len(text), 1, zlib.crc32(stored_name)) + text


@pytest.mark.parametrize(
    ("name", "flags", "extra"),
    [
        ("d\u00e9cor/a.dds".encode(), 0x800, b""),
        ("d\u00e9cor/a.dds".encode(), 0, b""),
        ("de\u0301cor\\a.dds".encode(), 0, b""),
        ("d\u00e9cor/a.dds".encode("cp437"), 0, b""),
        (b"d_cor/a.dds", 0, unicode_path_field(b"d_cor/a.dds", "d\u00e9cor/a.dds")),
        ("d\u00e9cor/a.dds".encode(), 0, unicode_path_field(b"before.dds", "renamed.dds")),
    ],
    ids=["flag", "no flag", "decomposed", "cp437", "Unicode path", "stale Unicode path"],
)
def test_every_way_to_write_a_name_gives_the_same_name(name, flags, extra, tmp_path):
    make_tree(tmp_path, {"x.zip": raw_zip([member(name, DDS, flags=flags, extra=extra)])})
    assert shapes(tmp_path) == {"x.zip/d\u00e9cor/a.dds": (8, 1)}
    assert fp.report(tmp_path, budget="d\u00e9cor=1").failures == ["budget"]


@pytest.mark.parametrize("method", [0, 8])
@pytest.mark.parametrize(
    ("name", "extra"),
    [
        (b"a.tga", b""),
        ("\u6728.tga".encode(), b""),
        ("\u00e9.tga".encode("cp437"), b""),
        (b"_.tga", unicode_path_field(b"_.tga", "\u6728.tga")),
    ],
    ids=["ASCII", "UTF-8", "cp437", "Unicode path"],
)
def test_no_flipped_bit_in_the_directory_loses_a_member_silently(name, extra, method, tmp_path):
    tga = member(name, saved_image("RGB", "TGA"), method, extra=extra)
    data = raw_zip([tga, member(b"b.tex", DDS, method), member(b"c.foo", PNG, method)])
    files = {}
    for at in range(data.index(b"PK\1\2"), len(data)):
        for bit in range(8):
            files[f"{at}-{bit}.zip"] = data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
    make_tree(tmp_path, files)
    catalog = fp.load(tmp_path)
    counted = [name.partition("/")[0] for name in catalog.names]
    refused = {problem.name.partition("/")[0] for problem in catalog.problems}
    assert [name for name in files if counted.count(name) != 3 and name not in refused] == []
    assert 0 < len(refused) < len(files)


def test_a_comment_a_program_in_front_and_zip64(tmp_path, monkeypatch):
    plain = zipped({"a.dds": DDS, "b.png": PNG})
    files = {"comment.zip": plain[:-2] + b"\5\0hello", "unpacks itself.zip": b"MZ" * 99 + plain}
    files["magic in comment.zip"] = plain[:-2] + b"\x20\0PK\5\6" + b"x" * 28
    files["padded.zip"] = plain + bytes(100)
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 20)
    files["zip64.zip"] = zipped({"a.dds": DDS, "b.png": PNG})
    assert b"PK\6\6" in files["zip64.zip"]
    make_tree(tmp_path, files)
    assert list(shapes(tmp_path).values()) == [(8, 1), (32, 6)] * 5


@pytest.mark.skipif(not shutil.which("7z"), reason="needs 7-Zip")
@pytest.mark.parametrize("method", ["Deflate", "Deflate64", "BZip2", "LZMA"])
def test_what_7_zip_writes(method, tmp_path):
    data = random.Random(1).randbytes(40_000) * 3 + bytes(300_000)
    make_tree(tmp_path, {"a.bin": data})
    subprocess.run(["7z", "a", f"-mm={method}", "x.zip", "a.bin"], cwd=tmp_path, check=True)
    with open_inner_file(str(tmp_path / "x.zip/a.bin")) as stream:
        assert stream.read() == data


@every_method
def test_a_member_can_be_read_in_any_order(method, tmp_path):
    generator = random.Random(1)
    data = b"".join(generator.randbytes(100) * generator.randrange(1, 600) for _ in range(130))
    assert len(data) > 3 << 20
    make_tree(tmp_path, {"x.zip": zipped({"a.bin": data}, method)})
    with open_inner_file(str(tmp_path / "x.zip/a.bin")) as stream:
        assert stream.seek(0, io.SEEK_END) == len(data)
        for offset in [len(data) - 5, 0, *generator.sample(range(len(data)), 8)]:
            count = generator.choice([1, 5000, 1_500_000])
            stream.seek(offset)
            assert stream.read(count) == data[offset : offset + count]


@every_method
def test_unpacking_holds_little_in_memory(method, tmp_path):
    make_tree(tmp_path, {"x.zip": zipped({"a.bin": bytes(24 << 20) + b"end"}, method)})
    with open_inner_file(str(tmp_path / "x.zip/a.bin")) as stream:
        tracemalloc.start()
        stream.seek(24 << 20)
        end = stream.read()
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert end == b"end"
    assert peak_bytes < 16 << 20


def test_deflate64_keeps_none_of_its_input(tmp_path):
    data = random.Random(1).randbytes(2 << 20)
    make_tree(tmp_path, {"x.zip": zipped({"a.bin": data}, METHODS["deflate64"])})
    tracemalloc.start()
    with open_inner_file(str(tmp_path / "x.zip/a.bin")) as stream:
        is_same = stream.read() == data
    del stream  # it holds the last bytes that it unpacked
    kept_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert is_same
    assert kept_bytes < 1 << 20


@every_method
def test_only_the_header_of_a_member_is_unpacked(method, tmp_path, monkeypatch):
    limit_unpacking(monkeypatch, 0)
    files = {"a.png": PNG + bytes(1 << 20), "b.dds": dx10_dds(512, 512, "RGBA8")}
    make_tree(tmp_path, {"x.zip": zipped(files, method)})
    assert shapes(tmp_path) == {"x.zip/a.png": (32, 6), "x.zip/b.dds": (512, 1)}


def test_a_header_beyond_the_limit_does_not_stop_the_other_members(tmp_path, monkeypatch):
    limit_unpacking(monkeypatch, 1 << 20)
    far_directory = b"II*\0" + struct.pack("<I", 2 << 20) + bytes(3 << 20)
    make_tree(tmp_path, {"x.zip": zipped({"a.tif": far_directory, "b.png": PNG})})
    assert shapes(tmp_path) == {
        "x.zip/a.tif": "reading it would take the total unpacked from the archive past the limit "
        "of 1.0 MiB; unpack the archive first",
        "x.zip/b.png": (32, 6),
    }


@pytest.mark.parametrize(("method", "name"), [(98, "PPMd"), (95, "XZ"), (77, "method 77")])
def test_another_method_is_named_once(method, name, tmp_path):
    unsupported = [member(b"a.dds", DDS, method), member(b"b.wav", b"sound", method)]
    make_tree(tmp_path, {"all.zip": raw_zip(unsupported)})
    make_tree(tmp_path, {"some.zip": raw_zip([unsupported[0], member(b"b.dds", DDS)])})
    make_tree(tmp_path, {"most.zip": raw_zip([*unsupported, member(b"b.dds", DDS)])})
    found = shapes(tmp_path)
    assert found.pop("some.zip/b.dds") == found.pop("most.zip/b.dds") == (8, 1)
    assert list(found) == ["all.zip", "most.zip", "some.zip/a.dds"]
    assert len(fp.load(tmp_path).problems) == 3
    assert all(name in cause for cause in found.values())


def test_what_is_excluded_fails_nothing(tmp_path, monkeypatch):
    limit_unpacking(monkeypatch, 1000)
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    entries = [
        member(b"a.dds", DDS),
        member(b"skip/secret.dds", DDS, flags=1),
        member(b"skip/odd.dds", DDS, method=98),
        member(b"skip/twice.dds", DDS),
        member(b"skip/twice.dds", DDS),
        member(b"skip/large.glb", bytes(5000), METHODS["zstandard"]),
    ]
    make_tree(tmp_path, {"x.zip": raw_zip(entries)})
    assert list(shapes(tmp_path)) == ["x.zip"]
    assert shapes(tmp_path, exclude="skip") == {"x.zip/a.dds": (8, 1)}


def test_a_python_with_no_lzma_or_bz2_reads_the_rest(tmp_path):
    make_tree(tmp_path, {f"{name}.zip": zipped({"a.dds": DDS}, METHODS[name]) for name in METHODS})
    program = (
        "import sys; sys.modules['_lzma'] = sys.modules['_bz2'] = None;"
        "sys.modules.pop('lzma', 0); sys.modules.pop('bz2', 0); import d3dfootprint as fp;"
        "found = fp.load(sys.argv[1]); print(len(found), *(x.message for x in found.problems))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert re.fullmatch("4 .* has no bz2 module .* has no lzma module\n", output)


@pytest.mark.parametrize(
    ("sample", "name", "cause", "counted"),
    [
        ("damaged-directory.zip", "", "fewer entries (1) than its end record says (2)", 0),
        ("repeated-name.zip", "/a.png", "2 files with this name", 0),
        ("link.zip", "/b.png", "is a link", 1),
        ("one-encrypted.zip", "/key.txt", "encrypted; zip it again without a password", 1),
        ("zstd-damaged.zip", "/a.png", "damaged", 0),
    ],
)
def test_a_faulty_sample_is_one_problem_that_can_be_excluded(sample, name, cause, counted):
    catalog = fp.load(SAMPLES / sample)
    (problem,) = catalog.problems
    assert problem.name == sample + name
    assert cause in problem.message
    assert len(catalog) == counted
    assert fp.load(SAMPLES / sample, exclude=problem.name).problems == []
