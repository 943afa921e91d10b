"""Turns the command line's options into keywords of the Python API, and a keyword back again."""

import argparse
import dataclasses
from typing import Any

import d3dfootprint as fp
from d3dfootprint.reports import KEYWORD_OF_OPTION, InputError, parse_assignments

#: What goes after `**` in a call. Each keyword has its own type, which the function checks.
Keywords = dict[str, Any]

_OPTION_OF_KEYWORD = {keyword: option for option, keyword in KEYWORD_OF_OPTION.items()}

DEVICE_FIELDS = [field.name for field in dataclasses.fields(fp.Device)]


def option_of(keyword: str) -> str:
    """Return the option for a keyword, such as "--tiled-tier" for "tiled_tier"."""
    name = _OPTION_OF_KEYWORD.get(keyword, keyword)
    return "--" + name.replace("_", "-")


def given(options: argparse.Namespace, *names: str) -> Keywords:
    """Return those of the named options that the user gave."""
    values = vars(options)
    return {name: values[name] for name in names if values[name] is not None}


def reading_keywords(options: argparse.Namespace) -> Keywords:
    """Return the keywords for `load`."""
    keywords = given(options, "exclude", "transcode_target", "encoding", "record", "rows")
    for option, texts in given(options, *KEYWORD_OF_OPTION).items():
        keywords[KEYWORD_OF_OPTION[option]] = parse_assignments(texts)
    return keywords


def device_keywords(options: argparse.Namespace) -> Keywords:
    """Return the fields of `Device` that the user gave. `gpu` is a list."""
    keywords = given(options, *DEVICE_FIELDS)
    check_device_fields(keywords)
    return keywords


def report_keywords(options: argparse.Namespace, *other_names: str) -> Keywords:
    """Return the keywords that every report takes, and those in `other_names`."""
    own = given(options, *other_names, "fail_on")
    return own | device_keywords(options) | reading_keywords(options)


def check_device_fields(keywords: Keywords) -> None:
    """Try each device field alone, so that the error for a wrong value can name its option."""
    for field in DEVICE_FIELDS:
        if field in keywords and field != "gpu":
            try:
                fp.Device(**{field: keywords[field]})
            except ValueError as error:
                raise InputError(str(error), (field,)) from None
