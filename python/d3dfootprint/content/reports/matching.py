"""Matches the two sides of a diff by name.

Every name on either side gets an id, which is its position in `Match.names`. An array "by name"
has an entry for each id, so the old and the new array can be compared entry by entry.
"""

from __future__ import annotations

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import AnyArray, text_bytes
from . import columns
from .columns import Integers, Mask
from .inventory import Inventory
from .queries import group_by, sum_by_id


@dataclasses.dataclass(frozen=True, eq=False)
class Side:
    """The old or the new inventory, with the id of each name in it."""

    inventory: Inventory
    #: How many names the two sides have between them.
    name_count: int
    #: The id of each row's name.
    row_ids: Integers
    #: The id of each problem's name.
    problem_ids: Integers

    def sum_by_name(self, column: str) -> Integers:
        """Add up a column for each name. It is 0 for a name that this side lacks."""
        return sum_by_id(self.row_ids, self.inventory.rows[column], self.name_count)

    @functools.cached_property
    def count_by_name(self) -> Integers:
        """How many sized resources have each name."""
        return self.sum_by_name(columns.IS_SIZED)

    @functools.cached_property
    def row_by_name(self) -> Integers:
        """One of the sized rows that have each name. It means nothing where there are none."""
        sized_rows = np.flatnonzero(self.inventory.rows[columns.IS_SIZED])
        row_by_name = np.zeros(self.name_count, np.int64)
        row_by_name[self.row_ids[sized_rows]] = sized_rows
        return row_by_name

    def matches_glob(self, glob: str) -> Mask:
        """Say, by name, whether this side has a row of that name which matches a glob."""
        matches = np.zeros(self.name_count, np.bool_)
        matches[self.row_ids[self.inventory.rows_matching(glob)]] = True
        return matches


class Match(NamedTuple):
    """Two inventories, side by side."""

    #: Each name that either side has, once.
    names: AnyArray
    old: Side
    new: Side
    #: By name, whether the new side may have a resource of that name that could not be sized.
    may_be_unsized: Mask

    def growth_by_name(self, column: str) -> Integers:
        """Return how much each name grew in a column of bytes.

        A name that seems to have shrunk, but may only have become impossible to size, gets 0.
        """
        growth = self.new.sum_by_name(column)
        growth -= self.old.sum_by_name(column)
        growth[self.may_be_unsized & (growth < 0)] = 0
        return growth

    def total_growth(self, column: str) -> int:
        """Add up `growth_by_name`."""
        return int(self.growth_by_name(column).sum())


def match_by_name(old: Inventory, new: Inventory) -> Match:
    """Give an id to each name of a resource or of a problem, on either side."""
    chunks = [
        *old.rows[columns.NAME].chunks,
        *new.rows[columns.NAME].chunks,
        old.summary.problem_names(),
        new.summary.problem_names(),
    ]
    names, ids = group_by(pa.chunked_array([_with_forward_slashes(chunk) for chunk in chunks]))

    # The ids are in the order of `chunks`.
    ends = np.cumsum([len(old.rows), len(new.rows), len(old.summary.problems)])
    old_row_ids, new_row_ids, old_problem_ids, new_problem_ids = np.split(ids, ends)
    old_side = Side(old, len(names), old_row_ids, old_problem_ids)
    new_side = Side(new, len(names), new_row_ids, new_problem_ids)
    return Match(names, old_side, new_side, _may_be_unsized(new_side))


def _may_be_unsized(side: Side) -> Mask:
    """Say, by name, whether a side may have a resource of that name whose bytes are unknown."""
    may_be_unsized = np.zeros(side.name_count, np.bool_)
    may_be_unsized[side.problem_ids] = True

    has_bytes = side.inventory.rows[columns.HAS_BUDGETED_BYTES].to_numpy()
    may_be_unsized[side.row_ids[~has_bytes]] = True

    if side.inventory.summary.has_unknown_names:
        # Any name that seems to be gone may be in the folder or table that could not be read.
        may_be_unsized[side.count_by_name == 0] = True
    return may_be_unsized


def _with_forward_slashes(names: AnyArray) -> AnyArray:
    """Replace each backslash, so that names from Windows match those from elsewhere."""
    if b"\\" not in text_bytes(names):
        return names
    return pc.replace_substring(names, "\\", "/")
