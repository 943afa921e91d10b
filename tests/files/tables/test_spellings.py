"""Each table format, as people and tools save it, gives the clean file's result."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

from d3dfootprint.content.files.tables import csv_reader
from table_files import (
    CLEAN,
    DESCS,
    FRAME,
    NAMES,
    RECORDS,
    ROW,
    counts,
    load_table,
    load_text,
    slices,
)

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


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(name, tmp_path, pieces):
    catalog = load_table(tmp_path, name, SPELLINGS[name])
    assert (catalog.problems, catalog.names.tolist()) == ([], NAMES)
    np.testing.assert_array_equal(catalog.descs, DESCS)
    assert {key: cells.tolist() for key, cells in catalog.columns.items()} == {
        "team": ["007", "ui"]
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("name", ["clean.csv", "frame.parquet"])
def test_a_file_name_need_not_be_utf8(name, tmp_path):
    catalog = load_table(tmp_path, f"caf\udce9 {name}", SPELLINGS[name])
    assert (catalog.problems, catalog.names.tolist()) == ([], NAMES)


@pytest.mark.parametrize(
    "options",
    [{"sep": ";", "decimal": ","}, *({"na_rep": x} for x in ("NA", "NaN", "NULL", r"\N"))],
)
def test_blanks_and_numbers_as_tools_write_them(options, tmp_path):
    frame = pd.DataFrame([ROW | {"layers": 2, "flags": 0}, ROW, ROW | {"width": None}])
    catalog = load_text(tmp_path, "t.csv", frame.to_csv(index=False, **options))
    assert (slices(catalog.descs), counts(catalog)) == ([2, 1], (2, 1))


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
    monkeypatch.setattr(csv_reader, "MAX_BYTES", 50)
    assert "the limit for .csv is 50" in load_table(tmp_path, "t.csv", CLEAN).problems[0].message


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
