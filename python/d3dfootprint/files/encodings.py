"""Which encoding a text file is in."""

import chardet

# Unicode, and the code pages that Excel saves in most often.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp932", "cp949", "gb18030"]


def detect_encoding(data: bytes) -> str:
    """UTF-8 where none is found, as for text with a stray NUL in it."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"
