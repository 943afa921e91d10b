"""Matching the two sides of a diff by name."""

import concurrent.futures
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import text_bytes
from ..described import SHAPE
from ..files.found import Problem
from ..words import CHANGE_KINDS
from .causes import Cause, crowded_folders, tuples
from .inventory import Inventory
from .limits import covered_by
from .moves import Candidates, comparable, pair
from .queries import Integers, folder_keys, keys_of, ranked, sums, totals_by
from .reasons import reasons


class Match:
    """Two inventories, side by side. An array here has a place for each of `names`."""

    def __init__(self, old: Inventory, new: Inventory) -> None:
        self._sides = old, new
        lists = [side.rows["name"] for side in self._sides]
        lists += [pa.chunked_array([side.source.problem_names()]) for side in self._sides]
        chunks = [_with_forward_slashes(chunk) for each in lists for chunk in each.chunks]
        keys = keys_of(pa.chunked_array(chunks))
        self.names = keys.dictionary
        pieces = np.split(keys.indices.to_numpy(), np.cumsum([len(each) for each in lists[:-1]]))
        # For each side: the position in `names` of every row, and of every problem.
        self._ids, self._problem_ids = pieces[:2], pieces[2:]
        self._resource_counts = self._sums("is_sized")
        # A name that seems to have shrunk or gone may only have become impossible to size.
        self._is_suspect = (self._resource_counts[1] == 0) & new.source.tally.hides_names
        self._is_suspect[self._ids[1][~new.rows["is_measured"].to_numpy()]] = True
        self._is_suspect[self._problem_ids[1]] = True
        self._measured = f"measure {new.gpus[0]}"

    def _sums(self, column: str) -> list[Integers]:
        sides = zip(self._ids, self._sides, strict=True)
        return [sums(ids, side.rows[column], len(self.names)) for ids, side in sides]

    def growth(self, column: str) -> Integers:
        """Return how much each name grew. A saving that may be false counts as 0."""
        before, after = self._sums(column)
        after -= before
        after[self._is_suspect & (after < 0)] = 0
        return after

    def changes(self) -> dict[str, Any]:
        """Return a table for each kind of change, by the heap on the first GPU, and `unsized`."""
        (had, has), (before, after) = self._resource_counts, self._sums("heap_bytes")
        growth, measured_growth = after - before, self.growth(self._measured)
        is_unsized = self._is_suspect & (growth < 0)
        differs = (growth != 0) | (measured_growth != 0)
        for column in ("texel_bytes", *(f"measure {gpu}" for gpu in self._sides[1].gpus[1:])):
            differs |= self.growth(column) != 0
        kinds = np.select(
            [~differs | is_unsized, had == 0, has == 0, growth > 0, growth < 0],
            np.arange(-1, 4, dtype=np.int8),
            np.int8(4),
        )
        shapes_of = [self._shapes(side) for side in range(2)]

        def table_of(kind: str) -> Any:
            ids = np.flatnonzero(kinds == CHANGE_KINDS.index(kind))
            table = pa.table(
                {
                    "name": self.names.take(ids),
                    "old_heap_bytes": pa.array(before[ids], mask=had[ids] == 0),
                    "new_heap_bytes": pa.array(after[ids], mask=has[ids] == 0),
                    "growth_bytes": growth[ids],
                    "measured_growth_bytes": measured_growth[ids],
                    "reason": reasons(*(each(ids) for each in shapes_of)),
                }
            )
            return ranked(table, pc.abs(table["measured_growth_bytes"]))

        with concurrent.futures.ThreadPoolExecutor(
            self._sides[1].source.options.threads or None
        ) as threads:
            lists = dict(zip(CHANGE_KINDS, threads.map(table_of, CHANGE_KINDS), strict=True))
        unsized = pa.table({"name": self.names, "old_heap_bytes": before}).filter(is_unsized)
        return lists | {"unsized": unsized.sort_by("name")}

    @functools.cached_property
    def _moved_ids(self) -> list[Integers]:
        had, has = self._resource_counts
        is_gone = (had == 1) & (has == 0) & ~self._is_suspect
        ids = [np.flatnonzero(is_gone), np.flatnonzero((had == 0) & (has == 1))]
        if not all(map(len, ids)):
            return [each[:0] for each in ids]
        sides = [
            Candidates(
                self.names.take(own), comparable(side.rows).take(self._rows_of_names(at)[own])
            )
            for at, (own, side) in enumerate(zip(ids, self._sides, strict=True))
        ]
        return [own[found] for own, found in zip(ids, pair(*sides), strict=True)]

    def moved(self) -> Any:
        """Return the old and new name of each resource that was only moved or renamed."""
        return pa.table(list(map(self.names.take, self._moved_ids)), ["old_name", "name"])

    def largest_growths(self, gpu: str, glob: str | None, count: int) -> list[Cause]:
        """List what grew most under a glob. A move within it is no growth."""
        growth, (old_ids, new_ids) = self.growth(f"measure {gpu}"), self._moved_ids
        if glob is not None:
            sides = zip(self._ids, self._sides, strict=True)
            was_under, is_under = (ids[covered_by(glob, side)] for ids, side in sides)
            growth[~np.isin(np.arange(len(growth)), is_under)] = 0
            new_ids = new_ids[np.isin(old_ids, was_under)]
        growth[new_ids] = 0
        ids = np.flatnonzero(growth > 0)
        grown = pa.table({"name": self.names.take(ids), "id": ids, "bytes": growth[ids]})
        shapes_of, causes = [self._shapes(side) for side in range(2)], []
        for name, at, size_bytes in tuples(ranked(grown, grown["bytes"], count)):
            why = reasons(*(each(np.array([at])) for each in shapes_of))[0].as_py()
            start = "moved here: " if at in self._moved_ids[1] else "new: "
            is_new = self._resource_counts[0][at] == 0
            causes.append(Cause(name, start + why if is_new else why, size_bytes))
        return crowded_folders(grown, causes) + causes

    def _rows_of_names(self, side: int) -> Integers:
        """Return, for each name, one of a side's sized rows that has it."""
        sized = np.flatnonzero(self._sides[side].rows["is_sized"])
        row_of_name = np.zeros(len(self.names), np.int64)
        row_of_name[self._ids[side][sized]] = sized
        return row_of_name

    def _shapes(self, side: int) -> Callable[[Integers], Any]:
        """Make a function that gives, for some names, how many `resources` and one's fields."""
        rows, counts = self._sides[side].rows, self._resource_counts[side]
        row_of_name = self._rows_of_names(side)
        fields = rows.select([*SHAPE, "mip_levels"])
        return lambda ids: fields.take(
            pa.array(row_of_name[ids], mask=counts[ids] == 0)
        ).append_column("resources", pa.array(counts[ids]))

    def by_folder(self, depth: int | None) -> Any:
        """Return each folder's old and new bytes, with the largest change first."""
        before, after = self._sums(self._measured)
        columns = {"old_bytes": before, "new_bytes": after}
        columns["growth_bytes"] = self.growth(self._measured)
        folders = totals_by(folder_keys(pa.chunked_array([self.names]), depth), columns)
        return ranked(folders, pc.abs(folders["growth_bytes"]))

    def new_faults(self) -> Any:
        """Return the faults of the new side whose names break that rule more often now."""
        renamed = np.arange(len(self.names))
        renamed[self._moved_ids[0]] = self._moved_ids[1]
        old_keys, new_keys = (
            renamed[ids[side.faults["row"].to_numpy()]].astype(np.int64) << 32
            | side.faults["rule"].to_numpy()
            for ids, side in zip(self._ids, self._sides, strict=True)
        )
        return self._sides[1].faults.filter(
            _is_more_frequent(old_keys, np.ones_like(old_keys), new_keys, np.ones_like(new_keys))
        )

    def new_problems(self) -> list[Problem]:
        """Return the problems of the new side whose names had fewer problems before."""
        old, new = (side.source.tally.problems for side in self._sides)
        old_counts, new_counts = ([each.count for each in side] for side in (old, new))
        is_new = _is_more_frequent(
            self._problem_ids[0], old_counts, self._problem_ids[1], new_counts
        )
        return [problem for problem, wanted in zip(new, is_new, strict=True) if wanted]


def _with_forward_slashes(names: Any) -> Any:
    """Replace each backslash, so that names from Windows match those from elsewhere."""
    return pc.replace_substring(names, "\\", "/") if b"\\" in text_bytes(names) else names


def _is_more_frequent(
    old_keys: Integers, old_counts: Any, new_keys: Integers, new_counts: Any
) -> npt.NDArray[np.bool_]:
    keys, positions = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old, new = np.split(positions, [len(old_keys)])
    return np.asarray((sums(new, new_counts, len(keys)) > sums(old, old_counts, len(keys)))[new])
