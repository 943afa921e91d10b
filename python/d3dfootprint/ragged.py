"""Results with several rows for each descriptor."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
import numpy.typing as npt

from ._inputs.contiguous import contiguous
from .dtypes import Records, field_names

_Self = TypeVar("_Self", bound="Ragged")
_Axis = SupportsIndex | slice | Sequence[int] | npt.NDArray[Any]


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
            return self._run(first, max(first, end))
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
        return self[int(chosen)] if chosen.ndim == 0 else self._taken(chosen)

    def _positions(self, index: Any) -> npt.NDArray[np.intp]:
        """Let numpy index each axis's coordinates, which takes no memory for those not chosen."""
        is_by_shape = isinstance(index, tuple) or index is Ellipsis
        if not is_by_shape and not isinstance(index, slice):
            is_by_shape = np.ndim(index) > 1 and np.asarray(index).dtype == np.bool_
        shape = self.shape if is_by_shape else (len(self),)
        if not is_by_shape and isinstance(index, slice):
            return np.arange(*index.indices(len(self)))
        if not is_by_shape and np.asarray(index).dtype.kind in "iu":
            self.valid[index]  # checks the bounds
            return np.asarray(index, np.intp) % len(self)
        if len(shape) < 2:
            return np.asarray(np.arange(len(self)).reshape(shape)[index])
        places = [np.broadcast_to(axis, shape)[index] for axis in np.indices(shape, sparse=True)]
        return np.asarray(np.ravel_multi_index(places, shape))

    def _run(self: _Self, first: int, end: int) -> _Self:
        starts = self.starts[first : end + 1]
        rows = self.rows[starts[0] : starts[-1]]
        return self._with(rows, starts - starts[0], slice(first, end), (end - first,))

    def _taken(self: _Self, chosen: npt.NDArray[np.intp]) -> _Self:
        flat = chosen.reshape(-1)
        firsts, starts = self.starts[flat], np.zeros(len(flat) + 1, np.int64)
        counts = self.starts[flat + 1] - firsts
        np.cumsum(counts, out=starts[1:])
        taken = np.repeat(firsts - starts[:-1], counts)
        taken += np.arange(len(taken))
        return self._with(self.rows.take(taken), starts, flat, chosen.shape)

    def _with(
        self: _Self, rows: Records, starts: Any, chosen: Any, shape: tuple[int, ...]
    ) -> _Self:
        """Select from each attribute that has a value for every descriptor."""
        each = {
            name: values[chosen]
            for name, values in vars(self).items()
            if isinstance(values, np.ndarray) and name not in ("rows", "starts")
        }
        return dataclasses.replace(self, rows=rows, starts=starts, _shape=shape, **each)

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

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """Export the result of `to_arrow`, so that `pyarrow.array` and Polars take it."""
        capsules: tuple[object, object] = self.to_arrow().__arrow_c_array__(requested_schema)
        return capsules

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
