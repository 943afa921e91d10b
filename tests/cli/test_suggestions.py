"""A message gets the options that it suggests, and never one that a name happens to spell."""

import re

import pytest

import d3dfootprint as fp
from d3dfootprint.reports import Text
from outside import ROOT
from texture_files import dx10_dds, make_tree

CONTENT = ROOT / "examples/content"
HEADER = "name,width,height,format,mips\n"


@pytest.mark.parametrize("word", ["tiled_tier", "exclude", "assume", "encoding="])
def test_a_name_is_never_taken_for_a_suggestion(word, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        f"art/{word}.dds": b"",
        f"art/other.{word}": b"not read",
        "art/good.dds": dx10_dds(8, 8, 71),
        "rows.csv": f"{HEADER[:-1]},{word}\n{word},8,8,{word},1,x\n{word},0,8,28,1,x\n".encode(),
    }
    make_tree(tmp_path, files)
    calls = [
        ["report", "art"],
        ["report", "art", "--markdown"],
        ["analyze", "art"],
        ["diff", CONTENT, "art"],
        ["show", f"art/{word}.dds"],
        ["report", "rows.csv", "--by", word],
        ["analyze", "rows.csv"],
        ["report", f"absent/{word}"],
        ["report", CONTENT, "--budget", f"{word}=1MiB"],
        ["report", CONTENT, "--measure", word],
    ]
    for call in calls:
        _, output, errors = cli(*call)
        assert word in output + errors, call
        assert "(--" not in output + errors, call


def test_a_problem_has_keywords_in_python_and_options_here(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("SizeX,height,format,mips\n30,30,BC1,1\n")
    (problem,) = fp.load(table).problems
    assert problem.options == ("columns", "values")
    assert "--" not in problem.message
    for command in ("report", "analyze", "show"):
        assert "(--column, --set)" in cli(command, table)[2]


def test_a_missing_mips_column_gets_the_value_to_set(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("width,height,format\n8,8,BC1\n8,8,BC1\n")
    errors = cli("report", table)[2]
    assert "t.csv (2 rows): there is no column for mip_levels" in errors
    assert "such as mips=0 for full chains (--column, --set)\n" in errors
    assert cli("report", table, "--set", "mips=0")[0] == 0

    table.write_text("a,b\n8,8\n")
    assert "(--column)\n" in cli("report", table)[2]


def test_an_encoding_is_suggested(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(f"{HEADER}камень,8,8,28,1\n", encoding="cp1251")
    assert "(--encoding)" in cli("report", table)[2]


def test_a_note_and_an_error_get_their_options(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("width,height,format,mips\n8,8,28,1\n")
    assert "COLUMN} (--column)\n" in cli("diff", table, table)[2]
    assert "use assume (--assume)\n" in cli("report", table, "--set", "mips=0")[2]


def test_an_option_that_a_message_gives_in_full_is_not_repeated(cli, tmp_path):
    make_tree(tmp_path, {"a.pak": b"data"})
    assert cli("report", tmp_path)[2].count("--exclude") == 1


def test_a_wrong_device_field_names_its_option(cli, tmp_path):
    config = tmp_path / "limits.toml"
    config.write_text("tiled_tier = 9")
    for call in (
        ["report", CONTENT, "--tiled-tier", 9],
        ["report", CONTENT, "--config", config],
        ["show", 256, "--tiled-tier", 9],
        ["pack", CONTENT, "-o", tmp_path / "out", "--tiled-tier", 9],
    ):
        assert cli(*call)[2].endswith("must be from 0 to 4 (--tiled-tier)\n")


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ("30x30 BC1", "--unaligned-block-textures"),
        ("8x8 BC1 --mips 9", "--excess-mips"),
        ("8x8 BC7 --feature-level 10_0", "--feature-level"),
        ("10000x8 RGBA8 --feature-level 10_0", "--feature-level"),
        ("8x8 RGBA8 --samples 4 --flags 5", "--msaa-uav"),
        ("8x8 RGBA8 --flags USE_TIGHT_ALIGNMENT", "--tight-alignment"),
        ("8x8 RGBA8 --layout 64KB_STANDARD_SWIZZLE", "--standard-swizzle"),
        ("8x8x8 RGBA8 --layout 64KB_UNDEFINED_SWIZZLE", "--tiled-tier"),
        ("8x8 BC1 --flags ALLOW_UNORDERED_ACCESS", "--relaxed-format-casting"),
        (f"{2**41}", "--address-bits-per-process"),
    ],
)
def test_a_rule_that_names_a_device_field_gets_its_option(arguments, option, cli):
    status, output, _ = cli("show", *arguments.split())
    assert (status, re.findall(r"\((--.*)\)", output)) == (1, [option])
    assert option[2:].replace("-", "_") in output


def test_a_rule_that_no_device_lifts_gets_no_option(cli):
    status, output, _ = cli("show", "0x8", "RGBA8")
    assert (status, "(--" in output) == (1, False)


def test_every_command_gives_a_rule_its_option(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(f"{HEADER}odd,30,30,BC1,1\n")
    for call in (["report", table], ["diff", CONTENT, table], ["analyze", table]):
        _, output, errors = cli(*call)
        assert "supports it (--unaligned-block-textures)" in output + errors, call


def test_files_of_one_type_share_a_line_even_in_a_baseline(cli, tmp_path):
    make_tree(tmp_path / "art", {f"{name}.pak": b"data" for name in "abc"})
    fp.export(tmp_path / "art", tmp_path / "baseline.csv")
    for source in ("art", "baseline.csv"):
        _, output, errors = cli("report", tmp_path / source)
        assert output.count("may hold textures") == errors.count("may hold textures") == 1
        assert "a.pak and 2 more" in output


def test_a_bad_row_that_quotes_an_unsupported_type_keeps_its_own_line(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(HEADER + "a,8,8,; to skip these: --exclude x,1\n" * 3)
    assert "and 2 more" in cli("report", table, "--top", 1)[1]


def test_only_the_end_of_a_list_follows_its_table_with_no_gap(capfd):
    from d3dfootprint.cli.terminal import print_blocks
    from d3dfootprint.reports import MoreRows, Table

    table = Table([""], [["row"]], "<")
    print_blocks([table, MoreRows("and 2 more"), table, Text("and so on")])
    assert capfd.readouterr().out == "row\nand 2 more\n\nrow\n\nand so on\n"
