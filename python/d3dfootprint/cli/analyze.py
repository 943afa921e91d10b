"""`d3dfootprint analyze`, which holds one part in memory at a time."""

import argparse
import contextlib
import itertools
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

import d3dfootprint as fp

from .._desc_columns import ENUM_FIELDS
from ..arrow import with_summary
from ..dtypes import field_names
from ..files.arrow_columns import conform
from ..files.atomic import refuse_to_overwrite, replacing
from ..files.writers import WRITERS
from ..reports.inventory import name_column
from ..reports.wording import counted
from .parser import device_of
from .reading import Reading
from .terminal import warn
from .values import exit_status

_INVALID_SHOWN = 5


def run(options: argparse.Namespace) -> int:
    suffix = ".csv" if options.output in (None, "-") else Path(options.output).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"cannot write {options.output}: use one of {', '.join(WRITERS)}")
    reading = Reading(options.paths, options)
    rows = _Rows(reading, device_of(options))
    destination: Any = contextlib.nullcontext(sys.stdout.buffer)
    if options.output not in (None, "-"):
        refuse_to_overwrite(options.output, options.paths)
        destination = replacing(options.output)
    with destination as file, contextlib.closing(rows.tables()) as tables:
        WRITERS[suffix](itertools.chain([next(tables)], tables), file)
    if rows.invalid:
        warn(f"{counted(rows.invalid, 'invalid resource')} written with valid false and sizes of 0")
    return exit_status(options, invalid=rows.invalid, unreadable=reading.problems)


class _Rows:
    def __init__(self, reading: Reading, device: fp.Device) -> None:
        self._reading, self._device = reading, device
        self.invalid = 0

    def tables(self) -> Generator[Any, None, None]:
        for part in self._reading.parts():
            summary = fp.analyze(part.descs, device=self._device, on_invalid="zero")
            self._tell_invalid(part.names, part.descs, (~summary["valid"]).nonzero()[0])
            columns = {"name": part.names} | dict(_descriptor_columns(part.descs))
            columns |= conform(part.columns, self._reading.column_types, len(summary))
            yield with_summary(pa.table(columns), summary)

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
