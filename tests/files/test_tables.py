"""Each table format, in the spellings that people and tools save."""

import json
import os
import sys

import numpy as np
import pandas as pd
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables import binary, convert, csv_cells, csv_windows, json_lines
from json_hints import load_as_advised
from samples import mixed_descs

CLEAN = """\
name,width,height,format,mips,team
décor/café,1024,512,BC7_UNORM,0,007
ui/icon,64,64,R8G8B8A8_UNORM,1,ui
"""
NAMES = ["décor/café", "ui/icon"]
DESCS = fp.texture2d([1024, 64], [512, 64], [98, 28], mip_levels=[0, 1])
RECORDS = [
    dict(name=NAMES[0], width=1024, height=512, format="BC7_UNORM", mips=0, team="007"),
    dict(name=NAMES[1], width=64, height=64, format=28, mips=1, team="ui"),
]
BUFFER = {"dimension": "BUFFER", "width": 1 << 30}
FRAME = pd.DataFrame(RECORDS).astype({"format": str})
QUOTED = "".join('"' + line.replace(",", '","') + '"\r\n' for line in CLEAN.splitlines())

SPELLINGS = {
    "clean.csv": CLEAN,
    "capitals.CSV": CLEAN.replace("width", " WIDTH ").replace("mips", "Mip Levels"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "excel.csv": ("sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n")).encode("utf-8-sig"),
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "powershell.csv": ("#TYPE System.Object\r\n" + QUOTED).encode("utf-16"),
    "utf-16 with no mark.csv": CLEAN.encode("utf-16-le"),
    "utf-32.csv": CLEAN.encode("utf-32"),
    "joined.csv": "".join(f"\ufeff{QUOTED.split()[0]}\n{row}\n" for row in QUOTED.split()[1:]),
    "sections.csv": CLEAN.replace(
        "\nui", "\n,,,,,\nIcons,,,,,\nname,height,width,format,mips,team\nui"
    ),
    "fields in the title.csv": "Textures by size, format, mips\nExported,2024-01-01,10:00\n"
    + CLEAN,
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": "Textures, by format,,,,\n,,,,,\n\n" + CLEAN,
    "blank rows.csv": CLEAN.replace("\nui", "\n\n  \n,,,,,\n,,\nui") + "\n\n",
    "spaces.csv": CLEAN.replace(",", " , "),
    "trailing separator.csv": CLEAN.replace("\n", ",\n"),
    "separator after the header.csv": CLEAN.replace("\n", ",\n", 1),
    "separator after rows.csv": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "spaced quotes.csv": QUOTED.replace('","', '", "'),
    "dos.csv": CLEAN + "\x1a",
    "points.tsv": CLEAN.replace(",", "\t").replace("1024", "1024.0").replace("512", "5.12E+02"),
    "records.json": json.dumps(RECORDS),
    "powershell.json": json.dumps(RECORDS, indent=4, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 3, "textures": RECORDS}).encode("utf-8-sig"),
    "by name.json": json.dumps({each["name"]: each for each in RECORDS}),
    "columns.json": json.dumps(FRAME.to_dict("list")),
    "pandas.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "indexed.json": FRAME.set_index("name").to_json(),
    "table.json": FRAME.to_json(orient="table", index=False),
    "two lists.json": json.dumps({"world": RECORDS[:1], "ui": RECORDS[1:]}),
    "metadata.json": json.dumps({"format": "v2", "tool": {"version": 3}, "textures": RECORDS}),
    "list.jsonl": json.dumps(RECORDS, indent=1),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "frame.parquet": FRAME.to_parquet(),
    "categories.parquet": FRAME.astype("category").to_parquet(),
}


def load_table(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return fp.load(tmp_path / name, **options)


@pytest.fixture(params=["whole", "in pieces"])
def pieces(request, monkeypatch):
    """A large file is read a piece at a time. This makes a small one take that path too."""
    if request.param == "in pieces":
        monkeypatch.setattr(csv_cells, "MAX_TITLE_ROWS", 3)
        monkeypatch.setattr(convert, "_LARGEST_HELD_BYTES", 0)
        monkeypatch.setattr(csv_windows, "WINDOW_CHARACTERS", 1)
        monkeypatch.setattr(json_lines, "_SMALLEST_BLOCK_CHARACTERS", 1)


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(name, tmp_path, pieces):
    catalog = load_table(tmp_path, name, SPELLINGS[name])
    assert (catalog.problems, catalog.names.tolist()) == ([], NAMES)
    np.testing.assert_array_equal(catalog.descs, DESCS)
    assert {key: cells.tolist() for key, cells in catalog.columns.items()} == {
        "team": ["007", "ui"]
    }


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("疇滿粆福疇滿粆", "utf-8"), ("señal", "cp1252"), ("岩のテクスチャ", "cp932")],
)
def test_names_in_any_script(name, encoding, tmp_path):
    text = f"name,width,height,format,mips\n{name},8,8,BC1_UNORM,1\n"
    assert load_table(tmp_path, "t.csv", text.encode(encoding), encoding=encoding).names == [name]


@pytest.mark.parametrize("name", ["t.csv", "t.json", "t.jsonl"])
def test_text_that_is_not_unicode_is_a_problem_wherever_the_byte_is(name, tmp_path):
    line = json.dumps(RECORDS[0], ensure_ascii=False) + "\n" if "json" in name else CLEAN
    catalog = load_table(tmp_path, name, line.encode() * 2000 + line.encode("cp1252"))
    assert (len(catalog), ["encoding=" in each.message for each in catalog.problems]) == (
        0,
        [True],
    )


def test_utf8_late_in_a_long_file(tmp_path):
    text = "name,width,height,format,mips\n" + "plain,8,8,28,1\n" * 100_000 + "岩,8,8,28,1\n"
    assert load_table(tmp_path, "t.csv", text).names[-1] == "岩"


def test_arrays_and_dumps(tmp_path):
    descs = mixed_descs(1000)
    np.save(tmp_path / "descs.npy", descs)
    descs.tofile(tmp_path / "descs.bin")
    for catalog in (
        fp.load(tmp_path / "descs.npy"),
        fp.load(tmp_path / "descs.bin", record="desc1"),
    ):
        np.testing.assert_array_equal(catalog.descs, descs)
        assert (catalog.names[-1], catalog.problems, catalog.notes) == ("row 1000", [], [])
    assert "record=" in fp.load(tmp_path / "descs.bin").problems[0].message
    assert "56" in fp.load(tmp_path / "descs.bin", record="RESOURCE_DESC").problems[0].message


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([(1,)], [("width", object)]), allow_pickle=True)
    assert "Python objects" in fp.load(tmp_path / "objects.npy").problems[0].message


@pytest.mark.parametrize("window", [256, 1 << 20])
def test_a_bad_cell_names_its_row_and_column(window, tmp_path, monkeypatch):
    monkeypatch.setattr(csv_windows, "WINDOW_CHARACTERS", window)
    good = "ok,8,8,28,1,x\n"
    text = "Title\n" + CLEAN.replace("width", "Width") + "\nshort,8\n" + good * 50
    text += "odd,8.5,8,BC9,1,x\n" + good + "long,8,8,28,1,x,y\n"
    catalog = load_table(tmp_path, "t.csv", text)
    short, odd, long = sorted(
        catalog.problems, key=lambda p: int(p.message.split("row ")[1][:2].strip(":"))
    )
    assert len(catalog) == 53
    assert (short.message[:21], long.message[:22]) == (
        "row 6: it has 2 cells",
        "row 59: it has 7 cells",
    )
    assert odd.name == "odd"
    assert "row 57, column 'Width': width is '8.5'" in odd.message
    assert "column 'format'" in odd.message


def test_ambiguous_rows_are_problems_and_the_rest_load(tmp_path):
    text = "width,height,depth,format,mips\n8,8,1,28,1\n8,8,4,28,1\n"
    catalog = load_table(tmp_path, "t.csv", text)
    assert (catalog.names.tolist(), catalog.problems[0].name) == (["row 1"], "row 2")
    assert "no dimension" in catalog.problems[0].message


def test_a_bad_json_line_stops_nothing(tmp_path):
    lines = [json.dumps(RECORDS[0]), "{broken", "[1]", json.dumps(RECORDS[1] | {"width": True})]
    catalog = load_table(tmp_path, "t.jsonl", "\n".join(lines))
    assert catalog.names.tolist() == NAMES[:1]
    for number, problem in enumerate(catalog.problems, 2):
        assert f"row {number}" in problem.message
    assert len(catalog.problems) == 3


def test_too_many_bad_rows_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(convert, "MAX_LISTED_PROBLEMS", 3)
    catalog = load_table(tmp_path, "t.csv", CLEAN + "x,-1,8,28,1,y\n" * 10)
    assert [problem.count for problem in catalog.problems] == [1, 1, 1, 7]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "empty"),
        ("t.csv", "\n\n", "empty"),
        ("t.csv", "name,width,height,format\na,8,8,28\n", "no column for mip_levels"),
        ("t.csv", "a,b\n1,2\n", "the columns are a, b"),
        ("t.parquet", "version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("t.parquet", SPELLINGS["frame.parquet"][:-9], "Parquet"),
        ("t.json", '[{"width": 8},]', "not JSON"),
        ("t.json", "[" * 100_000, "limit of 100 levels"),
        ("t.json", '{"a": [{"x": 1}], "b": [{}]}', "the columns are x"),
        ("t.json", '[{"width": 8, "width": 16}]', "more than once"),
        ("t.xlsx", "PK\3\4", "save it as CSV"),
        ("t.doc", "text", "extension"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_an_unreadable_table_is_one_problem(name, content, cause, tmp_path):
    catalog = load_table(tmp_path, name, content)
    (problem,) = catalog.problems
    assert (len(catalog), problem.name) == (0, name)
    assert cause in problem.message


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_cells, "MAX_BYTES", 50)
    assert "the limit for .csv is 50" in load_table(tmp_path, "t.csv", CLEAN).problems[0].message


def test_columns_can_be_mapped_and_set(tmp_path):
    text = "Asset;SizeX;height;format;Pixel Format\nrock;16;8;dds;BC1_UNORM\n"
    columns = {"name": "asset", "width": "SizeX", "format": "Pixel Format"}
    catalog = load_table(tmp_path, "t.csv", text, columns=columns, values={"mips": 2, "height": 99})
    assert (catalog.names, catalog.descs) == (["rock"], [fp.texture2d(16, 8, 71, mip_levels=2)])
    assert catalog.columns == {"input_format": ["dds"]}
    assert len(catalog.notes) == 1
    assert "dimension TEXTURE2D" in catalog.notes[0]
    assert "'Nope'" in fp.load(tmp_path / "t.csv", columns={"width": "Nope"}).problems[0].message


def test_the_columns_of_several_files_line_up(tmp_path):
    load_table(tmp_path, "a.csv", "width,height,format,mips,cost\n8,8,28,1,5\n")
    load_table(tmp_path, "b.csv", CLEAN)
    catalog = fp.load(tmp_path / "a.csv", tmp_path / "b.csv")
    assert catalog.names.tolist() == ["a.csv row 1", *NAMES]
    assert catalog.columns["cost"].tolist() == [5, None, None]
    assert catalog.columns["team"].tolist() == [None, "007", "ui"]


@pytest.mark.parametrize("row", ['a,8,8,28,1,"open', '"open,8,8,28,1,x'])
def test_an_open_quote_loses_no_row_in_silence(row, tmp_path):
    catalog = load_table(tmp_path, "t.csv", f"{CLEAN}{row}\nb,8,8,28,1,x\nc,8,8,28,1,x\n")
    assert catalog.names.tolist() == NAMES
    assert ("open quote" in catalog.problems[0].message, catalog.problems[0].count) == (True, 3)


def test_blank_cells_are_filled_only_where_nothing_is_guessed(tmp_path):
    text = "dimension,width,height,format,mips\nBUFFER,9,,,\nTEXTURE2D,8,8,28,\n"
    catalog = load_table(tmp_path, "t.csv", text)
    assert (catalog.descs, catalog.problems[0].name) == ([fp.buffer(9)], "row 2")
    assert fp.load(tmp_path / "t.csv", values={"mips": 2}).descs["mip_levels"].tolist() == [1, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("name", ["clean.csv", "frame.parquet"])
def test_a_file_name_need_not_be_utf8(name, tmp_path):
    catalog = load_table(tmp_path, f"caf\udce9 {name}", SPELLINGS[name])
    assert (catalog.problems, catalog.names.tolist()) == ([], NAMES)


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


def test_a_nested_descriptor_is_named_after_its_row(tmp_path):
    info = {"width": 8, "height": 8, "format": 28, "mips": 1}
    text = json.dumps([{"name": "rock", "info": info}])
    assert load_table(tmp_path, "t.json", text).problems[0].message.endswith("give --rows info")
    assert fp.load(tmp_path / "t.json", rows="info").names.tolist() == ["rock/info"]
    mapped = fp.load(tmp_path / "t.json", columns={key: f"info.{key}" for key in info})
    assert (mapped.names, mapped.descs) == (["rock"], [fp.texture2d(8, 8, 28, mips=1)])


def test_a_rows_name_is_excluded_whichever_way_its_slashes_lean(tmp_path):
    catalog = load_table(tmp_path, "t.csv", CLEAN.replace("/", "\\"), exclude=["ui/*"])
    assert catalog.names.tolist() == ["décor\\café"]


def test_a_row_may_stop_only_after_its_last_field(tmp_path):
    text = "width,height,format,mips,layers,team\n4,4,28,1\n8,8,28,1,2,ui\n9,9,28,1,3\n8,8,28\n"
    catalog = load_table(tmp_path, "t.csv", text)
    assert catalog.descs[["width", "depth_or_array_size"]].tolist() == [(8, 2), (9, 3)]
    assert [problem.name for problem in catalog.problems] == ["t.csv row 2", "t.csv row 5"]


@pytest.mark.parametrize(
    ("rest", "slices"),
    [
        ("8,8,28,1,,,\n" * 1000, 1),
        ("name,width,height,format,mips,layers\n" + "a,8,8,28,1,3\n" * 1000, 3),
    ],
    ids=["empty extra cells", "second section"],
)
def test_most_rows_may_differ_in_length_from_the_first(rest, slices, tmp_path):
    text = "width,height,format,mips,layers\n" + "8,8,28,1,2\n" * 300 + rest
    catalog = load_table(tmp_path, "t.csv", text)
    assert catalog.descs["depth_or_array_size"].tolist() == [2] * 300 + [slices] * 1000


def test_a_long_cell_near_the_top(tmp_path):
    note = "a, b " * 30_000
    catalog = load_table(tmp_path, "t.csv", CLEAN.replace("007", f'"{note}."'))
    assert (catalog.problems, catalog.columns["team"][0]) == ([], f"{note}.")


def test_rare_keys_share_one_column(tmp_path):
    rows = [RECORDS[1] | {f"key{index % 900}": index} for index in range(3000)]
    rows[5]["array_size"] = 6
    catalog = load_table(tmp_path, "t.jsonl", "\n".join(map(json.dumps, rows)))
    assert (len(catalog), list(catalog.columns)) == (3000, ["team", "other_keys"])
    assert catalog.columns["other_keys"][5] == '{"key5": 5}'
    assert catalog.descs["depth_or_array_size"][5] == 6


@pytest.mark.parametrize("name", ["t.npy", "t.bin"])
def test_a_file_cut_short_during_the_read_is_a_problem(name, tmp_path, monkeypatch):
    def cut_short(part, *rest, to_rows=binary._to_rows):
        if len(part):
            os.truncate(path, 1000)
        return to_rows(part, *rest)

    descs, path = mixed_descs(5000), tmp_path / name
    np.save(path, descs) if name == "t.npy" else descs.tofile(path)
    monkeypatch.setattr(binary, "ROWS_PER_PART", 2000)
    monkeypatch.setattr(binary, "_to_rows", cut_short)
    catalog = fp.load(path, record="RESOURCE_DESC1")
    (problem,) = catalog.problems
    assert (len(catalog), problem.count, "cut short" in problem.message) == (2000, 3000, True)


DEEP = {"tool": {"layers": 3}, "levels": [{"textures": RECORDS[:1]}, {"textures": RECORDS[1:]}]}


def test_deep_json_is_refused_with_the_rows_that_would_read_it(tmp_path, cli):
    catalog = load_table(tmp_path, "t.json", json.dumps(DEEP))
    assert (len(catalog), len(catalog.problems)) == (0, 1)
    assert catalog.problems[0].message.endswith("give --rows levels.textures")
    catalog = fp.load(tmp_path / "t.json", rows="levels.textures")
    assert (catalog.names.tolist(), catalog.problems) == (NAMES, [])
    assert cli("report", tmp_path / "t.json", "--rows", "levels.textures")[0] == 0


def test_each_of_the_rows_must_be_found_and_is_read_once(tmp_path):
    catalog = load_table(tmp_path, "t.json", json.dumps(DEEP), rows=["levels.textures", "levls"])
    assert (len(catalog), "'levls'" in catalog.problems[0].message) == (0, True)
    assert len(fp.load(tmp_path / "t.json", rows=["levels.textures", "*.textures"])) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", CLEAN + "x" * (9 << 20) + ",8,8,28,1,x\n", "limit of 8 MiB"),
        (
            "t.csv",
            CLEAN + "a,8,8,28,1,x\n" * 999 + "x" * (9 << 20) + "\n" + CLEAN,
            "limit of 8 MiB",
        ),
        ("t.jsonl", '{"a":' * 100_000, "limit of 100 levels"),
        ("t.json", '{"a":' * 200 + "1" + "}" * 200, "limit of 100 levels"),
    ],
    ids=range(4),
)
def test_a_limit_is_named_in_our_own_words(name, content, cause, tmp_path):
    assert cause in load_table(tmp_path, name, content).problems[-1].message


@pytest.mark.parametrize("kept_bytes", [3, 9, 40, -1])
def test_a_cut_npy_file_says_so(kept_bytes, tmp_path):
    np.save(tmp_path / "whole.npy", DESCS)
    content = (tmp_path / "whole.npy").read_bytes()[:kept_bytes]
    assert "cut short" in load_table(tmp_path, "t.npy", content).problems[0].message
