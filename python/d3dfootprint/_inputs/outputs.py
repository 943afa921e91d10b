"""The arrays that the core writes results into, and the arguments `fields` and `out`."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from .._system.memory import require_memory
from ..dtypes import Records, field_names
from .batch import Batch

Fields = str | Iterable[str] | None


def dtype_with(fields: Fields, whole: np.dtype[np.void]) -> np.dtype[np.void]:
    """Return the dtype that has only some of the fields of `whole`, in the order given."""
    if fields is None:
        return whole
    if isinstance(fields, str):
        return _dtype_of((fields,), whole)
    return _dtype_of(tuple(fields), whole)


@functools.lru_cache
def _dtype_of(names: tuple[str, ...], whole: np.dtype[np.void]) -> np.dtype[np.void]:
    known = field_names(whole)
    for name in names:
        if name not in known:
            raise ValueError(f"the result has no field {name!r}; it has {', '.join(known)}")
        if names.count(name) > 1:
            raise ValueError(f"fields has {name!r} more than once")
    if not names:
        raise ValueError("fields is empty; name at least one, or leave it out for all")
    if names == known:
        return whole
    return np.dtype([(name, whole[name]) for name in names])


def check_out(out: Records, dtype: np.dtype[np.void]) -> None:
    """Raise unless `out` is a writable array of this dtype."""
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        raise TypeError(f"out must be an array of the result's dtype, which is {dtype}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def check_out_columns(out: Mapping[str, npt.NDArray[Any]], dtype: np.dtype[np.void]) -> None:
    """Raise unless `out` has a separate, writable array for each field of this dtype."""
    if not isinstance(out, Mapping):
        raise TypeError(f"out must be a dict of arrays, but is of type {type(out).__name__}")
    names = field_names(dtype)
    if out.keys() != set(names):
        raise ValueError(f"out has the keys {list(out)}, but the fields are {list(names)}")
    for name, column in out.items():
        if not isinstance(column, np.ndarray) or column.dtype != dtype[name]:
            raise TypeError(f"out[{name!r}] must be an array of {dtype[name]}")
        if not column.flags.writeable:
            raise ValueError(f"out[{name!r}] is read-only")
    for name, other_name in itertools.combinations(names, 2):
        if np.shares_memory(out[name], out[other_name]):
            raise ValueError(f"out[{name!r}] overlaps out[{other_name!r}]")


def empty_plan(count: int) -> tuple[npt.NDArray[np.int64], npt.NDArray[np.bool_]]:
    """Allocate `starts` and `valid` for that many descriptors, for the core to fill."""
    return np.empty(count + 1, np.int64), np.empty(count, np.bool_)


def allocate_rows(count: int, dtype: np.dtype[Any]) -> Records:
    """Allocate a result's rows, unless they would not fit in free memory."""
    advice = "pass fewer descriptors at a time, or use analyze for the totals"
    require_memory(count * dtype.itemsize, f"the result's {count} rows", advice)
    return np.empty(count, dtype)


def rows_for(
    batch: Batch, count: int, whole: np.dtype[np.void], fields: Fields, out: Records | None
) -> tuple[Records, list[int | None] | None]:
    """Return a ragged result's rows, and where each field lies in them unless they are whole."""
    dtype = dtype_with(fields, whole)
    offsets = None
    if dtype is not whole:
        places = {name: place[1] for name, place in dict(dtype.fields or {}).items()}
        offsets = [places.get(name) for name in field_names(whole)]
    if out is None:
        return allocate_rows(count, dtype), offsets
    check_out(out, dtype)
    if out.ndim != 1 or not out.flags.c_contiguous:
        raise ValueError("out must be one-dimensional and contiguous")
    if len(out) < count:
        raise ValueError(f"out has {len(out)} rows, but the result needs {count}")
    if batch.may_share_memory(out) or batch.arguments.may_share_memory(out):
        raise ValueError("out overlaps an input; pass a copy of that input")
    return out[:count], offsets
