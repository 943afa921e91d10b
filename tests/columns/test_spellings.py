"""The titles and cells that other tools write, in tables in memory."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from table_files import ROW, load_text, slices

F = fp.Format


@pytest.mark.parametrize("make", [list, np.array, pa.array])
def test_no_number_in_a_type_column_names_a_cube(make):
    assert slices(fp.as_descs(ROW | {"mips": [1] * 3, "type": make([-1, 2**62, 4])})) == [1] * 3


@pytest.mark.parametrize("title", ["Depth/ArraySize", "DepthOrArray"])
def test_more_titles_of_the_third_side(title):
    assert slices(fp.as_descs(ROW | {title: 5})) == 5


@pytest.mark.parametrize("name", ["RG16", "rg32", "RGBA16", "RGBA32"])
def test_a_format_name_with_two_meanings_is_refused(name):
    with pytest.raises(ValueError, match=r"ambiguous: write R\w+, or \w+ for Unity"):
        F.parse(name)
    assert F.parse(f"{name}F").name.endswith("_FLOAT")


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
    assert load_text(tmp_path, "t.json", text).names.tolist() == ["rock"]


def test_the_depth_that_texture3d_requires_has_no_default():
    with pytest.raises(fp.InvalidDescriptorError, match="row 2: depth is missing") as caught:
        fp.texture3d([8, 16], 8, [[4], [None]], "R8")
    assert caught.value.indices.tolist() == [2, 3]
