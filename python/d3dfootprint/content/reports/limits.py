"""Budgets and growth limits. If anything is left out, the total is too low, so the limit fails."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrow_columns import total
from ..files.found import OTHER_NAMES
from ..words import Json
from .inventory import Inventory
from .options import Budget, Growth
from .sources import Mask


def covered_by(glob: str, inventory: Inventory) -> Mask:
    """Say which rows a budget's glob matches."""
    batches = inventory.rows.to_batches()
    masks = [inventory.source.matching(glob, x["name"], x[OTHER_NAMES]) for x in batches]
    return np.concatenate([np.empty(0, np.bool_), *masks])


def judge_budget(budget: Budget, inventory: Inventory) -> Json:
    """Return the budget's entry in the JSON key `budgets`."""
    rows, source, (glob, limit_bytes) = inventory.rows, inventory.source, budget
    covered = rows.select(["is_measured", *(f"measure {gpu}" for gpu in inventory.gpus)])
    unreadable = source.tally.unreadable
    if glob is not None:
        covered = covered.filter(covered_by(glob, inventory))
        is_named = source.matching(glob, source.problem_names())
        if not len(covered) and not is_named.any():
            raise ValueError(f"the glob {glob!r} of a budget matches no resource")
        if not source.tally.hides_names:  # otherwise any problem might cover names that match
            problems = zip(source.tally.problems, is_named, strict=True)
            unreadable = sum(problem.count for problem, matches in problems if matches)
    used = {gpu: total(covered[f"measure {gpu}"]) for gpu in inventory.gpus}
    measured = total(covered["is_measured"])
    return {
        "glob": glob,
        "budget_bytes": limit_bytes,
        "resources": measured,
        "used_bytes": max(used.values()),
        "used_bytes_by_gpu": used,
    } | _verdict(used, dict.fromkeys(used, limit_bytes), len(covered) - measured + unreadable)


def budget_keys(budgets: list[Json]) -> Json:
    """Return the JSON keys `budgets` and `budget`. The latter has the smallest overall budget."""
    overall = [each["budget_bytes"] for each in budgets if each["glob"] is None]
    exceeded = any(each["exceeded"] for each in budgets)
    summary = {"budget_bytes": min(overall, default=None), "exceeded": exceeded}
    return {"budget": summary if budgets else None, "budgets": budgets}


def judge_growth(
    limits: Sequence[Growth], grown: Mapping[str, int], old: Inventory, new: Inventory
) -> Json:
    """Judge the growth against the tightest of some limits.

    What `old` left out can only make the growth look larger, so it does not fail the limit.
    """
    old_bytes = {gpu: total(old.rows[f"measure {gpu}"]) for gpu in grown}
    allowed = {gpu: min(each.allowed_bytes(old_bytes[gpu]) for each in limits) for gpu in grown}
    left_out = new.count_without("is_measured") + new.source.tally.unreadable
    return {
        "allowed_bytes": allowed[new.gpus[0]],
        "allowed_bytes_by_gpu": allowed,
        "growth_bytes_by_gpu": dict(grown),
    } | _verdict(grown, allowed, left_out)


def _verdict(amounts: Mapping[str, int], limits: Mapping[str, int], left_out: int) -> Json:
    over = [gpu for gpu in amounts if amounts[gpu] > limits[gpu]]
    return {"left_out": left_out, "exceeded": bool(over or left_out), "exceeded_on": over}
