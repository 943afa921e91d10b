"""Budgets, growth limits, new faults and the comment."""

import dataclasses
import json
import pickle
import shutil

import markdown_it
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.content.files.globs import Globs
from named_rows import textures
from outside import ROOT
from texture_files import dx10_dds

CONTENT = ROOT / "examples/content"
MEASURED_GPUS = ["nvidia", "amd-rdna2", "amd-rdna3"]
TARGET = {"name": "scene", "width": 1920, "height": 1080, "format": "RGBA8", "mips": 1, "flags": 1}


def total(descs, field="allocation_bytes", gpu="nvidia"):
    return int(fp.analyze(descs, device=fp.Device(gpu=gpu))[field].sum())


def test_totals_are_side_by_side_and_tables_are_for_the_first_gpu():
    catalog = fp.load(ROOT / "examples/level.csv")
    expected = {gpu: total(catalog, gpu=gpu) for gpu in MEASURED_GPUS}
    assert fp.report(catalog).totals["heap_bytes_by_gpu"] == expected
    for options in ({"gpu": ["amd-rdna3", "nvidia"]}, {"device": fp.Device(gpu="amd-rdna3")}):
        report = fp.report(catalog, **options)
        assert report.totals["heap_bytes"] == expected["amd-rdna3"]
        assert sum(report.by["folder"]["heap_bytes"].to_pylist()) == expected["amd-rdna3"]


def test_a_limit_that_only_another_gpu_breaks_names_it():
    sizes = {gpu: total([TARGET], gpu=gpu) for gpu in MEASURED_GPUS}
    lowest = min(sizes.values())
    over = [gpu for gpu in sizes if sizes[gpu] > lowest]
    assert over
    report = fp.report([TARGET], budget=lowest)
    assert (report.budget["exceeded"], report.budgets[0]["exceeded_on"]) == (True, over)
    old = textures(("other", 4, 4, "BC1", 1))
    diff = fp.diff(old, [*old, TARGET], max_growth=lowest)
    assert diff.limit["exceeded_on"] == over
    for result in (report, diff):
        verdict = result.to_markdown().splitlines()[0]
        assert [gpu for gpu in sizes if gpu in verdict] == over
    assert fp.report([TARGET], budget=lowest, gpu=min(sizes, key=sizes.get)).passed


@pytest.mark.parametrize(
    ("measure", "field"),
    [
        ("heap", "allocation_bytes"),
        ("min-heap", "min_allocation_bytes"),
        ("upload", "copyable_bytes"),
        ("texels", "texel_bytes"),
    ],
)
def test_each_budget_is_judged_by_itself(measure, field):
    catalog = fp.load(CONTENT)
    ui = catalog[[name.startswith("ui/") for name in catalog.names]]
    size = max(total(ui, field, gpu) for gpu in MEASURED_GPUS)
    for glob in ("ui", "UI/*", str(CONTENT / "ui")):
        budgets = [f"{glob}={size - 1}", f"{glob}={size}", "1GiB"]
        report = fp.report(CONTENT, budget=budgets, measure=measure)
        assert [each["exceeded"] for each in report.budgets] == [True, False, False]
        assert (report.budget, bool(report)) == ({"budget_bytes": 2**30, "exceeded": True}, False)
    assert not fp.diff(CONTENT, CONTENT, budget={"ui": size - 1}, measure=measure).passed


def test_a_path_in_a_budget_works_with_several_folders():
    budget = {str(CONTENT / "ui"): "1GiB"}
    assert fp.report(CONTENT / "ui", CONTENT / "fx", budget=budget).budgets[0]["resources"] == 3


def test_a_path_excluded_from_a_catalog_leaves_the_baseline_too(tmp_path):
    fp.export(CONTENT, baseline := tmp_path / "old.csv")
    diff = fp.diff(baseline, fp.load(CONTENT), exclude=CONTENT / "ui")
    assert (diff.old["counted"], diff.new["counted"]) == (5, 5)


def test_upload_counts_a_wide_buffer_and_fails_on_what_has_no_footprint():
    wide = fp.buffer([5 * 2**30])
    assert fp.report(wide, budget="5GiB", measure="upload").passed
    assert not fp.report(wide, budget=5 * 2**30 - 1, measure="upload").passed
    opaque = fp.texture2d([8], 8, "420_OPAQUE")
    assert fp.report(opaque, budget="1GiB").passed
    assert fp.report(opaque, budget="1GiB", measure="upload").budgets[0]["left_out"] == 1
    assert not fp.diff(opaque, opaque, max_growth="1GiB", measure="upload").passed


def test_a_problem_that_may_cover_any_name_fails_every_budget(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "name,width,height,format,mips\nui/a,8,8,28,1\nx,y,8,8,28,1\n"
    )
    for source in (path, fp.load(path), fp.load(path)[:1]):
        assert fp.report(source, budget="ui=1GiB", fail_on="budget").failures == ["budget"]


@given(st.text("ab/*?[]!-^. É\\", max_size=7), st.lists(st.text("aAb/[]!-^. é\\\n", max_size=6)))
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_column_matches_as_single_names_do(glob, names):
    globs = Globs([glob]).within(".")
    assert globs.mask(pa.array(names, pa.string())).tolist() == list(map(globs.matches, names))


def test_only_new_faults_fail_a_diff():
    odd, good = ("odd", 30, 30, "BC1", 1), ("good", 32, 32, "BC1", 1)
    old = textures(odd, good)
    assert fp.diff(old, old, max_growth=0).passed
    for new in ([odd, ("good", 30, 30, "BC1", 1)], [odd, odd, good], [("odd", 30, 30, "BC1", 9)]):
        assert fp.diff(old, textures(*new)).failures == ["invalid"]
    (rule,) = fp.diff(old, textures(odd, ("new", 6, 6, "BC1", 1))).invalid
    assert (rule["names"], "6x6" in rule["fix"]) == (["new"], True)


@pytest.mark.parametrize("is_exported", [False, True])
def test_an_old_unreadable_file_fails_only_a_limit(tmp_path, tmp_path_factory, is_exported):
    (tmp_path / "a.dds").write_bytes(dx10_dds(8, 8, 71))
    (tmp_path / "broken.dds").write_bytes(b"")
    old = fp.load(tmp_path)
    if is_exported:
        fp.export(old, old := tmp_path_factory.mktemp("baseline") / "old.parquet")
    assert fp.diff(old, tmp_path).passed
    assert fp.diff(old, tmp_path, max_growth="1GiB").failures == ["budget"]
    assert fp.diff(old, tmp_path, max_growth=0, exclude="broken.dds").passed
    (tmp_path / "a.dds").write_bytes(b"")
    assert [problem.name for problem in fp.diff(old, tmp_path).problems] == ["a.dds"]


def test_what_an_export_could_not_read_is_no_saving(tmp_path):
    content, old, new = (tmp_path / name for name in ("Content", "old.parquet", "new.parquet"))
    shutil.copytree(CONTENT, content)
    fp.export(content, old)
    (content / "ui/cursor.dds").write_bytes(b"")
    fp.export(content, new)
    diff = fp.diff(old, new, max_growth=0)
    assert (diff.failures, diff.growth_bytes) == (["unreadable", "budget"], 0)
    assert fp.diff(old, new, max_growth=0, exclude="cursor.dds").passed
    for saved in (new, fp.load(new)):
        assert fp.report(saved, budget="1GiB").failures == ["unreadable", "budget"]
        assert fp.report(saved, budget="1GiB", exclude="cursor.dds").passed

    damaged = pq.read_table(old).replace_schema_metadata({"d3dfootprint.unreadable": "[1]"})
    pq.write_table(damaged, new)
    assert "damaged" in fp.diff(old, new).problems[0].message
    new.write_bytes(b"PAR1")
    with pytest.raises(ValueError, match="no resource could be read"):
        fp.diff(old, new)


def test_a_diff_says_why_and_totals_by_folder():
    old = textures(
        ("a/x/up", 512, 512, "BC1", 0), ("a/y/mips", 512, 512, 28, 1), ("b/t", 8, 8, 28, 1)
    )
    new = textures(
        ("a/x/up", 1024, 1024, 28, 0), ("a/y/mips", 512, 512, 28, 0), ("b/t", 16, 8, 28, 1)
    )
    diff = fp.diff(old, new, depth=1)
    assert fp.to_table(diff).select(["change", "reason"]).to_pylist() == [
        {"change": "grew", "reason": "512x512 BC1 to 1024x1024 RGBA8"},
        {"change": "grew", "reason": "512x512 RGBA8 with 1 mip to 512x512 RGBA8 with 10 mips"},
        {"change": "changed", "reason": "8x8 RGBA8 to 16x8 RGBA8"},
    ]
    growth = {row["key"]: row["growth_bytes"] for row in diff.by["folder"].to_pylist()}
    assert growth == {"a": total(new) - total(old), "b": 0}


@pytest.mark.parametrize(
    "name", ["a|b", "`x` ``y", "<img src=x>", "[a](http://x)", "**a**\n# b", "@team", r"a\|b", " x"]
)
def test_names_stay_text(name):
    old, new = (
        textures(("a", 8, 8, 28, 1)),
        textures((name, 30, 30, "BC1", 1), (f"{name}/b", 8, 8, 28, 1)),
    )
    for result in (fp.diff(old, new), fp.report(new, budget={name: 1})):
        comment = result.to_markdown()
        assert comment.startswith("**Failed")
        tokens = markdown_it.MarkdownIt("commonmark").enable("table").parse(comment)
        spans = [span for token in tokens for span in token.children or []]
        assert {span.type for span in spans} <= {
            "text",
            "code_inline",
            "strong_open",
            "strong_close",
        }
        codes = [span.content for span in spans if span.type == "code_inline"]
        assert codes.count(name.replace("\n", r"\n")) >= (1 if "\\" in name else 2)
        assert "<img" not in result._repr_html_()


def test_a_result_can_be_pickled_and_has_arrow_tables():
    report, diff = pickle.loads(pickle.dumps((fp.report(CONTENT), fp.diff([TARGET], CONTENT))))
    for table in (report.largest, report.by["format"], report.waste["nearest"], diff.grew):
        assert (type(table), table.schema.types[0]) == (pa.Table, pa.string())
    assert diff.added["old_heap_bytes"].null_count == len(diff.added) == 8
    assert dataclasses.asdict(report)["largest"] == report.largest


def test_the_json_form_is_plain():
    for result in (
        fp.report(CONTENT, assume="ui:mips=0"),
        fp.diff(CONTENT, [TARGET], max_growth=0),
    ):
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_changing_the_json_form_leaves_the_result_alone():
    def clear_all(value):
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                clear_all(each)
            value.clear()

    odd = textures(("odd", 30, 30, "BC1", 1))
    options = {"budget": 1, "assume": "*:flags=0"}
    for result in (fp.report(odd, max_size=8, **options), fp.diff(CONTENT, odd, **options)):
        before = json.dumps(result.to_dict())
        clear_all(result.to_dict())
        assert json.dumps(result.to_dict()) == before


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"budgett": 1}, TypeError, "there is no option 'budgett'"),
        ({"budget": -1}, ValueError, "is not a size"),
        ({"budget": "9" * 400}, ValueError, "is not a size"),
        ({"top": 0}, ValueError, "top is 0"),
        ({"fail_on": False}, ValueError, "not a kind of failure"),
        ({"assume": [{"scene": "mips=1"}]}, ValueError, "has no glob"),
        ({"assume": "nothing:mips=1"}, ValueError, "of an assumption matches no resource"),
        ({"fail_on": "typo"}, ValueError, "not a kind of failure"),
        ({"encoding": "cp1252"}, ValueError, "encoding is for reading files"),
        ({"exclude": "*"}, ValueError, "no resource could be read"),
    ],
)
def test_a_wrong_call_never_passes(options, error, cause):
    with pytest.raises(error, match=cause):
        fp.report([TARGET], **options)


@pytest.mark.parametrize("limit", [0.02, float("inf"), float("nan"), "-1%"])
def test_a_wrong_growth_limit_is_refused(limit):
    with pytest.raises(ValueError, match=r"write it like|whole bytes"):
        fp.diff([TARGET], [TARGET], max_growth=limit)


@pytest.mark.parametrize("width", [1920, [1920]])
def test_one_descriptor_stands_for_each_name(width):
    table = TARGET | {"name": ["a", "b"], "width": width}
    assert fp.report(table).totals["heap_bytes"] == 2 * total([TARGET])
    assert fp.analyze_arrow(table)["name"].to_pylist() == ["a", "b"]


def test_sources_of_every_kind():
    catalog = fp.load(CONTENT)
    frame = fp.to_table(catalog).to_pandas()
    stream = pa.RecordBatchReader.from_stream(catalog)
    for source in (frame, frame.set_index("name"), stream, catalog.descs, CONTENT.glob("*/*")):
        assert fp.report(source).totals == fp.report(CONTENT).totals
    assert fp.diff(frame, catalog, max_growth=0, budget="ui=1GiB").added.num_rows == 0
    assert len(fp.report(frame, by="container").by["container"]) == 2
    for nothing in (catalog[[]], [], iter([])):
        with pytest.raises(ValueError, match="no resource"):
            fp.report(nothing, budget=1)
