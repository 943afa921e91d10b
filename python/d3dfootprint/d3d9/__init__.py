"""Direct3D 9 locks: the bytes each one touches, what it costs, and its Direct3D 12 equivalent."""

from .analysis import (
    CONVERSION,
    LOCK_RESULT,
    analyze_locks,
    conversions,
    explain_locks,
    to_d3d12,
    validate_locks,
)
from .dumps import read_dump
from .enums import Event, Face, Format, HResult, LockFlags, Multisample, Pool, Rule, Type, Usage
from .records import EVENT, LOCK, RESOURCE, events, locks, resources
from .sequences import TOTALS, Replay, replay

__all__ = [
    "CONVERSION",
    "EVENT",
    "LOCK",
    "LOCK_RESULT",
    "RESOURCE",
    "TOTALS",
    "Event",
    "Face",
    "Format",
    "HResult",
    "LockFlags",
    "Multisample",
    "Pool",
    "Replay",
    "Rule",
    "Type",
    "Usage",
    "analyze_locks",
    "conversions",
    "events",
    "explain_locks",
    "locks",
    "read_dump",
    "replay",
    "resources",
    "to_d3d12",
    "validate_locks",
]
