"""Every row of a table file is counted, or is in a problem."""

import json

import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables import reader
from json_hints import load_as_advised
from table_files import (
    BUFFER,
    CLEAN,
    FRAME,
    RECORDS,
    TABLES,
    load_table,
)


@pytest.mark.parametrize(
    ("file", "texel_bytes"),
    [
        ("two-sections.csv", {"hero": 4 * (4**14 - 1) // 3, "ssao": 4096}),
        ("sibling-records.json", {"a": 4096, "gbuf": 512 << 20}),
        ("size-columns.csv", {"sky": 192 << 20, "terrain": 512 << 20, "gbuffer": 1920 * 1080 * 32}),
        ("blank-optional.csv", {"a": 4096, "b": 6 * 4096}),
        ("omitted-key.jsonl", {"a": 4096, "b": 6 * 4096}),
        ("format-alias.csv", {"huge": 4 * (4**15 - 1) // 3}),
    ],
)
def test_a_table_is_counted_whole(file, texel_bytes):
    catalog = fp.load(TABLES / file)
    found = fp.analyze(catalog.descs)["texel_bytes"].tolist()
    assert (catalog.problems, dict(zip(catalog.names, found, strict=True))) == ([], texel_bytes)


def test_a_malformed_row_saves_nothing(cli):
    old, new = TABLES / "diff-old.csv", TABLES / "diff-new-malformed.csv"
    status, output, _ = cli("diff", old, new, "--max-growth", 0, "--fail-on", "budget", "--json")
    changes = json.loads(output)
    assert (status, changes["growth_bytes"], changes["removed"]) == (1, 3 << 20, [])
    assert [each["name"] for each in changes["unsized"]] == ["b"]


def test_too_many_bad_rows_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LISTED_PROBLEMS", 3)
    catalog = load_table(tmp_path, "t.csv", CLEAN + "x,-1,8,28,1,y\n" * 10)
    assert [problem.count for problem in catalog.problems] == [1, 1, 1, 7]


@pytest.mark.parametrize(
    ("name", "content", "counted", "named"),
    [
        ("t.csv", "rock,64,64,28,1\n" + CLEAN, 2, 1),
        ("t.csv", "name,bytes\nvertices,4096\nindices,512\n\n" + CLEAN, 2, 2),
        ("t.csv", CLEAN + "\nname,width,height\na,8,8\nb,8,8\n", 2, 2),
        ("t.csv", "name,width,height,format\n" + "a,8,8,28\n" * 7, 0, 7),
        ("t.csv", "a,b\n" + "1,2\n" * 7, 0, 7),
        ("t.json", json.dumps({"textures": RECORDS, "buffers": {"vb": {"bytes": 9}}}), 2, 1),
        ("t.json", json.dumps({"textures": RECORDS, "buffers": [{"bytes": 9}, 7]}), 2, 2),
        ("t.json", json.dumps({"textures": RECORDS, "depth": RECORDS[0]}), 3, 0),
        ("t.json", json.dumps(RECORDS[0] | {"children": RECORDS}), 3, 0),
        ("t.json", json.dumps({"depth": RECORDS[0], "cube": RECORDS[1]}), 2, 0),
        ("t.json", json.dumps(FRAME.to_dict("list") | {"mips": 1, "more": RECORDS}), 4, 0),
        ("t.json", json.dumps(FRAME.to_dict("split") | {"more": RECORDS}), 4, 0),
        ("t.json", json.dumps({"a": FRAME.to_dict("list"), "b": FRAME.to_dict("split")}), 4, 0),
        ("t.json", json.dumps({"textures": RECORDS, "targets": [["depth", 8, 8]]}), 2, 1),
        ("t.json", json.dumps([{"level": 1, "textures": RECORDS}, RECORDS]), 4, 1),
        ("t.json", json.dumps([RECORDS[0] | {"normal": RECORDS[1]}]), 2, 0),
        ("t.json", json.dumps([RECORDS[0] | {"levels": [{"width": 8, "height": 8}]}]), 1, 0),
        ("t.jsonl", f"{json.dumps(RECORDS)}\n[1]\n{json.dumps(RECORDS)}", 4, 1),
        ("t.csv", "name,width,height,format,mips,name,width\na,8,8,28,1,b,8\n", 0, 1),
        ("t.csv", "name;width;height;format\nbig;4096;4096;BC7\n" + CLEAN, 2, 1),
        ("t.csv", "name,team,width,height,format,mips,layers\nb,64,64,28,1,6\n", 0, 1),
        ("t.csv", "width,height,format,mips,team,layers\n8,8,BC1,1\n8,8,BC1,1,6\n", 0, 2),
        ("t.json", json.dumps([{"level": 1, "textures": RECORDS, "buffers": [BUFFER]}]), 3, 0),
        ("t.json", json.dumps([RECORDS[0] | {"buffers": [BUFFER, {"bytes": 9}]}]), 2, 1),
        ("t.json", json.dumps([RECORDS[0] | {"normal": {"width": 8, "format": "BC5"}}]), 1, 1),
        ("t.json", json.dumps([RECORDS[0] | {"more": FRAME.to_dict("list")}]), 3, 0),
        ("t.json", json.dumps([RECORDS[0] | {"view": {"format": 28, "dimension": 3}}]), 1, 0),
        ("t.json", json.dumps({"all": RECORDS, "sun": {"size": [8, 8], "format": "D32F"}}), 2, 1),
        ("t.json", json.dumps({"format": "v2", "layout": "flat", "all": RECORDS}), 2, 0),
        ("t.json", json.dumps({"columns": ["width", "width"], "data": [[64, 8]]}), 0, 1),
        ("t.jsonl", f"{json.dumps([RECORDS[0], BUFFER])}\n{json.dumps(RECORDS)}", 4, 0),
        ("t.jsonl", json.dumps({"a": RECORDS[0], "b": BUFFER, "c": {"bytes": 9}}), 2, 1),
        ("t.json", json.dumps({"all": RECORDS, "sun": {"w": 4096, "h": 4096}}), 2, 1),
        (
            "t.csv",
            CLEAN + "cubemap,,,BC6H,,cube\ndepth,,,,,layers\nwidth,,,BC1,,cube\nz,4,4,28,1,\n",
            3,
            3,
        ),
    ],
    ids=range(34),
)
def test_no_row_is_dropped_uncounted(name, content, counted, named, tmp_path, pieces):
    (tmp_path / name).write_bytes(content.encode())
    catalog, _ = load_as_advised(tmp_path / name)
    assert (len(catalog), sum(problem.count for problem in catalog.problems)) == (counted, named)
