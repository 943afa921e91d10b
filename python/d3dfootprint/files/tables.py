"""Turns a table's rows into descriptors, names, extra columns and problems."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import urllib.parse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._batch import Batch
from .._columns.binding import any_of
from .._columns.cells import Bools
from .._columns.descs import REQUIRED_ADVICE, DescBinding, match_descs
from .._columns.schema import Column
from .._columns.tables import NamedColumns, simplify
from ..dtypes import SUMMARY, field_names, has_summary, is_own_output
from .arrow_columns import as_text, text_array, to_arrow
from .binary_tables import read_dump, read_npy, read_parquet
from .catalog import Part, Problem, Tally, UnreadableError
from .delimited import read_delimited
from .json_tables import read_json
from .kinds import DELIMITED_SUFFIXES, JSON_SUFFIXES, PARQUET_SUFFIXES
from .options import ReadOptions
from .rows import TablePart
from .textures import retarget

MAX_LISTED_PROBLEMS = 100_000

_READ_ERRORS = (ValueError, OSError, RecursionError, pa.ArrowException)
_HOW_TO_ADD_A_COLUMN = (
    "; use columns={FIELD: COLUMN} to name its column, or values={FIELD: VALUE} to set it"
)
# A descriptor cannot record these, so they are kept as extra columns too.
_FIELDS_ALSO_CARRIED = ("is_cube", "faces")
_DEFAULTS_WORTH_SAYING = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "UNKNOWN (ROW_MAJOR for a buffer)",
    "alignment": "0",
}


class TableFile(NamedTuple):
    """One file of a table, and the name that messages call it."""

    name: str
    path: Path
    #: Its path within a partitioned table. A subfolder such as `team=ui` is a column.
    partition: str = ""


def read_table(files: Sequence[TableFile], row_prefix: str, options: ReadOptions) -> Iterator[Part]:
    """Read the files as one table. An unnamed row is called `row_prefix` + "row N"."""
    for file in files if len(files) > 1 else ():  # first show the caller every file's columns
        with contextlib.suppress(*_READ_ERRORS):
            columns = (
                _Converter(row_prefix, options).convert(file, next(_open(file, options))).columns
            )
            yield dataclasses.replace(Part.empty(), columns=columns)
    converter = _Converter(row_prefix, options)
    for file in files:
        yield from converter.read(file)


def _open(file: TableFile, options: ReadOptions) -> Iterator[TablePart]:
    steps = [step.partition("=") for step in file.partition.split("/")[:-1] if "=" in step]
    partition = {
        urllib.parse.unquote(title): urllib.parse.unquote(value) for title, _, value in steps
    }
    for rows in _rows_of(file.path, options):
        for title, value in partition.items():
            if title not in dict(rows.columns):
                cell = text_array([None if value == "__HIVE_DEFAULT_PARTITION__" else value])[0]
                rows.columns.append((title, pa.repeat(cell, len(rows.numbers))))
        yield rows


def _rows_of(path: Path, options: ReadOptions) -> Iterator[TablePart]:
    if not path.is_file():
        raise UnreadableError("this is a broken link, a pipe or a device; give a table as a file")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise UnreadableError("the file is empty")
    if start.startswith(b"version https://git-lfs"):
        raise UnreadableError("this is a Git LFS pointer, not the table; run `git lfs pull`")
    suffix = path.suffix.lower()
    if suffix in PARQUET_SUFFIXES:
        return read_parquet(path)
    if suffix == ".npy":
        return read_npy(path)
    if suffix in DELIMITED_SUFFIXES:
        return read_delimited(path, options)
    if suffix in JSON_SUFFIXES:
        return read_json(path, options)
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(path, options.record)
    raise UnreadableError(
        "the extension is not that of a texture, an image or a table (.csv, .tsv, .parquet, .json, "
        ".jsonl or .npy); for a raw dump, name its record type, as in record='RESOURCE_DESC1'"
    )


def _assign_roles(named: NamedColumns, options: ReadOptions) -> tuple[list[Column], dict[str, Any]]:
    """Pair each column with its field or with "name". Also give the extra columns to keep.

    A column that the user chose for a field replaces the one that would usually be used.
    """
    matched, titles = match_descs(named), [title for title, _ in named]
    simple = [simplify(column.title) for column in matched]
    # The run that wrote our own output has already applied the user's choices.
    choices = {} if is_own_output(titles) else options.columns
    listed = ", ".join(titles[:30])
    for title in choices.values():
        if simplify(title) not in simple:
            raise UnreadableError(f"there is no column {title!r}; the columns are {listed}")
    columns, carried, taken = [], dict[str, Any](), set(choices)
    for at, (title, field, cells) in enumerate(matched):
        if chosen := [role for role, each in choices.items() if simplify(each) == simple[at]]:
            columns += [Column(title, role, cells) for role in chosen]
            continue
        usual = "name" if simple[at] == "name" else field
        role = None if usual in taken else usual
        taken |= {"name"} & {role}
        columns.append(Column(title, role, cells))
        if role is None or role in _FIELDS_ALSO_CARRIED:
            key = (title if role == usual else f"input_{title}") or f"column_{at + 1}"
            carried[f"{key}_{at + 1}" if key in carried else key] = to_arrow(cells)
    widths = [simplify(column.title) for column in columns if column.field == "width"]
    if len(set(widths)) < len(widths) and simple.count("name") > 1:
        raise UnreadableError("it has two tables side by side; put one under the other")
    if all(column.field in (None, "name") for column in columns):
        raise UnreadableError(
            f"no column is named after a field, such as width; the columns are {listed}"
        )
    return columns, carried


class _Converter:
    """Converts a table part by part. Every row becomes a descriptor or is counted in a problem."""

    def __init__(self, row_prefix: str, options: ReadOptions) -> None:
        self._row_prefix, self._options = row_prefix, options
        self._row_count = self._listed_count = 0
        #: The bad rows that are not listed one by one, counted by their message.
        self._unlisted = collections.Counter[str]()

    def read(self, file: TableFile) -> Iterator[Part]:
        done_count = file_row_count = 0
        try:
            for rows in _open(file, self._options):
                file_row_count = rows.file_row_count
                yield self.convert(file, rows)
                done_count += len(rows.numbers) + sum(each.row_count for each in rows.malformed)
        except _READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or str(error)
            cause = f"reading stopped after {done_count} rows: {cause}" if done_count else cause
            self._unlisted[cause or repr(error)] += max(1, file_row_count - done_count)
        if unlisted := +self._unlisted:
            yield Part.unreadable(
                Problem(file.name, message or f"{count} more rows are bad", count)
                for message, count in unlisted.items()
            )
        self._unlisted.clear()

    def convert(self, file: TableFile, rows: TablePart) -> Part:
        if not rows.columns and rows.malformed:
            reason = f"the file has no usable row; row {rows.malformed[0].number}: "
            raise UnreadableError(reason + rows.malformed[0].reason)
        options = self._options
        columns, carried = _assign_roles(rows.columns, options)
        name_column = next((column for column in columns if column.field == "name"), None)
        binding = DescBinding(columns, options.values)
        descs, fits = Batch(binding, None, options.threads or None).copy()
        names, is_unnamed = self._names(name_column, len(rows.numbers))
        tally = Tally(used_values=binding.used_values if len(descs) else set())

        is_wanted = np.ones(len(names), np.bool_)
        if options.exclude:
            is_wanted = ~options.exclude.mask(names)
            tally.excluded = int((~is_wanted).sum())
        if binding.missing:
            is_lacking = is_wanted & any_of(binding.missing.values())
            message = binding.missing_columns(REQUIRED_ADVICE) + _HOW_TO_ADD_A_COLUMN
            self._unlisted[message] += int(is_lacking.sum())
            is_wanted &= ~is_lacking

        for number, reason, cells, row_count in rows.malformed:
            given = name_column and cells.get(name_column.title)
            name = given or f"{file.name} row {number}"
            if options.exclude.matches(name):
                tally.excluded += row_count
            else:
                message = f"row {number}: {reason}" + (f", in {file.name}" if given else "")
                tally.problems.append(Problem(name, message, row_count))
        bad = np.flatnonzero(is_wanted & ~fits)
        tally.has_entries = bool(tally.problems or is_wanted.any())
        # A malformed row's name may be in the wrong column.
        tally.hides_names = bool(tally.problems or is_unnamed[bad].any())
        bad_count, room = tally.unreadable + len(bad), MAX_LISTED_PROBLEMS - self._listed_count
        if len(listed := bad[:room]):
            places = [f"{file.name}, row {number}, " for number in rows.numbers[listed].tolist()]
            messages = np.array(places, object) + binding.reasons(listed, with_titles=True)
            tally.problems += map(Problem, names.take(listed).to_pylist(), messages.tolist())
        del tally.problems[room:]
        self._listed_count += len(tally.problems)
        self._unlisted[""] += bad_count - tally.unreadable

        is_kept = is_wanted & fits
        if not is_kept.all():
            descs, names = descs[is_kept], names.filter(is_kept)
            carried = {title: column.filter(is_kept) for title, column in carried.items()}
        if len(descs):
            tally.notes = _notes(binding)
        stored = {}
        if has_summary(carried):
            stored = {name: carried.pop(name) for name in field_names(SUMMARY) if name in carried}
            if "pixels" in carried:
                is_transcoded = pc.equal(as_text(carried["pixels"]), "transcoded").fill_null(False)
                retarget(descs, np.asarray(is_transcoded), options.transcode_target)
        return Part(names, descs, carried, tally, stored)

    def _names(self, column: Column | None, count: int) -> tuple[Any, Bools]:
        """Give each row's name, and mark the rows that had none and so were numbered."""
        first, self._row_count = self._row_count + 1, self._row_count + count
        given = as_text(to_arrow(column.cells)) if column else pa.nulls(count, pa.string())
        is_unnamed = np.asarray(pc.equal(given, "").fill_null(True), np.bool_)
        if not is_unnamed.any():
            return given, is_unnamed
        start, numbers = text_array([f"{self._row_prefix}row "])[0], np.arange(first, first + count)
        numbered = pc.binary_join_element_wise(start, as_text(pa.array(numbers)), "")
        return pc.if_else(is_unnamed, numbered, given) if column else numbered, is_unnamed


def _notes(binding: DescBinding) -> list[str]:
    absent = [
        f"{name} {value}" for name, value in _DEFAULTS_WORTH_SAYING.items() if name not in binding
    ]
    notes = [f"fields with no column took their defaults: {', '.join(absent)}"] if absent else []
    return notes + [f"blank {name} cells took the default value" for name in binding.defaulted]
