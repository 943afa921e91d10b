"""Every kind of table gives the same descriptors, and no cell is wrapped or guessed."""

import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from d3dfootprint._inputs import fields
from d3dfootprint._inputs.columns import read_cells
from d3dfootprint._inputs.descs import FIELDS
from samples import mixed_descs

DESCS = mixed_descs(1500)
COLUMNS = {name: DESCS[name].astype(np.int64) for name in DESCS.dtype.names}
NAMED = COLUMNS | {
    "format": fp.Format.names(DESCS["format"]),
    "flags": fp.ResourceFlags.names(DESCS["flags"]),
}
TEXTURE = {"width": 64, "height": 64, "format": 28, "mip_levels": 1}


def chunked(table):
    return pa.concat_tables([table[:0], table[:3], table[3:700], table[700:]])


def unaligned():
    return np.frombuffer(b"x" + DESCS.tobytes(), fp.RESOURCE_DESC1, offset=1)


TABLES = {
    "native": lambda: DESCS,
    "strided": lambda: np.repeat(DESCS, 2)[::2],
    "reversed": lambda: DESCS[::-1].copy()[::-1],
    "unaligned": unaligned,
    "record array": lambda: DESCS.view(np.recarray),
    "big-endian": lambda: DESCS.astype(DESCS.dtype.newbyteorder(">")),
    "other order": lambda: np.rec.fromarrays(
        list(COLUMNS.values())[::-1], names=list(COLUMNS)[::-1]
    ),
    "columns": lambda: COLUMNS,
    "floats": lambda: {name: column.astype(float) for name, column in COLUMNS.items()},
    "text": lambda: {name: column.astype(str) for name, column in NAMED.items()},
    "bytes": lambda: {name: column.astype(bytes) for name, column in NAMED.items()},
    "lists": lambda: {name: column.tolist() for name, column in NAMED.items()},
    "dicts": lambda: pa.table(NAMED).to_pylist(),
    "rows": lambda: list(DESCS),
    "pandas": lambda: pd.DataFrame(NAMED, index=np.arange(len(DESCS))[::-1]),
    "pandas objects": lambda: pd.DataFrame(NAMED).astype(object),
    "pandas nullable": lambda: pd.DataFrame(NAMED).convert_dtypes(),
    "pandas arrow": lambda: pd.DataFrame(NAMED).convert_dtypes(dtype_backend="pyarrow"),
    "pandas categories": lambda: pd.DataFrame(NAMED).astype("category"),
    "polars": lambda: pl.DataFrame(NAMED),
    "polars categories": lambda: pl.DataFrame(NAMED).cast({"format": pl.Categorical}),
    "arrow": lambda: pa.table(NAMED),
    "arrow chunks": lambda: chunked(pa.table(NAMED)),
    "arrow batch": lambda: pa.record_batch(NAMED),
    "arrow stream": lambda: chunked(pa.table(NAMED)).to_reader(),
    "arrow dictionary": lambda: chunked(
        pa.table({name: pa.array(column).dictionary_encode() for name, column in NAMED.items()})
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table(kind):
    np.testing.assert_array_equal(fp.as_descs(TABLES[kind]()), DESCS)
    np.testing.assert_array_equal(
        fp.analyze(TABLES[kind](), on_invalid="zero"), fp.analyze(DESCS, on_invalid="zero")
    )
    assert fp.explain(TABLES[kind]())[-20:] == fp.explain(DESCS)[-20:]


def test_native_arrays_are_read_in_place():
    assert fp.as_descs(DESCS) is DESCS


@pytest.mark.parametrize("dtype", ["i2", "u8", "f4", "f8"])
def test_arrow_chunks_of_numbers_are_read_in_place(dtype):
    widths = np.arange(1, 7, dtype=dtype)
    cells = read_cells(FIELDS["width"], pa.chunked_array([widths[:2], widths[2:]]))
    assert [np.shares_memory(widths, chunk) for chunk in cells.chunks] == [True, True]
    assert cells.numbers.tolist() == [1, 2, 3, 4, 5, 6]


def test_resource_desc_has_no_mip_region_whatever_its_padding():
    old = np.full(3 * 56, 0xFF, np.uint8).view(fp.RESOURCE_DESC)
    new = fp.texture2d([4, 8, 16], 4, 28)
    for name in old.dtype.names:
        old[name] = new[name]
    np.testing.assert_array_equal(fp.as_descs(old), new)


def test_results_keep_the_shape_and_rows_count_in_c_order():
    descs = fp.texture2d([[4], [8]], [1, 2, 0], 28).T
    assert fp.analyze(descs, on_invalid="zero")["valid"].tolist() == [[1, 1], [1, 1], [0, 0]]
    assert fp.validate(descs)["row"].tolist() == [4, 5]
    assert fp.analyze(descs[0, 0]).shape == ()
    assert len(fp.mip_chains(descs[0, 0])) == 1


def test_sdk_names_and_nesting():
    table = {"Width": 8, "Height": 8, "Format": "dxgi_format_d32_float", "Mip Levels": 1}
    table |= {"DepthOrArraySize": 2, "Dimension": "D3D12_RESOURCE_DIMENSION_TEXTURE2D", "Note": []}
    table |= {"Flags": "D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL | deny_shader_resource"}
    expected = fp.texture2d(8, 8, 40, array_size=2, sample_count=4, flags=10)
    assert fp.as_descs(table | {"SampleDesc.Count": 4}) == expected
    del table["Note"]
    assert fp.as_descs(pa.Table.from_pylist([table | {"SampleDesc": {"Count": 4}}])) == expected


def test_names_that_start_with_a_digit():
    assert fp.Format.parse("DXGI_FORMAT_420_OPAQUE") is fp.Format.OPAQUE_420
    assert fp.Layout.parse("64kb_standard_swizzle") is fp.Layout.STANDARD_SWIZZLE_64KB


def test_names_of_numbers():
    assert fp.Format.names([[98], [500]]).tolist() == [["BC7_UNORM"], ["500"]]
    assert fp.ResourceFlags.names([0, 0x205]).tolist() == [
        "NONE",
        "ALLOW_RENDER_TARGET|ALLOW_UNORDERED_ACCESS|0x200",
    ]


def test_defaults():
    descs = fp.as_descs(TEXTURE | {"dimension": ["BUFFER", "TEXTURE2D"]})
    assert descs[["layout", "depth_or_array_size", "sample_count"]].tolist() == [
        (1, 1, 1),
        (0, 1, 1),
    ]
    assert fp.as_descs({"dimension": "buffer", "width": 9}) == fp.buffer(9)
    assert fp.texture2d(8, 8, ["BC1_UNORM", "NV12"])["mip_levels"].tolist() == [0, 1]
    assert fp.texture2d(8, 8, 28, flags="ALLOW_CROSS_ADAPTER")["mip_levels"] == 1
    assert fp.texture1d(8, 28, array_size=3)[["height", "depth_or_array_size"]].item() == (1, 3)


def test_depth_and_array_size_go_by_dimension():
    table = TEXTURE | {"dimension": [3, 4], "depth": [1, 9], "array_size": [6, 1]}
    assert fp.as_descs(table)["depth_or_array_size"].tolist() == [6, 9]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"width": 8, "height": 8, "format": 28}, "no column for mip_levels"),
        ({"dimension": [1, 3], "width": 8}, "no column for height, format, mip_levels"),
        (TEXTURE | {"depth": [1, 4]}, "row 1 .*depth is above 1"),
        (TEXTURE | {"mips": [1, 2]}, "row 1 .*'mip_levels' and 'mips'"),
        (TEXTURE | {"array_size": 2, "DepthOrArraySize": 3}, "disagree"),
        (TEXTURE | {"dimension": 4, "depth": 4, "array_size": 6}, "disagree"),
        (TEXTURE | {"width": [1, 2], "height": [1, 2, 3]}, r"width is \(2,\), height is \(3,\)"),
    ],
)
def test_an_ambiguous_table_is_an_error(table, message):
    with pytest.raises(ValueError, match=message):
        fp.analyze(table, on_invalid="zero")


@pytest.mark.parametrize("table", [np.zeros((2, 11), int), [(3, 0, 64)], "a.csv", None])
def test_nothing_is_matched_by_position(table):
    with pytest.raises(TypeError, match="found by name"):
        fp.analyze(table)


def test_a_constructor_refuses_unknown_fields():
    with pytest.raises(TypeError, match="no field 'mip_level'"):
        fp.texture2d(8, 8, 28, mip_level=1)
    with pytest.raises(TypeError, match="no field 'array_size'"):
        fp.texture3d(8, 8, 8, 28, array_size=2)


BAD_COLUMNS = [
    [8, -8],
    [8, 8.5],
    [8, None],
    [8, 2**32 + 8],
    [8, 2**70],
    [8, "eight"],
    [8, ""],
    ["8", "2.000"],
    ["8.0", "1,024"],
    ["8.0e0", "1.02E+03"],
    [8, [8]],
    [8.0, True],
    [8, decimal.Decimal("8.5")],
    np.array([8, np.nan]),
    np.array([8, np.inf], np.float32),
    np.array([8, 8.5], np.float16),
    np.array([8, 2**64 - 1], np.uint64),
    np.ma.array([8, 8], mask=[0, 1]),
    pd.Series([8, None], dtype="Int32"),
    pd.Series([8, None], dtype="category"),
    pd.Series(["8", None]),
    pl.Series([8, None]),
    pl.Series(["8", None], dtype=pl.Categorical),
    pa.array([None] * 9 + [8, None])[9:],
    pa.chunked_array([["8"], [None]], pa.string()),
    pa.DictionaryArray.from_arrays([0, 1], ["8", None]),
]


@pytest.mark.parametrize("heights", BAD_COLUMNS, ids=range(len(BAD_COLUMNS)))
def test_a_bad_cell_makes_a_bad_row(heights):
    table = TEXTURE | {"height": heights}
    for calculation in (fp.as_descs, fp.analyze, fp.copyable_footprints):
        with pytest.raises(fp.InvalidDescriptorError, match="row 1: height is") as caught:
            calculation(table)
        assert caught.value.indices.tolist() == [1]
    assert fp.analyze(table, on_invalid="zero")["texel_bytes"].tolist() == [64 * 8 * 4, 0]
    assert fp.validate(table).tolist() == [(1, fp.Rule.CELL_VALUE, True)]


def test_a_date_is_not_a_number():
    with pytest.raises(fp.InvalidDescriptorError, match="width is Period"):
        fp.buffer(pd.Series(pd.period_range("2020-01-01", periods=1)))


def test_a_float_that_may_be_rounded_is_a_bad_cell():
    with pytest.raises(fp.InvalidDescriptorError, match="width"):
        fp.buffer(np.array([2.0**53]))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(fp.InvalidDescriptorError, match=r"format 'BC7_UNROM'.*BC7_UNORM"):
        fp.texture2d(8, 8, "BC7_UNROM")


def test_a_bad_cell_is_named_after_broadcasting():
    with pytest.raises(fp.InvalidDescriptorError, match="row 3: width is -2") as caught:
        fp.texture2d([[1], [-2]], [1, 2, 3], 28)
    assert caught.value.indices.tolist() == [3, 4, 5]


@pytest.mark.parametrize(
    "widths",
    [
        np.array([8, 2**24 + 1], np.float32),
        np.array([8, 2049], np.float16),
        pa.array([8.0, 2.0**24], pa.float32()),
        pa.array(np.array([8, 2049], np.float16)),
        pd.Series([8, 2**24], dtype="Float32"),
        pl.Series([8, 2**70], dtype=pl.Int128),
        [8, np.timedelta64(8, "ns")],
        [8, fp.Format.BC7_UNORM.name],
        ["8", str(2**63)],
    ],
    ids=range(9),
)
def test_a_cell_that_its_type_leaves_in_doubt_spoils_only_its_row(widths):
    table = {"dimension": "BUFFER", "width": widths}
    assert fp.analyze(table, on_invalid="zero")["texel_bytes"].tolist() == [8, 0]
    with pytest.raises(fp.InvalidDescriptorError, match="row 1: width "):
        fp.analyze(table)


@pytest.mark.parametrize(
    "columns",
    [
        {"depth": [1, -1], "array_size": [1, 4], "dimension": 3},
        {"depth": [1, 2], "array_size": [1, 4], "dimension": [3, 7]},
        {"mips": [1, "x"]},
        {"format": [fp.Format.R8G8B8A8_UNORM, fp.Dimension.TEXTURE2D]},
    ],
    ids=range(4),
)
def test_a_bad_cell_is_never_taken_for_an_ambiguous_table(columns):
    assert fp.analyze(TEXTURE | columns, on_invalid="zero")["valid"].tolist() == [True, False]


@pytest.mark.parametrize("make", [list, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_a_column_of_structs_is_opened(make):
    rows = [TEXTURE | {"flags": 1, "SampleDesc": {"Count": n, "Quality": 0}} for n in (1, 4)]
    assert fp.as_descs(make(rows))["sample_count"].tolist() == [1, 4]
    assert fp.as_descs(rows[1])["sample_count"] == 4


@pytest.mark.parametrize(
    ("columns", "slices", "samples"),
    [
        ({"NumArrayLayers": 4}, 4, 1),
        ({"Number of slices": 4}, 4, 1),
        ({"m_Desc.ArraySize": 4}, 4, 1),
        ({"bIsCube": True, "ArrayElements": 2}, 12, 1),
        ({"Resource Dimension": "TEXTURE3D", "SizeZ": 4}, 4, 1),
        ({"antiAliasing": "MSAA8x"}, 1, 8),
        ({"MultiSampleType": "D3DMULTISAMPLE_4_SAMPLES"}, 1, 4),
        ({"layers.count": 3, "samples.count": 2}, 3, 2),
    ],
    ids=str,
)
def test_a_count_is_known_by_any_usual_title(columns, slices, samples):
    descs = fp.as_descs(TEXTURE | columns)
    assert descs[["depth_or_array_size", "sample_count"]].item() == (slices, samples)


def test_a_bad_cell_is_named_after_an_argument_widens_the_table():
    with pytest.raises(fp.InvalidDescriptorError, match="row 3: mip_levels is 'x'"):
        fp.copyable_footprints(TEXTURE | {"mips": [1, "x"]}, first_subresource=[[0], [0]])


def test_a_field_may_be_in_the_index():
    frame = pd.DataFrame(TEXTURE | {"array_size": [1, 6]}).set_index("array_size")
    assert fp.as_descs(frame)["depth_or_array_size"].tolist() == [1, 6]


@pytest.mark.parametrize(
    "one", [np.array(2), np.array(2.0), np.array("2"), np.ma.array(2), np.uint8(2)]
)
def test_a_single_value_broadcasts_in_any_form(one):
    descs = fp.texture2d([64, 256], one, "R8_UNORM")
    assert descs["height"].tolist() == [2, 2]
    assert fp.drop_mips(descs, one)["width"].tolist() == [16, 64]
    assert fp.region_footprints(descs, left=one)["width"].tolist() == [62, 254]


def test_a_huge_single_value_spoils_every_row():
    descs = fp.texture2d([64, 256], 64, "R8_UNORM")
    assert not fp.region_footprints(descs, left=2**63, on_invalid="zero")["valid"].any()
    with pytest.raises(fp.InvalidDescriptorError, match=r"row 1: .*left is 9223372036854775808"):
        fp.region_footprints(descs, left=2**63)


@pytest.mark.parametrize("calculation", [fp.validate, fp.explain])
def test_a_misspelt_heap_is_named_even_with_no_rows(calculation):
    with pytest.raises(ValueError, match="did you mean UPLOAD"):
        calculation(DESCS[:0], heap_type="UPLAOD")
    with pytest.raises(ValueError, match="did you mean UPLOAD"):
        calculation(DESCS[:0], heap_flags=[], heap_type="UPLAOD")


def test_explain_words_bad_cells_and_broken_rules_in_order():
    sentences = fp.explain(TEXTURE | {"format": ["BC9", 28, "BC8"], "mip_levels": [1, 9, 1]})
    assert [each[:19] for each in sentences] == [
        "row 0: format 'BC9'",
        "row 1: mip_levels i",
        "row 2: format 'BC8'",
    ]


def test_a_column_of_null_structs_still_gives_a_row_for_each_cell():
    assert fp.as_descs(TEXTURE | {"SampleDesc": [None] * 3})["sample_count"].tolist() == [1, 1, 1]
    for rects in ([None] * 3, [{}] * 3, []):
        assert d3d9.locks(pRect=rects)["has_region"].tolist() == [False] * len(rects)
    with pytest.raises(ValueError, match=r"do not broadcast: width is \(2,\), SampleDesc is"):
        fp.as_descs(TEXTURE | {"width": [4, 8], "SampleDesc": [None] * 3})


def test_replace_takes_the_cells_that_a_table_takes():
    descs, widths = fp.buffer([1, 2]), [2**64 - 1, 2**63]
    assert fp.replace(descs, width=widths)["width"].tolist() == widths
    assert fp.replace(descs, width=2**63)["width"].tolist() == [2**63] * 2
    with pytest.raises(fp.InvalidDescriptorError) as caught:
        fp.replace(descs, width=[-1, 1], flags=[0, "x"])
    assert caught.value.indices.tolist() == [0, 1]


@pytest.mark.parametrize("layout", [0, "UNKNOWN", [0], np.uint8(0)])
def test_a_layout_that_is_given_is_kept_even_for_a_buffer(layout):
    assert fp.buffer(9, layout=layout)["layout"] == fp.Layout.UNKNOWN


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pa.array])
def test_a_switch_takes_only_0_and_1(make):
    assert d3d9.locks(gpu_busy=make([True, False]))["gpu_busy"].tolist() == [True, False]
    for cells in ([1, 2], [0, -1], [1.0, 0.5], [0, 256]):
        with pytest.raises(fp.InvalidDescriptorError, match=r"row 1: .*True or False") as caught:
            d3d9.locks(gpu_busy=make(cells))
        assert caught.value.indices.tolist() == [1]


def test_a_bad_cell_is_worded_without_being_parsed_again(monkeypatch):
    parsed, find_number = [], fields.find_number
    monkeypatch.setattr(fields, "find_number", lambda *a: parsed.append(a[1]) or find_number(*a))
    with pytest.raises(fp.InvalidDescriptorError, match="'BC9' is not a known"):
        fp.as_descs(TEXTURE | {"format": ["BC9", "BC1", "BC9"]})
    assert parsed == ["BC9", "BC1"]
