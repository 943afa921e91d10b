"""The command line. A command's module, and the libraries it needs, load only when it runs."""

import argparse
import contextlib
import errno
import os
import re
import sys
from collections.abc import Sequence

from . import process, streams

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_CLOSED_PIPE = 141

# argparse accepts any unambiguous start of an option.
_MARKDOWN_OPTION = re.compile(r"(^| )--mar(k|kd|kdo|kdow|kdown)?( |$)")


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
        process.tune_for_one_command()
    with streams.standard_streams():
        try:
            with process.unwinding_on_signals(), streams.checked_output():
                return _run(_parse(arguments))
        except KeyboardInterrupt:
            return _INTERRUPTED
        except ModuleNotFoundError as error:
            # The usual way of printing an error needs the libraries that may be missing.
            text = f"this command needs {error.name}; install d3dfootprint with its dependencies"
            print(f"d3dfootprint: error: {text}", file=sys.stderr)
            return _COULD_NOT_RUN
        except (ValueError, OSError, MemoryError) as error:
            if isinstance(error, BrokenPipeError) and error.filename is None:
                return _CLOSED_PIPE
            _print_error(error, arguments)
            return _COULD_NOT_RUN


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    from .parser import UsageError, build_parser

    _refuse_swallowed_quote(arguments)
    try:
        return build_parser().parse_args(arguments)
    except UsageError as error:
        _print_error(error, arguments)
        raise SystemExit(_COULD_NOT_RUN) from None


def _run(options: argparse.Namespace) -> int:
    """Import the chosen command, run it, and return its exit status."""
    if options.command == "show":
        from .show import show

        return show(options)
    if options.command == "pack":
        from .pack import pack

        return pack(options)
    if options.command == "locks":
        from .locks import locks

        return locks(options)
    from .results import COMMANDS

    return COMMANDS[options.command](options)


def _print_error(error: Exception, arguments: Sequence[str]) -> None:
    """Print an error on standard error, and also as a comment if one was asked for."""
    from d3dfootprint.reports import error_comment

    from .terminal import warn

    text = _error_text(error)
    warn(f"d3dfootprint: error: {text}")
    # The options may not have parsed, so look at the arguments themselves.
    if any(_MARKDOWN_OPTION.search(argument) for argument in arguments):
        with contextlib.suppress(OSError, ValueError):
            print(error_comment(text), end="", flush=True)


def _error_text(error: Exception) -> str:
    from d3dfootprint.reports import InputError

    from .suggestions import with_options

    if isinstance(error, InputError):
        return with_options(str(error), error.options)
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, OSError) and error.errno == errno.EBADF:
        return "standard output is closed"
    if not str(error):  # as with Python's own MemoryError
        return "out of memory"
    return str(error)


def _refuse_swallowed_quote(arguments: Sequence[str]) -> None:
    r"""Catch `"Content\" --budget 1MiB`, which Windows passes as `Content" --budget 1MiB`.

    If that were the value of `--exclude`, the budget would vanish and the gate would pass. Other
    systems allow a quote in a file's name, so there we refuse only one that an option follows.
    """
    pattern = r'([^"]*)"(\s|$)' if streams.IS_WINDOWS else r'([^"]*)"\s+--?[a-z]'
    for argument in arguments:
        match = re.match(pattern, argument)
        if match and not os.path.lexists(argument):
            path = match[1]
            raise ValueError(
                f"'{argument}' arrived as one argument, because Windows reads \\\" as a plain "
                f'quote character. Remove the last backslash: write "{path}", not "{path}\\"'
            )
