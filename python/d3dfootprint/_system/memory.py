"""Refuse a result larger than free memory: Linux would allocate it, and then kill the process.

Only Linux says how much is free in a way that the standard library can read. On macOS we refuse
what is larger than the machine's whole memory. Windows fails an allocation that it cannot back,
which numpy raises as a MemoryError.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .cgroups import cgroup_folders

# Below this, asking how much memory is free would take longer than the work.
_ALWAYS_FITS_BYTES = 64 << 20
_MEMINFO = Path("/proc/meminfo")


class _CgroupFiles(NamedTuple):
    """Where one version of cgroups keeps its figures."""

    controller: str
    limit: str
    usage: str
    #: The keys of memory.stat that count the file cache.
    cache_keys: tuple[str, str]


_CGROUP_V2 = _CgroupFiles("", "memory.max", "memory.current", ("active_file", "inactive_file"))
_CGROUP_V1 = _CgroupFiles(
    "memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    ("total_active_file", "total_inactive_file"),
)


def require_memory(needed_bytes: int, what: str, advice: str = "") -> None:
    """Raise MemoryError if `what` is known not to fit in free memory."""
    if needed_bytes <= _ALWAYS_FITS_BYTES:
        return
    free_bytes = min(_free_bytes_under_each_limit(), default=None)
    if free_bytes is None or needed_bytes <= free_bytes:
        return
    message = (
        f"{what} would take {needed_bytes} bytes ({needed_bytes / 2**30:.1f} GiB), "
        f"but at most {free_bytes / 2**30:.1f} GiB of memory is free"
    )
    if advice:
        message += f"; {advice}"
    raise MemoryError(message)


def _free_bytes_under_each_limit() -> Iterator[int]:
    """Yield the bytes left in the machine, in our control group, and in each group above it."""
    machine_kib = _read_counts(_MEMINFO)
    if "MemAvailable" in machine_kib:
        yield machine_kib["MemAvailable"] * 1024
    elif hasattr(os, "sysconf"):
        yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for files in (_CGROUP_V2, _CGROUP_V1):
        for folder in cgroup_folders(files.controller):
            try:
                limit_bytes = int((folder / files.limit).read_text())
                used_bytes = int((folder / files.usage).read_text())
            except (OSError, ValueError):  # a container cannot see this group, or it says "max"
                continue
            # The file cache is part of the usage, but is freed when memory runs short.
            counts = _read_counts(folder / "memory.stat")
            cache_bytes = sum(counts.get(key, 0) for key in files.cache_keys)
            yield max(0, limit_bytes - used_bytes + cache_bytes)


def _read_counts(path: Path) -> dict[str, int]:
    """Read lines such as `MemAvailable: 812 kB` or `active_file 4096`, if there is such a file."""
    try:
        lines = path.read_text().splitlines()
    except OSError:
        return {}
    counts = {}
    for line in lines:
        words = line.split()
        if len(words) >= 2 and words[1].isdecimal():
            counts[words[0].removesuffix(":")] = int(words[1])
    return counts
