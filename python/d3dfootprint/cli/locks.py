"""`d3dfootprint locks`."""

import argparse
import collections
import os
import sys
from typing import Any

from d3dfootprint import d3d9
from d3dfootprint.reports import bytes_text, counted

from .terminal import heading, print_json, print_table, progress, say, warn
from .values import exit_status

_TITLES = ["Locks", "Stalls", "Renamed", "Uploaded", "Other faults"]


def locks(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    is_piped = options.dump == "-"
    with progress(
        "Reading", None if is_piped else os.stat(options.dump).st_size or None
    ) as advance:
        try:
            dump = sys.stdin.buffer if is_piped else options.dump
            report = d3d9.read_dump(dump, options.frames_in_flight, on_progress=advance)
        except ValueError as error:
            raise ValueError(f"{options.dump}: {error}") from None
    for problem in report["problems"]:
        warn(f"line {problem['line']} is left out: {problem['message']}")
    if options.json:
        print_json(report)
    else:
        _print_report(report, options.top)
    is_empty = _checked_no_lock(report)
    if is_empty:
        locks = counted(report["unchecked_locks"], "lock")
        warn(f"{options.dump}: nothing was checked, though the dump has {locks}")
    # If nothing was checked, that counts as both kinds of failure, so that no gate passes on it.
    return exit_status(
        options,
        invalid=report["errors"] or is_empty,
        unreadable=report["unreadable_lines"] or is_empty,
    )


def _checked_no_lock(report: dict[str, Any]) -> bool:
    """Say whether the dump has locks, but none of them could be checked."""
    return bool(report["unchecked_locks"] and not report["totals"]["locks"])


def _verdict(report: dict[str, Any]) -> str:
    if report["findings"]:
        return "What to fix"
    if _checked_no_lock(report):
        return "Nothing was checked"
    if report["unchecked_locks"] or report["unreadable_lines"]:
        return "Nothing to fix in what was checked"
    return "Nothing to fix"


def _cells(totals: dict[str, int]) -> list[str]:
    faults = ("nooverwrite_breaches", "double_locks", "unmatched_locks", "lost_updates")
    sizes = [bytes_text(totals[name]) for name in ("renamed_bytes", "uploaded_bytes")]
    return [
        f"{totals['locks']:,}",
        f"{totals['stalls']:,}",
        *sizes,
        f"{sum(map(totals.__getitem__, faults)):,}",
    ]


def _print_report(report: dict[str, Any], top: int) -> None:
    counts = [counted(report[f"{noun}s"], noun) for noun in ("call", "frame", "resource")]
    say(f"{', '.join(counts)}, {counted(report['totals']['locks'], 'lock')} checked.")
    if report["untracked_locks"]:
        say(
            f"Not checked: {counted(report['untracked_locks'], 'lock')} of resources that the dump "
            "never creates, or whose format is unknown."
        )
    if others := report["unchecked_locks"] - report["untracked_locks"]:
        say(f"Not checked: {counted(others, 'lock')} that could not be read or never returned.")
    if report["unreadable_lines"]:
        say(f"Left out: {counted(report['unreadable_lines'], 'unreadable line')}.")

    heading(_verdict(report))
    if _checked_no_lock(report) and report["untracked_locks"]:
        say("Checking a lock needs the call that created its resource. Start the dump at call 0.")
    # Each broken rule gets an equal share of the list, so that one cannot crowd out the rest.
    shown = collections.Counter[str]()
    for finding in report["findings"]:
        shown[finding["rule"]] += 1
        if shown[finding["rule"]] <= max(1, top // len(report["by_rule"])):
            level = "error" if finding["is_error"] else "warning"
            times, in_all = counted(finding["count"], "time"), report["by_rule"][finding["rule"]]
            times += f" here, {in_all:,} in all" if in_all > finding["count"] else ""
            say(
                f"{level}: {finding['rule']} on {finding['address']} ({times})",
                "red" if finding["is_error"] else "yellow",
            )
            say(finding["message"], indent=2)

    heading("Costliest resources")
    rows = [
        [f"{each['kind']} {each['address']}", *_cells(each["totals"])]
        for each in report["by_resource"][:top]
    ]
    print_table(["", *_TITLES], [*rows, ["All", *_cells(report["totals"])]], "<>>>>>")
    if report["by_frame"]:
        heading("Costliest frames")
        rows = [[each["frame"], *_cells(each["totals"])] for each in report["by_frame"][:top]]
        print_table(["Frame", *_TITLES], rows, ">>>>>>")
    say()
    say(
        "Stalls, renames and NOOVERWRITE breaches are inferred, assuming "
        f"{counted(report['frames_in_flight'], 'frame')} in flight. Uploaded bytes are an estimate."
    )
