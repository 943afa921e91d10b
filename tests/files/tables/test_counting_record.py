"""A baseline that was counted in another way is refused, since it could hide growth."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import d3dfootprint as fp
from texture_files import dx10_dds, ktx2, make_tree, saved_image

SUFFIXES = ["csv", "tsv", "json", "jsonl", "parquet", "npy"]
OLD_WITH_IMAGES = Path(__file__).parents[1] / "version-0.3.0"
ASSUME = "*.png:format=RGBA32F,mips=1"


@pytest.fixture(autouse=True)
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = saved_image("RGB", "PNG", (512, 512))
    make_tree(tmp_path, {"art/ui/a.png": image, "art/b.dds": dx10_dds(8, 8, "BC1_UNORM")})


def assert_refused(old, cause, new="art", **options):
    with pytest.raises(ValueError, match=f"{cause}.*write it again"):
        fp.diff(old, new, **options)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_records_its_assumptions(suffix, cli):
    saved = f"saved.{suffix}"
    fp.export("art", saved, assume=ASSUME)
    catalog = fp.load(saved)
    assert (catalog.names.tolist(), catalog.problems) == (["b.dds", "ui/a.png"], [])
    assert catalog.columns["counting_rules"].tolist() == [1, 1]

    status, _, errors = cli("diff", saved, "art", "--fail-on", "none")
    assert status == 2
    assert "*.png:format=R32G32B32A32_FLOAT" in errors
    assert_refused(saved, "assumptions", assume="*.png:format=BC1,mips=1")
    assert_refused(saved, "assumptions", assume="*.png:format=RGBA32F")
    assert_refused(catalog, "assumptions")
    assert fp.diff(saved, "art", assume=ASSUME).growth_bytes == 0
    assert fp.diff(catalog, "art", assume=ASSUME).growth_bytes == 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_baseline_with_no_assumptions_takes_those_of_the_run(suffix):
    fp.export("art", f"saved.{suffix}")
    assert fp.diff(f"saved.{suffix}", "art").growth_bytes == 0
    assert fp.diff(f"saved.{suffix}", "art", assume=ASSUME).growth_bytes == 0


@pytest.mark.parametrize(
    "assume",
    [
        ["*.PNG:mip_levels=1", "*.png:Format=DXGI_FORMAT_R32G32B32A32_FLOAT"],
        {"*.png": {"format": 2, "mips": 1}},
        [ASSUME, "b.dds:format=BC7"],
    ],
)
def test_the_run_may_spell_them_otherwise_or_have_more(assume):
    fp.export("art", "saved.csv", assume=ASSUME)
    assert fp.diff("saved.csv", "art", assume=assume).growth_bytes == 0


@pytest.mark.parametrize("assume", ['=é"|,x:flags=NONE', "ui:max_size=64", "ui:alignment=65536"])
def test_any_glob_and_field_is_recorded(assume, tmp_path):
    pd.DataFrame(
        {"name": ['=é"|,x', "ui/a"], "width": 128, "height": 128, "format": "BC1", "mips": 0}
    ).to_csv("t.csv", index=False)
    fp.export("t.csv", "saved.csv", assume=assume)
    assert_refused("saved.csv", "assumptions", new="t.csv")
    assert fp.diff("saved.csv", "t.csv", assume=assume).growth_bytes == 0


def test_the_record_follows_the_rows():
    fp.export("art", "saved.parquet", assume=ASSUME)
    fp.export("art", "plain.csv")
    assert_refused(pd.read_parquet("saved.parquet"), "assumptions")
    assert_refused(["plain.csv", "saved.parquet"], "assumptions")
    assert_refused(fp.load("art", "saved.parquet"), "assumptions")
    assert_refused(fp.scan("plain.csv", "saved.parquet"), "assumptions")
    assert_refused("art", "assumptions", new="saved.parquet")
    assert fp.diff("saved.parquet", "art", exclude="ui").growth_bytes == 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_analyzing_again_keeps_the_record_and_adds_to_it(suffix):
    fp.export("art", f"first.{suffix}", assume=ASSUME)
    fp.export(f"first.{suffix}", "second.csv", assume="*:max_size=64")
    assert_refused("second.csv", "assumptions", assume=ASSUME)
    assert_refused("second.csv", "assumptions", assume="*:max_size=64")
    assert fp.diff("second.csv", "art", assume=[ASSUME, "*:max_size=64"]).growth_bytes == 0
    fp.export("second.csv", "third.csv", assume="*:max_size=64")
    second = pd.read_csv("second.csv")["counting_assumptions"]
    assert pd.read_csv("third.csv")["counting_assumptions"].tolist() == second.tolist()


@pytest.mark.parametrize(
    ("column", "cell"),
    [("counting_rules", 2), ("counting_rules", "x"), ("counting_assumptions", '["cut sho')],
)
def test_another_version_or_a_damaged_record_is_refused(column, cell):
    fp.export("art", "saved.csv")
    pd.read_csv("saved.csv").assign(**{column: cell}).to_csv("edited.csv", index=False)
    assert_refused("edited.csv", column.removeprefix("counting_"))
    assert fp.report("edited.csv")


def test_a_baseline_that_pandas_saved_again_still_compares():
    fp.export("art", "saved.csv")
    pd.read_csv("saved.csv").astype({"counting_rules": float}).to_csv("edited.csv", index=False)
    assert fp.diff("edited.csv", "art").growth_bytes == 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_old_baseline_is_refused_only_for_its_source_images(suffix):
    old = OLD_WITH_IMAGES / f"baseline.{suffix}"
    assert_refused(old, "source images")
    assert_refused(fp.load(old), "source images")
    fp.export(old, "again.csv")
    assert_refused("again.csv", "source images")

    catalog = fp.load(old)
    textures = catalog[catalog.columns["pixels"] != "assumed"]
    assert fp.diff(textures, textures).growth_bytes == 0


def test_fresh_images_are_not_taken_for_those_of_an_old_baseline():
    mixed = fp.load("art", OLD_WITH_IMAGES.with_name("version-1") / "content.csv")
    assert fp.diff(mixed, mixed).growth_bytes == 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_baseline_of_only_problems_hides_nothing(suffix, tmp_path):
    make_tree(tmp_path, {"broken/ui/a.png": b""})
    fp.export("broken", f"saved.{suffix}", assume=ASSUME)
    assert len(fp.load(f"saved.{suffix}")) == 0
    assert fp.diff(f"saved.{suffix}", "art").growth_bytes == fp.report("art").totals["heap_bytes"]


def test_the_rows_of_problems_cause_no_note(tmp_path):
    make_tree(tmp_path, {"art/broken.dds": b""})
    fp.export("art", "saved.csv")
    assert fp.load("saved.csv").notes == []


def test_the_record_is_found_under_a_respelled_title():
    fp.export("art", "saved.csv", assume=ASSUME)
    frame = pd.read_csv("saved.csv").fillna({"counting_assumptions": " "})
    frame.rename(columns={"counting_assumptions": "Counting Assumptions"}).to_csv("edited.csv")
    assert_refused("edited.csv", "assumptions")
    assert fp.diff("edited.csv", "art", assume=ASSUME).growth_bytes == 0


TABLE = "name,width,height,format,mips,Cooked\nrock,1024,1024,BC1,,64\n"
FULL_CHAINS = {"values": {"mips": 0}}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_records_its_values(suffix, cli):
    saved = f"saved.{suffix}"
    Path("t.csv").write_text(TABLE)
    fp.export("t.csv", saved, **FULL_CHAINS)
    status, _, errors = cli("diff", saved, "t.csv", "--set", "mips=1", "--fail-on", "none")
    assert status == 2
    assert "mip_levels=0" in errors
    assert fp.diff(saved, "t.csv", values={"MipLevels": "0"}).growth_bytes == 0
    assert fp.diff(saved, saved).growth_bytes == 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"values": {"mips": 0}}, {"values": {"mips": 1}}),
        ({"values": {"mips": 1, "layers": 4}}, {"values": {"mips": 1}}),
        ({"values": {"mips": 1, "alignment": 4096}}, {"values": {"mips": 1}}),
        ({"columns": {"width": "Cooked"}, **FULL_CHAINS}, FULL_CHAINS),
    ],
)
def test_other_reading_options_are_refused_either_way_round(first, second):
    Path("t.csv").write_text(TABLE)
    for written, compared in [(first, second), (second, first)]:
        fp.export("t.csv", "saved.csv", **written)
        fp.export("t.csv", "other.csv", **compared)
        assert_refused("saved.csv", "options", new="t.csv", **compared)
        assert_refused("saved.csv", "options", new="other.csv")
        assert_refused("saved.csv", "options", new=fp.load("t.csv", **compared))
        assert_refused(fp.load("t.csv", **compared), "options", new="saved.csv")
        assert fp.diff("saved.csv", "t.csv", **written).growth_bytes == 0
        assert fp.diff("saved.csv", fp.load("t.csv", **written)).growth_bytes == 0


def test_other_json_rows_are_refused():
    row = '[{"width": 512, "height": 512, "format": "BC1", "mips": 1}]'
    Path("t.json").write_text(f'{{"a": {row}, "b": {row}}}')
    for rows in [(), ("a", "b")]:
        fp.export("t.json", "saved.csv", rows=rows)
        assert_refused("saved.csv", "options", new="t.json", rows="a")
        assert fp.diff("saved.csv", "t.json", rows=rows[::-1]).growth_bytes == 0


def test_a_catalog_and_a_second_analysis_keep_the_options():
    Path("t.csv").write_text(TABLE)
    fp.export(fp.load("t.csv", "art", **FULL_CHAINS), "first.csv")
    cells = pd.read_csv("first.csv")["counting_assumptions"].fillna("")
    assert cells.tolist() == ['["--set mip_levels=0"]', "", ""]
    fp.export("first.csv", "second.parquet")
    assert_refused("second.parquet", "options", new="t.csv", values={"mips": 1})


def test_an_option_that_only_one_side_needs_is_no_obstacle():
    Path("blank.csv").write_text(TABLE)
    Path("whole.csv").write_text(TABLE.replace(",,", ",0,"))
    Path("renamed.csv").write_text(TABLE.replace(",,", ",0,").replace("width", "SizeX"))
    fp.export("whole.csv", "saved.csv")
    assert fp.diff("saved.csv", "blank.csv", **FULL_CHAINS).growth_bytes == 0
    assert fp.diff("saved.csv", "renamed.csv", columns={"width": "SizeX"}).growth_bytes == 0
    fp.export("blank.csv", "saved.csv", **FULL_CHAINS)
    assert fp.diff("saved.csv", "whole.csv", **FULL_CHAINS).growth_bytes == 0
    fp.export("art", "saved.csv")
    assert fp.diff("saved.csv", ["art", "blank.csv"], values={"mips": 0, "layers": 2}).added


def test_another_transcode_target_is_undone_or_refused(tmp_path):
    make_tree(tmp_path, {"basis/a.ktx2": ktx2(0, 64, 64, [bytes(16)], model=166)})
    fp.export("basis", "saved.parquet", transcode_target="RGBA8")
    assert fp.diff("saved.parquet", "basis").growth_bytes == 0
    frame = pd.read_parquet("saved.parquet")
    assert_refused(frame, "transcoded", new="basis")
    assert fp.diff(frame, "basis", transcode_target="RGBA8").growth_bytes == 0

    fp.export("basis", "saved.csv", transcode_target="BC6H_UF16")
    assert_refused("saved.csv", "options", new="basis", transcode_target="BC1")
    assert fp.diff("saved.csv", "basis", transcode_target="BC6H_UF16").growth_bytes == 0


def test_a_recorded_max_size_cannot_be_raised_by_a_later_one():
    low_then_high = ["*:max_size=64", "*:max_size=256"]
    fp.export("art", "saved.csv", assume="*:max_size=64")
    assert_refused("saved.csv", "max_size", assume=low_then_high)
    assert fp.diff("saved.csv", "art", assume=low_then_high[::-1]).growth_bytes == 0
    fp.export("art", "saved.csv", assume=low_then_high)
    assert fp.diff("saved.csv", "art", assume=low_then_high).growth_bytes == 0


def test_fresh_results_of_analyze_arrow_are_no_old_baseline():
    catalog = fp.load("art")
    for fresh in [fp.analyze_arrow(catalog), fp.analyze_arrow(fp.to_table(catalog))]:
        assert fp.diff(fresh, "art").growth_bytes == 0
        pq.write_table(fresh, "fresh.parquet")
        assert fp.diff("fresh.parquet", "art").growth_bytes == 0
        assert fp.diff(fp.load("fresh.parquet"), "art").growth_bytes == 0
        fp.export(fresh, "saved.csv")
        assert fp.diff("saved.csv", "art").growth_bytes == 0

    old = fp.load(OLD_WITH_IMAGES / "baseline.csv")
    assert_refused(fp.analyze_arrow(old), "source images")


def test_an_exclude_that_made_a_source_image_count_is_needed_again(tmp_path):
    make_tree(tmp_path, {"art/ui/a.dds": dx10_dds(512, 512, "BC1_UNORM")})
    fp.export("art", "saved.csv", exclude="*.dds")
    assert_refused("saved.csv", "options")
    assert fp.diff("saved.csv", "art", exclude="*.dds").growth_bytes == 0
    fp.export("art", "saved.csv", exclude="ui")
    assert fp.diff("saved.csv", "art").added["name"].to_pylist() == ["ui/a.dds"]
