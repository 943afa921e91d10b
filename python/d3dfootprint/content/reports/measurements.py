"""Reads the sizes that a real driver gave, and puts each GPU model's estimate beside them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

import numpy as np
import pyarrow as pa

from ..._inputs.api import ByteCounts, read_byte_counts, simplify
from ...device import Device
from ...dtypes import Records
from ..arrow_columns import AnyArray, as_text, python_values
from ..described import SHAPE
from ..files.found import Problem, Rows
from ..rule_messages import explained
from . import columns
from .columns import Column, Integers
from .groups import group_texts
from .queries import group_equal_values, table_of
from .sizing import analyze_leniently

MEASURED_BYTES: Final = "measured_bytes"
GROUP: Final = "group"

#: The fields of `analyze` that the column `compare_with` may name. The first is the default.
_ESTIMATES = ("allocation_bytes", "min_allocation_bytes")
#: Explaining is slow, so any more invalid rows get only a general message.
_MAX_EXPLAINED_ROWS = 200


def estimated_bytes_on(gpu: str) -> str:
    """Name the column of one GPU's estimates."""
    return f"estimated_bytes_{gpu}"


class Measurements:
    """Collects the rows of a source that can be compared, and a problem for each of the others."""

    def __init__(self, devices: Sequence[Device], group_title: str | None) -> None:
        self._devices = devices
        self._group_title = group_title
        #: Each row has a name, a shape, any `GROUP`, `MEASURED_BYTES` and each GPU's estimate.
        self.tables: list[pa.Table] = []
        #: The rows that are invalid on any device.
        self.invalid: list[Problem] = []
        #: The rows whose `measured_bytes` or `compare_with` cannot be used.
        self.unreadable: list[Problem] = []

    def add_part(self, part: Rows) -> None:
        """Add the rows of one part."""
        descs = part.descs
        if len(descs) == 0:
            return
        measured = _measured_bytes(part)
        compare_with = _compare_with(part)
        choices = _estimate_choices(compare_with)

        table: dict[str, Column] = {columns.NAME: part.names}
        table |= {field: descs[field] for field in SHAPE}
        if self._group_title is not None:
            table[GROUP] = group_texts(self._group_title, part, descs, self._devices[0])
        table[MEASURED_BYTES] = measured.numbers
        is_sized = np.ones(len(descs), np.bool_)
        for device in self._devices:
            summary = analyze_leniently(descs, device, _ESTIMATES).summary
            estimates = np.where(choices == 0, summary[_ESTIMATES[0]], summary[_ESTIMATES[1]])
            table[estimated_bytes_on(device.gpu)] = estimates
            is_sized &= summary["valid"]

        is_comparable = is_sized & (measured.numbers > 0) & (choices >= 0)
        if is_comparable.any():
            self.tables.append(table_of(table).filter(is_comparable))
        bad_rows = np.flatnonzero(~is_comparable)
        bad_names = python_values(part.names.take(bad_rows))
        for row, name in zip(bad_rows.tolist(), bad_names, strict=True):
            if is_sized[row]:
                message = _why_unreadable(row, measured, compare_with)
                self.unreadable.append(Problem(name, message, kind="bad_row"))
            else:
                self.invalid.append(self._invalid_problem(name, descs[row]))

    def _invalid_problem(self, name: str, desc: Records) -> Problem:
        if len(self.invalid) >= _MAX_EXPLAINED_ROWS:
            return Problem(name, "the descriptor is invalid on any device", kind="bad_row")
        reasons = explained(desc, self._devices[0])
        return Problem(name, str(reasons), kind="bad_row", options=reasons.options)


def _column_like(part: Rows, title: str) -> AnyArray | None:
    """Find a column, whatever the case and punctuation of its title."""
    by_simple_title = {simplify(each): cells for each, cells in part.inputs.items()}
    return by_simple_title.get(simplify(title))


def _measured_bytes(part: Rows) -> ByteCounts:
    cells = _column_like(part, MEASURED_BYTES)
    if cells is None:
        others = ", ".join(part.inputs) if part.inputs else "none"
        raise ValueError(
            "there is no column measured_bytes; give a table that has one, with the size that a "
            f"driver gave each resource. The columns that are not fields are {others}"
        )
    return read_byte_counts(MEASURED_BYTES, cells)


def _compare_with(part: Rows) -> AnyArray:
    """Return the column `compare_with` as text, which is empty where it is blank or absent."""
    cells = _column_like(part, "compare_with")
    if cells is None:
        return pa.repeat("", len(part.descs))
    return as_text(cells).fill_null("")


def _estimate_choices(compare_with: AnyArray) -> Integers:
    """Return the position in `_ESTIMATES` that each cell means, or -1 if it means none."""
    position_of = {simplify(field): position for position, field in enumerate(_ESTIMATES)}
    position_of[""] = 0
    spellings = group_equal_values(compare_with)
    positions = [position_of.get(simplify(text), -1) for text in python_values(spellings.keys)]
    return np.array(positions).take(spellings.ids)


def _why_unreadable(row: int, measured: ByteCounts, compare_with: AnyArray) -> str:
    """Say which cell keeps a valid row from being compared."""
    if measured.numbers[row] < 0:
        return measured.reason(row)
    if measured.numbers[row] == 0:
        return "measured_bytes is 0, but must be above 0"
    return f"compare_with must be {' or '.join(_ESTIMATES)}, not {compare_with[row].as_py()}"
