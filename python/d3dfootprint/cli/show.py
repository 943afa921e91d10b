"""`d3dfootprint show`."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import os
import re
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt

import d3dfootprint as fp
from d3dfootprint.reports import failure_kinds

from .keywords import Keywords, device_keywords, given, reading_keywords
from .suggestions import with_options
from .terminal import print_blocks, warn

_FIELD_OPTIONS = ("mip_levels", "array_size", "sample_count", "flags", "layout", "alignment")
# One to three numbers, with an x or a multiplication sign between them.
_SIZE = re.compile(r"(\d+)(?:[x\u00d7](\d+))?(?:[x\u00d7](\d+))?")


def show(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status."""
    if not _names_a_file(options):
        return _print_steps(_descriptor_from_size(options), options)
    catalog = fp.load(options.subject, **reading_keywords(options))
    for problem in catalog.problems:
        warn(f"{problem.name}: {with_options(problem.message, problem.options)}")
    if catalog.problems and not len(catalog):
        return 1 if "unreadable" in failure_kinds(options.fail_on) else 0
    if len(catalog) != 1:
        raise ValueError(f"{options.subject} holds {len(catalog)} resources, but show takes one")
    if options.set:  # `report` raises an error if no row uses the value
        fp.report(options.subject, **reading_keywords(options))
    return _print_steps(_with_fields(catalog, given(options, *_FIELD_OPTIONS)), options)


def _print_steps(resource: fp.Catalog | npt.NDArray[np.void], options: argparse.Namespace) -> int:
    """Print the description of a resource, and return the exit status."""
    result = fp.describe(resource, fail_on=options.fail_on, **device_keywords(options))
    print_blocks(result.view())
    return 0 if result.passed else 1


def _names_a_file(options: argparse.Namespace) -> bool:
    """Say whether the subject is a path. One that looks like a size is, only if it exists."""
    if options.format is not None:
        return False
    return os.path.exists(options.subject) or not _sides(options.subject)


def _sides(size: str) -> list[str]:
    """Return the numbers in text such as "64x32", or an empty list if it is not a size."""
    match = _SIZE.fullmatch(size.lower())
    if not match:
        return []
    return [side for side in match.groups() if side]


def _with_fields(catalog: fp.Catalog, fields: Keywords) -> fp.Catalog:
    """Replace some fields of a file's descriptor."""
    stored = {name: catalog.descs[name] for name in catalog.descs.dtype.names or ()}
    if "array_size" in fields:
        del stored["depth_or_array_size"]  # another name for the same field
    with _short_errors():
        descs = fp.as_descs(stored | fields)
    return dataclasses.replace(catalog, descs=descs)


def _descriptor_from_size(options: argparse.Namespace) -> npt.NDArray[np.void]:
    """Make a texture from a size and a format, or a buffer from a size alone."""
    if options.set:
        raise ValueError("--set changes nothing: it only fills a field that a table lacks")
    size = options.subject
    sides = _sides(size)
    if not sides:
        raise ValueError(f"{size!r} is not a size; write it like 1024x1024")
    if options.format is None and len(sides) > 1:
        raise ValueError(f"a texture needs a format, as in: show {size} BC7_UNORM")
    fields = given(options, *_FIELD_OPTIONS)
    with _short_errors():
        if options.format is None:
            return fp.buffer(size, **fields)
        if len(sides) == 1:
            return fp.texture1d(sides[0], options.format, **fields)
        if len(sides) == 2:
            return fp.texture2d(sides[0], sides[1], options.format, **fields)
        return fp.texture3d(sides[0], sides[1], sides[2], options.format, **fields)


@contextlib.contextmanager
def _short_errors() -> Iterator[None]:
    """Turn the errors of making one descriptor into a ValueError with no row numbers."""
    try:
        yield
    except fp.InvalidDescriptorError as error:
        raise ValueError("; ".join(error.reasons)) from None
    except TypeError as error:
        raise ValueError(str(error)) from None
