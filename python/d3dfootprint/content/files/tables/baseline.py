"""Records problems in the output of `analyze`, so that its rows are never taken for everything.

Parquet lists them in its metadata. Every other format has a row for each, whose dimension is
UNREADABLE. That row's format is the cause, and its width is how many files or rows it covers.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ...._inputs.api import NamedColumns, parse_integer
from ...arrow_columns import AnyArray, as_text, nulls, text_array, to_arrow
from ..found import Problem
from .arrow_io import open_arrow_file
from .table_file import TableFile

_METADATA_KEY = b"d3dfootprint.unreadable"
_PROBLEM_DIMENSION = "UNREADABLE"
# The column `flags` stores `Problem.has_unknown_names`. Users have files with these spellings.
_UNKNOWN_NAMES_FLAGS = "HIDES_NAMES"
_KNOWN_NAME_FLAGS = "NONE"


class _StoredProblems(TypedDict, total=False):
    """The JSON in a Parquet file's metadata. Its keys are fixed, as users have such files."""

    #: Each problem's name, message and count.
    problems: list[tuple[str, str, int]]
    #: The indices of the problems that have unknown names. Version 0.2.0 lacks this.
    hiding: list[int]
    #: Whether there is any such problem.
    hides_names: bool


def as_metadata(problems: Sequence[Problem], schema: pa.Schema) -> pa.Table:
    """Return a table with no rows, whose metadata records the problems."""
    table = schema.empty_table()
    if not problems:
        return table.replace_schema_metadata(None)
    unknown_name_indices = [
        index for index, problem in enumerate(problems) if problem.has_unknown_names
    ]
    stored = _StoredProblems(
        problems=[(problem.name, problem.message, problem.count) for problem in problems],
        hides_names=bool(unknown_name_indices),
        hiding=unknown_name_indices,
    )
    return table.replace_schema_metadata({_METADATA_KEY: json.dumps(stored).encode()})


def problems_in_metadata(file: TableFile) -> list[Problem]:
    """Return the problems that `as_metadata` recorded in a Parquet file."""
    import pyarrow.parquet

    with open_arrow_file(file.path) as opened:
        metadata = pyarrow.parquet.read_metadata(opened).metadata or {}
    text = metadata.get(_METADATA_KEY)
    if not text:
        return []
    try:
        return _restored(json.loads(text))
    except (ValueError, TypeError, KeyError, OverflowError):
        message = "its list of unreadable resources is damaged"
        return [Problem(file.name, message, has_unknown_names=True)]


def _restored(stored: _StoredProblems) -> list[Problem]:
    problems = stored["problems"]
    if "hiding" in stored:
        unknown_name_indices = set(stored["hiding"])
    elif stored["hides_names"]:  # version 0.2.0 does not say which, so it may be any of them
        unknown_name_indices = set(range(len(problems)))
    else:
        unknown_name_indices = set()
    return [
        _recorded_problem(str(name), str(message), int(count), index in unknown_name_indices)
        for index, (name, message, count) in enumerate(problems)
    ]


def as_rows(problems: Sequence[Problem], schema: pa.Schema) -> pa.Table:
    """Return a row for each problem. Its other numbers are 0, as for an invalid resource."""
    texts = {
        "name": [problem.name for problem in problems],
        "dimension": [_PROBLEM_DIMENSION] * len(problems),
        "width": [str(problem.count) for problem in problems],
        "format": [problem.message for problem in problems],
        "layout": ["UNKNOWN"] * len(problems),  # a blank would get a note when it is loaded
        "flags": [_flags_of(problem) for problem in problems],
    }
    zeros = pa.array(np.zeros(len(problems), np.int8))
    columns: list[AnyArray] = []
    for field in schema:
        if field.name in texts:
            columns.append(text_array(texts[field.name]).cast(field.type))
        elif pa.types.is_integer(field.type) or pa.types.is_boolean(field.type):
            columns.append(zeros.cast(field.type))
        else:
            columns.append(nulls(len(problems), field.type))
    return pa.table(columns, schema=schema)


def _flags_of(problem: Problem) -> str:
    return _UNKNOWN_NAMES_FLAGS if problem.has_unknown_names else _KNOWN_NAME_FLAGS


def problems_in_rows(
    columns: NamedColumns, names: pa.StringArray, bad_rows: npt.NDArray[np.intp]
) -> dict[int, Problem]:
    """Find which of the bad rows `as_rows` wrote. Return their problems, by the row's index."""
    cells = dict(columns)
    if not len(bad_rows) or not cells.keys() >= {"dimension", "width", "format", "flags"}:
        return {}

    def texts_of(title: str) -> list[str | None]:
        return as_text(to_arrow(cells[title].take(bad_rows))).to_pylist()

    rows = zip(
        bad_rows.tolist(),
        names.take(bad_rows).to_pylist(),
        texts_of("dimension"),
        texts_of("width"),
        texts_of("format"),
        texts_of("flags"),
        strict=True,
    )
    problems = {}
    for index, name, dimension, width, message, flags in rows:
        if dimension == _PROBLEM_DIMENSION:
            count = parse_integer(width or "") or 1
            has_unknown_names = flags != _KNOWN_NAME_FLAGS
            problems[index] = _recorded_problem(name or "", message or "", count, has_unknown_names)
    return problems


def _recorded_problem(name: str, message: str, count: int, has_unknown_names: bool) -> Problem:
    return Problem(name, message, max(1, count), has_unknown_names, kind="recorded")
