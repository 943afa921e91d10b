"""Whether a result passed, and how it stands against each budget and growth limit."""

from collections.abc import Iterator, Mapping, Sequence

from ..words import MEASURES, Json, bytes_text, counted, series, signed_bytes
from . import caveats
from .blocks import Block, Table, Text

#: With the verdict and the blank lines, these make the 15 lines above a comment's fold.
_SENTENCES_SHOWN, CAUSES_SHOWN = 4, 5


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
    result: Json,
    counts: Mapping[str, int],
    body: list[Block],
    is_brief: bool,
    sentences: Sequence[Text] = (),
    causes: Sequence[Table] = (),
) -> list[Block]:
    """Add the verdict, with the limits' `sentences` and the `causes` of a failure.

    In a terminal the verdict goes last, where it is seen. A comment folds the body under them.
    """
    said, not_read = verdict(result, counts), list(caveats.not_read(result.get("not_read", [])))
    sentences = sorted(sentences, key=lambda each: each.tone != "fail")
    if "budget" not in result["failures"]:
        note = " It is not among the kinds of failure that were chosen."
        sentences = [x._replace(text=x.text + note * (x.tone == "fail")) for x in sentences]
    if not is_brief:
        return [*body, Text(""), *sentences, *not_read, said]
    room = _SENTENCES_SHOWN - len(not_read)
    shown = [each._replace(tone="") for each in sentences[:room]]
    folded = [*sentences[room:], *body]
    return [said, *shown, *not_read, *causes, *[Text("Details", "details")] * bool(folded), *folded]


def causes(rows: Sequence[tuple[str, str, int | None]], is_change: bool) -> list[Table]:
    """List the resources to look at first, each with a reason and its bytes, if it has any."""
    as_text = signed_bytes if is_change else bytes_text
    cells = [[name, why, "" if size is None else as_text(size)] for name, why, size in rows]
    return [Table(["Look at", "Why", "Change" if is_change else "Memory"], cells, "nn>")] * bool(
        rows
    )


def on_gpus(gpus: Sequence[str], measure: str) -> str:
    """Return text such as " on nvidia", or nothing if the measure is the same on every GPU."""
    return f" on {series(gpus)}" if gpus and "heap" in measure else ""


def budgets(result: Json) -> Iterator[Text]:
    """Give a sentence for each budget."""
    for budget in result["budgets"]:
        limit, used = budget["budget_bytes"], budget["used_bytes_by_gpu"]
        amount, margin, gpus = _worst(used, dict.fromkeys(used, limit))
        state = f"is {bytes_text(amount)}{on_gpus(gpus, result['measure'])}"
        allowed = f"budget of {bytes_text(limit)}"
        yield _standing(budget, f"The {MEASURES[result['measure']]} {state}", margin, allowed)


def growth_limits(diff: Json) -> Iterator[Text]:
    """Give a sentence for each growth limit."""
    for limit in diff["limits"]:
        amount, margin, gpus = _worst(limit["growth_bytes_by_gpu"], limit["allowed_bytes_by_gpu"])
        state = f"changed by {signed_bytes(amount)}{on_gpus(gpus, diff['measure'])}"
        allowed = f"growth limit of {bytes_text(amount - margin)}"
        yield _standing(limit, f"The {MEASURES[diff['measure']]} {state}", margin, allowed)


def _worst(amounts: Mapping[str, int], limits: Mapping[str, int]) -> tuple[int, int, list[str]]:
    """Return the amount that is furthest above its limit, by how much, and on which GPUs."""
    margin, amount = max((amounts[gpu] - limits[gpu], amounts[gpu]) for gpu in amounts)
    gpus = [gpu for gpu in amounts if (amounts[gpu], limits[gpu]) == (amount, amount - margin)]
    return amount, margin, ["every GPU"] if len(gpus) == len(amounts) > 1 else gpus


def _standing(limit: Json, state: str, margin: int, allowed: str) -> Text:
    if limit["exceeded_on"]:
        text = f"{state}, which is {bytes_text(margin)} over the {allowed}."
        text += " Not everything is counted, so it may be further over." * bool(limit["left_out"])
    elif limit["left_out"]:
        text = (
            f"The {allowed} fails: {counted(limit['left_out'], 'resource')} could not be sized, so "
            "the total is too low. Fix that, or exclude it."
        )
    else:
        text = f"{state}, within the {allowed}."
    return Text(text, "fail" if limit["exceeded"] else "pass", limit.get("glob"))


def _unmet_limits(fields: Json) -> Iterator[str]:
    def not_met(subject: str, limits: list[Json]) -> str:
        gpus = dict.fromkeys(gpu for each in limits for gpu in each["exceeded_on"])
        chosen = (fields.get("totals") or fields["new"])["heap_bytes_by_gpu"]
        named = list(gpus) if len(gpus) < len(chosen) else []
        return f"{subject} not met{on_gpus(named, fields['measure'])}"

    if (limit := fields.get("limit")) and limit["exceeded"]:
        yield not_met("the growth limit is", [limit])
    count = len(fields["budgets"])
    if failed := [each for each in fields["budgets"] if each["exceeded"]]:
        some = f"{len(failed)} of {count} budgets {'is' if len(failed) == 1 else 'are'}"
        yield not_met("the budget is" if count == 1 else some, failed)
