"""From parsed options to the keywords of the Python API."""

import argparse
import dataclasses
from typing import Any

import d3dfootprint as fp
from d3dfootprint.reports import failure_kinds

READING = {"exclude": "exclude", "transcode_target": "transcode_target", "column": "columns"}
READING |= {"set": "values", "encoding": "encoding", "record": "record"}
DEVICE_FIELDS = [field.name for field in dataclasses.fields(fp.Device)]


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number from 1 to 2^31")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='")
    return field, value


def failures(text: str) -> str:
    try:
        failure_kinds(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the options that the call has."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def reading_keywords(options: argparse.Namespace) -> dict[str, Any]:
    return {
        READING[name]: dict(value) if name in ("column", "set") else value
        for name, value in given(options, *READING).items()
    }


def keywords(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The options that every command which reads paths has, and some more."""
    return given(options, *names, "fail_on", *DEVICE_FIELDS) | reading_keywords(options)


def exit_status(options: argparse.Namespace, **happened: object) -> int:
    return int(any(happened.get(kind) for kind in failure_kinds(options.fail_on)))
