"""`d3dfootprint diff`."""

import argparse
import re

from ..reports.changes import compare
from ..reports.inventory import take_inventory
from ..reports.memory import BYTES
from ..reports.wording import Json, bytes_text, counted
from .parser import device_of
from .reading import Reading
from .terminal import heading, print_json, print_table, say, warn
from .values import exit_status


def run(options: argparse.Namespace) -> int:
    device = device_of(options)
    readings = {
        side: Reading([getattr(options, side)], options, f"{side}: ") for side in ("old", "new")
    }
    old, new = (take_inventory(reading.parts(), device) for reading in readings.values())
    if any(
        re.fullmatch(r"row \d+", str(name))
        for side in (old, new)
        for name in side.resources["name"][:1].to_pylist()
    ):
        warn(
            "note: rows without names are matched by position; name them with --column name=COLUMN"
        )
    changes = compare(old, new, [problem.name for problem in readings["new"].problems])
    for side, reading in readings.items():
        changes[side]["unreadable"] = sum(problem.count for problem in reading.problems)
    changes["limit"] = None
    if options.max_growth is not None:
        allowed = options.max_growth.allowed_bytes(changes["old"]["heap_bytes"])
        changes["limit"] = {"allowed_bytes": allowed, "exceeded": changes["growth_bytes"] > allowed}

    if options.json:
        print_json(changes)
    else:
        _print_changes(changes, options.top)
        for rule in new.broken_rules:
            heading(f"Invalid in NEW, {rule.rule}: {counted(rule.resources, 'resource')}")
            say(f"{rule.names[0]}: {rule.fix}", indent=2)
    is_over = changes["limit"] and changes["limit"]["exceeded"]
    return exit_status(
        options, invalid=new.invalid, unreadable=readings["new"].problems, budget=is_over
    )


def _signed(count_bytes: int) -> str:
    return f"{'-' if count_bytes < 0 else '+'}{bytes_text(abs(count_bytes))}"


def _print_changes(changes: Json, top: int) -> None:
    old, new = changes["old"], changes["new"]
    rows = [
        [title, bytes_text(old[key]), bytes_text(new[key]), _signed(new[key] - old[key])]
        for title, key in zip(("Texels", "Upload", "Heap (est.)"), BYTES, strict=True)
    ]
    counts = {
        "Counted": [side["counted"] for side in (old, new)],
        "Left out": [side["left_out"] + side["unreadable"] for side in (old, new)],
    }
    rows += [[title, f"{a:,}", f"{b:,}", f"{b - a:+,}"] for title, (a, b) in counts.items()]
    print_table(["", "Old", "New", "Change"], rows, "<>>>")
    if limit := changes["limit"]:
        side = "more than" if limit["exceeded"] else "within"
        say()
        say(
            f"The heap estimate changed by {_signed(changes['growth_bytes'])}, "
            f"{side} the {bytes_text(limit['allowed_bytes'])} of growth allowed.",
            "bold red" if limit["exceeded"] else "green",
        )
    for kind in ("added", "removed", "grew", "shrank"):
        if changes[kind]:
            _print_kind(kind, changes[kind], top)
    if unsized := changes["unsized"]:
        heading(f"Now invalid or unreadable, so no saving: {counted(len(unsized), 'name')}")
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
