"""Turns some rows of a table into descriptors, names, extra columns and problems."""

from __future__ import annotations

import dataclasses
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...._inputs.api import TableDescs, is_own_output, read_descs
from ...arrow_columns import equals
from ..found import Note, Problem, Rows, Skipped, UnreadableError
from ..naming import RowNames
from ..options import ReadOptions
from ..textures import retarget
from . import baseline
from .raw_rows import MalformedRow, RawRows, RowMask
from .roles import HOW_TO_SUPPLY_A_FIELD, SUPPLYING_OPTIONS, assign_roles

# If one of these fields has no column, a note gives its default.
_NOTED_DEFAULTS = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "UNKNOWN (ROW_MAJOR for a buffer)",
    "alignment": "0",
}


class MissingColumn(NamedTuple):
    """Rows that need a field for which the table has no column."""

    row_count: int
    message: str
    options: tuple[str, ...] = SUPPLYING_OPTIONS


@dataclasses.dataclass
class ConvertedRows:
    """What became of each row of one part of a table."""

    #: The good rows.
    rows: Rows
    notes: list[Note]
    #: The bad rows that are listed one by one.
    problems: list[Problem]
    #: The bad rows that `exclude` matches.
    skipped: list[Skipped]
    missing_column: MissingColumn | None
    #: How many bad rows there are beyond all those.
    unlisted_row_count: int


def convert_rows(
    part: RawRows, file_name: str, row_names: RowNames, options: ReadOptions, most_listed: int
) -> ConvertedRows:
    """Convert a part of a table. At most `most_listed` rows with bad cells get a problem each.

    Raises UnreadableError if the part has no usable columns.
    """
    if not part.columns and part.malformed:
        first = part.malformed[0]
        message = f"the file has no usable row; row {first.number}: {first.reason}"
        raise UnreadableError(message, first.options)

    roles = assign_roles(part.columns, options)
    names, is_unnamed = row_names.of(roles.name_cells, len(part.numbers))
    table = read_descs(roles.columns, options.values, options.threads or None)
    problems = [_malformed_problem(row, roles.name_title, file_name) for row in part.malformed]

    # Each step below deals with some of the bad rows, and takes those out of this mask.
    is_bad = ~table.fits

    if is_own_output(roles.extra_columns):
        recorded = baseline.problems_in_rows(part.columns, names, np.flatnonzero(is_bad))
        problems += recorded.values()
        is_bad[list(recorded)] = False
        if "pixels" in roles.extra_columns:
            is_transcoded = equals(roles.extra_columns["pixels"], "transcoded")
            retarget(table.descs, is_transcoded, options.transcode_target)

    # Exclude bad rows now, as the steps after this one count rows and forget their names.
    skipped = []
    if is_bad.any():
        is_excluded = is_bad & options.exclude.mask(names)
        is_bad &= ~is_excluded
        if is_excluded.any():
            skipped.append(Skipped("excluded", int(is_excluded.sum())))

    missing_column = None
    if table.missing is not None:
        lacks_column = is_bad & table.missing.rows
        is_bad &= ~lacks_column
        if lacks_column.any():
            message = f"{table.missing.reason}; {HOW_TO_SUPPLY_A_FIELD}"
            if "mip_levels" in table.absent_fields:
                message += ", such as mips=0 for full chains"
            missing_column = MissingColumn(int(lacks_column.sum()), message)

    bad_rows = np.flatnonzero(is_bad)
    listed_rows = bad_rows[:most_listed]
    if len(listed_rows):
        messages = _bad_cell_messages(table, part, listed_rows, file_name)
        problems += _bad_row_problems(names.take(listed_rows), messages, is_unnamed[listed_rows])

    used_values = table.used_values if len(table.descs) else frozenset()
    all_rows = Rows(names, table.descs, roles.extra_columns, used_values)
    return ConvertedRows(
        rows=all_rows.where(table.fits),
        notes=_notes_on_defaults(table),
        problems=problems,
        skipped=skipped,
        missing_column=missing_column,
        unlisted_row_count=len(bad_rows) - len(listed_rows),
    )


def _malformed_problem(row: MalformedRow, name_title: str, file_name: str) -> Problem:
    """The row's cells may be in the wrong columns, so its name is only a guess."""
    name = row.guessed_cells.get(name_title)
    if not name:
        name = row.guessed_cells.get("name")
    message = f"row {row.number}: {row.reason}"
    if name:
        message += f", in {file_name}"
    else:
        name = f"{file_name} row {row.number}"
    return Problem(
        name, message, row.row_count, has_unknown_names=True, kind="bad_row", options=row.options
    )


def _bad_cell_messages(
    table: TableDescs, part: RawRows, rows: npt.NDArray[np.intp], file_name: str
) -> list[str]:
    """Say where each of these rows is, and what is wrong with it."""
    numbers = part.numbers[rows].tolist()
    reasons = table.reasons(rows).tolist()
    return [
        f"{file_name}, row {number}, {reason}"
        for number, reason in zip(numbers, reasons, strict=True)
    ]


def _bad_row_problems(
    names: pa.StringArray, messages: list[str], is_unnamed: RowMask
) -> list[Problem]:
    """Make a problem for each row. One that had no name of its own has an unknown name."""
    rows = zip(names.to_pylist(), messages, is_unnamed.tolist(), strict=True)
    # There can be very many, and keywords would make each call slower.
    return [
        Problem(name or "", message, 1, has_no_name, "bad_row")
        for name, message, has_no_name in rows
    ]


def _notes_on_defaults(table: TableDescs) -> list[Note]:
    """Say which defaults the good rows took."""
    if not table.fits.any():
        return []
    notes = []
    defaults = [
        f"{field} {default}"
        for field, default in _NOTED_DEFAULTS.items()
        if field in table.absent_fields
    ]
    if defaults:
        notes.append(Note(f"fields with no column took their defaults: {', '.join(defaults)}"))
    for field in table.defaulted_fields:
        notes.append(Note(f"blank {field} cells took the default value"))
    return notes
