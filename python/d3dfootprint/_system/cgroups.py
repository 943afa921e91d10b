"""The limits that a Linux container sets through control groups."""

import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
# For cgroups v2 and v1: the files that hold the CPU time that is allowed, and then its period.
_QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


def cgroup_folders(controller: str) -> Iterator[Path]:
    """Yield the folder of our group, and of each group above it. In v2 the controller is empty."""
    if not _OWN_CGROUPS.exists():
        return
    for line in _OWN_CGROUPS.read_text(errors="replace").splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            own_group = PurePosixPath(path.lstrip("/"))
            for group in (own_group, *own_group.parents):
                yield _CGROUP_ROOT / controller / group


@functools.cache
def quota_threads() -> int:
    """Return how many threads the CPU quota pays for, or 0 if it pays for every core."""
    threads = min(_quotas_in_threads(), default=0)
    if threads >= _core_count():
        return 0
    return threads


def _quotas_in_threads() -> Iterator[int]:
    """Yield the quota of each of our groups that has one, rounded up to whole threads."""
    for controller, names in _QUOTA_FILES.items():
        for folder in cgroup_folders(controller):
            try:
                text = " ".join((folder / name).read_text() for name in names)
                quota_us, period_us = map(int, text.split())
            except (OSError, ValueError):  # there is no such file, or the quota is "max"
                continue
            if quota_us > 0:  # -1 means no limit
                yield math.ceil(quota_us / period_us)


def _core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
