"""Judges budgets and growth limits.

A limit also fails if it covers anything that could not be sized, since the total is then too low.
"""

from collections.abc import Mapping, Sequence

from ..arrow_columns import total
from ..json_forms import BudgetJson, BudgetSummaryJson, GrowthLimitJson, LimitVerdictJson
from . import columns
from .inventory import Inventory
from .options import Budget, GrowthLimit
from .totals import count_false


def judge_budget(budget: Budget, inventory: Inventory) -> BudgetJson:
    """Say how much of a budget is used, and whether it is met."""
    gpus = inventory.sizing.gpus
    rows = inventory.rows.select(
        [columns.HAS_BUDGETED_BYTES, *map(columns.budgeted_bytes_on, gpus)]
    )
    unreadable_count = inventory.summary.unreadable_count
    if budget.glob is not None:
        rows = rows.filter(inventory.rows_matching(budget.glob))
        problems = inventory.summary.problems_matching(budget.glob)
        if len(rows) == 0 and not problems:
            raise ValueError(f"the glob {budget.glob!r} of a budget matches no resource")
        # If some names are unknown, any of them might match, so every problem counts.
        if not inventory.summary.has_unknown_names:
            unreadable_count = sum(problem.count for problem in problems)

    used = {gpu: total(rows[columns.budgeted_bytes_on(gpu)]) for gpu in gpus}
    allowed = dict.fromkeys(gpus, budget.limit_bytes)
    left_out = count_false(rows, columns.HAS_BUDGETED_BYTES) + unreadable_count
    return {
        "glob": budget.glob,
        "budget_bytes": budget.limit_bytes,
        "resources": total(rows[columns.HAS_BUDGETED_BYTES]),
        "used_bytes": max(used.values()),
        "used_bytes_by_gpu": used,
        **_verdict(used, allowed, left_out),
    }


def budget_summary(budgets: Sequence[BudgetJson]) -> BudgetSummaryJson | None:
    """Return the smallest budget on everything, and whether any budget failed."""
    if not budgets:
        return None
    on_everything = [budget["budget_bytes"] for budget in budgets if budget["glob"] is None]
    return {"budget_bytes": min(on_everything, default=None), "exceeded": any_exceeded(budgets)}


def judge_growth(
    limits: Sequence[GrowthLimit], growth_by_gpu: Mapping[str, int], old: Inventory, new: Inventory
) -> GrowthLimitJson:
    """Judge the growth on each GPU against the tightest of some limits.

    What `old` left out can only make the growth look larger, so it does not fail the limit.
    """
    allowed = {}
    for gpu in growth_by_gpu:
        old_bytes = total(old.rows[columns.budgeted_bytes_on(gpu)])
        allowed[gpu] = min(limit.allowed_bytes(old_bytes) for limit in limits)
    left_out = count_false(new.rows, columns.HAS_BUDGETED_BYTES) + new.summary.unreadable_count
    return {
        "allowed_bytes": allowed[new.sizing.device.gpu],
        "allowed_bytes_by_gpu": allowed,
        "growth_bytes_by_gpu": dict(growth_by_gpu),
        **_verdict(growth_by_gpu, allowed, left_out),
    }


def any_exceeded(verdicts: Sequence[LimitVerdictJson]) -> bool:
    """Say whether any of some budgets and growth limits failed."""
    return any(verdict["exceeded"] for verdict in verdicts)


def _verdict(
    bytes_by_gpu: Mapping[str, int], allowed_by_gpu: Mapping[str, int], left_out: int
) -> LimitVerdictJson:
    exceeded_on = [gpu for gpu in bytes_by_gpu if bytes_by_gpu[gpu] > allowed_by_gpu[gpu]]
    return {
        "left_out": left_out,
        "exceeded": len(exceeded_on) > 0 or left_out > 0,
        "exceeded_on": exceeded_on,
    }
