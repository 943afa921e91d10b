"""Words and figures for people."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Any

import humanize

Json = dict[str, Any]

#: The kinds of bytes that a limit can apply to, and what reports call each.
MEASURES = {
    "heap": "estimated GPU memory",
    "min-heap": "estimated GPU memory at the smallest alignments",
    "upload": "upload size",
    "texels": "texel size",
}
#: The GPUs whose models were fitted to sizes from real drivers.
MEASURED_GPUS = ("nvidia", "amd-rdna2", "amd-rdna3")
BYTE_TITLES = {"texel_bytes": "Texels", "upload_bytes": "Upload", "heap_bytes": "GPU memory (est.)"}
CHANGE_KINDS = ("added", "removed", "grew", "shrank", "changed")
MSAA_NOTE = "MSAA sizes are unmeasured on every GPU"

_CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# GitHub, Azure and TeamCity obey `##[error]` and its like anywhere in a line of a log.
_CI_COMMAND = re.compile(r"##(?=[\w-]*\[)")


def printable(text: object) -> str:
    r"""Escape control codes, so that a user's text cannot move the cursor or command a CI system.

    Parameters
    ----------
    text
        Anything that `str` accepts.

    Returns
    -------
    str
        The text, with each control code written as a backslash escape.

    Examples
    --------
    >>> print(printable("two\nlines"))
    two\nlines
    """
    escaped = _CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), str(text))
    return _CI_COMMAND.sub(r"#\\#", escaped)


def printable_name(name: str) -> str:
    """Escape any bytes in a file name that are not valid UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def quoted(argument: str) -> str:
    """Quote an option's value for the user's shell, if it needs that."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return f'"{argument}"' if os.name == "nt" else shlex.quote(argument)


def unreadable_kind(suffix: str, is_image: bool = False) -> str:
    """Give the cause for a file of a kind that we cannot read. Lists show it once for all."""
    what = f"a {suffix} image cannot be sized" if is_image else f"a {suffix} file may hold textures"
    return f"{what}; to skip these: --exclude {quoted('*' + suffix)}"


def is_unreadable_kind(cause: str) -> bool:
    """Say whether a cause is one that `unreadable_kind` gave."""
    return "; to skip these: --exclude " in cause


def counted(count: int, noun: str) -> str:
    """Write a count with its noun.

    Parameters
    ----------
    count
        How many there are.
    noun
        The singular. The plural adds an "s".

    Returns
    -------
    str
        The count, with commas between thousands, and the noun.

    Examples
    --------
    >>> counted(1, "texture"), counted(2500, "texture")
    ('1 texture', '2,500 textures')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bytes_text(count: int) -> str:
    """Write a number of bytes as reports do, in powers of 1024.

    Parameters
    ----------
    count
        The number of bytes.

    Returns
    -------
    str
        The number with its unit. From 1 KiB up it is rounded to one decimal place.

    Examples
    --------
    >>> bytes_text(512), bytes_text(1536)
    ('512 B', '1.5 KiB')
    """
    return humanize.naturalsize(count, binary=True).replace("Bytes", "B").replace("Byte", "B")


def signed_bytes(count: int) -> str:
    """Write a change in bytes, with its sign."""
    return f"{'-' if count < 0 else '+'}{bytes_text(abs(count))}"


def series(words: Iterable[str]) -> str:
    """Join words as in "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def gpu_basis(gpu: str) -> str:
    """Say what a GPU's model is based on."""
    if gpu not in MEASURED_GPUS:
        return "unmeasured, and follows the vendor's library"
    return "fitted to real sizes" + (" (the card's vendor is inferred)" if gpu == "nvidia" else "")
