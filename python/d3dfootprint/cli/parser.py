"""The commands and their options."""

import argparse
import dataclasses
import sys
import textwrap
from typing import Any, NoReturn

import d3dfootprint as fp
from d3dfootprint.reports import FAILURES, MEASURED_GPUS, MEASURES

from . import values

_EXIT_STATUS = """\
exit status:
  0  success
  1  something is invalid or unreadable, or a limit of report or diff is not met
  2  an option is wrong, an input is missing or holds nothing to check, or an
     output cannot be written"""

_INPUT = "a folder, a texture, an image, a model, an archive or a table"


class UsageError(Exception):
    """The options do not parse."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise UsageError(message)


def build_parser() -> argparse.ArgumentParser:
    """Return the parser for all the commands."""
    parser = _Parser(
        prog="d3dfootprint",
        description="Check and size Direct3D resources, without a GPU.",
        epilog=f"examples:\n  d3dfootprint report Content --budget 2GiB\n"
        f"  d3dfootprint show 1024x1024 BC7_UNORM\n\n{_EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {fp.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    adders = (_add_report, _add_analyze, _add_diff, _add_show, _add_measured, _add_pack, _add_locks)
    for add in adders:
        add(commands)
    return parser


def _add_command(commands: Any, name: str, job: str, *examples: str) -> argparse.ArgumentParser:
    lines = "".join(f"  d3dfootprint {name} {example}\n" for example in examples)
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        help=job,
        usage=f"%(prog)s {_USAGES[name]} [options]",
        prog=f"d3dfootprint {name}",
        description=textwrap.fill(f"{job[0].upper()}{job[1:]}.", 78),
        epilog=f"examples:\n{lines}\n{_EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.register("action", None, values.Once)
    return parser


_USAGES = {
    "report": "PATH...",
    "analyze": "PATH... [-o FILE]",
    "diff": "OLD NEW",
    "show": "{FILE | SIZE [FORMAT]}",
    "measured": "TABLE...",
    "pack": "PATH... -o OUT",
    "locks": "DUMP",
}


def _add_report(commands: Any) -> None:
    parser = _add_command(
        commands,
        "report",
        "show where the memory goes, what is wasted and what is invalid",
        "Content --budget 2GiB --html memory.html",
        "Content --budget ui=64MiB --budget 'world/*=1GiB'",
        "Content --assume '*.png:format=BC7_UNORM' --max-size 2048",
        "assets.csv --by team --column width=SizeX --set mips=0",
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help=_INPUT)
    _add_limits(parser)
    what_if = _add_what_if(parser)
    what_if.add_argument(
        "--max-size",
        type=values.positive,
        metavar="N",
        help="count textures as if their mips above N texels a side were dropped",
    )
    output = _add_output(parser, has_folders=True)
    output.add_argument("--by", action="append", metavar="COLUMN", help="also total by this column")
    output.add_argument("--html", metavar="FILE", help="also write the report as a web page")
    _add_shared(parser, ", ".join(MEASURED_GPUS))


def _add_analyze(commands: Any) -> None:
    parser = _add_command(
        commands,
        "analyze",
        "write a table with each resource's descriptor and sizes",
        "Content > tonight.csv",
        "engine.bin --record RESOURCE_DESC1 -o engine.parquet",
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help=_INPUT)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=".csv, .tsv, .parquet, .json, .jsonl or .npy (default: CSV on standard output)",
    )
    parser.add_argument(
        "--config", metavar="FILE", help="take the options for reading from the TOML file of diff"
    )
    _add_what_if(parser)
    _add_shared(parser)


def _add_diff(commands: Any) -> None:
    parser = _add_command(
        commands,
        "diff",
        "show what was added, removed, grew and shrank",
        "last-night.parquet Content --max-growth 2% --markdown",
        "old/Content new/Content --max-growth 50MiB --json",
    )
    add = parser.add_argument
    add("old", metavar="OLD", help=f"{_INPUT}, such as the output of analyze")
    add(
        "new",
        metavar="NEW",
        help="the same kinds of input; an invalid or unreadable resource fails the diff only if "
        "OLD did not have that fault",
    )
    _add_limits(parser).add_argument(
        "--max-growth",
        action="append",
        metavar="LIMIT",
        help="fail if the total grows by more than this size or percentage; repeatable",
    )
    _add_what_if(parser)
    _add_output(parser, has_folders=True)
    _add_shared(parser, ", ".join(MEASURED_GPUS))


def _add_measured(commands: Any) -> None:
    parser = _add_command(
        commands,
        "measured",
        "compare each GPU model with sizes from a real driver",
        "my-card.csv",
        "lab.csv --by adapter --top 3",
    )
    parser.add_argument(
        "paths", nargs="+", metavar="TABLE", help="a table with a column measured_bytes"
    )
    output = _add_output(parser, top=5)
    output.add_argument("--by", metavar="COLUMN", help="fit each value of this column separately")
    _add_shared(parser, "all")


def _add_show(commands: Any) -> None:
    parser = _add_command(
        commands,
        "show",
        "work out one resource's mips, footprints, tiles and heap",
        "Content/rock.dds",
        "1024x1024 BC7_UNORM --array-size 6",
        "64x64x64 R16_FLOAT --mips 1",
        "70000",
    )
    add = parser.add_argument
    add(
        "subject",
        metavar="FILE | SIZE",
        help="a texture file, a texture's size (W, WxH or WxHxD), or a buffer's size in bytes",
    )
    add("format", nargs="?", metavar="FORMAT", help="a DXGI format, after a texture's size")
    add("--mips", dest="mip_levels", metavar="N", help="mip levels (default: the full chain)")
    add("--array-size", metavar="N", help="array slices")
    add("--samples", dest="sample_count", metavar="N", help="samples per texel")
    add("--flags", metavar="NAMES", help="resource flags, joined by |")
    add("--layout", metavar="NAME", help="texture layout")
    add("--alignment", metavar="BYTES", help="the descriptor's Alignment")
    _add_shared(parser)


def _add_pack(commands: Any) -> None:
    parser = _add_command(
        commands,
        "pack",
        "write textures' pixels in the layout of an upload buffer",
        "rock.dds -o rock.bin",
        "Content -o content.bin",
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a DDS or KTX2 file, or a folder of them")
    add("-o", "--output", required=True, metavar="OUT", help="where the pixels go")
    add("--manifest", metavar="FILE", help="where the footprints go, as JSON (default: OUT.json)")
    _add_exclude(add)
    _add_device(parser)


def _add_locks(commands: Any) -> None:
    parser = _add_command(
        commands,
        "locks",
        "find stalls and errors in the locks of a Direct3D 9 program",
        "game.txt",
        "- --json --frames-in-flight 3 < game.txt",
    )
    add = parser.add_argument
    add("dump", metavar="DUMP", help="the text of `apitrace dump`, or - for standard input")
    add(
        "--frames-in-flight",
        type=values.positive,
        default=2,
        metavar="N",
        help="assume that the GPU uses a resource for N frames, counting the frame that draws it "
        "(default: 2)",
    )
    _add_output(parser, has_markdown=False)
    _add_fail_on(parser, "invalid,unreadable")


def _add_limits(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group(
        "limits (a limit also fails if a resource under it cannot be sized)"
    )
    group.add_argument(
        "--config",
        metavar="FILE",
        help="read options from a TOML file; those given here add to a list, or replace a value",
    )
    group.add_argument(
        "--budget",
        action="append",
        metavar="[GLOB=]SIZE",
        help="fail if the total of all resources, or of those that match GLOB, is above SIZE; "
        "repeatable",
    )
    group.add_argument(
        "--measure",
        metavar="NAME",
        help=f"the bytes that limits apply to: {', '.join(MEASURES)} (default: heap)",
    )
    return group


def _add_what_if(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("what if")
    group.add_argument(
        "--assume",
        action="append",
        metavar="GLOB:FIELD=VALUE,...",
        help="count the resources that match GLOB as if they had this format, max_size, mips or "
        "other field; repeatable, and a later one wins",
    )
    return group


def _add_output(
    parser: argparse.ArgumentParser,
    top: int = 10,
    has_folders: bool = False,
    has_markdown: bool = True,
) -> Any:
    group = parser.add_argument_group("output")
    add, forms = group.add_argument, group.add_mutually_exclusive_group()
    add(
        "--top",
        action="store",
        type=values.positive,
        default=None if has_folders else top,  # so that it does not replace that of --config
        metavar="N",
        help=f"rows in each list (default: {top})",
    )
    if has_folders:
        add(
            "--depth",
            action="store",
            type=values.positive,
            metavar="N",
            help="group by the first N levels of folders, counting deeper ones in their parent",
        )
    forms.add_argument("--json", action="store_true", help="print JSON, for CI")
    if has_markdown:
        forms.add_argument("--markdown", action="store_true", help="print a pull-request comment")
    return group


def _add_fail_on(parser: argparse.ArgumentParser, kinds: str = ",".join(FAILURES)) -> None:
    parser.add_argument(
        "--fail-on",
        type=values.failures,
        action="append",
        metavar="KINDS",
        help=f"the failures that give exit status 1: any of {kinds}, or none (default: all)",
    )


def _add_exclude(add: Any) -> None:
    add(
        "--exclude",
        action="append",
        metavar="GLOB",
        help="leave out the names or paths that match",
    )


def _add_shared(parser: argparse.ArgumentParser, default_gpus: str = "nvidia") -> None:
    _add_fail_on(parser)
    add = parser.add_argument_group("reading").add_argument
    _add_exclude(add)
    add(
        "--transcode-target",
        metavar="FORMAT",
        help="size Basis Universal textures as this format (default: BC7_UNORM)",
    )
    add(
        "--column",
        type=values.assignment,
        action="append",
        metavar="FIELD=COLUMN",
        help="read a descriptor field, or the name, from this table column",
    )
    add(
        "--set",
        type=values.assignment,
        action="append",
        metavar="FIELD=VALUE",
        help="the value of a field that a table lacks or leaves blank",
    )
    add(
        "--rows",
        action="append",
        metavar="KEY",
        help="where a JSON file's rows are, as keys joined by dots; repeatable",
    )
    add(
        "--encoding",
        metavar="NAME",
        help="the code page of a text file that is not Unicode, such as cp1252",
    )
    add(
        "--record", metavar="TYPE", help="the struct in a raw dump: RESOURCE_DESC1 or RESOURCE_DESC"
    )
    _add_device(parser, default_gpus)


def _add_device(parser: argparse.ArgumentParser, default_gpus: str = "nvidia") -> None:
    group = parser.add_argument_group("device (default: what feature level 12_0 guarantees)")
    group.add_argument(
        "--gpu",
        action="append",
        metavar="NAME",
        help=f"the GPU to estimate heap sizes for: {', '.join(fp.GPUS)}; repeatable, and tables "
        f"show the first (default: {default_gpus})",
    )
    for field in dataclasses.fields(fp.Device):
        if field.name == "gpu":
            continue
        how: dict[str, Any] = {"type": field.type, "metavar": "N" if field.type is int else "NAME"}
        if field.type is bool:
            # Only a field that a feature level can turn on needs a --no- form.
            how = {
                "action": argparse.BooleanOptionalAction if field.default is None else "store_true"
            }
        option = f"--{field.name.replace('_', '-')}"
        group.add_argument(option, default=None, help=field.metadata["description"], **how)
