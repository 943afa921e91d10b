"""Where the memory goes: `report`."""

import dataclasses
from typing import Any

import numpy as np

from ..arrow import name_column
from ..device import Device
from ..dtypes import Records
from ..enums import Format
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import Part, Problem
from ..files.options import PathLike
from . import blocks, views
from .assumptions import Assume, Assumptions
from .inventory import BYTES, column_named, group_texts, take_inventory
from .limits import budget_keys, judge_budget
from .options import (
    MEASURED_GPUS,
    Budgets,
    Names,
    budgets_of,
    checked_measure,
    failure_kinds,
    listed,
    positive,
    split_options,
)
from .results import Result
from .sources import OnMessage, OnProgress, Source, require_used_options
from .tables import described, encoded, folder_keys, largest_first, text_keys, total, totals_by
from .waste import LISTED, waste_columns, waste_of
from .wording import Json


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    """What `report` gives. `to_table` of it has a row for each resource that is counted."""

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
    notes: list[str]
    _rows: Any
    _title: str
    _top: int

    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        return views.report_view(self, self._top, is_brief)

    def to_html(self) -> str:
        """One self-contained page, with charts and tables that sort."""
        from .page import render_page

        return render_page(self, self._rows, self._title)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        table = described(self._rows, *LISTED, "saved_as_bc_bytes", "valid")
        for gpu in self.totals["heap_bytes_by_gpu"]:
            table = table.append_column(f"heap_bytes_{gpu}", self._rows[f"heap {gpu}"])
        return table.__arrow_c_stream__(requested_schema)


def report(
    source: Any,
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
    **options: Any,
) -> Report:
    """Where the memory goes, what is wasted and what is invalid. It is the `report` command.

    Parameters
    ----------
    source, *more_paths
        Paths as for `load`, or a list of them; a `Catalog`; the catalogs of `scan`; or anything
        that `as_descs` takes, whose `name` column names its rows.
    budget
        A size, such as "2GiB" or a number of bytes; "GLOB=SIZE"; a list of those; or a mapping of
        globs to sizes. Each must hold on every GPU.
    measure
        What budgets are held against: "heap", "min-heap", "upload" or "texels".
    assume
        Such as "ui:format=BC7_UNORM,max_size=1024,mips=0"; a list of those; or a mapping of globs
        to mappings of fields. Matching resources count as if they were so.
    max_size
        As if top mips above this many texels a side were dropped.
    by
        More columns to total by, besides the folder and the format.
    depth, top
        How far down folders are totalled, and how long lists are.
    fail_on
        Which of "invalid", "unreadable" and "budget" fail the report. The default is all.
    html
        A file to write the page to.
    on_message, on_progress
        Called while reading: with each note or problem, and with each count of rows read.
    **options
        `gpu`, a name or a list, by default the measured ones; tables are for the first. `device`,
        or any field of `Device`. Any option of `load`, with `column` and `set` as other names for
        `columns` and `values`.

    Returns
    -------
    Report
        `.passed` is the verdict, and `.to_dict()` the JSON form. Heap sizes are estimates.

    Raises
    ------
    ValueError
        If an option is wrong, a glob matches nothing, or a path holds no resource.
    FileNotFoundError
        If a path does not exist.

    Examples
    --------
    >>> result = report("examples/content", budget=["1GiB", "ui=1KiB"])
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
        refuse_to_overwrite(html, opened.table_files())
    groups = [column_named(name, opened) for name in listed(by)]
    groups = [name for name in groups if name != "folder" or name in opened.column_types]

    def more_columns(part: Part, descs: Records, columns: Json) -> Json:
        keys = {f"by {name}": group_texts(name, part, descs, devices[0]) for name in groups}
        return keys | waste_columns(descs, columns, devices[0])

    parts = opened.parts(on_message, on_progress)
    inventory = take_inventory(opened, parts, devices, measure, assumptions, max_size, more_columns)
    require_used_options([opened], reading)
    assumptions.require_matches([opened])

    rows, judged = inventory.counted, [judge_budget(each, inventory) for each in budgets]
    counts = inventory.counts() | {
        "transcoded": total(rows["is_transcoded"]),
        "without_footprint": len(rows) - total(rows["has_footprint"]),
    }
    happened = counts | {"budget": any(each["exceeded"] for each in judged)}
    totals_by_key, capping = _totals_by_key(rows, groups, depth), None
    if max_size is not None:
        capping = {"max_size": max_size, "uncapped_heap_bytes": total(rows["uncapped_heap_bytes"])}
        capping |= inventory.unshrunk("is_above_max_size")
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
        largest=described(largest_first(rows, "heap_bytes", top), *LISTED),
        waste=waste_of(rows, totals_by_key["folder"], top),
        invalid=inventory.broken_rules(),
        problems=opened.tally.problems,
        notes=opened.tally.notes,
        _rows=rows,
        _title=", ".join(opened.paths[:5]) or "a table",
        _top=top,
    )
    if html is not None:
        page = result.to_html().encode(errors="backslashreplace")
        write_files({str(html): lambda file: file.write(page)})
    return result


def _totals_by_key(rows: Any, groups: list[str], depth: int | None) -> dict[str, Any]:
    formats, positions = encoded(rows["format"])
    keys = {
        "folder": folder_keys(rows["name"], depth),
        "format": (name_column(Format, formats.to_numpy()).cast("string"), positions),
    }
    # A table's own column of that name must not replace the folders.
    keys |= {
        "folder column" if name == "folder" else name: text_keys(rows[f"by {name}"])
        for name in groups
    }
    summed = {"resources": np.ones(len(rows), np.int64)}
    summed |= {name: rows[name].to_numpy() for name in (*BYTES, "saved_at_4kb_bytes")}
    return {name: largest_first(totals_by(key, summed), "heap_bytes") for name, key in keys.items()}
