"""The two columns in which a saved analysis records how each resource was counted.

`export` writes them, and `diff` checks them. If the two sides were counted in different ways, the
difference would look like a saving, and could hide real growth.

The record is in every row so that it survives whatever is done to a table: loading it into a
catalog or a dataframe, selecting rows, joining it to another, or analyzing it again.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..._inputs.api import enum_of, is_own_output, parse_integer, simplify
from ...arrow import name_column
from ..arrow_columns import AnyArray, as_text, text_array
from ..files.found import Rows
from ..files.globs import folded
from ..files.textures import ASSUMED
from ..messages import InputError
from ..words import printable, quoted
from .assumptions import Assumption
from .columns import Integers, Mask
from .name_globs import matches_glob

#: Raise this whenever a change gives the same files other descriptors, or counts other files.
COUNTING_RULES = 1
#: The rules of source images that were saved before there was a record, in version 0.3.0 or older.
_UNRECORDED_RULES = 0

RULES_COLUMN = "counting_rules"
#: A cell is a JSON list such as `["*.png:format=BC7_UNORM"]`, or is blank.
ASSUMPTIONS_COLUMN = "counting_assumptions"

_MOST_ASSUMPTIONS_SHOWN = 5


class _DistinctCells(NamedTuple):
    """A column that has few different cells."""

    texts: list[str]
    #: For each row, an index into `texts`.
    indices: Integers


def record_columns(
    part: Rows, assumptions: Sequence[Assumption], folders: Sequence[str]
) -> dict[str, AnyArray]:
    """Return the record of some rows. Those of a saved analysis keep the record that they had."""
    cells = _distinct_cells(part, ASSUMPTIONS_COLUMN)
    for assumption in assumptions:
        matches = matches_glob(assumption.glob, folders, part.names, part.other_names)
        cells = _with_assumption(cells, assumption, matches)
    return {
        RULES_COLUMN: pa.array(_rules_of(part), pa.int64()),
        ASSUMPTIONS_COLUMN: text_array(cells.texts).take(cells.indices),
    }


def refuse_other_counting(
    paths: Sequence[str], assumptions: Sequence[Assumption], part: Rows
) -> None:
    """Raise ValueError if rows were saved under other rules, or with an assumption not given here.

    `paths` are those of the rows' source, for the message.
    """
    baseline = printable(", ".join(paths)) if paths else "the baseline"
    rules = _rules_of(part)
    other_rules = rules[rules != COUNTING_RULES]
    if len(other_rules):
        cause = "has other counting rules than this version of d3dfootprint"
        if other_rules[0] == _UNRECORDED_RULES:
            cause = "has source images, which were counted by an earlier version's rules"
        raise ValueError(
            f"{baseline} {cause}, so it could hide growth; write it again with analyze, "
            "from the content that it describes"
        )

    lacking = _lacking_assumptions(part, assumptions)
    if lacking:
        shown = ", ".join(quoted(printable(text)) for text in lacking[:_MOST_ASSUMPTIONS_SHOWN])
        if len(lacking) > _MOST_ASSUMPTIONS_SHOWN:
            shown += f" and {len(lacking) - _MOST_ASSUMPTIONS_SHOWN} more"
        raise InputError(
            f"{baseline} was written with assumptions that this run lacks, so it could hide "
            f"growth; write it again without them, or assume the same here: {shown}",
            ("assume",),
        )


def _rules_of(part: Rows) -> Integers:
    """Return the version of the rules that each row was counted by."""
    rules = np.full(len(part.descs), COUNTING_RULES, np.int64)
    # Only the counting of source images changed before there was a record.
    rules[_is_saved(part) & part.has_pixels(ASSUMED)] = _UNRECORDED_RULES

    recorded = _distinct_cells(part, RULES_COLUMN)
    has_record = np.array([bool(text) for text in recorded.texts], np.bool_)
    versions = np.array([_parse_rules(text) for text in recorded.texts], np.int64)
    return np.where(has_record[recorded.indices], versions[recorded.indices], rules)


def _parse_rules(text: str) -> int:
    version = parse_integer(text)
    if version is None or not 0 <= version < 2**31:
        return -1
    return version


def _is_saved(part: Rows) -> Mask:
    """Say which rows `analyze` wrote. A catalog may also have rows straight from files."""
    is_saved = np.zeros(len(part.descs), np.bool_)
    if "pixels" in part.columns and is_own_output(part.columns):
        for title in part.columns.keys() - part.inputs.keys():
            is_saved |= np.asarray(part.columns[title].is_valid(), np.bool_)
    return is_saved


def _lacking_assumptions(part: Rows, assumptions: Sequence[Assumption]) -> list[str]:
    """Return what the rows record, but is not among `assumptions`."""
    given: set[str] = set()
    for assumption in assumptions:
        given.update(map(folded, _texts_of(assumption)))
    recorded: set[str] = set()
    for cell in _distinct_cells(part, ASSUMPTIONS_COLUMN).texts:
        recorded.update(_parse_cell(cell))
    return sorted(text for text in recorded if folded(text) not in given)


def _texts_of(assumption: Assumption) -> list[str]:
    """Write an assumption a field at a time, in one spelling, so that equal ones compare equal."""
    texts = []
    for field, value in assumption.values.items():
        enum = None if field == "max_size" else enum_of(field)
        spelling = value if enum is None else name_column(enum, np.array([value]))[0].as_py()
        texts.append(f"{assumption.glob}:{field}={spelling}")
    return texts


def _with_assumption(
    cells: _DistinctCells, assumption: Assumption, matches: Mask
) -> _DistinctCells:
    """Add an assumption to the cells of the rows that it matches."""
    added = _texts_of(assumption)
    texts = list(cells.texts)
    changed_indices, new_indices = np.unique(cells.indices[matches], return_inverse=True)
    for index in changed_indices.tolist():
        earlier = [text for text in _parse_cell(cells.texts[index]) if text not in added]
        texts.append(json.dumps(earlier + added))

    indices = cells.indices.copy()
    indices[matches] = len(cells.texts) + new_indices
    return _DistinctCells(texts, indices)


def _parse_cell(cell: str) -> list[str]:
    """Return a cell's assumptions. A damaged cell counts as one, which no run will have."""
    if not cell:
        return []
    try:
        parsed = json.loads(cell)
    except (ValueError, RecursionError):
        return [cell]
    if not isinstance(parsed, list):
        return [cell]
    return [str(item) for item in parsed]


def _distinct_cells(part: Rows, title: str) -> _DistinctCells:
    """Return a column as text. If there is no such column, every cell is blank."""
    # A spreadsheet's user may have respelled the title, as "Counting Rules".
    spellings = [each for each in part.columns if simplify(each) == simplify(title)]
    if not spellings:
        return _DistinctCells([""], np.zeros(len(part.descs), np.int64))
    encoded = as_text(part.columns[spellings[-1]]).fill_null("").dictionary_encode()
    texts = [str(text).strip() for text in encoded.dictionary.to_pylist()]
    return _DistinctCells(texts, np.asarray(encoded.indices, np.int64))
