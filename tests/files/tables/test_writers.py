"""Tables are written a part at a time, in each format."""

import codecs
import csv
import io
import json

import hypothesis
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.content.files import writers
from table_files import ROW


def write(suffix, tables, file):
    with writers.WRITERS[suffix](file) as write_table:
        for table in tables:
            write_table(table)


@hypothesis.given(texts=st.lists(st.none() | st.text(), max_size=4), number=st.floats())
def test_json_is_written_as_pythons_own_module_would(texts, number):
    columns = {'a "b"': pa.array(texts, pa.string()), "n": range(len(texts))}
    columns |= {"coded": columns['a "b"'].dictionary_encode(), "x": [number] * len(texts)}
    table = pa.table(columns | {"list": [[True]] * len(texts), "flag": [False] * len(texts)})
    rows = [row | {"x": number if number - number == 0 else None} for row in table.to_pylist()]
    write(".jsonl", [table[:1], table[1:]], lines := io.BytesIO())
    assert lines.getvalue().decode() == "".join(
        json.dumps(row, ensure_ascii=False) + "\n" for row in rows
    )
    write(".json", [table[:0], table[:1], table[1:]], document := io.BytesIO())
    assert json.loads(document.getvalue()) == rows


@pytest.mark.parametrize("names", [["a", "b", "c"], ["草", "b", "é"], ["a" * 20, "b", "草"]])
def test_a_csv_file_has_a_byte_order_mark_only_if_excel_needs_it(names, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_MOVE_BYTES", 7)
    with (path := tmp_path / "t.csv").open("xb") as file:
        write(".csv", [pa.table({"name": [name]}) for name in names], file)
    assert path.read_bytes().count(codecs.BOM_UTF8) == (not "".join(names).isascii())
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == names


def test_nanoseconds_are_written_as_text_at_any_depth():
    time, text = pa.timestamp("ns"), "1970-01-01 00:00:00.000000001"
    nested = pa.list_(pa.struct({"at": time, "by": pa.map_(pa.string(), time)}))
    columns = {"time": pa.array([1], time), "log": pa.array([[{"at": 1, "by": {"a": 1}}]], nested)}
    write(".jsonl", [pa.table(columns)], lines := io.BytesIO())
    assert json.loads(lines.getvalue()) == {
        "time": text,
        "log": [{"at": text, "by": [["a", text]]}],
    }


@pytest.mark.parametrize("suffix", [".npy", ".jsonl"])
def test_a_list_column_is_written_as_valid_json(suffix):
    write(suffix, [pa.table({"x": [[float("nan"), 1.5]]})], file := io.BytesIO())
    file.seek(0)
    text = np.load(file)["x"][0] if suffix == ".npy" else file.read().decode()
    assert "[null, 1.5]" in text


def test_analyze_marks_a_file_but_not_standard_output(cli, tmp_path):
    (table := tmp_path / "t.jsonl").write_text(json.dumps(ROW | {"name": "草"}))
    assert cli("analyze", table)[1].startswith('"name"')
    cli("analyze", table, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8 + b'"name"')
    assert fp.load(tmp_path / "out.csv").names.tolist() == ["草"]


def test_json_with_no_rows_is_an_empty_list():
    write(".json", [pa.table({"x": [1]})[:0]], file := io.BytesIO())
    assert json.loads(file.getvalue()) == []
