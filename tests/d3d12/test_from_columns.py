"""Columns of any type and memory layout give what the same descriptors give as records."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.device import GPUS
from samples import mixed_descs
from workloads import game, scattered

INTEGERS = [np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)]
REQUIRED = ["width", "height", "format", "mip_levels"]
OPTIONAL = [name for name in fp.RESOURCE_DESC1.names if name not in REQUIRED]
DEFAULTS = {"dimension": fp.Dimension.TEXTURE2D, "depth_or_array_size": 1, "sample_count": 1}
# Narrowing any of these to 16 bits could make a cell look like a usual value.
WRAPS = [0, 256, -256, 2**15, 2**16, -(2**16), 2**32, -(2**32), 2**48, 2**63]
FIELD_CHOICES = [
    None,
    ["copyable_bytes"],
    ["valid", "subresource_count"],
    ["texel_bytes", "copyable_bytes", "allocation_bytes"],
    ["tile_count"],
]


def damaged_cells(values, dtype, share, rng):
    """Give the values as that type, with a share of them changed to values near some limit."""
    cells = values.astype(dtype)
    for row in np.flatnonzero(rng.random(len(cells)) < share):
        wrapped = int(values[row]) + WRAPS[rng.integers(len(WRAPS))]
        cells[row] = np.uint64(wrapped % 2**64).astype(dtype)
    return cells


def as_records(table, count):
    """Make records with numpy alone. A row with a bad cell is all zeros, which is invalid."""
    records = np.zeros(count, fp.RESOURCE_DESC1)
    is_bad = np.zeros(count, bool)
    for name, cells in (DEFAULTS | table).items():
        cells = np.broadcast_to(cells, count)
        is_bad |= (cells < 0) | (cells > np.iinfo(records.dtype[name]).max)
        records[name] = cells
    if "layout" not in table:
        records["layout"] = records["dimension"] == fp.Dimension.BUFFER
    records[is_bad] = 0
    return records


@st.composite
def tables(draw):
    seed = draw(st.integers(0, 2**16))
    rng = np.random.default_rng(seed)
    count = draw(st.sampled_from([1, 7, 8, 17, 100, 1023, 1025, 2500]))
    descs = draw(st.sampled_from([game, scattered, mixed_descs]))(2500, seed)[:count]
    share = draw(st.sampled_from([0, 0.002, 0.05]))
    table = {}
    for name in [*REQUIRED, *draw(st.lists(st.sampled_from(OPTIONAL), unique=True))]:
        if name != "width" and rng.random() < 0.2:
            table[name] = int(descs[name][0])
        else:
            table[name] = damaged_cells(descs[name], draw(st.sampled_from(INTEGERS)), share, rng)
    return table


@given(tables(), st.sampled_from(FIELD_CHOICES), st.sampled_from(GPUS))
def test_columns_of_every_integer_type_give_what_records_give(table, fields, gpu):
    records = as_records(table, len(table["width"]))
    options = {"fields": fields, "device": fp.Device(gpu=gpu), "on_invalid": "zero"}
    with fp.use_target("reference"):
        expected = fp.analyze(records, **options)
    for name in fp.available_targets():
        with fp.use_target(name):
            assert fp.analyze(table, **options).tobytes() == expected.tobytes(), name
            for descs in (table, records):
                for field, column in fp.analyze_columns(descs, **options).items():
                    np.testing.assert_array_equal(column, expected[field], f"{name}: {field}")


@given(tables())
def test_columns_raise_for_the_same_rows_as_records(table):
    valid = fp.analyze(as_records(table, len(table["width"])), on_invalid="zero")["valid"]
    for name in fp.available_targets():
        with fp.use_target(name):
            if valid.all():
                fp.analyze_columns(table, fields="copyable_bytes")
                continue
            with pytest.raises(fp.InvalidDescriptorError) as raised:
                fp.analyze_columns(table, fields="copyable_bytes")
            np.testing.assert_array_equal(raised.value.indices, np.flatnonzero(~valid))


@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_chunks_of_any_length_and_threads(dtype, target):
    descs = game(40_003)
    cuts = np.sort(np.random.default_rng(0).integers(0, len(descs), (len(descs.dtype), 90)))
    columns = {}
    for name, places in zip(descs.dtype.names, cuts, strict=True):
        columns[name] = pa.chunked_array(np.split(descs[name].astype(dtype), [0, *places]))
    assert fp.analyze(pa.table(columns), threads=2).tobytes() == fp.analyze(descs).tobytes()


@pytest.mark.parametrize(
    "shape", [(3, 1500), (1500, 3), (30, 1, 75, 2), (2, 2, 1125), (15, 3, 100), (3, 5, 4, 75)]
)
def test_columns_in_any_memory_layout(shape, target):
    descs = game(4500).reshape(shape)
    layouts = [np.asfortranarray, np.asarray, lambda cells: cells[::-1].copy()[::-1]]
    table = {name: layouts[at % 3](descs[name]) for at, name in enumerate(descs.dtype.names)}
    assert fp.analyze(table).tobytes() == fp.analyze(descs).tobytes()
    assert np.array_equal(fp.mip_chains(table).rows, fp.mip_chains(descs).rows)


def test_a_grid_of_broadcast_columns(target):
    grid = {
        "width": np.arange(4, 400, 4)[:, None, None],
        "height": np.arange(2, 50, 2, dtype=np.int16)[:, None],
        "format": np.array(["BC7_UNORM", "NV12", "R8_UNORM"]),
        "mip_levels": 1,
    }
    whole = {name: np.broadcast_to(cells, (99, 24, 3)).copy() for name, cells in grid.items()}
    expected = fp.analyze(fp.as_descs(whole), on_invalid="zero")
    assert fp.analyze(grid, on_invalid="zero").tobytes() == expected.tobytes()


@pytest.mark.parametrize("dtype", [*INTEGERS, np.float32, np.float64])
@pytest.mark.parametrize("axes", [(2, 1, 0), (0, 2, 1), (1, 2, 0)])
@pytest.mark.parametrize("odd_cell", [5, -1, 2**16 + 5])
def test_transposed_columns_keep_their_values(dtype, axes, odd_cell):
    widths = np.random.default_rng(0).integers(1, 128, (3, 70, 150))
    widths[2, 69, 149] = odd_cell
    widths = widths.astype(dtype).transpose(axes)[:, ::-1]
    results = []
    for cells in (widths, np.ascontiguousarray(widths)):
        table = {"dimension": "BUFFER", "width": cells}
        results.append(fp.analyze(table, fields="texel_bytes", on_invalid="zero"))
    np.testing.assert_array_equal(*results)


def test_long_stretches_of_plain_and_other_rows(target):
    buffers = fp.buffer(np.arange(1, 5000))
    descs = fp.as_descs([scattered(3000), buffers, scattered(70_000), buffers])
    table = {name: descs[name].copy() for name in descs.dtype.names}
    assert fp.analyze(table, threads=1).tobytes() == fp.analyze(descs).tobytes()
