"""What differs between two inventories: `diff`."""

import dataclasses
import os
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import name_column
from ..device import Device
from ..enums import Dimension, Format, ResourceFlags
from ..files.catalog import Catalog, Problem
from . import blocks, views
from .assumptions import Assume, Assumptions, Mask
from .inventory import Inventory, take_inventory
from .limits import budget_keys, judge_budget, judge_growth
from .options import (
    MEASURED_GPUS,
    Budgets,
    Names,
    Size,
    budgets_of,
    checked_measure,
    failure_kinds,
    growth_of,
    positive,
    split_options,
)
from .results import Result
from .sources import OnMessage, OnProgress, Source, paths_in, require_used_options
from .tables import SHAPE, encoded, folder_keys, joined, name_keys, size_texts, sums, totals_by
from .wording import CHANGE_KINDS, Json

_SHORT_FORMATS = {"R8G8B8A8": "RGBA8", "B8G8R8A8": "BGRA8", "_UNORM": ""}
_SHORT_FORMATS |= {"R16G16B16A16": "RGBA16", "R32G32B32A32": "RGBA32"}
_BY_POSITION = "rows without names are matched by position; name them with columns={'name': COLUMN}"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Diff(Result):
    """What `diff` gives. `to_table` of it has a row for each name that changed."""

    device: Device
    measure: str
    old: Json
    new: Json
    unmeasured: Json
    growth_bytes: int
    limit: Json | None
    budget: Json | None
    budgets: list[Json]
    assume: Json | None
    by: dict[str, Any]
    unsized: Any
    added: Any
    removed: Any
    grew: Any
    shrank: Any
    changed: Any
    #: The counts of the faults that the baseline did not have, which the next two list.
    new_faults: Json
    invalid: list[Json]
    problems: list[Problem]
    notes: list[str]
    _top: int

    def view(self, is_brief: bool = False) -> list[blocks.Block]:
        return views.diff_view(self, self._top, is_brief)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        tables = {kind: getattr(self, kind) for kind in CHANGE_KINDS}
        return pa.concat_tables(
            table.add_column(1, "change", pa.repeat(kind, len(table)))
            for kind, table in tables.items()
        ).__arrow_c_stream__(requested_schema)


def diff(
    old: Any,
    new: Any,
    *,
    max_growth: Size | None = None,
    budget: Budgets = None,
    measure: str = "heap",
    assume: Assume = None,
    depth: int | None = None,
    top: int = 10,
    fail_on: Names = None,
    on_message: OnMessage = None,
    on_progress: OnProgress = None,
    **options: Any,
) -> Diff:
    """What was added, removed, grew and shrank, and why. It is the `diff` command.

    Resources match by name, and repeated names add up. Of the invalid and unreadable resources,
    only those that `old` did not have fail it.

    Parameters
    ----------
    old, new
        Each is a source as for `report`, such as a folder or what `export` wrote.
    max_growth
        A size, or a percentage such as "2%". It must hold on every GPU.
    budget, measure, assume, depth, top, fail_on, on_message, on_progress, **options
        As for `report`. Budgets are held against `new`, and the rest apply to both sides.

    Returns
    -------
    Diff
        `.passed` is the verdict, and `.to_dict()` the JSON form. Heap sizes are estimates.

    Raises
    ------
    ValueError, FileNotFoundError
        As for `report`.

    Examples
    --------
    >>> old = {"name": ["rock"], "width": 512, "height": 512, "format": "BC1", "mips": 0}
    >>> new = old | {"width": [1024], "height": 1024, "format": "RGBA8"}
    >>> result = diff(old | {"width": [512]}, new, max_growth="2%")
    >>> result.passed, result.grew["reason"].to_pylist()
    (False, ['512x512 BC1 to 1024x1024 RGBA8'])
    """
    devices, reading = split_options(options, MEASURED_GPUS)
    budgets, measure, kinds = budgets_of(budget), checked_measure(measure), failure_kinds(fail_on)
    assumptions, top = Assumptions(assume), positive("top", top)
    growth = None if max_growth is None else growth_of(max_growth)
    depth = None if depth is None else positive("depth", depth)
    # A path that a glob matches on one side matches on the other, or it would seem a saving.
    folders = [path for path in paths_in(old) + paths_in(new) if os.path.isdir(path)]
    for side in (old, new):
        folders += side._tally.folders if isinstance(side, Catalog) else []
    sources = [Source(side, reading, folders, is_snapshot=True) for side in (old, new)]
    before, after = (
        take_inventory(
            each, each.parts(on_message, on_progress, label), devices, measure, assumptions
        )
        for each, label in zip(sources, ("old: ", "new: "), strict=True)
    )
    require_used_options(sources, reading)
    assumptions.require_matches(sources)
    notes = list(after.source.tally.notes)
    first_names = [name for side in (before, after) for name in side.rows["name"][:1].to_pylist()]
    if any(re.fullmatch(r"row \d+", name) for name in first_names):
        notes.append(_BY_POSITION)
        if on_message:
            on_message(f"note: {_BY_POSITION}")

    match = _Match(before, after)
    grown = {gpu: int(match.growth(f"measure {gpu}").sum()) for gpu in after.gpus}
    limit = None if growth is None else judge_growth(growth, grown, before, after)
    judged = [judge_budget(each, after) for each in budgets]
    is_new_fault, problems = match.new_faults(), match.new_problems()
    new_faults = {
        "invalid": len(np.unique(after.faults["row"][is_new_fault])),
        "unreadable": sum(problem.count for problem in problems),
    }
    happened = new_faults | {"budget": any(each and each["exceeded"] for each in [limit, *judged])}
    return Diff(
        failures=[kind for kind in kinds if happened[kind]],
        device=devices[0],
        measure=measure,
        old=before.counts() | before.other_counts() | before.totals(),
        new=after.counts() | after.other_counts() | after.totals(),
        unmeasured=after.unmeasured(),
        growth_bytes=int(match.growth("heap_bytes").sum()),
        limit=limit,
        **budget_keys(judged),
        assume=after.assumed(),
        by={"folder": match.by_folder(depth)},
        **match.changes(),
        new_faults=new_faults,
        invalid=after.broken_rules(is_new_fault),
        problems=problems,
        notes=notes,
        _top=top,
    )


class _Match:
    """Both sides by name. Unless it says otherwise, an array has a place for each of `names`."""

    def __init__(self, old: Inventory, new: Inventory) -> None:
        self._sides = old, new
        lists = [side.rows["name"].combine_chunks() for side in self._sides]
        lists += [side.source.problem_names() for side in self._sides]
        self.names, ids = encoded(name_keys(pa.concat_arrays(lists)))
        pieces = np.split(ids, np.cumsum([len(each) for each in lists[:-1]]))
        # For each side, the position in `names` of every row, and of every problem.
        self._ids, self._problem_ids = pieces[:2], pieces[2:]
        self._counts = self._sums("is_sized")
        # What seems to have shrunk or gone may only be among what cannot be sized.
        self._is_suspect = (self._counts[1] == 0) & new.source.tally.hides_names
        self._is_suspect[self._ids[1][~new.rows["is_measured"].to_numpy()]] = True
        self._is_suspect[self._problem_ids[1]] = True
        self._measured = f"measure {new.gpus[0]}"

    def _sums(self, column: str) -> list[Any]:
        return [
            sums(ids, side.rows[column].to_numpy(), len(self.names))
            for ids, side in zip(self._ids, self._sides, strict=True)
        ]

    def growth(self, column: str) -> Any:
        before, after = self._sums(column)
        return np.where(self._is_suspect & (after < before), 0, after - before)

    def changes(self) -> dict[str, Any]:
        """The kinds go by the heap on the first GPU. `changed` has what differs in another way."""
        (had, has), (before, after) = self._counts, self._sums("heap_bytes")
        is_unsized = self._is_suspect & (after < before)
        growths = [self.growth(f"measure {gpu}") for gpu in self._sides[1].gpus]
        differs = np.any([before != after, self.growth("texel_bytes"), *growths], axis=0)
        ids = np.flatnonzero(differs & ~is_unsized)
        had, has, growth = had[ids], has[ids], (after - before)[ids]
        table = pa.table(
            {
                "name": self.names.take(ids),
                "old_heap_bytes": pa.array(before[ids], mask=had == 0),
                "new_heap_bytes": pa.array(after[ids], mask=has == 0),
                "growth_bytes": growth,
                "measured_growth_bytes": growths[0][ids],
                "reason": self._reasons(ids, had, has),
            }
        )
        kinds = np.select([had == 0, has == 0, growth > 0, growth < 0], [0, 1, 2, 3], 4)
        lists = {
            kind: _by_magnitude(table.filter(kinds == number), "measured_growth_bytes")
            for number, kind in enumerate(CHANGE_KINDS)
        }
        unsized = pa.table({"name": self.names, "old_heap_bytes": before}).filter(is_unsized)
        return lists | {"unsized": unsized.sort_by("name")}

    def by_folder(self, depth: int | None) -> Any:
        before, after = self._sums(self._measured)
        columns = {"old_bytes": before, "new_bytes": after}
        columns["growth_bytes"] = self.growth(self._measured)
        return _by_magnitude(totals_by(folder_keys(self.names, depth), columns), "growth_bytes")

    def _reasons(self, ids: Any, had: Any, has: Any) -> Any:
        """Such as "512x512 BC1 to 1024x1024 RGBA8". Other fields are named where they differ."""
        shapes = []
        for row_ids, side in zip(self._ids, self._sides, strict=True):
            rows, sized = np.full(len(self.names), -1), np.flatnonzero(side.rows["is_sized"])
            rows[row_ids[sized]] = sized
            wanted = pa.array(rows[ids], mask=rows[ids] < 0)
            taken = side.rows.select([*SHAPE, "mip_levels"]).take(wanted)
            shapes.append(pa.table({name: taken[name].fill_null(0) for name in taken.column_names}))
        old, new = shapes

        def differs(*fields: str) -> Mask:
            unequal = [old[field].to_numpy() != new[field].to_numpy() for field in fields]
            return np.asarray(np.any(unequal, axis=0) & (had > 0) & (has > 0))

        # A larger texture has a longer chain, which goes without saying.
        has_one_mip = (old["mip_levels"].to_numpy() == 1) | (new["mip_levels"].to_numpy() == 1)
        says_mips = differs("mip_levels") & (has_one_mip | ~differs("width", "height"))
        was, now = (
            _shape_texts(shape, count, says_mips, differs("flags"))
            for shape, count in ((old, had), (new, has))
        )
        both = pc.if_else(
            pc.equal(was, now),
            joined(now, ", with another field changed"),
            joined(was, " to ", now),
        )
        return pc.if_else(had == 0, now, pc.if_else(has == 0, was, both))

    def new_faults(self) -> Mask:
        """For each fault of the new side: does its name break that rule more often than it did?"""
        old_keys, new_keys = (
            ids[side.faults["row"]].astype(np.int64) << 32 | side.faults["rule"]
            for ids, side in zip(self._ids, self._sides, strict=True)
        )
        return _is_more_frequent(old_keys, 1, new_keys, 1)

    def new_problems(self) -> list[Problem]:
        old, new = (side.source.tally.problems for side in self._sides)
        old_counts, new_counts = ([each.count for each in side] for side in (old, new))
        is_new = _is_more_frequent(
            self._problem_ids[0], old_counts, self._problem_ids[1], new_counts
        )
        return [problem for problem, wanted in zip(new, is_new, strict=True) if wanted]


def _is_more_frequent(old_keys: Any, old_counts: Any, new_keys: Any, new_counts: Any) -> Mask:
    keys, positions = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old, new = np.split(positions, [len(old_keys)])
    return np.asarray((sums(new, new_counts, len(keys)) > sums(old, old_counts, len(keys)))[new])


def _by_magnitude(table: Any, column: str) -> Any:
    keys = pa.table({"size": pc.abs(table[column]), "name": table.column(0)})
    return table.take(pc.sort_indices(keys, [("size", "descending"), ("name", "ascending")]))


def _shape_texts(rows: Any, counts: Any, says_mips: Mask, says_flags: Mask) -> Any:
    formats = name_column(Format, rows["format"].to_numpy())
    names = formats.dictionary
    for long, short in _SHORT_FORMATS.items():
        names = pc.replace_substring(names, long, short)
    is_buffer = rows["dimension"].to_numpy() == Dimension.BUFFER
    mips = pc.if_else(rows["mip_levels"].to_numpy() == 1, " mip", " mips")
    flags = name_column(ResourceFlags, rows["flags"].to_numpy())
    shape = joined(
        size_texts(rows),
        pc.if_else(is_buffer, "-byte buffer", joined(" ", names.take(formats.indices))),
        pc.if_else(
            rows["sample_count"].to_numpy() > 1, joined(" ", rows["sample_count"], "x MSAA"), ""
        ),
        pc.if_else(says_mips, joined(" with ", rows["mip_levels"], mips), ""),
        pc.if_else(says_flags, joined(" (flags ", flags, ")"), ""),
    )
    return pc.if_else(counts > 1, joined(pa.array(counts), " resources"), shape)
