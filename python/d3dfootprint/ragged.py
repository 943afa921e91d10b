"""Results with several rows for each descriptor."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

import numpy as np
import numpy.typing as npt

from . import _core
from ._inputs.batch import thread_count
from ._inputs.contiguous import contiguous
from ._system.libraries import require_pyarrow
from .dtypes import Records, field_names

if TYPE_CHECKING:
    import pyarrow as pa

_Self = TypeVar("_Self", bound="Ragged")
_Axis = SupportsIndex | slice | Sequence[int] | npt.NDArray[Any]
_Positions = npt.NDArray[np.intp]


@dataclasses.dataclass(frozen=True, eq=False)
class Ragged:
    """A result with a different number of rows for each descriptor, such as one for each mip.

    `len` gives the number of descriptors, and iterating gives each one's rows. So does an index:
    one number counts through all the descriptors, and a tuple goes by `shape`. A slice, a mask or
    an array of numbers gives a result of the same kind, and a field's name gives that column.

    Attributes
    ----------
    rows : numpy.ndarray
        The rows of all the descriptors, one descriptor after another.
    starts : numpy.ndarray
        Descriptor i has `rows[starts[i]:starts[i + 1]]`, as in an Arrow list.
    valid : numpy.ndarray
        False for each descriptor that `on_invalid="zero"` skipped. Those have no rows.
    shape : tuple of int
        The shape of the input. The attributes are flat, in the order of `ravel()`.

    Examples
    --------
    >>> chains = fp.mip_chains(fp.texture2d([4, 2], 1, "R8_UNORM"))
    >>> chains.starts, chains[1]["width"]
    (array([0, 3, 5]), array([2, 1]))
    >>> chains[[True, False]]["width"]
    array([4, 2, 1])
    """

    rows: Records
    starts: npt.NDArray[np.int64]
    valid: npt.NDArray[np.bool_]
    _shape: tuple[int, ...] | None = dataclasses.field(default=None, kw_only=True)
    # For `to_table`: whether a row is a mip or a subresource, and each descriptor's first one.
    _row_kind: str = dataclasses.field(default="", kw_only=True)
    _first_numbers: npt.NDArray[np.int64] | None = dataclasses.field(default=None, kw_only=True)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the input."""
        return self.valid.shape if self._shape is None else self._shape

    def __len__(self) -> int:
        """Return the number of descriptors."""
        return len(self.valid)

    @overload
    def __getitem__(self, index: str) -> npt.NDArray[Any]: ...
    @overload
    def __getitem__(self, index: int | np.integer[Any] | tuple[int, ...]) -> Records: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self: _Self, index: _Axis | tuple[_Axis, ...]) -> _Self: ...

    def __getitem__(self, index: Any) -> Any:
        """Return a view of one descriptor's rows, a selection of descriptors, or a column."""
        if isinstance(index, str):
            return self.rows[index]
        if isinstance(index, slice) and index.step in (None, 1):
            first, end, _ = index.indices(len(self))
            return self._sliced(first, max(first, end))
        if isinstance(index, bool | np.bool_):
            raise IndexError("a mask needs a value for each descriptor")
        if isinstance(index, int | np.integer):
            if not -len(self) <= index < len(self):
                raise IndexError(
                    f"index {index} is out of range for a result of length {len(self)}"
                )
            position = int(index) % len(self)
            return self.rows[self.starts[position] : self.starts[position + 1]]
        chosen = self._positions(index)
        if chosen.ndim == 0:
            return self[int(chosen)]
        return self._taken(chosen)

    def _positions(self, index: Any) -> _Positions:
        """Find the flat positions of the descriptors that an index chooses."""
        if isinstance(index, slice):
            return np.arange(*index.indices(len(self)))
        if isinstance(index, tuple) or index is Ellipsis:
            return _positions_in(self.shape, index)
        array = np.asarray(index)
        if array.dtype.kind in "iu":
            self.valid[index]  # checks the bounds
            return np.asarray(index, np.intp) % len(self)
        if array.dtype == np.bool_ and array.ndim > 1:
            return _positions_in(self.shape, index)
        return _positions_in((len(self),), index)

    def _sliced(self: _Self, first: int, end: int) -> _Self:
        """Select consecutive descriptors, with a view of their rows."""
        starts = self.starts[first : end + 1]
        rows = self.rows[starts[0] : starts[-1]]
        return self._selection(rows, starts - starts[0], slice(first, end), (end - first,))

    def _taken(self: _Self, chosen: _Positions) -> _Self:
        """Select any descriptors, with a copy of their rows."""
        flat = chosen.reshape(-1)
        old_starts = self.starts[flat]
        counts = self.starts[flat + 1] - old_starts
        new_starts = np.zeros(len(flat) + 1, np.int64)
        np.cumsum(counts, out=new_starts[1:])
        # Each new row comes from its own number, plus how far its descriptor's rows have moved.
        old_rows = np.repeat(old_starts - new_starts[:-1], counts)
        old_rows += np.arange(len(old_rows))
        return self._selection(self.rows.take(old_rows), new_starts, flat, chosen.shape)

    def _selection(
        self: _Self,
        rows: Records,
        starts: npt.NDArray[np.int64],
        chosen: slice | _Positions,
        shape: tuple[int, ...],
    ) -> _Self:
        """Make a result of these rows, selecting from each attribute that is per descriptor."""
        selected: dict[str, Any] = {}
        for name, values in vars(self).items():
            if isinstance(values, np.ndarray) and name not in ("rows", "starts"):
                selected[name] = values[chosen]
        return dataclasses.replace(self, rows=rows, starts=starts, _shape=shape, **selected)

    def __iter__(self) -> Iterator[Records]:
        """Yield a view of each descriptor's rows."""
        return map(self.__getitem__, range(len(self)))

    def sum(self, field: str) -> npt.NDArray[np.int64]:
        """Add up one field over each descriptor's rows.

        Parameters
        ----------
        field
            The name of a field of `rows`. For a field of True and False, the true rows are counted.

        Returns
        -------
        numpy.ndarray
            An int64 total for each descriptor, in `shape`. It is 0 for a descriptor with no rows.

        Raises
        ------
        ValueError
            If the rows have no such field.
        OverflowError
            If a total is too large for an int64.

        Examples
        --------
        The second texture is invalid, so it has no rows:

        >>> chains = fp.mip_chains(fp.texture2d([4, 0, 2], 1, "R8_UNORM"), on_invalid="zero")
        >>> chains.sum("texel_bytes")
        array([7, 0, 3])
        """
        names = field_names(self.rows.dtype)
        if field not in names:
            raise ValueError(f"the rows have no field {field!r}; they have {', '.join(names)}")
        cells = self.rows[field]
        if cells.dtype not in (np.int64, np.int32, np.bool_):  # only in rows that a user made
            cells = cells.astype(np.int64, casting="safe")
        starts = np.ascontiguousarray(self.starts, np.int64)
        totals = np.empty(self.shape, np.int64)
        is_exact = _core.sum_rows(cells, starts, totals, thread_count(None))
        if not is_exact:
            raise OverflowError(f"a descriptor's total of {field} is too large for an int64")
        return totals

    def to_arrow(self) -> pa.Array[Any]:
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
        require_pyarrow("converting a result to Arrow")
        import pyarrow as pa

        names = field_names(self.rows.dtype)
        columns = contiguous([self.rows[name] for name in names])
        rows = pa.StructArray.from_arrays([pa.array(column) for column in columns], list(names))
        _, valid_bits = pa.array(self.valid).buffers()
        buffers: list[Any] = [valid_bits, pa.py_buffer(self.starts.data)]
        return pa.Array.from_buffers(pa.large_list(rows.type), len(self), buffers, children=[rows])

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """Export the result of `to_arrow`, so that `pyarrow.array` and Polars take it."""
        capsules: tuple[object, object] = self.to_arrow().__arrow_c_array__(requested_schema)
        return capsules

    def __repr__(self) -> str:
        """Return the counts of rows and descriptors."""
        return f"<{type(self).__name__}: {len(self.rows)} rows of {len(self)} descriptors>"


def _positions_in(shape: tuple[int, ...], index: Any) -> _Positions:
    """Find the flat positions that an index chooses from an array of this shape."""
    if len(shape) < 2:
        return np.asarray(np.arange(math.prod(shape)).reshape(shape)[index])
    # Indexing each axis's coordinates takes no memory for the positions that are not chosen.
    coordinates = [np.broadcast_to(axis, shape)[index] for axis in np.indices(shape, sparse=True)]
    return np.asarray(np.ravel_multi_index(coordinates, shape))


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
        The size of that buffer in bytes. A selection keeps it, and its rows' offsets.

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
