"""The limits that a Linux container sets through control groups."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For cgroups v2 and v1: the files that hold the CPU time that is allowed, and then its period.
_QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


def cgroup_folders(controller: str) -> Iterator[Path]:
    """Yield the folder of our group, and of each group above it. In v2 the controller is empty."""
    lines = _OWN_CGROUPS.read_text(errors="replace").splitlines() if _OWN_CGROUPS.exists() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if controller in controllers.split(","):
            group = PurePosixPath(path.lstrip("/"))
            yield from (_CGROUP_ROOT / controller / step for step in (group, *group.parents))


@functools.cache
def quota_threads() -> int:
    """Return how many threads the CPU quota pays for, or 0 if there are fewer cores than that."""
    counts = []
    for controller, names in _QUOTA_FILES.items():
        for folder in cgroup_folders(controller):
            with contextlib.suppress(OSError, ValueError):  # "max" or -1 means no limit
                text = " ".join((folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                counts += [math.ceil(quota / period)] * (quota > 0)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((count for count in counts if count < (cores or 1)), default=0)
