"""Pairs the entries of two arrays that have equal keys, one for one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .columns import Integers


class Pairs(NamedTuple):
    """For each pair, the position of its old entry and of its new one."""

    old: Integers
    new: Integers


def pair_equal_keys(old_keys: Integers, new_keys: Integers) -> Pairs:
    """Pair the first old and the first new entry with each key, then the second, and so on.

    The keys must be from 0 to 2^31.
    """
    _, old, new = np.intersect1d(
        _with_repeat_numbers(old_keys),
        _with_repeat_numbers(new_keys),
        assume_unique=True,
        return_indices=True,
    )
    return Pairs(old, new)


def _with_repeat_numbers(keys: Integers) -> Integers:
    """Make keys unique, by joining each with the number of equal keys that come before it."""
    order = np.argsort(keys, kind="stable")
    sorted_keys = keys[order]
    first_equal = np.searchsorted(sorted_keys, sorted_keys)
    repeat_numbers = np.empty_like(keys)
    repeat_numbers[order] = np.arange(len(keys)) - first_equal
    return (keys << 32) | repeat_numbers
