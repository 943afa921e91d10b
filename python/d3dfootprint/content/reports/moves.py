"""Pairs each removed resource with the added one that is the same, but moved or renamed."""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import AnyArray, ArrowColumn, as_text
from ..described import SHAPE, joined
from . import columns
from .columns import Columns, Integers, Mask
from .matching import Match, Side
from .queries import row_codes, table_of, value_codes
from .sizing import SizedPart

_DESCRIPTOR_COLUMNS = (*SHAPE, columns.MIP_LEVELS, *columns.RARE_FIELDS)


class Moves(NamedTuple):
    """The ids of each moved resource's old and new name, in the order of the old ids."""

    old_ids: Integers
    new_ids: Integers


class _Candidates(NamedTuple):
    """The removed resources, and after them the added ones. Equal values have equal codes."""

    is_removed: Mask
    descriptor_codes: Integers
    #: Of the innermost folder's name only.
    folder_codes: Integers
    file_name_codes: Integers
    #: 0 where it is unknown.
    file_bytes: Integers


class _Pairs(NamedTuple):
    """Positions among the candidates."""

    removed: Integers
    added: Integers


def move_columns(part: SizedPart) -> Columns:
    """Return the extra columns that `find_moves` compares. One that is all 0 is left out."""
    extra = {field: part.descs[field] for field in columns.RARE_FIELDS}
    if columns.FILE_BYTES in part.stored.columns:
        extra[columns.FILE_BYTES] = _whole_numbers(part.stored.columns[columns.FILE_BYTES])
    return {name: cells.astype(np.int64) for name, cells in extra.items() if cells.any()}


def _whole_numbers(cells: AnyArray) -> Integers:
    """Read numbers that a baseline may hold as text. Any other cell gives 0."""
    texts = as_text(cells)
    is_number = pc.match_substring_regex(texts, r"^\d{1,18}$")
    return _nulls_as_zeros(pc.if_else(is_number, texts, None).cast(pa.int64()))


def _nulls_as_zeros(numbers: ArrowColumn) -> Integers:
    return np.asarray(pc.fill_null(numbers, pa.scalar(0, numbers.type)))


def find_moves(match: Match) -> Moves:
    """Find the moves. Only a name with exactly one resource can be part of one."""
    old_counts = match.old.count_by_name
    new_counts = match.new.count_by_name
    removed_ids = np.flatnonzero((old_counts == 1) & (new_counts == 0) & ~match.may_be_unsized)
    added_ids = np.flatnonzero((old_counts == 0) & (new_counts == 1))
    if len(removed_ids) == 0 or len(added_ids) == 0:
        return Moves(removed_ids[:0], added_ids[:0])

    pairs = _pair_candidates(_candidates(match, removed_ids, added_ids))
    ids = np.concatenate([removed_ids, added_ids])
    order = np.argsort(pairs.removed)
    return Moves(ids[pairs.removed[order]], ids[pairs.added[order]])


def moves_table(match: Match, moves: Moves) -> pa.Table:
    """Return a `MoveJson` row for each move."""
    old_names = match.names.take(moves.old_ids)
    new_names = match.names.take(moves.new_ids)
    return table_of({"old_name": old_names, "name": new_names})


def _candidates(match: Match, removed_ids: Integers, added_ids: Integers) -> _Candidates:
    rows = pa.concat_tables(
        [_compared_rows(match.old, removed_ids), _compared_rows(match.new, added_ids)],
        promote_options="default",
    )
    numbers = {column: _nulls_as_zeros(rows[column]) for column in rows.column_names}
    file_bytes = numbers.pop(columns.FILE_BYTES, np.zeros(len(rows), np.int64))

    # With two slashes before it, every name splits into three: the rest, a folder and a file.
    names = joined("//", match.names.take(np.concatenate([removed_ids, added_ids])))
    steps = pc.split_pattern(cast("pa.StringArray", names), "/", max_splits=2, reverse=True)
    return _Candidates(
        is_removed=np.arange(len(rows)) < len(removed_ids),
        descriptor_codes=row_codes(list(numbers.values())),
        folder_codes=value_codes(pc.list_element(steps, 1)),
        file_name_codes=value_codes(pc.list_element(steps, 2)),
        file_bytes=file_bytes,
    )


def _compared_rows(side: Side, ids: Integers) -> pa.Table:
    """Return the descriptor and the file's length for each of some names."""
    rows = side.inventory.rows
    wanted = (*_DESCRIPTOR_COLUMNS, columns.FILE_BYTES)
    present = [column for column in wanted if column in rows.column_names]
    return rows.select(present).take(side.row_by_name[ids])


def _pair_candidates(candidates: _Candidates) -> _Pairs:
    """Pair candidates that have the same descriptor, using the best evidence first."""
    is_unpaired = np.ones(len(candidates.is_removed), np.bool_)

    def pair_by(evidence: list[Integers], is_eligible: Mask, *, must_be_unique: bool) -> _Pairs:
        """Pair the eligible candidates whose evidence is equal, and mark them as paired."""
        positions = np.flatnonzero(is_eligible)
        compared = [candidates.descriptor_codes, *evidence]
        keys = row_codes([values[positions] for values in compared])
        found = _pair_equal_keys(keys, candidates.is_removed[positions], must_be_unique)
        pairs = _Pairs(positions[found.removed], positions[found.added])
        is_unpaired[pairs.removed] = False
        is_unpaired[pairs.added] = False
        return pairs

    # Many folders may each have an `albedo.dds`, so first try the folder's name too.
    folder_and_file = [candidates.folder_codes, candidates.file_name_codes]
    with_folder = pair_by(folder_and_file, is_unpaired, must_be_unique=False)
    moved = pair_by([candidates.file_name_codes], is_unpaired, must_be_unique=False)
    has_length = candidates.file_bytes != 0
    renamed = pair_by([candidates.file_bytes], is_unpaired & has_length, must_be_unique=True)
    return _Pairs(
        removed=np.concatenate([with_folder.removed, moved.removed, renamed.removed]),
        added=np.concatenate([with_folder.added, moved.added, renamed.added]),
    )


def _pair_equal_keys(keys: Integers, is_removed: Mask, must_be_unique: bool) -> _Pairs:
    """Pair the first removed and the first added entry with each key, then the second, and so on.

    With `must_be_unique`, a key that either side has twice pairs nothing.
    """
    removed = np.flatnonzero(is_removed)
    added = np.flatnonzero(~is_removed)
    if must_be_unique:
        removed = removed[_occurs_once(keys[removed])]
        added = added[_occurs_once(keys[added])]
    _, in_removed, in_added = np.intersect1d(
        _with_repeat_numbers(keys[removed]),
        _with_repeat_numbers(keys[added]),
        assume_unique=True,
        return_indices=True,
    )
    return _Pairs(removed[in_removed], added[in_added])


def _occurs_once(keys: Integers) -> Mask:
    return np.asarray(np.bincount(keys)[keys] == 1)


def _with_repeat_numbers(keys: Integers) -> Integers:
    """Make keys unique, by joining each with the number of equal keys that come before it."""
    order = np.argsort(keys, kind="stable")
    sorted_keys = keys[order]
    first_equal = np.searchsorted(sorted_keys, sorted_keys)
    repeat_numbers = np.empty_like(keys)
    repeat_numbers[order] = np.arange(len(keys)) - first_equal
    return (keys << 32) | repeat_numbers
