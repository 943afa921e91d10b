"""From a table's rows to descriptors, names, other columns and problems."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from .._batch import Batch
from .._cells import read_cells
from .._desc_columns import (
    FIELDS,
    AmbiguousRowsError,
    MissingFieldsError,
    desc_columns,
    field_of,
    fields_covered,
)
from .._table import simplify
from ..dtypes import Records
from .arrow_columns import as_text, text_array
from .binary_tables import read_dump, read_npy, read_parquet
from .catalog import Part, Problem, ReadOptions, UnreadableError
from .column_roles import FieldColumn, assign_roles
from .delimited import read_delimited
from .json_tables import read_json, read_json_lines
from .rows import Rows

MAX_LISTED_PROBLEMS = 100_000

_READERS = {
    ".parquet": read_parquet,
    ".pq": read_parquet,
    ".npy": read_npy,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
_DEFAULTS_WORTH_SAYING = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "by dimension",
    "alignment": "0",
}


def read_table(path: Path, prefix: str, options: ReadOptions) -> Iterator[Part]:
    """`prefix` starts the name of a row that has none."""
    if options.excludes(path.name):
        yield Part.empty(excluded=1)
        return
    table = _Table(path.name, prefix, options)
    try:
        for rows in _open(path, options):
            yield table.convert(rows)
        problems = table.unlisted_problems()
    except (ValueError, OSError, RecursionError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if isinstance(error, MissingFieldsError):
            cause += "; map one with --column FIELD=COLUMN, or give a value with --set FIELD=VALUE"
        if table.row_count:
            cause = f"reading stopped after {table.row_count} rows: {cause}"
        problems = [*table.unlisted_problems(), Problem(path.name, cause)]
    yield Part.empty(problems)


def _open(path: Path, options: ReadOptions) -> Iterator[Rows]:
    if not path.is_file():
        raise UnreadableError("this is a pipe or a device; save the table to a file first")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise UnreadableError("the file is empty")
    if start.startswith(b"version https://git-lfs"):
        raise UnreadableError("this is a Git LFS pointer, not the table; run `git lfs pull`")
    suffix = path.suffix.lower()
    if suffix in _READERS:
        return _READERS[suffix](path)
    if suffix in (".csv", ".tsv", ".tab", ".txt"):
        mapped = set(map(simplify, options.columns.values()))
        return read_delimited(path, lambda name: bool(field_of(name)) or simplify(name) in mapped)
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(path, options.record)
    raise UnreadableError(
        "the extension is none of .dds, .ktx2, .csv, .tsv, .parquet, .json, .jsonl and .npy; "
        "for a raw dump, name its record type (--record RESOURCE_DESC1)"
    )


class _Table:
    """Converts one file's rows, run after run."""

    def __init__(self, file_name: str, prefix: str, options: ReadOptions) -> None:
        self._file_name, self._prefix, self._options = file_name, prefix, options
        self._problem_count = 0
        self.row_count = 0

    def convert(self, rows: Rows) -> Part:
        roles = assign_roles(rows.columns, self._options)
        fields, others = roles.fields, roles.others
        names = self._names(roles.names, len(rows.numbers))
        constants = {
            key: each for key, each in self._options.values.items() if key not in roles.present
        }
        is_wanted = np.ones(len(names), np.bool_)
        if self._options.exclude:
            is_wanted = ~np.array(list(map(self._options.excludes, names.to_pylist())), np.bool_)
        descs, is_good, ambiguities = _convert_cells(fields, constants, is_wanted)

        problems = [
            Problem(self._file_name, f"row {number}: {reason}")
            for number, reason in rows.malformed[: self._room_for(len(rows.malformed))]
        ]
        bad_rows = np.flatnonzero(is_wanted & ~is_good)
        if len(listed := bad_rows[: self._room_for(len(bad_rows))].tolist()):
            cells = [(title, read_cells(FIELDS[field], column)) for field, title, column in fields]
            for row in listed:
                causes = [
                    f"column {title!r}: {why}" for title, c in cells if (why := c.problem(row))
                ]
                cause = "; ".join(causes) or ambiguities.get(row, "a number is too large")
                where = f"{self._file_name}, row {rows.numbers[row]}"
                problems.append(Problem(names[row].as_py(), f"{where}, {cause}"))

        self.row_count += len(names)
        notes = _defaults_note(roles.present | fields_covered(constants))
        if not is_good.all():
            names = names.filter(is_good)
            others = {title: column.filter(is_good) for title, column in others.items()}
        has_entries, excluded = bool(is_wanted.any() or rows.malformed), int((~is_wanted).sum())
        return Part(names, descs, others, problems, notes, has_entries, excluded)

    def unlisted_problems(self) -> list[Problem]:
        count = self._problem_count - MAX_LISTED_PROBLEMS
        return [Problem(self._file_name, f"{count} more rows are bad", count)] if count > 0 else []

    def _room_for(self, count: int) -> int:
        room = max(0, MAX_LISTED_PROBLEMS - self._problem_count)
        self._problem_count += count
        return room

    def _names(self, given: Any, count: int) -> Any:
        if given is not None:
            given = given.fill_null("")
            if count == 0 or pc.min(pc.binary_length(given)).as_py():
                return given
        numbers = pa.array(np.arange(self.row_count + 1, self.row_count + 1 + count))
        start = text_array([f"{self._prefix}row "])[0]
        numbered = pc.binary_join_element_wise(start, as_text(numbers), "")
        return numbered if given is None else pc.if_else(pc.equal(given, ""), numbered, given)


def _convert_cells(
    fields: list[FieldColumn], constants: dict[str, int], is_wanted: npt.NDArray[np.bool_]
) -> tuple[Records, npt.NDArray[np.bool_], dict[int, str]]:
    """The good rows' descriptors, which rows those are, and the reason for each ambiguous row."""
    is_good, ambiguities = is_wanted.copy(), dict[int, str]()
    while True:
        rows = np.flatnonzero(is_good)
        named: list[tuple[str, Any]] = [
            (
                title if field_of(title) == field else field,
                cells if is_good.all() else cells.take(rows),
            )
            for field, title, cells in fields
        ]
        try:
            descs, fits = Batch(desc_columns(named + list(constants.items())), None, None).copy()
        except AmbiguousRowsError as error:
            is_good[rows[error.rows]] = False
            ambiguities |= dict.fromkeys(rows[error.rows].tolist(), error.reason)
        else:
            is_good[rows[~fits]] = False
            return descs if fits.all() else descs[fits], is_good, ambiguities


def _defaults_note(present: set[str]) -> list[str]:
    taken = [
        f"{field} {value}"
        for field, value in _DEFAULTS_WORTH_SAYING.items()
        if field not in present
    ]
    return [f"fields with no column took their defaults: {', '.join(taken)}"] if taken else []
