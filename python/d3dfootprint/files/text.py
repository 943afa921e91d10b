"""Opens a text file strictly, and never guesses its code page."""

import contextlib
import io
import json
from collections.abc import Iterator
from pathlib import Path

from .catalog import UnreadableError

_HEAD_BYTES = 1 << 16
# Our own output is always read as UTF-8, so that `diff` can compare it with a table in a code page.
_OWN_OUTPUT_MARK = b'"min_allocation_bytes"'


def codec_of(path: Path | str, encoding: str | None) -> str:
    """Choose a codec. `encoding` is ignored for a byte order mark, and for our own output."""
    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
    detected = json.detect_encoding(head)
    is_marked = detected in ("utf-8-sig", "utf-16", "utf-32") or _OWN_OUTPUT_MARK in head
    return detected if is_marked or encoding is None else encoding


@contextlib.contextmanager
def open_text(path: Path, encoding: str | None, limit_bytes: int) -> Iterator[io.TextIOWrapper]:
    """Open a file. One that is too large, or does not decode, raises UnreadableError."""
    if (size_bytes := path.stat().st_size) > limit_bytes:
        raise UnreadableError(
            f"the file has {size_bytes} bytes, but the limit for {path.suffix} is {limit_bytes}; "
            "split it, or use Parquet"
        )
    chosen = codec_of(path, encoding)
    try:
        with path.open(encoding=chosen, newline="") as text:
            yield text
    except UnicodeDecodeError as error:
        expected = encoding if chosen == encoding else "Unicode (UTF-8, UTF-16 or UTF-32)"
        raise UnreadableError(
            f"the text is not {expected}: it has the byte {error.object[error.start]:#04x}; "
            "save it as UTF-8, or name its code page, as in encoding='cp1252'"
        ) from None
