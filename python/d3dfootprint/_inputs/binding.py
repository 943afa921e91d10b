"""Binds columns to a record's fields, and keeps track of the rows that do not fit."""

import functools
import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from .. import _core
from ..dtypes import Records
from ..errors import InvalidDescriptorError, bad_rows_error
from .cells import Bools, FieldCells, Mask, NativeColumn, Numbers, RowNumbers, Sentences
from .columns import read_cells
from .fields import BAD, BLANK, Field
from .schema import Column, Schema

# Calls in a loop tend to repeat their arguments. `typed` keeps True apart from 1.
_number_of = functools.lru_cache(maxsize=1024, typed=True)(Field.number)
_SINGLE_TYPES = (int, str, np.integer, np.bool_)
_MOST_TITLES_LISTED = 30


class Fault(NamedTuple):
    """Rows that cannot become records, though each of their cells may be good by itself."""

    rows: Mask
    reason: str
    #: Whether the rows have two possible readings, so that the user must change the columns.
    is_ambiguity: bool = False


class _BadCells(NamedTuple):
    """A column that has bad cells."""

    title: object
    cells: FieldCells
    #: Each bad cell's own index, and -1 for the others. For widths [8, "x", 4] it is [-1, 1, -1].
    #: Broadcasting this tells each of the table's rows which cell is to blame.
    indices: Numbers


class Binding:
    """A table's cells by field, and the rows that cannot become records.

    `binding[field]` gives a field's numbers, and assigning to it replaces them. A column that is
    never assigned is read in place. Each column and each mask of rows broadcasts to `shape`.
    """

    def __init__(self, schema: Schema, columns: Sequence[Column] = ()) -> None:
        self.schema = schema
        self.columns = columns
        self.shape: tuple[int, ...] = ()
        #: Each field that was given has either one good number for all rows, or a column.
        self.singles: dict[str, int] = {}
        self.arrays: dict[str, FieldCells] = {}
        #: The rows that need a field that has no column.
        self.missing: Fault | None = None
        # Each column's title and cells as they were given, for messages.
        self._given: list[tuple[object, FieldCells]] = []
        self._faults: list[Fault] = []
        for column in columns:
            if column.field in schema.fields:
                self.add(column.title, column.field, column.cells)

    def add(self, title: object, name: str, column: object) -> None:
        """Read a column of the field `name`. If that field has one already, merge the two."""
        field = self.schema.fields[name]
        is_first = name not in self.singles and name not in self.arrays
        if is_first and isinstance(column, _SINGLE_TYPES):
            number = _number_of(field, column)
            if number > BLANK:  # neither blank nor bad
                self.singles[name] = number
                return
        cells = read_cells(field, column)
        if cells.axis_names:
            self._require_same_axes(title, cells)
        self._given.append((title, cells))
        if cells.shape != self.shape:
            self.broadcast_with({title: cells.shape})
        if is_first:
            self.arrays[name] = cells
        else:
            self.merge(name, cells.numbers, title)

    def require_same_axes_as(self, other: "Binding") -> None:
        """Check the names of the axes against those of the call's other columns."""
        for title, cells in self._given:
            other._require_same_axes(title, cells)

    def _require_same_axes(self, title: object, cells: FieldCells) -> None:
        """Refuse to pair axes that have different names, which xarray would make a grid of."""
        for other_title, other in self._given:
            pairs = zip(reversed(cells.axis_names), reversed(other.axis_names), strict=False)
            if any(name != other_name for name, other_name in pairs):
                raise ValueError(
                    f"{other_title} has the axes {other.axis_names}, but {title} has "
                    f"{cells.axis_names}; give them the same axes with xarray.broadcast"
                )

    def broadcast_with(self, shapes: Mapping[object, tuple[int, ...]]) -> None:
        """Broadcast the table with more shapes. Their names are for the error, if that fails."""
        try:
            for shape in shapes.values():
                if not self.shape:
                    self.shape = shape
                elif shape and shape != self.shape:
                    self.shape = np.broadcast_shapes(self.shape, shape)
        except ValueError:
            named = {title: cells.shape for title, cells in self._given} | dict(shapes)
            listed = ", ".join(f"{title} is {shape}" for title, shape in named.items() if shape)
            raise ValueError(f"the shapes do not broadcast: {listed}") from None

    def __contains__(self, field: str) -> bool:
        return field in self.singles or field in self.arrays

    def __getitem__(self, field: str) -> Numbers:
        """Give a field's cells. A blank cell, or a field with no column, gives BLANK.

        The numbers are signed, so a row whose cell is above LARGEST becomes bad here.
        """
        if field not in self.arrays:
            return np.array(self.singles.get(field, BLANK))
        numbers = self.arrays[field].numbers
        self.refuse(numbers == BAD, f"{field} is too large")
        return numbers

    def __setitem__(self, field: str, numbers: npt.ArrayLike) -> None:
        self.singles.pop(field, None)
        self.arrays[field] = FieldCells.of_numbers(self.schema.fields[field], np.asarray(numbers))

    def make_column(self, field: str) -> None:
        """Copy a field into an array of its own, in which the core finds blank cells bad."""
        self[field] = self[field]

    def pop(self, field: str) -> Numbers:
        """Remove a field, to combine it into another. Its bad cells still make their rows bad."""
        numbers = self[field]
        self.singles.pop(field, None)
        self.arrays.pop(field, None)
        return numbers

    def rename(self, field: str, new_field: str) -> None:
        if field in self.arrays:
            self.arrays[new_field] = self.arrays.pop(field)
        else:
            self.singles[new_field] = self.singles.pop(field)

    def fields_with_blanks(self) -> list[str]:
        """List the fields whose column has a blank cell."""
        return [name for name, cells in self.arrays.items() if cells.has_blanks]

    def blanks(self, field: str) -> Mask:
        """Mark the rows in which a field is blank, or has no column."""
        if field in self.arrays:
            return self.arrays[field].blanks
        return np.bool_(field not in self.singles)

    def is_among(self, field: str, choices: Iterable[int]) -> Mask:
        """Like `np.isin`, but several times faster for a few choices."""
        numbers = self[field]
        return any_of(numbers == choice for choice in choices)

    def title_of(self, field: str) -> object:
        """Give the title of a field's first column, or the field's own name if it has none."""
        for column in self.columns:
            if column.field == field:
                return column.title
        return field

    def fill(self, field: str, value: int, where: Mask = np.True_) -> bool:
        """Put a value in a field's blank cells, and say whether there were any."""
        is_filled = self.blanks(field) & where
        if not np.count_nonzero(is_filled):
            return False
        self[field] = np.where(is_filled, value, self[field])
        return True

    def fill_defaults(self, required: Container[str]) -> list[str]:
        """Fill the blank cells of all but the required fields, and list the fields filled."""
        optional = [name for name in self.fields_with_blanks() if name not in required]
        for name in optional:
            self.fill(name, self.schema.defaults[name])
        return optional

    def merge(self, field: str, others: Numbers, other_title: object) -> None:
        """Add a second column of a field. It fills the first's blanks, and must agree elsewhere."""
        numbers = self[field]
        differ = (numbers != others) & (numbers != BLANK) & (others != BLANK)
        self.refuse_as_ambiguous(differ, disagreement(self.title_of(field), other_title))
        self[field] = np.where(numbers == BLANK, others, numbers)

    def refuse(self, rows: Mask, reason: str) -> None:
        """Mark some rows as bad."""
        if np.count_nonzero(rows):
            self._faults.append(Fault(rows, reason))

    def refuse_as_ambiguous(self, rows: Mask, reason: str) -> None:
        """Mark some rows as bad because they could be read in two ways."""
        if np.count_nonzero(rows):
            self._faults.append(Fault(rows, reason, is_ambiguity=True))

    def require(self, needs: Mapping[str, Mask], advice: str = "") -> None:
        """Refuse the rows that need a field with no column. `needs` has a mask for each field."""
        names = [name for name, rows in needs.items() if name not in self and rows.any()]
        if not names:
            return
        titles = ", ".join(str(column.title) for column in self.columns[:_MOST_TITLES_LISTED])
        reason = (
            f"there is no column for {', '.join(names)}{advice}; the columns are {titles or 'none'}"
        )
        self.missing = Fault(any_of(needs[name] for name in names), reason)
        self._faults.append(self.missing)

    def refuse_structs_given_as_text(self) -> None:
        """Refuse the rows whose `SampleDesc`, or other struct, is a plain cell such as "{4, 0}".

        Its members cannot be read, and would silently take their defaults.
        """
        for column in self.columns:
            if column.field is not None:
                continue
            member = self.schema.field_in_struct(column.title)
            if member is None:
                continue
            cells = read_cells(self.schema.fields[member], column.cells)
            self.broadcast_with({column.title: cells.shape})
            reason = f"column {column.title!r} must hold structs, with named members"
            self.refuse_as_ambiguous(self.blanks(member) & ~cells.blanks, reason)

    def raise_if_unclear(self) -> None:
        """Raise if a column is missing or ambiguous, even where bad rows are allowed.

        Such a fault affects a whole class of rows, and zeros for all of them could go unnoticed.
        """
        if self.missing:
            raise ValueError(self.missing.reason)
        for fault in self._faults:
            if not fault.is_ambiguity:
                continue
            has_bad_cell = self._rows_in_any(column.indices >= 0 for column in self._bad_cells)
            rows = np.flatnonzero(fault.rows & ~has_bad_cell)
            if len(rows):
                message = f"row {rows[0]} is ambiguous (rows affected: {len(rows)}): {fault.reason}"
                _, is_bad = self.read()
                raise InvalidDescriptorError(message, np.flatnonzero(is_bad), [fault.reason])

    def native(self) -> _core.Table:
        """Give the table as the core takes it: one record for the shared numbers, and columns."""
        record = self.schema.defaults | self.singles
        columns = []
        for name, cells in self.arrays.items():
            if cells.has_blanks:
                self.make_column(name)
            record[name] = 0  # a field narrower than its member fills only the low bytes
            columns.append(self.arrays[name].native(self.schema.offsets[name], self.shape))
        if self._faults:
            # It comes first, so that any real column of the same field overwrites it.
            columns.insert(0, self._column_of_faults(record))
        return _core.Table(math.prod(self.shape), self.schema.pack(*record.values()), columns)

    def _column_of_faults(self, record: Mapping[str, int]) -> NativeColumn:
        """Tell the core of refused rows, by a column of the first field that is BAD in them."""
        first_field = next(iter(record))
        is_refused = self._rows_in_any(fault.rows for fault in self._faults)
        dictionary = np.array([record[first_field], BAD])
        return self.schema.dtype[first_field], 0, [is_refused.reshape(-1)], dictionary

    def read(self) -> tuple[Records, Bools]:
        """Copy the table into records, and mark the bad rows."""
        records = np.empty(self.shape, self.schema.dtype)
        is_bad = np.empty(self.shape, np.bool_)
        self.native().read(records, is_bad)
        return records, is_bad

    def records(self) -> Records:
        """Copy the table into records, or raise if any row is bad."""
        records, is_bad = self.read()
        if np.count_nonzero(is_bad):
            raise bad_rows_error(~is_bad, self.problems)
        return records

    def problems(self, row: int) -> list[str]:
        """Say why a row cannot become a record. The list is empty if it can."""
        if not self._bad_cells and not self._faults:
            return []
        return [reason for reason in self.reasons([row]) if reason]

    def reasons(self, rows: RowNumbers, with_titles: bool = False) -> Sentences:
        """Say why each row is bad. A bad cell comes first, since it may cause the other faults."""
        reasons = np.full(len(rows), "", object)
        for column in self._bad_cells:
            indices = np.broadcast_to(column.indices, self.shape).flat[rows]
            is_to_blame = indices >= 0
            reasons[is_to_blame & (reasons != "")] += "; also, "
            if with_titles:
                reasons[is_to_blame] += f"column {column.title!r}: "
            reasons[is_to_blame] += column.cells.refusals(indices[is_to_blame])
        for fault in self._faults:
            is_to_blame = np.broadcast_to(fault.rows, self.shape).flat[rows]
            reasons[is_to_blame & (reasons == "")] = fault.reason
        return reasons

    @functools.cached_property
    def _bad_cells(self) -> list[_BadCells]:
        found = []
        for title, cells in self._given:
            _, is_bad = cells.read()
            # A blank cell is bad only if nothing has filled it.
            name = cells.field.name
            is_unfilled = self.blanks(name) if name in self else np.False_
            is_bad = np.where(cells.blanks, is_unfilled, is_bad)
            if is_bad.any():
                indices = np.arange(math.prod(cells.shape)).reshape(cells.shape)
                found.append(_BadCells(title, cells, np.where(is_bad, indices, -1)))
        return found

    def may_share_memory(self, array: Records) -> bool:
        for _, cells in self._given:
            if any(np.may_share_memory(array, chunk) for chunk in cells.chunks):
                return True
        return False

    def _rows_in_any(self, masks: Iterable[Mask]) -> Bools:
        """Combine masks into one that has the table's shape."""
        return np.asarray(np.zeros(self.shape, np.bool_) | any_of(masks))


def any_of(masks: Iterable[Mask]) -> Mask:
    """Mark the rows that any of the masks marks. The masks broadcast together."""
    combined: Mask = np.False_
    for mask in masks:
        combined = combined | mask
    return combined


def disagreement(title: object, other_title: object) -> str:
    return f"columns {title!r} and {other_title!r} give the same field, but disagree; keep one"
