"""What reading files takes and gives."""

from __future__ import annotations

import dataclasses
import fnmatch
import functools
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from .._batch import thread_count
from .._desc_columns import FIELDS, field_of
from .._table import simplify
from ..descriptors import format_info
from ..dtypes import RESOURCE_DESC, RESOURCE_DESC1, Records
from ..enums import Format

PathLike = str | os.PathLike[str]
RECORDS = {"RESOURCE_DESC1": RESOURCE_DESC1, "RESOURCE_DESC": RESOURCE_DESC}


@dataclasses.dataclass(frozen=True)
class Problem:
    """A file or a row that gave no descriptor."""

    name: str
    message: str
    #: Above 1 where a table has too many bad rows to list each.
    count: int = 1


@dataclasses.dataclass(frozen=True, eq=False)
class Catalog:
    """`names`, `descs` and each of `columns` have a row for every resource that was read."""

    names: npt.NDArray[np.object_]
    descs: Records
    columns: dict[str, npt.NDArray[Any]]
    problems: list[Problem]
    #: What was assumed, such as which fields took their defaults.
    notes: list[str]

    def __len__(self) -> int:
        return len(self.descs)

    def __repr__(self) -> str:
        return f"<Catalog: {len(self)} resources, {len(self.problems)} problems>"


@dataclasses.dataclass(frozen=True, eq=False)
class Part:
    """A run of a catalog's rows. Names and columns are Arrow arrays."""

    names: Any
    descs: Records
    columns: dict[str, Any]
    problems: list[Problem] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: Whether it stands for any texture file or table row, read or not.
    has_entries: bool = False
    #: The files, folders and rows that a glob left out.
    excluded: int = 0

    @classmethod
    def empty(cls, problems: Iterable[Problem] = (), excluded: int = 0) -> Part:
        import pyarrow as pa

        names, descs = pa.array([], pa.string()), np.empty(0, RESOURCE_DESC1)
        return cls(names, descs, {}, list(problems), excluded=excluded)


def is_texture_name(name: str) -> bool:
    return name.lower().endswith((".dds", ".ktx2"))


class UnreadableError(ValueError):
    """A whole file cannot be read."""


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    exclude: tuple[str, ...]
    transcode_target: int
    columns: Mapping[str, str]  # by field, or "name"
    values: Mapping[str, int]  # by field
    record: np.dtype[np.void] | None
    threads: int

    @classmethod
    def checked(
        cls,
        exclude: Iterable[str] = (),
        transcode_target: int | str = "BC7_UNORM",
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, Any] | None = None,
        record: str | None = None,
        threads: int | None = None,
    ) -> ReadOptions:
        return cls(
            (exclude,) if isinstance(exclude, str) else tuple(exclude),
            _target_format(transcode_target),
            {
                "name" if simplify(field) == "name" else _field(field): column
                for field, column in (columns or {}).items()
            },
            {_field(key): FIELDS[_field(key)].number(each) for key, each in (values or {}).items()},
            None if record is None else _record_dtype(record),
            thread_count(threads),
        )

    @property
    def _globs(self) -> list[str]:
        return [_folded(glob).replace("\\", "/").removeprefix("./") for glob in self.exclude]

    @functools.cached_property
    def _excluded(self) -> re.Pattern[str]:
        # A glob may match the whole name, its end from any folder on, or a folder on the way.
        forms = (
            f"{a}{glob.rstrip('/')}{b}"
            for glob in self._globs
            for a in ("", "*/")
            for b in ("", "/*")
        )
        return re.compile("|".join(map(fnmatch.translate, forms)))

    def within(self, folder: str, prefix: str) -> ReadOptions:
        """A glob may start with the folder as given, which `prefix` stands for in names."""
        start = _folded(folder).replace("\\", "/").rstrip("/") + "/"
        inner = [
            prefix + glob.removeprefix(start) for glob in self._globs if glob.startswith(start)
        ]
        return dataclasses.replace(self, exclude=(*self.exclude, *inner))

    def excludes(self, name: str) -> bool:
        return bool(self.exclude) and self._excluded.match(_folded(name)) is not None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _field(name: str) -> str:
    field = field_of(name)
    if field is None:
        raise ValueError(f"there is no field {name!r}; the fields are {', '.join(FIELDS)}")
    return field


def _target_format(given: int | str) -> int:
    short_names = {"RGBA8": "R8G8B8A8_UNORM", "BC6H": "BC6H_UF16"}
    short_names |= {f"BC{number}": f"BC{number}_UNORM" for number in (1, 2, 3, 4, 5, 7)}
    format = Format.parse(short_names.get(str(given).upper(), given))
    if not format_info(format)["has_mips"]:
        raise ValueError(f"transcode_target is {format.name}, but must be a format with mips")
    return int(format)


def _record_dtype(given: Any) -> np.dtype[np.void]:
    for name, dtype in RECORDS.items():
        if given is dtype or str(given).upper() in (name, f"D3D12_{name}", name.split("_")[1]):
            return dtype
    raise ValueError(f"record is {given!r}, but must be {' or '.join(RECORDS)}")
