"""Enums that read and write their own names."""

from __future__ import annotations

import decimal
import enum
import functools
import re
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
import numpy.typing as npt

from .format_spellings import AMBIGUOUS_SPELLINGS, D3D9_SPELLINGS, dxgi_spellings

# An SDK name that starts with a digit cannot be a member's name.
_MEMBER_NAMES = {
    "420_OPAQUE": "OPAQUE_420",
    "64KB_UNDEFINED_SWIZZLE": "UNDEFINED_SWIZZLE_64KB",
    "64KB_STANDARD_SWIZZLE": "STANDARD_SWIZZLE_64KB",
} | {f"{count}_SAMPLES": f"SAMPLES_{count}" for count in range(2, 17)}
_DIMENSION_SPELLINGS = {
    "1D": "TEXTURE1D",
    "2D": "TEXTURE2D",
    "3D": "TEXTURE3D",
    "TEX1D": "TEXTURE1D",
    "TEX2D": "TEXTURE2D",
    "TEX3D": "TEXTURE3D",
}
_MOST_CHARACTERS_SHOWN = 80
_HOW_TO_USE = """\
An argument or column of this type takes a member, a number or a name. `parse` finds one member,
and `names` turns an array of numbers into names."""
_Self = TypeVar("_Self", bound="Named")
_Function = TypeVar("_Function", bound=Callable[..., object])


def _cached(function: _Function) -> _Function:
    """Cache a function and keep its signature. The stubs of lru_cache refuse a class as a key."""
    return cast("_Function", functools.lru_cache(maxsize=256)(function))


class Named:
    """What the enums add to `enum.IntEnum` and `enum.IntFlag`."""

    __members__: ClassVar[Any]
    __prefixes__: ClassVar[tuple[str, ...]]

    @classmethod
    def parse(cls: type[_Self], value: int | str) -> _Self:
        """Find the member for a name or a number.

        Parameters
        ----------
        value
            A number, or a name in any letter case, with or without the SDK's prefix. Flags may be
            joined with `|`, and a format may go by another common name, such as "DXT5".

        Returns
        -------
        enum.Enum
            The member.

        Raises
        ------
        ValueError
            If there is no such member.

        Examples
        --------
        >>> fp.Format.parse("dxt5")
        <Format.BC3_UNORM: 77>
        """
        number = find_number(cls, value) if isinstance(value, str) else value
        if number is None:
            raise ValueError(unknown_name(cls, str(value)))
        return cls(number)  # type: ignore[call-arg]

    @classmethod
    def names(cls, values: npt.ArrayLike) -> npt.NDArray[np.str_]:
        """Convert an array of numbers to their names.

        Parameters
        ----------
        values
            Integers, in an array of any shape.

        Returns
        -------
        numpy.ndarray
            Strings, in the same shape. A number that has no name is written in digits.

        Raises
        ------
        TypeError
            If the values are not integers.

        Examples
        --------
        >>> fp.Format.names([98, 500]).tolist()
        ['BC7_UNORM', '500']
        """
        numbers = np.asarray(values)
        if numbers.size and numbers.dtype.kind not in "iu":
            raise TypeError(f"names takes integers, but got {numbers.dtype}")
        distinct = np.unique(numbers)
        texts = np.array([name_of(cls, int(number)) for number in distinct], dtype=np.str_)
        return np.asarray(texts.take(np.searchsorted(distinct, numbers)))


class NamedEnum(Named, enum.IntEnum):
    pass


class NamedFlags(Named, enum.IntFlag):
    pass


def define(
    base: Any, name: str, module: str, members: dict[str, int], *prefixes: str, doc: str
) -> Any:
    """Make an enum from a table in the core. `prefixes` are what the SDK puts before its names."""
    renamed = {_member_name(text): value for text, value in members.items()}
    defined = base(name, renamed, module=module)
    defined.__prefixes__ = prefixes
    defined.__doc__ = f"{doc}\n\n{_HOW_TO_USE}"
    return defined


def _member_name(text: str) -> str:
    if text.islower():  # the id of a rule, such as `bc-size-multiple`
        return text.replace("-", "_").upper()
    return _MEMBER_NAMES.get(text, text)


@_cached
def _numbers_by_name(names: type[Named]) -> dict[str, int]:
    return {name.upper(): int(member) for name, member in names.__members__.items()}


@_cached
def _numbers_by_spelling(names: type[Named]) -> dict[str, int]:
    """Map the other names of an enum's members, without underscores or hyphens, to numbers."""
    known = _numbers_by_name(names)
    spellings = _MEMBER_NAMES | _DIMENSION_SPELLINGS
    if "D3DFMT_" in names.__prefixes__:
        spellings |= D3D9_SPELLINGS
    if "DXGI_FORMAT_" in names.__prefixes__:
        spellings |= dxgi_spellings()
        spellings |= {name: name for name in known}
        for spelling, name in list(spellings.items()):  # as Unreal and Direct3D 9 write them
            spellings[f"PF{spelling}"] = name
            spellings[f"D3DFMT{spelling}"] = name
    numbers = {}
    for spelling, name in spellings.items():
        if name in known:
            numbers[spelling.replace("_", "")] = known[name]
    return numbers


_DECIMAL = re.compile(r"[+-]?\d{1,40}(\.\d{0,40})?(e[+-]?\d{1,2})?")
_HEXADECIMAL = re.compile(r"0x[0-9a-f]{1,32}")
_DECIMAL_COMMA = re.compile(r"^(\d+),00?$")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.000")


def parse_integer(text: str) -> int | None:
    """Parse a whole number in decimal or hexadecimal, or give None.

    A spreadsheet's `1024.0`, `1024,0` and `1.024E+03` are accepted. `1.02E+03` is not, as it has
    lost a digit. Nor is `2.000`, which means two thousand in much of the world.
    """
    text = text.strip().lower()
    if text[:1].isalpha():
        return None
    if text.isdecimal() and len(text) <= 40:
        return int(text)
    if _HEXADECIMAL.fullmatch(text):
        return int(text, 16)
    text = _DECIMAL_COMMA.sub(r"\1", text)
    if not _DECIMAL.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    number = decimal.Decimal(text)
    has_every_digit = int(number.as_tuple().exponent) <= 0
    if not has_every_digit or number != int(number):
        return None
    return int(number)


@_cached
def find_number(names: type[Named], text: str) -> int | None:
    """Parse a name, a number, or flags joined by `|`. Give None if any part is unknown."""
    if "|" in text and issubclass(names, enum.Flag):
        return _combined_flags(names, text.split("|"))
    name = _bare_name(names, text)
    number = _numbers_by_name(names).get(name)
    if number is None:
        number = _numbers_by_spelling(names).get(name.replace("_", ""))
    if number is None:
        number = parse_integer(text)
    return number


def _combined_flags(names: type[Named], parts: list[str]) -> int | None:
    flags = 0
    for part in parts:
        number = find_number(names, part)
        if number is None:
            return None
        flags |= number
    return flags


def unknown_name(names: type[Named], text: str, suggest: bool = True) -> str:
    """Give a message about a text that `find_number` could not parse."""
    if "|" in text and issubclass(names, enum.Flag):
        unknown_parts = [part for part in text.split("|") if find_number(names, part) is None]
        if unknown_parts:
            text = unknown_parts[0]
    name = _bare_name(names, text)
    meanings = AMBIGUOUS_SPELLINGS.get(name.replace("_", ""))
    if meanings and "DXGI_FORMAT_" in names.__prefixes__:
        return f"{text.strip()!r} is ambiguous: write {meanings[0]}, or {meanings[1]} for Unity's"
    message = f"{text.strip()[:_MOST_CHARACTERS_SHOWN]!r} is not a known {names.__name__} name"
    if suggest:
        message += _suggestion(names, name[:_MOST_CHARACTERS_SHOWN])
    return message


@_cached
def _prefixes(names: type[Named]) -> tuple[str, ...]:
    return (f"{names.__name__.upper()}.", *names.__prefixes__)


def _bare_name(names: type[Named], text: str) -> str:
    name = text.strip().upper()
    prefixes = _prefixes(names)
    if name.startswith(prefixes):
        for prefix in prefixes:
            name = name.removeprefix(prefix)
    return name.replace("-", "_")


@_cached
def _suggestion(names: type[Named], name: str) -> str:
    import difflib

    known = _numbers_by_name(names)
    if "CUBE" in name and "TEXTURE2D" in known:
        return "; a cube map is a TEXTURE2D, with is_cube or 6 faces"
    close = []
    if name:
        close = [other for other in known if other.startswith(name)][:3]
    if not close:
        close = difflib.get_close_matches(name, known, n=1)
    if not close:
        return ""
    return f"; did you mean {' or '.join(close)}?"


@_cached
def _names_by_number(names: type[Named]) -> dict[int, str]:
    """If several names share a number, the first is its name."""
    known: dict[int, str] = {}
    for name, member in names.__members__.items():
        known.setdefault(int(member), name)
    return known


def name_of(names: type[Named], number: int) -> str:
    """Name a number. Flags are joined with `|`, and those without a name come last, in hex."""
    known = _names_by_number(names)
    if not issubclass(names, enum.Flag) or number <= 0:
        return known.get(number, str(number))
    parts = []
    unnamed_bits = number
    for shift in range(number.bit_length()):
        bit = 1 << shift
        if number & bit and bit in known:
            parts.append(known[bit])
            unnamed_bits -= bit
    if unnamed_bits:
        parts.append(hex(unnamed_bits))
    return "|".join(parts)
