"""`d3dfootprint locks`."""

import argparse
import collections
import os
import sys
from typing import cast

from d3dfootprint import d3d9
from d3dfootprint.reports import Table, bytes_text, counted, failure_kinds

from .locks_json import DumpReport, LockFinding, LockTotals
from .terminal import print_heading, print_json, print_table, print_text, progress_bar, warn

_TOTALS_TITLES = ["Locks", "Stalls", "Renamed", "Uploaded", "Other faults"]


def locks(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    report = _read_dump(options.dump, options.frames_in_flight)
    for problem in report["problems"]:
        warn(f"line {problem['line']} is left out: {problem['message']}")
    if options.json:
        print_json(report)
    else:
        _print_counts(report)
        _print_findings(report, options.top)
        _print_costs(report, options.top)
    if _checked_no_lock(report):
        unchecked = counted(report["unchecked_locks"], "lock")
        warn(f"{options.dump}: nothing was checked, though the dump has {unchecked}")
    has_failed = any(kind in _failures(report) for kind in failure_kinds(options.fail_on))
    return 1 if has_failed else 0


def _read_dump(path: str, frames_in_flight: int) -> DumpReport:
    """Read a file, or standard input if `path` is "-"."""
    is_piped = path == "-"
    size_bytes = 0 if is_piped else os.stat(path).st_size
    dump = sys.stdin.buffer if is_piped else path
    with progress_bar(size_bytes) as advance:
        try:
            return cast("DumpReport", d3d9.read_dump(dump, frames_in_flight, on_progress=advance))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def _checked_no_lock(report: DumpReport) -> bool:
    """Say whether the dump has locks, but none of them could be checked."""
    return report["unchecked_locks"] > 0 and report["totals"]["locks"] == 0


def _failures(report: DumpReport) -> list[str]:
    """Return the kinds of failure that happened."""
    if _checked_no_lock(report):  # both, so that no gate passes on it
        return ["invalid", "unreadable"]
    failures = []
    if report["errors"]:
        failures.append("invalid")
    if report["unreadable_lines"]:
        failures.append("unreadable")
    return failures


def _print_counts(report: DumpReport) -> None:
    """Say how much of the dump was checked, and how much was not."""
    counts = [
        counted(report["calls"], "call"),
        counted(report["frames"], "frame"),
        counted(report["resources"], "resource"),
        counted(report["totals"]["locks"], "lock"),
    ]
    print_text(f"{', '.join(counts)} checked.")
    if report["untracked_locks"]:
        print_text(
            f"Not checked: {counted(report['untracked_locks'], 'lock')} of resources that the dump "
            "never creates, or whose format is unknown."
        )
    other_count = report["unchecked_locks"] - report["untracked_locks"]
    if other_count:
        others = counted(other_count, "lock")
        print_text(f"Not checked: {others} that could not be read or never returned.")
    if report["unreadable_lines"]:
        print_text(f"Left out: {counted(report['unreadable_lines'], 'unreadable line')}.")


def _print_findings(report: DumpReport, top: int) -> None:
    print_heading(_findings_heading(report))
    if _checked_no_lock(report) and report["untracked_locks"]:
        print_text(
            "Checking a lock needs the call that created its resource. Start the dump at call 0."
        )
    if not report["findings"]:
        return
    # Each broken rule gets an equal share of the list, so that one cannot crowd out the rest.
    most_per_rule = max(1, top // len(report["by_rule"]))
    shown_by_rule = collections.Counter[str]()
    for finding in report["findings"]:
        rule = finding["rule"]
        if shown_by_rule[rule] < most_per_rule:
            _print_finding(finding, report["by_rule"][rule])
            shown_by_rule[rule] += 1


def _findings_heading(report: DumpReport) -> str:
    if report["findings"]:
        return "What to fix"
    if _checked_no_lock(report):
        return "Nothing was checked"
    if report["unchecked_locks"] or report["unreadable_lines"]:
        return "Nothing to fix in what was checked"
    return "Nothing to fix"


def _print_finding(finding: LockFinding, count_in_dump: int) -> None:
    times = counted(finding["count"], "time")
    if count_in_dump > finding["count"]:
        times += f" here, {count_in_dump:,} in all"
    title = f"{finding['rule']} on {finding['address']} ({times})"
    if finding["is_error"]:
        print_text(f"error: {title}", style="red")
    else:
        print_text(f"warning: {title}", style="yellow")
    print_text(finding["message"], indent=2)


def _print_costs(report: DumpReport, top: int) -> None:
    """List the `top` costliest resources and frames."""
    print_heading("Costliest resources")
    rows = [
        [f"{resource['kind']} {resource['address']}", *_totals_cells(resource["totals"])]
        for resource in report["by_resource"][:top]
    ]
    rows.append(["All", *_totals_cells(report["totals"])])
    print_table(Table(["", *_TOTALS_TITLES], rows, "<>>>>>"))
    if report["by_frame"]:
        print_heading("Costliest frames")
        rows = [
            [str(frame["frame"]), *_totals_cells(frame["totals"])]
            for frame in report["by_frame"][:top]
        ]
        print_table(Table(["Frame", *_TOTALS_TITLES], rows, ">>>>>>"))
    print_text("")
    print_text(
        "Stalls, renames and NOOVERWRITE breaches are inferred, assuming "
        f"{counted(report['frames_in_flight'], 'frame')} in flight. Uploaded bytes are an estimate."
    )


def _totals_cells(totals: LockTotals) -> list[str]:
    other_fault_count = (
        totals["nooverwrite_breaches"]
        + totals["double_locks"]
        + totals["unmatched_locks"]
        + totals["lost_updates"]
    )
    return [
        f"{totals['locks']:,}",
        f"{totals['stalls']:,}",
        bytes_text(totals["renamed_bytes"]),
        bytes_text(totals["uploaded_bytes"]),
        f"{other_fault_count:,}",
    ]
