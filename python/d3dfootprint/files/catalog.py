"""What reading files gives."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ..dtypes import RESOURCE_DESC1, Records


@dataclasses.dataclass(frozen=True)
class Problem:
    """A file, a folder or a row that gave no descriptor."""

    name: str
    message: str
    #: The number of rows, where it stands for several.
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


@dataclasses.dataclass
class Tally:
    """What reading met besides descriptors."""

    problems: list[Problem] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: The files, folders and rows that a glob left out.
    excluded: int = 0
    #: The images that were not counted, since a DDS or KTX2 file stands for each.
    cooked_images: int = 0
    #: Whether any texture file or table row was met, read or not.
    has_entries: bool = False
    #: Whether some problem may stand for resources of other names than its own.
    hides_names: bool = False
    #: The fields whose value in the options some row took.
    used_values: set[str] = dataclasses.field(default_factory=set)

    @property
    def unreadable(self) -> int:
        return sum(problem.count for problem in self.problems)

    def add(self, other: Tally) -> None:
        self.problems += other.problems
        self.notes += [note for note in other.notes if note not in self.notes]
        self.excluded += other.excluded
        self.cooked_images += other.cooked_images
        self.has_entries |= other.has_entries
        self.hides_names |= other.hides_names
        self.used_values |= other.used_values


@dataclasses.dataclass(frozen=True, eq=False)
class Part:
    """A run of a catalog's rows. Names and columns are Arrow arrays."""

    names: Any
    descs: Records
    columns: dict[str, Any]
    tally: Tally
    #: The results of an earlier `analyze`. They are kept apart so that no command relies on them.
    stored_results: dict[str, Any] = dataclasses.field(default_factory=dict)

    @classmethod
    def empty(cls, tally: Tally | None = None) -> Part:
        import pyarrow as pa

        return cls(pa.nulls(0, pa.string()), np.empty(0, RESOURCE_DESC1), {}, tally or Tally())

    @classmethod
    def unreadable(cls, problems: Iterable[Problem]) -> Part:
        """For problems that stand for rows whose names are not known."""
        return cls.empty(Tally(list(problems), hides_names=True))


class UnreadableError(ValueError):
    """A whole file cannot be read."""
