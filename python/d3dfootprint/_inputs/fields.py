"""Turns one cell into a number, and words the refusal of a cell that is not one."""

from __future__ import annotations

import dataclasses
import decimal
import functools
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from .names import Named, find_number, parse_integer, unknown_name

#: BAD marks a cell that its field cannot hold, and BLANK marks an empty cell.
BAD, BLANK, LARGEST = -(2**63), -(2**63) + 1, 2**63 - 1

_TRUTHS = {"true": 1, "false": 0}
# How R, numpy and databases write a blank cell.
_NULL_WORDS = ("na", "nan", "null", "\\n")


@dataclasses.dataclass(frozen=True, eq=False)
class Field:
    """A numeric field or argument, with the range and the names that it accepts."""

    name: str
    dtype: np.dtype[Any]
    names: type[Named] | None = None
    #: The largest value allowed, if that is less than the dtype can hold.
    highest: int | None = None
    #: Lower-case words that stand for numbers. True and False count as "true" and "false".
    words: Mapping[str, int] | None = None

    @functools.cached_property
    def limits(self) -> tuple[int, int]:
        if self.dtype == bool:
            return 0, 1
        return np.iinfo(self.dtype).min, self.highest or np.iinfo(self.dtype).max

    def number(self, cell: Any) -> int:
        """Give the number that a cell stands for, or BAD, or BLANK."""
        if (value := _plain(cell)) is None:
            return BLANK
        if isinstance(value, (str, bool)) and (value := self._parse(str(value))) == BLANK:
            return BLANK
        if not isinstance(value, (int, float, decimal.Decimal)) or self._is_foreign(value):
            return BAD
        (lowest, highest), exact = self.limits, _largest_exact(cell)
        fits = lowest <= value <= highest and -exact <= value <= exact
        return int(value) if fits and value == int(value) else BAD

    def refusal(self, cell: Any, suggest: bool = True) -> str:
        """Say what a bad cell should have been. `suggest` adds a spelling, which is slow."""
        value = _plain(cell)
        if value is None or (isinstance(value, str) and value.strip().lower() in _NULL_WORDS):
            return f"{self.name} is missing"
        if self.names and isinstance(value, str):
            return f"{self.name} {unknown_name(self.names, value, suggest)}"
        if self.names and self._is_foreign(value):
            wanted = f"{self.names.__module__}.{self.names.__name__}"
            return f"{self.name} is {value!r}, which is not a member of {wanted}"
        lowest, highest = self.limits
        is_past_type = (
            isinstance(value, int | float) and _largest_exact(cell) < abs(value) <= highest
        )
        if is_past_type and isinstance(value, float):
            return f"{self.name} is {value}, which a {np.dtype(type(cell))} may have rounded"
        if is_past_type or isinstance(value, str):
            highest = min(highest, LARGEST)  # text and mixed columns are read as int64
        wanted = f"a whole number from {lowest} to {highest}"
        wanted = "True or False" if self.dtype == bool else wanted
        shown = repr(value)
        shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
        return f"{self.name} is {shown}, but must be {wanted}"

    def _parse(self, text: str) -> int | None:
        word = text.strip().lower()
        if self.names:
            number = find_number(self.names, text)
        else:
            words = self.words or (_TRUTHS if self.dtype == bool else {})
            number = words.get(word, parse_integer(word))
        return BLANK if number is None and word in _NULL_WORDS else number

    def _is_foreign(self, value: Any) -> bool:
        """Say whether a value belongs to another enum, such as a Dimension given as a format."""
        return bool(self.names and isinstance(value, Named) and type(value) is not self.names)


def _largest_exact(cell: Any) -> int:
    """Give the largest whole number that a cell's type is sure to hold unrounded."""
    if isinstance(cell, (float, np.floating)):
        return int(2 ** (np.finfo(type(cell)).nmant + 1) - 1)
    return LARGEST


def _plain(cell: Any) -> Any:
    """Convert numpy's scalars and bytes to Python's own types, and any blank cell to None."""
    if isinstance(cell, np.generic):
        cell = str(cell) if cell.dtype.kind in "mM" else cell.item()
    if isinstance(cell, (str, bytes)):
        text = cell if isinstance(cell, str) else cell.decode(errors="replace")
        return text if text.strip() else None
    if isinstance(cell, (int, float, decimal.Decimal)):
        return cell if cell == cell else None  # NaN differs from itself
    is_null = cell is np.ma.masked or cell is getattr(sys.modules.get("pandas"), "NA", None)
    return None if is_null else cell
