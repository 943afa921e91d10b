"""One field's column, as arrays of numbers that the core can read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _core
from .fields import BAD, BLANK, LARGEST, Field

Bools = npt.NDArray[np.bool_]
#: A truth value for each row, or one for all of them.
Mask = Bools | np.bool_
Numbers = npt.NDArray[np.int64]
RowNumbers = npt.NDArray[np.intp] | list[int]
#: An array of Python strings.
Sentences = npt.NDArray[np.object_]
#: What `_core.Table` takes: the field's dtype, its offset, the chunks and their dictionary.
NativeColumn = tuple[np.dtype[Any], int, Sequence[npt.NDArray[Any]], Numbers | None]

# Finding a spelling to suggest takes as long as reading a thousand rows.
_MOST_SUGGESTIONS = 20


class FieldCells:
    """One field's column. Its chunks are the user's own arrays, if those hold numbers or codes.

    It has either one chunk in its own shape, or several flat ones as in Arrow.
    `as_given` takes row numbers and returns those cells as the user wrote them, for messages.
    If there is a `dictionary`, each cell of the chunks is an index into it.
    """

    #: What xarray calls each axis. Other libraries do not name them.
    axis_names: tuple[Hashable, ...] = ()

    def __init__(
        self,
        field: Field,
        shape: tuple[int, ...],
        chunks: Sequence[npt.NDArray[Any]],
        as_given: Callable[[RowNumbers], Iterable[object]],
        blanks: Mask = np.False_,
        dictionary: Numbers | None = None,
    ) -> None:
        self.field = field
        self.shape = shape
        self.chunks = chunks
        self.as_given = as_given
        self.dictionary = dictionary
        if dictionary is not None:
            is_blank_entry = dictionary == BLANK
            if np.count_nonzero(is_blank_entry):
                blanks = blanks | is_blank_entry[np.concatenate(chunks)]
        self.has_blanks = blanks is not np.False_ and bool(np.count_nonzero(blanks))
        self.blanks: Mask = blanks.reshape(shape) if self.has_blanks else np.False_

    @classmethod
    def of_numbers(cls, field: Field, numbers: Numbers) -> FieldCells:
        """Wrap an array that may hold BAD and BLANK."""
        return cls(field, numbers.shape, [numbers], numbers.take, numbers == BLANK)

    def native(self, offset_bytes: int, shape: tuple[int, ...]) -> NativeColumn:
        """Give the column as the core takes it, broadcast to a table's shape."""
        chunks = self.chunks
        if self.shape and self.shape != shape:  # the core itself repeats an array with no axes
            whole = chunks[0] if len(chunks) == 1 else np.concatenate(chunks)
            chunks = [np.broadcast_to(whole, shape)]
        return self.field.dtype, offset_bytes, chunks, self.dictionary

    def read(self) -> tuple[npt.NDArray[Any], Bools]:
        """Copy the cells as the field's type, and mark those that it cannot hold."""
        values = np.empty(self.shape, self.field.dtype)
        is_bad = np.empty(self.shape, np.bool_)
        table = _core.Table(values.size, bytes(values.itemsize), [self.native(0, self.shape)])
        table.read(values, is_bad)
        if self.field.highest:
            is_bad |= values > self.field.highest
        return values, is_bad

    @functools.cached_property
    def numbers(self) -> Numbers:
        """The cells, with BLANK for a blank, and BAD for a bad cell or one above LARGEST."""
        values, is_bad = self.read()
        numbers = values.astype(np.int64, copy=False)
        numbers[is_bad | (values > LARGEST)] = BAD
        numbers[self.blanks] = BLANK
        return numbers

    def refusals(self, rows: RowNumbers) -> Sentences:
        """Say why each of these rows' cells is bad. Each distinct text is worded only once."""
        by_text: dict[str, str] = {}
        refusals = []
        for cell in self.as_given(rows):
            if not isinstance(cell, str):
                refusals.append(self.field.refusal(cell))
                continue
            if cell not in by_text:
                by_text[cell] = self.field.refusal(cell, suggest=len(by_text) < _MOST_SUGGESTIONS)
            refusals.append(by_text[cell])
        return np.array(refusals, object)


def parse_cells(field: Field, cells: npt.NDArray[Any] | list[Any]) -> Numbers:
    """Give the number, or BAD or BLANK, for each of a flat run of texts or Python objects.

    Each distinct cell is parsed only once.
    """
    if isinstance(cells, list):
        cells = np.fromiter(cells, object, len(cells))
    if cells.dtype.kind == "T":  # StringDType, which the core reads at any stride
        return _core.parse_cells(cells, field.number)
    if cells.dtype.hasobject:
        cells = cells.astype(object, copy=False)
    return _core.parse_cells(np.ascontiguousarray(cells), field.number)
