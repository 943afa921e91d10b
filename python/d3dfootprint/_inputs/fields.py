"""Turns one cell into a number, and words the refusal of a cell that is not one."""

from __future__ import annotations

import dataclasses
import decimal
import functools
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .names import Named, find_number, parse_integer, unknown_name

#: Stands for a cell that its field cannot hold.
BAD = -(2**63)
#: Stands for an empty cell.
BLANK = BAD + 1
#: The largest int64.
LARGEST = 2**63 - 1

_TRUTHS = {"true": 1, "false": 0}
# How R, numpy and databases write a blank cell.
_NULL_WORDS = ("na", "nan", "null", "\\n")
_NUMBER_TYPES = (int, float, decimal.Decimal, np.longdouble)
_MOST_CHARACTERS_SHOWN = 60


class Limits(NamedTuple):
    lowest: int
    highest: int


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
    def limits(self) -> Limits:
        if self.dtype == bool:
            return Limits(0, 1)
        of_dtype = np.iinfo(self.dtype)
        if self.highest is None:
            return Limits(of_dtype.min, of_dtype.max)
        return Limits(of_dtype.min, self.highest)

    def number(self, cell: object) -> int:
        """Give the number that a cell stands for, or BAD, or BLANK."""
        value = _to_python(cell)
        if value is None:
            return BLANK
        if isinstance(value, (str, bool)):
            value = self._parse(str(value))
            if value == BLANK:
                return BLANK
        if not isinstance(value, _NUMBER_TYPES) or self._is_of_another_enum(value):
            return BAD
        lowest, highest = self.limits
        largest_exact = _largest_exact(cell)
        fits = lowest <= value <= highest and -largest_exact <= value <= largest_exact
        if not fits or value != int(value):
            return BAD
        return int(value)

    def refusal(self, cell: object, suggest: bool = True) -> str:
        """Say what a bad cell should have been. `suggest` adds a spelling, which is slow."""
        value = _to_python(cell)
        if value is None or (isinstance(value, str) and value.strip().lower() in _NULL_WORDS):
            return f"{self.name} is missing"
        if self.names and isinstance(value, str):
            return f"{self.name} {unknown_name(self.names, value, suggest)}"
        if self.names and self._is_of_another_enum(value):
            enum_name = f"{self.names.__module__}.{self.names.__name__}"
            return f"{self.name} is {value!r}, which is not a member of {enum_name}"
        lowest, highest = self.limits
        # The field could hold such a number, but the cell's own type may not have.
        is_inexact = isinstance(value, int | float) and _largest_exact(cell) < abs(value) <= highest
        if is_inexact and isinstance(value, float):
            return f"{self.name} is {value}, which a {np.asarray(cell).dtype} may have rounded"
        if self.dtype == bool:
            return f"{self.name} is {_shown(value)}, but must be True or False"
        if is_inexact or isinstance(value, str):
            highest = min(highest, LARGEST)  # text and mixed columns are read as int64
        wanted = f"a whole number from {lowest} to {highest}"
        return f"{self.name} is {_shown(value)}, but must be {wanted}"

    def _parse(self, text: str) -> int | None:
        """Give the number that a text stands for, or BLANK, or None if it stands for nothing."""
        word = text.strip().lower()
        if self.names:
            number = find_number(self.names, text)
        elif self.words and word in self.words:
            number = self.words[word]
        elif word in _TRUTHS and self.dtype == bool:
            number = _TRUTHS[word]
        else:
            number = parse_integer(word)
        if number is None and word in _NULL_WORDS:
            return BLANK
        return number

    def _is_of_another_enum(self, value: object) -> bool:
        """Say whether a value is, for example, a Dimension that was given as a format."""
        return self.names is not None and isinstance(value, Named) and type(value) is not self.names


def _shown(value: object) -> str:
    text = repr(value)
    if len(text) > _MOST_CHARACTERS_SHOWN:
        return text[: _MOST_CHARACTERS_SHOWN - 3] + "..."
    return text


def _largest_exact(cell: object) -> int:
    """Give the largest whole number that a cell's type is sure to hold unrounded."""
    if isinstance(cell, (str, int)):
        return LARGEST
    if _is_array_of_one_value(cell):
        cell = np.asarray(cell)[()]
    if isinstance(cell, (float, np.floating)):
        significant_bits = int(np.finfo(type(cell)).nmant) + 1
        return min((1 << significant_bits) - 1, LARGEST)
    return LARGEST


def _is_array_of_one_value(cell: object) -> bool:
    """Say whether a cell is an array with no axes, such as a field of a single descriptor."""
    return not isinstance(cell, np.generic) and getattr(cell, "ndim", None) == 0


def _to_python(cell: object) -> object:
    """Convert numpy's scalars and bytes to Python's own types, and any blank cell to None."""
    if isinstance(cell, np.generic):
        is_time = cell.dtype.kind in "mM"  # `item` could make a number of it
        cell = str(cell) if is_time else cell.item()
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    if isinstance(cell, str):
        return cell if cell.strip() else None
    if isinstance(cell, _NUMBER_TYPES):
        is_nan = cell != cell
        return None if is_nan else cell
    if cell is np.ma.masked or cell is getattr(sys.modules.get("pandas"), "NA", None):
        return None
    if _is_array_of_one_value(cell):
        inner = np.asanyarray(cell)[()]
        if inner is not cell:
            return _to_python(inner)
    return cell
