"""The data that the web page's scripts draw the map and the tables from."""

from collections.abc import Sequence
from typing import TypedDict

import pyarrow as pa

from ..json_forms import BrokenRuleJson
from ..problem_lines import ProblemLike, group_by_cause
from ..view_data import MAX_PAGE_ROWS, ReportData
from ..words import BYTE_TITLES, MEASURE_TITLES

# The column of the resources that each measure budgets.
_KEY_OF_MEASURE = {
    "heap": "heap_bytes",
    "min-heap": "min_heap_bytes",
    "upload": "upload_bytes",
    "texels": "texel_bytes",
}

#: A table as a list of values for each column, which is shorter and quicker than a list of rows.
Columns = dict[str, list[object]]


class FaultEntry(TypedDict):
    """A broken rule or a reason for being unreadable, and the resources that have it."""

    #: Empty for what is unreadable.
    rule: str
    message: str
    #: It may be more than there are names.
    count: int
    #: How many of them are not in the totals.
    leftOut: int
    names: list[str]


class Grouping(TypedDict):
    """The totals by folder, by format or by another column."""

    name: str
    #: It may be more than `groups` has rows.
    count: int
    groups: Columns


class PageData(TypedDict):
    """All that the scripts read."""

    #: The column that gives a box its area, and that a search for bytes compares.
    bytesKey: str
    byteTitles: dict[str, str]
    #: The GPU that `heap_bytes` is estimated for.
    gpu: str
    resources: Columns
    #: How many resources are counted, but too small to be among `resources`.
    unlistedCount: int
    groupings: list[Grouping]
    invalid: list[FaultEntry]
    unreadable: list[FaultEntry]


def page_data(report: ReportData, resources: pa.Table) -> PageData:
    """Return the data of a report. `resources` is a table of the largest, in order."""
    byte_titles = dict(BYTE_TITLES)
    if report.measure == "min-heap":
        byte_titles["min_heap_bytes"] = f"{MEASURE_TITLES['min-heap']} (est.)"
    return PageData(
        bytesKey=_KEY_OF_MEASURE[report.measure],
        byteTitles=byte_titles,
        gpu=report.device.gpu,
        resources=_columns(resources),
        unlistedCount=report.resources["counted"] - len(resources),
        groupings=[_grouping(name, groups) for name, groups in report.by.items()],
        invalid=[_broken_rule(rule) for rule in report.invalid],
        unreadable=_unreadable(report.problems),
    )


def _columns(table: pa.Table) -> Columns:
    return {name: list(table[name].to_pylist()) for name in table.column_names}


def _grouping(name: str, groups: pa.Table) -> Grouping:
    listed = groups[:MAX_PAGE_ROWS].select(["key", "resources", *BYTE_TITLES])
    return Grouping(name=name, count=len(groups), groups=_columns(listed))


def _broken_rule(rule: BrokenRuleJson) -> FaultEntry:
    return FaultEntry(
        rule=rule["rule"],
        message=rule["fix"],
        count=rule["resources"],
        leftOut=rule["left_out"],
        names=rule["names"],
    )


def _unreadable(problems: Sequence[ProblemLike]) -> list[FaultEntry]:
    """Return a fault for each cause, the commonest first."""
    faults = []
    for group in group_by_cause(problems):
        first = group[0]
        message = first.message
        if any(problem.message != message for problem in group):
            message = f"such as {first.name}: {message}"
        count = sum(problem.count for problem in group)
        names = [problem.name for problem in group]
        faults.append(FaultEntry(rule="", message=message, count=count, leftOut=count, names=names))
    return sorted(faults, key=lambda fault: fault["count"], reverse=True)
