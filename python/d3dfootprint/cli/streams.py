"""Standard output and standard error: their encoding, and what a failed write means."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any

IS_WINDOWS = os.name == "nt"


@contextlib.contextmanager
def standard_streams() -> Iterator[None]:
    """Write UTF-8 to a file or a pipe, and raise every write error before the block ends.

    Python would use the ANSI code page on Windows. And under PYTHONUNBUFFERED, it silently drops
    whatever a full disk does not take, so standard output goes through a buffer of our own.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    is_in_memory = not isinstance(
        getattr(sys.stdout, "buffer", None), io.RawIOBase | io.BufferedWriter
    )
    if is_in_memory or sys.stdout.isatty():
        yield
        sys.stdout.flush()
        return
    descriptor = sys.stdout.fileno()
    is_windows_pipe = IS_WINDOWS and stat.S_ISFIFO(os.fstat(descriptor).st_mode)
    raw = (_WindowsPipe if is_windows_pipe else io.FileIO)(descriptor, "w", closefd=False)
    with (
        io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace") as file,
        contextlib.redirect_stdout(file),
    ):
        yield


class _WindowsPipe(io.FileIO):
    """Windows reports a write to a closed pipe as EINVAL, where other systems say EPIPE."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise
