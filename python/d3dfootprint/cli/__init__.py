"""The command line. A command's module, and the libraries it needs, load only when it runs."""

import atexit
import contextlib
import errno
import gc
import importlib
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import NoReturn

from . import streams

_USAGE_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141
# When a signal ends a process, a shell reports this number plus the signal's.
_SIGNALLED = 128
_OWN_MODULES = ("show", "pack", "locks")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command.

    Parameters
    ----------
    arguments
        The words after the program's name. The default is those of this process.

    Returns
    -------
    int
        The exit status.

    Raises
    ------
    SystemExit
        After `--help` or `--version`, for an option that does not parse, and on SIGTERM.

    Examples
    --------
    >>> main(["analyze", "examples/content", "-o", "content.csv"])
    0
    """
    if arguments is None:
        arguments = sys.argv[1:]
        _tune_for_a_short_process()
    with streams.standard_streams():
        try:
            with _unwinding_on_signals(), streams.checked_output():
                return _run(arguments)
        except KeyboardInterrupt:
            return _INTERRUPTED
        except (ValueError, OSError, MemoryError) as error:
            return _refuse(error, arguments)


def _run(arguments: Sequence[str]) -> int:
    from .parser import UsageError, build_parser

    _refuse_swallowed_quote(arguments)
    try:
        options = build_parser().parse_args(arguments)
    except UsageError as error:
        raise SystemExit(_refuse(error, arguments)) from None
    module = options.command if options.command in _OWN_MODULES else "results"
    return int(getattr(importlib.import_module(f".{module}", __name__), options.command)(options))


def _refuse(error: Exception, arguments: Sequence[str]) -> int:
    from d3dfootprint.reports import error_comment

    from .terminal import warn, with_options

    text = with_options(str(error)) or "out of memory"
    if isinstance(error, OSError) and error.filename is not None:
        text = f"{error.filename}: {error.strerror}"
    elif isinstance(error, BrokenPipeError):
        return _CLOSED_PIPE
    elif isinstance(error, OSError) and error.errno == errno.EBADF:
        text = "standard output is closed"
    warn(f"d3dfootprint: error: {text}")
    # The options may not have parsed, so look for this one as argparse would, by its start.
    if any(re.search(r"(^| )--mar(k|kd|kdo|kdow|kdown)?( |$)", each) for each in arguments):
        with contextlib.suppress(OSError, ValueError):
            print(error_comment(text), end="", flush=True)
    return _USAGE_ERROR


def _tune_for_a_short_process() -> None:
    """Make the process-wide changes that only the program itself may make, not a library call."""
    sys.meta_path.insert(0, _WithoutPandas())
    # Imports and long lists make many objects but almost no cycles, so collect rarely, and do not
    # search everything once more on the way out.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    if "OpenImageIO" not in sys.modules:  # it would report its objects as leaked
        gc.freeze()


class _WithoutPandas:
    """Hides pandas, which no command needs and which takes longer to import than all of Arrow.

    If pandas is installed, Arrow imports it only to ask whether each input is a dataframe.
    """

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the command line does not use pandas", name=name)


def _refuse_swallowed_quote(arguments: Sequence[str]) -> None:
    r"""Catch `"Content\" --budget 1MiB`, which Windows passes as `Content" --budget 1MiB`.

    If that were the value of `--exclude`, the budget would vanish and the gate would pass. Other
    systems allow a quote in a file's name, so there we refuse only one that an option follows.
    """
    pattern = r'([^"]*)"(\s|$)' if streams.IS_WINDOWS else r'([^"]*)"\s+--?[a-z]'
    for argument in arguments:
        if (found := re.match(pattern, argument)) and not os.path.lexists(argument):
            raise ValueError(
                f"'{argument}' arrived as one argument, because Windows reads \\\" as a plain "
                f'quote character. Remove the last backslash: write "{found[1]}", '
                f'not "{found[1]}\\"'
            )


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into exceptions, so that temporary files are removed."""

    def stop(number: int, _frame: object) -> NoReturn:
        raise SystemExit(_SIGNALLED + number)

    with contextlib.ExitStack() as restore:
        is_main_thread = threading.current_thread() is threading.main_thread()
        for name in ("SIGTERM", "SIGHUP") if is_main_thread else ():
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, stop))
        yield
