"""Writes a row for each resource: `export`.

It keeps no inventory. Each part is written as soon as it is read, so a source may be of any size.
"""

from __future__ import annotations

import dataclasses
import os
from copy import deepcopy
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import enum_of
from ...analysis import analyze
from ...arrow import name_column, with_summary
from ...device import DEFAULT_DEVICE, Device
from ...dtypes import RESOURCE_DESC1, Records, field_names
from ..arrow_columns import AnyArray, conform, equals
from ..files.atomic import write_files
from ..files.found import Problem, Rows
from ..files.options import PathLike
from ..files.tables import baseline
from ..files.writers import WRITERS, WriteTable, csv_stream_writer
from ..json_forms import (
    AssumeJson,
    ExportCountsJson,
    ExportJson,
    NotReadJson,
    SkippedImagesJson,
    UnmeasuredJson,
)
from ..rule_messages import explained
from ..view_data import ExportData
from ..views.blocks import Block
from ..views.export import export_view
from .assumptions import Assume
from .columns import Columns, Mask
from .counting_record import record_columns
from .inventory import inventory_rows, refuse_huge_totals
from .listener import Listener, OnMessage, OnProgress
from .options import Names, Option
from .queries import table_of
from .reading import read_source
from .results import Result, device_json, problems_json
from .settings import Settings, parse_settings, refuse_unused_options
from .sizing import SizedPart, Sizing, size_part
from .sources import Source, SourceLike, open_source
from .totals import add_assume_totals, assume_totals, unmeasured_gpus

_MAX_INVALID_MESSAGES = 5


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Export(Result[ExportJson]):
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
    resources: ExportCountsJson
    source_images: SkippedImagesJson
    unmeasured: UnmeasuredJson
    assume: AssumeJson | None
    problems: list[Problem]
    not_read: list[NotReadJson]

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

    def _json(self) -> ExportJson:
        return {
            **self._verdict_json(),
            "device": device_json(self.device),
            "resources": deepcopy(self.resources),
            "source_images": deepcopy(self.source_images),
            "unmeasured": deepcopy(self.unmeasured),
            "assume": deepcopy(self.assume),
            "problems": problems_json(self.problems),
            "not_read": deepcopy(self.not_read),
        }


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
        baseline for `diff`. Every format also records what was unreadable, what was assumed,
        the reading options that change sizes, and the version of the counting rules.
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
    if isinstance(output, str | os.PathLike) and _suffix_of(output) not in WRITERS:
        raise ValueError(f"cannot write {os.fspath(output)}: use one of {', '.join(WRITERS)}")
    settings = parse_settings(options, [DEFAULT_DEVICE.gpu], fail_on=fail_on, assume=assume)
    opened = open_source(source, settings.read_keywords)
    listener = Listener(on_message, on_progress)
    if isinstance(output, str | os.PathLike):
        return _export_to_path(opened, settings, listener, os.fspath(output))
    with csv_stream_writer(output) as write_table:
        return _write_source(opened, settings, listener, write_table, ".csv")


def _suffix_of(path: PathLike) -> str:
    return Path(path).suffix.lower()


def _export_to_path(source: Source, settings: Settings, listener: Listener, path: str) -> Export:
    """Write a file whole, or leave it as it was if anything is raised."""
    source.reader.refuse_to_overwrite(path)
    suffix = _suffix_of(path)
    results = []

    def write(file: BinaryIO) -> None:
        with WRITERS[suffix](file) as write_table:
            results.append(_write_source(source, settings, listener, write_table, suffix))

    write_files({path: write})
    return results[0]


def _write_source(
    source: Source, settings: Settings, listener: Listener, write_table: WriteTable, suffix: str
) -> Export:
    """Write a table for each part of a source, and then one that records its problems."""
    writer = _PartWriter(source, settings.sizing, listener, write_table)
    summary = read_source(source, listener, writer.write_part)
    if summary.problems:
        record = baseline.as_metadata if suffix == ".parquet" else baseline.as_rows
        write_table(record(summary.problems, writer.schema))
    refuse_unused_options(settings, [summary], writer.matched_globs)

    device = settings.sizing.device
    return Export(
        failures=settings.failures(
            invalid=writer.invalid_count, unreadable=summary.unreadable_count
        ),
        device=device,
        resources={
            "written": writer.written_count,
            "invalid": writer.invalid_count,
            "unreadable": summary.unreadable_count,
        },
        source_images={"skipped": summary.skipped_image_count},
        unmeasured={"gpus": unmeasured_gpus([device.gpu]), "msaa_resources": writer.msaa_count},
        assume=writer.assume_totals,
        problems=summary.problems,
        not_read=summary.not_read,
    )


class _PartWriter:
    """Writes each part as a table, and counts what it has written."""

    def __init__(
        self, source: Source, sizing: Sizing, listener: Listener, write_table: WriteTable
    ) -> None:
        self._column_types = source.column_types
        self._folders = source.folders
        self._size_options = source.reader.origin.size_options
        # The output has the sizes on one GPU only.
        self._sizing = dataclasses.replace(sizing, devices=[sizing.device])
        self._listener = listener
        self._write_table = write_table

        self.written_count = 0
        self.invalid_count = 0
        self.msaa_count = 0
        self.assume_totals: AssumeJson | None = None
        #: The globs of the assumptions that matched some resource.
        self.matched_globs: set[str] = set()
        #: The schema of the tables, once one is written.
        self.schema = pa.schema([])

    def write_part(self, part: Rows) -> None:
        """Write each resource's name, descriptor, other columns, sizes and counting record."""
        descs = part.descs
        record = record_columns(part, self._size_options, self._sizing.assumptions, self._folders)
        types = {title: kind for title, kind in self._column_types.items() if title not in record}
        others = conform(part.inputs, types, len(descs))
        if self._sizing.assumptions:
            sized = size_part(part, self._sizing, self._folders)
            self._count_assumptions(sized)
            descs = sized.descs
            if "pixels" in others:
                others["pixels"] = _pixels_after_assumptions(others["pixels"], sized)

        summary = analyze(descs, device=self._sizing.device, on_invalid="zero")
        self._count_resources(part.names, descs, summary["valid"])
        table = table_of({"name": part.names, **_descriptor_columns(descs), **others})
        table = with_summary(table, summary)
        for title, cells in record.items():
            table = table.append_column(title, cells)
        self.schema = table.schema
        self._write_table(table)

    def _count_assumptions(self, part: SizedPart) -> None:
        rows = inventory_rows(part, extra_columns={})
        refuse_huge_totals(rows)
        part_totals = assume_totals(rows, self._sizing.gpus)
        self.assume_totals = add_assume_totals(self.assume_totals, part_totals)
        self.matched_globs |= part.matched_globs

    def _count_resources(self, names: AnyArray, descs: Records, is_valid: Mask) -> None:
        """Count a part's resources, and explain the first few invalid ones of the source."""
        invalid_rows = np.flatnonzero(~is_valid)
        messages_left = max(0, _MAX_INVALID_MESSAGES - self.invalid_count)
        for row in invalid_rows[:messages_left].tolist():
            reasons = explained(descs[row], self._sizing.device)
            self._listener.tell(f"{names[row].as_py()}: {reasons}", reasons.options)
        self.written_count += len(descs)
        self.invalid_count += len(invalid_rows)
        self.msaa_count += int(np.count_nonzero(is_valid & (descs["sample_count"] > 1)))


def _descriptor_columns(descs: Records) -> Columns:
    """Return a column for each field, with names in place of an enum's numbers."""
    fields = {}
    for field in field_names(RESOURCE_DESC1):
        enum = enum_of(field)
        fields[field] = descs[field] if enum is None else name_column(enum, descs[field])
    return fields


def _pixels_after_assumptions(pixels: AnyArray, part: SizedPart) -> AnyArray:
    """Change "transcoded" to "converted" in the column `pixels`, where a format was assumed.

    Loading gives a transcoded texture the target format, which would undo the assumption.
    """
    if not pa.types.is_string(pixels.type):
        return pixels
    has_new_format = part.descs["format"] != part.stored.descs["format"]
    is_changed = equals(pixels, "transcoded") & has_new_format
    changed: AnyArray = pc.if_else(is_changed, "converted", pixels)
    return changed
