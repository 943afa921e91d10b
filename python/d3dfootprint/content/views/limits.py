"""Sentences about budgets and growth limits."""

from collections.abc import Sequence
from typing import NamedTuple

from ..json_forms import BudgetJson, BytesByGpu, GrowthLimitJson, LimitVerdictJson
from ..messages import Message
from ..words import MEASURES, Measure, bytes_text, counted, series, signed_bytes
from .blocks import Text


class _WorstCase(NamedTuple):
    """The GPUs that are furthest over a limit, or else closest to it."""

    amount_bytes: int
    limit_bytes: int
    gpus: list[str]

    @property
    def excess_bytes(self) -> int:
        return self.amount_bytes - self.limit_bytes


def on_gpus(gpus: Sequence[str], measure: Measure) -> str:
    """Return text such as " on nvidia", or nothing if the measure is the same on every GPU."""
    if gpus and is_estimate(measure):
        return f" on {series(gpus)}"
    return ""


def is_estimate(measure: Measure) -> bool:
    """Say whether a measure is an estimate, which depends on the GPU."""
    return measure in ("heap", "min-heap")


def budget_sentence(budget: BudgetJson, measure: Measure) -> Text:
    """Say how much of a budget is used."""
    used = budget["used_bytes_by_gpu"]
    worst = _worst_case(used, dict.fromkeys(used, budget["budget_bytes"]))
    amount = bytes_text(worst.amount_bytes) + on_gpus(worst.gpus, measure)
    sentence = _limit_sentence(budget, "budget", f"The {MEASURES[measure]} is {amount}", worst)
    return sentence._replace(subject=budget["glob"])


def growth_sentence(limit: GrowthLimitJson, measure: Measure) -> Text:
    """Say how the growth compares with a growth limit."""
    worst = _worst_case(limit["growth_bytes_by_gpu"], limit["allowed_bytes_by_gpu"])
    amount = signed_bytes(worst.amount_bytes) + on_gpus(worst.gpus, measure)
    finding = f"The {MEASURES[measure]} changed by {amount}"
    return _limit_sentence(limit, "growth limit", finding, worst)


def unmet_limits(
    budgets: Sequence[BudgetJson],
    growth_limit: GrowthLimitJson | None,
    measure: Measure,
    gpu_count: int,
) -> list[str]:
    """Return the verdict's reasons, such as "2 of 3 budgets are not met on nvidia"."""
    reasons = []
    if growth_limit is not None and growth_limit["exceeded"]:
        where = _where_exceeded([growth_limit], measure, gpu_count)
        reasons.append(f"the growth limit is not met{where}")
    failed = [budget for budget in budgets if budget["exceeded"]]
    if failed:
        where = _where_exceeded(failed, measure, gpu_count)
        if len(budgets) == 1:
            reasons.append(f"the budget is not met{where}")
        else:
            verb = "is" if len(failed) == 1 else "are"
            reasons.append(f"{len(failed)} of {len(budgets)} budgets {verb} not met{where}")
    return reasons


def _where_exceeded(limits: Sequence[LimitVerdictJson], measure: Measure, gpu_count: int) -> str:
    """Name the GPUs that exceed any of some limits, unless they all do."""
    gpus: list[str] = []
    for limit in limits:
        gpus += [gpu for gpu in limit["exceeded_on"] if gpu not in gpus]
    if len(gpus) == gpu_count:
        return ""
    return on_gpus(gpus, measure)


def _worst_case(amounts: BytesByGpu, limits: BytesByGpu) -> _WorstCase:
    worst = max(amounts, key=lambda gpu: (amounts[gpu] - limits[gpu], amounts[gpu]))
    gpus = [
        gpu for gpu in amounts if amounts[gpu] == amounts[worst] and limits[gpu] == limits[worst]
    ]
    if len(gpus) > 1 and len(gpus) == len(amounts):
        gpus = ["every GPU"]
    return _WorstCase(amounts[worst], limits[worst], gpus)


def _limit_sentence(limit: LimitVerdictJson, noun: str, finding: str, worst: _WorstCase) -> Text:
    """Finish a sentence that starts with `finding`, such as "The upload size is 3 MiB"."""
    name = f"{noun} of {bytes_text(worst.limit_bytes)}"
    if limit["exceeded_on"]:
        text = f"{finding}, which is {bytes_text(worst.excess_bytes)} over the {name}."
        if limit["left_out"]:
            text += " Not everything is counted, so it may be further over."
        return Text(text, "fail")
    if limit["left_out"]:
        text = (
            f"The {name} fails: {counted(limit['left_out'], 'resource')} could not be sized, so "
            "the total is too low. Fix what is left out, or exclude it."
        )
        return Text(Message(text, ("exclude",)), "fail")
    return Text(f"{finding}, within the {name}.", "pass")
