"""Checking the options that reports share, whether they come from Python or the command line."""

import dataclasses
import fractions
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...device import Device
from ..files.options import PathLike, ReadOptions
from ..words import MEASURES

#: What can make a call fail: the values of `fail_on`.
FAILURES = ("invalid", "unreadable", "budget")

Size = int | str
Budgets = Size | Iterable[Size] | Mapping[str, Size] | None
Names = str | Iterable[str] | None
#: A `Device`, the value of one of its fields, or the value of an option of `load`.
Option = Device | int | PathLike | Iterable[PathLike] | Mapping[str, int | str] | None

_NUMBER = r"(\d{1,30}(?:\.\d+)?) ?"
_READ_OPTIONS = {field.name: field.name for field in dataclasses.fields(ReadOptions)}
del _READ_OPTIONS["is_lenient"]
_READ_OPTIONS |= {"column": "columns", "set": "values"}


class Budget(NamedTuple):
    """The most bytes that the resources which match a glob may take."""

    #: None for a budget on everything.
    glob: str | None
    limit_bytes: int


class Growth(NamedTuple):
    """A growth limit, as a number of bytes or as a share of the old total."""

    extra_bytes: int
    share: fractions.Fraction

    def allowed_bytes(self, old_bytes: int) -> int:
        """Return how many bytes a total may grow by."""
        return self.extra_bytes + int(self.share * old_bytes)


def listed(given: Any) -> list[Any]:
    """Return a repeatable option as a list. It may be one value, several, or None."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    return list(given)


def byte_count(size: Size) -> int:
    """Parse a size. KiB, MiB and GiB are powers of 1024, and KB, MB and GB are powers of 1000."""
    match = re.fullmatch(rf"{_NUMBER}(?:([kmgt])(i?)b|b?)", str(size).strip().lower())
    if not match:
        raise ValueError(f"{size!r} is not a size; write it like 512MiB or 1.5GiB")
    number, prefix, binary = match.groups()
    unit = (1024 if binary else 1000) ** ("kmgt".index(prefix) + 1) if prefix else 1
    return int(fractions.Fraction(number) * unit)


def growth_of(limit: Size) -> Growth:
    """Parse `max_growth`."""
    if match := re.fullmatch(f"{_NUMBER}%", str(limit).strip()):
        return Growth(0, fractions.Fraction(match[1]) / 100)
    if not isinstance(limit, str) and limit % 1:
        raise ValueError(f"max_growth is {limit}, but must be whole bytes, or text such as '2%'")
    return Growth(byte_count(limit), fractions.Fraction())


def budgets_of(given: Budgets) -> list[Budget]:
    """Parse `budget`."""
    if isinstance(given, Mapping):
        return [Budget(str(glob), byte_count(size)) for glob, size in given.items()]
    parts = (str(each).rpartition("=") for each in listed(given))
    return [Budget(glob if equals else None, byte_count(size)) for glob, equals, size in parts]


def positive(name: str, value: Any) -> int:
    """Check that the option `name` is a positive whole number."""
    if not isinstance(value, numbers.Integral) or not 0 < int(value) < 2**31:
        raise ValueError(f"{name} is {value!r}, but must be a whole number from 1 to 2^31")
    return int(value)


def checked_measure(given: str) -> str:
    """Parse `measure`."""
    if (measure := str(given).lower().replace("_", "-")) not in MEASURES:
        raise ValueError(f"measure is {given!r}, but must be one of {', '.join(MEASURES)}")
    return measure


def failure_kinds(fail_on: Names) -> list[str]:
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
    texts = FAILURES if fail_on is None else listed(fail_on)
    kinds = {kind.strip().lower() for text in texts for kind in str(text).split(",")} - {"none"}
    if unknown := kinds - set(FAILURES):
        raise ValueError(
            f"{min(unknown)!r} is not a kind of failure; use {', '.join(FAILURES)} or none"
        )
    return [kind for kind in FAILURES if kind in kinds]


def split_options(
    options: Mapping[str, Any], default_gpus: Iterable[str]
) -> tuple[list[Device], dict[str, Any]]:
    """Split keywords into a device for each GPU, and the keywords for `load`."""
    fields = dict(options)
    device, gpus = fields.pop("device", None) or Device(), listed(fields.pop("gpu", None))
    if not isinstance(device, Device):
        raise TypeError(f'device is {device!r}, but must be a Device, such as Device("12_0")')
    reading = {_READ_OPTIONS[name]: fields.pop(name) for name in options if name in _READ_OPTIONS}
    for name in {"columns", "values"} & reading.keys():
        if not isinstance(reading[name], Mapping):
            reading[name] = dict(text.partition("=")[::2] for text in listed(reading[name]))
    known = [field.name for field in dataclasses.fields(Device)]
    for name in fields.keys() - known:
        others = ", ".join([*_READ_OPTIONS, "device", *known])
        raise TypeError(
            f"there is no option {name!r}; the options for reading and the device are {others}"
        )
    gpus = gpus or listed(vars(device)["_chosen"].get("gpu")) or list(default_gpus)
    devices = [dataclasses.replace(device, **fields, gpu=gpu) for gpu in gpus]
    return list(dict.fromkeys(devices)), {k: v for k, v in reading.items() if v is not None}
