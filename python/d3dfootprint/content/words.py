"""Words and figures for people."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Literal

import humanize

#: What can make a call fail.
Failure = Literal["invalid", "unreadable", "budget"]
#: The kinds of bytes that a limit can apply to.
Measure = Literal["heap", "min-heap", "upload", "texels"]

#: What reports call each measure.
MEASURES: dict[Measure, str] = {
    "heap": "estimated GPU memory",
    "min-heap": "estimated GPU memory at the smallest alignments",
    "upload": "upload size",
    "texels": "texel size",
}
#: The GPUs whose models were fitted to sizes from real drivers.
MEASURED_GPUS = ("nvidia", "amd-rdna2", "amd-rdna3")
#: The title of each measure's total.
MEASURE_TITLES: dict[Measure, str] = {
    "heap": "GPU memory",
    "min-heap": "GPU memory at the smallest alignments",
    "upload": "Upload",
    "texels": "Texels",
}
#: The three byte counts that every resource has, and the title of each in a table.
BYTE_TITLES = {"heap_bytes": "GPU memory (est.)", "texel_bytes": "Texels", "upload_bytes": "Upload"}
#: The sizes behind this model came from a card whose vendor we could only infer.
INFERRED_GPU = "nvidia"
MSAA_NOTE = "MSAA sizes are unmeasured on every GPU"

# Control characters, line separators, and the marks that reverse the direction of text.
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
    escaped = _CONTROL_CODE.sub(_backslash_escape, str(text))
    return _CI_COMMAND.sub(r"#\\#", escaped)


def _backslash_escape(control_code: re.Match[str]) -> str:
    return control_code[0].encode("unicode_escape").decode()


def quoted(argument: str) -> str:
    """Quote an option's value for the user's shell, if it needs that."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    if os.name == "nt":
        return f'"{argument}"'
    return shlex.quote(argument)


def unreadable_kind(suffix: str, is_image: bool = False) -> str:
    """Return the message for a type of file that we do not read, with the way to skip it."""
    if is_image:
        cause = f"a {suffix} image cannot be sized"
    else:
        cause = f"a {suffix} file may hold textures, but we cannot read it"
    return f"{cause}; to skip these: --exclude {quoted('*' + suffix)}"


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
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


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
    text = humanize.naturalsize(count, binary=True)
    return text.replace("Bytes", "B").replace("Byte", "B")


def signed_bytes(count: int) -> str:
    """Write a change in bytes, with its sign."""
    sign = "-" if count < 0 else "+"
    return sign + bytes_text(abs(count))


def series(words: Iterable[str]) -> str:
    """Join words as in "a, b and c"."""
    *others, last = words
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def first_and_more(first_name: str, name_count: int) -> str:
    """Stand for some names by the first, as in "a.dds and 2 more"."""
    if name_count == 1:
        return first_name
    return f"{first_name} and {name_count - 1:,} more"


def measures_in_order(budgeted: Measure) -> list[Measure]:
    """Return the measures whose totals a result shows. The one that limits apply to is first."""
    always_shown: list[Measure] = ["heap", "texels", "upload"]
    others = [measure for measure in always_shown if measure != budgeted]
    return [budgeted, *others]


def gpu_basis(gpu: str) -> str:
    """Say what a GPU's model is based on."""
    if gpu not in MEASURED_GPUS:
        return "unmeasured, and follows the vendor's library"
    if gpu == INFERRED_GPU:
        return "fitted to real sizes (the card's vendor is inferred)"
    return "fitted to real sizes"
