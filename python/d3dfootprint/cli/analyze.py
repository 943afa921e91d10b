"""`d3dfootprint analyze`, which holds one part in memory at a time."""

import argparse
import contextlib
import itertools
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa

import d3dfootprint as fp

from .._columns.descs import ENUM_FIELDS
from ..arrow import with_summary
from ..dtypes import field_names
from ..files.arrow_columns import conform
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.reading import Reading
from ..files.writers import WRITERS
from ..reports.inventory import name_column
from ..reports.wording import counted, images
from .parser import device_of
from .reading import read_options, require_used_values, told_parts
from .terminal import warn
from .values import exit_status

_INVALID_SHOWN = 5


def run(options: argparse.Namespace) -> int:
    suffix = ".csv" if options.output in (None, "-") else Path(options.output).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"cannot write {options.output}: use one of {', '.join(WRITERS)}")
    reading = Reading(options.paths, read_options(options))
    rows = _Rows(reading, device_of(options))

    def write(file: BinaryIO) -> None:
        with contextlib.closing(rows.tables()) as tables:
            WRITERS[suffix](itertools.chain([next(tables)], tables), file)

    if options.output in (None, "-"):
        write(sys.stdout.buffer)
    else:
        refuse_to_overwrite(options.output, reading.table_files())
        write_files({options.output: write})
    if count := reading.tally.cooked_images:
        warn(f"note: {images({'skipped': count})[0]}")
    if rows.invalid:
        warn(f"{counted(rows.invalid, 'invalid resource')} written with valid false and sizes of 0")
    return exit_status(options, invalid=rows.invalid, unreadable=reading.tally.problems)


class _Rows:
    def __init__(self, reading: Reading, device: fp.Device) -> None:
        self._reading, self._device = reading, device
        self.invalid = 0

    def tables(self) -> Generator[Any, None, None]:
        types = self._reading.column_types
        for part in told_parts(self._reading):
            summary = fp.analyze(part.descs, device=self._device, on_invalid="zero")
            self._tell_invalid(part.names, part.descs, (~summary["valid"]).nonzero()[0])
            columns = {"name": part.names} | dict(_descriptor_columns(part.descs))
            columns |= conform(part.columns, types, len(summary))
            yield with_summary(pa.table(columns), summary)
        require_used_values([self._reading])

    def _tell_invalid(self, names: Any, descs: Any, rows: Any) -> None:
        for row in rows[: max(0, _INVALID_SHOWN - self.invalid)].tolist():
            warn(f"{names[row].as_py()}: {'; '.join(fp.explain(descs[row], device=self._device))}")
        self.invalid += len(rows)


def _descriptor_columns(descs: Any) -> Iterator[tuple[str, Any]]:
    for name in field_names(fp.RESOURCE_DESC1):
        yield (
            name,
            name_column(ENUM_FIELDS[name], descs[name]) if name in ENUM_FIELDS else descs[name],
        )
