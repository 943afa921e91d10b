"""A row for each resource, written a part at a time: `export`."""

import collections
import contextlib
import dataclasses
import itertools
import os
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._columns.descs import ENUM_FIELDS
from ..analysis import analyze
from ..arrow import name_column, with_summary
from ..device import DEFAULT_DEVICE, Device
from ..dtypes import RESOURCE_DESC1, Records, field_names
from ..files.arrow_columns import conform
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import Part, Problem
from ..files.options import PathLike
from ..files.writers import WRITERS
from ..validation import explain
from . import blocks, views
from .assumptions import Assume, Assumptions, exceeds
from .baselines import metadata_of
from .inventory import BYTES, size_columns, unmeasured
from .options import Names, failure_kinds, split_options
from .results import Result
from .sources import OnMessage, OnProgress, Source, require_used_options
from .wording import Json

_INVALID_TOLD = 5


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Export(Result):
    """What `export` wrote."""

    device: Device
    #: How many were `written`, how many of those are `invalid`, and how many were `unreadable`.
    resources: Json
    source_images: Json
    unmeasured: Json
    assume: Json | None
    problems: list[Problem]

    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        return views.export_view(self)


def export(
    source: Any,
    output: PathLike | BinaryIO,
    *,
    assume: Assume = None,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Any,
) -> Export:
    """Writes each resource's name, descriptor, columns and results. It is the `analyze` command.

    Parameters
    ----------
    source
        As for `report`.
    output
        A .csv, .tsv, .parquet, .json, .jsonl or .npy file, which appears whole or not at all; or
        an open binary file, which gets CSV. It loads again, as a baseline for `diff`. Only Parquet
        also records what was unreadable.
    assume, fail_on, on_message, on_progress, **options
        As for `report`. The results are for the first `gpu`.

    Returns
    -------
    Export
        The counts, and `.passed`. An invalid resource is written with `valid` false and zeros.

    Raises
    ------
    ValueError, FileNotFoundError
        As for `report`, and if `output` is an input or of an unknown kind.

    Examples
    --------
    >>> import io
    >>> export("examples/content", io.BytesIO()).resources
    {'written': 8, 'invalid': 0, 'unreadable': 0}
    """
    path = os.fspath(output) if isinstance(output, str | os.PathLike) else None
    suffix = ".csv" if path is None else Path(path).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"cannot write {path}: use one of {', '.join(WRITERS)}")
    devices, reading = split_options(options, [DEFAULT_DEVICE.gpu])
    kinds, assumptions, opened = (
        failure_kinds(fail_on),
        Assumptions(assume),
        Source(source, reading),
    )
    rows = _Rows(opened, devices[0], assumptions, on_message)

    def tables() -> Generator[Any, None, None]:
        types = opened.column_types
        for part in opened.parts(on_message, on_progress):
            yield (table := rows.table(part, types))
        if suffix == ".parquet" and opened.tally.problems:
            yield table[:0].replace_schema_metadata(metadata_of(opened.tally))
        require_used_options([opened], reading)
        assumptions.require_matches([opened])

    def write(file: Any) -> None:
        with contextlib.closing(tables()) as stream:
            WRITERS[suffix](itertools.chain([next(stream)], stream), file)

    if path is None:
        write(output)
    else:
        refuse_to_overwrite(path, opened.table_files())
        write_files({path: write})
    counts = rows.counts | {"unreadable": opened.tally.unreadable}
    return Export(
        failures=[kind for kind in kinds if counts.get(kind)],
        device=devices[0],
        resources=counts,
        source_images={"skipped": opened.tally.cooked_images},
        unmeasured=unmeasured(devices[:1], rows.msaa_count),
        assume=rows.what_if if assumptions else None,
        problems=opened.tally.problems,
    )


class _Rows:
    """Makes the output's rows, and keeps count."""

    def __init__(
        self, source: Source, device: Device, assumptions: Assumptions, on_message: OnMessage
    ) -> None:
        self._source, self._device, self._assumptions = source, device, assumptions
        self._on_message = on_message
        self.counts, self.msaa_count = {"written": 0, "invalid": 0}, 0
        self.what_if: Json = dict.fromkeys(["resources", "still_larger", "without_mips"], 0)
        self.what_if |= {side: collections.Counter[str]() for side in ("before", "after")}

    def table(self, part: Part, types: Json) -> Any:
        descs, others = part.descs, conform(part.columns, types, len(part.descs))
        if self._assumptions:
            descs = self._assumed(part)
            if "pixels" in others and pa.types.is_string(others["pixels"].type):
                # Loading gives a transcoded texture the target's format, which would undo ours.
                is_transcoded = pc.equal(others["pixels"], "transcoded").fill_null(False)
                is_recooked = pc.and_(is_transcoded, descs["format"] != part.descs["format"])
                others["pixels"] = pc.if_else(is_recooked, "converted", others["pixels"])
        summary = analyze(descs, device=self._device, on_invalid="zero")
        self._count(part.names, descs, np.flatnonzero(~summary["valid"]))
        self.msaa_count += int((summary["valid"] & (descs["sample_count"] > 1)).sum())
        fields = {
            name: name_column(ENUM_FIELDS[name], descs[name])
            if name in ENUM_FIELDS
            else descs[name]
            for name in field_names(RESOURCE_DESC1)
        }
        return with_summary(pa.table({"name": part.names} | fields | others), summary)

    def _assumed(self, part: Part) -> Records:
        found = self._assumptions.apply(self._source, part.names, part.descs, self._device)
        for side, descs in {"before": part.descs, "after": found.descs}.items():
            sizes = size_columns(descs, [self._device], "heap")
            self.what_if[side].update({name: sum(sizes[name].tolist()) for name in BYTES})
            self.what_if[side].update(left_out=int((~sizes["is_sized"]).sum()))
        is_larger = exceeds(found.descs, found.max_sizes)
        has_no_mips = (sizes["mip_levels"] == 1) & (part.descs["mip_levels"] == 1)
        masks = {"resources": found.is_matched, "still_larger": is_larger}
        for name, mask in (masks | {"without_mips": is_larger & has_no_mips}).items():
            self.what_if[name] += int(mask.sum())
        return found.descs

    def _count(self, names: Any, descs: Records, invalid_rows: Any) -> None:
        told: Iterable[int] = invalid_rows[
            : max(0, _INVALID_TOLD - self.counts["invalid"])
        ].tolist()
        for row in told:
            if self._on_message:
                reasons = "; ".join(explain(descs[row], device=self._device))
                self._on_message(f"{names[row].as_py()}: {reasons}")
        self.counts["written"] += len(descs)
        self.counts["invalid"] += len(invalid_rows)
