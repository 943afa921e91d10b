"""A baseline that was counted in another way is refused, since it could hide growth."""

from pathlib import Path

import pandas as pd
import pytest

import d3dfootprint as fp
from texture_files import dx10_dds, make_tree, saved_image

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
