"""Opens a text file strictly, and never guesses its code page."""

import contextlib
import io
import json
from collections.abc import Iterator

from ...._inputs.api import is_own_output
from ..found import UnreadableError
from ..kinds import suffix_of
from ..options import ReadOptions
from .table_file import TableFile

_SAMPLE_BYTES = 1 << 16
_ENCODINGS_WITH_BYTE_ORDER_MARK = ("utf-8-sig", "utf-16", "utf-32")


@contextlib.contextmanager
def open_text(
    file: TableFile, options: ReadOptions, limit_bytes: int
) -> Iterator[io.TextIOWrapper]:
    """Open a file. One that is too large, or does not decode, raises UnreadableError."""
    if file.file_bytes > limit_bytes:
        raise UnreadableError(
            f"the file has {file.file_bytes} bytes, but the limit for {suffix_of(file.name)} is "
            f"{limit_bytes}; split it, or use Parquet"
        )
    with open(file.path, "rb") as raw:
        encoding = _choose_encoding(raw.read(_SAMPLE_BYTES), options.encoding)
        raw.seek(0)
        errors = "replace" if options.is_lenient else "strict"
        try:
            with io.TextIOWrapper(raw, encoding, errors, newline="") as text:
                yield text
        except UnicodeDecodeError as error:
            expected = "Unicode (UTF-8, UTF-16 or UTF-32)"
            if encoding == options.encoding:
                expected = encoding
            raise UnreadableError(
                f"the text is not {expected}: it has the byte {error.object[error.start]:#04x}; "
                "save it as UTF-8, or name its code page, as in encoding='cp1252'",
                options=("encoding",),
            ) from None


def _choose_encoding(start: bytes, users_encoding: str | None) -> str:
    """Use the user's encoding, unless there is none or the file's start shows it to be Unicode."""
    detected: str = json.detect_encoding(start)
    if not users_encoding or detected in _ENCODINGS_WITH_BYTE_ORDER_MARK:
        return detected
    # Our own output is always UTF-8, even when `diff` compares it with a table in a code page.
    # We know it by its titles, which are in quotes in CSV and JSON alike.
    quoted_texts = start.decode("latin-1").split('"')
    if is_own_output(quoted_texts):
        return detected
    return users_encoding
