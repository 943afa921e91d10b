"""Chooses what a diff blames: its new faults, and what grew under each limit that is exceeded."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..files.found import Problem
from ..json_forms import BudgetJson, GrowthLimitJson
from ..view_data import Blame, OldExcess
from .causes import Faults, failed_limits, fault_causes, largest_resources, take_turns
from .growth_causes import largest_growths
from .inventory import Inventory
from .matching import Match
from .moves import Moves
from .rule_errors import broken_rules


def diff_causes(
    match: Match,
    moves: Moves,
    growth_limits: Sequence[GrowthLimitJson],
    budgets: Sequence[BudgetJson],
    new_faults: Faults,
) -> Blame:
    """Choose among the new faults, and what grew most under each limit that is exceeded.

    If nothing is wrong, the causes are what made the total grow, if it did.
    """
    inventory = match.new.inventory
    failed = failed_limits(growth_limits, budgets)
    if not failed and new_faults.is_empty():
        growths = largest_growths(match, moves, inventory.sizing.device.gpu, glob=None)
        return Blame(growths, old_excesses=[])

    faults = new_faults
    incomplete_globs = [limit.glob for limit in failed if limit.leaves_something_out]
    if new_faults.is_empty() and incomplete_globs:
        # These limits fail because of faults that the old side had too.
        faults = _faults_left_out(inventory, incomplete_globs)
    lists = fault_causes(faults)
    old_excesses = []
    for limit in failed:
        if not limit.is_over:
            continue
        growths = largest_growths(match, moves, limit.worst_gpu, limit.glob)
        if growths:
            lists.append(growths)
        else:
            old_excesses.append(OldExcess(limit.glob, largest_resources(inventory, limit)))
    return Blame(take_turns(lists), old_excesses)


def _faults_left_out(inventory: Inventory, globs: Sequence[str | None]) -> Faults:
    """Return the faults that keep a resource out of the total of any of some limits.

    A glob of None is that of a limit on everything.
    """
    errors = inventory.rule_errors
    summary = inventory.summary
    is_error_covered = np.zeros(len(errors.rows), np.bool_)
    covered_problems: set[Problem] = set()
    for glob in globs:
        if glob is None:
            is_error_covered[:] = True
            covered_problems.update(summary.problems)
        else:
            is_error_covered |= inventory.rows_matching(glob)[errors.rows]
            covered_problems.update(summary.problems_matching(glob))

    left_out = errors.where(is_error_covered & ~errors.is_sized)
    problems = [
        problem
        for problem in summary.problems
        if problem.has_unknown_names or problem in covered_problems
    ]
    return Faults(broken_rules(left_out, inventory.sizing.device), problems)
