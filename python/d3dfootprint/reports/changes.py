"""What changed between two sets of resources: `diff`."""

from __future__ import annotations

# ruff: noqa: RUF009 (`arrow_field` is a descriptor, not a default value)
import dataclasses
import os
import re
from typing import Any

import numpy as np

from ..device import Device
from ..files.catalog import Catalog, Problem
from .assumptions import Assume, Assumptions
from .blocks import Block
from .inventory import take_inventory
from .limits import budget_keys, judge_budget, judge_growth
from .matching import Match
from .options import (
    MEASURED_GPUS,
    Budgets,
    Names,
    Option,
    Size,
    budgets_of,
    checked_measure,
    failure_kinds,
    growth_of,
    positive,
    split_options,
)
from .results import Result, arrow_field
from .sources import OnMessage, OnProgress, Source, SourceLike, paths_in, require_used_options
from .tables import total
from .views.diff import diff_view
from .wording import CHANGE_KINDS, Json

_BY_POSITION = "rows without names are matched by position; name them with columns={'name': COLUMN}"


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diff(Result):
    """The result of `diff`. `to_table` turns it into a row for each name that changed.

    Each attribute is a key of `diff --json`; docs/cli.md lists what is inside them.

    Attributes
    ----------
    failures, device, measure
        As in `Report`.
    old, new : dict
        Each side's counts and total bytes.
    unmeasured, budget, budgets, assume, notes
        As in a `Report` of the new side.
    growth_bytes : int
        How much the heap estimate grew on the first GPU.
    limit : dict or None
        The growth that is allowed and the growth that was found, on each GPU.
    by : dict of str to pyarrow.Table
        The old and new bytes of each folder, under the key "folder".
    added, removed, grew, shrank : pyarrow.Table
        The names whose heap estimate changed in that way, with the reason.
    changed : pyarrow.Table
        The names whose heap estimate is the same, but whose other sizes are not.
    unsized : pyarrow.Table
        The names that seem to be gone or smaller, but may only have become unreadable or invalid.
    new_faults : dict
        How many resources are invalid or unreadable now, and were not before.
    invalid : list of dict
        The rules that are newly broken.
    problems : list of Problem
        The files and rows that are newly unreadable.

    Examples
    --------
    >>> catalog = fp.load("examples/content")
    >>> fp.diff(catalog, catalog[1:]).removed["name"].to_pylist()
    ['fx/smoke.ktx2']
    """

    device: Device
    measure: str
    old: Json
    new: Json
    unmeasured: Json
    growth_bytes: int
    limit: Json | None
    budget: Json | None
    budgets: list[Json]
    assume: Json | None
    by: dict[str, Any] = arrow_field()
    unsized: Any = arrow_field()
    added: Any = arrow_field()
    removed: Any = arrow_field()
    grew: Any = arrow_field()
    shrank: Any = arrow_field()
    changed: Any = arrow_field()
    new_faults: Json
    invalid: list[Json]
    problems: list[Problem]
    notes: list[str]
    _top: int

    def _view(self, is_brief: bool) -> list[Block]:
        return diff_view(self, self._top, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each name that changed."""
        import pyarrow as pa

        tables = {kind: getattr(self, kind) for kind in CHANGE_KINDS}
        return pa.concat_tables(
            table.add_column(1, "change", pa.repeat(kind, len(table)))
            for kind, table in tables.items()
        ).__arrow_c_stream__(requested_schema)


def diff(
    old: SourceLike,
    new: SourceLike,
    *,
    max_growth: Size | None = None,
    budget: Budgets = None,
    measure: str = "heap",
    assume: Assume = None,
    depth: int | None = None,
    top: int = 10,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Option,
) -> Diff:
    """Find what was added, removed, grew and shrank, and why, as the `diff` command does.

    Resources are matched by name, and those that share a name are added up. An invalid or
    unreadable resource makes the diff fail only if `old` did not have the same fault.

    Parameters
    ----------
    old, new
        Each is a source as for `report`, such as a folder or a file that `export` wrote.
    max_growth
        The most that the total may grow on any GPU: a size, or a percentage such as "2%".
    budget
        As for `report`. Budgets apply to `new`.
    fail_on
        Which of "invalid", "unreadable" and "budget" make the diff fail. The default is all.
        "budget" also covers `max_growth`.
    measure, assume, depth, top, on_message, on_progress
        As for `report`. They apply to both sides.
    **options
        As for `report`. They apply to both sides.

    Returns
    -------
    Diff
        `.passed` is the verdict, and `.to_dict()` the JSON form. Heap sizes are estimates.

    Raises
    ------
    ValueError, TypeError, FileNotFoundError
        As for `report`.

    Examples
    --------
    >>> old = [{"name": "rock", "width": 512, "height": 512, "format": "BC1", "mips": 0}]
    >>> new = [{"name": "rock", "width": 1024, "height": 1024, "format": "RGBA8", "mips": 0}]
    >>> result = fp.diff(old, new, max_growth="2%")
    >>> result.passed, result.grew["reason"].to_pylist()
    (False, ['512x512 BC1 to 1024x1024 RGBA8'])
    """
    devices, reading = split_options(options, MEASURED_GPUS)
    budgets, measure, kinds = budgets_of(budget), checked_measure(measure), failure_kinds(fail_on)
    assumptions, top = Assumptions(assume), positive("top", top)
    growth = None if max_growth is None else growth_of(max_growth)
    depth = None if depth is None else positive("depth", depth)
    # A path that is excluded from one side must leave the other too, or it would seem a saving.
    folders = [path for path in paths_in(old) + paths_in(new) if os.path.isdir(path)]
    for side in (old, new):
        folders += side._tally.folders if isinstance(side, Catalog) else []
    sources = [Source(side, reading, folders) for side in (old, new)]
    before, after = (
        take_inventory(
            each, each.parts(on_message, on_progress, label), devices, measure, assumptions
        )
        for each, label in zip(sources, ("old: ", "new: "), strict=True)
    )
    require_used_options(sources, reading)
    assumptions.require_matches(sources)
    notes = list(after.source.tally.notes)
    first_names = [name for side in (before, after) for name in side.rows["name"][:1].tolist()]
    if any(re.fullmatch(r"row \d+", name) for name in first_names):
        notes.append(_BY_POSITION)
        if on_message:
            on_message(f"note: {_BY_POSITION}")

    match = Match(before, after)
    grown = {gpu: total(match.growth(f"measure {gpu}")) for gpu in after.gpus}
    limit = None if growth is None else judge_growth(growth, grown, before, after)
    judged = [judge_budget(each, after) for each in budgets]
    is_new_fault, problems = match.new_faults(), match.new_problems()
    new_faults = {
        "invalid": total(np.bincount(after.faults["row"][is_new_fault]) > 0),
        "unreadable": sum(problem.count for problem in problems),
    }
    happened = new_faults | {"budget": any(each and each["exceeded"] for each in [limit, *judged])}
    return Diff(
        failures=[kind for kind in kinds if happened[kind]],
        device=devices[0],
        measure=measure,
        old=before.counts() | before.other_counts() | before.totals(),
        new=after.counts() | after.other_counts() | after.totals(),
        unmeasured=after.unmeasured(),
        growth_bytes=total(match.growth("heap_bytes")),
        limit=limit,
        **budget_keys(judged),
        assume=after.assumed(),
        by={"folder": match.by_folder(depth)},
        **match.changes(),
        new_faults=new_faults,
        invalid=after.broken_rules(is_new_fault),
        problems=problems,
        notes=notes,
        _top=top,
    )
