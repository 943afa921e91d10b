"""Reads one column, from whichever library it comes, as a field's cells."""

from __future__ import annotations

import array
from typing import Any

import numpy as np
import numpy.typing as npt

from .._system.libraries import require_pyarrow
from .cells import FieldCells, Mask, parse_cells
from .fields import BAD, BLANK, LARGEST, Field


def read_cells(field: Field, column: Any) -> FieldCells:
    """Read a scalar, a sequence, a pandas, Polars or Arrow column, or any array for numpy."""
    if isinstance(column, np.ndarray):
        if isinstance(column, np.matrix):  # it would refuse to become flat
            column = np.asarray(column)
        return _from_numpy(field, column)
    if isinstance(column, (list, tuple, np.generic)):
        return _from_objects(field, column)
    if hasattr(type(column), "isna"):  # asking the column itself is slow in Polars
        return _from_pandas(field, column)
    if is_arrow_column(column):
        return _from_arrow(field, column)
    if has_own_number_type(column):
        cells = _from_numpy(field, np.asanyarray(column))
        cells.axis_names = _axis_names(column)
        return cells
    return _from_objects(field, column)


def is_arrow_column(column: object) -> bool:
    """Say whether a column is best read through Arrow.

    An xarray DataArray and a dataframe export Arrow too, but as a table and not as their numbers.
    """
    if not hasattr(column, "__arrow_c_stream__") and not hasattr(column, "__arrow_c_array__"):
        return False
    if isinstance(getattr(column, "dtype", None), np.dtype):
        return False
    return not hasattr(column, "shape") or len(column.shape) == 1


def has_own_number_type(column: object) -> bool:
    """Say whether numpy can take a column whole, without looking at each of its cells."""
    if isinstance(column, (array.array, memoryview)):
        return True
    return hasattr(column, "__array__") or hasattr(column, "__array_interface__")


def _axis_names(column: object) -> tuple[str, ...]:
    """Give the `dims` of an xarray array. It calls an axis `dim_0` if the user gave no name."""
    names = getattr(column, "dims", ())
    if not isinstance(names, tuple) or any(str(name).startswith("dim_") for name in names):
        return ()
    return names


def _from_objects(field: Field, column: object) -> FieldCells:
    """Keep the cells as objects, so that numpy does not round their numbers to a common type."""
    return _from_numpy(field, np.asarray(column, dtype=object))


def _from_numpy(field: Field, column: npt.NDArray[Any]) -> FieldCells:
    """Point at an array of numbers, whatever its strides. Parse any other array."""
    blanks: Mask = np.False_
    cells = np.asarray(column)
    if cells is not column:
        blanks = np.ma.getmask(column)
    dtype = cells.dtype
    is_float = dtype.kind == "f" and dtype.itemsize in (4, 8)
    if dtype.kind in "iu" or is_float or dtype == field.dtype:
        numbers = cells if dtype.isnative else cells.astype(dtype.newbyteorder("="))
        if is_float:
            blanks = blanks | np.isnan(numbers)
    else:
        numbers = parse_cells(field, cells.reshape(-1)).reshape(cells.shape)
        blanks = blanks | (numbers == BLANK)
        # The parsed numbers are signed, so whole numbers past LARGEST need their own array.
        if field.limits.highest > LARGEST and BAD in numbers and _are_all_uint64(column):
            numbers = cells.astype(np.uint64)
    return FieldCells(field, cells.shape, [numbers], lambda rows: column.ravel()[rows], blanks)


def _are_all_uint64(cells: npt.NDArray[Any]) -> bool:
    return all(type(cell) is int and 0 <= cell < 2**64 for cell in cells.flat)


def _from_pandas(field: Field, column: Any) -> FieldCells:
    """Read a Series, an Index or one of pandas' arrays. Only Arrow's storage needs pyarrow."""
    if isinstance(getattr(column, "dtype", None), np.dtype):
        return _from_numpy(field, np.asarray(getattr(column, "values", column)))
    cells = getattr(column, "array", column)
    if hasattr(cells, "categories"):
        dictionary = parse_cells(field, cells.categories.tolist())
        codes = cells.codes
        return FieldCells(field, cells.shape, [codes], cells.__getitem__, codes < 0, dictionary)
    if not hasattr(cells, "__arrow_array__"):
        return _from_numpy(field, np.asarray(cells))
    if getattr(cells.dtype, "storage", "").startswith("pyarrow"):
        return _from_arrow(field, cells.__arrow_array__())
    if cells.dtype.kind in "biuf":  # a type that allows nulls, such as Int64
        plain_dtype = cells.dtype.numpy_dtype
        numbers = cells.to_numpy(plain_dtype, na_value=plain_dtype.type(0))
        return _from_numpy(field, np.ma.MaskedArray(numbers, cells.isna()))
    return _from_numpy(field, np.asarray(cells))


def _from_arrow(field: Field, column: Any) -> FieldCells:
    # Only Polars has these types, and Arrow cannot hold them.
    if str(getattr(column, "dtype", "")).endswith(("Int128", "Object")):
        return _from_numpy(field, np.fromiter(column.to_list(), object))
    require_pyarrow("reading a Polars or Arrow column")
    from . import arrow_reader

    chunked = arrow_reader.to_chunked(column)
    if arrow_reader.has_numbers(chunked):
        return arrow_reader.read_numbers(field, chunked)
    if arrow_reader.is_worth_encoding(chunked):
        return arrow_reader.read_codes(field, chunked)
    return _from_numpy(field, arrow_reader.to_objects(chunked))
