"""The tables of a diff: which names were added or removed, grew or shrank, and in which folders."""

from __future__ import annotations

import concurrent.futures
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import columns
from .columns import Mask
from .matching import Match
from .queries import group_by_folder, ranked, sum_by_group, table_of
from .reasons import reasons_for


class Changes(NamedTuple):
    """The names that differ, sorted into kinds by their heap bytes on the first GPU.

    The rows are `ChangeJson`, with the largest change first, apart from those of `unsized`.
    """

    added: pa.Table
    removed: pa.Table
    grew: pa.Table
    shrank: pa.Table
    #: The heap bytes are the same, but some other size is not.
    changed: pa.Table
    #: `UnsizedJson` rows: they seem gone or smaller, but may only have become impossible to size.
    unsized: pa.Table


def find_changes(match: Match, threads: int) -> Changes:
    """List the names whose sizes differ. `threads` is the most to use, or 0 for any number."""
    first_gpu, *other_gpus = match.new.inventory.sizing.gpus
    old_heap = match.old.sum_by_name(columns.HEAP_BYTES)
    new_heap = match.new.sum_by_name(columns.HEAP_BYTES)
    heap_growth = new_heap - old_heap
    budgeted_growth = match.growth_by_name(columns.budgeted_bytes_on(first_gpu))

    differs = (heap_growth != 0) | (budgeted_growth != 0)
    for column in (columns.TEXEL_BYTES, *map(columns.budgeted_bytes_on, other_gpus)):
        differs |= match.growth_by_name(column) != 0
    is_unsized = match.may_be_unsized & (heap_growth < 0)
    is_change = differs & ~is_unsized
    is_in_old = match.old.count_by_name > 0
    is_in_new = match.new.count_by_name > 0
    is_change_in_both = is_change & is_in_old & is_in_new

    def table_for(is_wanted: Mask) -> pa.Table:
        ids = np.flatnonzero(is_wanted)
        table = table_of(
            {
                "name": match.names.take(ids),
                "old_heap_bytes": pa.array(old_heap[ids], mask=~is_in_old[ids]),
                "new_heap_bytes": pa.array(new_heap[ids], mask=~is_in_new[ids]),
                "growth_bytes": heap_growth[ids],
                "measured_growth_bytes": budgeted_growth[ids],
                "reason": reasons_for(match, ids),
            }
        )
        return ranked(table, pc.abs(table["measured_growth_bytes"]))

    with concurrent.futures.ThreadPoolExecutor(threads if threads > 0 else None) as pool:
        added = pool.submit(table_for, is_change & ~is_in_old)
        removed = pool.submit(table_for, is_change & is_in_old & ~is_in_new)
        grew = pool.submit(table_for, is_change_in_both & (heap_growth > 0))
        shrank = pool.submit(table_for, is_change_in_both & (heap_growth < 0))
        changed = pool.submit(table_for, is_change_in_both & (heap_growth == 0))
    unsized = table_of({"name": match.names, "old_heap_bytes": old_heap}).filter(is_unsized)
    return Changes(
        added=added.result(),
        removed=removed.result(),
        grew=grew.result(),
        shrank=shrank.result(),
        changed=changed.result(),
        unsized=unsized.sort_by("name"),
    )


def folder_changes(match: Match, depth: int | None) -> pa.Table:
    """Return a `FolderChangeJson` row for each folder, with the largest change first."""
    column = columns.budgeted_bytes_on(match.new.inventory.sizing.device.gpu)
    folders = sum_by_group(
        group_by_folder(pa.chunked_array([match.names]), depth),
        {
            "old_bytes": match.old.sum_by_name(column),
            "new_bytes": match.new.sum_by_name(column),
            "growth_bytes": match.growth_by_name(column),
        },
    )
    return ranked(folders, pc.abs(folders["growth_bytes"]))
