"""Where the memory goes: `report`."""

from __future__ import annotations

# ruff: noqa: RUF009 (`arrow_field` is a descriptor, not a default value)
import dataclasses
from typing import Any

import numpy as np

from ..device import Device
from ..dtypes import Records
from ..enums import Format
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import Part, Problem
from ..files.options import PathLike
from .assumptions import Assume, Assumptions
from .blocks import Block
from .groups import column_named, group_texts
from .inventory import BYTES, take_inventory
from .limits import budget_keys, judge_budget
from .options import (
    MEASURED_GPUS,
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
from .results import Result, arrow_field
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options
from .tables import Columns, described, folder_keys, ranking, text_keys, total, totals_by
from .views.report import report_view
from .waste import LISTED, waste_columns, waste_of
from .wording import Json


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
    by: dict[str, Any] = arrow_field()
    largest: Any = arrow_field()
    waste: Json = arrow_field()
    invalid: list[Json]
    problems: list[Problem]
    notes: list[str]
    _rows: Columns
    _title: str
    _top: int

    def _view(self, is_brief: bool) -> list[Block]:
        return report_view(self, self._top, is_brief)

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
        from .page import render_page

        return render_page(self, self._rows, self._title)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export a row for each resource that is counted."""
        gpus = self.totals["heap_bytes_by_gpu"]
        table = described(self._rows, *LISTED, "saved_as_bc_bytes", "valid")
        table |= {f"heap_bytes_{gpu}": self._rows[f"heap {gpu}"] for gpu in gpus}
        return table.to_arrow().__arrow_c_stream__(requested_schema)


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
        "without_footprint": total(~rows["has_footprint"]),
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
        largest=described(rows.take(ranking(rows["name"], rows["heap_bytes"], top)), *LISTED),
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


def _totals_by_key(rows: Columns, groups: list[str], depth: int | None) -> dict[str, Columns]:
    is_used = np.bincount(rows["format"]) > 0
    keys = {
        "folder": folder_keys(rows["name"], depth),
        "format": (Format.names(np.flatnonzero(is_used)), (is_used.cumsum() - 1)[rows["format"]]),
    }
    # A table's own column named "folder" must not replace the totals by folder.
    keys |= {
        "folder column" if name == "folder" else name: text_keys(rows[f"by {name}"])
        for name in groups
    }
    summed = {"resources": 1} | rows.select(*BYTES, "saved_at_4kb_bytes").columns
    tables = {name: totals_by(key, summed) for name, key in keys.items()}
    return {name: x.take(ranking(x["key"], x["heap_bytes"])) for name, x in tables.items()}
