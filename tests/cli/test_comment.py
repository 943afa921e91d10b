"""What a reviewer reads: the comment, moves, redirected text, and the limits in a file."""

import json
import os
import re
import shutil
import subprocess
import sysconfig

import pytest

import d3dfootprint as fp
from named_rows import textures
from outside import ROOT
from texture_files import dx10_dds, make_tree

OLD = textures(*((f"world/rock{n}.dds", 512, 512, "BC1", 0) for n in range(300)))
OLD += textures(("ui/icon.dds", 64, 64, "BC7", 1), ("ui/map.dds", 256, 256, "BC7", 1))


def head_of(comment):
    head = comment.partition("<details>")[0]
    assert head.count("\n") <= 15
    assert len(comment) < 60_000
    assert comment.count("<details>") == comment.count("</details>") == 1
    return head


def test_the_comment_names_the_limit_the_margin_and_the_cause():
    new = OLD[:-1] + textures(("ui/map.dds", 2048, 2048, "BC7", 1))
    new += textures(*((f"world/hill{n}.dds", 4096, 4096, "BC7", 1) for n in range(9)))
    head = head_of(fp.diff(OLD, new, budget=["1GiB", "ui=1MiB"], measure="texels").to_markdown())
    assert head.startswith("**Failed: 1 of 2 budgets is not met.**")
    assert "`ui`: The texel size is 4.0 MiB, which is 3.0 MiB over the budget of 1.0 MiB." in head
    assert "| `ui/map.dds` | `256x256 BC7 to 2048x2048 BC7` | +3.9 MiB |" in head
    assert "hill" not in head


def test_many_small_additions_are_blamed_on_their_folder():
    new = OLD + textures(*((f"fx/{n}.dds", 8, 8, "BC1", 1) for n in range(300)))
    head = head_of(fp.diff(OLD, new, max_growth="2%").to_markdown())
    assert "--: |\n| `fx/` | `300 resources are new or larger` | +18.8 MiB |" in head


def test_a_move_within_a_budget_is_no_cause_and_keeps_its_old_fault():
    old = [*OLD, *textures(("world/odd.dds", 30, 30, "BC1", 1))]
    new = [row | {"name": row["name"].replace("world/", "world/rocks/")} for row in old]
    new[-2] |= {"name": "aa/map.dds"}
    result = fp.diff(old, new + textures(("world/b.dds", 8, 8, "BC1", 1)), budget="world=1MiB")
    head = head_of(result.to_markdown())
    assert (result.failures, re.findall(r"\w+/\w+.dds", head)) == (["budget"], ["world/b.dds"])
    assert "`world/ -> world/rocks/`: 301 resources only moved or renamed, and 1 elsewhere" in head


def test_a_budget_that_was_already_over_shows_its_largest():
    largest = ["ui/icon.dds", "ui/map.dds"]
    head = head_of(fp.report(OLD, budget="ui=1KiB").to_markdown())
    assert re.findall(r"\w+/\w+.dds", head) == largest
    comment = fp.diff(OLD, OLD, budget="ui=1KiB").to_markdown()
    assert re.findall(r"\w+/\w+.dds", comment) == largest
    assert "`ui`: The total was already over the budget" in head_of(comment)
    assert ".dds" not in head_of(comment)


def test_an_old_fault_that_fails_a_limit_is_named():
    rows = OLD + textures(("broken.dds", 0, 8, "R8_UNORM", 1))
    assert "`broken.dds`" in head_of(fp.diff(rows, rows, max_growth="2%").to_markdown())


def test_no_input_makes_the_comment_long(tmp_path):
    names = [f"d{n}/{'é' * 400}`|<details>" for n in range(200)]
    rows = textures(*((name, 30 + n % 2 * 2, 32, "BC1", 1) for n, name in enumerate(names)))
    options = {"budget": [f"d{n}=1" for n in range(40)], "top": 5000}
    for result in (fp.report(rows, **options), fp.diff(OLD, rows, max_growth=0, **options)):
        comment = result.to_markdown()
        assert len(comment.encode()) < 60_000
        assert comment.partition("\n<details>")[0].count("\n") < 15
        assert comment.endswith("Run the command to see it.\n\n</details>\n")


@pytest.mark.parametrize("wrong", ["--budget typo=1MiB", "--budget many", "--budgte 1", "--top 0"])
def test_a_wrong_option_gives_a_comment(wrong, cli):
    status, output, errors = cli("report", ROOT / "examples/content", *wrong.split(), "--markdown")
    assert (status, output[:9]) == (2, "**Failed:")
    error = re.search("d3dfootprint: error: (.+)", errors)[1]
    assert f"`{error}`" in output


def test_a_renamed_folder_is_one_line():
    new = [row | {"name": row["name"].replace("world/", "levels/one/")} for row in OLD]
    result = fp.diff(OLD, new, max_growth=0)
    assert (result.passed, len(result.moved), len(result.added)) == (True, 300, 300)
    assert result.to_dict()["moved"][7] == {
        "old_name": "world/rock7.dds",
        "name": "levels/one/rock7.dds",
    }
    comment = result.to_markdown()
    assert "`world/ -> levels/one/`: 300 resources only moved or renamed." in head_of(comment)
    assert "rock" not in comment
    assert "rock0" in head_of(fp.diff(OLD, new, budget="levels=1MiB").to_markdown())


@pytest.mark.parametrize("baseline", ["old", "old.csv", "old.parquet"])
def test_which_resources_are_paired(baseline, tmp_path):
    small, large, other = dx10_dds(8, 8, 71), dx10_dds(16, 16, 71), dx10_dds(32, 32, 71)
    old = {
        "a/x/skin.dds": small,
        "a/y/skin.dds": small,
        "one.dds": large,
        "grew.dds": dx10_dds(4, 4, 71),
    }
    old |= {"twin1.dds": other, "twin2.dds": other}
    new = {"b/new/skin.dds": small, "b/x/skin.dds": small, "b/y/skin.dds": small, "uno.dds": large}
    new |= {"c/grew.dds": dx10_dds(64, 64, 71), "twin3.dds": other, "padded.dds": large + bytes(4)}
    make_tree(tmp_path / "old", old)
    make_tree(tmp_path / "new", new)
    if baseline != "old":
        fp.export(tmp_path / "old", tmp_path / baseline)
    moved = fp.diff(tmp_path / baseline, tmp_path / "new").moved.to_pydict()
    assert dict(zip(*moved.values(), strict=True)) == {
        "a/x/skin.dds": "b/x/skin.dds",
        "a/y/skin.dds": "b/y/skin.dds",
        "one.dds": "uno.dds",
    }


def test_any_other_field_makes_it_no_move():
    (row,) = textures(("a/x", 256, 256, "RGBA8", 1))
    assert len(fp.diff([row], [row | {"name": "b/x"}]).moved) == 1
    assert not len(fp.diff([row], [row | {"name": "b/x", "alignment": 65536}]).moved)


def test_redirected_text_keeps_paths_whole_and_ends_with_a_verdict(cli, tmp_path):
    name = "/".join(["a long folder name"] * 9) + "/rock.dds"
    make_tree(tmp_path, {name: dx10_dds(1024, 1024, 71)})
    output = cli("report", tmp_path)[1]
    assert (name in output, output.splitlines()[-1]) == (True, "Passed.")
    assert not re.search("By folder|By format|left out|4KB", output)
    assert "on nvidia, amd-rdna2 and amd-rdna3" in output


@pytest.mark.parametrize(("name", "is_above_fold"), [("a.wav", False), ("a.FBX", True)])
def test_not_read_is_folded_unless_it_may_hold_textures(name, is_above_fold, tmp_path):
    others = {f"big.x{n}": bytes(100) for n in range(6)}
    make_tree(tmp_path, {"a.dds": dx10_dds(8, 8, 71), name: b"data", **others})
    for result in (fp.report(tmp_path), fp.diff(tmp_path, tmp_path)):
        comment = result.to_markdown()
        assert comment.count("Not read: 7 files") == 1
        head = head_of(comment)
        assert ("Not read" in head) == (".fbx" in head) == is_above_fold


CONFIG = """
max_growth = "2%"
by = "width"
top = 2
measure = "texels"
exclude = ["fx"]
unaligned_block_textures = true
assume = { "sky" = { max_size = 64 } }
[budget]
"ui/*" = "1KiB"
"""


def test_a_config_and_the_command_line(cli, tmp_path):
    (config := tmp_path / "limits.toml").write_text(CONFIG, encoding="utf-8-sig")
    content = ROOT / "examples/content"
    more = ["--config", config, "--budget", "1GiB", "--measure", "upload", "--exclude", "props"]
    report = json.loads(cli("report", content, *more, "--json")[1])
    assert [(x["glob"], x["exceeded"]) for x in report["budgets"]] == [
        ("ui/*", True),
        (None, False),
    ]
    assert (report["measure"], len(report["largest"]), report["excluded"]) == ("upload", 2, 2)
    assert (report["assume"]["resources"], "width" in report["by"]) == (1, True)
    assert report["device"]["unaligned_block_textures"]
    compared = json.loads(cli("diff", content, content, *more, "--max-growth", 1, "--json")[1])
    assert len(compared["limits"]) == len(compared["budgets"]) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "sets nothing"),
        ("\n# budget = '1GiB'\r\n", "sets nothing"),
        ("[budget]\n[assume.ui]", "sets nothing"),
        ("budget = []\nmax_growth = []", "sets nothing"),
        ("budget = {ui = []}", "sets nothing"),
        ("budgets = '1GiB'", "unknown key 'budgets'"),
        ("budget = 1GiB", "is not TOML"),
        ("budget = true", "budget has True"),
        ("budget.hero.glb = '1MiB'", "quotes around a key"),
        ("max-growth = '2%'", "use max_growth\n"),
        ("[budget]\nmax_growth = '2%'", "put it above"),
        ('exclude = "ui\\new"', "forward slashes"),
        ("top = '5'", "whole number"),
        ("encoding = 5", "text in quotes"),
        ("tiled_tier = [1]", "tiled_tier is"),
        ("[report]\nbudget = 1", "unknown key 'report'"),
    ],
)
def test_a_wrong_config_says_why(text, words, cli, tmp_path):
    (config := tmp_path / "limits.toml").write_text(text)
    status, _, errors = cli("report", ROOT / "examples/content", "--config", config)
    assert (status, words in errors) == (2, True), errors


@pytest.mark.parametrize(
    "arguments", ["report", "report --html ./limits.csv", "analyze -o limits.csv"]
)
def test_an_output_never_replaces_the_config(arguments, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (config := tmp_path / "limits.csv").write_text(text := "html = 'limits.csv'")
    status, _, errors = cli(*arguments.split(), ROOT / "examples/content", "--config", config)
    assert (status, "is an input" in errors, config.read_text()) == (2, True, text)


# It keeps one comment, as GitHub would, and logs how it was called.
FAKE_GH = """#!/bin/sh
case "$*" in
  *--paginate*) [ ! -f posted.md ] || echo 7 ;;
  *body=@comment.md) echo "$*" >> gh.log; cp comment.md posted.md ;;
  *) exit 1 ;;
esac
"""


@pytest.mark.skipif(os.name != "posix" or not shutil.which("git"), reason="needs bash and git")
def test_the_documented_workflow(tmp_path):
    import yaml

    page = (ROOT / "docs/gate.md").read_text(encoding="utf-8")
    limits, workflow = (re.search(f"(?s)```{x}\n(.*?)```", page)[1] for x in ("toml", "yaml"))
    steps = yaml.safe_load(workflow)["jobs"]["textures"]["steps"]
    _install, *scripts = (step["run"] for step in steps if "run" in step)
    shutil.copytree(ROOT / "examples/content", (repo := tmp_path / "repo") / "Content")
    make_tree(tmp_path, {"repo/textures.toml": limits.encode(), "bin/gh": FAKE_GH.encode()})
    (tmp_path / "bin/gh").chmod(0o755)
    path = os.pathsep.join([f"{tmp_path}/bin", sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = {"PATH": path, "REF": "HEAD^1", "PR": "5", "GITHUB_REPOSITORY": "us/game"}
    env |= {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary.md"}

    def run(script):
        return subprocess.run(["bash", "-ec", script], cwd=repo, env=os.environ | env).returncode

    commit = "git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm x"
    assert run(f"git init -q && {commit}") == 0
    make_tree(repo, {"Content/ui/splash.dds": dx10_dds(1024, 1024, 28)})
    assert run(commit) == run(scripts[0]) == 0
    env["SHA"] = (repo / "output").read_text().strip().removeprefix("sha=")
    assert [run(script) for script in scripts[1:] * 2] == [0, 1, 0] * 2
    assert "| `ui/splash.dds` |" in head_of((repo / "posted.md").read_text())
    assert (repo / "gh.log").read_text().splitlines() == [
        "api repos/us/game/issues/5/comments -F body=@comment.md",
        "api repos/us/game/issues/comments/7 -X PATCH -F body=@comment.md",
    ]
