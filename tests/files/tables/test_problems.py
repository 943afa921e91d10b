"""A table's problem has a kind, and names the options that would help."""

import json

import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables import opening, reader
from table_files import CLEAN, NAMES, ROW, load_table

CASES = {
    "bad cell.csv": (CLEAN + "x,-1,8,28,1,y\n", {}, "bad_row", ()),
    "short row.csv": (CLEAN + "x,8\n", {}, "bad_row", ()),
    "no mips.csv": ("width,height,format\n8,8,28\n", {}, "unreadable", ("columns", "values")),
    "code page.csv": (CLEAN.encode("cp1252"), {}, "unreadable", ("encoding",)),
    "dump.bin": (bytes(64), {}, "unreadable", ("record",)),
    "deep.json": (json.dumps({"a": {"b": {"c": [ROW]}}}), {}, "unreadable", ("rows",)),
    "wrong path.json": (json.dumps({"a": [ROW]}), {"rows": "b"}, "unreadable", ("rows",)),
    "around.json": (json.dumps({"layers": 6, "a": [ROW]}), {}, "bad_row", ("exclude",)),
    "inside.json": (
        json.dumps({"a": [ROW | {"normal": ROW}]}),
        {"rows": "a"},
        "bad_row",
        ("rows", "exclude"),
    ),
    # The user's own text is no advice.
    "exclude.csv": (CLEAN + "x,encoding=,8,28,1,y\n", {}, "bad_row", ()),
}


@pytest.mark.parametrize("name", CASES)
def test_the_kind_and_options_of_a_problem(name, tmp_path):
    content, given, kind, options = CASES[name]
    (problem,) = load_table(tmp_path, name, content, **given).problems
    assert (problem.kind, problem.options) == (kind, options)


def test_the_problem_that_counts_further_bad_rows_has_their_kind(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LISTED_PROBLEMS", 1)
    catalog = load_table(tmp_path, "t.csv", CLEAN + "x,-1,8,28,1,y\n" * 3)
    assert [(each.kind, each.count) for each in catalog.problems] == [
        ("bad_row", 1),
        ("bad_row", 2),
    ]


def test_a_table_too_large_for_memory_does_not_stop_the_others(tmp_path, monkeypatch):
    def run_out_of_memory(file, options):
        raise MemoryError

    monkeypatch.setattr(opening, "read_json", run_out_of_memory)
    (tmp_path / "a.json").write_text(json.dumps([ROW]))
    (tmp_path / "b.csv").write_text(CLEAN, "utf-8")
    catalog = fp.load(tmp_path / "a.json", tmp_path / "b.csv")
    assert catalog.names.tolist() == NAMES
    assert catalog.problems == [fp.Problem("a.json", "there is not enough memory to read it")]
