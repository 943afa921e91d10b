"""Finds which field of a record each column's title stands for."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..dtypes import Records
from .fields import Field
from .tables import NamedColumns, members_of, simplify

# What captures put before a member's name: `Desc.Width`, `pDesc->Width`, `ResourceDesc.Width`.
_DESC_PREFIX = re.compile(r"(p|m|d3d1[12])?(resource|texture|surface|volume|buffer)?desc1?")


class Column(NamedTuple):
    title: Any
    #: None if the column is not a field.
    field: str | None
    cells: Any


class Schema:
    """A record's fields, their defaults, and the column titles that each may have.

    `fields` may include some that the record lacks, such as `faces`. The caller of Binding then
    combines those into the record's own fields.

    `structs` lists the columns that hold several fields, such as `SampleDesc`. Each maps to the
    field that would silently be wrong if the column's cells turned out not to be structs.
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
        #: Each of the record's fields, with its dtype and its offset in bytes.
        self.layout: dict[str, Any] = dict(dtype.fields or {})
        self.defaults: Records = np.zeros((), dtype)
        for name, value in defaults.items():
            self.defaults[name] = value
        self._structs = {simplify(title): field for title, field in structs.items()}
        by_title = {
            simplify(title): name
            for name in self.fields
            for title in (name, *other_titles.get(name, ()))
        }
        #: Gives the field that a title stands for, or None.
        self.field_of = functools.lru_cache(4096)(lambda title: by_title.get(bare_title(title)))

    def is_struct(self, title: object) -> bool:
        bare = bare_title(title)
        return bare in self._structs or bool(_DESC_PREFIX.fullmatch(bare))

    def field_in_struct(self, title: object) -> str | None:
        return self._structs.get(bare_title(title))

    def match(self, named: NamedColumns) -> list[Column]:
        """Pair each column with its field. A column of structs gives a column for each member."""
        columns: list[Column] = []
        for title, cells in named:
            if (field := self.field_of(title)) or not self.is_struct(title):
                columns.append(Column(title, field, cells))
            else:
                members = members_of(title, cells)
                columns += [Column(name, self.field_of(name), each) for name, each in members]
        return columns


@functools.lru_cache(maxsize=4096)
def bare_title(title: object) -> str:
    """Simplify a title, and remove any prefix such as `Desc.`."""
    simple = simplify(title)
    prefix = _DESC_PREFIX.match(simple)
    return (prefix and simple[prefix.end() :]) or simple
