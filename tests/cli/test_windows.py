"""What Windows does differently to a command. Other systems imitate it here."""

import errno
import io
import os
import subprocess
import sys

import pytest

from d3dfootprint.cli import main, streams
from outside import ROOT

COMMAND = [sys.executable, "-m", "d3dfootprint"]
CONTENT = ROOT / "examples/content"


@pytest.mark.parametrize("command", ["report", "report --markdown", "analyze"])
@pytest.mark.parametrize("system_encoding", ["cp1252", "utf-8-sig"])
def test_redirected_output_is_utf_8_with_no_mark(command, system_encoding, tmp_path):
    rows = "name,width,height,format,mips\n草/a,8,8,28,1\n岩,8,8,BC9,1\n"
    (table := tmp_path / "t.csv").write_text(rows, encoding="utf-8")
    result = subprocess.run(
        [*COMMAND, *command.split(), table],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": system_encoding},
    )
    output, errors = result.stdout.decode(), result.stderr.decode()
    assert ("草" in output, "岩" in errors, "\ufeff" in output + errors) == (True, True, False)


@pytest.mark.skipif(os.name == "nt", reason="the next test has a real closed pipe")
@pytest.mark.parametrize(
    ("is_windows", "is_pipe", "status"), [(True, True, 141), (True, False, 2), (False, True, 2)]
)
def test_einval_is_a_closed_pipe_only_for_a_pipe_on_windows(
    is_windows, is_pipe, status, tmp_path, monkeypatch
):
    class Failing(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    class FailingPipe(streams._WindowsPipe, Failing):
        pass

    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as pipe, (tmp_path / "out").open("w") as file:
        with monkeypatch.context() as patch:
            patch.setattr(streams, "IS_WINDOWS", is_windows)
            patch.setattr(streams, "_WindowsPipe", FailingPipe)
            patch.setattr(io, "FileIO", Failing)
            patch.setattr(sys, "stdout", pipe if is_pipe else file)
            patch.setattr(sys, "stderr", errors := io.StringIO())
            assert main(["analyze", str(CONTENT)]) == status
        assert ("Invalid argument" in errors.getvalue()) == (status == 2)


@pytest.mark.parametrize("command", ["analyze", "report"])
def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, command, CONTENT], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("number", [errno.EINVAL, errno.EPIPE])
@pytest.mark.parametrize("call", ["analyze -o out.csv", "report --html out.html", "pack -o out"])
def test_a_failed_output_file_is_never_a_closed_pipe(call, number, cli, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(streams, "IS_WINDOWS", True)
    monkeypatch.setattr("pathlib.Path.replace", fail)
    status, _, errors = cli(*call.split(), CONTENT / "ui")
    assert (status, errors) == (
        2,
        f"d3dfootprint: error: {call.split()[-1]}: {os.strerror(number)}\n",
    )


@pytest.mark.parametrize(
    ("arguments", "is_windows"),
    [
        (["report", 'Content" --budget 1MiB'], False),
        (["report", 'Content" --budget 1MiB'], True),
        (["report", CONTENT, "--exclude", 'Content" --budget 1MiB'], True),
        (["report", 'Content"'], True),
        (["diff", 'Content" New"'], True),
    ],
)
def test_a_backslash_before_a_quote_gets_a_hint(arguments, is_windows, cli, monkeypatch):
    monkeypatch.setattr(streams, "IS_WINDOWS", is_windows)
    status, _, errors = cli(*arguments)
    assert (status, 'write "Content", not "Content\\"' in errors) == (2, True)


def test_a_quote_may_still_be_part_of_a_name(cli, monkeypatch):
    for is_windows, glob in ((False, '12" disc'), (True, 'the "old" ui')):
        monkeypatch.setattr(streams, "IS_WINDOWS", is_windows)
        assert cli("report", CONTENT, "--exclude", glob)[0] == 0
