"""Random tables read alike from files and from memory, and no row is lost."""

import csv
import io
import json

import hypothesis
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import strategies as st

import d3dfootprint as fp

# For each title, its good cells and its bad ones. None is a blank.
CELLS = {
    "width": (["4", "64", "0x100", "8.0"], ["-1", "wide", None]),
    "height": (["4", "64"], ["1.5", None]),
    "format": (["BC1_UNORM", "RGBA8", "28", "PF_DXT5"], ["BC9", None]),
    "mips": (["0", "1"], ["70000", None]),
    "Mip Levels": ([None, None, "1"], ["x"]),
    "dimension": (["TEXTURE2D", "TEXTURE2D", None, "BUFFER", "TEXTURE1D", "TEXTURE3D"], ["cube"]),
    "depth": (["1", "1", None, "4"], ["-4"]),
    "ArrayLayers": (["1", None, "2", "6", "40000"], ["many"]),
    "depth_or_array_size": ([None, "6", "12", "1"], ["0.5"]),
    "faces": ([None, "1", "6"], ["six"]),
    "is_cube": (["false", "TRUE", None, "0"], ["2"]),
    "msaa": (["off", "4x", "0", "1", None], ["yes"]),
    "Desc.SampleDesc.Count": ([None, "1", "4"], ["?"]),
    "layout": ([None, "UNKNOWN"], ["tiled"]),
    "flags": ([None, "NONE", "ALLOW_RENDER_TARGET|4"], ["RT"]),
    "team": (["ui", None, 'a,"b"'], []),
}


REQUIRED = ["width", "height", "format", "mips"]


@st.composite
def tables(draw):
    titles = REQUIRED + draw(st.lists(st.sampled_from(list(CELLS)[4:]), max_size=5, unique=True))
    cells = {title: st.sampled_from(CELLS[title][0] * 4 + CELLS[title][1]) for title in titles}
    rows = draw(st.lists(st.fixed_dictionaries(cells), min_size=1, max_size=8))
    return [{"name": f"t{index}"} | row for index, row in enumerate(rows)]


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def without_blanks(row):
    return {key: cell for key, cell in row.items() if cell is not None or key in REQUIRED}


SAVERS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "json": lambda rows: json.dumps(rows).encode(),
    "jsonl": lambda rows: "\n".join(json.dumps(without_blanks(row)) for row in rows).encode(),
    "parquet": lambda rows: pd.DataFrame(rows).to_parquet(),
}


def bad_rows(table):
    try:
        fp.as_descs(table)
    except fp.InvalidDescriptorError as error:
        return error.indices.tolist()
    return []


@hypothesis.given(rows=tables())
def test_load_and_as_descs_agree_on_every_row(rows, tmp_path):
    bad = bad_rows(rows)
    assert bad == bad_rows(pd.DataFrame(rows)) == bad_rows(pa.Table.from_pylist(rows))
    assert bad == [index for index, row in enumerate(rows) if bad_rows(row)]
    good = [row for index, row in enumerate(rows) if index not in bad]
    for suffix, save in SAVERS.items():
        (path := tmp_path / f"t.{suffix}").write_bytes(save(rows))
        catalog = fp.load(path)
        assert [problem.name for problem in catalog.problems] == [f"t{index}" for index in bad]
        assert catalog.names.tolist() == [row["name"] for row in good]
        np.testing.assert_array_equal(catalog.descs, fp.as_descs(good))


@hypothesis.given(sections=st.lists(tables(), min_size=1, max_size=3), data=st.data())
def test_rows_counted_and_rows_named_are_the_rows_given(sections, data, tmp_path):
    lines, given = [], 0
    for rows in sections:
        dropped = data.draw(st.sampled_from([None, None, "mips", "height"]))
        kept = [{key: cell for key, cell in row.items() if key != dropped} for row in rows]
        header, *body = as_csv(kept).splitlines()
        lines += [*data.draw(st.sampled_from([[], ["", "Section"], ["Section,,,"]])), header]
        lines += [line + data.draw(st.sampled_from(["", "", "", ",x", ",,"])) for line in body]
        given += len(rows)
    document = {
        f"section {index}": data.draw(st.sampled_from([rows, {row["name"]: row for row in rows}]))
        for index, rows in enumerate(sections)
    }
    (tmp_path / "t.csv").write_text("\n".join(lines))
    (tmp_path / "t.json").write_text(json.dumps({"meta": {"version": 3}} | document))
    for name in ("t.csv", "t.json"):
        catalog = fp.load(tmp_path / name)
        assert len(catalog) + sum(problem.count for problem in catalog.problems) == given


def test_a_buffers_nulls_read_alike_from_parquet(tmp_path):
    frame = pd.DataFrame({"dimension": ["BUFFER", None], "width": [9, 8], "height": [None, 8]})
    frame = frame.assign(format=[None, "R8"], mips=[None, 0], layout=None, layers=[None, 2])
    frame.to_parquet(tmp_path / "t.parquet")
    expected = [fp.buffer(9), fp.texture2d(8, 8, "R8_UNORM", array_size=2)]
    assert list(fp.load(tmp_path / "t.parquet").descs) == list(fp.as_descs(frame)) == expected


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_nested_descriptors_read_alike(suffix, tmp_path):
    desc = {"Width": 8, "Height": 8, "Format": 28, "MipLevels": 1, "Flags": 1}
    rows = [{"Desc": desc | {"SampleDesc": samples}} for samples in ({"Count": 4}, None)]
    (path := tmp_path / f"t.{suffix}").write_bytes(SAVERS[suffix](rows))
    for descs in (fp.load(path).descs, fp.as_descs(rows), fp.as_descs(pd.DataFrame(rows))):
        assert descs[["width", "sample_count"]].tolist() == [(8, 4), (8, 1)]
