"""Where the rows of a JSON file are, and what may stand around them."""

import json

import pytest

import d3dfootprint as fp
from table_files import NAMES, RECORDS, ROW, counts, load_table, load_text, slices


def test_a_bad_json_line_stops_nothing(tmp_path):
    lines = [json.dumps(RECORDS[0]), "{broken", "[1]", json.dumps(RECORDS[1] | {"width": True})]
    catalog = load_table(tmp_path, "t.jsonl", "\n".join(lines))
    assert catalog.names.tolist() == NAMES[:1]
    for number, problem in enumerate(catalog.problems, 2):
        assert f"row {number}" in problem.message
    assert len(catalog.problems) == 3


def test_a_nested_descriptor_is_named_after_its_row(tmp_path):
    info = {"width": 8, "height": 8, "format": 28, "mips": 1}
    text = json.dumps([{"name": "rock", "info": info}])
    assert load_table(tmp_path, "t.json", text).problems[0].message.endswith("give --rows info")
    assert fp.load(tmp_path / "t.json", rows="info").names.tolist() == ["rock/info"]
    mapped = fp.load(tmp_path / "t.json", columns={key: f"info.{key}" for key in info})
    assert (mapped.names, mapped.descs) == (["rock"], [fp.texture2d(8, 8, 28, mips=1)])


def test_rare_keys_share_one_column(tmp_path):
    rows = [RECORDS[1] | {f"key{index % 900}": index} for index in range(3000)]
    rows[5]["array_size"] = 6
    catalog = load_table(tmp_path, "t.jsonl", "\n".join(map(json.dumps, rows)))
    assert (len(catalog), list(catalog.columns)) == (3000, ["team", "other_keys"])
    assert catalog.columns["other_keys"][5] == '{"key5": 5}'
    assert catalog.descs["depth_or_array_size"][5] == 6


@pytest.mark.parametrize("mark", [{"type": "Cube"}, {"MiscFlags": 4}, {"type": {"name": "Cube"}}])
def test_a_cube_mark_counts_however_rare_its_key(mark, tmp_path):
    rows = [ROW | {f"key{index}": 1} for index in range(1100)] + [ROW | mark]
    for descs in (load_text(tmp_path, "t.json", rows).descs, fp.as_descs(rows)):
        assert slices(descs) == [1] * 1100 + [6]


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
    ("document", "counted", "named"),
    [
        ({"sky": {"is_cube": True, "layers": 8, "texture": ROW}}, 1, 1),
        ([{"name": "sky", "type": "Cube", "image": ROW}], 1, 1),
        ({"Texture2D": [ROW], "TextureCube": [ROW]}, 2, 1),
        ({"cubemaps": [ROW | {"faces": 6}, ROW | {"type": "Cube"}], "cube": [ROW]}, 3, 0),
        ([{"dimension": "TextureCube", "items": [ROW]}], 1, 1),
        ({"groups": [{"msaa": 8, "textures": [ROW, ROW]}]}, 2, 1),
        ([{"layers": 1, "type": "2D", "image": ROW}], 1, 0),
        ({"frame": {"textures": [ROW], "buffers": [{"ByteWidth": 9}, {"ByteWidth": 9}]}}, 1, 2),
        ({"frame": {"textures": [ROW], "buffers": {"vb": {"size": 9}}}}, 1, 1),
        ({"textures": [ROW], "vertex_buffer": {"size": 9}}, 1, 1),
        ({"textures": [ROW], "vertices": {"ByteWidth": 9}}, 1, 1),
        ({"frame": {"textures": [ROW], "buffers": [{"id": 5, "length": 9}]}}, 1, 1),
        ({"frame": {"textures": [ROW], "renderTargets": [{"resolution": "8x8"}]}}, 1, 1),
        ({"textures": [ROW], "buffers": {"vb": 9}}, 1, 1),
        ({"textures": [ROW], "buffers": [], "buildTarget": {"size": 9}}, 1, 0),
        ({"textures": [ROW], "capture": {"name": "frame.rdc", "size": 9}}, 1, 0),
        ({"meshes": [{"name": "rock", "faces": 1200, "textures": [ROW]}]}, 1, 0),
        ([ROW | {"sourceTexture": {"width": 8, "height": 8}, "uploadBuffer": {"size": 9}}], 1, 0),
        ([ROW | {"depth_buffer": {"width": 8, "height": 8}}], 1, 1),
        ([ROW | {"source": {"name": "a.png", "size": 9}, "textures": ["a"]}], 1, 0),
        ({"textures": [ROW], "summary": {"count": 1, "bytes": 9}}, 1, 0),
    ],
    ids=lambda value: str(value)[:40],
)
def test_json_around_a_resource(document, counted, named, tmp_path):
    assert counts(load_text(tmp_path, "t.json", document)) == (counted, named)


def test_a_field_beside_resources_can_be_excluded_by_name(tmp_path):
    document = {"passes": [{"name": "shadows", "depth": 2, "targets": [ROW]}]}
    assert [each.name for each in load_text(tmp_path, "t.json", document).problems] == [
        "shadows:depth"
    ]
    assert counts(fp.load(tmp_path / "t.json", rows="passes.targets", exclude="*:depth")) == (1, 0)


def test_a_target_inside_each_of_many_lines(tmp_path):
    line = json.dumps(ROW | {"depthTarget": {"width": 9}}) + "\n"
    assert counts(load_text(tmp_path, "t.jsonl", line * 5000)) == (5000, 5000)


def test_a_chosen_member_shows_where_the_others_are(tmp_path):
    rows = [{"size": {"width": 8, "height": 8, "depthOrArrayLayers": 3}, "format": 28, "mips": 1}]
    columns = {"width": "size.width", "height": "size.height"}
    assert slices(load_text(tmp_path, "t.json", rows, columns=columns).descs) == [3]


@pytest.mark.parametrize(
    ("wrap", "rows"), [('{"a": [%s]}', "a.*"), ('{"a": {"b": [%s]}}', "a.b.*")]
)
def test_the_advice_for_rows_by_name_in_a_list_reads_them(wrap, rows, tmp_path):
    path = tmp_path / "t.json"
    path.write_text(wrap % '{"x": {"width": 8, "height": 8, "format": "BC1", "mips": 1}}')
    (problem,) = fp.load(path).problems
    assert problem.message.split("--rows ")[1].strip("'\"") == rows
    catalog = fp.load(path, rows=rows)
    assert (catalog.names.tolist(), catalog.problems) == (["x"], [])
