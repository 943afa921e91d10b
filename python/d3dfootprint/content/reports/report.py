"""Where the memory goes: `report`."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Sequence
from copy import deepcopy

import pyarrow as pa

from ...device import Device
from ..described import described
from ..files.atomic import write_files
from ..files.found import Problem
from ..files.options import PathLike
from ..json_forms import (
    AssumeJson,
    BrokenRuleJson,
    BudgetJson,
    BudgetSummaryJson,
    BytesByGpu,
    GroupJson,
    MaxSizeJson,
    NotReadJson,
    ReportCountsJson,
    ReportJson,
    SizeCapJson,
    SizedResourceJson,
    SourceImagesJson,
    TotalsJson,
    UnmeasuredJson,
)
from ..view_data import MAX_PAGE_ROWS, Cause, ReportData, SizeCap, Waste, json_rows
from ..views.blocks import Block
from ..views.report import report_view
from ..words import MEASURED_GPUS, Measure
from . import columns
from .assumptions import Assume
from .causes import Faults, report_causes
from .columns import Columns
from .groups import group_key, group_texts, group_title, group_totals, is_folder_of_name
from .inventory import Inventory, take_inventory
from .limits import any_exceeded, budget_summary, judge_budget
from .listener import Listener, OnMessage, OnProgress
from .options import (
    Budgets,
    Names,
    Option,
    listed,
    parse_budgets,
    parse_positive,
    parse_positive_or_none,
)
from .queries import group_by_folder, ranked
from .results import Result, arrow_stream, broken_rules_json, device_json, problems_json
from .rule_errors import broken_rules
from .settings import parse_settings, refuse_unused_options
from .size_caps import SizeCapTally
from .sizing import SizedPart
from .sources import Source, SourceLike, open_source
from .totals import (
    assume_totals,
    budgeted_totals,
    byte_totals,
    count_sized,
    max_size_totals,
    resource_counts,
    source_image_counts,
    unmeasured_parts,
)
from .waste import waste_columns, waste_json, waste_of

_PATHS_IN_TITLE = 5


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report(Result[ReportJson]):
    """The result of `report`. `to_table` turns it into a row for each resource that is counted.

    Each attribute is a key of `report --json`; docs/cli.md lists what is inside them.

    Attributes
    ----------
    failures : list of str
        Which of "invalid", "unreadable" and "budget" made the report fail.
    device : Device
        The device that was used. Its `gpu` is the first of the chosen GPUs.
    measure : str
        The kind of bytes that budgets apply to.
    resources : dict
        How many resources are counted, invalid, left out and unreadable.
    excluded : int
        How many files, folders and rows `exclude` matched.
    source_images : dict
        How many images are counted as textures, and how many are skipped as a texture's source.
    totals : dict
        The texel, upload and heap bytes. Heap bytes are an estimate.
    unmeasured : dict
        The parts of the estimate that no real driver has confirmed.
    budget : dict or None
        Whether any budget failed.
    budgets : list of dict
        Each budget, with its use on each GPU.
    max_size, assume : dict or None
        What the options of the same names changed, or None if they were not given.
    by : dict of str to pyarrow.Table
        The totals by folder, by format and by each `by` column.
    largest : pyarrow.Table
        The resources with the most heap bytes.
    waste : dict
        What compression, mips and smaller alignments would save.
    size_caps : list of dict
        Each power-of-two `max_size` from 256 up that would shrink something, with its totals.
    invalid : list of dict
        Each rule that is broken, with its fix and the resources that break it.
    problems : list of Problem
        The files and rows that could not be read.
    not_read : list of dict
        The `files` and `file_bytes` of each `extension` that is not read.
    notes : list of str
        Assumptions made while reading the input, such as default values.

    Examples
    --------
    >>> result = fp.report("examples/content")
    >>> result.resources["counted"], result.largest["name"][0].as_py()
    (8, 'sky/night.ktx2')
    """

    device: Device
    measure: Measure
    resources: ReportCountsJson
    excluded: int
    source_images: SourceImagesJson
    totals: TotalsJson
    unmeasured: UnmeasuredJson
    budget: BudgetSummaryJson | None
    budgets: list[BudgetJson]
    max_size: MaxSizeJson | None
    assume: AssumeJson | None
    by: dict[str, pa.Table]
    largest: pa.Table
    waste: Waste
    size_caps: list[SizeCapJson]
    invalid: list[BrokenRuleJson]
    problems: list[Problem]
    not_read: list[NotReadJson]
    notes: list[str]
    #: The inventory's rows.
    _rows: pa.Table
    #: The title of the web page.
    _title: str
    #: How many rows each list shows.
    _top: int
    _causes: list[Cause]
    _budgeted_bytes_by_gpu: BytesByGpu
    _size_caps: list[SizeCap]
    #: The columns that the option `by` chose.
    _group_titles: list[str]

    def to_html(self) -> str:
        """Return one self-contained web page, with a map, a search and sortable tables.

        Returns
        -------
        str
            What `--html` writes.

        Examples
        --------
        >>> fp.report("examples/content").to_html()[:15]
        '<!doctype html>'
        """
        from ..views.page import render_page  # its libraries are slow to import

        largest = _largest(self._rows, MAX_PAGE_ROWS)
        resources = described(
            largest, columns.MIP_LEVELS, *columns.BYTES, columns.SAVED_AS_BC_BYTES
        )
        if self.measure == "min-heap":
            min_heap_bytes = largest[columns.budgeted_bytes_on(self.device.gpu)]
            resources = resources.append_column("min_heap_bytes", min_heap_bytes)
        for title in self._group_titles:
            cells = largest[columns.group(title)]
            resources = resources.append_column(f"by {group_key(title)}", cells)
        return render_page(self._view_data(), resources, self._title)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each resource that is counted."""
        rows = self._rows.filter(self._rows[columns.IS_SIZED])
        table = described(rows, *columns.LISTED, columns.SAVED_AS_BC_BYTES, columns.VALID)
        for side in (columns.WIDTH, columns.HEIGHT):
            table = table.append_column(side, rows[side].cast(pa.int64()))
        table = table.append_column("folder", group_by_folder(rows[columns.NAME]).key_of_each_row())
        for gpu in self.totals["heap_bytes_by_gpu"]:
            column = columns.heap_bytes_on(gpu)
            table = table.append_column(column, rows[column])
        return arrow_stream(table, requested_schema)

    def _view(self, is_brief: bool) -> list[Block]:
        return report_view(self._view_data(), is_brief)

    def _view_data(self) -> ReportData:
        return ReportData(
            failures=self.failures,
            device=self.device,
            measure=self.measure,
            resources=self.resources,
            source_images=self.source_images,
            totals=self.totals,
            budgeted_bytes_by_gpu=self._budgeted_bytes_by_gpu,
            unmeasured=self.unmeasured,
            budgets=self.budgets,
            max_size=self.max_size,
            assume=self.assume,
            by=self.by,
            largest=self.largest,
            waste=self.waste,
            size_caps=self._size_caps,
            invalid=self.invalid,
            problems=self.problems,
            not_read=self.not_read,
            top=self._top,
            causes=self._causes,
        )

    def _json(self) -> ReportJson:
        return {
            **self._verdict_json(),
            "device": device_json(self.device),
            "measure": self.measure,
            "resources": deepcopy(self.resources),
            "excluded": self.excluded,
            "source_images": deepcopy(self.source_images),
            "totals": deepcopy(self.totals),
            "unmeasured": deepcopy(self.unmeasured),
            "budget": deepcopy(self.budget),
            "budgets": deepcopy(self.budgets),
            "max_size": deepcopy(self.max_size),
            "assume": deepcopy(self.assume),
            "by": {title: json_rows(table, GroupJson) for title, table in self.by.items()},
            "largest": json_rows(self.largest, SizedResourceJson),
            "waste": waste_json(self.waste),
            "size_caps": deepcopy(self.size_caps),
            "invalid": broken_rules_json(self.invalid),
            "problems": problems_json(self.problems),
            "not_read": deepcopy(self.not_read),
            "notes": list(self.notes),
        }


def report(
    source: SourceLike,
    *more_paths: PathLike,
    budget: Budgets = None,
    measure: str = "heap",
    assume: Assume = None,
    max_size: int | None = None,
    by: Names = None,
    depth: int | None = None,
    top: int = 10,
    fail_on: Names = None,
    html: PathLike | None = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Option,
) -> Report:
    """Find where the memory goes, what is wasted and what is invalid, as the `report` command does.

    Parameters
    ----------
    source
        A path as for `load`, or a list of paths; a `Catalog`; the catalogs of `scan`; or anything
        that `as_descs` takes, where a `name` column gives the resources' names.
    *more_paths
        More paths, if `source` is one.
    budget
        A size, such as "2GiB" or a number of bytes; "GLOB=SIZE"; a list of those; or a mapping of
        globs to sizes. Each budget must hold on every GPU.
    measure
        The kind of bytes that budgets apply to: "heap", "min-heap", "upload" or "texels".
    assume
        Count some resources as if they had other fields. Give text such as
        "ui:format=BC7_UNORM,max_size=1024,mips=0", a list of such texts, or a mapping of globs to
        mappings of fields.
    max_size
        Count textures as if every mip above this many texels a side were dropped.
    by
        More columns to total by, besides the folder and the format.
    depth
        How many levels of folders to total separately. The default is all.
    top
        How many rows each list has.
    fail_on
        Which of "invalid", "unreadable" and "budget" make the report fail. The default is all.
    html
        A file to write the web page to.
    on_message
        Called with each note and problem. Files that have the same problem share one call.
    on_progress
        Called with the number of rows read since the last call.
    **options
        `gpu` is a name or a list of names, by default nvidia,
        amd-rdna2 and amd-rdna3. The tables show the first of them. `device` is a `Device`, and each
        of its fields is a keyword too. Every option of `load` also works, with `column` and `set`
        as other names for `columns` and `values`.

    Returns
    -------
    Report
        `.passed` is the verdict, and `.to_dict()` the JSON form. Heap sizes are estimates.

    Raises
    ------
    ValueError
        If an option's value is wrong, a glob matches nothing, or a path holds no resource.
    TypeError
        If there is no such option.
    FileNotFoundError
        If a path does not exist.

    Examples
    --------
    >>> result = fp.report("examples/content", budget=["1GiB", "ui=1KiB"])
    >>> result.passed, [each["exceeded"] for each in result.budgets]
    (False, [False, True])
    """
    settings = parse_settings(
        options, MEASURED_GPUS, fail_on=fail_on, measure=measure, assume=assume, max_size=max_size
    )
    sizing = settings.sizing
    budgets = parse_budgets(budget)
    top = parse_positive("top", top)
    depth = parse_positive_or_none("depth", depth)

    opened = open_source([source, *more_paths] if more_paths else source, settings.read_keywords)
    if html is not None:
        opened.reader.refuse_to_overwrite(html)
    group_titles = _group_titles(by, opened)
    extra_columns = functools.partial(_report_columns, group_titles, sizing.device)
    listener = Listener(on_message, on_progress)
    cap_tally = SizeCapTally(sizing)
    inventory = take_inventory(opened, sizing, listener, extra_columns, on_part=cap_tally.add_part)
    refuse_unused_options(settings, [inventory.summary], inventory.matched_globs)

    rows = inventory.rows
    summary = inventory.summary
    counts = _report_counts(inventory)
    judged_budgets = [judge_budget(each, inventory) for each in budgets]
    totals_by_group = group_totals(rows, group_titles, depth)
    rules = broken_rules(inventory.rule_errors, sizing.device)
    size_caps = cap_tally.size_caps(inventory)
    result = Report(
        failures=settings.failures(
            invalid=counts["invalid"],
            unreadable=counts["unreadable"],
            is_over_limit=any_exceeded(judged_budgets),
        ),
        device=sizing.device,
        measure=sizing.measure,
        resources=counts,
        excluded=summary.excluded_count,
        source_images=source_image_counts(inventory),
        totals=byte_totals(rows, sizing.gpus),
        unmeasured=unmeasured_parts(inventory),
        budget=budget_summary(judged_budgets),
        budgets=judged_budgets,
        max_size=max_size_totals(inventory),
        assume=assume_totals(rows, sizing.gpus),
        by=totals_by_group,
        largest=described(_largest(rows, top), *columns.LISTED),
        waste=waste_of(rows, totals_by_group["folder"], top),
        size_caps=[cap.totals for cap in size_caps],
        invalid=rules,
        problems=summary.problems,
        not_read=summary.not_read,
        notes=summary.notes,
        _rows=rows,
        _title=_page_title(summary.paths),
        _top=top,
        _causes=report_causes(inventory, judged_budgets, Faults(rules, summary.problems)),
        _budgeted_bytes_by_gpu=budgeted_totals(inventory),
        _size_caps=size_caps,
        _group_titles=group_titles,
    )
    if html is not None:
        page = result.to_html().encode(errors="backslashreplace")
        write_files({os.fspath(html): lambda file: file.write(page)})
    return result


def _group_titles(by: Names, source: Source) -> list[str]:
    """Return the columns that `by` means, apart from the folder, which is always totalled."""
    titles = [group_title(name, source.column_types) for name in listed(by)]
    distinct = dict.fromkeys(titles)
    return [title for title in distinct if not is_folder_of_name(title, source.column_types)]


def _report_columns(group_titles: Sequence[str], device: Device, part: SizedPart) -> Columns:
    """Return the columns that a report adds to its inventory, for one part."""
    extra = dict(waste_columns(part, device))
    for title in group_titles:
        extra[columns.group(title)] = group_texts(title, part.stored, part.descs, device)
    return extra


def _report_counts(inventory: Inventory) -> ReportCountsJson:
    rows = inventory.rows
    counts = resource_counts(inventory)
    return {
        **counts,
        "transcoded": count_sized(rows, rows[columns.IS_TRANSCODED]),
        "without_footprint": counts["counted"] - count_sized(rows, rows[columns.HAS_FOOTPRINT]),
    }


def _largest(rows: pa.Table, count: int) -> pa.Table:
    """Return the sized rows that have the most heap bytes."""
    return ranked(rows, rows[columns.HEAP_BYTES], count, where=rows[columns.IS_SIZED])


def _page_title(paths: Sequence[str]) -> str:
    if not paths:
        return "a table"
    return ", ".join(paths[:_PATHS_IN_TITLE])
