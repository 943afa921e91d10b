"""Results as Arrow, in one process and in a cluster."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import d3dfootprint as fp
from workloads import game

COLUMNS = {"id": [1, 2], "width": [64, None], "height": [8, 8], "format": [28, 71], "mips": [1, 0]}


@pytest.mark.parametrize("make", [pa.record_batch, pa.table, pd.DataFrame, pl.DataFrame, dict])
def test_analyze_arrow_appends_the_results(make):
    result = fp.analyze_arrow(make(COLUMNS), on_invalid="zero")
    assert type(result) is (pa.RecordBatch if make is pa.record_batch else pa.Table)
    assert result.column_names == [*COLUMNS, *fp.SUMMARY.names]
    assert result["texel_bytes"].to_pylist() == [2048, 0]
    assert fp.analyze_arrow(result, on_invalid="zero").equals(result)
    with pytest.raises(fp.InvalidDescriptorError, match="row 1: width is missing"):
        fp.analyze_arrow(make(COLUMNS))


def test_it_maps_an_iterator_of_batches_as_spark_does():
    batch = pa.record_batch(COLUMNS)
    first, empty = fp.analyze_arrow(iter([batch[:1], batch[:0]]))
    assert (first["valid"].to_pylist(), empty.schema) == ([True], first.schema)
    assert not any(pa.types.is_unsigned_integer(kind) for kind in first.schema.types)


def test_results_go_into_dataframes_as_they_are():
    summary = fp.analyze(game(10))
    for frame in (pd.DataFrame(summary), pl.DataFrame(summary), fp.analyze_arrow(game(10))):
        np.testing.assert_array_equal(frame["tile_count"], summary["tile_count"])


def test_a_ragged_result_becomes_a_list_column():
    chains = fp.mip_chains(fp.texture2d([2, 0, 1], 1, "R8_UNORM"), on_invalid="zero")
    column = chains.to_arrow()
    column.validate(full=True)
    assert [mips and [mip["width"] for mip in mips] for mips in column.to_pylist()] == [
        [2, 1],
        None,
        [1],
    ]
    assert column.buffers()[1].address == chains.starts.ctypes.data
    assert pl.Series(column).list.len().to_list() == [2, None, 1]
    assert len(fp.tilings([]).to_arrow()) == 0


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_two_process_dask_cluster(tmp_path):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    descs = game(60_000)
    descs["width"][::1000] = 0
    frame = pd.DataFrame({name: descs[name] for name in descs.dtype.names})
    frame["format"] = fp.Format.names(descs["format"])
    dd.from_pandas(frame, npartitions=4).to_parquet(tmp_path / "in")

    def analyzed(part, **options):
        return fp.analyze_arrow(part, device=device, threads=1, **options).to_pandas()

    device = fp.Device("12_2")
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster),
    ):
        rows = dd.read_parquet(tmp_path / "in")
        meta = analyzed(rows.head(0))
        rows.map_partitions(analyzed, on_invalid="zero", meta=meta).to_parquet(tmp_path / "out")
        with pytest.raises(fp.InvalidDescriptorError, match="width is 0") as caught:
            rows.map_partitions(analyzed, meta=meta).compute()
    assert len(caught.value.indices) > 0
    found, expected = (
        pd.read_parquet(tmp_path / "out").sort_index(),
        analyzed(frame, on_invalid="zero"),
    )
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_names=False)


@pytest.mark.parametrize("make", [dict, pd.DataFrame])
@pytest.mark.parametrize("cell", ["wide", 2**70])
def test_analyze_arrow_takes_what_analyze_takes(make, cell):
    table = make({"width": [64, cell], "height": 8, "format": 28, "mips": 1})
    result = fp.analyze_arrow(table, on_invalid="zero")
    assert result["texel_bytes"].to_pylist() == [2048, 0]
    assert (result["width"][1].as_py(), result["height"].to_pylist()) == (str(cell), [8, 8])


@pytest.mark.parametrize("repeats", [1, 40], ids=["short", "long"])
@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()], ids=str)
@pytest.mark.parametrize("form", ["plain", "chunks", "dictionary"])
def test_short_and_long_columns_of_text_are_read_alike(repeats, kind, form):
    texts = []
    expected = []
    for number in range(1, repeats + 1):
        texts += [str(number), hex(number), None, " ", "x", "9" * 20]
        expected += [number, number, 0, 0, 0, 0]
    widths = pa.array(texts, kind)
    if form == "chunks":
        widths = pa.chunked_array([widths[:2], widths[:0], widths[2:]])
    if form == "dictionary":
        widths = widths.dictionary_encode()
    table = {"dimension": "BUFFER", "width": widths}
    assert fp.analyze(table, on_invalid="zero")["texel_bytes"].tolist() == expected
    messages = "row 2: width is missing\n  row 3: width is missing\n  row 4: width is 'x'"
    with pytest.raises(fp.InvalidDescriptorError, match=messages):
        fp.analyze(table)


@pytest.mark.parametrize(
    "wrap",
    [np.asarray, pd.Series, pd.Index, pd.array, pl.Series, pa.array, xr.DataArray],
    ids=["numpy", "Series", "Index", "pandas array", "Polars", "Arrow", "xarray"],
)
class TestColumnsOfAMapping:
    TEXTURE = {"height": 1, "format": "R8_UNORM", "mips": 1}  # noqa: RUF012

    def test_they_keep_their_types(self, wrap):
        times = np.array([1, 2], "datetime64[ns]")
        table = {**self.TEXTURE, "width": wrap(np.int16([4, 8])), "time": wrap(times)}
        result = fp.analyze_arrow(table)
        assert result["width"].type == pa.int16()
        assert result["time"].type == pa.timestamp("ns")
        assert result["time"].cast(pa.int64()).to_pylist() == [1, 2]

    def test_they_broadcast(self, wrap):
        widths = wrap(np.array([4, 8]))
        formats = wrap(np.array(["R8_UNORM"]))
        table = {**self.TEXTURE, "width": widths, "height": [[1], [3]], "format": formats}
        result = fp.analyze_arrow(table)
        assert result["width"].to_pylist() == [4, 8, 4, 8]
        assert result["format"].to_pylist() == ["R8_UNORM"] * 4
        assert result["texel_bytes"].to_pylist() == [4, 8, 12, 24]


def test_a_big_endian_column_stays_numbers():
    table = {"dimension": "BUFFER", "width": np.array([4, 8], ">i4")}
    assert fp.analyze_arrow(table)["width"].to_pylist() == [4, 8]


def test_a_blank_in_a_pandas_column_of_a_mapping_is_null():
    table = {"dimension": "BUFFER", "width": pd.Series([4, np.nan])}
    assert fp.analyze_arrow(table, on_invalid="zero")["width"].to_pylist() == [4, None]
