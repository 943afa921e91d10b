"""Refuse a result larger than free memory: Linux would allocate it, and then kill the process."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from .cgroups import cgroup_folders

# Below this, asking how much memory is free would take longer than the work.
_ALWAYS_FITS_BYTES = 64 << 20

# For cgroups v2 and v1: the files with the limit and the usage, and the key prefix in memory.stat.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def require_memory(needed_bytes: int, what: str, advice: str = "") -> None:
    if needed_bytes > _ALWAYS_FITS_BYTES:
        import psutil

        free_bytes = min([psutil.virtual_memory().available, *_free_bytes_in_containers()])
        if needed_bytes > free_bytes:
            raise MemoryError(
                f"{what} would take {needed_bytes} bytes ({needed_bytes / 2**30:.1f} GiB), "
                f"but {free_bytes / 2**30:.1f} GiB of memory is free{advice and '; '}{advice}"
            )


def _free_bytes_in_containers() -> Iterator[int]:
    """Yield the bytes left under the limit of our control group, and of each group above it."""
    for controller, (limit, usage, prefix) in _CGROUP_FILES.items():
        for folder in cgroup_folders(controller):
            # A container sees only some of these folders, and "max" means no limit.
            with contextlib.suppress(OSError, ValueError):
                most, used = (int((folder / name).read_text()) for name in (limit, usage))
                yield max(0, most - used + _cached_file_bytes(folder, prefix))


def _cached_file_bytes(folder: Path, prefix: str) -> int:
    """Count the file cache, which is part of the usage but is freed when memory runs short."""
    path = folder / "memory.stat"
    counts = dict(map(str.split, path.read_text().splitlines())) if path.exists() else {}
    return sum(int(counts.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
