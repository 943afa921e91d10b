"""Matching the two sides of a diff by name, and saying why each name changed."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any

import numpy as np
import numpy.typing as npt

from ..enums import Dimension, Format, ResourceFlags
from ..files.catalog import Problem
from . import texts
from .inventory import Inventory
from .tables import (
    SHAPE,
    Columns,
    Int64s,
    folder_keys,
    ranking,
    size_text,
    sums,
    text_keys,
    totals_by,
)
from .texts import Indices, Mask
from .wording import CHANGE_KINDS

_SHORT_FORMATS = {"R8G8B8A8": "RGBA8", "B8G8R8A8": "BGRA8", "_UNORM": ""}
_SHORT_FORMATS |= {"R16G16B16A16": "RGBA16", "R32G32B32A32": "RGBA32"}


class Match:
    """Two inventories, side by side. An array here has a place for each of `names`."""

    def __init__(self, old: Inventory, new: Inventory) -> None:
        self._sides = old, new
        lists = [side.rows["name"] for side in self._sides]
        lists += [side.source.problem_names() for side in self._sides]
        self.names, ids = text_keys(texts.with_forward_slashes(texts.concatenated(lists)))
        pieces = np.split(ids, np.cumsum([len(each) for each in lists[:-1]]))
        # For each side: the position in `names` of every row, and of every problem.
        self._ids, self._problem_ids = pieces[:2], pieces[2:]
        self._resource_counts = self._sums("is_sized")
        # A name that seems to have shrunk or gone may only have become impossible to size.
        self._is_suspect = (self._resource_counts[1] == 0) & new.source.tally.hides_names
        self._is_suspect[self._ids[1][~new.rows["is_measured"]]] = True
        self._is_suspect[self._problem_ids[1]] = True
        self._measured = f"measure {new.gpus[0]}"

    def _sums(self, column: str) -> list[Int64s]:
        return [
            sums(ids, side.rows[column], len(self.names))
            for ids, side in zip(self._ids, self._sides, strict=True)
        ]

    def growth(self, column: str) -> Int64s:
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
        table = Columns(
            {
                "name": self.names,
                "old_heap_bytes": np.ma.masked_array(before, had == 0),
                "new_heap_bytes": np.ma.masked_array(after, has == 0),
                "growth_bytes": growth,
                "measured_growth_bytes": measured_growth,
                "reason": self._reasons(),
            }
        )
        kinds = np.select([had == 0, has == 0, growth > 0, growth < 0], [0, 1, 2, 3], 4)
        ids = ranking(self.names, abs(measured_growth), rows=np.flatnonzero(differs & ~is_unsized))
        lists = {kind: table.take(ids[kinds[ids] == at]) for at, kind in enumerate(CHANGE_KINDS)}
        unsized = Columns({"name": self.names, "old_heap_bytes": before})
        unsized = unsized.take(np.flatnonzero(is_unsized))
        return lists | {
            "unsized": unsized.take(texts.first_in_order(unsized["name"], len(unsized)))
        }

    def by_folder(self, depth: int | None) -> Columns:
        """Return each folder's old and new bytes, with the largest change first."""
        before, after = self._sums(self._measured)
        columns = {"old_bytes": before, "new_bytes": after}
        columns["growth_bytes"] = self.growth(self._measured)
        folders = totals_by(folder_keys(self.names, depth), columns)
        return folders.take(ranking(folders["key"], abs(folders["growth_bytes"])))

    def _reasons(self) -> _Reasons:
        shapes, rows = [], np.zeros((2, len(self.names)), np.intp)
        for row_of_name, ids, side in zip(rows, self._ids, self._sides, strict=True):
            sized = np.flatnonzero(side.rows["is_sized"])
            row_of_name[ids[sized]] = sized
            shapes.append(side.rows.select(*SHAPE, "mip_levels"))
        return _Reasons(shapes, rows, np.stack(self._resource_counts))

    def new_faults(self) -> Mask:
        """For each fault of the new side, say if its name breaks that rule more often now."""
        old_keys, new_keys = (
            ids[side.faults["row"]].astype(np.int64) << 32 | side.faults["rule"]
            for ids, side in zip(self._ids, self._sides, strict=True)
        )
        return _is_more_frequent(old_keys, 1, new_keys, 1)

    def new_problems(self) -> list[Problem]:
        """Return the problems of the new side whose names had fewer problems before."""
        old, new = (side.source.tally.problems for side in self._sides)
        old_counts, new_counts = ([each.count for each in side] for side in (old, new))
        is_new = _is_more_frequent(
            self._problem_ids[0], old_counts, self._problem_ids[1], new_counts
        )
        return [problem for problem, wanted in zip(new, is_new, strict=True) if wanted]


def _is_more_frequent(
    old_keys: Indices, old_counts: npt.ArrayLike, new_keys: Indices, new_counts: npt.ArrayLike
) -> Mask:
    keys, positions = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old, new = np.split(positions, [len(old_keys)])
    return np.asarray((sums(new, new_counts, len(keys)) > sums(old, old_counts, len(keys)))[new])


@dataclasses.dataclass(frozen=True)
class _Reasons:
    """The column `reason`. Its text is written on demand, since a terminal shows only ten rows."""

    #: The resources of each side.
    shapes: list[Columns]
    #: For each side and name: a row of `shapes` with that name, and how many rows have it.
    rows: Indices
    counts: Int64s

    def __getitem__(self, names: Any) -> _Reasons:
        return _Reasons(self.shapes, self.rows[:, names], self.counts[:, names])

    take = __getitem__

    def tolist(self) -> list[str]:
        """Write texts such as "512x512 BC1 to 1024x1024 RGBA8"."""
        # A side with no resources borrows the other's. Its counts are 0, so they are never shown.
        filled = [side if len(side) else other for side, other in (self.shapes, self.shapes[::-1])]
        old, new = map(Columns.take, filled, self.rows)
        is_in_both = self.counts.all(axis=0)
        differs = {field: (old[field] != new[field]) & is_in_both for field in old.columns}
        # A larger texture has a longer mip chain, which goes without saying.
        is_resized = differs["width"] | differs["height"]
        has_one_mip = (old["mip_levels"] == 1) | (new["mip_levels"] == 1)
        says = (differs["mip_levels"] & (has_one_mip | ~is_resized), differs["flags"])
        old_texts, new_texts = (
            map(_shape_text, *(cells.tolist() for cells in (counts, *side.columns.values(), *says)))
            for side, counts in zip((old, new), self.counts, strict=True)
        )
        return list(map(_reason, old_texts, new_texts))


def _reason(was: str, now: str) -> str:
    if was and now:
        return f"{now}, with another field changed" if was == now else f"{was} to {now}"
    return was or now


@functools.lru_cache(1 << 16)
def _shape_text(count: int, *fields: int) -> str:
    """Describe the `count` resources of one name. With none, the text is empty."""
    if count != 1:
        return f"{count} resources" if count else ""
    dimension, *sides, format, samples, flags, mips, says_mips, says_flags = fields
    text = size_text(dimension, *sides)
    text += "-byte buffer" if dimension == Dimension.BUFFER else f" {_short_format(format)}"
    text += f" {samples}x MSAA" if samples > 1 else ""
    text += f" with {mips} mip{'' if mips == 1 else 's'}" if says_mips else ""
    return f"{text} (flags {_flag_names(flags)})" if says_flags else text


@functools.cache
def _short_format(format: int) -> str:
    name = str(Format.names(format))
    for long, short in _SHORT_FORMATS.items():
        name = name.replace(long, short)
    return name


@functools.cache
def _flag_names(flags: int) -> str:
    return str(ResourceFlags.names(flags))
