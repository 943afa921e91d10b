"""Faults that show on Windows, tested with no mocks. CI also runs these tests under Wine.

tests/cli/test_windows.py covers closed pipes and EINVAL.
"""

import codecs
import json
import os
import subprocess
import sys

import pytest

import d3dfootprint as fp
from texture_files import dx10_dds

COMMAND = [sys.executable, "-m", "d3dfootprint"]


def table_of(name, folder):
    path = folder / "table.csv"
    path.write_text(f"name,width,height,format,mips\n{name},64,64,BC1_UNORM,1\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("command", ["report", "analyze"])
def test_redirected_output_is_utf8_with_no_byte_order_mark(command, tmp_path):
    # Python's default for a pipe is the code page on Windows. The C locale imitates that elsewhere.
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment.pop("PYTHONIOENCODING", None)
    arguments = [command, table_of("草é", tmp_path)]
    output = subprocess.check_output([*COMMAND, *arguments], env=environment)
    assert "草é".encode() in output
    assert codecs.BOM_UTF8 not in output
    assert b"\r\r\n" not in output


@pytest.mark.parametrize(("name", "has_mark"), [("grass", False), ("草", True), ("café", True)])
def test_a_csv_file_has_a_byte_order_mark_only_if_excel_needs_it(name, has_mark, cli, tmp_path):
    output = tmp_path / "out.csv"
    assert cli("analyze", table_of(name, tmp_path), "-o", output)[0] == 0
    assert output.read_bytes().startswith(codecs.BOM_UTF8) == has_mark
    assert output.read_bytes().count(codecs.BOM_UTF8) == has_mark
    assert list(fp.load(output).names) == [name]


def test_a_backslash_before_the_closing_quote_gets_a_hint(tmp_path):
    (tmp_path / "Content").mkdir()
    if os.name == "nt":
        command = subprocess.list2cmdline(COMMAND) + r' report "Content\" --budget 1MiB'
    else:
        command = [*COMMAND, "report", 'Content" --budget 1MiB']  # what Windows makes of that
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 2
    assert "backslash" in result.stderr


def test_a_file_name_that_is_not_valid_unicode_is_read(cli, tmp_path):
    (tmp_path / "plain.dds").write_bytes(dx10_dds(4, 4, "BC1_UNORM"))
    # This is a lone surrogate on Windows, and a byte that is not UTF-8 elsewhere.
    try:
        (tmp_path / "odd\udc80.dds").write_bytes(dx10_dds(8, 8, "BC1_UNORM"))
    except OSError:
        pytest.skip("macOS and Wine cannot create such a name")
    status, output, _ = cli("report", tmp_path, "--json")
    assert (status, json.loads(output)["totals"]["texel_bytes"]) == (0, 8 + 32)
