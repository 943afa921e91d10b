"""A calculation's arguments that broadcast with its descriptors, such as a box or a heap type."""

import functools
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._batch import Batch
from ._columns.cells import Cells, read_cells
from ._columns.fields import BAD, BLANK, Field
from .dtypes import Values, field_names

_SCALAR_TYPES = (int, str, np.integer, np.bool_)
# Calls in a loop tend to repeat their arguments. `typed` keeps True apart from 1.
_number_of = functools.lru_cache(maxsize=1024, typed=True)(Field.number)


class Parameters:
    """Describes the arguments that the core takes as one `record` for each descriptor.

    Pass a `Field` for each member that accepts names, or that has a smaller range than its dtype.
    For each member that allows None, `if_none` gives the number to use in its place.
    """

    def __init__(
        self, record: np.dtype[np.void], *fields: Field, if_none: Mapping[str, int] | None = None
    ) -> None:
        names, given = field_names(record), {field.name: field for field in fields}
        self.fields = [given.get(name) or Field(name, record[name]) for name in names]
        self.if_none = [(if_none or {}).get(name, BAD) for name in names]
        members: Any = record.fields
        self.offsets = {name: members[name][1] for name in names}
        codes = "".join(record[name].char for name in names)
        self.pack = struct.Struct(f"{codes}{record.itemsize - struct.calcsize(codes)}x").pack


class Arguments:
    """The values of some `Parameters` in one call. The batch is broadcast to match them.

    Single values go into one record that every descriptor shares. Arrays become columns, which the
    core reads in place. A single value that is bad becomes a column too, so every row is then bad.
    """

    __slots__ = ("_shape", "columns", "shared", "table")

    def __init__(self, batch: Batch, parameters: Parameters, *values: Values) -> None:
        self.shared: list[int] = []
        self.columns: list[Cells] = []
        for field, number, value in zip(parameters.fields, parameters.if_none, values):  # noqa: B905
            if value is not None:
                number = _number_of(field, value) if isinstance(value, _SCALAR_TYPES) else BAD
            if number in (BAD, BLANK):
                self.columns.append(read_cells(field, value))
                number = 0
            self.shared.append(number)
        native: tuple[Any, ...] = ()
        if self.columns:
            batch.broadcast_with(self.columns)
            wide = (cells.broadcast_to(batch.shape) for cells in self.columns)
            # A field narrower than its member fills the low bytes, and the rest stay 0.
            native = tuple(
                (cells.field.dtype, parameters.offsets[cells.field.name], cells.chunks)
                for cells in wide
            )
        self._shape = batch.shape
        self.table = _core.Table(batch.size, parameters.pack(*self.shared), native)

    def problems(self, row: int) -> list[str]:
        """Return a sentence for each of a row's arguments that does not fit its field."""
        wide = (cells.broadcast_to(self._shape) for cells in self.columns)
        return [problem for cells in wide if (problem := cells.problem(row))]
