"""What a sequence of calls does."""

import dataclasses
import numbers
from typing import Any

import numpy as np
import numpy.typing as npt

from .._core import d3d9 as native
from ..dtypes import Records, field_names
from ..errors import OnInvalid, bad_rows_error, should_raise
from .analysis import lock_sentences, resource_sentences
from .enums import Event
from .records import EVENTS, LOCK, RESOURCES, Rows

TOTALS = native.TOTALS


@dataclasses.dataclass(frozen=True, eq=False)
class Replay:
    #: `row` is the event's, and `other` the event or frame that the finding's sentence names.
    findings: Records
    #: TOTALS rows.
    by_resource: Records
    by_frame: Records
    #: For each event. A bad one was skipped.
    valid: npt.NDArray[np.bool_]
    _resources: Records = dataclasses.field(repr=False)
    _events: Records = dataclasses.field(repr=False)

    def explain(self) -> list[str]:
        """A sentence for each finding."""
        return [
            f"call {row} "
            + native.explain_occurrence(
                self._resources[index, ...], self._events[row, ...], rule, other
            )
            for row, _, other, index, rule, _ in self.findings.tolist()
        ]


def checked_frames_in_flight(count: int) -> int:
    if not isinstance(count, numbers.Integral) or not 1 <= count < 2**32:
        raise ValueError(f"frames_in_flight is {count!r}, but must be a whole number from 1")
    return int(count)


def replay(
    resources: Any, events: Any, frames_in_flight: int = 2, *, on_invalid: OnInvalid = "raise"
) -> Replay:
    """Findings and totals for a sequence of calls.

    Stalls, renames and breaches are inferred: a resource is taken to be busy if it was drawn in
    this frame or the `frames_in_flight - 1` before it, and has not been waited for since.

    >>> buffer = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 4096)
    >>> replay(buffer, d3d9.events(["draw", "present", "lock", "unlock"])).by_frame["stalls"]
    array([0, 1])
    """
    raises, frames = should_raise(on_invalid), checked_frames_in_flight(frames_in_flight)
    of, calls = RESOURCES.read(resources), EVENTS.read(events)
    valid = np.empty(calls.records.size, np.bool_)
    results = native.replay(of.records, calls.records, frames, valid)
    if raises and not valid.all():
        raise bad_rows_error(valid, lambda row: _why_bad(of, calls, row))
    return Replay(*results, valid, of.records.reshape(-1), calls.records.reshape(-1))


def _why_bad(of: Rows, calls: Rows, row: int) -> list[str]:
    event = calls.at(row)
    kind, destination = int(event["kind"][0]), int(event["destination"][0])
    if calls.problems(row) or kind not in list(Event):
        return calls.problems(row) or [f"kind is {kind}, which is no Event"]
    if kind == Event.UPDATE and destination >= of.records.size:
        return [f"destination is {destination}, but there are only {of.records.size} resources"]
    if kind == Event.UPDATE and (reasons := resource_sentences(of, destination)):
        return reasons
    return lock_sentences(of, Rows(event[list(field_names(LOCK))].astype(LOCK)), 0)
