"""The rows of a CSV file that differ from its header."""

import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.tables import csv_windows
from table_files import CLEAN, CSV, NAMES, TABLES, counts, load_table, load_text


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


@pytest.mark.parametrize("row", ['a,8,8,28,1,"open', '"open,8,8,28,1,x'])
def test_an_open_quote_loses_no_row_in_silence(row, tmp_path):
    catalog = load_table(tmp_path, "t.csv", f"{CLEAN}{row}\nb,8,8,28,1,x\nc,8,8,28,1,x\n")
    assert catalog.names.tolist() == NAMES
    assert ("open quote" in catalog.problems[0].message, catalog.problems[0].count) == (True, 3)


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


@pytest.mark.parametrize(
    ("file", "cause"), [("short-row.csv", "it has 6 cells"), ("stray-quote.csv", "quote")]
)
def test_a_row_in_the_wrong_columns_is_a_problem(file, cause):
    (problem,) = fp.load(TABLES / file).problems
    assert (cause in problem.message, problem.has_unknown_names) == (True, True)


@pytest.mark.parametrize(
    ("text", "counted", "named"),
    [
        (CSV + 'a,8,8,R8,1,"\nb,8,8,R8,1,"\nc,8,8,R8,1,x\n', 1, 2),
        ((CSV + 'a,8,8,R8,1,"\r\nb,8,8,R8,1,"\r\n').replace(",", "\t"), 0, 2),
        (CSV + 'a,8,8,R8,1,"\nfirst, second"\n', 1, 0),
        ("Name,Size,Fmt\nbig,8192x8192,TSF_BGRA8\nvb,4 MB,\n" + CSV + "a,8,8,R8,1,x\n", 1, 2),
        ("Resolution,1920x1080\n" + CSV + "a,8,8,R8,1,x\n", 1, 0),
    ],
    ids=range(5),
)
def test_csv_rows_that_look_like_something_else(text, counted, named, tmp_path):
    assert counts(load_text(tmp_path, "t.csv", text)) == (counted, named)
