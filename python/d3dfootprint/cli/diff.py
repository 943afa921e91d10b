"""`d3dfootprint diff`."""

import argparse
import dataclasses
import os
import re

from ..files.options import ReadOptions
from ..files.reading import Reading
from ..reports.changes import Side, compare
from ..reports.inventory import take_inventory
from ..reports.memory import BYTES
from ..reports.verdict import unsized_count
from ..reports.wording import Json, bytes_text, counted, images, undercount
from .parser import device_of
from .reading import read_options, require_used_values, told_parts
from .terminal import heading, print_failure, print_json, print_table, say, warn
from .values import fail_on


def run(options: argparse.Namespace) -> int:
    device, paths = device_of(options), {"old": options.old, "new": options.new}
    shared = _for_both_sides(read_options(options), list(paths.values()))
    readings = {side: Reading([path], shared) for side, path in paths.items()}
    old, new = (
        Side(take_inventory(told_parts(reading, f"{side}: "), device), reading.tally)
        for side, reading in readings.items()
    )
    require_used_values(list(readings.values()))
    if any(
        re.fullmatch(r"row \d+", str(name))
        for side in (old, new)
        for name in side.inventory.resources["name"][:1].to_pylist()
    ):
        warn(
            "note: rows without names are matched by position; name them with --column name=COLUMN"
        )
    changes = compare(old, new, options.max_growth, fail_on(options))

    if options.json:
        print_json(changes)
    else:
        _print_changes(changes, options.top)
        for rule in new.inventory.broken_rules:
            heading(f"Invalid in NEW, {rule.rule}: {counted(rule.resources, 'resource')}")
            say(f"{rule.names[0]}: {rule.fix}", indent=2)
        print_failure(changes, changes["new"])
    return int(not changes["passed"])


def _for_both_sides(options: ReadOptions, paths: list[str]) -> ReadOptions:
    """A path that is excluded from one side goes from the other too, or it would seem a saving."""
    exclude = options.exclude
    for path in filter(os.path.isdir, paths):
        exclude = exclude.within(path)
    return dataclasses.replace(options, exclude=exclude)


def _signed(count_bytes: int) -> str:
    return f"{'-' if count_bytes < 0 else '+'}{bytes_text(abs(count_bytes))}"


def _limit_text(changes: Json) -> str:
    growth_bytes, limit = changes["growth_bytes"], changes["limit"]
    left_out = unsized_count(changes["new"])
    allowed = bytes_text(limit["allowed_bytes"])
    if left_out and growth_bytes <= limit["allowed_bytes"]:
        return f"The growth limit of {allowed} fails: in NEW, {undercount(left_out)}"
    side = "more than" if limit["exceeded"] else "within"
    change = _signed(growth_bytes)
    return f"The heap estimate changed by {change}, {side} the {allowed} of growth allowed."


def _print_changes(changes: Json, top: int) -> None:
    old, new = changes["old"], changes["new"]
    rows = [
        [title, bytes_text(old[key]), bytes_text(new[key]), _signed(new[key] - old[key])]
        for title, key in zip(("Texels", "Upload", "Heap (est.)"), BYTES, strict=True)
    ]
    counts = {
        "Counted": [side["counted"] for side in (old, new)],
        "Left out": [unsized_count(side) for side in (old, new)],
    }
    rows += [[title, f"{a:,}", f"{b:,}", f"{b - a:+,}"] for title, (a, b) in counts.items()]
    print_table(["", "Old", "New", "Change"], rows, "<>>>")
    for line in images(new["source_images"]):
        say(line)
    if limit := changes["limit"]:
        say()
        say(
            _limit_text(changes),
            "bold red" if limit["exceeded"] else "green",
        )
    for kind in ("added", "removed", "grew", "shrank"):
        if changes[kind]:
            _print_kind(kind, changes[kind], top)
    if unsized := changes["unsized"]:
        heading(f"Perhaps among what is left out, so no saving: {counted(len(unsized), 'name')}")
        rows = [[each["name"], bytes_text(each["old_heap_bytes"])] for each in unsized[:top]]
        print_table(["", "Old (est.)"], rows, "<>")


def _print_kind(kind: str, changed: list[Json], top: int) -> None:
    def size(count_bytes: int | None) -> str:
        return "-" if count_bytes is None else bytes_text(count_bytes)

    growth_bytes = sum(each["growth_bytes"] for each in changed)
    heading(f"{kind.capitalize()}: {counted(len(changed), 'name')}, {_signed(growth_bytes)}")
    rows = [
        [
            each["name"],
            size(each["old_heap_bytes"]),
            size(each["new_heap_bytes"]),
            _signed(each["growth_bytes"]),
        ]
        for each in changed[:top]
    ]
    print_table(["", "Old (est.)", "New (est.)", "Change"], rows, "<>>>")
    if len(changed) > top:
        say(f"and {len(changed) - top:,} more")
