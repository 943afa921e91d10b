"""Describes a record: its fields, their defaults, and the column titles that stand for them."""

import dataclasses
import functools
import re
import struct
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ..dtypes import field_names
from .fields import Field
from .tables import NamedColumns, members_of, simplify

# What captures put before a member's name: `Desc.Width`, `pDesc->Width`, `ResourceDesc.Width`.
_DESC_PREFIX = re.compile(r"(p|m|d3d1[12])?(resource|texture|surface|volume|buffer)?desc1?")


@dataclasses.dataclass(slots=True)
class Column:
    """One of a table's columns, and the field that it gives."""

    title: Any
    #: None if the column is not a field.
    field: str | None
    cells: Any


class Schema:
    """A record's fields. Each is a plain number that defaults to 0, unless the arguments say more.

    `fields` may include some that the record lacks, such as `faces`. The caller of Binding then
    combines those into the record's own fields.

    `structs` lists the columns that hold several fields, such as `SampleDesc`. Each maps to the
    field that would silently be wrong if the column's cells turned out not to be structs.
    """

    def __init__(
        self,
        dtype: np.dtype[np.void],
        *fields: Field,
        defaults: Mapping[str, int] = {},
        other_titles: Mapping[str, Iterable[str]] = {},
        structs: Mapping[str, str | None] = {},
    ) -> None:
        self.dtype = dtype
        self.offsets = {name: place[1] for name, place in (dtype.fields or {}).items()}
        self.fields = {name: Field(name, dtype[name]) for name in self.offsets}
        for field in fields:
            self.fields[field.name] = field
        self.defaults = {name: int(defaults.get(name, 0)) for name in self.offsets}
        #: The fields that were given a default. As arguments, only these may be None.
        self.optional = set(defaults)
        #: Makes one record's bytes from a number for each field. Its padding is zero.
        self.pack = _struct_of(dtype).pack
        self._structs = {simplify(title): field for title, field in structs.items()}
        by_title = {}
        for name in self.fields:
            for title in (name, *other_titles.get(name, ())):
                by_title[simplify(title)] = name

        @functools.lru_cache(maxsize=4096)
        def field_of(title: object) -> str | None:
            """Give the field that a title stands for, or None."""
            return by_title.get(bare_title(title))

        self.field_of: Callable[[object], str | None] = field_of

    def is_struct(self, title: object) -> bool:
        """Say whether a column with this title holds several fields."""
        bare = bare_title(title)
        return bare in self._structs or bool(_DESC_PREFIX.fullmatch(bare))

    def field_in_struct(self, title: object) -> str | None:
        """Give the field that would be wrong if this column's structs were not read."""
        field = self._structs.get(bare_title(title))
        return field if field in self.fields else None

    def match(self, named: NamedColumns) -> list[Column]:
        """Pair each column with its field. A column of structs gives a column for each member."""
        columns: list[Column] = []
        for title, cells in named:
            field = self.field_of(title)
            if field is None and self.is_struct(title):
                for member_title, member_cells in members_of(title, cells):
                    columns.append(Column(member_title, self.field_of(member_title), member_cells))
            else:
                columns.append(Column(title, field, cells))
        return columns


def _struct_of(dtype: np.dtype[np.void]) -> struct.Struct:
    codes = "".join(dtype[name].char for name in field_names(dtype))
    end_padding_bytes = dtype.itemsize - struct.calcsize(codes)
    return struct.Struct(f"{codes}{end_padding_bytes}x")


@functools.lru_cache(maxsize=4096)
def bare_title(title: object) -> str:
    """Simplify a title, and remove any prefix such as `Desc.`."""
    simple = simplify(title)
    prefix = _DESC_PREFIX.match(simple)
    if prefix is None or prefix.end() == len(simple):
        return simple
    return simple[prefix.end() :]
