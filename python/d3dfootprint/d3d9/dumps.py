"""Checks the locks in the text of `apitrace dump`."""

from __future__ import annotations

import codecs
import io
import json
import os
from collections.abc import Callable
from typing import Any, BinaryIO

from .._core import d3d9 as native
from ..dtypes import as_dict
from .sequences import checked_frames_in_flight

#: The report's version. Raise it when a key is removed or changes its meaning.
JSON_VERSION = 1
_CHUNK_BYTES = 1 << 20


def read_dump(
    dump: str | os.PathLike[str] | BinaryIO,
    frames_in_flight: int = 2,
    *,
    on_progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """Check every lock in the text that `apitrace dump` prints for a Direct3D 9 program.

    The text is streamed, so it may be larger than memory.

    Parameters
    ----------
    dump
        The path of the text, or a file opened in binary mode. It may be UTF-8, UTF-16 or UTF-32.
    frames_in_flight
        How many frames, counting the current one, the GPU may still be working on.
    on_progress
        Called after each chunk, with the number of bytes in that chunk.

    Returns
    -------
    dict
        The report that `d3dfootprint locks --json` prints; docs/d3d9.md lists its keys. Its
        `unchecked_locks` is the number of locks that could not be checked.

    Raises
    ------
    ValueError
        If the text has no Direct3D 9 call or was dumped with `--arg-names=no`, or if
        `frames_in_flight` is below 1.
    TypeError
        If the file is open in text mode.
    OSError
        If the file cannot be read.

    Examples
    --------
    >>> report = d3d9.read_dump("examples/locks/faults.txt")
    >>> report["frames"], report["totals"]["locks"], report["unchecked_locks"]
    (3, 11, 1)
    """
    reader = native.TraceReader(checked_frames_in_flight(frames_in_flight))
    if isinstance(dump, str | os.PathLike):
        with open(dump, "rb") as file:
            _feed(reader, file, on_progress)
    else:
        _feed(reader, dump, on_progress)
    report = reader.finish()
    if not report["calls"]:
        raise ValueError(
            "the dump has no Direct3D 9 call; give the text that `apitrace dump game.trace` "
            "prints for a Direct3D 9 program, not the trace itself"
        )
    if report.pop("lacks_argument_names"):
        raise ValueError(
            "the dump has no argument names, so nothing was checked; run `apitrace dump` again "
            "without --arg-names=no"
        )
    for entry in (report, *report["by_resource"], *report["by_frame"]):
        entry["totals"] = as_dict(entry["totals"])
    for entry in (*report["findings"], *report["by_resource"]):
        entry["address"] = hex(entry["address"])
    return {"version": JSON_VERSION, "frames_in_flight": frames_in_flight} | report


def _feed(
    reader: native.TraceReader, file: BinaryIO, on_progress: Callable[[int], None] | None
) -> None:
    """Decode a file, and pass its text to the reader a chunk at a time."""
    chunk = file.read(_CHUNK_BYTES)
    if isinstance(chunk, str):
        raise TypeError("open the dump in binary mode, or pass its path")
    # Everything that is parsed is ASCII, so bad bytes in shader text can be replaced.
    decoder = codecs.getincrementaldecoder(json.detect_encoding(chunk))("replace")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    while chunk:
        reader.feed(lines.decode(chunk))
        if on_progress:
            on_progress(len(chunk))
        chunk = file.read(_CHUNK_BYTES)
