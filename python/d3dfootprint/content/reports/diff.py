"""What changed between two sets of resources: `diff`."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable
from copy import deepcopy

import pyarrow as pa

from ...device import Device
from ..files.found import Note, Problem
from ..json_forms import (
    AssumeJson,
    BrokenRuleJson,
    BudgetJson,
    BudgetSummaryJson,
    BytesByGpu,
    ChangeJson,
    DiffJson,
    DiffSideJson,
    FaultCountsJson,
    FolderChangeJson,
    GrowthLimitJson,
    MoveJson,
    NotReadJson,
    UnmeasuredJson,
    UnsizedJson,
)
from ..view_data import Blame, DiffData, PairedNames, json_rows
from ..views.blocks import Block
from ..views.diff import diff_view
from ..words import MEASURED_GPUS, Measure
from . import columns
from .assumptions import Assume
from .causes import Faults
from .changes import find_changes, folder_changes
from .counting_check import CountingCheck
from .diff_causes import diff_causes
from .inventory import Inventory, take_inventory
from .limits import any_exceeded, budget_summary, judge_budget, judge_growth
from .listener import Listener, OnMessage, OnProgress
from .matching import match_by_name
from .moves import all_of, find_moves, move_columns, moves_table, replacements_table
from .new_faults import new_problems, new_rule_errors
from .options import (
    Budgets,
    Names,
    Option,
    Size,
    listed,
    parse_budgets,
    parse_growth_limit,
    parse_positive,
    parse_positive_or_none,
)
from .results import Result, arrow_stream, broken_rules_json, device_json, problems_json
from .rule_errors import broken_rules
from .settings import parse_settings, refuse_unused_options
from .sources import SourceLike, folders_of, open_source
from .totals import (
    assume_totals,
    budgeted_totals,
    byte_totals,
    resource_counts,
    source_image_counts,
    unmeasured_parts,
)

_MATCHED_BY_POSITION = Note(
    "rows without names are matched by position; name them with columns={'name': COLUMN}",
    options=("columns",),
)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diff(Result[DiffJson]):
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
        The `old_name` and `name` of each resource that seems only to have been moved or renamed.
        They are in `added` and `removed` too.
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
    measure: Measure
    old: DiffSideJson
    new: DiffSideJson
    unmeasured: UnmeasuredJson
    growth_bytes: int
    limit: GrowthLimitJson | None
    limits: list[GrowthLimitJson]
    budget: BudgetSummaryJson | None
    budgets: list[BudgetJson]
    assume: AssumeJson | None
    by: dict[str, pa.Table]
    unsized: pa.Table
    added: pa.Table
    removed: pa.Table
    grew: pa.Table
    shrank: pa.Table
    changed: pa.Table
    moved: pa.Table
    new_faults: FaultCountsJson
    invalid: list[BrokenRuleJson]
    problems: list[Problem]
    not_read: list[NotReadJson]
    notes: list[str]
    #: How many rows each list shows.
    _top: int
    _blame: Blame
    _pairs: PairedNames
    _old_budgeted_bytes: BytesByGpu
    _new_budgeted_bytes: BytesByGpu

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each name that changed."""
        by_kind = {
            "added": self.added,
            "removed": self.removed,
            "grew": self.grew,
            "shrank": self.shrank,
            "changed": self.changed,
        }
        tables = [
            table.add_column(1, "change", pa.repeat(kind, len(table)))
            for kind, table in by_kind.items()
        ]
        return arrow_stream(pa.concat_tables(tables), requested_schema)

    def _view(self, is_brief: bool) -> list[Block]:
        data = DiffData(
            failures=self.failures,
            device=self.device,
            measure=self.measure,
            old=self.old,
            new=self.new,
            unmeasured=self.unmeasured,
            old_budgeted_bytes=self._old_budgeted_bytes,
            new_budgeted_bytes=self._new_budgeted_bytes,
            limit=self.limit,
            limits=self.limits,
            budgets=self.budgets,
            assume=self.assume,
            by_folder=self.by["folder"],
            unsized=self.unsized,
            added=self.added,
            removed=self.removed,
            grew=self.grew,
            shrank=self.shrank,
            changed=self.changed,
            pairs=self._pairs,
            new_faults=self.new_faults,
            invalid=self.invalid,
            problems=self.problems,
            not_read=self.not_read,
            top=self._top,
            blame=self._blame,
        )
        return diff_view(data, is_brief)

    def _json(self) -> DiffJson:
        return {
            **self._verdict_json(),
            "device": device_json(self.device),
            "measure": self.measure,
            "old": deepcopy(self.old),
            "new": deepcopy(self.new),
            "unmeasured": deepcopy(self.unmeasured),
            "growth_bytes": self.growth_bytes,
            "limit": deepcopy(self.limit),
            "limits": deepcopy(self.limits),
            "budget": deepcopy(self.budget),
            "budgets": deepcopy(self.budgets),
            "assume": deepcopy(self.assume),
            "by": {title: json_rows(table, FolderChangeJson) for title, table in self.by.items()},
            "unsized": json_rows(self.unsized, UnsizedJson),
            "added": json_rows(self.added, ChangeJson),
            "removed": json_rows(self.removed, ChangeJson),
            "grew": json_rows(self.grew, ChangeJson),
            "shrank": json_rows(self.shrank, ChangeJson),
            "changed": json_rows(self.changed, ChangeJson),
            "moved": json_rows(self.moved, MoveJson),
            "new_faults": deepcopy(self.new_faults),
            "invalid": broken_rules_json(self.invalid),
            "problems": problems_json(self.problems),
            "not_read": deepcopy(self.not_read),
            "notes": list(self.notes),
        }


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
        As for `report`. ValueError also if a side is a saved analysis that was counted by other
        rules, with other reading options, or with an assumption that `assume` lacks.

    Examples
    --------
    >>> old = [{"name": "rock", "width": 512, "height": 512, "format": "BC1", "mips": 0}]
    >>> new = [{"name": "rock", "width": 1024, "height": 1024, "format": "RGBA8", "mips": 0}]
    >>> result = fp.diff(old, new, max_growth="2%")
    >>> result.passed, result.grew["reason"].to_pylist()
    (False, ['512x512 BC1 to 1024x1024 RGBA8'])
    """
    settings = parse_settings(
        options, MEASURED_GPUS, fail_on=fail_on, measure=measure, assume=assume
    )
    sizing = settings.sizing
    budgets = parse_budgets(budget)
    growth_limits = [parse_growth_limit(each) for each in listed(max_growth)]
    top = parse_positive("top", top)
    depth = parse_positive_or_none("depth", depth)

    # A path that is excluded from one side must leave the other too, or it would seem a saving.
    folders = folders_of(old) + folders_of(new)
    old_source = open_source(old, settings.read_keywords, folders)
    new_source = open_source(new, settings.read_keywords, folders)
    old_listener = Listener(on_message, on_progress, prefix="old: ")
    new_listener = Listener(on_message, on_progress, prefix="new: ")
    old_check = CountingCheck(old_source, sizing.assumptions)
    new_check = CountingCheck(new_source, sizing.assumptions)
    before = take_inventory(
        old_source, sizing, old_listener, move_columns, check_rows=old_check.add_part
    )
    after = take_inventory(
        new_source, sizing, new_listener, move_columns, check_rows=new_check.add_part
    )
    old_check.compare_with(new_check)
    new_check.compare_with(old_check)
    matched_globs = before.matched_globs | after.matched_globs
    refuse_unused_options(settings, [before.summary, after.summary], matched_globs)

    notes = list(after.summary.notes)
    if _has_unnamed_rows(before) or _has_unnamed_rows(after):
        notes.append(_MATCHED_BY_POSITION.text)
        Listener(on_message, on_progress).tell_note(_MATCHED_BY_POSITION)

    match = match_by_name(before, after)
    growth = {gpu: match.total_growth(columns.budgeted_bytes_on(gpu)) for gpu in sizing.gpus}
    judged_limits = [judge_growth([each], growth, before, after) for each in growth_limits]
    tightest_limit = judge_growth(growth_limits, growth, before, after) if growth_limits else None
    judged_budgets = [judge_budget(each, after) for each in budgets]

    moves = find_moves(match)
    errors = new_rule_errors(match, moves)
    rules = broken_rules(errors, sizing.device)
    problems = new_problems(match)
    fault_counts: FaultCountsJson = {
        "invalid": errors.resource_count(),
        "unreadable": sum(problem.count for problem in problems),
    }
    changes = find_changes(match, new_source.options.threads)
    return Diff(
        failures=settings.failures(
            invalid=fault_counts["invalid"],
            unreadable=fault_counts["unreadable"],
            is_over_limit=any_exceeded([*judged_limits, *judged_budgets]),
        ),
        device=sizing.device,
        measure=sizing.measure,
        old=_side_totals(before),
        new=_side_totals(after),
        unmeasured=unmeasured_parts(after),
        growth_bytes=match.total_growth(columns.HEAP_BYTES),
        limit=tightest_limit,
        limits=judged_limits,
        budget=budget_summary(judged_budgets),
        budgets=judged_budgets,
        assume=assume_totals(after.rows, sizing.gpus),
        by={"folder": folder_changes(match, depth)},
        unsized=changes.unsized,
        added=changes.added,
        removed=changes.removed,
        grew=changes.grew,
        shrank=changes.shrank,
        changed=changes.changed,
        moved=moves_table(match, all_of(moves.moved, moves.renamed)),
        new_faults=fault_counts,
        invalid=rules,
        problems=problems,
        not_read=after.summary.not_read,
        notes=notes,
        _top=top,
        _blame=diff_causes(match, moves, judged_limits, judged_budgets, Faults(rules, problems)),
        _pairs=PairedNames(
            moved=moves_table(match, moves.moved),
            renamed=moves_table(match, all_of(moves.renamed, moves.alike)),
            replaced=replacements_table(match, moves.replaced),
        ),
        _old_budgeted_bytes=budgeted_totals(before),
        _new_budgeted_bytes=budgeted_totals(after),
    )


def _has_unnamed_rows(inventory: Inventory) -> bool:
    """Say whether the first name is like "row 1", which a table with no names is given."""
    if len(inventory.rows) == 0:
        return False
    first_name = inventory.rows[columns.NAME][0].as_py()
    return re.fullmatch(r"row \d+", first_name) is not None


def _side_totals(inventory: Inventory) -> DiffSideJson:
    return {
        **resource_counts(inventory),
        "excluded": inventory.summary.excluded_count,
        "source_images": source_image_counts(inventory),
        **byte_totals(inventory.rows, inventory.sizing.gpus),
    }
