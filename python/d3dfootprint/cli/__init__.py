"""The command line. Each command's module, with the libraries it needs, loads only when it runs."""

import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence

_USAGE_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141


def _is_closed_pipe(error: Exception) -> bool:
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from .parser import build_parser

        options = build_parser().parse_args(arguments)
        status: int = importlib.import_module(f".{options.command}", __name__).run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ValueError, OSError, MemoryError) as error:
        from .terminal import warn

        if _is_closed_pipe(error):
            # Python would flush again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _CLOSED_PIPE
        text = str(error)
        if isinstance(error, OSError) and error.filename is not None:
            text = f"{error.filename}: {error.strerror}"
        warn(f"d3dfootprint: error: {text or 'out of memory'}")
        return _USAGE_ERROR
    return status
