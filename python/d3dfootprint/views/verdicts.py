"""Whether a result passed, and how it stands against each budget and growth limit."""

from collections.abc import Iterator, Mapping, Sequence

from .._words import MEASURES, Json, bytes_text, counted, series, signed_bytes
from . import caveats
from .blocks import Block, Blocks, Text


def verdict(result: Json, counts: Mapping[str, int]) -> Text:
    """Say "Passed", or why not. `counts` has the numbers of invalid and unreadable resources."""
    if not result["failures"]:
        return Text("Passed.", "pass")
    newly = "newly " if "new_faults" in result else ""
    faults = [kind for kind in result["failures"] if kind != "budget"]
    reasons = [counted(counts[kind], f"{newly}{kind} resource") for kind in faults]
    if "budget" in result["failures"]:
        reasons += _unmet_limits(result)
    return Text(f"Failed: {'; '.join(reasons)}.", "fail")


def with_verdict(
    result: Json, counts: Mapping[str, int], body: list[Block], is_brief: bool
) -> list[Block]:
    """Put the verdict first in a comment. In a terminal it goes last, where it is seen."""
    said, not_read = verdict(result, counts), list(caveats.not_read(result.get("not_read", [])))
    return [said, *not_read, *body] if is_brief else [*body, Text(""), *not_read, said]


def on_gpus(gpus: Sequence[str], measure: str) -> str:
    """Return text such as " on nvidia", or nothing if the measure is the same on every GPU."""
    return f" on {series(gpus)}" if gpus and "heap" in measure else ""


def budgets(result: Json) -> Blocks:
    """Give a sentence for each budget, with those that failed first."""
    subject = f"The {MEASURES[result['measure']]}"
    for budget in sorted(result["budgets"], key=lambda each: not each["exceeded"]):
        limit, used = budget["budget_bytes"], budget["used_bytes_by_gpu"]
        gpus_by_margin: dict[int, list[str]] = {}
        for gpu in budget["exceeded_on"] or [g for g in used if used[g] == budget["used_bytes"]]:
            gpus_by_margin.setdefault(abs(used[gpu] - limit), []).append(gpu)
        margins = ", ".join(
            f"by {bytes_text(margin)}{on_gpus(gpus, result['measure'])}"
            for margin, gpus in gpus_by_margin.items()
        )
        side = "over" if budget["exceeded"] else "within"
        text = f"{subject} is {side} the budget of {bytes_text(limit)}, {margins}."
        if budget["left_out"] and budget["exceeded_on"]:
            text += " Not everything is counted, so it may be further over."
        elif budget["left_out"]:
            text = f"The budget of {bytes_text(limit)} fails: {_undercount(budget['left_out'])}"
        yield Text(text, "fail" if budget["exceeded"] else "pass", budget["glob"])


def growth_limits(diff: Json) -> Blocks:
    """Give a sentence for each growth limit, with those that failed first."""
    for limit in sorted(diff["limits"], key=lambda each: not each["exceeded"]):
        yield from _growth_limit(limit, diff["measure"])


def _growth_limit(limit: Json, measure: str) -> Blocks:
    """Compare the growth with its limit, on the GPUs that fail or else on the closest one."""
    grown, allowed = limit["growth_bytes_by_gpu"], limit["allowed_bytes_by_gpu"]
    if limit["left_out"] and not limit["exceeded_on"]:
        size = bytes_text(limit["allowed_bytes"])
        yield Text(
            f"The growth limit of {size} fails: in NEW, {_undercount(limit['left_out'])}", "fail"
        )
        return
    closest = max(grown, key=lambda gpu: grown[gpu] - allowed[gpu])
    gpus_by_figures: dict[tuple[int, int], list[str]] = {}
    for gpu in limit["exceeded_on"] or [closest]:
        gpus_by_figures.setdefault((grown[gpu], allowed[gpu]), []).append(gpu)
    for (growth_bytes, allowed_bytes), gpus in gpus_by_figures.items():
        yield Text(
            f"The {MEASURES[measure]} changed by {signed_bytes(growth_bytes)}"
            f"{on_gpus(gpus, measure)}, {'more than' if limit['exceeded'] else 'within'} the "
            f"{bytes_text(allowed_bytes)} of growth allowed.",
            "fail" if limit["exceeded"] else "pass",
        )


def _unmet_limits(fields: Json) -> Iterator[str]:
    def not_met(subject: str, limits: list[Json]) -> str:
        gpus = dict.fromkeys(gpu for each in limits for gpu in each["exceeded_on"])
        return f"{subject} not met{on_gpus(list(gpus), fields['measure'])}"

    if (limit := fields.get("limit")) and limit["exceeded"]:
        yield not_met("the growth limit is", [limit])
    count = len(fields["budgets"])
    if failed := [each for each in fields["budgets"] if each["exceeded"]]:
        some = f"{len(failed)} of {count} budgets {'is' if len(failed) == 1 else 'are'}"
        yield not_met("the budget is" if count == 1 else some, failed)


def _undercount(left_out: int) -> str:
    return (
        f"{counted(left_out, 'resource')} could not be sized, so the total is too low. "
        "Fix what is left out, or exclude it."
    )
