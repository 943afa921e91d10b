"""Knowing a file by its first bytes, whatever it is called."""

import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import d3dfootprint as fp
from container_files import DDS, PNG, WEBP, glb, member, raw_zip, shapes, zipped
from texture_files import make_tree, saved_image

ZIP = zipped({"a.png": PNG})
SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c\0\4" + bytes(24)


@pytest.mark.parametrize("name", ["a.bytes", "a", "a.json", "a.glb", "a.ktx", "a.pak", "a.zip"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_png_or_a_jpeg_is_counted_under_any_name(kind, name, tmp_path):
    make_tree(tmp_path, {name: saved_image("RGB", kind)})
    assert shapes(tmp_path) == shapes(tmp_path / name) == {name: (20, 5)}


@pytest.mark.parametrize("name", ["a.pak", "a.resS", "a.ubulk", "a.zip", "a.zip.002"])
@pytest.mark.parametrize("first", [PNG, DDS, glb([("skin", PNG)])], ids=["PNG", "DDS", "GLB"])
def test_a_package_is_not_taken_for_the_file_that_it_starts_with(first, name, tmp_path):
    make_tree(tmp_path, {name: first + PNG})
    catalog = fp.load(tmp_path)
    assert len(catalog) == 0
    assert [problem.name for problem in catalog.problems] == [name]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("kind", ["PNG", "large PNG", "JPEG", "DDS", "KTX2", "GLB"])
def test_a_whole_file_is_counted_under_a_packages_name_but_two_are_not(kind, is_zipped, tmp_path):
    # Its last chunk starts in one megabyte of the file, and ends in the next.
    filler = b"fiLl" + bytes((1 << 20) - len(PNG) - 8)
    filler = struct.pack(">I", len(filler) - 4) + filler + struct.pack(">I", zlib.crc32(filler))
    data = {
        "PNG": PNG,
        "large PNG": PNG[:-12] + filler + PNG[-12:],
        "JPEG": saved_image("RGB", "JPEG"),
        "DDS": DDS,
        "KTX2": (Path(__file__).parents[2] / "examples/content/fx/smoke.ktx2").read_bytes(),
        "GLB": glb([("skin", PNG)]),
    }[kind]
    files = {"one.pak": data, "two.pak": data + data}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    catalog = fp.load(tmp_path)
    assert ["one.pak" in name for name in catalog.names] == [True]
    assert [problem.name.removeprefix("x.zip/") for problem in catalog.problems] == ["two.pak"]


def test_a_zip_after_an_image_is_read(tmp_path):
    make_tree(tmp_path, {"x.zip": PNG + zipped({"a.dds": DDS})})
    assert shapes(tmp_path) == {"x.zip/a.dds": (8, 1)}


def test_an_image_that_we_read_is_counted_under_the_extension_of_one_that_we_do_not(tmp_path):
    make_tree(tmp_path, {"a.avif": WEBP})
    assert shapes(tmp_path) == {"a.avif": (16, 5)}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_self_extracting_archive_is_an_archive(is_zipped, tmp_path):
    # Any program that reads archives has their magic numbers in it.
    program = b"MZ" + SEVEN_ZIP + b"Rar!\x1a\x07\1\0" + bytes(9) + b"PK\5\6" + b"code" * 999
    header = struct.pack("<QQI", 100, 50, 7)
    files = {
        "plain.exe": program,
        "zip.exe": program + ZIP,
        "7z.EXE": program + SEVEN_ZIP[:8] + struct.pack("<I", zlib.crc32(header)) + header,
        "rar4.exe": program + b"Rar!\x1a\x07\0\xcf\x90\x73\0\0",
        "rar5.exe": program + b"Rar!\x1a\x07\1\0\x33\x92\xb5\xe5\x0a\1\5",
    }
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    found = {name.removeprefix("x.zip/"): shape for name, shape in shapes(tmp_path).items()}
    assert found.pop("zip.exe/a.png") == (32, 6)
    assert list(found) == ["7z.EXE", "rar4.exe", "rar5.exe"]
    assert all("7z or RAR" in cause for cause in found.values())


def test_a_member_called_mimetype_does_not_make_a_document(tmp_path):
    make_tree(tmp_path, {"a.mcpack": zipped({"mimetype": b"application/x-game", "a.png": PNG})})
    assert shapes(tmp_path) == {"a.mcpack/a.png": (32, 6)}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_the_metadata_that_macos_adds_to_an_archive_is_not_read(is_zipped, tmp_path):
    files = {"__MACOSX/ui/._a.png": b"\0\5\x16\7" + bytes(60), "__MACOSX/real.dds": DDS}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert list(shapes(tmp_path).values()) == [(8, 1)]
    assert fp.load(tmp_path).not_read == [{"extension": ".png", "files": 1, "file_bytes": 64}]


def test_a_folder_of_textures_imports_no_reader_of_images_models_or_archives(tmp_path):
    make_tree(tmp_path, {"a.dds": DDS})
    program = "import sys, d3dfootprint as fp; fp.report(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).split()
    last_steps = {name.removeprefix("d3dfootprint.content.files.") for name in modules}
    assert "dispatch" in last_steps
    assert last_steps.isdisjoint({"image_headers", "gltf", "zip_directory"})


def test_other_images_need_their_extension(tmp_path):
    tiff = saved_image("RGB", "TIFF")
    make_tree(tmp_path, {"a.tx": tiff, "b.bytes": tiff, "c.bytes": saved_image("RGB", "BMP")})
    assert shapes(tmp_path) == {"a.tx": (20, 5)}


@pytest.mark.parametrize("name", ["a.apk", "a.mcpack", "a", "a.pak", "a.png", "a.txt"])
def test_a_zip_is_read_under_any_name(name, tmp_path):
    make_tree(tmp_path, {name: ZIP})
    assert shapes(tmp_path) == shapes(tmp_path / name) == {f"{name}/a.png": (32, 6)}


def test_documents_and_tools_that_are_zips_are_not_read(tmp_path):
    suffixes = ["docx", "XLSX", "pptx", "odt", "kra", "ora", "epub", "jar", "whl", "nupkg", "npz"]
    files = {f"a.{suffix}": ZIP for suffix in suffixes}
    files["a.kra~"] = zipped({"mimetype": b"application/x-krita", "preview.png": PNG})
    files["workbook.csv"] = zipped({"xl/workbook.xml": b"<workbook/>", "xl/media/a.png": PNG})
    make_tree(tmp_path, files)
    assert shapes(tmp_path) == {}
    assert len(fp.load(tmp_path).not_read) == len(files)
    assert len(fp.load(tmp_path / "workbook.csv").problems) == 1


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.dat", SEVEN_ZIP, "7z"),
        ("a.7z", SEVEN_ZIP, "7z"),
        ("a.dat", b"Rar!\x1a\x07\1\0", "RAR"),
        ("a.7z.001", SEVEN_ZIP, "split archive"),
        ("a.zip.001", ZIP[:50], "split archive"),
        ("a.zip.002", ZIP[50:], "split archive"),
        ("a.z02", b"the middle", "split archive"),
        ("a.dat", b"PK\7\x08" + ZIP[:50], "split archive"),
        ("a.zip", raw_zip([member(b"a.png", PNG)], part_number=2), "split archive"),
        ("a.pbo", b"x", "may hold textures, but we cannot read it"),
    ],
    ids=range(10),
)
def test_an_archive_that_is_not_read_fails_every_budget(name, data, cause, tmp_path):
    make_tree(tmp_path, {name: data, "ui/a.dds": DDS})
    assert cause in shapes(tmp_path)[name]
    assert not fp.report(tmp_path, budget="ui=1GiB", fail_on="budget")


def test_other_numbered_extensions_are_not_split_archives(tmp_path):
    make_tree(tmp_path, dict.fromkeys(["Cube.001", "height.r16", "game.z64"], b"data"))
    assert shapes(tmp_path) == {}


def test_other_games_textures_and_other_images_are_problems(tmp_path):
    games = ["paa", "blp", "mbm", "iwi", "ytd", "txd", "pbo", "mpq", "rpf"]
    images = ["heif", "jxr", "wdp", "j2k", "dpx", "sgi", "pnm", "j2c", "jpf", "pbm", "pam"]
    make_tree(tmp_path, {f"a.{suffix}": b"data" for suffix in games + images})
    problems = fp.load(tmp_path).problems
    assert [(each.kind, each.options) for each in problems] == [
        ("unsupported_type", ("exclude",))
    ] * 20


def test_the_sample_folder_of_renamed_files():
    found = shapes(Path(__file__).parent / "faults/folders/other-names")
    assert ".paa image" in found.pop("rifle.paa")
    assert found == {
        "icon.dds": (4, 1),
        "skins.mcpack/a.png": (256, 9),
        "wall.png.bytes": (512, 10),
    }


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.png", PNG),
        ("._a.dds", b"\0\5\x16\7" + bytes(20)),
        ("a.zip", raw_zip([member(b"a.png", PNG)], part_number=2)),
        ("a.z01", b"PK\7\x08"),
        ("a.dat", SEVEN_ZIP),
    ],
    ids=range(5),
)
def test_a_message_that_suggests_excluding_names_the_option(name, data, cli, tmp_path):
    make_tree(tmp_path, {name: data, "b.dds": DDS})
    _, _, errors = cli("report", tmp_path)
    assert "(--exclude)" in errors


@pytest.mark.parametrize(
    "name", ["._a.dds", "._a.png", "._a.zip", "._a.glb", "a.zip.001", "a.z01", "a.pak", "a.vtf"]
)
def test_a_message_that_suggests_exclude_carries_that_option(name, tmp_path):
    (tmp_path / name).write_bytes(b"\0\5\x16\7" + bytes(60))
    (problem,) = fp.load(tmp_path).problems
    assert "exclude" in problem.message
    assert problem.options == ("exclude",)
