"""Turns one cell into a number, or says why it cannot be one."""

from __future__ import annotations

import dataclasses
import decimal
import enum
import functools
import numbers
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._names import Named, find_number, parse_integer, unknown_name

#: BAD marks a cell that its field cannot hold, and BLANK marks an empty cell.
BAD = int(np.iinfo(np.int64).min)
BLANK = BAD + 1
LARGEST = int(np.iinfo(np.int64).max)

_TRUTHS = {"true": 1, "false": 0}


@dataclasses.dataclass(frozen=True, eq=False)
class Field:
    """A numeric field or argument, with the range and the names that it accepts."""

    name: str
    dtype: np.dtype[Any]
    names: type[Named] | None = None
    #: The largest value allowed, if that is less than the dtype can hold.
    highest: int | None = None
    #: Lower-case words that stand for numbers. True and False count as "true" and "false".
    words: Mapping[str, int] = dataclasses.field(default_factory=dict)

    @functools.cached_property
    def is_switch(self) -> bool:
        return self.dtype.kind == "b"

    @functools.cached_property
    def limits(self) -> tuple[int, int]:
        if self.is_switch:
            return 0, 1
        limits = np.iinfo(self.dtype)
        return limits.min, self.highest or limits.max

    def number(self, cell: Any) -> int:
        """Give the number that a cell stands for, or BAD, or BLANK."""
        number = cell if type(cell) in (int, self.names) else self._parse(cell)
        if number is None or number == BLANK:
            return BAD if number is None else BLANK
        lowest, highest = self.limits
        return int(number) if lowest <= number <= highest and number <= LARGEST else BAD

    def refusal(self, cell: Any, suggest: bool = True) -> str:
        """Say why a bad cell is bad. `suggest` adds a spelling suggestion, which is slow."""
        if type(cell) is not str:
            if _may_be_rounded(cell):
                return f"{self.name} is {cell}, which a {cell.dtype} may have rounded"
            if self.names and self._is_of_another_enum(cell):
                return f"{self.name} is {cell!r}, which is not a member of {self.names.__name__}"
            cell = _plain(cell)
        if _is_blank(cell):
            return f"{self.name} is missing"
        if self.names and isinstance(cell, str) and parse_integer(cell) is None:
            return f"{self.name} {unknown_name(self.names, cell, suggest)}"
        lowest, highest = self.limits
        if isinstance(cell, str) or (isinstance(cell, int) and LARGEST < cell <= highest):
            highest = min(highest, LARGEST)  # text and mixed columns are read as int64
        wanted = "True or False" if self.is_switch else f"a whole number from {lowest} to {highest}"
        shown = repr(int(cell) if isinstance(cell, enum.Enum) and isinstance(cell, int) else cell)
        shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
        return f"{self.name} is {shown}, but must be {wanted}"

    def _is_of_another_enum(self, cell: Any) -> bool:
        return bool(self.names and isinstance(cell, Named) and not isinstance(cell, self.names))

    def _parse(self, cell: Any) -> int | None:
        if type(cell) is not str:
            if _may_be_rounded(cell) or self._is_of_another_enum(cell):
                return None
            cell = _plain(cell)
        if _is_blank(cell):
            return BLANK
        if isinstance(cell, str | bool):
            if self.names:
                return find_number(self.names, str(cell))
            words = self.words or (_TRUTHS if self.is_switch else {})
            text = str(cell).strip().lower()
            return words[text] if text in words else parse_integer(text)
        if isinstance(cell, numbers.Integral):
            return int(cell)
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        return parse_integer(f"{cell.normalize():f}") if isinstance(cell, decimal.Decimal) else None


def _may_be_rounded(cell: Any) -> bool:
    """Say whether a float is so large that its type cannot tell it from the next whole number."""
    if not isinstance(cell, np.floating):
        return False
    return bool(abs(cell) >= 2.0 ** (np.finfo(cell.dtype).nmant + 1))


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.generic):
        cell = str(cell) if isinstance(cell, np.datetime64 | np.timedelta64) else cell.item()
    return cell.decode(errors="replace") if isinstance(cell, bytes) else cell


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    pandas_null = getattr(sys.modules.get("pandas"), "NA", None)
    is_nan = isinstance(cell, float) and cell != cell
    return cell is None or cell is np.ma.masked or cell is pandas_null or is_nan
