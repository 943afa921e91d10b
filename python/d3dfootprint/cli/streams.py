"""Standard output and standard error: their encoding, and what a failed write means."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

IS_WINDOWS = os.name == "nt"


@contextlib.contextmanager
def standard_streams() -> Iterator[None]:
    """Write UTF-8 to a file or a pipe, and never let standard error change the exit status."""
    with contextlib.ExitStack() as stack:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:
                stack.enter_context(_stand_in_for_closed_stream(name, mode))
        _set_encoding(sys.stdout)
        _set_encoding(sys.stderr)
        if _is_redirected(sys.stderr):
            file = stack.enter_context(_reopened(sys.stderr, _Forgiving, line_buffering=True))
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
    file_class = _WindowsPipe if is_windows_pipe else io.FileIO
    with _reopened(sys.stdout, file_class) as file, contextlib.redirect_stdout(file):
        yield


@contextlib.contextmanager
def _stand_in_for_closed_stream(name: str, mode: str) -> Iterator[None]:
    """Keep a closed stream's number taken, or the next file that we open would get it.

    The stand-in is read-only, so a write to it still fails.
    """
    with open(os.open(os.devnull, os.O_RDONLY), mode) as stand_in:
        setattr(sys, name, stand_in)
        try:
            yield
        finally:
            setattr(sys, name, None)


def _set_encoding(stream: TextIO) -> None:
    """Use UTF-8 unless the stream is a terminal. Windows would use its ANSI code page."""
    if isinstance(stream, io.TextIOWrapper):
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _is_redirected(stream: TextIO) -> bool:
    """Say whether a stream is a file or a pipe, and not a terminal or an object in memory."""
    has_file = isinstance(getattr(stream, "buffer", None), io.RawIOBase | io.BufferedWriter)
    return has_file and not stream.isatty()


def _reopened(stream: TextIO, file_class: type[io.FileIO], line_buffering: bool = False) -> TextIO:
    """Return a buffered UTF-8 stream that writes to the same file, through `file_class`."""
    buffer = io.BufferedWriter(file_class(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=line_buffering)


class _Forgiving(io.FileIO):
    """Drops what it cannot write."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


class _WindowsPipe(io.FileIO):
    """Windows reports a write to a closed pipe as EINVAL, where other systems say EPIPE."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise
