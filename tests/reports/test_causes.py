"""What a diff blames: only what grew, by its net change, and no rename."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d3dfootprint as fp
from d3dfootprint.reports import Table, bytes_text
from named_rows import textures
from texture_files import dx10_dds, make_tree

FOLDERS = st.sampled_from(["", "a/", "a/x/", "a/y/", "b/", "b/x/deep/"])
FILES = st.sampled_from([f"{stem}.{kind}" for stem in "pqrstuvw" for kind in ("dds", "tga")])
PROJECTS = st.dictionaries(
    st.tuples(FOLDERS, FILES).map("".join), st.sampled_from([64, 128, 256]), max_size=40
)


def project(side_by_name):
    return textures(*((name, side, side, "RGBA8", 1) for name, side in side_by_name.items()))


def causes_of(result):
    for block in result.view(is_brief=True):
        if isinstance(block, Table) and block.titles[0] == "Look at":
            return block.rows
    return []


def blamed(old, new, **options):
    result = fp.diff(project(old), project(new), measure="texels", **options)
    return [(name, change) for name, _, change in causes_of(result)]


def texel_bytes(side_by_name, cause):
    """The bytes of one file, or of all those in a folder."""
    is_folder = cause.endswith("/")
    return sum(
        4 * side * side
        for name, side in side_by_name.items()
        if name == cause or (is_folder and name.startswith(cause.removeprefix("./")))
    )


@given(PROJECTS, PROJECTS, PROJECTS, st.sampled_from([None, "max_growth", "budget", "glob"]))
def test_no_named_cause_has_shrunk_or_stayed_level(shared, before, after, limit):
    old = shared | before | {"a/kept.dds": 4}
    new = shared | after | {"a/kept.dds": 4}
    options = {None: {}, "glob": {"budget": "a=1"}}.get(limit, {limit: 0})
    causes = causes_of(fp.diff(project(old), project(new), measure="texels", **options))

    scope = "a/" if limit == "glob" else "./"
    assert bool(causes) == (texel_bytes(new, scope) > texel_bytes(old, scope))
    for name, why, change in causes:
        growth = texel_bytes(new, name) - texel_bytes(old, name)
        if replaced := re.match(r"replaces (\S+):", why):
            growth -= texel_bytes(old, name.removesuffix(name.split("/")[-1]) + replaced[1])
        assert growth > 0
        assert change.startswith("+")
        if not name.endswith("/"):
            assert change == f"+{bytes_text(growth)}"


def test_growth_in_a_folder_that_shrank_is_not_blamed():
    old = {"world/huge.dds": 1024, "ui/a.dds": 8}
    new = {f"world/{n}.dds": 256 for n in range(12)} | {"ui/a.dds": 8, "ui/splash.dds": 1024}
    assert blamed(old, new) == [("ui/splash.dds", "+4.0 MiB")]


def test_a_total_that_shrank_has_no_causes_but_says_what_grew():
    result = fp.diff(project({"a/x": 1024}), project({"b/y": 512}), measure="texels")
    assert causes_of(result) == []
    assert "1 resource added 1.0 MiB, and 1 saved 4.0 MiB." in result.to_markdown()


def test_causes_are_ranked_by_net_change():
    old = {"a/old.dds": 1000}
    new = {"a/new.dds": 1024, "b/small.dds": 512}
    assert [name for name, _ in blamed(old, new)] == ["b/small.dds", "a/new.dds"]


def test_a_mass_rename_is_no_cause():
    old = {f"chars/c{n}_NRM.dds": 512 for n in range(12)}
    new = {f"chars/c{n}_n.dds": 512 for n in range(12)}
    assert blamed(old, new | {"ui/splash.dds": 256}) == [("ui/splash.dds", "+256.0 KiB")]
    assert blamed(old, new | {"chars/hat.dds": 256}) == [("chars/hat.dds", "+256.0 KiB")]
    assert blamed(old, new | {"chars/twin.dds": 512}) == [("chars/", "+1.0 MiB")]
    comment = fp.diff(project(old), project(new)).to_markdown()
    assert "and 11 more`: 12 resources renamed, or replaced by one of the same size." in comment


def test_a_folder_is_followed_by_a_file_that_stands_out():
    new = {f"fx/{n}.dds": 128 for n in range(48)} | {"fx/big.dds": 512}
    assert blamed({"a": 4}, new | {"a": 4}) == [("fx/", "+4.0 MiB"), ("fx/big.dds", "+1.0 MiB")]


def test_a_file_of_another_type_is_one_change():
    old = project({"p/rock.tga": 512, "p/moss.tga": 512})
    new = textures(("p/rock.dds", 2048, 2048, "BC7", 1), ("p/moss.dds", 512, 512, "BC1", 1))
    result = fp.diff(old, new, measure="texels")
    why = "replaces rock.tga: 512x512 RGBA8 to 2048x2048 BC7"
    assert causes_of(result) == [["p/rock.dds", why, "+3.0 MiB"]]
    comment = result.to_markdown()
    assert "| `p/moss.tga -> moss.dds` | 512x512 RGBA8 to 512x512 BC1 | -896.0 KiB |" in comment
    assert not re.search("Added|Removed", comment)
    assert (len(result.added), len(result.removed), len(result.moved)) == (2, 2, 0)


def test_another_file_name_is_not_called_a_move(tmp_path):
    make_tree(tmp_path, ["old/rock.dds", "new/logo.dds"])
    comment = fp.diff(tmp_path / "old", tmp_path / "new").to_markdown()
    assert "`rock.dds -> logo.dds`: 1 resource renamed, or replaced by one of the same" in comment
    assert "only moved" not in comment


@pytest.mark.parametrize("width", [30, 0], ids=["counted", "left out"])
def test_a_renamed_invalid_resource_is_not_new(width):
    def new_faults(old_names, new_names, new_height=32):
        old = textures(*((name, width, 32, "BC1", 1) for name in old_names))
        new = textures(*((name, width, new_height, "BC1", 1) for name in new_names))
        return fp.diff(old, new).new_faults["invalid"]

    assert new_faults("ab", "cd") == 0
    assert new_faults("ab", "cde") == 1
    assert new_faults("ab", "abc") == 1
    assert new_faults(["x/a"], ["y/a", "b"]) == 1
    assert new_faults("a", "b", new_height=64) == 1


def test_a_moved_unreadable_file_is_not_new(tmp_path):
    files = {"ok.dds": dx10_dds(8, 8, 71)}
    make_tree(tmp_path / "old", files | {"a/empty.dds": b""})
    make_tree(tmp_path / "new", files | {"b/empty.dds": b"", "c/empty.dds": b"", "d.dds": b""})
    result = fp.diff(tmp_path / "old", tmp_path / "new")
    assert [problem.name for problem in result.problems] == ["c/empty.dds", "d.dds"]


def test_budgets_that_were_already_over_do_not_hide_the_one_that_grew():
    old = {f"{folder}/a.dds": 64 for folder in "pqrstuv"}
    budgets = [f"{folder}=1" for folder in "pqrstuv"]
    new = old | {"v/b.dds": 128}
    assert blamed(old, new, budget=budgets) == [("v/b.dds", "+64.0 KiB")]
    lines = fp.diff(project(old), project(new), budget=budgets).to_markdown().splitlines()
    assert lines[2].startswith("- `v`: The estimated GPU memory is")
    assert lines[3].startswith("- `p`: The total was already over the budget")


def test_an_old_fault_is_blamed_only_under_the_budget_that_it_fails(tmp_path):
    make_tree(tmp_path, {"ui/empty.dds": b"", "props/a.dds": b"", "props/b.dds": b""})
    invalid = project({"props/bad": 0, "ui/bad": 0, "ok": 8})

    def names(source, budget):
        return [row[0] for row in causes_of(fp.diff(source, source, budget=budget))]

    assert names(tmp_path, "ui=1GiB") == ["ui/empty.dds"]
    assert names(tmp_path, "1GiB") == ["props/a.dds and 2 more"]
    assert names(invalid, "ui=1GiB") == ["ui/bad"]
    assert names(invalid, "1GiB") == ["props/bad and 1 more"]


def test_a_row_says_when_it_is_not_the_whole_folder():
    note = "leaves out its subfolders"
    old = project({"world/a.dds": 8, "world/old/huge.dds": 1024})
    new = project({"world/a.dds": 512})
    assert note in fp.diff(old, new).to_markdown()
    assert note in fp.report(old).to_markdown()
    assert note not in fp.report(project({"ui/a.dds": 8, "ui2/a.dds": 8})).to_markdown()
