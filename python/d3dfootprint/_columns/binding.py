"""Binds a table's columns to a record's fields, and keeps track of the rows that do not fit."""

import functools
import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from ..dtypes import Records
from ..errors import InvalidDescriptorError
from .cells import Bools, Cells, Numbers, read_cells
from .fields import BAD, BLANK
from .schema import Column, Schema


class _Fault(NamedTuple):
    rows: Bools
    reason: str
    #: Whether the rows have two possible readings, so that the user must change the columns.
    is_ambiguity: bool


class Binding:
    """A table's cells by field, and the rows that cannot become records.

    Columns are read in place unless they must be filled in or combined. Each keeps its own shape,
    which broadcasts to `shape`, and so does every mask of rows.
    """

    def __init__(self, schema: Schema, columns: Sequence[Column]) -> None:
        self._schema, self._columns = schema, columns
        self._given: list[tuple[Any, Cells]] = []
        self._cells: dict[str, Cells] = {}
        self._faults: list[_Fault] = []
        #: For each required field that has no column, the rows that need it.
        self.missing: dict[str, Bools] = {}
        self.shape: tuple[int, ...] = ()
        for title, field, column in columns:
            if field in schema.fields:
                self.add(title, read_cells(schema.fields[field], column))
        for title, field, unopened in columns:
            if field is None and (member := schema.field_in_struct(title)) in schema.fields:
                is_given = read_cells(schema.fields[member], unopened).numbers(BLANK) != BLANK
                reason = f"column {title!r} must hold structs, with named members"
                self.doubt(self.blanks(member) & is_given, reason)

    def add(self, title: Any, cells: Cells) -> None:
        self._given.append((title, cells))
        if cells.shape and cells.shape != self.shape:
            self.shape = _common_shape(self._given) if self.shape else cells.shape
        if cells.field.name in self._cells:
            self.merge(cells.field.name, cells.numbers(BLANK), title)
        else:
            self._cells[cells.field.name] = cells

    def __contains__(self, field: str) -> bool:
        return field in self._cells

    def with_blanks(self) -> list[str]:
        """List the fields whose column has a blank cell."""
        return [name for name, cells in self._cells.items() if cells.blanks is not None]

    def blanks(self, field: str) -> Bools:
        """Mark the rows in which a field is blank, or has no column."""
        blanks = self._cells[field].blanks if field in self._cells else np.array(True)
        return np.array(False) if blanks is None else blanks

    def numbers(self, field: str) -> Numbers:
        """Copy a field's cells. A blank cell, or a field with no column, gives BLANK."""
        return self._cells[field].numbers(BLANK) if field in self._cells else np.array(BLANK)

    def title_of(self, field: str) -> Any:
        return next((title for title, cells in self._given if cells.field.name == field), field)

    def set(self, field: str, numbers: Any) -> None:
        numbers = np.asarray(numbers, np.int64)
        self.refuse(numbers == BAD, f"{field} is too large")
        self._cells[field] = Cells.of_numbers(self._schema.fields[field], numbers)

    def rename(self, field: str, new_field: str) -> None:
        self._cells[new_field] = self._cells.pop(field)

    def take(self, field: str) -> Numbers:
        """Remove a field, to combine it into another. Its bad cells still make their rows bad."""
        numbers = self.numbers(field)
        self._cells.pop(field, None)
        self.refuse(numbers == BAD, f"{field} is too large")
        return numbers

    def fill(self, field: str, value: Any, where: Any = True) -> bool:
        """Put a value in a field's blank cells, and say whether there were any."""
        if not (is_filled := self.blanks(field) & where).any():
            return False
        self.set(field, np.where(is_filled, value, self.numbers(field)))
        return True

    def fill_defaults(self, required: Iterable[str]) -> list[str]:
        """Fill the blank cells of all but the required fields, and list the fields filled."""
        optional = [name for name in self.with_blanks() if name not in required]
        return [name for name in optional if self.fill(name, self._schema.defaults[name])]

    def merge(self, field: str, others: Numbers, other_title: Any) -> None:
        """Add a second column of a field. It fills the first's blanks, and must agree elsewhere."""
        numbers = self.numbers(field)
        differ = (numbers != others) & (numbers != BLANK) & (others != BLANK)
        self.doubt(differ, disagreement(self.title_of(field), other_title))
        self.set(field, np.where(numbers == BLANK, others, numbers))

    def refuse(self, rows: Any, reason: str, is_ambiguity: bool = False) -> None:
        """Mark some rows as bad."""
        if np.count_nonzero(rows):
            self._faults.append(_Fault(rows, reason, is_ambiguity))

    def doubt(self, rows: Any, reason: str) -> None:
        """Mark some rows as ambiguous."""
        self.refuse(rows, reason, is_ambiguity=True)

    def require(self, field: str, where: Any = True) -> None:
        """If a field has no column, mark the rows that need it. The core checks blank cells."""
        if field not in self._cells and np.count_nonzero(where):
            self.missing[field] = where
            self.refuse(where, f"there is no column for {field}")

    def missing_columns(self, advice: str = "") -> str:
        titles = ", ".join(str(title) for title, _, _ in self._columns[:30]) or "none"
        return f"there is no column for {', '.join(self.missing)}{advice}; the columns are {titles}"

    def require_clear_columns(self, missing_advice: str = "") -> None:
        """Raise if a column is missing or ambiguous, even where bad rows are allowed.

        Such a fault affects a whole class of rows, and zeros for all of them could go unnoticed.
        """
        if self.missing:
            raise ValueError(self.missing_columns(missing_advice))
        for rows, reason, is_ambiguity in self._faults:
            if not is_ambiguity:
                continue
            has_bad_cell = self._any_of(is_bad for _, _, is_bad in self._bad_cells)
            if len(found := np.flatnonzero(rows & ~has_bad_cell)):
                is_bad = has_bad_cell | self._any_of(fault.rows for fault in self._faults)
                message = f"row {found[0]} is ambiguous (rows affected: {len(found)}): {reason}"
                raise InvalidDescriptorError(message, np.flatnonzero(is_bad), [reason])

    def native(self) -> _core.Table:
        """Give the table as the core takes it."""
        layout, defaults, columns = self._schema.layout, self._schema.defaults, []
        if self._faults:
            # The core learns of refused rows from an extra column that is BAD in those rows.
            # It comes first, so that any real column of the same field overwrites it.
            name = next(iter(layout))
            is_refused = self._any_of(fault.rows for fault in self._faults).reshape(-1)
            marks = (is_refused.view(np.uint8), np.array([defaults[name], BAD]))
            columns.append((*layout[name], [marks]))
        for name, cells in self._cells.items():
            wide = cells.broadcast_to(self.shape) if cells.shape else cells
            columns.append((*layout[name], wide.chunks))
        return _core.Table(math.prod(self.shape), defaults.tobytes(), tuple(columns))

    def problems(self, row: int) -> list[str]:
        """Say why a row cannot become a record. The list is empty if it can."""
        reason = self.reasons(np.array([row]))[0] if self._bad_cells or self._faults else ""
        return [reason] if reason else []

    def reasons(self, rows: Any, with_titles: bool = False) -> Any:
        """Say why each row is bad. A bad cell comes first, since it may cause the other faults."""
        reasons = np.full(len(rows), "", object)
        for title, cells, is_bad in self._bad_cells:
            found = np.broadcast_to(is_bad, self.shape).flat[rows]
            refusals = np.array(cells.broadcast_to(self.shape).refusals(rows[found]), object)
            reasons[found & (reasons != "")] += "; also, "
            reasons[found] += f"column {title!r}: " * with_titles + refusals
        for fault in self._faults:
            found = np.broadcast_to(fault.rows, self.shape).flat[rows]
            reasons[found & (reasons == "")] = fault.reason
        return reasons

    @functools.cached_property
    def _bad_cells(self) -> list[tuple[Any, Cells, Bools]]:
        """The columns that have bad cells. A blank cell is bad only if nothing has filled it."""
        found = []
        for title, cells in self._given:
            is_bad, name = cells.is_bad, cells.field.name
            if cells.blanks is not None:
                is_filled = cells.blanks & ~self.blanks(name) if name in self else cells.blanks
                is_bad = is_bad & ~is_filled
            found += [(title, cells, is_bad)] if is_bad.any() else []
        return found

    def may_share_memory(self, array: Records) -> bool:
        chunks = (chunk for _, cells in self._given for chunk, _ in cells.chunks)
        return any(np.may_share_memory(array, chunk) for chunk in chunks)

    def _any_of(self, masks: Iterable[Bools]) -> Bools:
        return any_of([np.zeros(self.shape, np.bool_), *masks])


def any_of(masks: Iterable[Bools]) -> Bools:
    return np.asarray(functools.reduce(operator.or_, masks, np.False_))


def disagreement(title: Any, other_title: Any) -> str:
    return f"columns {title!r} and {other_title!r} give the same field, but disagree; keep one"


def _common_shape(columns: Sequence[tuple[Any, Cells]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(cells.shape for _, cells in columns))
    except ValueError:
        given = ", ".join(f"{title} is {cells.shape}" for title, cells in columns if cells.shape)
        raise ValueError(f"the columns' shapes do not broadcast: {given}") from None
