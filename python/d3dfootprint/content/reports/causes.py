"""The few resources that a reviewer should look at first."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..described import described
from ..files.found import Problem
from ..problem_lines import problem_lines
from ..view_data import CAUSES_SHOWN
from ..words import Json, bytes_text
from .inventory import Inventory
from .limits import covered_by
from .queries import folder_keys, ranked, totals_by


class Cause(NamedTuple):
    """A resource, why it matters, and its bytes. A fault has none."""

    name: str
    why: str
    size_bytes: int | None = None


#: Lists what grew most on a GPU, under a glob or anywhere, up to a count.
Growths = Callable[[str, str | None, int], list[Cause]]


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
    by_kind, others = problem_lines(problems)
    lists: list[Iterable[Cause]] = [
        (Cause(name, rule["fix"]) for rule in rules for name in rule["names"][:1]),
        (Cause(name, why) for name, why in by_kind + others),
    ]
    for limit in (each for each in failed if each["exceeded_on"]):
        gpu, glob = _worst_gpu(limit), limit.get("glob")
        grown = growths(gpu, glob, CAUSES_SHOWN) if growths else []
        lists.append(grown or _largest(inventory, gpu, glob, is_diff=bool(growths)))
    if growths and not (failed or rules or problems):
        lists.append(growths(inventory.gpus[0], None, CAUSES_SHOWN))
    turns = itertools.zip_longest(*(itertools.islice(each, CAUSES_SHOWN) for each in lists))
    by_name: dict[str, Cause] = {}
    for cause in filter(None, itertools.chain.from_iterable(turns)):
        by_name.setdefault(cause.name, cause)
    return list(by_name.values())[:CAUSES_SHOWN]


def crowded_folders(grown: Any, largest: Sequence[Cause]) -> list[Cause]:
    """Name the folders whose many small growths add up to more than the `largest` ones do."""
    if len(grown) <= len(largest):
        return []
    columns = {"count": np.ones(len(grown), np.int64), "bytes": grown["bytes"]}
    folders = totals_by(folder_keys(grown["name"], None), columns)
    is_crowded = pc.greater(folders["bytes"], sum(each.size_bytes or 0 for each in largest))
    return [
        Cause(f"{folder}/", f"{count:,} resources are new or larger", size_bytes)
        for folder, count, size_bytes in tuples(ranked(folders, folders["bytes"], 2, is_crowded))
    ]


def tuples(table: Any) -> list[tuple[Any, ...]]:
    """Return an Arrow table's rows."""
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _worst_gpu(limit: Json) -> str:
    amounts = limit.get("used_bytes_by_gpu") or limit["growth_bytes_by_gpu"]
    allowed = limit.get("allowed_bytes_by_gpu", {})
    return str(max(amounts, key=lambda gpu: amounts[gpu] - allowed.get(gpu, 0)))


def _largest(inventory: Inventory, gpu: str, glob: str | None, is_diff: bool) -> list[Cause]:
    """In a diff these did not grow, so their bytes go with the reason and not with the changes."""
    rows, measure = inventory.rows, f"measure {gpu}"
    where = rows["is_sized"]
    if glob is not None:
        where = pc.and_(where, pa.array(covered_by(glob, inventory)))
    causes = []
    for row in described(ranked(rows, rows[measure], CAUSES_SHOWN, where), measure).to_pylist():
        why = f"{row['size']} {row['format']}"
        if is_diff:
            causes.append(Cause(row["name"], f"already takes {bytes_text(row[measure])}: {why}"))
        else:
            causes.append(Cause(row["name"], why, row[measure]))
    return causes
