"""The invalid and unreadable resources that the old side of a diff did not already have."""

from __future__ import annotations

import collections
import itertools
import posixpath

import numpy as np

from ...dtypes import RESOURCE_DESC1, field_names
from ..files.found import Problem
from .columns import Integers, Mask
from .matching import Match, Side
from .moves import Moves, all_of
from .pairing import pair_equal_keys
from .queries import row_codes, sum_by_id
from .rule_errors import RuleErrors


def new_rule_errors(match: Match, moves: Moves) -> RuleErrors:
    """Return the new side's errors whose name breaks that rule more often than it did.

    A resource that only moved takes its old errors with it. So does one that was renamed: each
    error of a removed resource excuses one new error with the same descriptor and rule.
    """
    old_errors = match.old.inventory.rule_errors
    new_errors = match.new.inventory.rule_errors
    if len(old_errors.rules) == 0:
        return new_errors
    moved = all_of(moves.moved, moves.renamed)
    id_after_moves = np.arange(len(match.names))
    id_after_moves[moved.old_ids] = moved.new_ids
    old_keys = _name_and_rule_keys(match.old, id_after_moves)
    new_keys = _name_and_rule_keys(match.new, id_after_moves)

    keys, positions = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old_positions, new_positions = np.split(positions, [len(old_keys)])
    old_counts = np.bincount(old_positions, minlength=len(keys))
    new_counts = np.bincount(new_positions, minlength=len(keys))
    is_more_frequent = new_counts > old_counts
    suspects = new_errors.where(is_more_frequent[new_positions])

    old_ids = id_after_moves[match.old.row_ids[old_errors.rows]]
    removed = old_errors.where(_is_absent(match.new)[old_ids])
    return suspects.where(~_is_excused(suspects, removed))


def new_problems(match: Match) -> list[Problem]:
    """Return the new side's problems whose name has more unreadable rows than it had.

    An unreadable file has no descriptor to know it by. So it counts as moved only if a removed one
    had the same file name and problem.
    """
    old_problems = match.old.inventory.summary.problems
    is_removed = _is_absent(match.new)[match.old.problem_ids]
    removed = collections.Counter(
        map(_without_folder, itertools.compress(old_problems, is_removed))
    )

    is_worse = _unreadable_by_name(match.new) > _unreadable_by_name(match.old)
    problems = match.new.inventory.summary.problems
    suspects = list(itertools.compress(problems, is_worse[match.new.problem_ids]))
    if not removed:
        return suspects
    unexcused = []
    for problem in suspects:
        key = _without_folder(problem)
        if removed[key] > 0:
            removed[key] -= 1
        else:
            unexcused.append(problem)
    return unexcused


def _without_folder(problem: Problem) -> tuple[str, str, int]:
    """Return what a problem keeps when its file moves."""
    return (posixpath.basename(problem.name), problem.message, problem.count)


def _is_absent(side: Side) -> Mask:
    """Say, by name, whether a side has neither a resource nor a problem of that name."""
    is_absent = np.ones(side.name_count, np.bool_)
    is_absent[side.row_ids] = False
    is_absent[side.problem_ids] = False
    return is_absent


def _is_excused(errors: RuleErrors, removed: RuleErrors) -> Mask:
    """Say which errors pair up with a removed one that has the same descriptor and rule."""
    descs = np.concatenate([removed.descs, errors.descs])
    rules = np.concatenate([removed.rules, errors.rules])
    keys = row_codes([rules, *(descs[field] for field in field_names(RESOURCE_DESC1))])
    removed_keys, error_keys = np.split(keys, [len(removed.rules)])
    is_excused = np.zeros(len(error_keys), np.bool_)
    is_excused[pair_equal_keys(removed_keys, error_keys).new] = True
    return is_excused


def _name_and_rule_keys(side: Side, id_after_moves: Integers) -> Integers:
    """Return a number for each error, which is the same for the same name and rule."""
    errors = side.inventory.rule_errors
    ids = id_after_moves[side.row_ids[errors.rows]]
    return (ids.astype(np.int64) << 32) | errors.rules


def _unreadable_by_name(side: Side) -> Integers:
    counts = np.array([problem.count for problem in side.inventory.summary.problems], np.int64)
    return sum_by_id(side.problem_ids, counts, side.name_count)
