"""The places where a file or a row can end. Reading is a stream of these, so nothing is dropped."""

import collections
import dataclasses
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from ..._inputs.api import is_own_output
from ...dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names
from ..arrow_columns import as_text, equals
from ..messages import InputError
from ..words import Json

ProblemKind = Literal["unreadable", "unsupported_type", "bad_row", "recorded"]

#: The column that lists the names by which links lead to a file, with this between them.
OTHER_NAMES, NAME_SEPARATOR = "other_names", "|"


@dataclasses.dataclass(frozen=True, eq=False)
class Rows:
    """Resources that are counted. The names and the columns are Arrow arrays."""

    names: Any
    descs: Records = dataclasses.field(default_factory=lambda: np.empty(0, RESOURCE_DESC1))
    columns: dict[str, Any] = dataclasses.field(default_factory=dict)
    #: The fields of the `values` option that at least one row used.
    used_values: frozenset[str] = frozenset()

    @property
    def inputs(self) -> dict[str, Any]:
        """The columns, without the results of an earlier `analyze`, which no report may rely on."""
        stored = field_names(SUMMARY) if is_own_output(self.columns) else ()
        return {title: cells for title, cells in self.columns.items() if title not in stored}

    @property
    def other_names(self) -> Any:
        """For each row, the names by which links lead to it, or null."""
        cells = self.columns.get(OTHER_NAMES)
        return pa.nulls(len(self.descs)) if cells is None else as_text(cells)

    def has_pixels(self, kind: str) -> Any:
        """Say which rows have this in the column `pixels`."""
        cells = self.columns.get("pixels")
        return np.zeros(len(self.descs), np.bool_) if cells is None else equals(cells, kind)

    def where(self, is_kept: Any) -> "Rows":
        """Select rows with a numpy mask."""
        if is_kept.all():
            return self
        columns = {title: cells.filter(is_kept) for title, cells in self.columns.items()}
        return Rows(self.names.filter(is_kept), self.descs[is_kept], columns, self.used_values)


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
    hides_names : bool
        Whether it may cover resources of any name, as a folder that cannot be searched does.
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
    hides_names: bool = dataclasses.field(default=False, repr=False, compare=False)
    kind: ProblemKind = dataclasses.field(default="unreadable", repr=False, compare=False)
    options: tuple[str, ...] = dataclasses.field(default=(), repr=False, compare=False)

    def _json(self) -> Json:
        return {"name": self.name, "message": self.message, "count": self.count}


class Note(NamedTuple):
    """An assumption that was made, or why one file was skipped."""

    text: str
    #: The keywords of `load` that the text suggests.
    options: tuple[str, ...] = ()


class NotRead(NamedTuple):
    """Files of a kind that we do not read, and that is not known to hold textures."""

    extension: str
    files: int
    file_bytes: int


class Skipped(NamedTuple):
    """What `exclude` left out, or images that are each the source of a DDS or KTX2 file."""

    rule: Literal["excluded", "cooked"]
    names: int = 1


Found = Rows | Problem | Note | NotRead | Skipped


class Tally:
    """The sum of a stream of what was found, apart from the rows themselves."""

    def __init__(self, folders: tuple[str, ...] = ()) -> None:
        #: The folders that the resources' names are relative to.
        self.folders = folders
        self.row_count = 0
        self.used_values: set[str] = set()
        self.problems: list[Problem] = []
        #: Each note by its text, in the order first seen.
        self.notes: dict[str, Note] = {}
        self.skipped = collections.Counter[Any]()
        self._files, self._file_bytes = collections.Counter[str](), collections.Counter[str]()

    def add(self, found: Found) -> None:
        """Count one more item of the stream."""
        match found:
            case Rows():
                self.row_count += len(found.descs)
                self.used_values |= found.used_values
            case Problem():
                self.problems.append(found)
            case Note(text, _):
                self.notes[text] = found
            case NotRead(extension, files, file_bytes):
                self._files[extension] += files
                self._file_bytes[extension] += file_bytes
            case Skipped(rule, names):
                self.skipped[rule] += names

    @property
    def unreadable(self) -> int:
        """How many files and rows the problems cover."""
        return sum(problem.count for problem in self.problems)

    @property
    def hides_names(self) -> bool:
        """Whether some problem may cover resources of any name."""
        return any(problem.hides_names for problem in self.problems)

    @property
    def not_read(self) -> list[Json]:
        """The JSON key `not_read`."""
        order = sorted(self._files, key=lambda each: (-self._file_bytes[each], each))
        return [NotRead(x, self._files[x], self._file_bytes[x])._asdict() for x in order]


class UnreadableError(InputError):
    """A whole file cannot be read."""
