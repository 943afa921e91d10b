"""How the columns of a table file become fields, names and extra columns."""

import pandas as pd
import pytest

import d3dfootprint as fp
from outside import ROOT
from table_files import CLEAN, NAMES, TABLES, load_table, load_text, slices

CONTENT = ROOT / "examples/content"


def test_ambiguous_rows_are_problems_and_the_rest_load(tmp_path):
    text = "width,height,depth,format,mips\n8,8,1,28,1\n8,8,4,28,1\n"
    catalog = load_table(tmp_path, "t.csv", text)
    assert (catalog.names.tolist(), catalog.problems[0].name) == (["row 1"], "row 2")
    assert "no dimension" in catalog.problems[0].message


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


def test_blank_cells_are_filled_only_where_nothing_is_guessed(tmp_path):
    text = "dimension,width,height,format,mips\nBUFFER,9,,,\nTEXTURE2D,8,8,28,\n"
    catalog = load_table(tmp_path, "t.csv", text)
    assert (catalog.descs, catalog.problems[0].name) == ([fp.buffer(9)], "row 2")
    assert fp.load(tmp_path / "t.csv", values={"mips": 2}).descs["mip_levels"].tolist() == [1, 2]


def test_a_rows_name_is_excluded_whichever_way_its_slashes_lean(tmp_path):
    catalog = load_table(tmp_path, "t.csv", CLEAN.replace("/", "\\"), exclude=["ui/*"])
    assert catalog.names.tolist() == ["décor\\café"]


@pytest.mark.parametrize(
    ("prefix", "count"),
    [("Texture.", 12), ("m_", 12), ("args.pInfo->", 12), ("Source", 1), ("source_", 1)],
)
def test_the_struct_of_a_chosen_width_gives_what_multiplies_it(prefix, count, tmp_path):
    titles = ",".join(prefix + each for each in ("SizeX", "ArraySize", "Cubemap", "Flags"))
    text = f"{titles},height,format,mips,physics.layers\n8,2,true,SRGB,4,R8,1,7\n"
    catalog = load_text(tmp_path, "t.csv", text, columns={"width": f"{prefix}SizeX"})
    assert catalog.descs == [fp.texture2d(8, 4, "R8", array_size=count, mips=1)]


def test_rows_added_to_our_own_output_keep_their_size_columns(tmp_path):
    fp.export(CONTENT, saved := tmp_path / "t.csv")
    old, added = fp.load(saved), {"width": 8, "height": 8, "format": "R8", "mip_levels": 1}
    frame = pd.concat([pd.read_csv(saved), pd.DataFrame([added | {"array_size": 8}])])
    frame.to_csv(saved, index=False)
    assert slices(fp.load(saved).descs) == slices(fp.as_descs(frame)) == [*slices(old.descs), 8]


def test_an_ambiguous_format_offers_both_names():
    (problem,) = fp.load(TABLES / "rg16.csv").problems
    assert "R16G16_UNORM, or R8G8_UNORM" in problem.message
