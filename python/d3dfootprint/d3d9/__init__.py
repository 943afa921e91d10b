"""Direct3D 9 locks: the bytes each one touches, what it costs, and its Direct3D 12 equivalent.

To check a game that was recorded with apitrace, call `read_dump`. Otherwise, describe the resources
with `resources`. Then pass them with `locks` to `analyze_locks`, to see what each lock does on its
own, or with `events` to `replay`, to check a sequence of calls. `to_d3d12` and `conversions` say
what the resources become in a port.

A lock "stalls" if the CPU must wait for the GPU. It "renames" if DISCARD makes the driver allocate
new memory, because the GPU is still using the old.
"""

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
