"""What reading finds: resources, problems, notes, and files that are skipped or not read.

Reading yields a stream of these. Every file and every table row is in one of them, so nothing is
left out silently.
"""

from __future__ import annotations

import collections
import dataclasses
from typing import Literal, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ..._inputs.api import is_own_output
from ...dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names, zero_padding
from ..arrow_columns import AnyArray, as_text, equals
from ..json_forms import NotReadJson
from ..messages import InputError

ProblemKind = Literal["unreadable", "unsupported_type", "bad_row", "recorded"]
#: "excluded" is by the `exclude` option. A "replaced_image" is the source of a texture, or is a
#: model's fallback for one.
SkipRule = Literal["excluded", "replaced_image"]

#: The column of a file's other names: those of links to it, and those that models give it.
OTHER_NAMES = "other_names"
#: What separates the names in one cell of that column.
NAME_SEPARATOR = "|"


@dataclasses.dataclass(frozen=True, eq=False)
class Rows:
    """Resources that are counted, one in each row."""

    names: pa.StringArray
    descs: Records = dataclasses.field(default_factory=lambda: np.empty(0, RESOURCE_DESC1))
    #: The columns that are neither the name nor a field of the descriptor.
    columns: dict[str, AnyArray] = dataclasses.field(default_factory=dict)
    #: The fields of the `values` option that at least one row used.
    used_values: frozenset[str] = frozenset()

    @property
    def inputs(self) -> dict[str, AnyArray]:
        """The columns, without any results of an earlier `analyze`, which may be out of date."""
        if not is_own_output(self.columns):
            return dict(self.columns)
        results = field_names(SUMMARY)
        return {title: cells for title, cells in self.columns.items() if title not in results}

    @property
    def other_names(self) -> pa.StringArray:
        """The column `other_names`, or nulls if there is no such column."""
        if OTHER_NAMES in self.columns:
            return as_text(self.columns[OTHER_NAMES])
        return pa.nulls(len(self.descs), pa.string())

    def has_pixels(self, kind: str) -> npt.NDArray[np.bool_]:
        """Say which rows have `kind`, such as "transcoded", in the column `pixels`."""
        if "pixels" in self.columns:
            return equals(self.columns["pixels"], kind)
        return np.zeros(len(self.descs), np.bool_)

    def where(self, is_kept: npt.NDArray[np.bool_]) -> Rows:
        """Return the rows that a mask selects."""
        if is_kept.all():
            return self
        mask = pa.array(is_kept, pa.bool_())
        columns = {title: cells.filter(mask) for title, cells in self.columns.items()}
        descs = zero_padding(self.descs[is_kept])
        return Rows(self.names.filter(mask), descs, columns, self.used_values)


@dataclasses.dataclass(frozen=True, slots=True)
class Problem:
    """A file, a folder or a table row that could not be turned into a descriptor.

    Attributes
    ----------
    name : str
        The name of the resource, file or folder.
    message : str
        What is wrong with it.
    count : int
        How many rows the problem covers. It is above 1 when a whole table is unreadable, say.
    has_unknown_names : bool
        True if we do not know the names of the resources that were lost, as with a folder that
        cannot be searched or a damaged archive. Any budget might have covered them, so every
        budget fails. If it is False, only the budgets whose globs match `name` fail.
    hides_names : bool
        Another name for `has_unknown_names`.
    kind : str
        "unsupported_type" for a type of file that may hold textures but that we do not read,
        "bad_row" for a table's row, "recorded" for a problem that a saved analysis lists, and
        "unreadable" for any other.
    options : tuple of str
        The keywords of `load` that would help, such as "encoding" or "exclude".

    Examples
    --------
    >>> open("empty.dds", "wb").close()
    >>> fp.load("empty.dds").problems
    [Problem(name='empty.dds', message='the file is empty', count=1)]
    """

    name: str
    message: str
    count: int = 1
    has_unknown_names: bool = dataclasses.field(default=False, repr=False, compare=False)
    kind: ProblemKind = dataclasses.field(default="unreadable", repr=False, compare=False)
    options: tuple[str, ...] = dataclasses.field(default=(), repr=False, compare=False)

    @property
    def hides_names(self) -> bool:
        """Another name for `has_unknown_names`."""
        return self.has_unknown_names


class Note(NamedTuple):
    """An assumption that was made, or why one file was skipped."""

    text: str
    #: The keywords of `load` that the text suggests.
    options: tuple[str, ...] = ()


class NotRead(NamedTuple):
    """Files of a type that we do not read, and that is not known to hold textures."""

    extension: str
    files: int
    file_bytes: int


class Skipped(NamedTuple):
    """Files, folders or rows that a rule leaves out on purpose."""

    rule: SkipRule
    name_count: int = 1


class EmptyPath(NamedTuple):
    """A path that the user gave, in which there is nothing to count and nothing was skipped."""

    path: str


class FailedTable(NamedTuple):
    """A table that failed before any row was reached, as with a wrong option."""

    #: How many of the problems in the stream say why.
    problem_count: int


Found = Rows | Problem | Note | NotRead | Skipped | EmptyPath | FailedTable


class Tally:
    """Running totals of what reading has found. It keeps everything but the rows themselves."""

    def __init__(self) -> None:
        self.row_count = 0
        self.used_values: set[str] = set()
        self.problems: list[Problem] = []
        #: Each note by its text, in the order first seen.
        self.notes: dict[str, Note] = {}
        self.skipped = collections.Counter[SkipRule]()
        self.empty_paths: list[str] = []
        self._failed_table_problem_count = 0
        self._not_read: dict[str, NotRead] = {}

    def add(self, found: Found) -> None:
        """Add one item of the stream to the totals."""
        match found:
            case Rows():
                self.row_count += len(found.descs)
                self.used_values |= found.used_values
            case Problem():
                self.problems.append(found)
            case Note():
                self.notes[found.text] = found
            case NotRead(extension, files, file_bytes):
                before = self._not_read.get(extension, NotRead(extension, 0, 0))
                self._not_read[extension] = NotRead(
                    extension, before.files + files, before.file_bytes + file_bytes
                )
            case Skipped():
                self.skipped[found.rule] += found.name_count
            case EmptyPath():
                self.empty_paths.append(found.path)
            case FailedTable():
                self._failed_table_problem_count += found.problem_count

    @property
    def has_reached_nothing(self) -> bool:
        """Whether there is no resource, and no problem other than tables that failed as a whole."""
        return self.row_count == 0 and len(self.problems) == self._failed_table_problem_count

    @property
    def excluded_count(self) -> int:
        """How many files, folders and rows `exclude` matched."""
        return self.skipped["excluded"]

    @property
    def skipped_image_count(self) -> int:
        """How many images are not counted, because a texture is counted in their place."""
        return self.skipped["replaced_image"]

    @property
    def unreadable_count(self) -> int:
        """How many files and rows the problems cover."""
        return sum(problem.count for problem in self.problems)

    @property
    def has_unknown_names(self) -> bool:
        """Whether some problem lost resources whose names we do not know."""
        return any(problem.has_unknown_names for problem in self.problems)

    @property
    def not_read(self) -> list[NotReadJson]:
        """The files that were not read, by extension, with the most bytes first."""
        totals = sorted(
            self._not_read.values(), key=lambda total: (-total.file_bytes, total.extension)
        )
        return [
            {"extension": total.extension, "files": total.files, "file_bytes": total.file_bytes}
            for total in totals
        ]


class UnreadableError(InputError):
    """A whole file cannot be read."""
