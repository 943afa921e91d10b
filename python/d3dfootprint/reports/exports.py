"""Writing a row for each resource, one part at a time: `export`."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._columns.descs import ENUM_FIELDS
from .._words import counted
from ..analysis import analyze
from ..arrow import name_column, with_summary
from ..device import DEFAULT_DEVICE, Device
from ..dtypes import RESOURCE_DESC1, Records, field_names
from ..files.arrow_columns import conform
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import Part, Problem
from ..files.options import PathLike
from ..files.recorded import metadata_of
from ..files.writers import WRITERS, write_csv_stream
from ..validation import explain
from .assumptions import Assume, Assumptions
from .blocks import Block, Text
from .inventory import take_inventory, unmeasured
from .options import Names, Option, failure_kinds, split_options
from .results import Result
from .sources import OnMessage, OnProgress, Source, SourceLike, require_used_options
from .tables import total
from .texts import Indices, equals
from .views import caveats, verdicts
from .wording import Json

_MAX_INVALID_MESSAGES = 5


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Export(Result):
    """The result of `export`: what it wrote, and what it could not.

    Attributes
    ----------
    resources : dict
        How many resources were `written`, how many of those are `invalid`, and how many were
        `unreadable`.
    failures, device, source_images, unmeasured, assume, problems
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

    def _view(self, is_brief: bool) -> list[Block]:
        body = [*caveats.images(self.source_images), *caveats.assumed(self.assume)]
        if self.device.gpu != DEFAULT_DEVICE.gpu:  # so that a plain run in a pipeline is silent
            body += [*caveats.models(self.unmeasured["gpus"]), *caveats.msaa(self.unmeasured)]
        if count := self.resources["invalid"]:
            resources = counted(count, "invalid resource")
            body.append(Text(f"Wrote {resources} with valid set to false and sizes of 0."))
        return [verdicts.verdict(self, self.resources), *body]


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
        baseline for `diff`. Only Parquet also records which resources were unreadable.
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
            yield (table := maker.table(part.as_arrow(), types))
        if suffix == ".parquet" and opened.tally.problems:
            yield table[:0].replace_schema_metadata(metadata_of(opened.tally))
        require_used_options([opened], reading)
        assumptions.require_matches([opened])

    def write(file: Any) -> None:
        writer = write_csv_stream if path is None else WRITERS[suffix]
        with contextlib.closing(tables()) as stream:
            writer(itertools.chain([next(stream)], stream), file)

    if path is None:
        write(output)
    else:
        refuse_to_overwrite(path, opened.table_files())
        write_files({path: write})
    counts = maker.counts | {"unreadable": opened.tally.unreadable}
    return Export(
        failures=[kind for kind in kinds if counts.get(kind)],
        device=devices[0],
        resources=counts,
        source_images={"skipped": opened.tally.cooked_images},
        unmeasured=unmeasured(devices[:1], maker.msaa_count),
        assume=maker.assumed,
        problems=opened.tally.problems,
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

    def table(self, part: Part, types: Json) -> Any:
        descs, others = part.descs, conform(part.columns, types, len(part.descs))
        if self._assumptions:
            descs = self._apply_assumptions(part)
            if "pixels" in others and pa.types.is_string(others["pixels"].type):
                # Loading gives a transcoded texture the target format, which would undo ours.
                has_new_format = descs["format"] != part.descs["format"]
                is_recooked = equals(others["pixels"], "transcoded") & has_new_format
                others["pixels"] = pc.if_else(is_recooked, "converted", others["pixels"])
        summary = analyze(descs, device=self._device, on_invalid="zero")
        self._count(part.names, descs, np.flatnonzero(~summary["valid"]))
        self.msaa_count += total(summary["valid"] & (descs["sample_count"] > 1))
        fields = {name: descs[name] for name in field_names(RESOURCE_DESC1)}
        fields |= {name: name_column(enum, descs[name]) for name, enum in ENUM_FIELDS.items()}
        return with_summary(pa.table({"name": part.names} | fields | others), summary)

    def _apply_assumptions(self, part: Part) -> Records:
        inventory = take_inventory(
            self._source,
            [part],
            [self._device],
            "heap",
            self._assumptions,
            more_columns=lambda _part, descs, _sizes: {"desc": descs},
        )
        self.assumed = _added(self.assumed, inventory.assumed())
        return np.asarray(inventory.rows["desc"])

    def _count(self, names: Any, descs: Records, invalid_rows: Indices) -> None:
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
