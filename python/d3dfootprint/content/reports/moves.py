"""Pairs each removed resource with the added one that took its place, if there is one."""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import AnyArray, ArrowColumn, as_text, text_array
from ..described import SHAPE, joined
from ..files.kinds import PICTURE_SUFFIXES
from . import columns
from .columns import Columns, Integers
from .matching import Match, Side
from .pairing import pair_equal_keys
from .queries import group_by_folder, ranked, row_codes, table_of, value_codes
from .reasons import change_reasons
from .sizing import SizedPart

_DESCRIPTOR_COLUMNS = (*SHAPE, columns.MIP_LEVELS, *columns.RARE_FIELDS)


class NamePairs(NamedTuple):
    """The ids of some removed names, and of the added name that took the place of each."""

    old_ids: Integers
    new_ids: Integers


_NO_PAIRS = NamePairs(np.empty(0, np.int64), np.empty(0, np.int64))


class Moves(NamedTuple):
    """The pairs, by what they have in common. No name is in two of them."""

    #: The same descriptor and file name.
    moved: NamePairs = _NO_PAIRS
    #: The same path but for the extension, as with `rock.tga` and `rock.dds`.
    replaced: NamePairs = _NO_PAIRS
    #: The same descriptor and file length, which no other unpaired resource has.
    renamed: NamePairs = _NO_PAIRS
    #: The same descriptor and folder. That does not show which became which, so `Diff.moved`
    #: leaves these out.
    alike: NamePairs = _NO_PAIRS


def all_of(*kinds: NamePairs) -> NamePairs:
    """Join some kinds of pair, in the order of the old ids."""
    old_ids = np.concatenate([pairs.old_ids for pairs in kinds])
    new_ids = np.concatenate([pairs.new_ids for pairs in kinds])
    order = np.argsort(old_ids)
    return NamePairs(old_ids[order], new_ids[order])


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
    """Find the pairs, using the best evidence first. Each name must have exactly one resource."""
    old_counts = match.old.count_by_name
    new_counts = match.new.count_by_name
    removed_ids = np.flatnonzero((old_counts == 1) & (new_counts == 0) & ~match.may_be_unsized)
    added_ids = np.flatnonzero((old_counts == 0) & (new_counts == 1))
    if len(removed_ids) == 0 or len(added_ids) == 0:
        return Moves()

    candidates = _Candidates(match, removed_ids, added_ids)
    moved = candidates.pair_moved()
    replaced = candidates.pair_replaced()
    renamed = candidates.pair_renamed()
    alike = candidates.pair_alike()
    return Moves(moved, replaced, renamed, alike)


def moves_table(match: Match, pairs: NamePairs) -> pa.Table:
    """Return a `MoveJson` row for each pair."""
    old_names = match.names.take(pairs.old_ids)
    new_names = match.names.take(pairs.new_ids)
    return table_of({"old_name": old_names, "name": new_names})


def replacements_table(match: Match, replaced: NamePairs) -> pa.Table:
    """Return a `Replacement` row for each pair, with the largest change first."""
    gpu = match.new.inventory.sizing.device.gpu
    growth = match.growth_by_name(columns.budgeted_bytes_on(gpu))
    net_growth = growth[replaced.new_ids] + growth[replaced.old_ids]
    table = moves_table(match, replaced)
    table = table.append_column("reason", change_reasons(match, *replaced))
    table = table.append_column("measured_growth_bytes", pa.array(net_growth))
    return ranked(table, pa.array(np.abs(net_growth)))


class _Candidates:
    """The removed resources, and after them the added ones. Equal values have equal codes."""

    def __init__(self, match: Match, removed_ids: Integers, added_ids: Integers) -> None:
        self._ids = np.concatenate([removed_ids, added_ids])
        self._names = match.names.take(self._ids)
        self._is_removed = np.arange(len(self._ids)) < len(removed_ids)
        self._is_unpaired = np.ones(len(self._ids), np.bool_)

        rows = pa.concat_tables(
            [_compared_rows(match.old, removed_ids), _compared_rows(match.new, added_ids)],
            promote_options="default",
        )
        numbers = {column: _nulls_as_zeros(rows[column]) for column in rows.column_names}
        #: 0 where it is unknown.
        self._file_bytes = numbers.pop(columns.FILE_BYTES, np.zeros(len(rows), np.int64))
        self._descriptor_codes = row_codes(list(numbers.values()))

    def pair_moved(self) -> NamePairs:
        """Pair by descriptor and file name."""
        # With two slashes before it, every name splits into three: the rest, a folder and a file.
        steps = _split_from_end(joined("//", self._names), "/", 2)
        folder_codes = value_codes(pc.list_element(steps, 1))
        file_codes = row_codes([self._descriptor_codes, value_codes(pc.list_element(steps, 2))])

        # Many folders may each have an `albedo.dds`, so first try the folder's name too.
        with_folder = self._pair(self._unpaired(), row_codes([file_codes, folder_codes]))
        rest = self._unpaired()
        return all_of(with_folder, self._pair(rest, file_codes[rest]))

    def pair_replaced(self) -> NamePairs:
        """Pair the textures and images whose paths differ only in the extension."""
        positions = self._unpaired()
        # With a dot before it, every name splits into two.
        names = joined(".", self._names.take(positions))
        halves = _split_from_end(names, ".", 1)
        extensions = text_array([suffix.removeprefix(".") for suffix in PICTURE_SUFFIXES])
        is_picture = np.asarray(pc.is_in(pc.ascii_lower(pc.list_element(halves, 1)), extensions))
        stems = pc.list_element(halves, 0).filter(is_picture)
        return self._pair(positions[is_picture], value_codes(stems))

    def pair_renamed(self) -> NamePairs:
        """Pair by descriptor and file length, where that leaves no choice."""
        positions = np.flatnonzero(self._is_unpaired & (self._file_bytes != 0))
        keys = row_codes([self._descriptor_codes[positions], self._file_bytes[positions]])
        is_unique = np.bincount(keys)[keys] == 2  # one removed and one added, if they pair at all
        return self._pair(positions[is_unique], keys[is_unique])

    def pair_alike(self) -> NamePairs:
        """Pair by descriptor and folder, unless more were added, since any might be the new one."""
        positions = self._unpaired()
        folders = group_by_folder(pa.chunked_array([self._names.take(positions)]))
        keys = row_codes([self._descriptor_codes[positions], folders.ids])
        removed_counts = np.bincount(keys[self._is_removed[positions]], minlength=len(keys))
        added_counts = np.bincount(keys[~self._is_removed[positions]], minlength=len(keys))
        is_covered = added_counts[keys] <= removed_counts[keys]
        return self._pair(positions[is_covered], keys[is_covered])

    def _unpaired(self) -> Integers:
        return np.flatnonzero(self._is_unpaired)

    def _pair(self, positions: Integers, keys: Integers) -> NamePairs:
        """Pair those of some candidates whose keys are equal, and mark them as paired."""
        is_removed = self._is_removed[positions]
        pairs = pair_equal_keys(keys[is_removed], keys[~is_removed])
        removed = positions[is_removed][pairs.old]
        added = positions[~is_removed][pairs.new]
        self._is_unpaired[removed] = False
        self._is_unpaired[added] = False
        return NamePairs(self._ids[removed], self._ids[added])


def _compared_rows(side: Side, ids: Integers) -> pa.Table:
    """Return the descriptor and the file's length for each of some names."""
    rows = side.inventory.rows
    wanted = (*_DESCRIPTOR_COLUMNS, columns.FILE_BYTES)
    present = [column for column in wanted if column in rows.column_names]
    return rows.select(present).take(side.row_by_name[ids])


def _split_from_end(texts: ArrowColumn, separator: str, count: int) -> AnyArray:
    strings = cast("pa.StringArray", texts)
    return pc.split_pattern(strings, separator, max_splits=count, reverse=True)
