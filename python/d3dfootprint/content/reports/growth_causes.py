"""The resources and folders that grew most in a diff."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..view_data import CAUSES_SHOWN, Cause, rows_of
from . import columns
from .columns import Integers
from .matching import Match
from .moves import Moves
from .queries import group_by_folder, ranked, sum_by_group, table_of
from .reasons import reasons_for

_FOLDERS_SHOWN = 2


class _GrownName(TypedDict):
    name: str
    id: int
    growth_bytes: int


class _GrownFolder(TypedDict):
    key: str
    names: int
    growth_bytes: int


def largest_growths(match: Match, moves: Moves, gpu: str, glob: str | None) -> list[Cause]:
    """List what grew most on a GPU, among the names that match a glob, or among all for None."""
    growth = _growth_without_moves(match, moves, gpu, glob)
    ids = np.flatnonzero(growth > 0)
    grown = table_of({"name": match.names.take(ids), "id": ids, "growth_bytes": growth[ids]})
    largest = rows_of(ranked(grown, grown["growth_bytes"], CAUSES_SHOWN), _GrownName)
    causes = _folders_that_grew_more(grown, largest)
    for row in largest:
        causes.append(Cause(row["name"], _why(match, moves, row["id"]), row["growth_bytes"]))
    return causes


def _growth_without_moves(match: Match, moves: Moves, gpu: str, glob: str | None) -> Integers:
    """Return the growth by name. It is 0 outside the glob, and for a move that stays within it."""
    growth = match.growth_by_name(columns.budgeted_bytes_on(gpu))
    if glob is None:
        growth[moves.new_ids] = 0
        return growth
    growth[~match.new.names_matching(glob)] = 0
    came_from_within = match.old.names_matching(glob)[moves.old_ids]
    growth[moves.new_ids[came_from_within]] = 0
    return growth


def _why(match: Match, moves: Moves, name_id: int) -> str:
    """Say how one name grew."""
    reason: str = reasons_for(match, np.array([name_id]))[0].as_py()
    if match.old.count_by_name[name_id] > 0:
        return reason
    if name_id in moves.new_ids:
        return f"moved here: {reason}"
    return f"new: {reason}"


def _folders_that_grew_more(grown: pa.Table, largest: Sequence[_GrownName]) -> list[Cause]:
    """Name the folders whose many small growths add up to more than all the `largest` do."""
    if len(grown) <= len(largest):
        return []
    folders = sum_by_group(
        group_by_folder(grown["name"]),
        {"names": np.ones(len(grown), np.int64), "growth_bytes": grown["growth_bytes"]},
    )
    largest_bytes = sum(row["growth_bytes"] for row in largest)
    grew_more = pc.greater(folders["growth_bytes"], pa.scalar(largest_bytes))
    top_folders = ranked(folders, folders["growth_bytes"], _FOLDERS_SHOWN, grew_more)
    causes = []
    for folder in rows_of(top_folders, _GrownFolder):
        why = f"{folder['names']:,} resources are new or larger"
        causes.append(Cause(f"{folder['key']}/", why, folder["growth_bytes"]))
    return causes
