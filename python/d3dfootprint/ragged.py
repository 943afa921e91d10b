"""Results with several rows for each descriptor."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
import numpy.typing as npt

from ._memory import require_memory
from .dtypes import Records, field_names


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

    def to_arrow(self) -> Any:
        """An Arrow list of structs, whose offsets are `starts` itself. A bad row is null."""
        import pyarrow as pa

        names = field_names(self.rows.dtype)
        rows = pa.StructArray.from_arrays([pa.array(self.rows[name]) for name in names], names)
        buffers = [pa.array(self.valid).buffers()[1], pa.py_buffer(self.starts)]
        return pa.Array.from_buffers(pa.large_list(rows.type), len(self), buffers, children=[rows])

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


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Tilings(Ragged):
    #: For each descriptor, NumTilesForPackedMips: an estimate of the tiles in one slice's tail.
    tail_tiles: npt.NDArray[np.int64]
    #: StartTileIndexInOverallResource, of the first slice. Both are 0 where no mip is packed.
    tail_start_tile: npt.NDArray[np.int64]


def empty_plan(count: int) -> tuple[npt.NDArray[np.int64], npt.NDArray[np.bool_]]:
    """The `starts` and `valid` of that many descriptors, for the core to fill."""
    return np.empty(count + 1, np.int64), np.empty(count, np.bool_)


def allocate_rows(count: int, dtype: np.dtype[Any]) -> Records:
    advice = "pass fewer descriptors at a time, or use analyze for the totals"
    require_memory(count * dtype.itemsize, f"the result's {count} rows", advice)
    return np.empty(count, dtype)
