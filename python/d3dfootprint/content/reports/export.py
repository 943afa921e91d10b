"""Writing a row for each resource, one part at a time: `export`."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import ENUM_FIELDS
from ...analysis import analyze
from ...arrow import name_column, with_summary
from ...device import DEFAULT_DEVICE, Device
from ...dtypes import RESOURCE_DESC1, Records, field_names
from ...validation import explain
from ..arrow_columns import conform, equals
from ..files.atomic import write_files
from ..files.found import Problem, Rows
from ..files.options import PathLike
from ..files.tables import baseline
from ..files.writers import WRITERS, csv_stream_writer
from ..view_data import ExportData
from ..views.blocks import Block
from ..views.export import export_view
from ..words import Json
from .assumptions import Assume, Assumptions
from .inventory import Inventory, unmeasured
from .options import Names, Option, failure_kinds, split_options
from .results import Result
from .sizing import Sizing
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options

_MAX_INVALID_MESSAGES = 5


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Export(Result):
    """The result of `export`: what it wrote, and what it could not.

    Attributes
    ----------
    resources : dict
        How many resources were `written`, how many of those are `invalid`, and how many were
        `unreadable`.
    failures, device, source_images, unmeasured, assume, problems, not_read
        As in `Report`.

    Examples
    --------
    >>> fp.export("examples/content", "content.csv")
    <Export: Passed.>
    """

    device: Device
    resources: Json
    source_images: Json
    unmeasured: Json
    assume: Json | None
    problems: list[Problem]
    not_read: list[Json]

    def _view(self, is_brief: bool) -> list[Block]:
        data = ExportData(
            failures=self.failures,
            device=self.device,
            resources=self.resources,
            source_images=self.source_images,
            unmeasured=self.unmeasured,
            assume=self.assume,
            not_read=self.not_read,
        )
        return export_view(data)


def export(
    source: SourceLike,
    output: PathLike | BinaryIO,
    *,
    assume: Assume = None,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Option,
) -> Export:
    """Write each resource's name, descriptor, columns and sizes, as the `analyze` command does.

    Parameters
    ----------
    source
        As for `report`.
    output
        The path of a .csv, .tsv, .parquet, .json, .jsonl or .npy file, which is written whole or
        not at all; or an open binary file, which gets CSV. The output can be loaded again, as a
        baseline for `diff`. Every format also records what was unreadable.
    fail_on
        Which of "invalid" and "unreadable" make `passed` false. The default is both.
    assume, on_message, on_progress
        As for `report`.
    **options
        As for `report`. The results are for the first `gpu`.

    Returns
    -------
    Export
        The counts, and `.passed`. An invalid resource gets `valid` false and sizes of 0.

    Raises
    ------
    ValueError, TypeError, FileNotFoundError
        As for `report`. ValueError also if `output` is an input, or has an unknown extension.
    OSError
        If `output` cannot be written.

    Examples
    --------
    >>> import io
    >>> fp.export("examples/content", io.BytesIO()).resources
    {'written': 8, 'invalid': 0, 'unreadable': 0}
    """
    path = os.fspath(output) if isinstance(output, str | os.PathLike) else None
    suffix = ".csv" if path is None else Path(path).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"cannot write {path}: use one of {', '.join(WRITERS)}")
    devices, reading = split_options(options, [DEFAULT_DEVICE.gpu])
    kinds, assumptions = failure_kinds(fail_on), Assumptions(assume)
    opened = Source(source, reading)
    maker = _TableMaker(opened, devices[0], assumptions, on_message)

    def tables() -> Generator[Any, None, None]:
        types = opened.column_types
        for part in opened.parts(on_message, on_progress):
            yield (table := maker.table(part, types))
        if problems := opened.tally.problems:
            record = baseline.as_metadata if suffix == ".parquet" else baseline.as_rows
            yield record(problems, table.schema)
        require_used_options([opened], reading)
        assumptions.require_matches([opened])

    def write(file: Any) -> None:
        writer = csv_stream_writer if path is None else WRITERS[suffix]
        with writer(file) as write_table, contextlib.closing(tables()) as stream:
            for table in stream:
                write_table(table)

    if path is None:
        write(output)
    else:
        opened.found.refuse_to_overwrite(path)
        write_files({path: write})
    counts = maker.counts | {"unreadable": opened.tally.unreadable}
    return Export(
        failures=[kind for kind in kinds if counts.get(kind)],
        device=devices[0],
        resources=counts,
        source_images={"skipped": opened.tally.skipped["cooked"]},
        unmeasured=unmeasured([devices[0].gpu], maker.msaa_count),
        assume=maker.assumed,
        problems=opened.tally.problems,
        not_read=opened.tally.not_read,
    )


class _TableMaker:
    """Turns each part into a table of output, and keeps the counts."""

    def __init__(
        self, source: Source, device: Device, assumptions: Assumptions, on_message: OnMessage
    ) -> None:
        self._source, self._device, self._assumptions = source, device, assumptions
        self._on_message = on_message
        self.counts, self.msaa_count = {"written": 0, "invalid": 0}, 0
        self.assumed: Json | None = None

    def table(self, part: Rows, types: Json) -> Any:
        descs, others = part.descs, conform(part.inputs, types, len(part.descs))
        if self._assumptions:
            sized = Sizing([self._device], "heap", self._assumptions).of(part, self._source)
            descs, inventory = sized.descs, Inventory(self._source, [self._device], [sized])
            self.assumed = _added(self.assumed, inventory.assumed())
            if "pixels" in others and pa.types.is_string(others["pixels"].type):
                # Loading gives a transcoded texture the target format, which would undo ours.
                has_new_format = descs["format"] != part.descs["format"]
                is_recooked = equals(others["pixels"], "transcoded") & has_new_format
                others["pixels"] = pc.if_else(is_recooked, "converted", others["pixels"])
        summary = analyze(descs, device=self._device, on_invalid="zero")
        self._count(part.names, descs, np.flatnonzero(~summary["valid"]))
        self.msaa_count += int((summary["valid"] & (descs["sample_count"] > 1)).sum())
        fields = {name: descs[name] for name in field_names(RESOURCE_DESC1)}
        fields |= {name: name_column(enum, descs[name]) for name, enum in ENUM_FIELDS.items()}
        return with_summary(pa.table({"name": part.names} | fields | others), summary)

    def _count(self, names: Any, descs: Records, invalid_rows: Any) -> None:
        room = max(0, _MAX_INVALID_MESSAGES - self.counts["invalid"])
        for row in invalid_rows[:room].tolist():
            if self._on_message:
                reasons = "; ".join(explain(descs[row], device=self._device))
                self._on_message(f"{names[row].as_py()}: {reasons}")
        self.counts["written"] += len(descs)
        self.counts["invalid"] += len(invalid_rows)


def _added(old: Any, new: Any) -> Any:
    """Add two sets of totals that have the same keys. `old` may be None."""
    if old is None:
        return new
    if isinstance(new, dict):
        return {key: _added(old[key], value) for key, value in new.items()}
    return old or new if isinstance(new, bool) else old + new
