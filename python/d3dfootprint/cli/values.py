"""Parsing options' values, and turning the options into keywords of the Python API."""

import argparse
import dataclasses
from typing import Any

import d3dfootprint as fp
from d3dfootprint.reports import failure_kinds

#: The options for reading files, and the keyword of `load` that each becomes.
READING = {"exclude": "exclude", "transcode_target": "transcode_target", "column": "columns"}
READING |= {"set": "values", "encoding": "encoding", "record": "record", "rows": "rows"}
DEVICE_FIELDS = [field.name for field in dataclasses.fields(fp.Device)]


class Once(argparse.Action):
    """Refuses a second value, which would silently replace a limit or a check."""

    def __call__(self, parser: Any, options: Any, value: Any, option: str | None = None) -> None:
        """Store the value."""
        if (earlier := getattr(options, self.dest)) not in (self.default, value):
            raise argparse.ArgumentError(self, f"it takes one value, but has {earlier} and {value}")
        setattr(options, self.dest, value)


def positive(text: str) -> int:
    """Parse a positive whole number."""
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2^31")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    """Parse FIELD=VALUE."""
    field, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='")
    return field, value


def failures(text: str) -> str:
    """Check the value of --fail-on."""
    try:
        failure_kinds(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return those of the named options that the user gave."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def device_of(options: argparse.Namespace) -> fp.Device:
    """Return the device that the options describe, with the first GPU."""
    fields = given(options, *DEVICE_FIELDS)
    fields["gpu"] = next(iter(options.gpu or ()), None)
    return fp.Device(**fields)


def reading_keywords(options: argparse.Namespace) -> dict[str, Any]:
    """Return the keywords for `load`."""
    return {
        READING[name]: dict(value) if name in ("column", "set") else value
        for name, value in given(options, *READING).items()
    }


def keywords(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return the keywords that every report takes, and those in `names`."""
    return given(options, *names, "fail_on", *DEVICE_FIELDS) | reading_keywords(options)


def exit_status(options: argparse.Namespace, **happened: object) -> int:
    """Return 1 if a kind of failure that --fail-on lists has happened, and otherwise 0."""
    return int(any(happened.get(kind) for kind in failure_kinds(options.fail_on)))
