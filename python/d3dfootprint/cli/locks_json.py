"""The keys of `d3d9.read_dump`'s report that `locks` prints. docs/d3d9.md has them all."""

from typing import TypedDict


class LockTotals(TypedDict):
    """The counts of a whole dump, a resource or a frame."""

    locks: int
    stalls: int
    renamed_bytes: int
    uploaded_bytes: int
    nooverwrite_breaches: int
    double_locks: int
    unmatched_locks: int
    lost_updates: int


class LockFinding(TypedDict):
    """A rule that one resource breaks `count` times."""

    rule: str
    is_error: bool
    count: int
    address: str
    message: str


class ResourceLocks(TypedDict):
    """The counts of one resource."""

    kind: str
    address: str
    totals: LockTotals


class FrameLocks(TypedDict):
    """The counts of one frame."""

    frame: int
    totals: LockTotals


class UnreadableLine(TypedDict):
    """A line of the dump that is left out."""

    line: int
    message: str


class DumpReport(TypedDict):
    """`locks --json`."""

    frames_in_flight: int
    calls: int
    frames: int
    resources: int
    unchecked_locks: int
    #: The unchecked locks whose resource is unknown.
    untracked_locks: int
    errors: int
    unreadable_lines: int
    totals: LockTotals
    by_rule: dict[str, int]
    findings: list[LockFinding]
    by_resource: list[ResourceLocks]
    by_frame: list[FrameLocks]
    problems: list[UnreadableLine]
