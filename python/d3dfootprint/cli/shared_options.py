"""The options that several commands have."""

from __future__ import annotations

import argparse
import dataclasses

import d3dfootprint as fp
from d3dfootprint.reports import FAILURES, MEASURES

from . import values
from .keywords import option_of

#: Options that the help lists under one heading.
Group = argparse._ArgumentGroup


def add_limits(parser: argparse.ArgumentParser) -> Group:
    """Add the group of options for budgets, and return it."""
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


def add_what_if(parser: argparse.ArgumentParser) -> Group:
    """Add the group with --assume, and return it."""
    group = parser.add_argument_group("what if")
    group.add_argument(
        "--assume",
        action="append",
        metavar="GLOB:FIELD=VALUE,...",
        help="count the resources that match GLOB as if they had this format, max_size, mips or "
        "other field; repeatable, and a later one wins",
    )
    return group


def add_gate_output(parser: argparse.ArgumentParser) -> Group:
    """Add the group of options for the output of `report` and `diff`, and return it."""
    group = parser.add_argument_group("output")
    add_top(group, default=10)
    parser.set_defaults(top=None)  # or the default would replace the value in --config
    group.add_argument(
        "--depth",
        action="store",
        type=values.positive,
        metavar="N",
        help="group by the first N levels of folders, counting deeper ones in their parent",
    )
    add_json_or_markdown(group)
    return group


def add_top(group: Group, default: int) -> None:
    """Add --top."""
    group.add_argument(
        "--top",
        action="store",
        type=values.positive,
        default=default,
        metavar="N",
        help=f"rows in each list (default: {default})",
    )


def add_json(group: Group) -> None:
    """Add --json."""
    group.add_argument("--json", action="store_true", help="print JSON, for CI")


def add_json_or_markdown(group: Group) -> None:
    """Add --json and --markdown, which cannot be given together."""
    forms = group.add_mutually_exclusive_group()
    add_json(forms)
    forms.add_argument("--markdown", action="store_true", help="print a pull-request comment")


def add_fail_on(parser: argparse.ArgumentParser, kinds: str = ",".join(FAILURES)) -> None:
    """Add --fail-on. Its help lists `kinds`."""
    parser.add_argument(
        "--fail-on",
        type=values.failures,
        action="append",
        metavar="KINDS",
        help=f"the failures that give exit status 1: any of {kinds}, or none (default: all)",
    )


def add_exclude(group: argparse.ArgumentParser | Group) -> None:
    """Add --exclude."""
    group.add_argument(
        "--exclude",
        action="append",
        metavar="GLOB",
        help="leave out the names or paths that match",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    """Add the group of options that `load` takes."""
    group = parser.add_argument_group("reading")
    add_exclude(group)
    group.add_argument(
        "--transcode-target",
        metavar="FORMAT",
        help="size Basis Universal textures as this format (default: BC7_UNORM)",
    )
    group.add_argument(
        "--column",
        type=values.assignment,
        action="append",
        metavar="FIELD=COLUMN",
        help="read a descriptor field, or the name, from this table column",
    )
    group.add_argument(
        "--set",
        type=values.assignment,
        action="append",
        metavar="FIELD=VALUE",
        help="the value of a field that a table lacks or leaves blank",
    )
    group.add_argument(
        "--rows",
        action="append",
        metavar="KEY",
        help="where a JSON file's rows are, as keys joined by dots; repeatable",
    )
    group.add_argument(
        "--encoding",
        metavar="NAME",
        help="the code page of a text file that is not Unicode, such as cp1252",
    )
    group.add_argument(
        "--record", metavar="TYPE", help="the struct in a raw dump: RESOURCE_DESC1 or RESOURCE_DESC"
    )


def add_device(parser: argparse.ArgumentParser, default_gpus: str = "nvidia") -> None:
    """Add a group with an option for each field of `Device`."""
    group = parser.add_argument_group("device (default: what feature level 12_0 guarantees)")
    group.add_argument(
        "--gpu",
        action="append",
        metavar="NAME",
        help=f"the GPU to estimate memory for: {', '.join(fp.GPUS)}; repeatable, and tables "
        f"show the first (default: {default_gpus})",
    )
    for field in dataclasses.fields(fp.Device):
        if field.name != "gpu":
            _add_device_field(group, field)


def _add_device_field(group: Group, field: dataclasses.Field[object]) -> None:
    option = option_of(field.name)
    description = field.metadata["description"]
    if field.type is int:
        group.add_argument(option, type=int, metavar="N", help=description)
    elif field.type is str:
        group.add_argument(option, metavar="NAME", help=description)
    elif field.default is None:  # a feature level can turn it on, so it needs a --no- form
        group.add_argument(option, action=argparse.BooleanOptionalAction, help=description)
    else:
        group.add_argument(option, action="store_true", default=None, help=description)
