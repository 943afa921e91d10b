"""`d3dfootprint show`."""

import argparse
import dataclasses
import os
import re
from typing import Any

import d3dfootprint as fp

from .terminal import print_blocks, warn, with_options
from .values import DEVICE_FIELDS, exit_status, given, reading_keywords

_FIELD_OPTIONS = ("mip_levels", "array_size", "sample_count", "flags", "layout", "alignment")


def show(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    fields, reading = given(options, *_FIELD_OPTIONS), reading_keywords(options)
    if options.format is None and (os.path.exists(options.subject) or not _sides(options.subject)):
        subject = fp.load(options.subject, **reading)
        for problem in subject.problems:
            warn(f"{problem.name}: {with_options(problem.message)}")
        if subject.problems and not len(subject):
            return exit_status(options, unreadable=True)
        if len(subject) != 1:
            raise ValueError(
                f"{options.subject} holds {len(subject)} resources, but show takes one"
            )
        if options.set:  # `report` raises an error if no row uses the value
            fp.report(options.subject, **reading)
        stored = {name: subject.descs[name] for name in subject.descs.dtype.names or ()}
        if "array_size" in fields:
            del stored["depth_or_array_size"]
        subject = dataclasses.replace(subject, descs=_build(lambda: stored | fields))
    else:
        if options.set:
            raise ValueError("--set changes nothing: it only fills a field that a table lacks")
        subject = _from_words(options.subject, options.format, fields)
    result = fp.describe(subject, **given(options, "fail_on", *DEVICE_FIELDS))
    print_blocks(result.view())
    return int(not result.passed)


def _sides(text: str) -> list[str]:
    match = re.fullmatch(r"(\d+)(?:[x\u00d7](\d+))?(?:[x\u00d7](\d+))?", text.lower())
    return [side for side in match.groups() if side] if match else []


def _build(make: Any) -> Any:
    try:
        return fp.as_descs(make())
    except fp.InvalidDescriptorError as error:
        raise ValueError("; ".join(error.reasons)) from None
    except TypeError as error:
        raise ValueError(str(error)) from None


def _from_words(size: str, format: str | None, fields: dict[str, str]) -> Any:
    sides = _sides(size)
    if not sides:
        raise ValueError(f"{size!r} is not a size; write it like 1024x1024")
    if format is None and len(sides) > 1:
        raise ValueError(f"a texture needs a format, as in: show {size} BC7_UNORM")
    makers: list[Any] = [fp.texture1d, fp.texture2d, fp.texture3d]
    if format is None:
        return _build(lambda: fp.buffer(size, **fields))
    return _build(lambda: makers[len(sides) - 1](*sides, format, **fields))
