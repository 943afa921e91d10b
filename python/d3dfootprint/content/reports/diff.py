"""What changed between two sets of resources: `diff`."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...device import Device
from ..files.catalog import Catalog
from ..files.found import Problem
from ..view_data import DiffData
from ..views.blocks import Block
from ..views.diff import diff_view
from ..words import CHANGE_KINDS, MEASURED_GPUS, Json
from .assumptions import Assume, Assumptions
from .causes import Cause, causes_of
from .inventory import Inventory
from .limits import budget_keys, judge_budget, judge_growth
from .matching import Match
from .moves import with_move_columns
from .options import (
    Budgets,
    Names,
    Option,
    Size,
    budgets_of,
    checked_measure,
    failure_kinds,
    growth_of,
    listed,
    positive,
    split_options,
)
from .results import Result
from .sizing import Sizing
from .sources import OnMessage, OnProgress, Source, SourceLike, paths_in, require_used_options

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
    unmeasured, budget, budgets, assume, not_read, notes
        As in a `Report` of the new side.
    growth_bytes : int
        How much the heap estimate grew on the first GPU.
    limits : list of dict
        For each `max_growth`, the growth that is allowed and that was found, on each GPU.
    limit : dict or None
        The same for the tightest of them, which fails if any does.
    by : dict of str to pyarrow.Table
        The old and new bytes of each folder, under the key "folder".
    added, removed, grew, shrank : pyarrow.Table
        The names whose heap estimate changed in that way, with the reason.
    changed : pyarrow.Table
        The names whose heap estimate is the same, but whose other sizes are not.
    moved : pyarrow.Table
        The `old_name` and `name` of each resource that was only moved or renamed. They are in
        `added` and `removed` too.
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
    limits: list[Json]
    budget: Json | None
    budgets: list[Json]
    assume: Json | None
    by: dict[str, Any]
    unsized: Any
    added: Any
    removed: Any
    grew: Any
    shrank: Any
    changed: Any
    moved: Any
    new_faults: Json
    invalid: list[Json]
    problems: list[Problem]
    not_read: list[Json]
    notes: list[str]
    _top: int
    _causes: list[Cause]

    def _view(self, is_brief: bool) -> list[Block]:
        data = DiffData(
            failures=self.failures,
            device=self.device,
            measure=self.measure,
            old=self.old,
            new=self.new,
            unmeasured=self.unmeasured,
            growth_bytes=self.growth_bytes,
            limit=self.limit,
            limits=self.limits,
            budgets=self.budgets,
            assume=self.assume,
            unsized=self.unsized,
            added=self.added,
            removed=self.removed,
            grew=self.grew,
            shrank=self.shrank,
            changed=self.changed,
            moved=self.moved,
            new_faults=self.new_faults,
            invalid=self.invalid,
            problems=self.problems,
            not_read=self.not_read,
            by_folder=self.by["folder"],
            top=self._top,
            causes=self._causes,
        )
        return diff_view(data, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each name that changed."""
        tables = {kind: getattr(self, kind) for kind in CHANGE_KINDS}
        return pa.concat_tables(
            table.add_column(1, "change", pa.repeat(kind, len(table)))
            for kind, table in tables.items()
        ).__arrow_c_stream__(requested_schema)


def diff(
    old: SourceLike,
    new: SourceLike,
    *,
    max_growth: Size | Iterable[Size] | None = None,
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
        The most that the total may grow on any GPU: a size, a percentage such as "2%", or a list
        of those, each of which must hold.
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
    growths = list(map(growth_of, listed(max_growth)))
    depth = None if depth is None else positive("depth", depth)
    # A path that is excluded from one side must leave the other too, or it would seem a saving.
    folders = [path for path in paths_in(old) + paths_in(new) if os.path.isdir(path)]
    for side in (old, new):
        folders += side._tally.folders if isinstance(side, Catalog) else []
    sources = [Source(side, reading, folders) for side in (old, new)]
    sizing = Sizing(devices, measure, assumptions)

    def inventory_of(source: Source, label: str) -> Inventory:
        parts = source.parts(on_message, on_progress, label)
        return Inventory(
            source, devices, (with_move_columns(sizing.of(rows, source)) for rows in parts)
        )

    before, after = inventory_of(sources[0], "old: "), inventory_of(sources[1], "new: ")
    require_used_options(sources, reading)
    assumptions.require_matches(sources)
    notes = list(after.source.tally.notes)
    first_names = [name for side in (before, after) for name in side.rows["name"][:1].to_pylist()]
    if any(re.fullmatch(r"row \d+", name) for name in first_names):
        notes.append(_BY_POSITION)
        if on_message:
            on_message(f"note: {_BY_POSITION}")

    match = Match(before, after)
    grown = {gpu: int(match.growth(f"measure {gpu}").sum()) for gpu in after.gpus}
    limit = judge_growth(growths, grown, before, after) if growths else None
    judged = [judge_budget(each, after) for each in budgets]
    faults, problems = match.new_faults(), match.new_problems()
    new_faults = {
        "invalid": pc.count_distinct(faults["row"]).as_py(),
        "unreadable": sum(problem.count for problem in problems),
    }
    happened = new_faults | {"budget": any(each and each["exceeded"] for each in [limit, *judged])}
    limits, rules = (
        [judge_growth([x], grown, before, after) for x in growths],
        after.broken_rules(faults),
    )
    return Diff(
        failures=[kind for kind in kinds if happened[kind]],
        device=devices[0],
        measure=measure,
        old=before.counts() | before.other_counts() | before.totals(),
        new=after.counts() | after.other_counts() | after.totals(),
        unmeasured=after.unmeasured(),
        growth_bytes=int(match.growth("heap_bytes").sum()),
        limit=limit,
        limits=limits,
        **budget_keys(judged),
        assume=after.assumed(),
        by={"folder": match.by_folder(depth)},
        **match.changes(),
        moved=match.moved(),
        new_faults=new_faults,
        invalid=rules,
        problems=problems,
        not_read=after.source.tally.not_read,
        notes=notes,
        _top=top,
        _causes=causes_of(after, limits + judged, rules, problems, match.largest_growths),
    )
