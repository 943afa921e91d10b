"""Whatever would make a resource larger, or add one, is counted or named."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image

import d3dfootprint as fp
from d3dfootprint import d3d9
from json_hints import load_as_advised
from texture_files import dx10_dds, legacy_dds

CONTENT = Path(__file__).parents[2] / "examples/content"
ROW = {"width": 64, "height": 64, "format": "R8", "mips": 1}
CSV = "name,width,height,format,mips,note\n"


def load(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return load_as_advised(tmp_path / name, **options)[0]


def counts(catalog):
    return len(catalog), sum(problem.count for problem in catalog.problems)


def slices(descs):
    return descs["depth_or_array_size"].tolist()


@pytest.mark.parametrize("mark", [{"type": "Cube"}, {"MiscFlags": 4}, {"type": {"name": "Cube"}}])
def test_a_cube_mark_counts_however_rare_its_key(mark, tmp_path):
    rows = [ROW | {f"key{index}": 1} for index in range(1100)] + [ROW | mark]
    for descs in (load(tmp_path, "t.json", rows).descs, fp.as_descs(rows)):
        assert slices(descs) == [1] * 1100 + [6]


@pytest.mark.parametrize("make", [list, np.array, pa.array])
def test_no_number_in_a_type_column_names_a_cube(make):
    assert slices(fp.as_descs(ROW | {"mips": [1] * 3, "type": make([-1, 2**62, 4])})) == [1] * 3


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
    assert counts(load(tmp_path, "t.json", document)) == (counted, named)


def test_a_field_beside_resources_can_be_excluded_by_name(tmp_path):
    document = {"passes": [{"name": "shadows", "depth": 2, "targets": [ROW]}]}
    assert [each.name for each in load(tmp_path, "t.json", document).problems] == ["shadows:depth"]
    assert counts(fp.load(tmp_path / "t.json", rows="passes.targets", exclude="*:depth")) == (1, 0)


def test_a_target_inside_each_of_many_lines(tmp_path):
    line = json.dumps(ROW | {"depthTarget": {"width": 9}}) + "\n"
    assert counts(load(tmp_path, "t.jsonl", line * 5000)) == (5000, 5000)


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
    assert counts(load(tmp_path, "t.csv", text)) == (counted, named)


@pytest.mark.parametrize(
    ("prefix", "count"),
    [("Texture.", 12), ("m_", 12), ("args.pInfo->", 12), ("Source", 1), ("source_", 1)],
)
def test_the_struct_of_a_chosen_width_gives_what_multiplies_it(prefix, count, tmp_path):
    titles = ",".join(prefix + each for each in ("SizeX", "ArraySize", "Cubemap", "Flags"))
    text = f"{titles},height,format,mips,physics.layers\n8,2,true,SRGB,4,R8,1,7\n"
    catalog = load(tmp_path, "t.csv", text, columns={"width": f"{prefix}SizeX"})
    assert catalog.descs == [fp.texture2d(8, 4, "R8", array_size=count, mips=1)]


def test_a_chosen_member_shows_where_the_others_are(tmp_path):
    rows = [{"size": {"width": 8, "height": 8, "depthOrArrayLayers": 3}, "format": 28, "mips": 1}]
    columns = {"width": "size.width", "height": "size.height"}
    assert slices(load(tmp_path, "t.json", rows, columns=columns).descs) == [3]


@pytest.mark.parametrize("title", ["Depth/ArraySize", "DepthOrArray"])
def test_more_titles_of_the_third_side(title):
    assert slices(fp.as_descs(ROW | {title: 5})) == 5


def test_rows_added_to_our_own_output_keep_their_size_columns(tmp_path):
    fp.export(CONTENT, saved := tmp_path / "t.csv")
    old, added = fp.load(saved), {"width": 8, "height": 8, "format": "R8", "mip_levels": 1}
    frame = pd.concat([pd.read_csv(saved), pd.DataFrame([added | {"array_size": 8}])])
    frame.to_csv(saved, index=False)
    assert slices(fp.load(saved).descs) == slices(fp.as_descs(frame)) == [*slices(old.descs), 8]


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


def test_an_image_named_dds_is_not_the_cooked_form_of_another(tmp_path):
    for name, side in (("m.dds", 4), ("m.png", 64)):
        Image.new("RGB", (side, side)).save(tmp_path / name, "PNG")
    assert fp.load(tmp_path).descs["width"].tolist() == [4, 64]


@pytest.mark.parametrize(("pixel_bytes", "mips"), [(2744, 7), (2048, 1), (2048 + 300, 1)])
def test_the_length_settles_a_mip_count_of_0_that_has_its_flag(pixel_bytes, mips, tmp_path):
    (path := tmp_path / "a.dds").write_bytes(legacy_dds(64, 64, b"DXT1", bytes(pixel_bytes), 0))
    assert fp.load(path).descs["mip_levels"] == fp.read_texture(path).desc["mip_levels"] == mips


@pytest.mark.parametrize(
    "options",
    [{"sep": ";", "decimal": ","}, *({"na_rep": x} for x in ("NA", "NaN", "NULL", r"\N"))],
)
def test_blanks_and_numbers_as_tools_write_them(options, tmp_path):
    frame = pd.DataFrame([ROW | {"layers": 2, "flags": 0}, ROW, ROW | {"width": None}])
    catalog = load(tmp_path, "t.csv", frame.to_csv(index=False, **options))
    assert (slices(catalog.descs), counts(catalog)) == ([2, 1], (2, 1))


def test_names_that_look_like_nulls_or_belong_to_other_tools():
    assert d3d9.resources("TEXTURE", "NULL", 8, 8)["format"] == d3d9.Format.parse("NULL")
    assert not d3d9.locks(pRect="NULL")["has_region"]
    table = ROW | {"format": "D3DFMT_DXT5", "dimension": ["2D", "Tex3D"]}
    assert fp.as_descs(table)[["dimension", "format"]].tolist() == [(3, 77), (4, 77)]
    with pytest.raises(fp.InvalidDescriptorError, match="a cube map is a TEXTURE2D"):
        fp.as_descs(ROW | {"dimension": "TextureCube"})


def test_msaa_modes_and_prefixed_misc_flags():
    descs = fp.as_descs(ROW | {"MSAA Mode": ["Disabled", "MSAA_4X"], "Texture.MiscFlags": [4, 0]})
    assert descs[["depth_or_array_size", "sample_count"]].tolist() == [(6, 1), (1, 4)]


def test_polars_objects_and_the_names_in_a_split_index(tmp_path):
    assert fp.buffer(pl.Series([4, "8"], dtype=pl.Object))["width"].tolist() == [4, 8]
    text = pd.DataFrame([ROW], index=["rock"]).to_json(orient="split")
    assert load(tmp_path, "t.json", text).names.tolist() == ["rock"]


def test_the_depth_that_texture3d_requires_has_no_default():
    with pytest.raises(fp.InvalidDescriptorError, match="row 2: depth is missing") as caught:
        fp.texture3d([8, 16], 8, [[4], [None]], "R8")
    assert caught.value.indices.tolist() == [2, 3]
