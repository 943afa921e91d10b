"""Parses the value of each option that the reports share."""

import dataclasses
import fractions
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict, cast, overload

from ...device import Device, chosen_gpu
from ..files.options import PathLike
from ..messages import InputError
from ..words import MEASURES, Failure, Measure

#: What can make a call fail: the values of `fail_on`.
FAILURES: tuple[Failure, ...] = ("invalid", "unreadable", "budget")

Size = int | str
Budgets = Size | Iterable[Size] | Mapping[str, Size] | None
Names = str | Iterable[str] | None
#: A `Device`, the value of one of its fields, or the value of an option of `load`.
Option = Device | int | PathLike | Iterable[PathLike] | Mapping[str, int | str] | None

_NUMBER = r"(?P<number>\d{1,30}(?:\.\d+)?) ?"
_SIZE = re.compile(rf"{_NUMBER}(?:(?P<prefix>[kmgt])(?P<binary>i?)b|b?)")
_PERCENTAGE = re.compile(rf"{_NUMBER}%")
_POWER_OF_PREFIX = {"k": 1, "m": 2, "g": 3, "t": 4}


class ReadKeywords(TypedDict, total=False):
    """The keywords of `load` that the user gave. `ReadOptions.checked` checks their values."""

    exclude: Iterable[PathLike]
    transcode_target: int | str
    columns: Mapping[str, str]
    values: Mapping[str, int | str]
    record: str
    encoding: str
    rows: str | Iterable[str]
    threads: int


#: The command line's names for two of those keywords.
KEYWORD_OF_OPTION = {"column": "columns", "set": "values"}
_READ_OPTIONS = (*ReadKeywords.__annotations__, *KEYWORD_OF_OPTION)
_DEVICE_FIELDS = tuple(field.name for field in dataclasses.fields(Device))


class Budget(NamedTuple):
    """The most bytes that the resources which match a glob may take."""

    #: None for a budget on everything.
    glob: str | None
    limit_bytes: int


class GrowthLimit(NamedTuple):
    """How much a total may grow: a number of bytes, or a share of the old total."""

    extra_bytes: int = 0
    share: fractions.Fraction = fractions.Fraction(0)

    def allowed_bytes(self, old_bytes: int) -> int:
        """Return how many bytes a total may grow by."""
        return self.extra_bytes + int(self.share * old_bytes)


class DevicesAndKeywords(NamedTuple):
    """What the `**options` of a report ask for."""

    #: One for each chosen GPU.
    devices: list[Device]
    read_keywords: ReadKeywords


@overload
def listed(given: Names) -> Sequence[str]: ...
@overload
def listed(given: Size | Iterable[Size] | None) -> Sequence[Size]: ...
@overload
def listed(given: object) -> Sequence[object]: ...
def listed(given: object) -> Sequence[object]:
    """Return a repeatable option as a list. It may be one value, several, or None."""
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def parse_assignments(
    texts: Iterable[str], example: str = "width=SizeX or mips=1"
) -> dict[str, str]:
    """Parse texts of the form FIELD=VALUE.

    Parameters
    ----------
    texts
        Each is split at its first "=".
    example
        What the error shows as the right way to write one.

    Returns
    -------
    dict
        Each field's value. If a field is repeated, the last wins.

    Raises
    ------
    ValueError
        If a text has no "=".

    Examples
    --------
    >>> parse_assignments(["width=SizeX", "mips=1"])
    {'width': 'SizeX', 'mips': '1'}
    """
    assignments = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise ValueError(f"{text!r} has no '='; write it like {example}")
        assignments[name] = value
    return assignments


def parse_size(size: Size) -> int:
    """Return a size's bytes. KiB, MiB and GiB are powers of 1024, and KB, MB and GB of 1000."""
    match = _SIZE.fullmatch(str(size).strip().lower())
    if not match:
        raise ValueError(f"{size!r} is not a size; write it like 512MiB or 1.5GiB")
    base = 1024 if match["binary"] else 1000
    power = _POWER_OF_PREFIX.get(match["prefix"], 0)
    return int(fractions.Fraction(match["number"]) * base**power)


def parse_growth_limit(limit: Size) -> GrowthLimit:
    """Parse one value of `max_growth`."""
    percentage = _PERCENTAGE.fullmatch(str(limit).strip())
    if percentage:
        return GrowthLimit(share=fractions.Fraction(percentage["number"]) / 100)
    if not isinstance(limit, str) and limit % 1 != 0:
        raise ValueError(f"max_growth is {limit}, but must be whole bytes, or text such as '2%'")
    try:
        return GrowthLimit(extra_bytes=parse_size(limit))
    except ValueError as error:
        raise InputError(f"{error}, or as a percentage such as 2%", ("max_growth",)) from None


def parse_budgets(given: Budgets) -> list[Budget]:
    """Parse `budget`."""
    if isinstance(given, Mapping):
        return [Budget(str(glob), parse_size(size)) for glob, size in given.items()]
    budgets = []
    for text in map(str, listed(given)):
        glob, equals, size = text.rpartition("=")
        budgets.append(Budget(glob if equals else None, parse_size(size)))
    return budgets


def parse_measure(given: str) -> Measure:
    """Return the key of `MEASURES` that `measure` means."""
    spelling = str(given).lower().replace("_", "-")
    for measure in MEASURES:
        if measure == spelling:
            return measure
    raise ValueError(f"measure is {given!r}, but must be one of {', '.join(MEASURES)}")


def parse_positive(name: str, value: object) -> int:
    """Check an option that counts something, such as `top`.

    Parameters
    ----------
    name
        What the error calls the option.
    value
        What the user gave.

    Returns
    -------
    int
        The value.

    Raises
    ------
    ValueError
        If it is not a whole number from 1 to 2,147,483,647.

    Examples
    --------
    >>> parse_positive("top", 10)
    10
    """
    if not isinstance(value, numbers.Integral) or not 0 < int(value) < 2**31:
        raise ValueError(f"{name} is {value!r}, but must be a whole number from 1 to 2,147,483,647")
    return int(value)


def parse_positive_or_none(name: str, value: object) -> int | None:
    """Check that the option `name` is a positive whole number, if it was given."""
    if value is None:
        return None
    return parse_positive(name, value)


def failure_kinds(fail_on: Names) -> list[Failure]:
    """Parse `fail_on`.

    Parameters
    ----------
    fail_on
        Names from `FAILURES`, in a list or joined by commas. "none" adds nothing, and None means
        all of them.

    Returns
    -------
    list of str
        The names, in the order of `FAILURES`.

    Raises
    ------
    ValueError
        If a name is unknown.

    Examples
    --------
    >>> failure_kinds("budget,invalid"), failure_kinds("none")
    (['invalid', 'budget'], [])
    """
    if fail_on is None:
        return list(FAILURES)
    kinds: set[str] = set()
    for text in map(str, listed(fail_on)):
        kinds.update(kind.strip().lower() for kind in text.split(","))
    unknown = kinds - {*FAILURES, "none"}
    if unknown:
        raise ValueError(
            f"{min(unknown)!r} is not a kind of failure; use {', '.join(FAILURES)} or none"
        )
    return [kind for kind in FAILURES if kind in kinds]


def split_options(options: Mapping[str, Option], default_gpus: Iterable[str]) -> DevicesAndKeywords:
    """Split a report's `**options` into a device for each GPU, and the keywords for `load`."""
    known = (*_READ_OPTIONS, "device", *_DEVICE_FIELDS)
    for name in options:
        if name not in known:
            raise TypeError(
                f"there is no option {name!r}; the options for reading and the device are "
                + ", ".join(known)
            )
    return DevicesAndKeywords(_devices(options, default_gpus), _read_keywords(options))


def _devices(options: Mapping[str, Option], default_gpus: Iterable[str]) -> list[Device]:
    """Apply the options that are fields of `Device` to the option `device`, once for each GPU."""
    device = options.get("device") or Device()
    if not isinstance(device, Device):
        raise TypeError(f'device is {device!r}, but must be a Device, such as Device("12_0")')

    gpus = listed(options.get("gpu"))
    if not gpus:
        # Every device has a GPU, but it replaces the defaults only if the user chose it.
        gpus = listed(chosen_gpu(device))
    if not gpus:
        gpus = list(default_gpus)

    fields = {name: value for name, value in options.items() if name in _DEVICE_FIELDS}
    devices = []
    for gpu in gpus:
        changes = fields | {"gpu": gpu}
        # Device checks the values itself.
        on_gpu = dataclasses.replace(device, **changes)  # type: ignore[arg-type]
        if on_gpu not in devices:
            devices.append(on_gpu)
    return devices


def _read_keywords(options: Mapping[str, Option]) -> ReadKeywords:
    """Pick out the options of `load`. `columns` and `values` may be texts such as "width=W"."""
    keywords = {}
    for name, value in options.items():
        if name not in _READ_OPTIONS:
            continue
        keyword = KEYWORD_OF_OPTION.get(name, name)
        if keyword in ("columns", "values") and not isinstance(value, Mapping):
            value = parse_assignments(map(str, listed(value)))
        if value is not None:
            keywords[keyword] = value
    return cast("ReadKeywords", keywords)
