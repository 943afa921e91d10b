"""`d3dfootprint report`."""

import argparse
from collections.abc import Iterable

import d3dfootprint as fp

from .._columns.tables import simplify
from ..dtypes import field_names
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.reading import Reading
from ..reports import wording
from ..reports.inventory import take_inventory
from ..reports.memory import BYTES, Questions, memory_report
from ..reports.wording import Json, bytes_text, counted
from .parser import device_of
from .reading import read_options, require_used_values, told_parts
from .terminal import heading, print_failure, print_json, print_table, printable, say
from .values import fail_on


def run(options: argparse.Namespace) -> int:
    device, reading = device_of(options), Reading(options.paths, read_options(options))
    if options.html:
        refuse_to_overwrite(options.html, reading.table_files())
    by = [_column_named(name, reading.column_types) for name in options.by]
    inventory = take_inventory(told_parts(reading), device, options.max_size, filter(None, by))
    require_used_values([reading])
    asked = Questions(
        options.budget, options.max_size, options.depth, options.top, fail_on(options)
    )
    report = memory_report(inventory, reading.tally, device, asked)

    if options.html:
        from ..reports.page import render_page

        page = render_page(report, inventory, printable(", ".join(options.paths[:5])))
        write_files({options.html: lambda file: file.write(page.encode(errors="backslashreplace"))})
    if options.json:
        print_json(report)
    else:
        _print_report(report, options.top)
        print_failure(report, report["resources"])
    return int(not report["passed"])


def _column_named(given: str, columns: Iterable[str]) -> str | None:
    """None for the folder, by which every report totals."""
    names = [*columns, *field_names(fp.RESOURCE_DESC1), *field_names(fp.SUMMARY)]
    matches = [name for name in names if simplify(name) == simplify(given)]
    if not matches and simplify(given) != "folder":
        raise ValueError(f"--by {given}: there is no such column; there are {', '.join(names)}")
    return given if given in matches else next(iter(matches), None)


def _print_report(report: Json, top: int) -> None:
    print_table(["", "", ""], wording.totals(report), "<><")
    say()
    for line in wording.accounting(report):
        say(line)
    if verdict := wording.budget(report):
        say(verdict, "bold red" if report["budget"]["exceeded"] else "green")

    for name, groups in report["by"].items():
        heading(f"By {name}")
        _print_groups(groups, top)
    heading("Largest")
    _print_resources(report["largest"], "Heap (est.)", "heap_bytes")
    _print_waste(report)
    if report["invalid"]:
        heading(f"Invalid: {counted(report['resources']['invalid'], 'resource')}")
    for rule in report["invalid"]:
        left_out = f"{rule['left_out']:,} left out of the totals" if rule["left_out"] else "counted"
        say(f"{rule['rule']}: {counted(rule['resources'], 'resource')}, {left_out}", "red")
        say(f"{rule['names'][0]}: {rule['fix']}", indent=2)
        for name in rule["names"][1:top]:
            say(name, indent=2)
        if rule["resources"] > top:
            say(f"and {rule['resources'] - top:,} more", indent=2)


def _print_groups(groups: list[Json], top: int) -> None:
    if len(groups) > top + 1:
        rest = {key: sum(group[key] for group in groups[top:]) for key in ("resources", *BYTES)}
        groups = [*groups[:top], rest | {"key": f"({len(groups) - top:,} others)"}]
    rows = [
        [
            group["key"] or "(none)",
            f"{group['resources']:,}",
            *(bytes_text(group[k]) for k in BYTES),
        ]
        for group in groups
    ]
    print_table(["", "Resources", "Texels", "Upload", "Heap (est.)"], rows, "<>>>>")


def _print_resources(resources: list[Json], title: str, key: str) -> None:
    as_text = bytes_text if key.endswith("_bytes") else str
    rows = [[each["name"], each["size"], each["format"], as_text(each[key])] for each in resources]
    if rows:
        print_table(["", "Size", "Format", title], rows, "<><>")


def _print_waste(report: Json) -> None:
    heading("Waste")
    for line in wording.waste(report):
        say(line)
    _print_resources(report["waste"]["largest"], "Saved (est.)", "saved_at_4kb_bytes")
    if report["waste"]["near_misses"]:
        say()
        say(wording.near_misses(report))
        _print_resources(report["waste"]["nearest"], "Tiles", "small_tile_count")
