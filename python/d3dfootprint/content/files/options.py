"""The options of `load` and `scan`, checked once."""

from __future__ import annotations

import dataclasses
import functools
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ..._inputs.api import BAD, BLANK, DESCS, FIELDS, MULTIPLIERS, field_of, simplify, thread_count
from ...descriptors import format_info
from ...dtypes import RESOURCE_DESC, RESOURCE_DESC1
from ...enums import Format
from .globs import Globs

PathLike = str | os.PathLike[str]
_STRUCT_END = re.compile(r"\.|->|^m_")
_RECORDS = {"RESOURCE_DESC1": RESOURCE_DESC1, "RESOURCE_DESC": RESOURCE_DESC}


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """The options of `load`, parsed into the forms that the readers use."""

    exclude: Globs
    transcode_target: Format
    #: For a field or for "name", the title of the column that the user chose.
    columns: Mapping[str, str]
    values: Mapping[str, int]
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
        exclude: Iterable[PathLike] = (),
        transcode_target: int | str = "BC7_UNORM",
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, Any] | None = None,
        record: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        rows: str | Iterable[str] = (),
    ) -> ReadOptions:
        """Check and parse the options as the user gave them."""
        globs = [exclude] if isinstance(exclude, str | os.PathLike) else exclude
        return cls(
            Globs([os.fspath(each) for each in globs]),
            _target_format(transcode_target),
            {
                "name" if simplify(field) == "name" else _field(field): column
                for field, column in (columns or {}).items()
            },
            {_field(key): _value(_field(key), each) for key, each in (values or {}).items()},
            None if record is None else _record_dtype(record),
            None if encoding is None else _codec(encoding),
            (rows,) if isinstance(rows, str) else tuple(map(str, rows)),
            thread_count(threads),
        )

    @functools.cached_property
    def role_of(self) -> Callable[[str], str | None]:
        """Gives a title's field: the user's choice if there is one, or else the usual field.

        If the user's width is a member of a struct, as in `Texture.Width`, then the fields that
        multiply the size are found in that struct too. Others, such as `Texture.Flags`, are not.
        """
        chosen = {simplify(title): role for role, title in self.columns.items()}
        width = self.columns.get("width", "")
        prefixes = [simplify(width[: each.end()]) for each in _STRUCT_END.finditer(width)]

        @functools.lru_cache(4096)
        def role_of(title: str) -> str | None:
            simple = simplify(title)
            inner = (field_of(simple.removeprefix(prefix)) for prefix in prefixes)
            multiplier = next(filter(MULTIPLIERS.__contains__, inner), None)
            return chosen.get(simple) or field_of(title) or multiplier

        return role_of if chosen else field_of

    @functools.cached_property
    def is_struct(self) -> Callable[[str], bool]:
        """Says whether a nested object with some title holds fields of the row around it."""
        parents = {simplify(title.partition(".")[0]) for title in self.columns.values()}
        return functools.lru_cache(4096)(
            lambda title: DESCS.is_struct(title) or (bool(parents) and simplify(title) in parents)
        )


def _field(name: str) -> str:
    field = field_of(name)
    if field is None:
        raise ValueError(f"there is no field {name!r}; the fields are {', '.join(FIELDS)}")
    return field


def _value(field: str, given: Any) -> int:
    number = FIELDS[field].number(given)
    if number in (BAD, BLANK):
        raise ValueError(FIELDS[field].refusal(given))
    return number


def _target_format(given: int | str) -> Format:
    format = Format.parse(given)
    if not format_info(format)["has_mips"]:
        raise ValueError(f"transcode_target is {format.name}, but must be a format with mips")
    return format


def _record_dtype(given: Any) -> np.dtype[np.void]:
    for name, dtype in _RECORDS.items():
        if given is dtype or str(given).upper() in (name, f"D3D12_{name}", name.split("_")[1]):
            return dtype
    raise ValueError(f"record is {given!r}, but must be {' or '.join(_RECORDS)}")


def _codec(name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), name).encoding
    except LookupError:
        raise ValueError(
            f"encoding is {name!r}, but must be one of Python's text codecs, such as cp1252"
        ) from None
