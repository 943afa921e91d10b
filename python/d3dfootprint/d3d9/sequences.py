"""What a sequence of calls does."""

from __future__ import annotations

import dataclasses
import numbers

import numpy as np
import numpy.typing as npt

from .._core import d3d9 as native
from ..dtypes import DescsLike, Records, field_names
from ..errors import OnInvalid, bad_rows_error, should_raise
from .analysis import lock_sentences, resource_sentences
from .enums import Event
from .records import EVENTS, LOCK, RESOURCES, ParsedRecords

TOTALS = native.TOTALS


@dataclasses.dataclass(frozen=True, eq=False)
class Replay:
    """The findings and totals that `replay` returns.

    Attributes
    ----------
    findings
        A row for each broken rule, with `row` (the event's index), `frame`, `resource`, `rule`,
        `is_error` and `other`. `other` is the second event or frame involved, such as the earlier
        lock when something is locked twice.
    by_resource
        A TOTALS row for each resource, with counts such as `locks` and `stalls`. docs/d3d9.md
        lists them all.
    by_frame
        A TOTALS row for each frame.
    valid
        False for each bad event, which `on_invalid="zero"` skipped.

    Examples
    --------
    >>> buffer = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 4096)
    >>> result = d3d9.replay(buffer, d3d9.events(["lock", "lock", "unlock", "unlock"]))
    >>> result.by_resource[["locks", "double_locks"]].tolist()
    [(2, 1)]
    """

    findings: Records
    by_resource: Records
    by_frame: Records
    valid: npt.NDArray[np.bool_]
    _resources: Records = dataclasses.field(repr=False)
    _events: Records = dataclasses.field(repr=False)

    def explain(self) -> list[str]:
        """Say in words what each finding means, and how to fix it.

        Returns
        -------
        list of str
            A sentence for each row of `findings`.

        Examples
        --------
        >>> buffer = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 4096)
        >>> d3d9.replay(buffer, d3d9.events(["lock", "release"])).explain()
        ['call 0 locks a static vertex buffer and never unlocks it; add the unlock']
        """
        sentences = []
        for row, _, other, index, rule, _ in self.findings.tolist():
            resource = self._resources[index, ...]
            event = self._events[row, ...]
            sentence = native.explain_occurrence(resource, event, rule, other)
            sentences.append(f"call {row} {sentence}")
        return sentences


def checked_frames_in_flight(count: int) -> int:
    """Return the count as an int, or raise ValueError if it is out of range."""
    if not isinstance(count, numbers.Integral) or not 1 <= count < 2**32:
        raise ValueError(f"frames_in_flight is {count!r}, but must be a whole number, at least 1")
    return int(count)


def replay(
    resources: DescsLike,
    events: DescsLike,
    frames_in_flight: int = 2,
    *,
    on_invalid: OnInvalid = "raise",
) -> Replay:
    """Follow a sequence of calls, and find stalls, misused locks and writes that never upload.

    The calls do not say when the GPU is busy, so this works it out. A resource counts as busy for
    `frames_in_flight` frames, starting with the frame that uses it, or until something waits for
    that use. So every result that depends on the GPU being busy is inferred, not observed: stalls,
    new memory that DISCARD allocates, and NOOVERWRITE locks of bytes that are in use.

    Parameters
    ----------
    resources
        The resources, from `d3d9.resources` or as any table with those columns.
    events
        The calls in order, from `d3d9.events`, as a list of mappings, or as any table.
    frames_in_flight
        How many frames, counting the current one, the GPU may still be working on.
    on_invalid
        What to do with a bad event, meaning one that causes the InvalidDescriptorError below.
        "raise" raises that error. "zero" skips it, and marks it false in the result's `valid`.

    Returns
    -------
    Replay
        The findings, and totals by resource and by frame.

    Raises
    ------
    InvalidDescriptorError
        If an event has an unknown kind or unusable arguments, or names a resource that does not
        exist or cannot be created.
    TypeError, ValueError
        If an input is not a table or lacks a required column, or `frames_in_flight` is below 1.

    Examples
    --------
    >>> buffer = d3d9.resources("VERTEXBUFFER", "VERTEXDATA", 4096)
    >>> calls = d3d9.events(["draw", "present", "lock", "unlock"])
    >>> d3d9.replay(buffer, calls).by_frame["stalls"]
    array([0, 1])
    """
    raises = should_raise(on_invalid)
    frames = checked_frames_in_flight(frames_in_flight)
    created = RESOURCES.read(resources)
    calls = EVENTS.read(events)
    valid = np.empty(calls.records.size, np.bool_)
    results = native.replay(created.records, calls.records, frames, valid)
    if raises and not valid.all():
        raise bad_rows_error(valid, lambda row: _why_bad(created, calls, row))
    return Replay(*results, valid, created.records.reshape(-1), calls.records.reshape(-1))


def _why_bad(created: ParsedRecords, calls: ParsedRecords, row: int) -> list[str]:
    problems = calls.problems(row)
    if problems:
        return problems
    event = calls.at(row)
    kind = int(event["kind"][0])
    if kind not in list(Event):
        return [f"kind is {kind}, which is not a member of d3d9.Event"]
    if kind == Event.UPDATE:
        destination = int(event["destination"][0])
        count = created.records.size
        if destination >= count:
            return [f"destination is {destination}, but the number of resources is {count}"]
        reasons = resource_sentences(created, destination)
        if reasons:
            return reasons
    lock = event[list(field_names(LOCK))].astype(LOCK)
    return lock_sentences(created, ParsedRecords(lock), 0)
