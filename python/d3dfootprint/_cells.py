"""One column of any kind, as chunks of numbers that the core reads in place."""

from __future__ import annotations

import contextlib
import dataclasses
import decimal
import enum
import numbers
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _core
from ._names import Named, number_of, parse_integer

#: Stands for a cell that is no whole number. No field can hold it.
BAD = int(np.iinfo(np.int64).min)
LARGEST = int(np.iinfo(np.int64).max)


class Chunk(NamedTuple):
    cells: npt.NDArray[Any]
    dictionary: npt.NDArray[np.int64] | None = None
    validity: npt.NDArray[np.uint8] | None = None
    validity_offset_bits: int = 0


@dataclasses.dataclass(frozen=True)
class Field:
    """What a column must fit."""

    name: str
    dtype: np.dtype[Any]
    names: type[Named] | None = None
    highest: int | None = None  # where it is below the dtype's

    def number(self, cell: Any) -> int:
        """What a cell stands for. Raises ValueError if the field cannot hold it."""
        is_switch = self.dtype.kind == "b"
        lowest, highest = (0, 1) if is_switch else self._range()
        if isinstance(cell, np.floating) and abs(cell) >= 2.0 ** (np.finfo(cell.dtype).nmant + 1):
            raise ValueError(
                f"{self.name} is {cell}, which as a {cell.dtype} may have been rounded"
            )
        if isinstance(cell, Named) and self.names is not None and not isinstance(cell, self.names):
            raise ValueError(f"{self.name} is {cell!r}, which is no {self.names.__name__}")
        is_time = isinstance(cell, np.datetime64 | np.timedelta64)
        cell = (str(cell) if is_time else cell.item()) if isinstance(cell, np.generic) else cell
        cell = cell.decode(errors="replace") if isinstance(cell, bytes) else cell
        if _is_null(cell):
            raise ValueError(f"{self.name} is missing")
        if isinstance(cell, str) and is_switch:
            cell = {"true": 1, "false": 0}.get(cell.strip().lower(), cell)
        if isinstance(cell, str) and self.names is not None:
            try:
                number: int | None = number_of(self.names, cell)
            except ValueError as error:
                raise ValueError(f"{self.name} {error}") from None
        else:
            number = _whole_number(cell) if is_switch or not isinstance(cell, bool) else None
        if isinstance(cell, str):
            highest = min(highest, LARGEST)  # what a dictionary holds
        if number is None or not lowest <= number <= highest:
            wanted = "True or False" if is_switch else f"a whole number from {lowest} to {highest}"
            shown = int(cell) if isinstance(cell, enum.Enum) and isinstance(cell, int) else cell
            raise ValueError(f"{self.name} is {_shorten(repr(shown))}, but must be {wanted}")
        return number

    def _range(self) -> tuple[int, int]:
        limits = np.iinfo(self.dtype)
        return limits.min, self.highest or limits.max

    def dictionary(self, cells: list[Any]) -> npt.NDArray[np.int64]:
        """The numbers of distinct cells. It ends with BAD, so that it is never empty."""
        found = np.full(len(cells) + 1, BAD, np.int64)
        for index, cell in enumerate(cells):
            try:
                found[index] = self.number(cell)
            except (ValueError, OverflowError):
                continue
        return found


def _shorten(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


def _is_null(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    pandas_null = getattr(sys.modules.get("pandas"), "NA", None)
    is_nan = isinstance(cell, float) and np.isnan(cell)
    return cell is None or cell is np.ma.masked or cell is pandas_null or bool(is_nan)


def _whole_number(cell: Any) -> int | None:
    if isinstance(cell, str):
        return parse_integer(cell)
    if isinstance(cell, numbers.Integral):
        return int(cell)
    # From 2^53 a float may already be some other number, rounded.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return parse_integer(f"{cell.normalize():f}") if isinstance(cell, decimal.Decimal) else None


@dataclasses.dataclass(frozen=True)
class Cells:
    field: Field
    shape: tuple[int, ...]
    chunks: tuple[Chunk, ...]
    #: A row's cell as the user gave it, for messages.
    given: Callable[[int], Any]

    def problem(self, row: int) -> str | None:
        try:
            self.field.number(self.given(row))
        except ValueError as error:
            return str(error)
        return None

    def numbers(self) -> npt.NDArray[np.int64]:
        """A copy of the column, with BAD for each cell that the field cannot hold."""
        values = np.empty(self.shape, self.field.dtype)
        is_bad = np.empty(self.shape, np.bool_)
        column = (self.field.dtype, 0, self.chunks)
        _core.Table(values.size, bytes(values.itemsize), (column,)).read(values, is_bad)
        signed = values.astype(np.int64)
        return np.where(is_bad | (values > (self.field.highest or LARGEST)), BAD, signed)

    def with_numbers(self, values: npt.NDArray[np.int64], given: Callable[[int], Any]) -> Cells:
        return Cells(self.field, values.shape, (Chunk(values.reshape(-1)),), given)

    def broadcast_to(self, shape: tuple[int, ...]) -> Cells:
        if shape == self.shape:
            return self

        def given(row: int) -> Any:
            rows = np.arange(np.prod(self.shape, dtype=np.intp)).reshape(self.shape)
            return self.given(int(np.broadcast_to(rows, shape).flat[row]))

        # A single cell is repeated by a stride of 0, with no copy.
        return self.with_numbers(np.broadcast_to(self.numbers(), shape), given)


def read_cells(field: Field, column: Any) -> Cells:
    """Takes a scalar, a sequence, a numpy or masked array, or a pandas, Polars or Arrow column."""
    cells = _read(field, column)
    if field.dtype.kind == "b":  # the core would take any byte
        numbers = dataclasses.replace(
            cells, field=Field(field.name, np.dtype("u1"), highest=1)
        ).numbers()
        return cells.with_numbers(numbers, cells.given)
    return cells


def _read(field: Field, column: Any) -> Cells:
    if hasattr(column, "iloc"):
        return _from_pandas(field, column.array)
    if type(column).__module__.startswith("pandas") and hasattr(column, "isna"):
        return _from_pandas(field, getattr(column, "array", column))
    if hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        return _from_arrow(field, column)
    if isinstance(column, np.ndarray):
        return _from_numpy(field, column)
    return _from_numpy(field, np.asarray(column, dtype=object))  # not rounded to a common type


def _from_numpy(field: Field, column: npt.NDArray[Any]) -> Cells:
    given = column.reshape(-1)
    cells = np.asarray(given)
    kind = cells.dtype.kind
    if (
        kind in "iu"
        or (kind == "f" and cells.itemsize in (4, 8))
        or kind == "b" == field.dtype.kind
    ):
        chunk = Chunk(cells.astype(cells.dtype.newbyteorder("="), copy=False))
    else:
        chunk = _encode(field, list(cells) if kind in "fmM" else cells.tolist())
    if np.ma.is_masked(given):
        chunk = chunk._replace(validity=np.packbits(~np.ma.getmaskarray(given), bitorder="little"))
    return Cells(field, column.shape, (chunk,), given.__getitem__)


def _encode(field: Field, cells: list[Any]) -> Chunk:
    """Parses each distinct cell once."""
    if set(map(type, cells)) == {int}:
        for dtype in (np.int64, np.uint64):
            with contextlib.suppress(OverflowError):
                return Chunk(np.array(cells, dtype))
    codes: dict[tuple[type, Any], int] = {}
    try:
        encoded = [codes.setdefault((type(cell), cell), len(codes)) for cell in cells]
    except TypeError:  # a cell is a list, say
        return Chunk(field.dictionary(cells)[:-1])
    return Chunk(np.array(encoded, np.intp), field.dictionary([cell for _, cell in codes]))


def _from_pandas(field: Field, array: Any) -> Cells:
    if hasattr(array, "categories"):
        chunk = Chunk(array.codes, field.dictionary(array.categories.tolist()))
        return Cells(field, array.shape, (chunk,), array.__getitem__)
    if hasattr(array, "__arrow_array__"):
        return _from_arrow(field, array.__arrow_array__())
    return _from_numpy(field, np.asarray(array))


def _from_arrow(field: Field, column: Any) -> Cells:
    import pyarrow as pa

    if str(getattr(column, "dtype", "")) in (
        "Int128",
        "UInt128",
    ):  # Polars has them; Arrow does not
        return _from_numpy(field, np.array(column.to_list(), object))
    if not isinstance(column, pa.ChunkedArray):
        is_stream = hasattr(column, "__arrow_c_stream__")
        column = pa.chunked_array(column if is_stream else [pa.array(column)])
    chunks = tuple(_from_arrow_chunk(field, chunk) for chunk in column.chunks if len(chunk))
    as_given = np.float32 if column.type == pa.float32() else lambda cell: cell
    return Cells(field, (len(column),), chunks, lambda row: as_given(column[row].as_py()))


def _from_arrow_chunk(field: Field, array: Any) -> Chunk:
    import pyarrow as pa

    if pa.types.is_string_view(array.type):
        array = array.cast(pa.large_string())
    if pa.types.is_string(array.type) or pa.types.is_large_string(array.type):
        try:
            array = array.cast(pa.int64())
        except pa.ArrowInvalid:
            array = array.dictionary_encode()
    dictionary = None
    if pa.types.is_dictionary(array.type):
        array, dictionary = array.indices, field.dictionary(array.dictionary.to_pylist())
    if not pa.types.is_integer(array.type) and array.type not in (pa.float32(), pa.float64()):
        return _encode(field, array.to_pylist())
    bitmap, data = array.buffers()
    end = array.offset + len(array)
    kind = "f" if pa.types.is_floating(array.type) else "iu"[str(array.type).startswith("u")]
    cells = np.frombuffer(data, f"{kind}{array.type.bit_width // 8}", end)[array.offset :]
    validity = np.frombuffer(bitmap, np.uint8, (end + 7) // 8) if array.null_count else None
    return Chunk(cells, dictionary, validity, array.offset)
