"""From a table's rows to descriptors, names, other columns and problems."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import urllib.parse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._batch import Batch
from .._columns.cells import Bools
from .._columns.descs import REQUIRED_ADVICE, DescBinding, field_of, is_own_output, match_descs
from .._columns.schema import Column
from .._columns.tables import NamedColumns, simplify
from ..dtypes import SUMMARY, field_names, has_summary
from .arrow_columns import as_text, text_array, to_arrow
from .binary_tables import read_dump, read_npy, read_parquet
from .catalog import Part, Problem, Tally, UnreadableError
from .delimited import read_delimited
from .json_tables import read_json, read_json_lines
from .kinds import PARQUET_SUFFIXES
from .options import ReadOptions
from .rows import Malformed, Rows
from .textures import retarget

MAX_LISTED_PROBLEMS = 100_000
# Finding a spelling to suggest takes far longer than reading a row.
_PROBLEMS_WITH_SUGGESTIONS = 200

_TEXT_READERS = dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], read_delimited)
_TEXT_READERS |= {".json": read_json, ".jsonl": read_json_lines, ".ndjson": read_json_lines}
_READ_ERRORS = (ValueError, OSError, RecursionError, pa.ArrowException)
# These describe a resource further than its descriptor does.
_FIELDS_ALSO_CARRIED = ("is_cube", "faces")
_DEFAULTS_WORTH_SAYING = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "by dimension",
    "alignment": "0",
}


class TableFile(NamedTuple):
    name: str
    path: Path
    #: Its path within a folder of parts, where a step such as `team=ui` is a column.
    partition: str = ""


def read_table(files: Sequence[TableFile], row_prefix: str, options: ReadOptions) -> Iterator[Part]:
    """The files are the parts of one table. `row_prefix` starts the name of a row that has none."""
    for file in files[1:] and files:  # the columns of all come first
        with contextlib.suppress(*_READ_ERRORS):
            columns = (
                _Converter(row_prefix, options).convert(file, next(_open(file, options))).columns
            )
            yield dataclasses.replace(Part.empty(), columns=columns)
    converter = _Converter(row_prefix, options)
    for file in files:
        yield from converter.read(file)


def _open(file: TableFile, options: ReadOptions) -> Iterator[Rows]:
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


def _rows_of(path: Path, options: ReadOptions) -> Iterator[Rows]:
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
    if suffix in _TEXT_READERS:
        mapped = {simplify(title): role for role, title in options.columns.items()}

        @functools.lru_cache(maxsize=4096)
        def role_of(title: str) -> str | None:
            return (mapped and mapped.get(simplify(title))) or field_of(title)

        return _TEXT_READERS[suffix](path, options.encoding, role_of)
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(path, options.record)
    raise UnreadableError(
        "the extension is not that of a texture, an image or a table (.csv, .tsv, .parquet, .json, "
        ".jsonl or .npy); for a raw dump, name its record type, as in record='RESOURCE_DESC1'"
    )


class _Roles(NamedTuple):
    columns: list[Column]
    name: Column | None
    carried: dict[str, Any]


def _assign_roles(named: NamedColumns, options: ReadOptions) -> _Roles:
    """A column that the user chose for a field, or for the name, displaces the usual one."""
    matched, titles = match_descs(named), [title for title, _ in named]
    # In our own output, an earlier run has applied the choices.
    choices = {} if is_own_output(titles) else options.columns
    by_title = {simplify(column.title): column for column in reversed(matched)} if choices else {}
    chosen = []
    for role, title in choices.items():
        if (column := by_title.get(simplify(title))) is None:
            raise UnreadableError(
                f"there is no column {title!r}; there are {', '.join(titles[:30])}"
            )
        chosen.append(column._replace(field=role))
    name = next((column for column in chosen if column.field == "name"), None)
    columns, carried = [column for column in chosen if column is not name], dict[str, Any]()
    for position, column in enumerate(matched, 1):
        title, field, cells = column
        is_name, is_chosen = simplify(title) == "name", any(title == each.title for each in chosen)
        if is_name and name is None and not is_chosen:
            name = column
        elif not is_chosen:
            is_used = field is not None and field not in choices
            columns.append(column if is_used else column._replace(field=None))
            if not is_used or field in _FIELDS_ALSO_CARRIED:
                key = f"input_{title}" if is_name or (field and not is_used) else title
                key = key or f"column_{position}"
                carried[f"{key}_{position}" if key in carried else key] = to_arrow(cells)
    widths = [simplify(column.title) for column in columns if column.field == "width"]
    if len(set(widths)) < len(widths) and list(map(simplify, titles)).count("name") > 1:
        raise UnreadableError("it has two tables side by side; put one under the other")
    if not any(column.field for column in columns):
        raise UnreadableError(
            "no column is a descriptor's field, such as width; "
            f"the columns are {', '.join(titles[:30])}"
        )
    return _Roles(columns, name, carried)


class _Converter:
    """Converts a table's rows, run after run, and accounts for each of them."""

    def __init__(self, row_prefix: str, options: ReadOptions) -> None:
        self._row_prefix, self._options = row_prefix, options
        self._row_count = self._listed_count = 0
        #: The rows that have no problem of their own, by the message that stands for them.
        self._unlisted = dict[str, int]()

    def read(self, file: TableFile) -> Iterator[Part]:
        done_count = file_row_count = 0
        problems = []
        try:
            for rows in _open(file, self._options):
                file_row_count = rows.file_row_count
                yield self.convert(file, rows)
                done_count += len(rows.numbers) + sum(each.row_count for each in rows.malformed)
        except _READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or str(error)
            cause = f"reading stopped after {done_count} rows: {cause}" if done_count else cause
            problems.append(Problem(file.name, cause, max(1, file_row_count - done_count)))
        problems[:0] = [
            Problem(file.name, message or f"{count} more rows are bad", count)
            for message, count in self._unlisted.items()
        ]
        self._unlisted.clear()
        if problems:
            yield Part.unreadable(problems)

    def convert(self, file: TableFile, rows: Rows) -> Part:
        if not rows.columns and rows.malformed:
            reason = f"the file has no record; row {rows.malformed[0].number}: "
            raise UnreadableError(reason + rows.malformed[0].reason)
        roles, options = _assign_roles(rows.columns, self._options), self._options
        binding = DescBinding(roles.columns, options.values)
        descs, fits = Batch(binding, None, options.threads or None).copy()
        names, is_unnamed = self._names(roles.name, len(rows.numbers))
        tally = Tally(used_values=binding.used_values if len(descs) else set())

        is_wanted = np.ones(len(names), np.bool_)
        if options.exclude:
            is_wanted = ~options.exclude.mask(names)
            tally.excluded = int((~is_wanted).sum())
        if binding.missing:
            is_lacking = is_wanted & np.logical_or.reduce(list(binding.missing.values()))
            advice = "; map one with columns={FIELD: COLUMN}, or give it values={FIELD: VALUE}"
            self._count_unlisted(
                binding.missing_columns(REQUIRED_ADVICE) + advice, is_lacking.sum()
            )
            is_wanted &= ~is_lacking
        tally.has_entries = bool(is_wanted.any())
        for each in rows.malformed:
            self._add_malformed(tally, file, each, roles.name)
        is_bad = is_wanted & ~fits
        tally.hides_names |= bool((is_bad & is_unnamed).any())
        self._add_bad_rows(tally, file, rows, binding, names, np.flatnonzero(is_bad))

        is_kept, carried = is_wanted & fits, roles.carried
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
        """Each row's name, and which rows have only a number for one."""
        first, self._row_count = self._row_count + 1, self._row_count + count
        given = as_text(to_arrow(column.cells)) if column else pa.nulls(count, pa.string())
        is_unnamed = np.asarray(pc.equal(given, "").fill_null(True), np.bool_)
        if not is_unnamed.any():
            return given, is_unnamed
        start, numbers = text_array([f"{self._row_prefix}row "])[0], np.arange(first, first + count)
        numbered = pc.binary_join_element_wise(start, as_text(pa.array(numbers)), "")
        return pc.if_else(is_unnamed, numbered, given) if column else numbered, is_unnamed

    def _count_unlisted(self, message: str, count: Any) -> None:
        if count:
            self._unlisted[message] = self._unlisted.get(message, 0) + int(count)

    def _add_malformed(
        self, tally: Tally, file: TableFile, row: Malformed, name_column: Column | None
    ) -> None:
        given = row.cells.get(name_column.title) if name_column else None
        name = given or f"{file.name} row {row.number}"
        if self._options.exclude.matches(name):
            tally.excluded += row.row_count
            return
        tally.has_entries = tally.hides_names = True  # its cells may be in the wrong columns
        if self._listed_count >= MAX_LISTED_PROBLEMS:
            self._count_unlisted("", row.row_count)
            return
        self._listed_count += 1
        message = f"row {row.number}: {row.reason}" + (f", in {file.name}" if given else "")
        tally.problems.append(Problem(name, message, row.row_count))

    def _add_bad_rows(
        self, tally: Tally, file: TableFile, rows: Rows, binding: DescBinding, names: Any, bad: Any
    ) -> None:
        listed = bad[: max(0, MAX_LISTED_PROBLEMS - self._listed_count)]
        self._count_unlisted("", len(bad) - len(listed))
        for row, name in zip(listed.tolist(), names.take(listed).to_pylist(), strict=True):
            suggest = self._listed_count < _PROBLEMS_WITH_SUGGESTIONS
            cause = "; ".join(binding.problems(row, with_titles=True, suggest=suggest))
            tally.problems.append(Problem(name, f"{file.name}, row {rows.numbers[row]}, {cause}"))
            self._listed_count += 1


def _notes(binding: DescBinding) -> list[str]:
    absent = [
        f"{name} {value}" for name, value in _DEFAULTS_WORTH_SAYING.items() if name not in binding
    ]
    notes = [f"fields with no column took their defaults: {', '.join(absent)}"] if absent else []
    return notes + [f"blank cells of {name} took its default" for name in binding.defaulted]
