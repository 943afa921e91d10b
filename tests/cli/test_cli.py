"""The commands report, analyze, diff and show, and the habits that they share."""

import ast
import csv
import importlib
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files import writers
from outside import ROOT, SHARED, needs_shared
from texture_files import dx10_dds, ktx2
from workloads import game

KIB, MIB = 2**10, 2**20
COMMAND = [sys.executable, "-m", "d3dfootprint"]
HOSTILE = ["=1+1", "'=quoted", "@SUM(A1)", " -x", "-5", "[red]x[/]", "\x1b[2Jx", 'a,"b"\nc ', "岩"]


def write_table(path, rows, header="name,width,height,format,mips,team"):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture
def content(tmp_path):
    return write_table(
        tmp_path / "content.csv",
        [
            ["world/rock/big", 1024, 1024, "R8G8B8A8_UNORM", 1, "art"],
            ["world/small", 64, 64, "BC7_UNORM", 1, "art"],
            ["ui/near", 288, 64, "R8G8B8A8_UNORM", 1, "ui"],
            ["ui/unaligned", 30, 30, "BC1_UNORM", 1, "ui"],
            ["ui/nothing", 0, 8, "R8_UNORM", 1, "ui"],
            ["ui/typo", "wide", 8, "R8_UNORM", 1, "ui"],
        ],
    )


def report_of(cli, *arguments):
    return json.loads(cli("report", "--json", *arguments)[1])


def test_report(cli, content):
    report = report_of(cli, content, "--by", "Team", "--depth", 1)
    assert report["version"] == 1
    assert report["resources"] == dict(
        counted=4, invalid=2, left_out=1, unreadable=1, transcoded=0, without_footprint=0
    )
    assert report["totals"].pop("heap_bytes_by_gpu")["nvidia"] == report["totals"]["heap_bytes"]
    assert report["totals"] == {
        "texel_bytes": 4 * MIB + 4096 + 288 * 64 * 4 + 512,
        "upload_bytes": 4 * MIB + 4096 + (63 * 1280 + 1152) + (7 * 256 + 64),
        "heap_bytes": 4 * MIB + 64 * KIB + 128 * KIB + 64 * KIB,
        "heap_is_estimate": True,
    }
    groups = {by: [(g["key"], g["resources"]) for g in rows] for by, rows in report["by"].items()}
    assert (groups["folder"], groups["team"]) == (
        [("world", 2), ("ui", 2)],
        [("art", 2), ("ui", 2)],
    )
    assert report["largest"][0]["name"] == "world/rock/big"
    assert report["waste"]["saved_at_4kb_bytes"] == 2 * 60 * KIB
    assert [each["name"] for each in report["waste"]["nearest"]] == ["ui/near"]
    unaligned, empty = report["invalid"]
    assert (unaligned["rule"], unaligned["left_out"], empty["left_out"]) == (
        "bc-size-multiple",
        0,
        1,
    )
    assert "use 32x32" in unaligned["fix"]


def test_the_text_report_says_what_is_left_out(cli, content):
    status, output, errors = cli("report", content)
    assert status == 1
    assert "4 resources counted; 2 left out (1 unreadable, 1 invalid on any device)." in output
    assert "an estimate" in output
    assert "row 7, column 'width'" in errors
    assert errors.count("took their defaults") == 1


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-on none", 0),
        ("--fail-on budget --budget 1GiB", 1),
        ("--fail-on budget --budget 4352KiB --exclude nothing --exclude typo --gpu nvidia", 0),
        ("--fail-on budget --budget 4456447 --exclude nothing --exclude typo --gpu nvidia", 1),
        ("--fail-on budget --budget world=5MiB", 0),
        ("--fail-on budget --budget ui=5MiB", 1),
        ("--fail-on budget --budget typo=5MiB", 1),
        ("--fail-on none --budget wrold=5MiB", 2),
        ("--fail-on none --budget =5MiB", 2),
        ("--fail-on none --assume wrold:mips=0", 2),
        ("--fail-on none --assume typo:mips=0", 0),
        ("--assume world", 2),
        ("--assume world:colour=red", 2),
        ("--assume world:format=BC9", 2),
        ("--assume world:max_size=0", 2),
        ("--measure weight", 2),
        ("--gpu voodoo", 2),
        ("--json --markdown", 2),
        ("--fail-on invalid --exclude nothing", 1),
        ("--fail-on invalid --exclude nothing --unaligned-block-textures", 0),
        ("--fail-on invalid --exclude nothing --feature-level 12_2", 0),
        ("--fail-on invalid --fail-on unreadable --exclude ui/n* --exclude ui/u*", 1),
        ("--exclude ui", 0),
        ("--exclude *", 2),
        ("--budget lots", 2),
        ("--by nobody", 2),
        ("--tiled-tier 9", 2),
        ("--set mips=many", 2),
        ("--column size=x", 2),
    ],
)
def test_exit_status(cli, content, options, status):
    assert cli("report", content, *options.split())[0] == status


def test_a_path_with_nothing_in_it_is_a_wrong_call(cli, content, tmp_path):
    (tmp_path / "empty").mkdir()
    for path in (tmp_path / "absent", tmp_path / "empty", write_table(tmp_path / "bare.csv", [])):
        for command in ("report", "analyze", "show"):
            status, _, errors = cli(command, path)
            assert (status, path.name in errors) == (2, True)
    assert cli("report", content, tmp_path / "empty", "--fail-on", "none")[0] == 2


def test_an_unreadable_texture_alone_gives_status_1(cli, tmp_path):
    (tmp_path / "a.dds").write_bytes(b"")
    for arguments in (
        ["report", "--html", tmp_path / "r.html"],
        ["analyze"],
        ["show"],
        ["diff", ROOT / "examples/content"],
    ):
        status, _, errors = cli(*arguments, tmp_path / "a.dds")
        assert (status, "a.dds: the file is empty" in errors) == (1, True)


def test_max_size(cli, tmp_path):
    rows = [["mipped", 1024, 1024, 28, 0, ""], ["flat", 1024, 1024, 28, 1, ""]]
    report = report_of(cli, write_table(tmp_path / "t.csv", rows), "--max-size", 256)
    assert [each["size"] for each in report["largest"]] == ["1024x1024", "256x256"]
    assert report["max_size"] == dict(
        max_size=256, uncapped_heap_bytes=150 * 64 * KIB, still_larger=1, without_mips=1
    )


def test_totals_never_wrap(cli, tmp_path):
    table = write_table(tmp_path / "t.csv", [["BUFFER", 2**62]] * 4, "dimension,width")
    status, _, errors = cli("report", table)
    assert (status, "2^62" in errors) == (2, True)


def test_basis_is_marked(cli, tmp_path):
    (tmp_path / "a.ktx2").write_bytes(ktx2(0, 4, 4, [bytes(16)], model=166))
    for command in ("report", "show"):
        assert "Basis Universal" in cli(command, tmp_path / "a.ktx2")[1]


@needs_shared
def test_report_accounts_for_every_real_file(cli, as_on_a_terminal):
    counts = report_of(cli, SHARED / "textures/files")["resources"]
    assert counts["counted"] + counts["left_out"] + counts["unreadable"] == 297
    assert max(map(len, cli("report", SHARED / "textures/files")[1].splitlines())) <= 80


@pytest.mark.parametrize("suffix", writers.WRITERS)
def test_the_output_of_analyze_loads_again(cli, tmp_path, suffix):
    records = [dict(name=name, width=8, height=4, format=71, mips=0, note=name) for name in HOSTILE]
    records[0] |= {"width": 0}
    (tmp_path / "t.json").write_text(json.dumps(records))
    (tmp_path / "a.dds").write_bytes(dx10_dds(8, 8, 28))
    inputs, first, second = (
        [tmp_path / "t.json", tmp_path / "a.dds"],
        *(tmp_path / f"{n}{suffix}" for n in "12"),
    )
    assert cli("analyze", *inputs, "-o", first)[0] == 1
    catalog = fp.load(first)
    assert catalog.names.tolist() == [*HOSTILE, "a.dds"]
    assert catalog.columns["note"][:-1].tolist() == HOSTILE
    np.testing.assert_array_equal(catalog.descs, fp.load(*inputs).descs)
    assert catalog.columns["allocation_bytes"].tolist() == [0] + [65536] * len(HOSTILE)
    cli("analyze", first, "-o", second)
    assert list(fp.load(second).columns) == list(catalog.columns)


def test_analyze_streams_many_parts(cli, tmp_path):
    descs = game(300_000)
    np.save(tmp_path / "in.npy", descs)
    assert cli("analyze", tmp_path / "in.npy", "-o", tmp_path / "out.parquet") == (0, "", "")
    catalog = fp.load(tmp_path / "out.parquet")
    assert catalog.names[-1] == "row 300000"
    np.testing.assert_array_equal(catalog.columns["tile_count"], fp.analyze(descs)["tile_count"])


def test_a_users_column_is_never_replaced(cli, tmp_path):
    table = write_table(
        tmp_path / "t.csv", [[8, 8, 28, 1, "mine"]], "width,height,format,mips,valid"
    )
    (row,) = csv.DictReader(io.StringIO(cli("analyze", table)[1]))
    assert (row["valid"], row["input_valid"]) == ("true", "mine")


def test_names_stay_text(cli, tmp_path):
    rows = [[name, 8, 8, 28, 1, name] for name in HOSTILE]
    table = write_table(tmp_path / "t.csv", rows, "name,width,height,format,mips,=note")
    cells = [cell for row in csv.reader(io.StringIO(cli("analyze", table)[1])) for cell in row]
    assert {cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))} == {"-5"}
    output = cli("report", table)[1]
    assert "[red]x[/]" in output
    assert "\x1b" not in output


def test_an_output_file_is_whole_or_untouched(cli, content, tmp_path, monkeypatch):
    def fail(file):
        file.write(b"half")
        raise KeyboardInterrupt

    output = tmp_path / "out.tsv"
    output.write_text("last night")
    monkeypatch.setitem(writers.WRITERS, ".tsv", fail)
    assert cli("analyze", content, "-o", output)[0] == 130
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("last night", [content, output])
    before = content.read_bytes()
    assert (
        cli("analyze", content, "-o", content)[0]
        == cli("report", content, "--html", content)[0]
        == 2
    )
    assert content.read_bytes() == before


def test_diff(cli, tmp_path):
    def table(name, *rows):
        return write_table(tmp_path / name, [[row, side, 256, 28, 1, ""] for row, side in rows])

    old = table(
        "old.csv", ("gone", 256), ("twice", 256), ("twice", 256), ("up", 256), ("e\u0301", 256)
    )
    new = table("new.csv", ("twice", 256), ("up", 1024), ("fresh", 256), ("\u00e9", 256))
    changes = json.loads(cli("diff", old, new, "--json")[1])
    kinds = ("added", "removed", "grew", "shrank")
    assert [
        [(each["name"], each["growth_bytes"] // KIB) for each in changes[k]] for k in kinds
    ] == [
        [("fresh", 256)],
        [("gone", -256)],
        [("up", 768)],
        [("twice", -256)],
    ]
    assert changes["growth_bytes"] == 512 * KIB
    limits = ("512KiB", "511KiB", "40%", "39.9%")
    call = ["diff", old, new, "--gpu", "nvidia", "--max-growth"]
    assert [cli(*call, limit)[0] for limit in limits] == [0, 1, 0, 1]


def test_last_nights_analyze_is_a_baseline(cli, tmp_path):
    folder, baseline = ROOT / "examples/content", tmp_path / "baseline.csv"
    cli("analyze", folder, "-o", baseline)
    status, output, _ = cli("diff", baseline, folder, "--max-growth", "0")
    assert (status, "Added" in output, "+0 B" in output) == (0, False, True)


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ("1024x1024 BC7_UNORM", 0, "Texels of 1 array slice: 1,398,128 bytes"),
        ("129x100 r8g8b8a8_unorm", 0, "covers 20 tiles of 32x32"),
        ("64x64 28 --flags ALLOW_RENDER_TARGET --samples 4", 0, "Eligible for 64KB"),
        ("8x8x8 R8_UNORM --mips 2", 0, "TEXTURE3D 8x8x8"),
        ("8x8 NV12 --array-size 30", 0, "and 28 more"),
        ("8x8 420_OPAQUE", 0, "no copyable footprint"),
        ("70000", 0, "131,072 bytes (128.0 KiB), exactly"),
        ("30x30 BC1_UNORM", 1, "for a device that allows it"),
        ("0x8 28", 1, "width is 0"),
        ("8x8 BC7_UNROM", 2, "did you mean"),
        ("8x8", 2, "needs a format"),
        ("8x8x8 28 --array-size 2", 2, "no field 'array_size'"),
    ],
)
def test_show(cli, arguments, status, expected):
    found, output, errors = cli("show", *arguments.split())
    assert (found, expected in " ".join((output + errors).split())) == (status, True), (
        output + errors
    )


@pytest.mark.parametrize(
    "command", ["report", "analyze", "diff", "show", "measured", "pack", "locks"]
)
def test_help_has_examples_and_fits(cli, command):
    status, output, _ = cli(command, "--help")
    assert (status, f"examples:\n  d3dfootprint {command} " in output) == (0, True)
    assert max(map(len, output.splitlines())) <= 80


def test_help_loads_no_heavy_library():
    program = "import sys, d3dfootprint.cli.parser as p; p.build_parser(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pyarrow", "rich", "pandas"} & set(modules)


def modules_loaded_by(*arguments):
    program = (
        "import sys; from d3dfootprint.cli import main; status = main(); "
        "print(*sys.modules, file=sys.stderr); sys.exit(status)"
    )
    call = [sys.executable, "-c", program, *arguments]
    return set(subprocess.run(call, capture_output=True, check=True).stderr.decode().split())


@pytest.mark.parametrize("suffix", writers.WRITERS)
def test_tables_need_no_pandas(suffix, tmp_path):
    frame = fp.to_table(fp.buffer([1])).to_pandas().assign(saved=np.datetime64(1, "ns"))
    frame.to_parquet(source := tmp_path / "in.parquet")
    modules = modules_loaded_by("analyze", source, "-o", output := tmp_path / f"out{suffix}")
    assert ("pyarrow" in modules, "pandas" in modules) == (True, False)
    assert "00:00:00.000000001" in str(fp.load(output).columns["saved"][0])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("stop", ["closed pipe", "Ctrl-C"])
def test_a_quiet_end(stop, tmp_path):
    np.save(tmp_path / "in.npy", game(200_000))
    with subprocess.Popen(
        [*COMMAND, "analyze", tmp_path / "in.npy"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if stop == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130 if stop == "Ctrl-C" else 141)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal():
    terminal, device = os.openpty()
    arguments = [*COMMAND, "analyze", ROOT / "examples/content"]
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=device, env=environment, check=True)
    assert b"Reading" in os.read(terminal, 10_000)
    os.close(terminal)
    os.close(device)


@pytest.fixture
def folder(tmp_path):
    for name in ("a.dds", "sub/b.dds"):
        (tmp_path / "art" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "art" / name).write_bytes(dx10_dds(8, 8, "BC1_UNORM"))
    return tmp_path / "art"


def test_a_page_never_replaces_a_texture(cli, folder):
    assert cli("report", folder, "--html", folder / "a.dds")[0] == 2
    assert (folder / "a.dds").read_bytes() == dx10_dds(8, 8, "BC1_UNORM")


def test_overlapping_paths_count_once(cli, folder):
    assert report_of(cli, folder, folder / "sub", folder / "a.dds") == report_of(cli, folder)


def test_a_glob_may_start_with_the_path_as_given(cli, folder):
    assert report_of(cli, folder, "--exclude", folder / "sub")["resources"]["counted"] == 1


def test_a_mistake_in_the_call_never_passes(cli, content, tmp_path):
    (tmp_path / "empty").mkdir()
    assert cli("report", content, tmp_path / "empty", "--exclude", "other")[0] == 2
    assert cli("report", content, "--column", "array_size=Layrs", "--fail-on", "none")[0] == 2


def test_a_texture_that_breaks_is_no_saving(cli, folder, tmp_path):
    cli("analyze", folder, "-o", tmp_path / "old.csv")
    (folder / "a.dds").write_bytes(b"")
    changes = json.loads(cli("diff", tmp_path / "old.csv", folder, "--json")[1])
    assert (changes["removed"], changes["growth_bytes"]) == ([], 0)
    assert changes["unsized"] == [{"name": "a.dds", "old_heap_bytes": 64 * KIB}]


def test_long_names_leave_the_figures_whole(cli, tmp_path, as_on_a_terminal):
    table = write_table(tmp_path / "t.csv", [["long/" * 40 + "end", 1024, 1024, 28, 1, ""]])
    output = cli("report", table)[1]
    assert max(map(len, output.splitlines())) <= 80
    assert ("long/end" in output, "…" in output) == (True, False)


def test_show_lists_every_model(cli):
    desc = fp.texture3d(100, 100, 30, "R8_UNORM")
    output = cli("show", "100x100x30", "R8_UNORM", "--gpu", "amd-rdna4")[1]
    lines = {line.split()[0]: line for line in output.splitlines() if line}
    for gpu in fp.GPUS:
        size_bytes = int(fp.analyze(desc, device=fp.Device(gpu=gpu))["allocation_bytes"])
        assert lines[gpu].split()[1] == f"{size_bytes:,}"
        assert ("unmeasured" in lines[gpu]) == gpu.startswith(("intel", "amd-rdna4"))
    assert "inferred" in lines["nvidia"]
    assert "all tile counts are estimates" in output
    assert "MSAA sizes are unmeasured" in cli("show", "8x8", 28, "--samples", 4, "--flags", 1)[1]


@pytest.mark.parametrize("command", [["report"], ["analyze"], ["diff", ROOT / "examples/content"]])
def test_an_unmeasured_model_is_labelled(cli, command):
    call = [*command, ROOT / "examples/content"]
    assert "unmeasured" not in "".join(cli(*call)[1:])
    assert "unmeasured" in "".join(cli(*call, "--gpu", "intel-xe-lp")[1:])


def test_python_and_the_commands_agree(cli):
    folder, table = ROOT / "examples/content", ROOT / "examples/level.csv"
    options = ["--budget", "ui=1MiB", "--assume", "props:format=BC1", "--exclude", "fx"]
    keywords = {"budget": "ui=1MiB", "assume": "props:format=BC1", "exclude": "fx"}
    for source in (folder, [str(folder)], fp.load(folder), fp.scan(folder)):
        assert fp.report(source, **keywords).to_dict() == report_of(cli, folder, *options)
    result = fp.diff(table, fp.load(folder), **keywords)
    assert result.to_dict() == json.loads(cli("diff", table, folder, *options, "--json")[1])
    assert result.to_markdown() == cli("diff", table, folder, *options, "--markdown")[1]


def test_a_narrow_terminal_cuts_no_figure(cli, monkeypatch, as_on_a_terminal):
    monkeypatch.setenv("COLUMNS", "30")
    output = cli("report", ROOT / "examples/level.csv")[1]
    assert "55.7 MiB  55.7 MiB" in output
    assert "staging buffers, with padded rows" not in output  # so sentences were wrapped


@pytest.mark.parametrize(
    "path", sorted(Path(fp.__file__).parent.glob("cli/*.py")), ids=lambda path: path.stem
)
def test_commands_use_the_public_api_alone(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level < 2
            if not node.level and node.module.startswith("d3dfootprint"):
                public = importlib.import_module(node.module).__all__
                assert {each.name for each in node.names} <= set(public)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "fp":
            assert node.attr in (*fp.__all__, "__version__")


def test_analyze_says_that_msaa_is_unmeasured(cli, tmp_path):
    np.save(tmp_path / "in.npy", fp.texture2d(8, 8, 28, flags=1, sample_count=[1, 4]))
    errors = cli("analyze", tmp_path / "in.npy", "--gpu", "amd-rdna3")[2]
    assert "MSAA sizes are unmeasured on every GPU): 1." in errors


def test_a_command_names_the_library_that_an_install_with_numpy_alone_lacks(cli, monkeypatch):
    def missing(_):
        raise ModuleNotFoundError(name="pyarrow")

    monkeypatch.setattr("d3dfootprint.cli._run", missing)
    status, _, errors = cli("report", ".")
    assert status == 2
    assert "needs pyarrow; install d3dfootprint with its dependencies" in errors
