"""Chooses the few resources that a reviewer should look at first.

There is a list of causes for the invalid resources, one for the unreadable ones, and one for each
limit that is exceeded. The lists take turns, so that a long one cannot crowd out the others.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import ArrowColumn, python_values
from ..described import described
from ..files.found import Problem
from ..json_forms import BrokenRuleJson, BudgetJson, GrowthLimitJson, ResourceJson
from ..problem_lines import problem_lines
from ..view_data import CAUSES_SHOWN, Cause, LargeResource, json_rows
from ..words import first_and_more
from . import columns
from .inventory import Inventory
from .queries import ranked


class Faults(NamedTuple):
    """Some invalid resources, by the rule that they break, and some unreadable ones."""

    rules: Sequence[BrokenRuleJson]
    problems: Sequence[Problem]

    def is_empty(self) -> bool:
        """Say whether there are none."""
        return not self.rules and not self.problems


class FailedLimit(NamedTuple):
    """A budget or a growth limit that is not met."""

    #: None if the limit is on everything.
    glob: str | None
    #: The GPU that is furthest over the limit.
    worst_gpu: str
    #: False if it fails only because something could not be sized.
    is_over: bool
    leaves_something_out: bool


def report_causes(
    inventory: Inventory, budgets: Sequence[BudgetJson], faults: Faults
) -> list[Cause]:
    """Choose among the faults, and the largest resources under each budget that is exceeded."""
    lists = fault_causes(faults)
    failed = failed_limits(growth_limits=[], budgets=budgets)
    exceeded = [limit for limit in failed if limit.is_over]
    for limit in exceeded[:CAUSES_SHOWN]:
        lists.append([Cause(*resource) for resource in largest_resources(inventory, limit)])
    return take_turns(lists)


def failed_limits(
    growth_limits: Sequence[GrowthLimitJson], budgets: Sequence[BudgetJson]
) -> list[FailedLimit]:
    """Return the limits that are not met."""
    failed = [_failed_growth_limit(limit) for limit in growth_limits if limit["exceeded"]]
    failed += [_failed_budget(budget) for budget in budgets if budget["exceeded"]]
    return failed


def _failed_growth_limit(limit: GrowthLimitJson) -> FailedLimit:
    growth = limit["growth_bytes_by_gpu"]
    allowed = limit["allowed_bytes_by_gpu"]
    return FailedLimit(
        glob=None,
        worst_gpu=max(growth, key=lambda gpu: growth[gpu] - allowed[gpu]),
        is_over=len(limit["exceeded_on"]) > 0,
        leaves_something_out=limit["left_out"] > 0,
    )


def _failed_budget(budget: BudgetJson) -> FailedLimit:
    used = budget["used_bytes_by_gpu"]
    return FailedLimit(
        glob=budget["glob"],
        worst_gpu=max(used, key=lambda gpu: used[gpu]),
        is_over=len(budget["exceeded_on"]) > 0,
        leaves_something_out=budget["left_out"] > 0,
    )


def fault_causes(faults: Faults) -> list[list[Cause]]:
    """Return two lists: the resources that break each rule, and the problems."""
    invalid = [
        Cause(first_and_more(rule["names"][0], rule["resources"]), rule["fix"])
        for rule in faults.rules
    ]
    lines = problem_lines(faults.problems)
    first_lines = [*lines.unsupported_types, *lines.others][:CAUSES_SHOWN]
    unreadable = [Cause(line.names, line.cause) for line in first_lines]
    return [invalid, unreadable]


def largest_resources(inventory: Inventory, limit: FailedLimit) -> list[LargeResource]:
    """Return the resources under a limit that take the most on its worst GPU."""
    rows = inventory.rows
    column = columns.budgeted_bytes_on(limit.worst_gpu)
    is_covered: ArrowColumn = rows[columns.IS_SIZED]
    if limit.glob is not None:
        is_covered = pc.and_(is_covered, pa.array(inventory.rows_matching(limit.glob)))
    largest = ranked(rows, rows[column], CAUSES_SHOWN, is_covered)

    resources = []
    words = json_rows(described(largest), ResourceJson)
    for row, size_bytes in zip(words, python_values(largest[column]), strict=True):
        resources.append(LargeResource(row["name"], f"{row['size']} {row['format']}", size_bytes))
    return resources


def take_turns(lists: Sequence[Sequence[Cause]]) -> list[Cause]:
    """Take the first cause of each list, then the second of each, and so on, each name once."""
    by_name: dict[str, Cause] = {}
    for turn in itertools.islice(itertools.zip_longest(*lists), CAUSES_SHOWN):
        for cause in turn:
            if cause is not None and cause.name not in by_name:
                by_name[cause.name] = cause
    return list(by_name.values())[:CAUSES_SHOWN]
