"""An output replaces nothing in what is read, apart from our own output."""

import json
import os
import shutil
from pathlib import Path

import pytest

import d3dfootprint as fp
from texture_files import make_tree, saved_image

PRECIOUS = b"a week of work"
WRITERS = {
    "html": lambda source, path: fp.report(source, html=path, exclude="old", fail_on=[]),
    "analyze": lambda source, path: fp.export(source, path, exclude="old"),
    "pack": lambda source, path: fp.pack_files(source, output=path, exclude=["old"]),
    "manifest": lambda source, path: fp.pack_files(source, output="p.bin", manifest=path),
}
each_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@pytest.fixture(autouse=True)
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_tree(tmp_path, ["art/a.dds"])


def assert_kept(write, name, source="art", cause="may be an input"):
    before = Path(name).read_bytes()
    with pytest.raises(ValueError, match=cause):
        write(source, name)
    assert Path(name).read_bytes() == before


def link(name, target):
    Path(name).parent.mkdir(exist_ok=True)
    try:
        os.symlink(os.path.abspath(target), name)
    except OSError:
        pytest.skip("links cannot be made here")


@each_writer
@pytest.mark.parametrize("name", ["art/n.json", "art/old/n.json", "art/.git/n.json"])
def test_a_file_in_the_folder_is_kept(write, name, tmp_path):
    make_tree(tmp_path, {name: PRECIOUS})
    assert_kept(write, name)


@pytest.mark.parametrize("name", ["index.html", "mesh.fbx", "README", "data.bin"])
@pytest.mark.parametrize("writer", ["html", "pack"])
def test_a_file_of_any_type_is_kept(writer, name, tmp_path):
    make_tree(tmp_path, {f"art/{name}": b"<!doctype html><title>Memory of a friend</title>"})
    assert_kept(WRITERS[writer], f"art/{name}")


@each_writer
@pytest.mark.parametrize("key", ["buffers", "images"])
@pytest.mark.parametrize("folder", ["art", "art/old"])
def test_what_a_model_names_outside_the_folder_is_kept(write, key, folder, tmp_path):
    uri = "../" * len(Path(folder).parts) + "shared/My%20Data.json"
    model = json.dumps({key: [{"uri": "gone"}, {"uri": uri}]}).encode()
    make_tree(tmp_path, {f"{folder}/m.gltf": model, "shared/my data.json": PRECIOUS})
    assert_kept(write, "shared/my data.json")


def test_the_buffer_of_a_given_model_is_kept(tmp_path):
    model = {"buffers": [{"uri": "m.bin"}], "images": [{"uri": "a"}], "textures": [{"source": 0}]}
    image = saved_image("RGB", "PNG")
    make_tree(tmp_path, {"m.gltf": json.dumps(model).encode(), "m.bin": PRECIOUS, "a": image})
    assert_kept(WRITERS["html"], "m.bin", source="m.gltf")
    assert_kept(WRITERS["html"], "a", source="m.gltf")


@each_writer
@pytest.mark.parametrize(
    ("name", "target"),
    [("art/l", "out/n.json"), ("art/l", "out"), ("art/old/l", "out/n.json"), ("art/old", "out")],
)
def test_what_a_link_in_the_folder_leads_to_is_kept(write, name, target, tmp_path):
    make_tree(tmp_path, {"out/n.json": PRECIOUS})
    link(name, target)
    assert_kept(write, "out/n.json")


@each_writer
def test_an_output_that_is_a_link_into_the_folder_is_refused(write, tmp_path):
    make_tree(tmp_path, {"art/notes": PRECIOUS})
    link("n.json", "art/notes")
    assert_kept(write, "n.json")


@pytest.mark.parametrize("writer", ["html", "analyze"])
def test_the_folder_of_a_catalog_is_kept(writer, tmp_path):
    make_tree(tmp_path, {"art/n.json": PRECIOUS})
    assert_kept(WRITERS[writer], "art/n.json", source=fp.load("art"))
    assert_kept(WRITERS[writer], "art/n.json", source=fp.scan("art"))


@each_writer
def test_our_own_output_is_replaced(write, tmp_path):
    write("art", "art/out.json")
    before = Path("art/out.json").read_bytes()
    make_tree(tmp_path, ["art/b.dds"])
    write("art", "art/out.json")
    assert Path("art/out.json").read_bytes() != before


def test_our_page_is_replaced_even_if_a_wildcard_matches_it_or_git_changed_its_lines():
    page = Path("art/page.html")
    fp.report("art", html=page)
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    fp.report("art/*", html=page)
    assert b"\r" not in page.read_bytes()


def test_a_manifest_of_the_first_version_vouches_only_for_a_file_of_its_size():
    shutil.copy(Path(__file__).with_name("version-1") / "manifest.json", "art/p.bin.json")
    Path("art/p.bin").write_bytes(PRECIOUS)
    assert_kept(WRITERS["pack"], "art/p.bin")
    Path("art/p.bin").write_bytes(bytes(8064))
    packed = fp.pack_files("art", output="art/p.bin")
    assert Path("art/p.bin").stat().st_size == packed.total_bytes != 8064


def test_a_saved_analysis_is_kept_while_it_is_read():
    fp.export("art", "saved.csv")
    assert_kept(WRITERS["analyze"], "saved.csv", source="saved.csv", cause="is an input")
    assert fp.export(fp.load("saved.csv"), "saved.csv")


@each_writer
def test_a_file_that_nothing_leads_to_is_replaced(write):
    Path("n.json").write_bytes(PRECIOUS)
    write("art", "n.json")
    assert Path("n.json").read_bytes() != PRECIOUS


def test_a_packed_file_is_known_by_a_manifest_of_any_name():
    for _ in range(2):
        fp.pack_files("art", output="art/p.bin", manifest="art/index.json")
    assert_kept(WRITERS["pack"], "art/p.bin")


def test_an_output_that_is_given_as_the_input_is_said_to_be_one(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("width,height,format,mips\n8,8,BC1,1\n")
    with pytest.raises(ValueError, match=r"t\.csv is an input"):
        fp.export(table, table)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "npy"])
def test_every_format_of_our_own_output_is_replaced_in_a_folder_that_is_read(suffix):
    first = fp.export("art", f"art/saved.{suffix}")
    assert fp.export("art", f"art/saved.{suffix}").resources == first.resources
