"""The parts of a Parquet table in a folder, and tables that lie among textures."""

import gzip
import json
import subprocess
import sys

import pandas as pd
import pytest

import d3dfootprint as fp
from table_files import CSV, ROW, counts
from texture_files import dx10_dds, make_tree


@pytest.mark.parametrize("name", ["a.parquet.gzip", "a.parq", "000000_0", "part-0-ab.c000"])
def test_a_parquet_part_by_any_usual_name(name, tmp_path):
    part = pd.DataFrame([ROW]).to_parquet()
    for each in ("ui.parquet", name, "_metadata", "_common_metadata"):
        (tmp_path / each).write_bytes(part)
    (tmp_path / "LICENSE").write_text("not a table")
    assert (counts(fp.load(tmp_path)), counts(fp.load(tmp_path / name))) == ((2, 0), (1, 0))


@pytest.mark.parametrize("name", ["_shared.parquet", "_backup/a.parquet", "_temporary_art/a.pq"])
def test_a_part_that_spark_would_skip_is_named(name, tmp_path):
    for path in (tmp_path / "a.parquet", tmp_path / name):
        path.parent.mkdir(exist_ok=True)
        pd.DataFrame([ROW]).to_parquet(path)
    assert (counts(fp.load(tmp_path)), counts(fp.load(tmp_path, path))) == ((1, 1), (2, 0))


def test_a_hidden_folder_that_is_given_keeps_its_bare_parts(tmp_path):
    for name in (".cache/a.parquet", ".cache/000000_0", ".cache/.git/000000_0", "b/a.parquet"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pd.DataFrame([ROW]).to_parquet(tmp_path / name)
    assert counts(fp.load(tmp_path / ".cache", tmp_path / "b")) == (3, 0)


def test_a_baseline_of_only_unreadable_files_is_still_a_baseline(tmp_path):
    (tmp_path / "a.dds").write_bytes(b"junk")
    fp.export(tmp_path, tmp_path / "night.parquet")
    (tmp_path / "a.dds").write_bytes(dx10_dds(8, 8, "R8"))
    assert counts(fp.load(tmp_path)) == (1, 0)


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("t.csv.gz", gzip.compress(f"{CSV}a,8,8,R8,1,x\n".encode()), 1),
        ("t.json", json.dumps([ROW]).encode(), 1),
        ("t.json", json.dumps({"a": {"b": {"c": [ROW]}}}).encode(), 1),
        ("t.json", b'{"level": 1}', 0),
        ("t.csv", b"name,SizeX,SizeY,format,mips\na,8,8,R8,1\n", 1),
        ("t.csv", b"name,x,y,w,h,format\na,0,0,8,8,R8\n", 0),
    ],
    ids=range(6),
)
def test_a_table_among_textures_is_named(name, content, named, tmp_path):
    (tmp_path / "a.dds").write_bytes(dx10_dds(8, 8, "R8"))
    (tmp_path / name).write_bytes(content)
    assert counts(fp.load(tmp_path)) == (1, named)


def test_a_folder_with_no_table_imports_no_table_reader(tmp_path):
    make_tree(tmp_path, {"a.dds": dx10_dds(8, 8, "BC1_UNORM")})
    program = "import sys, d3dfootprint as fp; fp.report(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).split()
    of_tables = [name.rpartition(".")[2] for name in modules if ".files.tables." in name]
    assert of_tables == ["table_file"]
