"""The folders and resources that explain why a total grew.

The search goes from the top folder down, and enters a folder only if that grew on the whole. So
growth that a saving in the same folder makes up for is never blamed.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrow_columns import python_values
from ..view_data import CAUSES_SHOWN, Cause
from ..words import counted
from . import columns
from .columns import Integers, Mask
from .folder_tree import ROOT, FolderTree
from .matching import Match
from .moves import Moves
from .queries import ranked, table_of
from .reasons import change_reasons, reasons_for


class _Suspect(NamedTuple):
    """A folder or a resource that grew."""

    name: str
    #: Its position in the tree if it is a folder, and otherwise its name's id.
    id: int
    is_folder: bool
    growth_bytes: int
    #: The least that it or any folder above it grew. No more of the total can be put down to it.
    net_bytes: int


def largest_growths(match: Match, moves: Moves, gpu: str, glob: str | None) -> list[Cause]:
    """List what grew most on a GPU, among the names that match a glob, or among all for None.

    The list is empty if their total did not grow.
    """
    growth = match.growth_by_name(columns.budgeted_bytes_on(gpu))
    blame = _blame_by_name(match, moves, growth, glob)
    if blame.sum() <= 0:
        return []
    return _Search(match, moves, growth, blame).causes()


def _blame_by_name(match: Match, moves: Moves, growth: Integers, glob: str | None) -> Integers:
    """Return the growth within a glob, with both halves of each pair put on its new name."""
    is_covered: Mask = np.ones(len(growth), np.bool_)
    if glob is not None:
        is_covered = match.old.matches_glob(glob) | match.new.matches_glob(glob)
    blame = np.where(is_covered, growth, 0)
    for old_ids, new_ids in moves:
        stays_covered = is_covered[old_ids] & is_covered[new_ids]
        blame[new_ids[stays_covered]] += blame[old_ids[stays_covered]]
        blame[old_ids[stays_covered]] = 0
    return blame


class _Search:
    """Walks down the folders of the names that changed."""

    def __init__(self, match: Match, moves: Moves, growth: Integers, blame: Integers) -> None:
        self._match = match
        self._moves = moves
        self._ids = np.flatnonzero((growth != 0) | (blame != 0))
        self._names = match.names.take(self._ids)
        self._blame = blame[self._ids]
        self._tree = FolderTree(self._names)
        self._blame_by_folder = self._tree.totals(self._blame)
        #: This includes what moved in or out, and what the glob does not match.
        self._growth_by_folder = self._tree.totals(growth[self._ids])
        self._grown_counts = self._tree.totals(self._blame > 0)
        self._shrunk_counts = self._tree.totals(self._blame < 0)

    def causes(self) -> list[Cause]:
        """Return the first few causes, in the order of their net growth."""
        total_bytes = int(self._blame_by_folder[ROOT])
        waiting = [_Suspect("./", ROOT, True, total_bytes, total_bytes)]
        causes: list[Cause] = []
        while waiting and len(causes) < CAUSES_SHOWN:
            # Each suspect gives at least one cause, so there is no room for the rest.
            suspect, *waiting = sorted(waiting, key=_rank)[: CAUSES_SHOWN - len(causes)]
            if not suspect.is_folder:
                why = self._why_resource_grew(suspect.id)
                causes.append(Cause(suspect.name, why, suspect.growth_bytes))
                continue

            members = sorted(self._grown_members(suspect), key=_rank)[:CAUSES_SHOWN]
            really_grew = self._growth_by_folder[suspect.id] > 0
            if really_grew and self._is_mostly_exchange(suspect):
                causes.append(self._folder_cause(suspect))
            elif really_grew and _is_spread_thinly(suspect, members):
                causes.append(self._folder_cause(suspect))
                largest, *others = members
                waiting.append(largest)
                waiting += [member for member in others if _stands_out(member, suspect)]
            else:
                waiting += members
        return causes

    def _grown_members(self, folder: _Suspect) -> Iterator[_Suspect]:
        """Yield the subfolders of a folder that grew, and its own resources that grew most."""
        subfolders = self._tree.subfolders(folder.id)
        for position in subfolders[self._blame_by_folder[subfolders] > 0].tolist():
            growth_bytes = int(self._blame_by_folder[position])
            net_bytes = min(growth_bytes, folder.net_bytes)
            yield _Suspect(self._tree.paths[position], position, True, growth_bytes, net_bytes)

        grown = self._grown_directly_in(folder)
        table = table_of(
            {"name": self._names.take(grown), "id": self._ids[grown], "bytes": self._blame[grown]}
        )
        largest = ranked(table, table["bytes"], CAUSES_SHOWN)
        for name, name_id, growth_bytes in zip(*map(python_values, largest.columns), strict=True):
            yield _Suspect(name, name_id, False, growth_bytes, min(growth_bytes, folder.net_bytes))

    def _grown_directly_in(self, folder: _Suspect) -> Integers:
        return np.flatnonzero((self._tree.folder_of_name == folder.id) & (self._blame > 0))

    def _is_mostly_exchange(self, folder: _Suspect) -> bool:
        """Say whether the gains of a folder's own resources are mostly cancelled by its savings.

        Naming them would then overstate their part, as when 12 files are removed and 13 added.
        """
        gains = self._blame[self._grown_directly_in(folder)]
        if len(gains) <= 1:
            return False
        all_but_largest = int(gains.sum() - gains.max())
        return all_but_largest > folder.growth_bytes

    def _folder_cause(self, folder: _Suspect) -> Cause:
        grown_count = int(self._grown_counts[folder.id])
        shrunk_count = int(self._shrunk_counts[folder.id])
        why = f"{counted(grown_count, 'resource')} are new or larger"
        if shrunk_count:
            why += f", and {shrunk_count:,} removed or smaller"
        growth_bytes = min(folder.growth_bytes, int(self._growth_by_folder[folder.id]))
        return Cause(folder.name, why, growth_bytes)

    def _why_resource_grew(self, name_id: int) -> str:
        match = self._match
        new_ids = np.array([name_id])
        replaced = self._moves.replaced
        old_ids = replaced.old_ids[replaced.new_ids == name_id]
        if len(old_ids):
            old_name = posixpath.basename(match.names[old_ids[0]].as_py())
            return f"replaces {old_name}: {change_reasons(match, old_ids, new_ids)[0].as_py()}"
        reason: str = reasons_for(match, new_ids)[0].as_py()
        if match.old.count_by_name[name_id] > 0:
            return reason
        if name_id in self._moves.moved.new_ids:
            return f"moved here: {reason}"
        return f"new: {reason}"


def _rank(suspect: _Suspect) -> tuple[int, int, str]:
    """Put the largest first."""
    return (-suspect.net_bytes, -suspect.growth_bytes, suspect.name)


def _is_spread_thinly(folder: _Suspect, largest_members: list[_Suspect]) -> bool:
    """Say whether a folder's largest members explain under half of its growth.

    The top folder never is, since naming it would say no more than the total does.
    """
    explained_bytes = sum(member.growth_bytes for member in largest_members)
    return folder.id != ROOT and 2 * explained_bytes < folder.growth_bytes


def _stands_out(member: _Suspect, folder: _Suspect) -> bool:
    """Say whether a member is a large enough part of its folder's growth to have its own line."""
    return member.growth_bytes * CAUSES_SHOWN >= folder.growth_bytes
