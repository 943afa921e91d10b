"""Budgets and growth limits. If anything is left out, the total is too low, so the limit fails."""

from collections.abc import Mapping

import numpy as np

from .inventory import Inventory
from .options import Budget, Growth
from .tables import total
from .wording import Json


def judge_budget(budget: Budget, inventory: Inventory) -> Json:
    """Return the budget's entry in the JSON key `budgets`."""
    rows, source = inventory.rows, inventory.source
    is_covered, unreadable = np.ones(len(rows), np.bool_), source.tally.unreadable
    if budget.glob is not None:
        is_covered = source.matching(budget.glob, rows["name"])
        is_named = source.matching(budget.glob, source.problem_names())
        if not is_covered.any() and not is_named.any():
            raise ValueError(f"the glob {budget.glob!r} of a budget matches no resource")
        if not source.tally.hides_names:  # otherwise any problem might cover names that match
            problems = zip(source.tally.problems, is_named, strict=True)
            unreadable = sum(problem.count for problem, matches in problems if matches)
    used = {gpu: int(rows[f"measure {gpu}"].sum(where=is_covered)) for gpu in inventory.gpus}
    measured = total(rows["is_measured"] & is_covered)
    left_out = total(is_covered) - measured + unreadable
    return {
        "glob": budget.glob,
        "budget_bytes": budget.limit_bytes,
        "resources": measured,
        "used_bytes": max(used.values()),
        "used_bytes_by_gpu": used,
    } | _verdict(used, dict.fromkeys(used, budget.limit_bytes), left_out)


def budget_keys(budgets: list[Json]) -> Json:
    """Return the JSON keys `budgets` and `budget`. The latter has the smallest overall budget."""
    overall = [each["budget_bytes"] for each in budgets if each["glob"] is None]
    exceeded = any(each["exceeded"] for each in budgets)
    summary = {"budget_bytes": min(overall, default=None), "exceeded": exceeded}
    return {"budget": summary if budgets else None, "budgets": budgets}


def judge_growth(limit: Growth, grown: Mapping[str, int], old: Inventory, new: Inventory) -> Json:
    """Return the JSON key `limit`.

    What `old` left out can only make the growth look larger, so it does not fail the limit.
    """
    allowed = {gpu: limit.allowed_bytes(total(old.rows[f"measure {gpu}"])) for gpu in grown}
    left_out = total(~new.rows["is_measured"]) + new.source.tally.unreadable
    return {
        "allowed_bytes": allowed[new.gpus[0]],
        "allowed_bytes_by_gpu": allowed,
        "growth_bytes_by_gpu": dict(grown),
    } | _verdict(grown, allowed, left_out)


def _verdict(amounts: Mapping[str, int], limits: Mapping[str, int], left_out: int) -> Json:
    over = [gpu for gpu in amounts if amounts[gpu] > limits[gpu]]
    return {"left_out": left_out, "exceeded": bool(over or left_out), "exceeded_on": over}
