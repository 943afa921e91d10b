"""Opens a text file strictly, and never guesses its code page."""

import contextlib
import io
import json
from collections.abc import Iterator

from ...._inputs.api import is_own_output
from ..found import UnreadableError
from ..kinds import suffix_of
from ..options import ReadOptions
from .cells import TableFile

_HEAD_BYTES = 1 << 16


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
        head = raw.read(_HEAD_BYTES)
        raw.seek(0)
        codec: str = json.detect_encoding(head)
        # Our own output is always UTF-8, so that `diff` can compare it with a table in a code page.
        is_marked = codec in ("utf-8-sig", "utf-16", "utf-32")
        if (
            options.encoding
            and not is_marked
            and not is_own_output(head.decode("latin-1").split('"'))
        ):
            codec = options.encoding
        try:
            with io.TextIOWrapper(
                raw, codec, "replace" if options.is_lenient else "strict", ""
            ) as text:
                yield text
        except UnicodeDecodeError as error:
            expected = codec if codec == options.encoding else "Unicode (UTF-8, UTF-16 or UTF-32)"
            raise UnreadableError(
                f"the text is not {expected}: it has the byte {error.object[error.start]:#04x}; "
                "save it as UTF-8, or name its code page, as in encoding='cp1252'"
            ) from None
