"""`analyze_columns`: its result, its `out`, and Arrow's use of it."""

import numpy as np
import pyarrow as pa
import pytest

import d3dfootprint as fp
from workloads import game

FIELDS = ["tile_count", "valid", "copyable_bytes"]


@pytest.mark.parametrize("shape", [(), (0,), (50,), (5, 10)])
def test_each_field_is_a_contiguous_array_in_the_inputs_shape(shape):
    descs = np.resize(game(50), shape)
    summary = fp.analyze(descs)
    columns = fp.analyze_columns(descs)
    assert tuple(columns) == fp.SUMMARY.names
    for name, column in columns.items():
        assert column.flags.c_contiguous
        np.testing.assert_array_equal(column, summary[name], strict=True)


def test_fields_come_in_the_order_asked_and_out_is_reused():
    descs = fp.texture2d([256, 512], 256, 28, mip_levels=1)
    out = fp.analyze_columns(descs, fields=FIELDS)
    assert list(out) == FIELDS
    tile_count = out["tile_count"]
    assert fp.analyze_columns(descs[::-1], fields=FIELDS[::-1], out=out) is out
    assert tile_count.tolist() == [8, 4]


def test_out_may_be_strided_or_be_an_input():
    widths = np.arange(1, 3000)
    table = {"width": widths, "height": 1, "format": "R16_UNORM", "mip_levels": 1}
    records = np.zeros(len(widths), fp.SUMMARY)
    out = {"texel_bytes": widths, "copyable_bytes": records["copyable_bytes"]}
    fp.analyze_columns(table, fields=out, out=out)
    assert widths.tolist() == records["copyable_bytes"].tolist() == list(range(2, 6000, 2))


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda out: list(out.values()), TypeError, "dict of arrays"),
        (lambda out: {"valid": out["valid"]}, ValueError, "keys"),
        (lambda out: out | {"texel_bytes": np.zeros(4, int)}, ValueError, "keys"),
        (lambda out: out | {"valid": np.zeros(4, int)}, TypeError, "'valid'.*bool"),
        (lambda out: out | {"valid": np.zeros(5, bool)}, ValueError, "'valid'.*shape"),
        (lambda out: out | {"valid": read_only(out["valid"])}, ValueError, "read-only"),
        (lambda out: out | {"tile_count": out["copyable_bytes"]}, ValueError, "overlaps"),
    ],
)
def test_an_unsuitable_out_is_refused(change, error, message):
    out = change(fp.analyze_columns(game(4), fields=FIELDS))
    with pytest.raises(error, match=message):
        fp.analyze_columns(game(4), fields=FIELDS, out=out)


def test_analyze_arrow_shares_the_columns_memory(monkeypatch):
    columns = fp.analyze_columns(game(100))
    monkeypatch.setattr("d3dfootprint.arrow.analyze_columns", lambda *_, **__: columns)
    table = fp.analyze_arrow(fp.to_table(game(100)))
    for name, column in columns.items():
        if table[name].type != pa.bool_():
            assert table[name].chunk(0).buffers()[1].address == column.ctypes.data
