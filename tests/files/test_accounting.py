"""Every file under a path has exactly one outcome."""

import collections
import json
import os
import tempfile
from pathlib import Path

import hypothesis
import pandas as pd
import pytest
from hypothesis import strategies as st

import d3dfootprint as fp
from texture_files import dx10_dds, ktx2, make_tree, saved_image

FOLDERS = Path(__file__).parent / "faults/folders"
SMALL, LARGE = dx10_dds(8, 8, "BC1_UNORM"), dx10_dds(1024, 1024, "RGBA8")
TABLE = b"name,width,height,format,mips\nrock,8,8,BC1,1\n"
FORMATS = ["parquet", "csv", "tsv", "json", "jsonl", "npy"]
needs_links = pytest.mark.skipif(os.name != "posix", reason="needs links")

# An extension and the bytes of a file, and its outcome.
KINDS = [
    (".dds", SMALL, "counted"),
    (".tex", SMALL, "counted"),
    ("", ktx2(37, 1, 1, [bytes(4)]), "counted"),
    (".json", SMALL, "counted"),
    (".PNG", saved_image("RGB", "PNG"), "counted"),
    (".bytes", saved_image("RGB", "JPEG"), "counted"),
    (".parquet", None, "counted"),
    (".dds", SMALL[:-1], "problem"),
    (".tex", SMALL[:-1], "problem"),
    (".png", b"", "problem"),
    (".pak", b"x", "problem"),
    (".UASSET", b"x", "problem"),
    (".7z", b"x", "problem"),
    (".vtf", b"x", "problem"),
    (".csv", TABLE, "problem"),
    (".csv", b"id,text\n1,width\n", "not read"),
    (".json", b'{"width": "Breite", "dimension": "Mass"}', "not read"),
    (".fbx", b"xyz", "not read"),
    (".tscn", b"", "not read"),
    ("", b"licence", "not read"),
]
STEPS = st.lists(st.sampled_from(["a", "b c", "ui", "skip", ".git", "\u5ca9"]), max_size=3)


@hypothesis.settings(max_examples=100)
@hypothesis.given(
    files=st.lists(st.tuples(STEPS, st.sampled_from(KINDS)), min_size=1, max_size=12),
    links=st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.booleans()), max_size=3),
)
def test_each_file_of_a_random_tree_has_one_outcome(files, links, tmp_path):
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    names_by_outcome = collections.defaultdict(list)
    paths = []
    for number, (steps, (suffix, data, outcome)) in enumerate(files):
        name = "/".join([*steps, f"file{number}{suffix}"])
        row = {"name": name, "dimension": "BUFFER", "width": 9}
        make_tree(root, {name: pd.DataFrame([row]).to_parquet() if data is None else data})
        if not {".git", "skip"} & set(steps):
            names_by_outcome[outcome].append(name)
            paths.append(root / name)
    for number, (start, end, is_to_folder) in enumerate(
        links if paths and os.name == "posix" else ()
    ):
        target = paths[end % len(paths)]
        link = paths[start % len(paths)].with_name(f"link{number}")
        link.symlink_to(target.parent if is_to_folder else target)
    catalog = fp.load(root, exclude="skip")
    assert sorted(catalog.names) == sorted(names_by_outcome["counted"])
    assert sorted(problem.name for problem in catalog.problems) == sorted(
        names_by_outcome["problem"]
    )
    tally = collections.defaultdict(list)
    for name in names_by_outcome["not read"]:
        tally[Path(name).suffix].append((root / name).stat().st_size)
    assert catalog.not_read == [
        {"extension": suffix, "files": len(tally[suffix]), "file_bytes": sum(tally[suffix])}
        for suffix in sorted(tally, key=lambda suffix: (-sum(tally[suffix]), suffix))
    ]


def test_a_texture_is_known_by_its_magic_number():
    assert fp.report(FOLDERS / "other-extension").totals["texel_bytes"] == 32_776


def test_a_package_fails_a_budget_until_it_is_excluded(cli):
    call = ["report", FOLDERS / "game-archive", "--budget", "1GiB", "--fail-on", "budget"]
    assert (cli(*call)[0], cli(*call, "--exclude", "*.pak")[0]) == (1, 0)


def test_a_locale_file_is_no_table():
    report = fp.report(FOLDERS / "level-data", budget="1GiB")
    assert (report.passed, [each["extension"] for each in report.not_read]) == (True, [".json"])


@pytest.mark.parametrize("form", [[], ["--markdown"]])
def test_each_extension_gets_one_line(form, cli, tmp_path):
    make_tree(tmp_path, {f"{number}.uasset": b"x" for number in range(300)} | {"z.pak": b"x"})
    _, output, errors = cli("report", tmp_path, *form)
    for text in (output, errors):
        assert (text.count("*.uasset"), text.count("*.pak"), "299 more" in text) == (1, 1, True)


def test_every_form_says_what_was_not_read(cli, tmp_path):
    make_tree(art := tmp_path / "art", {"a.dds": SMALL, "b.FBX": bytes(2048), "c.@team": b""})
    line = "Not read: 2 files, 2.0 KiB: .fbx and 1 other kind."
    for call in (["report", art], ["diff", art, art]):
        assert cli(*call)[1].splitlines()[-2:] == [line, "Passed."]
        assert f"- {line}" in cli(*call, "--markdown")[1].splitlines()[:4]
        first = json.loads(cli(*call, "--json")[1])["not_read"][0]
        assert first == {"extension": ".fbx", "files": 1, "file_bytes": 2048}
    report = fp.report(fp.load(art)[:1])
    for text in (report.to_html(), report._repr_html_(), fp.load(art)._repr_html_()):
        assert line in text
    assert line in cli("analyze", art)[2]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("has_rows", [False, True])
def test_no_saved_table_passes_a_gate_that_its_folder_failed(suffix, has_rows, tmp_path):
    files = {"ui/=b.dds": b"", "world/\u5ca9.pak": b"x"} | ({"a.dds": SMALL} if has_rows else {})
    make_tree(art := tmp_path / "art", files)
    fp.export(art, saved := tmp_path / f"saved.{suffix}")
    fp.export(saved, again := tmp_path / f"again.{suffix}")
    for table in (saved, again):
        for exclude in ([], ["*.pak"]):
            options = {"budget": ["1GiB", "ui=1GiB", "*.dds=1GiB"], "exclude": exclude}
            found, expected = fp.report(table, **options), fp.report(art, **options)
            assert (found.problems, found.budgets) == (expected.problems, expected.budgets)
            assert found.failures == ["unreadable", "budget"]
        assert fp.diff(table, art).passed


@needs_links
@pytest.mark.parametrize("target", ["a/common", "a/common/big.dds"])
@pytest.mark.parametrize("form", ["folder", "wildcard", "catalog", *FORMATS])
def test_a_file_counts_once_in_all_but_under_every_glob_that_leads_to_it(target, form, tmp_path):
    make_tree(art := tmp_path / "art", {"a/common/big.dds": LARGE, "ui/icon.dds": SMALL})
    (art / "ui" / Path(target).name).symlink_to(art / target)
    source = {"folder": art, "wildcard": art / "**/*.dds", "catalog": fp.load(art)}.get(form)
    if source is None:
        fp.export(art, source := tmp_path / f"saved.{form}")
    report = fp.report(source, budget=["5MiB", "ui=1MiB", "a=5MiB"], measure="texels")
    assert [(each["used_bytes"], each["exceeded"]) for each in report.budgets] == [
        (2**22 + 32, False),
        (2**22 + 32, True),
        (2**22, False),
    ]


@needs_links
def test_a_wildcard_names_from_its_fixed_part_and_ends_in_a_loop(tmp_path):
    make_tree(tmp_path, {"C/ui/a.dds": SMALL, "C/world/deep/b.dds": LARGE})
    for name in ("ui/up", "world/up"):
        (tmp_path / "C" / name).symlink_to(tmp_path / "C")
    assert fp.load(tmp_path / "C/**/*.dds").names.tolist() == ["ui/a.dds", "world/deep/b.dds"]
    assert not fp.report(tmp_path / "C/**/*.dds", budget="world=1MiB")


@pytest.mark.parametrize("more", [[], ["--exclude", "table.csv"]])
@pytest.mark.parametrize("command", [["analyze", "-o"], ["report", "--html"]])
def test_an_output_never_replaces_a_table_in_the_folder(command, more, cli, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, "table.csv": TABLE})
    assert cli(command[0], tmp_path, command[1], tmp_path / "table.csv", *more)[0] == 2
    assert (tmp_path / "table.csv").read_bytes() == TABLE


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.json", b'[{"width": 4096, "height": 4096, "format": "BC7", "mips": 1},]'),
        ("t.json", b'[{"width": 4096, "height": 4096, "format": "BC7", "mi'),
        ("t.json", b'{"footprints": {"a": [{"width": 8, "dimension": "BUFFER"}]}}'),
        ("t.csv", TABLE.replace(b"8,8", b'"4,096",4096px')),
        ("t.csv", TABLE.replace(b"BC1", b"")),
    ],
    ids=range(5),
)
def test_a_damaged_table_in_a_folder_is_still_a_table(name, data, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, name: data})
    assert [problem.name for problem in fp.load(tmp_path).problems] == [name]


@pytest.mark.parametrize("source", ["", "*.dds"])
def test_only_our_own_output_is_replaced_in_a_folder_that_is_read(source, tmp_path):
    make_tree(tmp_path, {"a.dds": SMALL, "locale.json": b'{"yes": "ja"}'})
    with pytest.raises(ValueError, match="may be an input"):
        fp.export(tmp_path / source, tmp_path / "locale.json")
    assert all(fp.export(tmp_path / source, tmp_path / "out.json") for _ in range(2))


@needs_links
def test_a_links_own_name_says_what_it_is(tmp_path):
    image = saved_image("RGB", "TGA")
    make_tree(tmp_path, {"s/0": image, "s/1": b"x", "s/rock.tga": image, "s/rock.dds": SMALL})
    for name, target in {"a.tga": "0", "b.pak": "1", "rock.tga": "rock.tga"}.items():
        (tmp_path / name).symlink_to(tmp_path / "s" / target)
    catalog = fp.load(tmp_path)
    assert catalog.names.tolist() == ["s/0", "s/rock.dds", "s/rock.tga"]
    assert [problem.name for problem in catalog.problems] == ["s/1"]


@needs_links
def test_a_saved_table_is_excluded_as_its_folder_is(tmp_path):
    make_tree(art := tmp_path / "art", {"common/big.dds": LARGE, "ui/a.dds": SMALL})
    (art / "ui/shared").symlink_to(art / "common")
    fp.export(art, saved := tmp_path / "saved.csv")
    for source in (art, saved, fp.load(art)):
        assert not fp.report(source, exclude="common", budget="ui=1MiB")
        assert fp.report(source, exclude=["common", "shared"], budget="ui=1MiB")
    assert len(fp.to_table(fp.diff(saved, art, exclude="common"))) == 0


def test_several_trees_are_named_alike_however_they_are_given(tmp_path):
    make_tree(tmp_path, ["ui/a.dds", "props/b.dds", "ui/.git/lfs/c.dds"])
    for ui in ("ui", "ui/**/*.dds"):
        names = fp.load(tmp_path / ui, tmp_path / "props/**/*.dds").names
        assert names.tolist() == ["ui/a.dds", "props/b.dds"]
    assert len(fp.load(tmp_path / "ui", tmp_path / "ui/.git/lfs")) == 2
