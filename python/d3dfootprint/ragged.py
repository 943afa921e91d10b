"""Results with several rows for each descriptor."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
import numpy.typing as npt

from .dtypes import Records

# Below this, asking the system how much memory is free would take longer than the work.
_ALWAYS_FITS_BYTES = 256 << 20


@dataclasses.dataclass(frozen=True, eq=False)
class Ragged:
    """Descriptor i has `rows[starts[i]:starts[i + 1]]`, as in an Arrow list. A bad one has none."""

    rows: Records
    starts: npt.NDArray[np.int64]
    valid: npt.NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.valid)

    def __getitem__(self, index: SupportsIndex) -> Records:
        """A view of one descriptor's rows."""
        position = operator.index(index)
        if not -len(self) <= position < len(self):
            raise IndexError(f"there is no descriptor {position} among {len(self)}")
        position %= len(self)
        return self.rows[self.starts[position] : self.starts[position + 1]]

    def __iter__(self) -> Iterator[Records]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.rows)} rows of {len(self)} descriptors>"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Footprints(Ragged):
    #: For each descriptor, the bytes from its first offset to the end of its last row.
    total_bytes: npt.NDArray[np.int64]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class StagingLayout(Footprints):
    #: The bytes of the one staging buffer.
    size: int


def allocate_rows(count: int, dtype: np.dtype[Any]) -> Records:
    """Refuses what does not fit: the system would grant it, and end the process when it is filled."""
    needed_bytes = count * dtype.itemsize
    if needed_bytes > _ALWAYS_FITS_BYTES:
        import psutil

        free_bytes = psutil.virtual_memory().available
        if needed_bytes > free_bytes:
            raise MemoryError(
                f"the result would have {count} rows and take {needed_bytes} bytes "
                f"({needed_bytes / 2**30:.1f} GiB), but {free_bytes / 2**30:.1f} GiB of memory is "
                "free; pass fewer descriptors at a time, or use analyze for the totals"
            )
    return np.empty(count, dtype)
