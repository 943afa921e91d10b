"""A gate never passes on an undercount, and a failed call leaves no half-written output."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from outside import ROOT
from texture_files import dx10_dds

HEADER, GOOD = "name,width,height,format,mips\n", "good,256,256,RGBA8,1\n"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def table(path, *rows):
    path.write_text(HEADER + "".join(rows), encoding="utf-8")
    return path


@pytest.mark.parametrize("row", ["odd,0,8,28,1\n", "odd,8,8,BC9,1\n", "odd,8,8,28,1,extra\n"])
def test_a_limit_fails_until_what_is_left_out_is_excluded(row, cli, tmp_path):
    old, new = table(tmp_path / "old.csv", GOOD), table(tmp_path / "new.csv", GOOD, row)
    calls = {"budget": ["report", new, "--budget"], "limit": ["diff", old, new, "--max-growth"]}
    for key, call in calls.items():
        call = [*call, "1GiB", "--fail-on", "budget"]
        status, output, _ = cli(*call)
        text = " ".join(output.split())
        assert (status, "within" in text) == (1, False)
        assert re.search("1 resource could not be sized.*--exclude", text)
        result = json.loads(cli(*call, "--json")[1])
        assert (result[key]["exceeded"], result["failures"]) == (True, ["budget"])
        status, output, _ = cli(*call, "--exclude", "odd")
        assert (status, "within" in output) == (0, True)


def test_a_fault_that_fail_on_ignores_says_so(cli, tmp_path):
    (tmp_path / "empty.dds").write_bytes(b"")
    for command in (["report"], ["diff", ROOT / "examples/content"]):
        for form in ([], ["--markdown"]):
            status, output, _ = cli(*command, tmp_path, *form, "--fail-on", "none")
            assert status == 0
            assert re.search("1 (newly )?unreadable resource is ignored because of --fail", output)
        assert "ignored" not in cli(*command, tmp_path)[1]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--top 2147483648", "from 1 to 2,147,483,647"),
        ("--exclude *", "all of them are excluded (--exclude)"),
        ("--exclude typo", "nothing matches the globs to exclude (--exclude)"),
        ("--max-growth 2pc", "such as 2% (--max-growth)"),
        ("--column width", "width=SizeX"),
        ("--assume ui:mips", "'mips' has no '='"),
    ],
)
def test_a_message_says_what_to_write(option, words, cli):
    assert words in cli("diff", *[ROOT / "examples/content"] * 2, *option.split())[2]


def test_a_limit_that_fail_on_ignores_says_so(cli):
    call = ["report", ROOT / "examples/content", "--budget", "1KiB"]
    note = "over the budget of 1.0 KiB. This is ignored because of --fail-on."
    status, output, _ = cli(*call, "--fail-on", "invalid")
    assert (status, note in output) == (0, True)
    status, output, _ = cli(*call)
    assert (status, "ignored" in output) == (1, False)


def test_mending_what_the_baseline_left_out_can_pass(cli, tmp_path):
    old = table(tmp_path / "old.csv", GOOD, "odd,8,8,BC9,1\n")
    assert cli("diff", old, table(tmp_path / "new.csv", GOOD), "--max-growth", 0)[0] == 0


@pytest.mark.parametrize("row", ["good,256,256,BC9,1\n", "go,od,256,256,RGBA8,1\n", ",8,8,BC9,1\n"])
def test_what_may_be_left_out_is_no_saving(row, cli, tmp_path):
    other = "other,8,8,28,1\n"
    old, new = table(tmp_path / "old.csv", other, GOOD), table(tmp_path / "new.csv", other, row)
    assert json.loads(cli("diff", old, new, "--json")[1])["growth_bytes"] == 0


def test_one_of_a_repeated_name_is_no_saving(cli, tmp_path):
    old = table(tmp_path / "old.csv", GOOD, GOOD)
    new = table(tmp_path / "new.csv", GOOD, "good,0,8,28,1\n")
    assert json.loads(cli("diff", old, new, "--json")[1])["growth_bytes"] == 0


def test_an_excluded_path_leaves_the_baseline_too(cli, tmp_path):
    folder = ROOT / "examples/content"
    cli("analyze", folder, "-o", baseline := tmp_path / "old.csv")
    changes = json.loads(cli("diff", baseline, folder, "--exclude", folder / "ui", "--json")[1])
    assert (changes["old"]["counted"], changes["growth_bytes"]) == (5, 0)


def test_a_baseline_stays_unicode_beside_a_code_page(cli, tmp_path):
    (new := tmp_path / "new.csv").write_text(f"{HEADER}камень,8,8,28,1\n", encoding="cp1251")
    cli("analyze", new, "--encoding", "cp1251", "-o", old := tmp_path / "old.csv")
    changes = json.loads(cli("diff", old, new, "--encoding", "cp1251", "--json")[1])
    assert (changes["old"]["counted"], changes["new"]["counted"], changes["added"]) == (1, 1, [])
    assert cli("report", new, "--encoding", "klingon")[0] == 2


@pytest.mark.parametrize(
    "options",
    ["", "--budget 1GiB", "--budget 1 --fail-on none", "--budget 1GiB --fail-on budget"],
)
@pytest.mark.parametrize("row", ["", "odd,30,30,BC1,1\n", "odd,8,8,BC9,1\n"])
def test_the_page_shows_the_verdict_of_the_exit_status(options, row, cli, tmp_path):
    source, page = table(tmp_path / "t.csv", GOOD, row), tmp_path / "page.html"
    status = cli("report", source, "--html", page, *options.split())[0]
    verdict = re.search(r'id="verdict" class="(\w+)">(\w+)', page.read_text(encoding="utf-8"))
    assert verdict.groups() == [("pass", "Passed"), ("fail", "Failed")][status]


def test_a_set_that_changes_nothing_is_an_error(cli, tmp_path):
    whole, folder = table(tmp_path / "whole.csv", GOOD), ROOT / "examples/content"
    blank = table(tmp_path / "blank.csv", "good,256,256,RGBA8,\n")
    output = tmp_path / "out.csv"
    for call in (["report", whole], ["report", folder], ["analyze", whole, "-o", output]):
        status, _, errors = cli(*call, "--set", "mips=0")
        assert (status, "mip_levels changes nothing" in errors) == (2, True)
    assert not output.exists()
    assert cli("show", "8x8", "BC7", "--set", "mips=1")[0] == 2
    assert cli("report", ROOT / "examples/level.csv", "--set", "depth_or_array_size=2")[0] == 2
    assert cli("report", whole, blank, "--set", "mips=0")[0] == 0
    assert cli("diff", whole, blank, "--set", "mips=0")[0] == 0


@needs_posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [["analyze"], ["report", "--json"]])
def test_a_full_disk_is_an_error(command, unbuffered, tmp_path):
    program = (
        "import resource, sys; from d3dfootprint.cli import main; sys.dont_write_bytecode = True; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main())"
    )
    with (tmp_path / "out").open("wb") as file:
        result = subprocess.run(
            [sys.executable, "-c", program, *command, ROOT / "examples/level.csv"],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert (result.returncode, result.stderr.count(b"File too large")) == (2, 1)


@needs_posix
def test_sigterm_leaves_no_temporary_file(tmp_path):
    program = """
import signal, sys
from d3dfootprint.cli import main
from d3dfootprint.content.files import writers

def write_until_stopped(file):
    print(file.name, flush=True)
    sys.stdin.read()

signal.signal(signal.SIGTERM, signal.SIG_DFL)
writers.WRITERS[".json"] = write_until_stopped
sys.exit(main())
"""
    arguments = ["analyze", ROOT / "examples/content", "-o", tmp_path / "out.json"]
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program, *arguments], **pipes) as process:
        assert Path(process.stdout.readline().decode().strip()).parent == tmp_path.resolve()
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])


@pytest.mark.parametrize("had_output", [True, False])
@pytest.mark.parametrize("failing", ["out", "out.json"])
def test_a_failed_pack_leaves_both_files_as_they_were(
    failing, had_output, cli, tmp_path, monkeypatch
):
    def replace(source, target, real=Path.replace):
        if Path(target).name == failing and not failed:
            failed.append(target)
            raise OSError(errno.EIO, "Input/output error", str(source))
        return real(source, target)

    (tmp_path / "in.dds").write_bytes(dx10_dds(8, 8, 71))
    for name in ("out", "out.json") * had_output:
        (tmp_path / name).write_text("last night")
    before, failed = {path: path.read_bytes() for path in tmp_path.iterdir()}, []
    monkeypatch.setattr(Path, "replace", replace)
    status, _, errors = cli("pack", tmp_path / "in.dds", "-o", tmp_path / "out")
    assert (status, errors) == (
        2,
        f"d3dfootprint: error: {tmp_path / failing}: Input/output error\n",
    )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_one_long_name_does_not_pad_a_whole_npy(cli, tmp_path):
    source = table(tmp_path / "t.csv", "x" * 100_000 + GOOD, GOOD * 3000)
    status, _, errors = cli("analyze", source, "-o", tmp_path / "out.npy")
    assert (status, "'name'" in errors, list(tmp_path.iterdir())) == (2, True, [source])


@pytest.mark.parametrize("limits", [["2%", "10MiB"], ["10MiB", "2%"]])
def test_every_growth_limit_must_hold(limits, cli, tmp_path):
    old, new = table(tmp_path / "old.csv", GOOD), table(tmp_path / "new.csv", GOOD, GOOD)
    status, output, _ = cli("diff", old, new, *(f"--max-growth={x}" for x in limits), "--json")
    changes = json.loads(output)
    assert (status, changes["limit"]["exceeded"]) == (1, True)
    assert [each["exceeded"] for each in changes["limits"]] == [x == "2%" for x in limits]


@pytest.mark.parametrize(
    "call", ["--measure upload --measure texels", "--feature-level 11_0 --feature-level 12_2"]
)
def test_a_second_value_never_replaces_a_check(call, cli):
    status, _, errors = cli("report", ROOT / "examples/content", *call.split())
    assert (status, "takes one value" in errors) == (2, True)
    assert cli("report", ROOT / "examples/content", *call.split()[:2] * 2)[0] == 0


@pytest.mark.parametrize(
    "name", ["::error::x", "  ::error::x", "##[error]x", "a/" * 35 + "::error::x"]
)
@pytest.mark.parametrize("form", [[], ["--markdown"], ["--json"]])
def test_no_name_commands_a_ci_system(name, form, cli, tmp_path, as_on_a_terminal):
    rows = [f"{name}/a,8,8,28,1\n", f"{name},0,8,28,1\n", f"{name},8,8,BC9,1\n"]
    old, new = table(tmp_path / "old.csv", GOOD), table(tmp_path / "new.csv", *rows)
    for call in (["report", new], ["diff", old, new]):
        _, output, errors = cli(*call, *form)
        assert re.search("error(::|])x", output)
        assert re.search("error(::|])x", errors)
        assert not re.search(r"(?m)^\s*::|##\[", output + errors)
    assert json.loads(cli("report", new, "--json")[1])["problems"][0]["name"] == name.strip()


@needs_posix
@pytest.mark.parametrize(
    ("call", "redirection", "status", "errors"),
    [
        ("report", ">&-", 2, "d3dfootprint: error: standard output is closed\n"),
        ("analyze", ">&-", 2, "d3dfootprint: error: standard output is closed\n"),
        ("analyze -o out.csv", ">&- <&-", 0, ""),
        ("report --exclude ui", "2>&-", 0, ""),
        ("report --exclude ui", "2</dev/null", 0, ""),
        ("report --exclude ui --budget 1", "2>&-", 1, ""),
        ("report --budget many", "2>&-", 2, ""),
    ],
)
def test_a_closed_stream(call, redirection, status, errors, tmp_path):
    script = f'"$0" -m d3dfootprint {call} "$1" {redirection}'
    shell = ["sh", "-c", script, sys.executable, ROOT / "examples/content"]
    result = subprocess.run(shell, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stderr, "note" in result.stdout) == (status, errors, False)
