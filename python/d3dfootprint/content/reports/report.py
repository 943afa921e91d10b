"""Where the memory goes: `report`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...device import Device
from ...enums import Format
from ..arrow_columns import total
from ..described import described
from ..files.atomic import write_files
from ..files.found import Problem
from ..files.options import PathLike
from ..view_data import MAX_PAGE_ROWS, ReportData
from ..views.blocks import Block
from ..views.report import report_view
from ..words import BYTE_TITLES, MEASURED_GPUS, Json
from .assumptions import Assume, Assumptions
from .causes import Cause, causes_of
from .groups import column_named, group_texts
from .inventory import Inventory
from .limits import budget_keys, judge_budget
from .options import (
    Budgets,
    Names,
    Option,
    budgets_of,
    checked_measure,
    failure_kinds,
    listed,
    positive,
    split_options,
)
from .queries import folder_keys, keys_of, ranked, totals_by
from .results import Result
from .sizing import SizedPart, Sizing
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options
from .waste import LISTED, waste_columns, waste_of


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report(Result):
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
    measure: str
    resources: Json
    excluded: int
    source_images: Json
    totals: Json
    unmeasured: Json
    budget: Json | None
    budgets: list[Json]
    max_size: Json | None
    assume: Json | None
    by: dict[str, Any]
    largest: Any
    waste: Json
    invalid: list[Json]
    problems: list[Problem]
    not_read: list[Json]
    notes: list[str]
    _rows: Any
    _title: str
    _top: int
    _causes: list[Cause]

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
            unmeasured=self.unmeasured,
            budgets=self.budgets,
            max_size=self.max_size,
            assume=self.assume,
            by=self.by,
            largest=self.largest,
            waste=self.waste,
            invalid=self.invalid,
            problems=self.problems,
            not_read=self.not_read,
            top=self._top,
            causes=self._causes,
        )

    def to_html(self) -> str:
        """Return one self-contained web page, with charts and sortable tables.

        Returns
        -------
        str
            What `--html` writes.

        Examples
        --------
        >>> fp.report("examples/content").to_html()[:15]
        '<!doctype html>'
        """
        from ..views.page import render_page

        rows = self._rows
        largest = ranked(rows, rows["heap_bytes"], MAX_PAGE_ROWS, rows["is_sized"])
        sizes = described(largest, "mip_levels", *BYTE_TITLES, "saved_as_bc_bytes")
        return render_page(self._view_data(), sizes, self._title)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each resource that is counted."""
        rows = self._rows.filter(self._rows["is_sized"])
        table = described(rows, *LISTED, "saved_as_bc_bytes", "valid")
        for side in ("width", "height"):
            table = table.append_column(side, rows[side].cast(pa.int64()))
        table = table.append_column("folder", folder_keys(rows["name"], None).cast(pa.string()))
        for gpu in self.totals["heap_bytes_by_gpu"]:
            table = table.append_column(f"heap_bytes_{gpu}", rows[f"heap {gpu}"])
        return table.__arrow_c_stream__(requested_schema)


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
        Called with each note and problem, as it is found.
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
    devices, reading = split_options(options, MEASURED_GPUS)
    budgets, measure, kinds = budgets_of(budget), checked_measure(measure), failure_kinds(fail_on)
    assumptions, top = Assumptions(assume), positive("top", top)
    max_size = None if max_size is None else positive("max_size", max_size)
    depth = None if depth is None else positive("depth", depth)
    opened = Source([source, *more_paths] if more_paths else source, reading)
    if html is not None:
        opened.found.refuse_to_overwrite(html)
    groups = [column_named(name, opened) for name in listed(by)]
    groups = [name for name in groups if name != "folder" or name in opened.column_types]

    def parts() -> Iterator[SizedPart]:
        sizing, device = Sizing(devices, measure, assumptions, max_size), devices[0]
        for rows in opened.parts(on_message, on_progress):
            part = sizing.of(rows, opened)
            part.columns.update(waste_columns(part.descs, part.columns, device))
            for name in groups:
                part.columns[f"by {name}"] = group_texts(name, rows, part.descs, device)
            yield part

    inventory = Inventory(opened, devices, parts())
    require_used_options([opened], reading)
    assumptions.require_matches([opened])

    rows, judged = inventory.rows, [judge_budget(each, inventory) for each in budgets]
    counts = inventory.counts() | {
        "transcoded": inventory.counted_among("is_transcoded"),
        "without_footprint": inventory.counted_among(pc.invert(rows["has_footprint"])),
    }
    happened = counts | {"budget": any(each["exceeded"] for each in judged)}
    totals_by_key, capping = _totals_by_key(rows, groups, depth), None
    if max_size is not None:
        capping = {"max_size": max_size, "uncapped_heap_bytes": total(rows["uncapped_heap_bytes"])}
        capping |= inventory.unshrunk("is_above_max_size")
    rules = inventory.broken_rules(inventory.faults)
    result = Report(
        failures=[kind for kind in kinds if happened[kind]],
        device=devices[0],
        measure=measure,
        resources=counts,
        **inventory.other_counts(),
        totals=inventory.totals(),
        unmeasured=inventory.unmeasured(),
        **budget_keys(judged),
        max_size=capping,
        assume=inventory.assumed(),
        by=totals_by_key,
        largest=described(ranked(rows, rows["heap_bytes"], top, rows["is_sized"]), *LISTED),
        waste=waste_of(rows, totals_by_key["folder"], top),
        invalid=rules,
        problems=opened.tally.problems,
        not_read=opened.tally.not_read,
        notes=list(opened.tally.notes),
        _rows=rows,
        _title=", ".join(opened.paths[:5]) or "a table",
        _top=top,
        _causes=causes_of(inventory, judged, rules, opened.tally.problems),
    )
    if html is not None:
        page = result.to_html().encode(errors="backslashreplace")
        write_files({str(html): lambda file: file.write(page)})
    return result


def _totals_by_key(rows: Any, groups: list[str], depth: int | None) -> dict[str, Any]:
    def format_names(formats: Any) -> Any:
        return pa.array(Format.names(formats.to_numpy()).tolist(), pa.string())

    def totals(keys: Any) -> Any:
        summed = {name: rows[name] for name in (*BYTE_TITLES, "saved_at_4kb_bytes")}
        table = totals_by(keys, {"resources": rows["is_sized"]} | summed)
        return ranked(table, table["heap_bytes"], where=pc.greater(table["resources"], 0))

    tables = {
        "folder": totals(folder_keys(rows["name"], depth)),
        "format": totals(keys_of(rows["format"], format_names)),
    }
    # A table's own column named "folder" must not replace the totals by folder.
    for name in groups:
        tables["folder column" if name == "folder" else name] = totals(keys_of(rows[f"by {name}"]))
    return tables
