"""The few resources that a reviewer should look at first."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .._described import described
from .._words import Json, bytes_text
from ..files.found import Problem
from ..views.lists import problem_lines
from ..views.verdicts import CAUSES_SHOWN
from .inventory import Inventory
from .limits import covered_by
from .queries import ranked
from .sources import Mask


class Cause(NamedTuple):
    """A resource, why it matters, and its bytes. A fault has none."""

    name: str
    why: str
    size_bytes: int | None = None


#: Lists what grew most on a GPU, among some rows or all, up to a count.
Growths = Callable[[str, Mask | None, int], list[Cause]]


def causes_of(
    inventory: Inventory,
    limits: Sequence[Json],
    rules: Sequence[Json],
    problems: Sequence[Problem],
    growths: Growths | None = None,
) -> list[Cause]:
    """Take turns between the faults and the limits that failed. A diff gives its `growths`."""
    failed = [each for each in limits if each["exceeded"]][:CAUSES_SHOWN]
    if any(each["left_out"] for each in failed) and not (rules or problems):  # an old fault
        rules = inventory.broken_rules(
            inventory.faults.filter(pc.invert(inventory.faults["is_sized"]))
        )
        problems = inventory.source.tally.problems
    by_kind, others = problem_lines([problem._json() for problem in problems])
    lists: list[Iterable[Cause]] = [
        (Cause(name, rule["fix"]) for rule in rules for name in rule["names"][:1]),
        (Cause(name, why) for name, why in by_kind + others),
    ]
    for limit in (each for each in failed if each["exceeded_on"]):
        is_covered = None if limit.get("glob") is None else covered_by(limit["glob"], inventory)
        gpu = _worst_gpu(limit)
        grown = growths(gpu, is_covered, CAUSES_SHOWN) if growths else []
        lists.append(grown or _largest(inventory, gpu, is_covered, is_diff=bool(growths)))
    if growths and not (failed or rules or problems):
        lists.append(growths(inventory.gpus[0], None, CAUSES_SHOWN))
    turns = itertools.zip_longest(*(itertools.islice(each, CAUSES_SHOWN) for each in lists))
    by_name: dict[str, Cause] = {}
    for cause in filter(None, itertools.chain.from_iterable(turns)):
        by_name.setdefault(cause.name, cause)
    return list(by_name.values())[:CAUSES_SHOWN]


def _worst_gpu(limit: Json) -> str:
    amounts = limit.get("used_bytes_by_gpu") or limit["growth_bytes_by_gpu"]
    allowed = limit.get("allowed_bytes_by_gpu", {})
    return str(max(amounts, key=lambda gpu: amounts[gpu] - allowed.get(gpu, 0)))


def _largest(inventory: Inventory, gpu: str, is_covered: Any, is_diff: bool) -> list[Cause]:
    """In a diff these did not grow, so their bytes go with the reason and not with the changes."""
    rows, measure = inventory.rows, f"measure {gpu}"
    where = (
        rows["is_sized"] if is_covered is None else pc.and_(rows["is_sized"], pa.array(is_covered))
    )
    causes = []
    for row in described(ranked(rows, rows[measure], CAUSES_SHOWN, where), measure).to_pylist():
        why = f"{row['size']} {row['format']}"
        if is_diff:
            causes.append(Cause(row["name"], f"no larger, but {bytes_text(row[measure])}: {why}"))
        else:
            causes.append(Cause(row["name"], why, row[measure]))
    return causes
