"""Textures inside models and archives."""

import base64
import io
import json
import random
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib

import pandas as pd
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files import members
from outside import SHARED, needs_shared
from texture_files import dx10_dds, make_tree, saved_image

PNG, WEBP = saved_image("RGB", "PNG", (32, 32)), saved_image("RGB", "WEBP", (16, 16))
DDS = dx10_dds(8, 8, "BC1_UNORM")
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


def gltf(images, textures=None, **more):
    textures = [{"source": at} for at in range(len(images))] if textures is None else textures
    model = {"asset": {"version": "2.0"}, "images": images, "textures": textures}
    return json.dumps(model | more).encode()


def glb(images, textures=None, **more):
    """`images` are pairs of a name and bytes."""
    entries, views, data = [], [], b""
    for at, (name, image) in enumerate(images):
        entries.append({"bufferView": at} | ({"name": name} if name else {}))
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(image)})
        data += image + bytes(-len(image) % 4)
    text = gltf(entries, textures, bufferViews=views, buffers=[{"byteLength": len(data)}], **more)
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def shapes(*paths, **options):
    """Each resource's width and mips, and each problem's cause."""
    catalog = fp.load(*paths, **options)
    found = catalog.descs[["width", "mip_levels"]].tolist()
    assert len(set(catalog.names)) == len(found)
    causes = {problem.name: problem.message for problem in catalog.problems}
    return dict(zip(catalog.names, found, strict=True)) | causes


@needs_shared
def test_real_models():
    catalog = fp.load(SHARED / "models")
    sizes = sorted(catalog.descs[["width", "height"]].tolist())
    assert sizes == [(256, 256), *[(400, 300)] * 3, (1024, 1024), (2048, 2048)]
    assert (catalog.problems, "CesiumMilkTruck.glb/0" in catalog.names) == ([], True)


def test_names_samplers_and_unused_images(tmp_path):
    images = [("skin", PNG), ("twin", PNG), ("twin", PNG), (None, DDS), ("unused", PNG)]
    textures = [{"source": 0, "sampler": 0}, {"source": 0}, {"source": 1, "sampler": 0}]
    textures += [{"source": 2, "sampler": 1}, {"source": 3}, {}]
    samplers = [{"minFilter": 9729}, {"minFilter": 9987}]
    make_tree(tmp_path, {"a.vrm": glb(images, textures, samplers=samplers)})
    expected = {"a.vrm/skin": (32, 6), "a.vrm/1": (32, 1), "a.vrm/2": (32, 6), "a.vrm/3": (8, 1)}
    assert shapes(tmp_path) == expected
    assert any("no texture uses" in note for note in fp.load(tmp_path).notes)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_image_beside_models_counts_once_and_its_fallback_not_at_all(is_zipped, tmp_path):
    images = [{"uri": "../tex/old%20rock.png"}, {"uri": "../tex/rock.webp"}, {"uri": "../tex/flat"}]
    textures = [{"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}]
    model = gltf(images, [*textures, {"source": 2, "sampler": 0}], samplers=[{"minFilter": 9728}])
    files = {"a/one.gltf": model, "a/two.gltf": model, "tex/old rock.png": PNG}
    files |= {"tex/rock.webp": WEBP, "tex/flat": PNG}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    start = "x.zip/" * is_zipped
    assert shapes(tmp_path) == {f"{start}tex/rock.webp": (16, 5), f"{start}tex/flat": (32, 1)}
    assert list(shapes(tmp_path, exclude="*.webp")) == [f"{start}tex/flat"]
    assert fp.report(tmp_path, budget="two.gltf=1GiB").budgets[0]["resources"] == 2
    if not is_zipped:
        assert shapes(tmp_path / "a") == {"../tex/rock.webp": (16, 5), "../tex/flat": (32, 1)}
        assert len(shapes(tmp_path / "a/one.gltf", tmp_path / "tex")) == 2


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_image_in_a_buffer_or_a_data_uri(is_zipped, tmp_path):
    def data_uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    views = [{"buffer": at, "byteOffset": 4, "byteLength": len(PNG)} for at in range(2)]
    buffers = [{"uri": "a.bin"}, {"uri": data_uri(b"mesh" + PNG)}]
    images = [{"bufferView": 0}, {"bufferView": 1}, {"uri": data_uri(DDS)}]
    files = {"a.gltf": gltf(images, bufferViews=views, buffers=buffers), "a.bin": b"mesh" + PNG}
    make_tree(tmp_path, {"x.zip": zipped(files)} if is_zipped else files)
    assert list(shapes(tmp_path, exclude="*.bin").values()) == [(32, 6), (32, 6), (8, 1)]


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("gone.png", "'gone.png' is missing"),
        ("a%00.png", "is missing"),
        ("https://example.invalid/a.png", "never fetched"),
        ("%5C%5Cexample.invalid/a.png", "never fetched"),
        ("C:/a.png", "never fetched"),
        ("data:image/png;base64,A", "damaged"),
    ],
)
def test_an_image_that_cannot_be_reached_is_a_problem(uri, cause, tmp_path):
    make_tree(tmp_path, {"a.gltf": gltf([{"uri": uri}]), "b.dds": DDS})
    assert cause in shapes(tmp_path)["a.gltf/0"]
    assert not fp.report(tmp_path, budget="1GiB", fail_on="budget")
    assert fp.report(tmp_path, budget="1GiB", exclude="a.gltf")


@pytest.mark.parametrize("method", METHODS)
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


def test_options_take_names_inside_a_file(tmp_path):
    def content(*images):
        return {"mods/a.zip": zipped({"props/rock.dds": DDS, "hero.glb": glb(images)})}

    make_tree(old := tmp_path / "old", content(("skin", PNG)))
    make_tree(new := tmp_path / "new", content(("skin", PNG), ("hair", WEBP)))
    assert fp.diff(old, new).added["name"].to_pylist() == ["mods/a.zip/hero.glb/hair"]
    for glob in ("hero.glb/hair", new / "mods/a.zip/hero.glb/hair"):
        assert fp.diff(old, new, exclude=glob, max_growth=0)
    report = fp.report(new, budget="a.zip/props=1", assume="hero.glb:format=BC1")
    assert (report.budgets[0]["resources"], report.assume["resources"]) == (1, 2)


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


def encrypted(data):
    flags = data.index(b"PK\1\2") + 8
    return data[:flags] + b"\1" + data[flags + 1 :]


OUTER = zipped({"in.zip": zipped({"a.dds": DDS}), "b.dds": DDS}, zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", zipped({"a.dds": DDS})[:-30], "cut short"),
        ("a.zip", OUTER[: OUTER.index(b"b.dds")], "cut short"),
        ("a.zip", encrypted(zipped({"a.dds": DDS})), "encrypted"),
        ("a.zip", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.glb", b"", "empty"),
        ("a.glb", glb([("a", PNG)])[:-8], "cut short"),
        ("a.glb", glb([("a", PNG)], [{"source": -1}]), "images[-1]"),
        ("a.gltf", b"[]", "not as glTF requires"),
        ("a.gltf", b"{", "not JSON"),
        ("a.gltf", b'{"asset": {"version": "1.0"}}', "glTF 1"),
    ],
    ids=range(10),
)
def test_a_damaged_container_is_one_problem(name, data, cause, tmp_path):
    make_tree(tmp_path, {name: data})
    (problem,) = fp.load(tmp_path).problems
    assert (problem.name, cause in problem.message, problem.hides_names) == (name, True, True)


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.glb", glb([("a", PNG)])), ("a.zip", OUTER), ("b.zip", zipped({"a.png": PNG}))],
    ids=range(3),
)
def test_no_mutation_of_a_container_raises(name, data, tmp_path):
    files = {
        f"{byte} {at} {name}": data[:at] + bytes([byte]) + data[at + 1 :]
        for at in range(len(data))
        for byte in (0, 57, 255)
    }
    make_tree(tmp_path, files)
    catalog = fp.load(tmp_path)
    assert min(len(catalog), len(catalog.problems)) > 20


def test_the_limits_on_unpacking(tmp_path, monkeypatch):
    data = DDS
    for name in ("a.dds", *["in.zip"] * members.MAX_DEPTH):
        data = zipped({name: data})
    files = {"deep.zip": data, "large.zip": zipped({"a.glb": bytes(2 << 20)})}
    files |= {"many.zip": zipped({f"{at}.dds": DDS for at in range(11)})}
    files |= {"fine.zip": zipped({"a.wav": bytes(2 << 20), "a.png": PNG + bytes(2 << 20)})}
    make_tree(tmp_path, files)
    monkeypatch.setattr(members, "MAX_UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr(members, "MAX_MEMBERS", 10)
    found = shapes(tmp_path)
    assert found.pop("fine.zip/a.png") == (32, 6)
    limits = [cause.partition("limit of ")[2] for cause in found.values()]
    assert limits == ["4 levels", "1.0 MiB", "10 files"]


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("a.gltf/skin", ["../tex/far.png", "a.gltf/2"]),
        ("a.gltf", ["skin.png"]),
        ("{}/tex", ["a.gltf/2", "skin.png"]),
        ("skin.png", ["../tex/far.png", "a.gltf/2"]),
    ],
)
def test_a_glob_excludes_the_same_from_a_folder_and_its_baseline(glob, names, tmp_path):
    inside = {"uri": "data:image/png;base64," + base64.b64encode(PNG).decode()}
    model = gltf([{"uri": "skin.png", "name": "skin"}, {"uri": "../tex/far.png"}, inside])
    make_tree(tmp_path, {"in/a.gltf": model, "in/skin.png": PNG, "tex/far.png": PNG})
    fp.export(tmp_path / "in", output=tmp_path / "old.parquet")
    for source in ("in", "old.parquet"):
        if source == "in" or "{" not in glob:  # a baseline alone does not know its folder
            assert sorted(shapes(tmp_path / source, exclude=glob.format(tmp_path))) == names
    compared = fp.diff(tmp_path / "old.parquet", tmp_path / "in", exclude=glob.format(tmp_path))
    assert len(compared.added) == len(compared.removed) == 0


def test_the_same_bytes_of_a_buffer_are_one_image(tmp_path):
    views, buffers = [{"buffer": 0, "byteLength": len(PNG)}], [{"uri": "shared.bin"}]
    model = gltf([{"bufferView": 0}] * 2, bufferViews=views, buffers=buffers)
    make_tree(tmp_path, {"a.gltf": model, "b.gltf": model, "shared.bin": PNG})
    assert shapes(tmp_path) == {"a.gltf/0": (32, 6)}
    assert shapes(tmp_path, exclude="a.gltf/*") == {"b.gltf/0": (32, 6)}
    assert fp.report(tmp_path, budget="b.gltf=1GiB").budgets[0]["resources"] == 1


def test_an_images_name_is_only_a_name(tmp_path):
    make_tree(tmp_path, {"a.glb": glb([("1", PNG), (None, PNG), ("old.ktx", PNG)])})
    assert shapes(tmp_path) == dict.fromkeys(["a.glb/0", "a.glb/1", "a.glb/old.ktx"], (32, 6))


def test_the_image_library_prints_nothing(tmp_path):
    text = b"tEXtComment\0" + b"x" * 50_000
    chunk = struct.pack(">I", len(text) - 4) + text + struct.pack(">I", zlib.crc32(text))
    make_tree(tmp_path, {"a.glb": glb([("long", PNG[:33] + chunk + PNG[33:])]), "b.png": PNG})
    command = [sys.executable, "-m", "d3dfootprint", "report", tmp_path, "--json"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout)["resources"]["counted"] == 2
    assert not re.search("libpng|leak", ran.stderr)
