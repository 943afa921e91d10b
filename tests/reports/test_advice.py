"""Following a report's advice passes the gate, and saves what the report said."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.reports import Table, bytes_text
from named_rows import textures

SIDES = st.sampled_from([1, 30, 256, 257, 263, 512, 1000, 1080, 1920, 2048, 4096, 32768])
TEXTURES = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["ui/a", "ui/b", "world/a"]),
        "width": SIDES,
        "height": SIDES,
        "format": st.sampled_from(["RGBA8", "BC1", "BC7", "NV12"]),
        "mips": st.sampled_from([0, 1, 3]),
        "pixels": st.sampled_from(["assumed", "stored"]),
    }
)
ASSUMPTIONS = [None, "ui:format=BC7_UNORM", "ui:max_size=600,mips=0", "ui:width=3000,mips=2"]


@given(
    st.lists(TEXTURES, min_size=1, max_size=8),
    st.sampled_from(ASSUMPTIONS),
    st.sampled_from([None, 1000]),
)
def test_each_size_cap_is_what_max_size_gives(tmp_path_factory, rows, assume, max_size):
    path = tmp_path_factory.getbasetemp() / "capped.csv"
    rows = [rows[0] | {"name": "ui/first"}, *rows]
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    path.write_text("\n".join(",".join(map(str, line)) for line in lines))

    report = fp.report(path, assume=assume, max_size=max_size)
    expected = []
    for cap in (256, 512) if max_size else (256, 512, 1024, 2048, 4096, 8192, 16384, 32768):
        totals = fp.report(path, assume=assume, max_size=cap).totals
        if totals["texel_bytes"] != report.totals["texel_bytes"]:
            expected.append({"max_size": cap, **totals})
    assert report.size_caps == report.to_dict()["size_caps"] == expected


def test_size_caps_add_up_the_parts_of_a_source(tmp_path):
    for side in (512, 2048):
        fp.export(textures(*[("a", side, side, "BC1", 0)] * 3), tmp_path / f"{side}.parquet")
    caps = fp.report(tmp_path).size_caps
    assert caps == [
        {"max_size": cap, **fp.report(tmp_path, max_size=cap).totals} for cap in (256, 512, 1024)
    ]


def test_size_caps_of_many_different_textures():
    sides = np.random.default_rng(0).integers(1, 3000, (2, 70_000))
    descs = fp.texture2d(*sides, "RGBA8", mip_levels=0)
    assert fp.report(descs).size_caps == [
        {"max_size": cap, **fp.report(descs, max_size=cap).totals} for cap in (256, 512, 1024, 2048)
    ]


def test_size_caps_of_textures_that_shrink_only_part_of_the_way():
    random = np.random.default_rng(0)
    sides = 4 * random.integers(1, 700, (2, 70_000))
    descs = fp.texture2d(*sides, "BC1", mip_levels=random.integers(0, 2, 70_000))
    assert fp.report(descs).size_caps == [
        {"max_size": cap, **fp.report(descs, max_size=cap).totals} for cap in (256, 512, 1024, 2048)
    ]


def test_a_cap_halves_a_source_image_that_has_no_mips(tmp_path):
    table = tmp_path / "images.csv"
    table.write_text("name,width,height,format,mips,pixels\na.png,512,512,RGBA8,1,assumed\n")
    (cap,) = fp.report(table).size_caps
    assert (cap["max_size"], cap["texel_bytes"]) == (256, 256 * 256 * 4)


def test_no_cap_is_listed_if_none_would_help():
    assert fp.report(textures(("flat", 4096, 4096, "BC1", 1))).size_caps == []
    assert fp.report(fp.buffer(np.array([2**20]))).size_caps == []


@pytest.mark.parametrize("measure", ["heap", "min-heap", "upload", "texels"])
def test_the_view_leads_with_the_budgeted_total_and_shows_it_under_each_cap(measure):
    rows = textures(("a", 1024, 1024, "BC1", 0), *[("icon", 16, 16, "BC1", 1)] * 40)

    def used_bytes(**options):
        report = fp.report(rows, measure=measure, budget=1, gpu="nvidia", **options)
        return report.budgets[0]["used_bytes"]

    view = fp.report(rows, measure=measure, gpu="nvidia").view()
    assert view[0].rows[0][1] == bytes_text(used_bytes())
    (caps,) = (x for x in view if isinstance(x, Table) and x.titles[0] == "Longest side")
    assert [row[0] for row in caps.rows] == ["512", "256"]
    for cap, total, saved in caps.rows:
        capped_bytes = used_bytes(max_size=int(cap))
        assert (total, saved) == (bytes_text(capped_bytes), bytes_text(used_bytes() - capped_bytes))
    assert ("4KB" in str(view)) == (measure == "min-heap")


@given(st.integers(300, 3000), st.integers(300, 3000), st.sampled_from([0, 1]))
def test_the_bc_advice_is_valid_and_saves_what_it_says(width, height, mips):
    before = fp.report(textures(("a", width, height, "RGBA8", mips)))
    (advice,) = before.to_dict()["waste"]["uncompressed"]["largest"]
    sides = map(int, advice["bc_size"].split("x"))
    after = fp.report(textures(("a", *sides, advice["bc_format"], mips)))
    assert after.passed
    assert before.totals["heap_bytes"] - after.totals["heap_bytes"] == advice["saved_as_bc_bytes"]
    assert advice["bc_size"] in before.to_markdown()
