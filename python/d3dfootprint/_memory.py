"""Refusing a result that cannot fit. The system would grant it, and then end the process."""

# Below this, asking how much memory is free would take longer than the work.
_ALWAYS_FITS_BYTES = 256 << 20


def require_memory(needed_bytes: int, what: str, advice: str = "") -> None:
    if needed_bytes > _ALWAYS_FITS_BYTES:
        import psutil

        free_bytes = psutil.virtual_memory().available
        if needed_bytes > free_bytes:
            raise MemoryError(
                f"{what} would take {needed_bytes} bytes ({needed_bytes / 2**30:.1f} GiB), "
                f"but {free_bytes / 2**30:.1f} GiB of memory is free{advice and '; '}{advice}"
            )
