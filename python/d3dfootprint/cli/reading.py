"""Reading a command's paths, with progress and problems on standard error."""

import argparse
from collections.abc import Iterator, Sequence

from ..files.catalog import Part
from ..files.options import ReadOptions
from ..files.reading import Reading, unused_values
from ..reports.wording import counted
from .terminal import progress, warn

_PROBLEMS_SHOWN = 200


def read_options(options: argparse.Namespace) -> ReadOptions:
    columns, values = dict(options.column), dict(options.set)
    return ReadOptions.checked(
        options.exclude, options.transcode_target, columns, values, options.record, options.encoding
    )


def told_parts(reading: Reading, label: str = "") -> Iterator[Part]:
    """The parts that have rows. Notes and problems are printed as they are met."""
    tally, told_notes = reading.tally, set[str]()

    def tell(part: Part) -> None:
        for note in part.tally.notes:
            if note not in told_notes:
                told_notes.add(note)
                warn(f"{label}note: {note}")
        room = _PROBLEMS_SHOWN - (len(tally.problems) - len(part.tally.problems))
        for problem in part.tally.problems[: max(0, room)]:
            rows = f" ({counted(problem.count, 'row')})" if problem.count > 1 else ""
            warn(f"{label}{problem.name}: {problem.message}{rows}")
        advance(len(part.descs) + len(part.tally.problems))

    with progress("Reading") as advance:
        yield from reading.gated_parts(tell)
    if len(tally.problems) > _PROBLEMS_SHOWN:
        more = counted(len(tally.problems) - _PROBLEMS_SHOWN, "more problem")
        warn(f"{label}and {more}, which report --json lists")
    if reading.options.exclude:
        warn(f"{label}note: --exclude left out {counted(tally.excluded, 'name')}")


def require_used_values(readings: Sequence[Reading]) -> None:
    """A --set that no row took would pass for a what-if that changed no size."""
    if unused := unused_values(readings):
        raise ValueError(
            f"--set {', '.join(unused)} changes nothing: it only fills a field that a table lacks "
            "or leaves blank, and never overrides a cell or a texture file"
        )
