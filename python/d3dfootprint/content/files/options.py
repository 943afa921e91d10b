"""The options of `load` and `scan`, checked once."""

from __future__ import annotations

import dataclasses
import functools
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..._inputs.api import (
    field_of,
    field_value,
    is_struct_title,
    multiplies_size,
    require_field,
    simplify,
    thread_count,
)
from ...descriptors import format_info
from ...dtypes import RESOURCE_DESC, RESOURCE_DESC1
from ...enums import Format
from .globs import Globs

PathLike = str | os.PathLike[str]

# What comes before a member's own name, as in `Texture.Width`, `desc->Width` and `m_Width`.
_BEFORE_MEMBER = re.compile(r"\.|->|^m_")
_RECORDS = {"RESOURCE_DESC1": RESOURCE_DESC1, "RESOURCE_DESC": RESOURCE_DESC}
# A JSON file repeats its keys in every row, so answers about titles are cached.
_CACHED_TITLES = 4096


class SizeOptions(NamedTuple):
    """The options with which the same files can give other sizes. A baseline records them."""

    #: Each field and its value.
    values: tuple[tuple[str, int], ...]
    #: Each field and the title of its column.
    columns: tuple[tuple[str, str], ...]
    rows: tuple[str, ...]
    transcode_target: Format
    exclude: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """The options of `load`, parsed into the forms that the readers use."""

    exclude: Globs
    #: The same globs, as the user wrote them.
    exclude_texts: tuple[str, ...]
    transcode_target: Format
    #: For a field or for "name", the title of the column that the user chose.
    columns: Mapping[str, str]
    #: For a field, the value to use where a table has none.
    values: Mapping[str, int]
    #: The struct in a raw dump.
    record: np.dtype[np.void] | None
    encoding: str | None
    #: Where a JSON file's rows are. With none, its shape must say.
    rows: tuple[str, ...]
    threads: int
    #: Whether to forgive bad bytes and repeated keys, when we only ask what kind of file it is.
    is_lenient: bool = False

    @classmethod
    def checked(
        cls,
        exclude: PathLike | Iterable[PathLike] = (),
        transcode_target: int | str = "BC7_UNORM",
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, object] | None = None,
        record: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        rows: str | Iterable[str] = (),
    ) -> ReadOptions:
        """Check and parse the options as the user gave them."""
        if isinstance(exclude, str | os.PathLike):
            exclude = [exclude]
        if isinstance(rows, str):
            rows = [rows]
        exclude_texts = tuple(os.fspath(glob) for glob in exclude)
        return cls(
            exclude=Globs(exclude_texts),
            exclude_texts=exclude_texts,
            transcode_target=_checked_target(transcode_target),
            columns={_checked_role(role): title for role, title in (columns or {}).items()},
            values=_checked_values(values or {}),
            record=None if record is None else _checked_record(record),
            encoding=None if encoding is None else _checked_encoding(encoding),
            rows=tuple(map(str, rows)),
            threads=thread_count(threads),
        )

    @property
    def size_options(self) -> SizeOptions:
        """The options that can change sizes. Choosing a field's usual column changes none."""
        columns = tuple(
            (role, title)
            for role, title in self.columns.items()
            if role not in ("name", field_of(title))
        )
        return SizeOptions(
            values=tuple(self.values.items()),
            columns=columns,
            rows=self.rows,
            transcode_target=self.transcode_target,
            exclude=self.exclude_texts,
        )

    @functools.cached_property
    def role_of(self) -> Callable[[str], str | None]:
        """A function from a column's title to the field that it holds, to "name", or to None.

        The user's choice comes first, and then the title's usual field. If the user's width is a
        member of a struct, as in `Texture.Width`, then the fields that multiply the size are found
        in that struct too. Others, such as `Texture.Flags`, are not.
        """
        if not self.columns:
            return field_of
        chosen_roles = {simplify(title): role for role, title in self.columns.items()}
        width = self.columns.get("width", "")
        struct_prefixes = [simplify(width[: mark.end()]) for mark in _BEFORE_MEMBER.finditer(width)]

        @functools.lru_cache(_CACHED_TITLES)
        def role_of(title: str) -> str | None:
            simple_title = simplify(title)
            if simple_title in chosen_roles:
                return chosen_roles[simple_title]
            if field_of(title):
                return field_of(title)
            for prefix in struct_prefixes:
                field = field_of(simple_title.removeprefix(prefix))
                if multiplies_size(field):
                    return field
            return None

        return role_of

    @functools.cached_property
    def is_struct(self) -> Callable[[str], bool]:
        """A function that says whether the nested object under a key holds fields of its row."""
        chosen_structs = {simplify(title.partition(".")[0]) for title in self.columns.values()}

        @functools.lru_cache(_CACHED_TITLES)
        def is_struct(title: str) -> bool:
            if is_struct_title(title):
                return True
            return simplify(title) in chosen_structs

        return is_struct


def _checked_role(name: str) -> str:
    """Return "name", or the field that `name` is a spelling of."""
    if simplify(name) == "name":
        return "name"
    return require_field(name)


def _checked_values(given: Mapping[str, object]) -> dict[str, int]:
    numbers = {}
    for name, value in given.items():
        field = require_field(name)
        numbers[field] = field_value(field, value)
    return numbers


def _checked_target(given: int | str) -> Format:
    format = Format.parse(given)
    if not format_info(format)["has_mips"]:
        raise ValueError(f"transcode_target is {format.name}, but must be a format with mips")
    return format


def _checked_record(given: object) -> np.dtype[np.void]:
    """Accept a struct's dtype, or its name, such as D3D12_RESOURCE_DESC1 or just DESC1."""
    for name, dtype in _RECORDS.items():
        spellings = (name, f"D3D12_{name}", name.removeprefix("RESOURCE_"))
        if given is dtype or str(given).upper() in spellings:
            return dtype
    raise ValueError(f"record is {given!r}, but must be {' or '.join(_RECORDS)}")


def _checked_encoding(name: str) -> str:
    try:
        # Unlike `codecs.lookup`, this also refuses codecs that are not for text, such as base64.
        return io.TextIOWrapper(io.BytesIO(), name).encoding
    except LookupError:
        raise ValueError(
            f"encoding is {name!r}, but must be one of Python's text codecs, such as cp1252"
        ) from None
