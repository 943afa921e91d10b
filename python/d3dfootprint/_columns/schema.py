"""Binding a table's columns to the fields of a record. Rows that cannot be bound are data."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from ..dtypes import Records, field_names
from ..errors import InvalidDescriptorError
from .cells import Bools, Cells, Chunk, Numbers, read_cells
from .fields import BAD, BLANK, Field
from .tables import NamedColumns, members_of, simplify

# What captures put before a member's name: `Desc.Width`, `pDesc->Width`, `ResourceDesc.Width`.
_DESC_PREFIX = re.compile(r"(p|m|d3d1[12])?(resource|texture|surface|volume|buffer)?desc1?")


class Column(NamedTuple):
    title: Any
    #: None for a column that is no field.
    field: str | None
    cells: Any


class _Fault(NamedTuple):
    rows: Bools
    reason: str
    #: Whether the rows could be read in two ways, which only a change to the columns can settle.
    is_ambiguity: bool


class Schema:
    """A record's fields, with their defaults and the titles that they go by.

    `fields` may have more than the record does, which the caller of Binding folds into those.
    `structs` has the titles of columns that may hold several fields, as `SampleDesc` does, each
    with the field that would be wrong if such a column could not be opened.
    """

    def __init__(
        self,
        dtype: np.dtype[np.void],
        fields: Iterable[Field],
        defaults: Mapping[str, int],
        other_titles: Mapping[str, Iterable[str]],
        structs: Mapping[str, str | None],
    ) -> None:
        self.dtype, self.fields = dtype, {field.name: field for field in fields}
        self.defaults: Records = np.zeros((), dtype)
        for name, value in defaults.items():
            self.defaults[name] = value
        self._structs = {simplify(title): field for title, field in structs.items()}
        self._by_title = {
            simplify(title): name
            for name in self.fields
            for title in (name, *other_titles.get(name, ()))
        }

    def field_of(self, title: object) -> str | None:
        return self._by_title.get(_bare(str(title)))

    def is_struct(self, title: object) -> bool:
        bare = _bare(str(title))
        return bare in self._structs or bool(_DESC_PREFIX.fullmatch(bare))

    def field_in_struct(self, title: object) -> str | None:
        return self._structs.get(_bare(str(title)))

    def match(self, named: NamedColumns) -> list[Column]:
        """Each column with its field, if it has one, after structs are opened."""
        opened: NamedColumns = []
        for title, cells in named:
            opened += members_of(title, cells) if self.is_struct(title) else [(title, cells)]
        return [Column(title, self.field_of(title), cells) for title, cells in opened]


@functools.lru_cache(maxsize=4096)
def _bare(title: str) -> str:
    simple = simplify(title)
    prefix = _DESC_PREFIX.match(simple)
    return (prefix and simple[prefix.end() :]) or simple


class Binding:
    """A table's cells by field, all of one shape, and the rows that have no record.

    Columns are read in place unless they have to be filled in or combined.
    """

    def __init__(self, schema: Schema, columns: Sequence[Column]) -> None:
        self._schema, self._titles = schema, [column.title for column in columns]
        read = [
            (title, read_cells(schema.fields[field], cells))
            for title, field, cells in columns
            if field in schema.fields
        ]
        self.shape = _common_shape(read)
        self._given = [(title, cells.broadcast_to(self.shape)) for title, cells in read]
        self._cells: dict[str, Cells] = {}
        self._faults: list[_Fault] = []
        #: For each field that has no column, the rows that need one.
        self.missing: dict[str, Bools] = {}
        for title, cells in self._given:
            if cells.field.name in self._cells:
                self.merge(cells.field.name, cells.numbers(BLANK), title)
            else:
                self._cells[cells.field.name] = cells
        for title, field, unopened in columns:
            if field is None and (member := schema.field_in_struct(title)) in schema.fields:
                blanks = read_cells(schema.fields[member], unopened).blanks
                is_lost = self.blanks(member) & (True if blanks is None else ~blanks)
                self.doubt(is_lost, f"column {title!r} must hold structs, with named members")

    def __contains__(self, field: str) -> bool:
        return field in self._cells

    def is_whole(self, field: str) -> bool:
        """Whether it has a column with no blank cell."""
        return field in self._cells and self._cells[field].blanks is None

    def blanks(self, field: str) -> Bools:
        blanks = self._cells[field].blanks if field in self._cells else np.array(True)
        return np.array(False) if blanks is None else blanks

    def numbers(self, field: str) -> Numbers:
        """BLANK stands for a blank cell, and for a field with no column."""
        return self._cells[field].numbers(BLANK) if field in self._cells else np.array(BLANK)

    def title_of(self, field: str) -> Any:
        return next((title for title, cells in self._given if cells.field.name == field), field)

    def set(self, field: str, numbers: Any) -> None:
        numbers = np.asarray(numbers, np.int64)
        self.refuse(numbers == BAD, f"{field} is too large")
        self._cells[field] = Cells.of_numbers(self._schema.fields[field], numbers, self.shape)

    def rename(self, field: str, new_field: str) -> None:
        self._cells[new_field] = self._cells.pop(field)

    def take(self, field: str) -> Numbers:
        """Removes a field, to be folded into another. Its bad cells still spoil their rows."""
        numbers = self.numbers(field)
        self._cells.pop(field, None)
        self.refuse(numbers == BAD, f"{field} is too large")
        return numbers

    def fill(self, field: str, value: Any, where: Any = True) -> bool:
        """Gives blank cells a value, and says whether there were any."""
        if self.is_whole(field) or not (is_filled := self.blanks(field) & where).any():
            return False
        self.set(field, np.where(is_filled, value, self.numbers(field)))
        return True

    def merge(self, field: str, others: Numbers, other_title: Any) -> None:
        """A second column of a field fills the first one's blanks, and must agree elsewhere."""
        numbers = self.numbers(field)
        differ = (numbers != others) & (numbers != BLANK) & (others != BLANK)
        self.doubt(differ, disagreement(self.title_of(field), other_title))
        self.set(field, np.where(numbers == BLANK, others, numbers))

    def refuse(self, rows: Any, reason: str, is_ambiguity: bool = False) -> None:
        if np.any(rows):
            self._faults.append(_Fault(np.broadcast_to(rows, self.shape), reason, is_ambiguity))

    def doubt(self, rows: Any, reason: str) -> None:
        self.refuse(rows, reason, is_ambiguity=True)

    def require(self, field: str, where: Any = True) -> None:
        """Notes the rows that need a field with no column. The core refuses a blank cell."""
        if field not in self._cells and np.any(where):
            self.missing[field] = where
            self.refuse(where, f"there is no column for {field}")

    def fill_defaults(self, required: Iterable[str]) -> list[str]:
        """Fills the other fields' blank cells, and lists the fields that had any."""
        blank = [name for name, cells in self._cells.items() if cells.blanks is not None]
        defaults = self._schema.defaults
        return [name for name in blank if name not in required and self.fill(name, defaults[name])]

    def missing_columns(self, advice: str = "") -> str:
        titles = ", ".join(map(str, self._titles[:30])) or "none"
        return f"there is no column for {', '.join(self.missing)}{advice}; the columns are {titles}"

    def require_clear_columns(self, missing_advice: str = "") -> None:
        """For calculations, in which zeros for a whole class of rows would go unnoticed."""
        if self.missing:
            raise ValueError(self.missing_columns(missing_advice))
        for fault in (fault for fault in self._faults if fault.is_ambiguity):
            has_bad_cell = any_of(is_bad for _, _, is_bad in self._bad_cells)
            if len(rows := np.flatnonzero(fault.rows & ~has_bad_cell)):
                bad_rows = has_bad_cell | any_of(each.rows for each in self._faults)
                message = f"row {rows[0]} ({len(rows)} in all) is ambiguous: {fault.reason}"
                raise InvalidDescriptorError(message, np.flatnonzero(bad_rows), [fault.reason])

    def native(self, row: int | None = None) -> _core.Table:
        """The table as the core takes it, or only one of its good rows."""
        layout: Any = self._schema.dtype.fields
        columns = [
            (*layout[name][:2], cells.chunks if row is None else (cells.chunk_of(row),))
            for name, cells in self._cells.items()
        ]
        if self._faults and row is None:
            # A column that is bad in the refused rows, and that any real one overwrites.
            first = field_names(self._schema.dtype)[0]
            is_refused = any_of(fault.rows for fault in self._faults).reshape(-1)
            marks = Chunk(is_refused.view(np.uint8), np.array([self._schema.defaults[first], BAD]))
            columns.insert(0, (*layout[first][:2], (marks,)))
        count = math.prod(self.shape) if row is None else 1
        return _core.Table(count, self._schema.defaults.tobytes(), tuple(columns))

    @functools.cached_property
    def _bad_cells(self) -> list[tuple[Any, Cells, Bools]]:
        """A blank cell is bad only if nothing filled it."""
        found = []
        for title, cells in self._given:
            is_bad = cells.is_bad
            if cells.blanks is not None:
                name = cells.field.name
                is_filled = cells.blanks & ~self.blanks(name) if name in self else cells.blanks
                is_bad = is_bad & ~is_filled
            found += [(title, cells, is_bad)] if is_bad.any() else []
        return found

    def problems(self, row: int, with_titles: bool = False, suggest: bool = True) -> list[str]:
        """Why a row has no record. A bad cell hides any ambiguity, which it may have caused."""
        return [
            (f"column {title!r}: " if with_titles else "")
            + cells.field.refusal(cells.given(row), suggest)
            for title, cells, is_bad in self._bad_cells
            if is_bad.flat[row]
        ] or [fault.reason for fault in self._faults if fault.rows.flat[row]][:1]

    def may_share_memory(self, array: Records) -> bool:
        chunks = (chunk for _, cells in self._given for chunk in cells.chunks)
        return any(np.may_share_memory(array, chunk.cells) for chunk in chunks)

    def broadcast_to(self, shape: tuple[int, ...]) -> None:
        self._cells = {name: cells.broadcast_to(shape) for name, cells in self._cells.items()}
        self._given = [(title, cells.broadcast_to(shape)) for title, cells in self._given]
        self._faults = [f._replace(rows=np.broadcast_to(f.rows, shape)) for f in self._faults]
        self.shape = shape
        vars(self).pop("_bad_cells", None)


def any_of(masks: Iterable[Bools]) -> Bools:
    return functools.reduce(np.logical_or, masks, np.array(False))


def disagreement(title: Any, other_title: Any) -> str:
    return f"columns {title!r} and {other_title!r} are one field, but disagree; keep one"


def _common_shape(columns: Sequence[tuple[Any, Cells]]) -> tuple[int, ...]:
    shapes = {cells.shape for _, cells in columns}
    try:
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        given = ", ".join(f"{title} is {cells.shape}" for title, cells in columns if cells.shape)
        raise ValueError(f"the columns' shapes do not broadcast: {given}") from None
