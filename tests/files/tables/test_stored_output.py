"""What earlier versions wrote still opens whole, and never stands in for fresh results."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import d3dfootprint as fp
from outside import ROOT
from texture_files import ktx2

STORED = Path(__file__).parents[1] / "version-1"
STORED_0_2 = STORED.with_name("version-0.2.0")
STORED_0_3 = STORED.with_name("version-0.3.0")
PROBLEMS_KEY = b"d3dfootprint.unreadable"


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "npy"])
def test_the_output_of_analyze_opens_whole(suffix, cli):
    given, stored = fp.load(STORED / "input.csv"), fp.load(STORED / f"analyzed.{suffix}")
    assert (stored.problems, stored.names.tolist()) == ([], given.names.tolist())
    np.testing.assert_array_equal(stored.descs, given.descs)
    assert stored.columns["team"].tolist() == given.columns["team"].tolist()
    assert stored.columns["texel_bytes"][0] == 5488
    fresh = cli("analyze", STORED / "input.csv")[1]
    assert cli("analyze", STORED / f"analyzed.{suffix}")[1] == fresh


def test_a_baseline_of_a_folder_still_matches_it(cli):
    folder = ROOT / "examples/content"
    changes = json.loads(cli("diff", STORED / "content.csv", folder, "--json")[1])
    assert (changes["old"], changes["growth_bytes"]) == (changes["new"], 0)


def keys_of(document, path=()):
    """Every key, with the type of its value."""
    if isinstance(document, list):
        return set().union(*(keys_of(item, path) for item in document))
    if isinstance(document, dict):
        return set().union(*(keys_of(value, (*path, key)) for key, value in document.items()))
    return {(path, type(document))}


def test_json_keeps_its_keys(cli, tmp_path):
    table = STORED / "input.csv"
    cli("pack", ROOT / "examples/content/ui/cursor.dds", "-o", tmp_path / "out")
    options = ["--json", "--budget", "8GiB", "--max-size", 1024, "--by", "team"]
    fresh = {
        "report": cli("report", table, *options)[1],
        "diff": cli("diff", table, ROOT / "examples/level.csv", "--json", "--max-growth", "1%")[1],
        "manifest": (tmp_path / "out.json").read_text(),
    }
    fresh = {name: json.loads(text) for name, text in fresh.items()}
    old = {name: json.loads((STORED / f"{name}.json").read_text("utf-8")) for name in fresh}
    # Which rows grow or shrink depends on the heap estimate, and those of `added` have their keys.
    old["diff"] |= {"grew": [], "shrank": []}
    assert keys_of(old) <= keys_of(fresh)
    assert old["report"]["resources"] == fresh["report"]["resources"]
    assert old["report"]["totals"]["texel_bytes"] == fresh["report"]["totals"]["texel_bytes"]
    assert old["manifest"].items() <= fresh["manifest"].items()


def test_output_with_other_result_columns_is_still_ours(cli, tmp_path):
    frame = pd.read_csv(STORED / "analyzed.csv").drop(columns=["tile_depth", "valid"])
    frame.assign(msaa=8, is_cube=True).to_csv(tmp_path / "t.csv", index=False)
    catalog, given = fp.load(tmp_path / "t.csv"), fp.load(STORED / "input.csv")
    assert catalog.names.tolist() == given.names.tolist()
    np.testing.assert_array_equal(catalog.descs, given.descs)
    np.testing.assert_array_equal(fp.as_descs(pd.read_csv(tmp_path / "t.csv")), given.descs)
    assert "input_" not in cli("analyze", tmp_path / "t.csv")[1]


def test_stored_results_are_worked_out_again(cli, tmp_path):
    frame = pd.read_parquet(STORED / "analyzed.parquet")
    frame.assign(min_alignment=7).to_parquet(tmp_path / "t.parquet")
    report = json.loads(cli("report", tmp_path / "t.parquet", "--by", "min_alignment", "--json")[1])
    assert {group["key"] for group in report["by"]["min_alignment"]} == {"4096", "65536", "4194304"}


def test_a_baselines_transcoded_rows_follow_the_target(cli, tmp_path):
    (folder := tmp_path / "art").mkdir()
    for name, model, srgb in [("colour", 163, True), ("hdr", 168, False), ("linear", 166, False)]:
        data = ktx2(0, 1024, 1024, [bytes(16)], model=model, srgb=srgb)
        (folder / f"{name}.ktx2").write_bytes(data)
    cli("analyze", folder, "-o", baseline := tmp_path / "old.csv")
    formats = fp.load(baseline, transcode_target="RGBA8").descs["format"]
    assert fp.Format.names(formats).tolist() == [
        "R8G8B8A8_UNORM_SRGB",
        "BC6H_UF16",
        "R8G8B8A8_UNORM",
    ]
    assert cli("diff", baseline, folder, "--transcode-target", "RGBA8", "--max-growth", 0)[0] == 0


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "npy"])
def test_the_output_of_version_0_2_0_opens_whole(suffix):
    stored = fp.load(STORED_0_2 / f"analyzed.{suffix}")
    plain = pd.read_parquet(STORED_0_2 / "analyzed.parquet")
    assert (stored.problems, stored.names.tolist()) == ([], plain["name"].tolist())
    sizes = fp.analyze(stored, on_invalid="zero")["copyable_bytes"]
    assert sizes.tolist() == plain["copyable_bytes"].tolist()


def test_a_baseline_of_version_0_2_0_keeps_its_problems():
    rows, whole = fp.load(STORED_0_2 / "baseline.csv"), fp.load(STORED_0_2 / "baseline.parquet")
    recorded = json.loads(pq.read_metadata(STORED_0_2 / "baseline.parquet").metadata[PROBLEMS_KEY])
    assert (rows.names.tolist(), rows.problems) == (whole.names.tolist(), [])
    assert whole.problems == [fp.Problem(*each) for each in recorded["problems"]] != []


def test_json_keeps_the_keys_of_version_0_2_0():
    table = STORED / "input.csv"
    for name, result in {"report": fp.report(table), "diff": fp.diff(table, table)}.items():
        assert (
            json.loads((STORED_0_2 / f"{name}.json").read_bytes()).keys() <= result.to_dict().keys()
        )


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "npy"])
def test_a_baseline_of_version_0_3_0_opens_whole(suffix):
    stored = fp.load(STORED_0_3 / f"baseline.{suffix}")
    plain = pd.read_parquet(STORED_0_3 / "baseline.parquet")
    assert len(stored) == 12
    assert stored.names.tolist() == plain["name"].tolist()
    assert fp.analyze(stored)["copyable_bytes"].tolist() == plain["copyable_bytes"].tolist()
    links = dict(zip(stored.names, stored.columns["other_names"], strict=True))
    assert links["ui/cursor.dds"] == "props/shared/cursor.dds"

    report = json.loads((STORED_0_3 / "report.json").read_bytes())
    (problem,) = stored.problems
    assert [problem] == [fp.Problem(**each) for each in report["problems"]]
    assert (problem.kind, problem.has_unknown_names) == ("recorded", False)
    totals = fp.report(stored).to_dict()["totals"]
    assert totals["texel_bytes"] == report["totals"]["texel_bytes"]


def test_the_limits_of_version_0_3_0_still_apply(cli):
    baseline = STORED_0_3 / "baseline.csv"
    config = ["--config", STORED_0_3 / "textures.toml", "--json"]
    report = json.loads(cli("report", baseline, *config)[1])
    assert [each["budget_bytes"] for each in report["budgets"]] == [2 << 30, 64 << 20]


@pytest.mark.parametrize("name", ["report", "diff"])
def test_json_keeps_the_keys_of_version_0_3_0(name):
    baseline = STORED_0_3 / "baseline.csv"
    textures = STORED / "content.csv"
    fresh = fp.report(baseline) if name == "report" else fp.diff(textures, textures)
    assert json.loads((STORED_0_3 / f"{name}.json").read_bytes()).keys() <= fresh.to_dict().keys()


def test_calculations_that_version_0_3_0_pickled_open_with_their_values():
    stored = pickle.loads((STORED_0_3 / "calculations.pickle").read_bytes())
    descs = fp.texture2d([64, 300], [64, 200], "R8G8B8A8_UNORM", mip_levels=0)
    assert stored["device"] == fp.Device("12_2", gpu="amd-rdna3")

    footprints = stored["footprints"]
    assert footprints.total_bytes.tolist() == [32_260, 371_204]
    np.testing.assert_array_equal(footprints.rows, fp.copyable_footprints(descs).rows)
    assert footprints[1]["width"].tolist() == [300, 150, 75, 37, 18, 9, 4, 2, 1]
    assert footprints.to_arrow().value_lengths().to_pylist() == [7, 9]

    tilings = stored["tilings"]
    assert tilings.shape == (2,)
    assert tilings[1][0].tolist() == (3, 2, 1, 0)
    assert tilings.tail_start_tile.tolist() == [0, 6]
    assert tilings.tail_tiles.tolist() == [1, 2]

    heap = stored["heap"]
    assert heap.offsets.tolist() == [0, 65_536]
    assert (heap.size, heap.alignment, heap.is_exact) == (458_752, 65_536, False)

    error = stored["error"]
    assert isinstance(error, fp.InvalidDescriptorError)
    assert error.indices.tolist() == [0]
    assert error.reasons == ["width is 0, but must be at least 1"]
    assert str(error).startswith("1 of 1 row is bad")


def test_the_stored_keys_keep_their_spelling(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/a.dds").write_bytes(b"")
    (tmp_path / "art/b.pak").write_bytes(b"data")
    saved = tmp_path / "saved.parquet"
    fp.export(tmp_path / "art", saved)
    stored = json.loads(pq.read_metadata(saved).metadata[PROBLEMS_KEY])
    assert stored.keys() == {"problems", "hides_names", "hiding"}
    assert (stored["hides_names"], stored["hiding"]) == (True, [1])

    problems = fp.load(saved).problems
    assert [problem.has_unknown_names for problem in problems] == [False, True]
    assert [problem.hides_names for problem in problems] == [False, True]
