"""What models and archives have in common: a file inside one is like a file in a folder."""

import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
import zlib
from pathlib import Path

import hypothesis
import pytest
from hypothesis import strategies as st

import d3dfootprint as fp
from container_files import DDS, METHODS, PNG, WEBP, glb, gltf, member, raw_zip, shapes, zipped
from d3dfootprint.content.files import image_headers
from d3dfootprint.content.files.inner_files import open_inner_file
from texture_files import make_tree, saved_image

OUTER = zipped({"in.zip": zipped({"a.dds": DDS}), "b.dds": DDS}, zipfile.ZIP_STORED)
SAMPLE_IMAGES = sorted((Path(__file__).parent / "faults/images").iterdir())
MODES = {
    "png": ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"],
    "jpeg": ["L", "RGB", "CMYK"],
    "gif": ["L", "P"],
    "bmp": ["1", "L", "P", "RGB", "RGBA"],
    "tga": ["L", "LA", "P", "RGB", "RGBA"],
    "webp": ["RGB", "RGBA"],
    "tiff": ["1", "L", "LA", "P", "RGB", "CMYK", "I;16", "F"],
}


def draw_image(draw):
    """A name and bytes: a sample or an image from Pillow, which may be cut short or damaged."""
    if draw(st.booleans()):
        sample = draw(st.sampled_from(SAMPLE_IMAGES))
        suffix = sample.suffix
        data = sample.read_bytes()
    else:
        kind = draw(st.sampled_from(list(MODES)))
        size = draw(st.tuples(st.integers(1, 300), st.integers(1, 300)))
        # Metadata, or a compressed TIFF's pixels, put the size far from the start.
        options = {"icc_profile": random.Random(1).randbytes(draw(st.sampled_from([0, 90_000])))}
        if kind == "tiff":
            options["compression"] = draw(st.sampled_from(["raw", "tiff_lzw"]))
        suffix = f".{kind}"
        data = saved_image(draw(st.sampled_from(MODES[kind])), kind, size, **options)
    at = draw(st.integers(0, min(len(data) - 1, 200)))
    cut = data[:at]
    changed = data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]
    return f"image{suffix}", draw(st.sampled_from([data, data, data, cut, changed]))


@hypothesis.given(choices=st.data(), method=st.sampled_from(list(METHODS.values())))
def test_an_image_gives_the_same_row_in_a_folder_a_zip_and_a_glb(choices, method, tmp_path):
    name, data = draw_image(choices.draw)
    model = glb([(name, data)])
    files = {name: data, "a.zip": zipped({name: data}, method), "a.glb": model}
    files["b.zip"] = zipped({"a.glb": model}, method)
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    make_tree(root, files)
    results = []
    for file_name in files:
        catalog = fp.load(root / file_name)
        assert len(catalog) + len(catalog.problems) == 1
        columns = {title: cells.tolist() for title, cells in catalog.columns.items()}
        causes = [problem.message for problem in catalog.problems]
        results.append((catalog.descs.tolist(), columns, causes))
    assert results == [results[0]] * len(files)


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


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", zipped({"a.dds": DDS})[:-30], "cut short"),
        ("a.zip", OUTER[: OUTER.index(b"b.dds")], "cut short"),
        ("a.zip", raw_zip([member(b"a.dds", DDS, flags=1)]), "encrypted"),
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
    assert (problem.name, cause in problem.message, problem.has_unknown_names) == (name, True, True)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.glb", glb([("a", PNG)])),
        ("a.zip", OUTER),
        *(("b.zip", zipped({"a.png": PNG}, method)) for method in METHODS.values()),
    ],
    ids=["glb", "nested", *METHODS],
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


def test_reading_images_prints_nothing(tmp_path):
    text = b"tEXtComment\0" + b"x" * 50_000
    chunk = struct.pack(">I", len(text) - 4) + text + struct.pack(">I", zlib.crc32(text))
    make_tree(tmp_path, {"a.glb": glb([("long", PNG[:33] + chunk + PNG[33:])]), "b.png": PNG})
    command = [sys.executable, "-m", "d3dfootprint", "report", tmp_path, "--json"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout)["resources"]["counted"] == 2
    assert not re.search("libpng|leak", ran.stderr)


def test_a_listed_name_can_be_opened(tmp_path):
    inner = zipped({"m.gltf": gltf([{"uri": "A.png", "name": "skin"}]), "a.png": PNG})
    files = {"in/b.zip": inner, "hero.glb": glb([("a/b", WEBP)]), "../cafe\u0301.dds": DDS}
    make_tree(tmp_path, {"mods/a.pk3": zipped(files)})
    expected = {"../caf\u00e9.dds": DDS, "hero.glb/a/b": WEBP, "in/b.zip/a.png": PNG}
    assert list(shapes(tmp_path)) == [f"mods/a.pk3/{name}" for name in expected]
    for name, data in (expected | {"in/b.zip/m.gltf/skin": PNG}).items():
        with open_inner_file(f"{tmp_path}/mods/a.pk3/{name}") as stream:
            assert stream.read() == data
    for name in ("b.zip/a.dds", "a.pk3/in", "a.pk3/hero.glb/a", "a.pk3/in/b.zip/a.png/x"):
        with pytest.raises(FileNotFoundError), open_inner_file(f"{tmp_path}/mods/{name}"):
            pass


@pytest.mark.parametrize(
    ("owner", "function", "lost"),
    [
        (image_headers, "read_image_header", ["a.glb/skin", "a.png", "a.zip/a.png"]),
        (json, "loads", ["a.glb"]),
        (zlib, "decompressobj", ["a.zip/a.png"]),
        (unicodedata, "normalize", ["a.zip"]),
    ],
)
def test_running_out_of_memory_stops_no_other_file(owner, function, lost, tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    files = {"a.glb": glb([("skin", PNG)]), "a.png": PNG, "a.zip": zipped({"a.png": PNG})}
    make_tree(tmp_path, files | {"z.dds": DDS})
    with monkeypatch.context() as patch:
        patch.setattr(owner, function, fail)
        catalog = fp.load(tmp_path)
    assert [problem.name for problem in catalog.problems] == lost
    assert {each.message for each in catalog.problems} == {"there is not enough memory to read it"}
    assert len(catalog) == 4 - len(lost)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_temporary_folder_is_named_and_images_do_not_need_one(tmp_path):
    files = {"a.glb": glb([("skin", PNG + bytes(5000))]), "b.png": PNG + bytes(5000)}
    make_tree(tmp_path, {"in/x.zip": zipped(files), "scratch/keep": b""})
    program = (
        "import resource, sys; from d3dfootprint import load;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000));"
        "found = load(sys.argv[1]); print(*found.names, *found.problems)"
    )
    command = [sys.executable, "-B", "-c", program, tmp_path / "in"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    output = subprocess.check_output(command, env=environment, text=True)
    assert output.startswith("x.zip/b.png Problem(name='x.zip/a.glb'")
    assert "the temporary folder is full" in output
    assert os.listdir(tmp_path / "scratch") == ["keep"]
