"""Binds columns to a record's fields, and keeps track of the rows that do not fit."""

import functools
import math
import operator
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from ..dtypes import Records
from ..errors import InvalidDescriptorError, bad_rows_error
from .cells import Bools, Cells, Numbers, read_cells
from .fields import BAD, BLANK, Field
from .schema import Column, Schema

# Calls in a loop tend to repeat their arguments. `typed` keeps True apart from 1.
_number_of = functools.lru_cache(maxsize=1024, typed=True)(Field.number)
_SINGLE_TYPES = (int, str, np.integer, np.bool_)


class Fault(NamedTuple):
    rows: Bools
    reason: str
    #: Whether the rows have two possible readings, so that the user must change the columns.
    is_ambiguity: bool = False


class Binding:
    """A table's cells by field, and the rows that cannot become records.

    `binding[field]` gives a field's numbers, and assigning to it replaces them. A column that is
    never assigned is read in place. Each column and each mask of rows broadcasts to `shape`.
    """

    def __init__(self, schema: Schema, columns: Sequence[Column]) -> None:
        self.schema, self.columns = schema, columns
        self.shape: tuple[int, ...] = ()
        #: Each field that was given has either one good number for all rows, or a column.
        self.singles: dict[str, int] = {}
        self.arrays: dict[str, Cells] = {}
        #: The rows that need a field that has no column.
        self.missing: Fault | None = None
        self._given: list[tuple[Any, Cells]] = []
        self._faults: list[Fault] = []
        for title, field, column in columns:
            if field in schema.fields:
                self.add(title, field, column)

    def add(self, title: Any, name: str, column: Any) -> None:
        """Read a column. If its field has one already, merge the two."""
        field = self.schema.fields[name]
        is_first = name not in self.singles and name not in self.arrays
        number = _number_of(field, column) if isinstance(column, _SINGLE_TYPES) else BAD
        if is_first and number > BLANK:
            self.singles[name] = number
            return
        cells = read_cells(field, column)
        self._given.append((title, cells))
        self.widen({title: cells.shape})
        if is_first:
            self.arrays[name] = cells
        else:
            self.merge(name, cells.numbers, title)

    def widen(self, shapes: Mapping[Any, tuple[int, ...]]) -> None:
        """Broadcast the table with more shapes. Their names are for the error, if that fails."""
        try:
            for shape in shapes.values():
                if shape and shape != self.shape:
                    self.shape = np.broadcast_shapes(self.shape, shape) if self.shape else shape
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

    def __setitem__(self, field: str, numbers: Any) -> None:
        self.singles.pop(field, None)
        self.arrays[field] = Cells.of_numbers(self.schema.fields[field], np.asarray(numbers))

    def make_column(self, field: str) -> None:
        """Copy a field into an array of its own, with the table's shape unless it is one number."""
        numbers = self[field]
        self[field] = np.broadcast_to(numbers, self.shape) if numbers.ndim else numbers

    def pop(self, field: str) -> Numbers:
        """Remove a field, to combine it into another. Its bad cells still make their rows bad."""
        numbers = self[field]
        self.singles.pop(field, None)
        self.arrays.pop(field, None)
        return numbers

    def rename(self, field: str, new_field: str) -> None:
        fields: Any = self.arrays if field in self.arrays else self.singles
        fields[new_field] = fields.pop(field)

    def with_blanks(self) -> list[str]:
        """List the fields whose column has a blank cell."""
        return [name for name, cells in self.arrays.items() if cells.has_blanks]

    def blanks(self, field: str) -> Any:
        """Mark the rows in which a field is blank, or has no column."""
        return self.arrays[field].blanks if field in self.arrays else np.bool_(field not in self)

    def is_among(self, field: str, choices: Iterable[int]) -> Bools:
        """Like `np.isin`, but several times faster for a few choices."""
        numbers = self[field]
        return any_of(numbers == each for each in choices)

    def title_of(self, field: str) -> Any:
        return next((title for title, each, _ in self.columns if each == field), field)

    def fill(self, field: str, value: Any, where: Any = True) -> bool:
        """Put a value in a field's blank cells, and say whether there were any."""
        if is_any := bool(np.count_nonzero(is_filled := self.blanks(field) & where)):
            self[field] = np.where(is_filled, value, self[field])
        return is_any

    def fill_defaults(self, required: Container[str]) -> list[str]:
        """Fill the blank cells of all but the required fields, and list the fields filled."""
        optional = [name for name in self.with_blanks() if name not in required]
        return [name for name in optional if self.fill(name, self.schema.defaults[name])]

    def merge(self, field: str, others: Numbers, other_title: Any) -> None:
        """Add a second column of a field. It fills the first's blanks, and must agree elsewhere."""
        numbers = self[field]
        differ = (numbers != others) & (numbers != BLANK) & (others != BLANK)
        self.doubt(differ, disagreement(self.title_of(field), other_title))
        self[field] = np.where(numbers == BLANK, others, numbers)

    def refuse(self, rows: Any, reason: str, is_ambiguity: bool = False) -> None:
        """Mark some rows as bad."""
        if np.count_nonzero(rows):
            self._faults.append(Fault(rows, reason, is_ambiguity))

    def doubt(self, rows: Any, reason: str) -> None:
        """Mark some rows as ambiguous."""
        self.refuse(rows, reason, is_ambiguity=True)

    def require(self, needs: Mapping[str, Any], advice: str = "") -> None:
        """Refuse the rows that need a field with no column. `needs` has a mask for each field."""
        if names := [name for name, rows in needs.items() if name not in self and np.any(rows)]:
            titles = ", ".join(str(title) for title, _, _ in self.columns[:30]) or "none"
            reason = f"there is no column for {', '.join(names)}{advice}; the columns are {titles}"
            self.missing = Fault(any_of(needs[name] for name in names), reason)
            self._faults.append(self.missing)

    def doubt_closed_structs(self) -> None:
        """Doubt the rows in which a column such as `SampleDesc` is text, which hides its fields."""
        for title, field, column in self.columns:
            if field is None and (member := self.schema.field_in_struct(title)):
                cells = read_cells(self.schema.fields[member], column)
                self.widen({title: cells.shape})
                reason = f"column {title!r} must hold structs, with named members"
                self.doubt(self.blanks(member) & ~cells.blanks, reason)

    def raise_if_unclear(self) -> None:
        """Raise if a column is missing or ambiguous, even where bad rows are allowed.

        Such a fault affects a whole class of rows, and zeros for all of them could go unnoticed.
        """
        if self.missing:
            raise ValueError(self.missing.reason)
        for rows, reason, _ in filter(lambda fault: fault.is_ambiguity, self._faults):
            has_bad_cell = self._any_of(places >= 0 for _, _, places in self._bad_cells)
            if len(found := np.flatnonzero(rows & ~has_bad_cell)):
                message = f"row {found[0]} is ambiguous (rows affected: {len(found)}): {reason}"
                raise InvalidDescriptorError(message, np.flatnonzero(self.read()[1]), [reason])

    def native(self) -> _core.Table:
        """Give the table as the core takes it: one record for the shared numbers, and columns."""
        record, columns = self.schema.defaults | self.singles, []
        for name, cells in self.arrays.items():
            if cells.has_blanks or cells.shape not in ((), self.shape):
                self.make_column(name)
            record[name] = 0  # a field narrower than its member fills only the low bytes
            columns.append(self.arrays[name].native(self.schema.offsets[name]))
        if self._faults:
            # The core learns of refused rows from an extra column that is BAD in those rows.
            # It comes first, so that any real column of the same field overwrites it.
            name, marks = next(iter(record)), self._any_of(fault.rows for fault in self._faults)
            dictionary = np.array([record[name], BAD])
            columns.insert(0, (self.schema.dtype[name], 0, [marks.reshape(-1)], dictionary))
        return _core.Table(math.prod(self.shape), self.schema.pack(*record.values()), columns)

    def read(self) -> tuple[Records, Bools]:
        """Copy the table into records, and mark the bad rows."""
        records, is_bad = np.empty(self.shape, self.schema.dtype), np.empty(self.shape, np.bool_)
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
        return list(filter(None, self.reasons([row]))) if self._bad_cells or self._faults else []

    def reasons(self, rows: Any, with_titles: bool = False) -> Any:
        """Say why each row is bad. A bad cell comes first, since it may cause the other faults."""
        reasons = np.full(len(rows), "", object)
        for title, cells, all_places in self._bad_cells:
            found = (places := np.broadcast_to(all_places, self.shape).flat[rows]) >= 0
            reasons[found & (reasons != "")] += "; also, "
            prefix = f"column {title!r}: " if with_titles else ""
            reasons[found] += prefix + cells.refusals(places[found])
        for fault in self._faults:
            found = np.broadcast_to(fault.rows, self.shape).flat[rows]
            reasons[found & (reasons == "")] = fault.reason
        return reasons

    @functools.cached_property
    def _bad_cells(self) -> list[tuple[Any, Cells, Numbers]]:
        """The columns that have bad cells. For widths [8, "x", 4], the places are [-1, 1, -1].

        Broadcasting the places tells each row which of the column's own cells is to blame.
        """
        found = []
        for title, cells in self._given:
            # A blank cell is bad only if nothing has filled it.
            is_unfilled = cells.field.name in self and self.blanks(cells.field.name)
            if (is_bad := np.where(cells.blanks, is_unfilled, cells.read()[1])).any():
                places = np.arange(math.prod(cells.shape)).reshape(cells.shape)
                found.append((title, cells, np.where(is_bad, places, -1)))
        return found

    def may_share_memory(self, array: Records) -> bool:
        return any(np.may_share_memory(array, c) for _, cells in self._given for c in cells.chunks)

    def _any_of(self, masks: Iterable[Bools]) -> Bools:
        return any_of([np.zeros(self.shape, np.bool_), *masks])


def any_of(masks: Iterable[Any]) -> Bools:
    return np.asarray(functools.reduce(operator.or_, masks, np.False_))


def disagreement(title: Any, other_title: Any) -> str:
    return f"columns {title!r} and {other_title!r} give the same field, but disagree; keep one"
