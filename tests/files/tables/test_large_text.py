"""Large CSV and JSON Lines files are read and written in pieces, with the same results."""

import codecs
import csv
import io
import json
from unittest import mock

import hypothesis
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.content.files import writers
from d3dfootprint.content.files.options import ReadOptions
from d3dfootprint.content.files.tables import csv_reader, csv_windows, json_lines, json_rows

ROW = {"name": "2020-01-01", "width": 8, "height": 8, "format": "BC1", "mips": 1}


def outcome(path):
    catalog = fp.load(path)
    columns = {title: repr(cells.tolist()) for title, cells in catalog.columns.items()}
    problems = sorted((each.name, each.message, each.count) for each in catalog.problems)
    return catalog.names.tolist(), catalog.descs.tolist(), columns, problems


CSV_LINES = [
    "a,8,8,28,1,x",
    "é,4,4,BC1,0,",
    'b,8,8,28,1,"two\nlines"',
    '"c\r\n\r\n",8,8,28,1,"say ""hi""\n"',
    '5" disk,8,8,28,1,x',
    '\ufeff"q,1",8,8,28,1',
    "bad,-8,8,28,1,x",
    "short,8",
    'long,8,8,28,1,x,"y\nz"',
    "",
    ",,,,,",
    "Icons\nname,height,width,format,mips,owner\nd,4,8,28,1,x",
]


@hypothesis.settings(max_examples=100)
@hypothesis.given(
    lines=st.lists(st.sampled_from(CSV_LINES), max_size=14),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    window=st.integers(1, 60),
)
def test_csv_reads_the_same_wherever_a_window_ends(lines, end, window, tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(
        end.join(["name,width,height,format,mips,team", "z,8,8,28,1,x", *lines]).encode()
    )
    with mock.patch.object(csv_reader, "MAX_TITLE_ROWS", 1):
        whole = outcome(path)
        with mock.patch.object(csv_windows, "WINDOW_CHARACTERS", window):
            assert outcome(path) == whole


JSON_LINES = [
    *[json.dumps(ROW)] * 8,
    *(
        json.dumps(ROW | change)
        for change in [
            {"format": 28},
            {"width": 8.0},
            {"width": True},
            {"width": None},
            {"layers": 6},
            {"id": 2**53 + 1},
            {"id": 2**70},
            {"name": "\ud800"},
            {"tags": ["a", "b"]},
            {"SampleDesc": {"Count": 4}},
            {"normal": ROW},
        ]
    ),
    json.dumps(ROW)[:-1] + ', "width": 16}',
    json.dumps(ROW) * 2,
    "{broken",
    "null",
    "",
]


@hypothesis.settings(max_examples=200)
@hypothesis.given(lines=st.lists(st.sampled_from(JSON_LINES), max_size=14))
def test_json_lines_read_the_same_whichever_parser_takes_them(lines, tmp_path):
    (path := tmp_path / "t.jsonl").write_text("\n".join([json.dumps(ROW)] * 2 + lines))
    whole = outcome(path)
    with mock.patch.object(json_lines, "_SMALLEST_BLOCK_CHARACTERS", 1):
        assert outcome(path) == whole


def test_python_parses_only_the_lines_that_arrow_cannot():
    lines = [json.dumps(ROW | {"SampleDesc": {"Count": 1}})] * 20_000
    lines[15_000] = "{broken"
    finder = json_rows.JsonRowFinder(ReadOptions.checked())
    parser = json_lines.JsonLinesParser(json.JSONDecoder(), finder)
    numbers = [number for number, _ in parser.parse("\n".join(lines))]
    assert 15_001 in numbers
    assert len(numbers) < 2000


@hypothesis.given(texts=st.lists(st.none() | st.text(), max_size=4), number=st.floats())
def test_json_is_written_as_pythons_own_module_would(texts, number):
    columns = {'a "b"': pa.array(texts, pa.string()), "n": range(len(texts))}
    columns |= {"coded": columns['a "b"'].dictionary_encode(), "x": [number] * len(texts)}
    table = pa.table(columns | {"list": [[True]] * len(texts), "flag": [False] * len(texts)})
    rows = [row | {"x": number if number - number == 0 else None} for row in table.to_pylist()]
    writers.write_json_lines([table[:1], table[1:]], lines := io.BytesIO())
    assert lines.getvalue().decode() == "".join(
        json.dumps(row, ensure_ascii=False) + "\n" for row in rows
    )
    writers.write_json([table[:0], table[:1], table[1:]], document := io.BytesIO())
    assert json.loads(document.getvalue()) == rows


@pytest.mark.parametrize("names", [["a", "b", "c"], ["草", "b", "é"], ["a" * 20, "b", "草"]])
def test_a_csv_file_has_a_byte_order_mark_only_if_excel_needs_it(names, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_MOVE_BYTES", 7)
    with (path := tmp_path / "t.csv").open("xb") as file:
        writers.write_delimited([pa.table({"name": [name]}) for name in names], file)
    assert path.read_bytes().count(codecs.BOM_UTF8) == (not "".join(names).isascii())
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == names


def test_nanoseconds_are_written_as_text_at_any_depth():
    time, text = pa.timestamp("ns"), "1970-01-01 00:00:00.000000001"
    nested = pa.list_(pa.struct({"at": time, "by": pa.map_(pa.string(), time)}))
    columns = {"time": pa.array([1], time), "log": pa.array([[{"at": 1, "by": {"a": 1}}]], nested)}
    writers.write_json_lines([pa.table(columns)], lines := io.BytesIO())
    assert json.loads(lines.getvalue()) == {
        "time": text,
        "log": [{"at": text, "by": [["a", text]]}],
    }


@pytest.mark.parametrize("suffix", [".npy", ".jsonl"])
def test_a_list_column_is_written_as_valid_json(suffix):
    writers.WRITERS[suffix]([pa.table({"x": [[float("nan"), 1.5]]})], file := io.BytesIO())
    file.seek(0)
    text = np.load(file)["x"][0] if suffix == ".npy" else file.read().decode()
    assert "[null, 1.5]" in text


def test_analyze_marks_a_file_but_not_standard_output(cli, tmp_path):
    (table := tmp_path / "t.jsonl").write_text(json.dumps(ROW | {"name": "草"}))
    assert cli("analyze", table)[1].startswith('"name"')
    cli("analyze", table, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8 + b'"name"')
    assert fp.load(tmp_path / "out.csv").names.tolist() == ["草"]
