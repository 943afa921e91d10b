"""Selecting from a `Ragged`, and the arguments `fields` and `out` of the calls that give one."""

import itertools

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import d3dfootprint as fp
from samples import mixed_descs

GRID = fp.texture2d([[256], [8], [0]], [1, 128, 600, 1024], 28)
CALLS = [fp.copyable_footprints, fp.staging_layout, fp.mip_chains, fp.tilings]


def same(a, b):
    assert type(a) is type(b)
    for name, values in vars(b).items():
        np.testing.assert_array_equal(vars(a)[name], values, name)


@pytest.mark.parametrize("call", [fp.copyable_footprints, fp.mip_chains, fp.tilings])
@pytest.mark.parametrize(
    "index",
    [
        *(np.s_[2:9], np.s_[::-2], np.s_[9:2], np.s_[-3:], [5, -1, 5], np.array([[1, 2], [8, 0]])),
        *([], np.arange(12) % 3 == 0, np.eye(3, 4, dtype=bool), np.s_[1, :], np.s_[:, [0, 3]]),
    ],
    ids=str,
)
def test_a_selection_is_the_result_of_the_selected_descriptors(call, index):
    is_by_shape = isinstance(index, tuple) or np.shape(index) == GRID.shape
    chosen = (GRID if is_by_shape else GRID.ravel())[index]
    same(call(GRID, on_invalid="zero")[index], call(chosen, on_invalid="zero"))


def test_one_descriptor_a_field_and_a_slice_are_views():
    result = fp.copyable_footprints(GRID, on_invalid="zero")
    assert (result.shape, result[...].shape, len(result)) == ((3, 4), (3, 4), 12)
    assert result[1, 2].tolist() == result[6].tolist() == result[-2, -2].tolist() != []
    for view in (result[1, 2], result["row_pitch"], result[1:3].rows):
        assert np.shares_memory(view, result.rows)
    for index in (12, -13, (3, 0), (0, 0, 0), [12], [True, False], 1.5, True):
        with pytest.raises(IndexError):
            result[index]


def test_arrow_and_polars_take_a_ragged():
    chains = fp.mip_chains(
        fp.texture2d([1, 2, 0], 1, "R8_UNORM"), on_invalid="zero", fields="width"
    )
    expected = [[{"width": 2}, {"width": 1}], None]
    assert pa.array(chains[1:]).to_pylist() == pl.Series(chains[1:]).to_list() == expected


def test_a_table_says_which_mip_or_subresource_a_row_is():
    descs = fp.texture2d([4, 2], 1, "R8_UNORM", array_size=[1, 2])
    assert fp.to_table(fp.mip_chains(descs))["mip"].to_pylist() == [0, 1, 2, 0, 1]
    for call in (fp.tilings, fp.copyable_footprints, fp.staging_layout):
        assert fp.to_table(call(descs))["subresource"].to_pylist() == [0, 1, 2, 0, 1, 2, 3]
    ranges = fp.copyable_footprints(descs, [1, 2], 2, fields=["offset"])
    assert fp.to_table(ranges)["subresource"].to_pylist() == [1, 2, 2, 3]
    assert fp.to_table(ranges[::-1])["subresource"].to_pylist() == [2, 3, 1, 2]


@pytest.mark.parametrize("call", CALLS)
def test_any_fields_are_those_of_the_whole_rows(call, target):
    descs = mixed_descs(600)
    whole = call(descs, on_invalid="zero")
    names = whole.rows.dtype.names
    copy_fields = [
        name for name in ("offset", "row_pitch", "num_rows", "row_size") if name in names
    ]
    choices = [*itertools.permutations(names, 2), *([name] for name in names), names[::-1]]
    for fields in filter(None, [*choices, copy_fields, copy_fields[::-1]]):
        some = call(descs, on_invalid="zero", fields=fields)
        assert some.rows.dtype.names == tuple(fields)
        assert some.starts.tobytes() == whole.starts.tobytes()
        assert all(np.array_equal(some[name], whole[name]) for name in fields), fields


@pytest.mark.parametrize("call", CALLS)
def test_out_is_reused(call):
    descs = GRID[:2].ravel()
    out = call(descs).rows
    spare = out[-1].item()
    result = call(descs[3::-1], out=out)
    same(result, call(descs[3::-1]))
    assert result.rows.base is out
    assert out[-1].item() == spare
    with pytest.raises(ValueError, match=f"out has 3 rows, but the result needs {len(out)}"):
        call(descs, out=out[:3])
    with pytest.raises(ValueError, match="contiguous"):
        call(descs[0], out=out[::2])
    with pytest.raises(TypeError, match="dtype"):
        call(descs, out=out, fields=out.dtype.names[0])
    with pytest.raises(ValueError, match="no field 'bytes'"):
        call(descs, fields=["bytes"])


@pytest.mark.parametrize("call", CALLS)
def test_out_is_untouched_when_the_call_raises(call):
    descs = fp.texture2d([8] * 3000 + [0], 8, "R8_UNORM")
    out = call(descs[:-1]).rows
    out.view(np.uint8)[:] = 0xAB
    with pytest.raises(fp.InvalidDescriptorError):
        call(descs, out=out)
    with pytest.raises(ValueError, match="but the result needs"):
        call(descs[:-1], out=out[:-1])
    assert (out.view(np.uint8) == 0xAB).all()


@pytest.mark.parametrize("fields", [None, "offset", ["array_slice", "offset", "depth"]])
@pytest.mark.parametrize("base_offset", [0, 5, 2**62 + 1])
@pytest.mark.parametrize(
    "desc",
    [
        fp.texture2d(100, 60, "BC7_UNORM", array_size=6),
        fp.texture2d(3, 3, "R8_UNORM", array_size=2048, mip_levels=1),
        fp.texture2d(16384, 16384, "R32G32B32A32_FLOAT", array_size=3),
        fp.texture3d(100, 60, 33, "BC1_UNORM"),
        fp.texture3d(2, 3, 2048, "R8_UNORM"),
        fp.texture3d(2048, 2048, 2048, "R32G32B32A32_FLOAT", mip_levels=2),
    ],
    ids=["cube", "most slices", "most mips", "volume", "deep volume", "huge volume"],
)
def test_a_whole_texture_has_the_rows_of_its_two_ranges(desc, base_offset, fields):
    """A whole texture and a range of one are written by different loops."""
    whole = fp.copyable_footprints(desc, base_offset=base_offset, fields=fields)
    second_offset = fp.copyable_footprints(desc, 0, 2)["offset"].item(1)
    counts = [1, len(whole.rows) - 1]
    offsets = [base_offset, base_offset + second_offset]
    ranges = fp.copyable_footprints(desc, [0, 1], counts, offsets, fields=fields)
    assert whole.rows.tolist() == ranges.rows.tolist()
    assert whole.total_bytes.item() == second_offset + ranges.total_bytes.item(1)


def test_analyze_arrow_takes_fields():
    table = fp.analyze_arrow({"dimension": ["BUFFER"], "width": [10]}, fields=["texel_bytes"])
    assert table.to_pylist() == [{"dimension": "BUFFER", "width": 10, "texel_bytes": 10}]
    again = fp.analyze_arrow(fp.analyze_arrow(fp.to_table(fp.buffer([10]))), fields=["tile_count"])
    assert sorted(again.column_names[-len(fp.SUMMARY) :]) == sorted(fp.SUMMARY.names)
    assert fp.analyze_arrow(table, fields="valid").column_names[-2:] == ["texel_bytes", "valid"]


def test_a_lazy_frame_is_told_to_collect():
    with pytest.raises(TypeError, match=r"LazyFrame.*\.collect\(\)"):
        fp.analyze(pl.LazyFrame({"width": [1]}))


@pytest.mark.parametrize("call", [*CALLS, fp.region_tiles])
def test_sum_adds_each_descriptors_rows(call):
    result = call(GRID, on_invalid="zero")
    for field in result.rows.dtype.names:
        totals = result.sum(field)
        assert (totals.dtype, totals.shape) == (np.int64, GRID.shape)
        assert totals.ravel().tolist() == [sum(rows[field].tolist()) for rows in result]


def test_sum_of_no_rows_one_descriptor_and_a_selection():
    chains = fp.mip_chains(fp.texture2d([0, 4, 0, 0, 2, 0], 1, "R8_UNORM"), on_invalid="zero")
    assert chains.sum("texel_bytes").tolist() == [0, 7, 0, 0, 3, 0]
    assert chains[[4, 0, 1]].sum("texel_bytes").tolist() == [3, 0, 7]
    assert chains[2:4].sum("texel_bytes").tolist() == [0, 0]
    assert chains[:0].sum("texel_bytes").shape == (0,)
    assert fp.mip_chains(fp.buffer(9)).sum("texel_bytes").tolist() == 9
    with pytest.raises(ValueError, match="no field 'bytes'; they have width"):
        chains.sum("bytes")


def test_sum_on_several_threads():
    descs = fp.texture2d(np.arange(100_000) % 999, 64, "R8_UNORM")
    totals = fp.mip_chains(descs, on_invalid="zero").sum("texel_bytes")
    assert np.array_equal(totals, fp.analyze(descs, on_invalid="zero")["texel_bytes"])


def test_sum_is_exact_or_raises():
    def sum_of(cells, dtype, end=2):
        rows = np.array([(cell,) for cell in cells], [("x", dtype)])
        return fp.Ragged(rows, np.array([0, end]), np.array([True])).sum("x").item()

    assert sum_of([2**62, 2**62 - 1], "i8") == 2**63 - 1
    assert sum_of([2**31 - 1, 2**31 - 1], "i4") == 2**32 - 2
    assert sum_of([2**32 - 1, 1], "u4") == 2**32
    assert sum_of([-5, 2], "i4") == -3
    with pytest.raises(OverflowError, match="total of x is too large"):
        sum_of([2**62, 2**62], "i8")
    with pytest.raises(ValueError, match="outside the rows"):
        sum_of([1, 2], "i8", end=3)
