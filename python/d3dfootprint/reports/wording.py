"""Words and figures for people."""

from collections.abc import Iterable
from typing import Any

import humanize

Json = dict[str, Any]

BYTE_TITLES = {"texel_bytes": "Texels", "upload_bytes": "Upload", "heap_bytes": "Heap (est.)"}
CHANGE_KINDS = ("added", "removed", "grew", "shrank", "changed")
MSAA_NOTE = "MSAA sizes are unmeasured on every GPU"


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
