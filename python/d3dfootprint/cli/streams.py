"""Standard output and standard error: their encoding, and what a failed write means."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, TextIO

IS_WINDOWS = os.name == "nt"


@contextlib.contextmanager
def standard_streams() -> Iterator[None]:
    """Write UTF-8 to a file or a pipe, and never let standard error change the exit status."""
    with contextlib.ExitStack() as stack:
        # A closed stream's number would go to the next file that we open, so keep it taken.
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:
                setattr(
                    sys, name, stack.enter_context(open(os.open(os.devnull, os.O_RDONLY), mode))
                )
                stack.callback(setattr, sys, name, None)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows would use its ANSI code page
                encoding = None if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        if _is_redirected(sys.stderr):
            file = stack.enter_context(_text_file(_Forgiving, sys.stderr, line_buffering=True))
            stack.enter_context(contextlib.redirect_stderr(file))
        yield


@contextlib.contextmanager
def checked_output() -> Iterator[None]:
    """Raise every error in writing standard output before the block ends.

    Under PYTHONUNBUFFERED, Python silently drops whatever a full disk does not take, so standard
    output goes through a buffer of our own.
    """
    if not _is_redirected(sys.stdout):
        yield
        sys.stdout.flush()
        return
    is_windows_pipe = IS_WINDOWS and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    kind = _WindowsPipe if is_windows_pipe else io.FileIO
    with _text_file(kind, sys.stdout) as file, contextlib.redirect_stdout(file):
        yield


def _is_redirected(stream: TextIO) -> bool:
    is_real = isinstance(getattr(stream, "buffer", None), io.RawIOBase | io.BufferedWriter)
    return is_real and not stream.isatty()


def _text_file(kind: type[io.FileIO], stream: TextIO, line_buffering: bool = False) -> TextIO:
    buffer = io.BufferedWriter(kind(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=line_buffering)


class _Forgiving(io.FileIO):
    """Drops what it cannot write."""

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):
            return super().write(data)
        return len(data)


class _WindowsPipe(io.FileIO):
    """Windows reports a write to a closed pipe as EINVAL, where other systems say EPIPE."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise
