"""`Catalog`, `scan`, `to_table` and `replace`."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from outside import ROOT
from workloads import game

PATHS = [ROOT / "examples/content", ROOT / "examples/level.csv"]


def test_every_calculation_takes_a_catalog():
    catalog = fp.load(*PATHS)
    for calculation in (fp.analyze, fp.as_descs, fp.validate, fp.drop_mips, fp.replace):
        np.testing.assert_array_equal(calculation(catalog), calculation(catalog.descs))
    for calculation in (fp.mip_chains, fp.copyable_footprints, fp.staging_layout):
        np.testing.assert_array_equal(calculation(catalog).rows, calculation(catalog.descs).rows)
    assert fp.allocation_info(catalog).size == fp.allocation_info(catalog.descs).size
    assert fp.analyze_arrow(catalog)["name"].to_pylist() == catalog.names.tolist()


@pytest.mark.parametrize("make_frame", [pd.DataFrame, pl.DataFrame])
def test_a_catalog_is_a_table(make_frame):
    catalog = fp.load(*PATHS)
    frame = make_frame(catalog)
    assert list(frame["name"]) == catalog.names.tolist()
    assert list(frame["format"]) == fp.Format.names(catalog.descs["format"]).tolist()
    np.testing.assert_array_equal(fp.as_descs(frame), catalog.descs)


def test_selecting():
    catalog = fp.load(*PATHS)
    frame = pd.DataFrame(catalog)
    ui = catalog[frame["team"] == "ui"]
    assert (len(ui), set(ui.columns["team"])) == (8, {"ui"})
    assert [len(catalog[rows]) for rows in (3, slice(2), [1, 2, 5], [])] == [1, 2, 3, 0]
    assert "ui/font" in ui._repr_html_()
    assert "0 resources" in catalog[[]]._repr_html_()
    with pytest.raises(IndexError):
        catalog[[True, False]]


def test_scan_is_load_in_pieces(tmp_path):
    np.save(tmp_path / "big.npy", game(300_000))
    (tmp_path / "broken.dds").write_bytes(b"")
    paths = [*PATHS, tmp_path / "big.npy", tmp_path / "broken.dds"]
    whole, pieces = fp.load(*paths), list(fp.scan(*paths))
    assert max(map(len, pieces)) < 150_000
    assert np.concatenate([each.names for each in pieces]).tolist() == whole.names.tolist()
    assert [problem for each in pieces for problem in each.problems] == whole.problems
    assert all(list(each.columns) == list(whole.columns) for each in pieces)
    with pytest.raises(FileNotFoundError):
        fp.scan(tmp_path / "absent")


def test_to_table_names_enums():
    descs = fp.texture2d([[30], [8]], 8, "BC1_UNORM", mip_levels=2)
    assert set(map(str, fp.to_table(descs).schema.types)) == {"string", "int64"}
    assert fp.to_table(fp.validate(descs))["rule"].to_pylist() == ["BC_SIZE_MULTIPLE"]
    footprints = fp.to_table(fp.copyable_footprints(descs, on_invalid="zero"))
    assert (
        footprints.select(["row", "format"]).to_pylist() == [{"row": 1, "format": "BC1_UNORM"}] * 2
    )
    assert fp.to_table(fp.allocation_info(fp.buffer([1, 1])))["offset"].to_pylist() == [0, 65536]
    with pytest.raises(TypeError, match="list"):
        fp.to_table([1])


def test_to_table_knows_direct3d_9():
    texture, lock = d3d9.resources("TEXTURE", "DXT1", 64, 64, pool="MANAGED"), d3d9.locks(level=99)
    assert fp.to_table(texture)["format"].to_pylist() == ["DXT1"]
    findings = d3d9.validate_locks(texture, lock)
    names = d3d9.Rule.names(findings["rule"]).tolist()
    assert fp.to_table(findings[findings["row"] == 0])["rule"].to_pylist() == names != []
    assert fp.to_table(d3d9.conversions(texture))["format"].to_pylist() == ["BC1_UNORM"]


def test_direct3d_9_keeps_its_names_wherever_it_goes(tmp_path):
    texture, lock = d3d9.resources("TEXTURE", "A8R8G8B8", 64, 64), d3d9.locks(level=99, flags=16)
    findings = d3d9.validate_locks(texture, lock)
    names = d3d9.Rule.names(findings["rule"]).tolist()
    np.save(tmp_path / "findings.npy", findings)
    for copy in (
        pickle.loads(pickle.dumps(findings)),
        np.concatenate([findings[:1], findings[1:]]),
        np.load(tmp_path / "findings.npy"),
        findings[["rule"]],
    ):
        assert fp.to_table(copy)["rule"].to_pylist() == names != []
    for make_frame in (pd.DataFrame, pl.DataFrame):
        assert list(make_frame(findings).columns) == list(fp.FINDING.names)
    assert fp.to_table(texture.reshape(1)[["format"]])["format"].to_pylist() == ["A8R8G8B8"]
    assert fp.to_table(lock.reshape(1)[["flags"]])["flags"].to_pylist() == ["READONLY"]
    replayed = d3d9.replay(texture, d3d9.events(["unlock"])).findings
    assert fp.to_table(replayed[["rule"]])["rule"].to_pylist() == replayed["rule"].tolist() != []


def test_replace():
    descs = fp.texture2d([30, 30, 1], [1, 30, 2**32 - 1], "RGBA8")
    before = descs.copy()
    changed = fp.replace(descs, [True, False, True], format="BC7", mips=[1, -1, 3], array_size=6)
    assert changed[["width", "height", "mip_levels", "depth_or_array_size"]].tolist() == [
        (32, 4, 1, 6),
        (30, 30, 0, 1),
        (4, 2**32 - 1, 3, 6),
    ]
    np.testing.assert_array_equal(descs, before)
    assert fp.replace(descs[1], format=["BC1", 28])["width"].tolist() == [32, 30]
    assert fp.replace(descs[1], format="BC1", width=9)["width"] == 12
    assert fp.replace(descs[::2], width=5)["width"].tolist() == [5, 5]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"mips": 70000}, fp.InvalidDescriptorError),
        ({"format": "BC9"}, fp.InvalidDescriptorError),
        ({"width": [1, 2, 3]}, ValueError),
        ({"where": [0, 1], "width": 1}, TypeError),
        ({"colour": 1}, TypeError),
        ({"mips": 1, "mip_levels": 2}, TypeError),
    ],
)
def test_replace_refuses(arguments, error):
    with pytest.raises(error):
        fp.replace(fp.buffer([1, 2]), **arguments)


def test_describe():
    odd = fp.texture2d(30, 30, "BC1_UNORM")
    described = fp.describe(odd, gpu="amd-rdna3")
    assert (described.passed, described.to_dict()["summary"]["resolved_mip_levels"]) == (False, 5)
    assert "for a device that allows it" in described._repr_html_()
    assert fp.describe(odd, unaligned_block_textures=True).passed
    assert fp.describe(fp.buffer(0), fail_on="none").to_dict()["summary"] is None
    with pytest.raises(ValueError, match="takes one"):
        fp.describe(fp.buffer([1, 2]))
    with pytest.raises(TypeError, match="give it to load"):
        fp.describe(odd, exclude="ui")


def test_a_row_is_indexed_by_title_or_position():
    first, *_ = catalog = fp.load(*PATHS)
    assert first["name"] == first[0] == catalog.names[0]
    assert dict(first) == fp.to_table(catalog).to_pylist()[0]


def test_a_longer_ranking_starts_with_the_shorter_one(tmp_path):
    rows = "".join(f"é,{64 << side},{1024 >> side},R8_UNORM,1\n" for side in [0, 1, 2, 3, 4] * 4)
    (table := tmp_path / "t.csv").write_text(f"name,width,height,format,mips\n{rows}", "utf-8")
    whole = fp.report(table, top=20, measure="texels").to_dict()["largest"]
    for top in range(1, 20):
        assert fp.report(table, top=top, measure="texels").to_dict()["largest"] == whole[:top]
