"""The commands and their options."""

import argparse
import sys
import textwrap
from typing import NoReturn, TypeAlias

import d3dfootprint as fp
from d3dfootprint.reports import MEASURED_GPUS

from . import shared_options, values

_EXIT_STATUS = """\
exit status:
  0  success
  1  something is invalid or unreadable, or a limit of report or diff is not met
  2  an option is wrong, an input is missing or holds nothing to check, or an
     output cannot be written"""

_INPUT = "a folder, a texture, an image, a model, an archive or a table"
_HELP_WIDTH = 78


class UsageError(Exception):
    """The options do not parse."""


class _Parser(argparse.ArgumentParser):
    """Raises UsageError where argparse would exit, so that the error can also become a comment."""

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise UsageError(message)


_Commands: TypeAlias = "argparse._SubParsersAction[_Parser]"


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
    _add_report(commands)
    _add_analyze(commands)
    _add_diff(commands)
    _add_show(commands)
    _add_measured(commands)
    _add_pack(commands)
    _add_locks(commands)
    return parser


def _add_command(
    commands: _Commands, name: str, usage: str, summary: str, examples: list[str]
) -> argparse.ArgumentParser:
    """Add a command with its help text, and return the parser to add its options to."""
    example_lines = "".join(f"  d3dfootprint {name} {example}\n" for example in examples)
    sentence = f"{summary[0].upper()}{summary[1:]}."
    parser = commands.add_parser(
        name,
        help=summary,
        usage=f"%(prog)s {usage} [options]",
        prog=f"d3dfootprint {name}",
        description=textwrap.fill(sentence, _HELP_WIDTH),
        epilog=f"examples:\n{example_lines}\n{_EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    # An option that names no action of its own refuses a second value.
    parser.register("action", None, values.StoreOnce)
    return parser


def _add_report(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "report",
        usage="PATH...",
        summary="show where the memory goes, what is wasted and what is invalid",
        examples=[
            "Content --budget 2GiB --html memory.html",
            "Content --budget ui=64MiB --budget 'world/*=1GiB'",
            "Content --assume '*.png:format=BC7_UNORM' --max-size 2048",
            "assets.csv --by team --column width=SizeX --set mips=0",
        ],
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help=_INPUT)
    shared_options.add_limits(parser)
    what_if = shared_options.add_what_if(parser)
    what_if.add_argument(
        "--max-size",
        type=values.positive,
        metavar="N",
        help="count textures as if their mips above N texels a side were dropped",
    )
    output = shared_options.add_gate_output(parser)
    output.add_argument("--by", action="append", metavar="COLUMN", help="also total by this column")
    output.add_argument("--html", metavar="FILE", help="also write the report as a web page")
    shared_options.add_fail_on(parser)
    shared_options.add_reading(parser)
    shared_options.add_device(parser, default_gpus=", ".join(MEASURED_GPUS))


def _add_analyze(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "analyze",
        usage="PATH... [-o FILE]",
        summary="write a table with each resource's descriptor and sizes",
        examples=[
            "Content > tonight.csv",
            "engine.bin --record RESOURCE_DESC1 -o engine.parquet",
        ],
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help=_INPUT)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=".csv, .tsv, .parquet, .json, .jsonl or .npy (default: CSV on standard output)",
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        help="use the reading options in the TOML file that you give to diff",
    )
    shared_options.add_what_if(parser)
    shared_options.add_fail_on(parser)
    shared_options.add_reading(parser)
    shared_options.add_device(parser)


def _add_diff(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "diff",
        usage="OLD NEW",
        summary="show what was added, removed, grew and shrank",
        examples=[
            "last-night.parquet Content --max-growth 2% --markdown",
            "old/Content new/Content --max-growth 50MiB --json",
        ],
    )
    parser.add_argument("old", metavar="OLD", help=f"{_INPUT}, such as the output of analyze")
    parser.add_argument(
        "new",
        metavar="NEW",
        help="the same kinds of input; an invalid or unreadable resource fails the diff only if "
        "OLD did not have that fault",
    )
    limits = shared_options.add_limits(parser)
    limits.add_argument(
        "--max-growth",
        action="append",
        metavar="LIMIT",
        help="fail if the total grows by more than this size or percentage; repeatable",
    )
    shared_options.add_what_if(parser)
    shared_options.add_gate_output(parser)
    shared_options.add_fail_on(parser)
    shared_options.add_reading(parser)
    shared_options.add_device(parser, default_gpus=", ".join(MEASURED_GPUS))


def _add_measured(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "measured",
        usage="TABLE...",
        summary="compare each GPU model with sizes from a real driver",
        examples=[
            "my-card.csv",
            "lab.csv --by adapter --top 3",
        ],
    )
    parser.add_argument(
        "paths", nargs="+", metavar="TABLE", help="a table with a column measured_bytes"
    )
    output = parser.add_argument_group("output")
    shared_options.add_top(output, default=5)
    shared_options.add_json_or_markdown(output)
    output.add_argument("--by", metavar="COLUMN", help="fit each value of this column separately")
    shared_options.add_fail_on(parser)
    shared_options.add_reading(parser)
    shared_options.add_device(parser, default_gpus="all")


def _add_show(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "show",
        usage="{FILE | SIZE [FORMAT]}",
        summary="work out one resource's mips, footprints, tiles and GPU memory",
        examples=[
            "Content/rock.dds",
            "1024x1024 BC7_UNORM --array-size 6",
            "64x64x64 R16_FLOAT --mips 1",
            "70000",
        ],
    )
    parser.add_argument(
        "subject",
        metavar="FILE | SIZE",
        help="a texture file, a texture's size (W, WxH or WxHxD), or a buffer's size in bytes",
    )
    parser.add_argument(
        "format", nargs="?", metavar="FORMAT", help="a DXGI format, after a texture's size"
    )
    parser.add_argument(
        "--mips", dest="mip_levels", metavar="N", help="mip levels (default: the full chain)"
    )
    parser.add_argument("--array-size", metavar="N", help="array slices")
    parser.add_argument("--samples", dest="sample_count", metavar="N", help="samples per texel")
    parser.add_argument("--flags", metavar="NAMES", help="resource flags, joined by |")
    parser.add_argument("--layout", metavar="NAME", help="texture layout")
    parser.add_argument("--alignment", metavar="BYTES", help="the descriptor's Alignment")
    shared_options.add_fail_on(parser)
    shared_options.add_reading(parser)
    shared_options.add_device(parser)


def _add_pack(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "pack",
        usage="PATH... -o OUT",
        summary="write textures' pixels in the layout of an upload buffer",
        examples=[
            "rock.dds -o rock.bin",
            "Content -o content.bin",
        ],
    )
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a DDS or KTX2 file, or a folder of them"
    )
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="where the pixels go")
    parser.add_argument(
        "--manifest", metavar="FILE", help="where the footprints go, as JSON (default: OUT.json)"
    )
    shared_options.add_exclude(parser)
    shared_options.add_device(parser)


def _add_locks(commands: _Commands) -> None:
    parser = _add_command(
        commands,
        "locks",
        usage="DUMP",
        summary="find stalls and errors in the locks of a Direct3D 9 program",
        examples=[
            "game.txt",
            "- --json --frames-in-flight 3 < game.txt",
        ],
    )
    parser.add_argument(
        "dump", metavar="DUMP", help="the text of `apitrace dump`, or - for standard input"
    )
    parser.add_argument(
        "--frames-in-flight",
        type=values.positive,
        default=2,
        metavar="N",
        help="assume that the GPU uses a resource for N frames, counting the frame that draws it "
        "(default: 2)",
    )
    output = parser.add_argument_group("output")
    shared_options.add_top(output, default=10)
    shared_options.add_json(output)
    shared_options.add_fail_on(parser, kinds="invalid,unreadable")
