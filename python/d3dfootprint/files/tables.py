"""Turns a table's rows into descriptors, names, extra columns and problems."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._batch import Batch
from .._columns.descs import DescBinding
from .arrow_columns import as_text, text_array, to_arrow
from .catalog import Part, Problem, Tally, UnreadableError
from .options import ReadOptions
from .roles import assign_roles
from .rows import TableFile, TablePart
from .table_files import open_table
from .textures import retarget

MAX_LISTED_PROBLEMS = 100_000

_READ_ERRORS = (ValueError, OSError, RecursionError, pa.ArrowException)
_HOW_TO_ADD_A_COLUMN = (
    "; use columns={FIELD: COLUMN} to name its column, or values={FIELD: VALUE} to set it"
)
_DEFAULTS_WORTH_SAYING = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "UNKNOWN (ROW_MAJOR for a buffer)",
    "alignment": "0",
}


def read_table(files: Sequence[TableFile], row_prefix: str, options: ReadOptions) -> Iterator[Part]:
    """Read the files as one table. An unnamed row is called `row_prefix` + "row N"."""
    for file in files if len(files) > 1 else ():  # first show the caller every file's columns
        with contextlib.suppress(*_READ_ERRORS):
            head = _Converter(row_prefix, options).convert(file, next(open_table(file, options)))
            yield dataclasses.replace(Part.empty(), columns=head.columns)
    converter = _Converter(row_prefix, options)
    for file in files:
        yield from converter.read(file)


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
            for rows in open_table(file, self._options):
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
        columns, carried = assign_roles(rows.columns, options)
        name_title, _, name_cells = next((c for c in columns if c[1] == "name"), (None,) * 3)
        names, is_unnamed = self._names(name_cells, len(rows.numbers))
        binding = DescBinding(columns, options.values)
        descs, fits = Batch(binding, None, options.threads or None).copy()

        tally = self._malformed(file, rows, name_title)
        is_wanted = ~options.exclude.mask(names)
        tally.excluded += int((~is_wanted).sum())
        if binding.missing:  # one problem stands for all of these rows
            is_lacking = is_wanted & binding.missing.rows
            self._unlisted[binding.missing.reason + _HOW_TO_ADD_A_COLUMN] += int(is_lacking.sum())
            is_wanted &= ~is_lacking
        bad = np.flatnonzero(is_wanted & ~fits)
        tally.has_entries = bool(tally.problems or is_wanted.any())
        # A malformed row's name may be in the wrong column.
        tally.hides_names = bool(tally.problems or is_unnamed[bad].any())
        tally.used_values = binding.used_values if len(descs) else set()

        bad_count, room = tally.unreadable + len(bad), MAX_LISTED_PROBLEMS - self._listed_count
        if len(listed := bad[:room]):
            places = [f"{file.name}, row {number}, " for number in rows.numbers[listed].tolist()]
            messages = np.array(places, object) + binding.reasons(listed, with_titles=True)
            tally.problems += map(Problem, names.take(listed).to_pylist(), messages.tolist())
        del tally.problems[room:]
        self._listed_count += len(tally.problems)
        self._unlisted[""] += bad_count - tally.unreadable

        if not (is_kept := is_wanted & fits).all():
            descs, names = descs[is_kept], names.filter(is_kept)
            carried = {title: column.filter(is_kept) for title, column in carried.items()}
        tally.notes = _notes(binding) if len(descs) else []
        part = Part.of_table(names, descs, carried, tally)
        if part.stored_results and "pixels" in carried:
            is_transcoded = pc.equal(as_text(carried["pixels"]), "transcoded").fill_null(False)
            retarget(descs, np.asarray(is_transcoded), options.transcode_target)
        return part

    def _malformed(self, file: TableFile, rows: TablePart, name_title: Any) -> Tally:
        """Make a problem of each row that could not be split into cells, unless it is excluded."""
        tally = Tally()
        for number, reason, cells, row_count in rows.malformed:
            given = cells.get(name_title) or cells.get("name")
            if self._options.exclude.matches(name := given or f"{file.name} row {number}"):
                tally.excluded += row_count
            else:
                message = f"row {number}: {reason}" + (f", in {file.name}" if given else "")
                tally.problems.append(Problem(name, message, row_count))
        return tally

    def _names(self, cells: Any, count: int) -> tuple[Any, Any]:
        """Give each row's name, and mark the rows that had none and so were numbered."""
        first, self._row_count = self._row_count + 1, self._row_count + count
        given = pa.nulls(count, pa.string()) if cells is None else as_text(to_arrow(cells))
        is_unnamed = np.asarray(pc.equal(given, "").fill_null(True), np.bool_)
        if not is_unnamed.any():
            return given, is_unnamed
        start, numbers = text_array([f"{self._row_prefix}row "])[0], np.arange(first, first + count)
        numbered = pc.binary_join_element_wise(start, as_text(pa.array(numbers)), "")
        return numbered if cells is None else pc.if_else(is_unnamed, numbered, given), is_unnamed


def _notes(binding: DescBinding) -> list[str]:
    absent = [
        f"{name} {value}" for name, value in _DEFAULTS_WORTH_SAYING.items() if name not in binding
    ]
    notes = [f"fields with no column took their defaults: {', '.join(absent)}"] if absent else []
    return notes + [f"blank {name} cells took the default value" for name in binding.defaulted]
