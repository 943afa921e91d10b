"""The text of `apitrace dump`, streamed through the core."""

import codecs
import contextlib
import io
import json
import os
from collections.abc import Callable
from typing import Any, BinaryIO

from .._core import d3d9 as native
from ..dtypes import as_dict
from .sequences import checked_frames_in_flight

#: Rises when a key is removed or changes its meaning.
JSON_VERSION = 1
_CHUNK_BYTES = 1 << 20


def read_dump(
    dump: str | os.PathLike[str] | BinaryIO,
    frames_in_flight: int = 2,
    *,
    on_progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """What `d3dfootprint locks --json` prints. `on_progress` is given each count of bytes read.

    Raises ValueError if there is no Direct3D 9 call in it, or if it was made with
    `--arg-names=no`. The report's `unchecked_locks` counts the locks that it does not cover.
    """
    reader = native.TraceReader(checked_frames_in_flight(frames_in_flight))
    with contextlib.ExitStack() as stack:
        file = (
            stack.enter_context(open(dump, "rb")) if isinstance(dump, str | os.PathLike) else dump
        )
        chunk = file.read(_CHUNK_BYTES)
        if isinstance(chunk, str):
            raise TypeError("open the dump in binary mode, or pass its path")
        # All that we read is ASCII, so no odd byte in a shader's text need stop us.
        decoder = codecs.getincrementaldecoder(json.detect_encoding(chunk))("replace")
        lines = io.IncrementalNewlineDecoder(decoder, translate=True)
        while chunk:
            reader.feed(lines.decode(chunk))
            if on_progress:
                on_progress(len(chunk))
            chunk = file.read(_CHUNK_BYTES)
    report = reader.finish()
    if not report["calls"]:
        raise ValueError(
            "there is no Direct3D 9 call in it; give the text that `apitrace dump game.trace` "
            "prints for a Direct3D 9 program, not the trace itself"
        )
    if report.pop("lacks_argument_names"):
        raise ValueError(
            "its calls have no argument names, so nothing was checked; run `apitrace dump` again "
            "without --arg-names=no"
        )
    for entry in (report, *report["by_resource"], *report["by_frame"]):
        entry["totals"] = as_dict(entry["totals"])
    for entry in (*report["findings"], *report["by_resource"]):
        entry["address"] = hex(entry["address"])
    return {"version": JSON_VERSION, "frames_in_flight": frames_in_flight} | report
