"""The command line. Each command's module, with the libraries it needs, loads only when it runs."""

import contextlib
import errno
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import NoReturn

_USAGE_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141
# A shell gives this, plus the signal's number, for a process that a signal ended.
_SIGNALLED = 128


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with _unwinding_on_signals(), _checked_stdout():
            from .parser import build_parser

            options = build_parser().parse_args(arguments)
            status: int = importlib.import_module(f".{options.command}", __name__).run(options)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ValueError, OSError, MemoryError) as error:
        from .terminal import warn, with_options

        if _is_closed_pipe(error):
            return _CLOSED_PIPE
        text = with_options(str(error))
        if isinstance(error, OSError) and error.filename is not None:
            text = f"{error.filename}: {error.strerror}"
        warn(f"d3dfootprint: error: {text or 'out of memory'}")
        return _USAGE_ERROR
    return status


def _is_closed_pipe(error: Exception) -> bool:
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


@contextlib.contextmanager
def _checked_stdout() -> Iterator[None]:
    """Standard output as a buffered file of our own, whose every failure is raised by the end.

    Under PYTHONUNBUFFERED, Python's own drops in silence what a full disk does not take.
    """
    if not isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase | io.BufferedWriter):
        yield  # the caller collects it in memory
        return
    sys.stdout.flush()
    descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
    with (
        open(descriptor, "w", encoding=encoding, errors="backslashreplace", closefd=False) as file,
        contextlib.redirect_stdout(file),
    ):
        yield


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these end the process at once, which would leave a temporary file behind."""

    def stop(number: int, _frame: object) -> NoReturn:
        raise SystemExit(_SIGNALLED + number)

    with contextlib.ExitStack() as restore:
        is_main_thread = threading.current_thread() is threading.main_thread()
        for name in ("SIGTERM", "SIGHUP") if is_main_thread else ():
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, stop))
        yield
