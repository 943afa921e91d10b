"""Anything that numpy can take as an array of numbers is an argument or a column."""

import array
import tracemalloc

import dask.array
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

import d3dfootprint as fp
from d3dfootprint import d3d9

WIDTHS = np.array([4, 8, 12])
TEXTURE = {"height": 1, "format": "R8_UNORM", "mip_levels": 1}


class HasArray:
    """Its `__array__` takes no dtype, so numpy cannot ask it for objects."""

    def __init__(self, values):
        self.values = values

    def __array__(self):
        return self.values


class HasInterface:
    __array_interface__ = WIDTHS.__array_interface__


COLUMNS = {
    "xarray": xr.DataArray(WIDTHS),
    "xarray with coordinates": xr.DataArray(WIDTHS, {"texture": list("abc")}, name="w"),
    "xarray of floats": xr.DataArray(WIDTHS.astype("f4")),
    "xarray variable": xr.Variable("x", WIDTHS),
    "xarray with two axes": xr.DataArray(WIDTHS[:, None]),
    "list of xarray scalars": list(xr.DataArray(WIDTHS)),
    "list of arrays with no axes": [np.array(width) for width in WIDTHS],
    "dask": dask.array.from_array(WIDTHS, chunks=2),
    "array.array": array.array("H", WIDTHS),
    "memoryview": memoryview(WIDTHS),
    "range": range(4, 13, 4),
    "__array__": HasArray(WIDTHS),
    "__array_interface__": HasInterface(),
    "matrix": WIDTHS[None].view(np.matrix),
    "float16": WIDTHS.astype(np.float16),
    "longdouble": WIDTHS.astype(np.longdouble),
    "pandas index": pd.Index(WIDTHS),
    "pandas sparse": pd.arrays.SparseArray(WIDTHS),
    "pandas frame": pd.DataFrame({"w": WIDTHS}),
    "polars frame": pl.DataFrame({"w": WIDTHS}),
}


@pytest.mark.parametrize("widths", COLUMNS.values(), ids=COLUMNS)
def test_as_an_argument_and_as_a_column(widths):
    expected = np.asarray(widths).tolist()
    assert np.ravel(expected).tolist() == [4, 8, 12]
    assert fp.buffer(widths)["width"].tolist() == expected
    assert fp.replace(fp.buffer(1), width=widths)["width"].tolist() == expected
    assert d3d9.locks(size=widths)["size"].tolist() == expected
    summary = fp.analyze(TEXTURE | {"width": widths}, on_invalid="zero")
    assert summary["texel_bytes"].tolist() == expected


def test_an_xarray_has_text_blanks_and_bad_cells_like_any_column():
    table = {
        "width": xr.DataArray([4, np.nan, -1, 4]),
        "format": xr.DataArray(["R8", "R8", "R8", "RGBA8"]),
        "type": xr.DataArray(["2D", "2D", "2D", "Cube"]),
    }
    assert fp.analyze(TEXTURE | table, on_invalid="zero")["texel_bytes"].tolist() == [4, 0, 0, 96]
    with pytest.raises(fp.InvalidDescriptorError, match=r"width is missing\n.*width is -1"):
        fp.analyze(TEXTURE | table)


def test_a_datasets_coordinates_are_columns():
    frame = pd.DataFrame(TEXTURE | {"width": WIDTHS, "layers": [1, 2, 3]}).set_index("layers")
    assert fp.analyze(frame.to_xarray())["texel_bytes"].tolist() == [4, 16, 36]


def test_axes_with_different_names_are_not_paired():
    widths = xr.DataArray(WIDTHS, dims="w")
    heights = xr.DataArray(WIDTHS, dims="h")
    with pytest.raises(ValueError, match=r"but width has \('w',\).*xarray.broadcast"):
        fp.texture2d(widths, heights, "R8")
    grid = fp.texture2d(*xr.broadcast(widths, heights), "R8")
    assert grid.tolist() == fp.texture2d(WIDTHS[:, None], WIDTHS, "R8").tolist()


@pytest.mark.parametrize(
    ("call", "argument"),
    [(fp.copyable_footprints, "base_offset"), (fp.drop_mips, "max_size")],
)
def test_an_argument_is_not_paired_with_another_axis_of_the_table(call, argument):
    table = xr.Dataset({"width": ("w", WIDTHS), **TEXTURE})
    with pytest.raises(ValueError, match=rf"width has the axes \('w',\), but {argument} has"):
        call(table, **{argument: xr.DataArray(WIDTHS, dims="other")})
    assert call(table, **{argument: xr.DataArray(WIDTHS, dims="w")}).shape == (3,)


@pytest.mark.parametrize("wrap", [xr.DataArray, HasArray, dask.array.from_array])
def test_descriptors_in_another_librarys_array(wrap):
    assert fp.analyze(wrap(fp.buffer(WIDTHS)))["texel_bytes"].tolist() == [4, 8, 12]


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, "none"], ids=str)
def test_variable_width_strings(missing):
    long_name = "DXGI_FORMAT_R16G16B16A16_FLOAT" + " " * 300
    cells = ["BC7", missing, "R16G16B16A16_FLOAT", long_name, "", "BC7", "B\u00e9", long_name]
    formats = np.array(cells, np.dtypes.StringDType(na_object=missing))
    expected = np.array([98, 0, 10, 10, 0, 98, 0, 10])
    for index in (slice(None), slice(None, None, -3), slice(0), np.arange(8).reshape(2, 4)):
        descs = fp.as_descs(TEXTURE | {"width": 4, "format": formats[index]}, on_invalid="zero")
        assert descs["format"].tolist() == expected[index].tolist()
    with pytest.raises(fp.InvalidDescriptorError, match="row 6: format 'B\u00e9' is not a known"):
        fp.texture2d(4, 4, formats)


GRID = np.arange(1, 1201).reshape(30, 40)
STRIDED = {
    "Fortran order": np.asfortranarray(GRID),
    "reversed with gaps": GRID[::-2, ::3],
    "three axes": GRID.reshape(5, 6, 40).transpose(2, 0, 1),
    "floats with blanks": np.asfortranarray(np.where(GRID % 7 == 0, np.nan, GRID)),
    "masked": np.ma.masked_greater(GRID, 1000).T,
    "text": GRID.astype(str).T,
    "negative": (GRID - 50).T,
}


@pytest.mark.parametrize("widths", STRIDED.values(), ids=STRIDED)
def test_any_strides_and_a_grid_give_what_flat_columns_give(widths, target):
    heights = np.arange(1, widths.shape[-1] + 1)
    formats = pd.Categorical((["R8", "RGBA8"] * len(heights))[: len(heights)])
    grid = TEXTURE | {"width": widths, "height": heights, "format": formats}
    flat = TEXTURE | {
        "width": widths.ravel(),
        "height": np.broadcast_to(heights, widths.shape).ravel(),
        "format": np.broadcast_to(np.asarray(formats), widths.shape).ravel(),
    }
    found = fp.analyze(grid, on_invalid="zero")
    assert found.shape == widths.shape
    assert found["valid"].any()
    assert found.tobytes() == fp.analyze(flat, on_invalid="zero").tobytes()
    assert fp.explain(grid) == fp.explain(flat)


def test_a_grid_is_not_copied_out():
    sides = np.arange(1, 1001)
    grid = TEXTURE | {"width": sides[:, None], "height": sides}
    tracemalloc.start()
    sizes = fp.analyze(grid, fields="texel_bytes")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(sizes["texel_bytes"], np.outer(sides, sides))
    assert peak_bytes < 1.25 * sizes.nbytes


def test_analyze_arrow_keeps_an_xarray_column():
    table = fp.analyze_arrow(TEXTURE | {"width": xr.DataArray(WIDTHS)})
    assert table["width"].to_pylist() == table["texel_bytes"].to_pylist() == [4, 8, 12]
