"""The invalid and unreadable resources that the old side of a diff did not already have."""

from __future__ import annotations

import itertools

import numpy as np

from ..files.found import Problem
from .columns import Integers
from .matching import Match, Side
from .moves import Moves
from .queries import sum_by_id
from .rule_errors import RuleErrors


def new_rule_errors(match: Match, moves: Moves) -> RuleErrors:
    """Return the new side's errors whose name breaks that rule more often than it did.

    A resource that only moved takes its old errors with it.
    """
    id_after_moves = np.arange(len(match.names))
    id_after_moves[moves.old_ids] = moves.new_ids
    old_keys = _name_and_rule_keys(match.old, id_after_moves)
    new_keys = _name_and_rule_keys(match.new, id_after_moves)

    keys, positions = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old_positions, new_positions = np.split(positions, [len(old_keys)])
    old_counts = np.bincount(old_positions, minlength=len(keys))
    new_counts = np.bincount(new_positions, minlength=len(keys))
    is_more_frequent = new_counts > old_counts
    return match.new.inventory.rule_errors.where(is_more_frequent[new_positions])


def new_problems(match: Match) -> list[Problem]:
    """Return the new side's problems whose name has more unreadable rows than it had."""
    is_worse = _unreadable_by_name(match.new) > _unreadable_by_name(match.old)
    problems = match.new.inventory.summary.problems
    return list(itertools.compress(problems, is_worse[match.new.problem_ids]))


def _name_and_rule_keys(side: Side, id_after_moves: Integers) -> Integers:
    """Return a number for each error, which is the same for the same name and rule."""
    errors = side.inventory.rule_errors
    ids = id_after_moves[side.row_ids[errors.rows]]
    return (ids.astype(np.int64) << 32) | errors.rules


def _unreadable_by_name(side: Side) -> Integers:
    counts = np.array([problem.count for problem in side.inventory.summary.problems], np.int64)
    return sum_by_id(side.problem_ids, counts, side.name_count)
