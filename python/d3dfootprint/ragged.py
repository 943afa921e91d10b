"""Results with several rows for each descriptor."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
import numpy.typing as npt

from ._fields import contiguous
from ._memory import require_memory
from .dtypes import Records, field_names


@dataclasses.dataclass(frozen=True, eq=False)
class Ragged:
    """A result with a different number of rows for each descriptor, such as one for each mip.

    `len` gives the number of descriptors, and indexing or iterating gives each one's rows.

    Attributes
    ----------
    rows : numpy.ndarray
        The rows of all the descriptors, one descriptor after another.
    starts : numpy.ndarray
        Descriptor i has `rows[starts[i]:starts[i + 1]]`, as in an Arrow list.
    valid : numpy.ndarray
        False for each descriptor that `on_invalid="zero"` skipped. Those have no rows.

    Examples
    --------
    >>> chains = fp.mip_chains(fp.texture2d([4, 2], 1, "R8_UNORM"))
    >>> chains.starts, chains[1]["width"]
    (array([0, 3, 5]), array([2, 1]))
    """

    rows: Records
    starts: npt.NDArray[np.int64]
    valid: npt.NDArray[np.bool_]

    def __len__(self) -> int:
        """Return the number of descriptors."""
        return len(self.valid)

    def __getitem__(self, index: SupportsIndex) -> Records:
        """Return a view of one descriptor's rows."""
        position = operator.index(index)
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of range for a result of length {len(self)}")
        position %= len(self)
        return self.rows[self.starts[position] : self.starts[position + 1]]

    def __iter__(self) -> Iterator[Records]:
        """Yield a view of each descriptor's rows."""
        return map(self.__getitem__, range(len(self)))

    def to_arrow(self) -> Any:
        """Convert the result to an Arrow array, with a list of rows for each descriptor.

        Returns
        -------
        pyarrow.LargeListArray
            Lists of structs, with a null wherever `valid` is false. The offsets share memory with
            `starts`, and the rows are copied.

        Examples
        --------
        >>> fp.mip_chains(fp.buffer([100])).to_arrow().to_pylist()
        [[{'width': 100, 'height': 1, 'depth': 1, 'texel_bytes': 100}]]
        """
        import pyarrow as pa

        names = field_names(self.rows.dtype)
        columns = contiguous([self.rows[name] for name in names])
        rows = pa.StructArray.from_arrays(list(map(pa.array, columns)), names)
        buffers = [pa.array(self.valid).buffers()[1], pa.py_buffer(self.starts)]
        return pa.Array.from_buffers(pa.large_list(rows.type), len(self), buffers, children=[rows])

    def __repr__(self) -> str:
        """Return the counts of rows and descriptors."""
        return f"<{type(self).__name__}: {len(self.rows)} rows of {len(self)} descriptors>"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Footprints(Ragged):
    """The result of `copyable_footprints`: a `Ragged` of FOOTPRINT rows.

    Attributes
    ----------
    total_bytes : numpy.ndarray
        The staging bytes that each descriptor needs, from its first offset to its last texel.

    Examples
    --------
    >>> fp.copyable_footprints(fp.texture2d(2, 2, "R8_UNORM")).total_bytes
    array([513])
    """

    total_bytes: npt.NDArray[np.int64]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class StagingLayout(Footprints):
    """The result of `staging_layout`: `Footprints` that share one staging buffer.

    Attributes
    ----------
    size : int
        The size of that buffer in bytes.

    Examples
    --------
    >>> fp.staging_layout(fp.buffer([100, 100])).size
    612
    """

    size: int


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Tilings(Ragged):
    """The result of `tilings`: a `Ragged` of TILING rows, and each descriptor's packed tail.

    The packed tail is the set of tiles that an array slice's smallest mips share. Both
    attributes are estimates, and are 0 for a descriptor with no packed mips.

    Attributes
    ----------
    tail_tiles : numpy.ndarray
        How many tiles the packed mips of one array slice share (NumTilesForPackedMips).
    tail_start_tile : numpy.ndarray
        Where the first slice's packed mips start (StartTileIndexInOverallResource).

    Examples
    --------
    >>> result = fp.tilings(fp.texture2d(1024, 1024, "R8G8B8A8_UNORM"))
    >>> result.tail_tiles, result.tail_start_tile
    (array([1]), array([85]))
    """

    tail_tiles: npt.NDArray[np.int64]
    tail_start_tile: npt.NDArray[np.int64]


def empty_plan(count: int) -> tuple[npt.NDArray[np.int64], npt.NDArray[np.bool_]]:
    """Allocate `starts` and `valid` for that many descriptors, for the core to fill."""
    return np.empty(count + 1, np.int64), np.empty(count, np.bool_)


def allocate_rows(count: int, dtype: np.dtype[Any]) -> Records:
    """Allocate a result's rows, unless they would not fit in free memory."""
    advice = "pass fewer descriptors at a time, or use analyze for the totals"
    require_memory(count * dtype.itemsize, f"the result's {count} rows", advice)
    return np.empty(count, dtype)
