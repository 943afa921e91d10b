"""Large CSV and JSON Lines files are read in pieces, with the same results."""

import collections
import json
from unittest import mock

import hypothesis
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.content.files.options import ReadOptions
from d3dfootprint.content.files.tables import csv_reader, csv_windows, json_lines, json_rows

ROW = {"name": "2020-01-01", "width": 8, "height": 8, "format": "BC1", "mips": 1}
Outcome = collections.namedtuple("Outcome", "names descs columns problems")


def outcome(path):
    catalog = fp.load(path)
    columns = {title: repr(cells.tolist()) for title, cells in catalog.columns.items()}
    problems = sorted((each.name, each.message, each.count) for each in catalog.problems)
    return Outcome(catalog.names.tolist(), catalog.descs.tolist(), columns, problems)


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
    with mock.patch.object(csv_reader, "MAX_CAPTION_ROWS", 1):
        whole = outcome(path)
        assert whole.names[0] == "z"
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
    if not any('"normal"' in line for line in lines):  # a resource inside a row refuses the file
        assert whole.names[:2] == [ROW["name"]] * 2
    with mock.patch.object(json_lines, "_SMALLEST_BLOCK_CHARACTERS", 1):
        assert outcome(path) == whole


def test_python_parses_only_the_lines_that_arrow_cannot():
    lines = [json.dumps(ROW | {"SampleDesc": {"Count": 1}})] * 20_000
    lines[15_000] = "{broken"
    finder = json_rows.JsonRowFinder(ReadOptions.checked())
    parser = json_lines.JsonLinesParser(json.JSONDecoder(), finder)
    numbers = [number for number, _ in parser.rows_left_to_python("\n".join(lines))]
    assert 15_001 in numbers
    assert len(numbers) < 2000
