"""Words and figures for people."""

from collections.abc import Iterable
from typing import Any

import humanize

Json = dict[str, Any]

CHANGE_KINDS = ("added", "removed", "grew", "shrank", "changed")
MSAA_NOTE = "MSAA sizes are unmeasured on every GPU"


def bytes_text(count: int) -> str:
    return humanize.naturalsize(count, binary=True).replace("Bytes", "B").replace("Byte", "B")


def signed_bytes(count: int) -> str:
    return f"{'-' if count < 0 else '+'}{bytes_text(abs(count))}"


def series(words: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
