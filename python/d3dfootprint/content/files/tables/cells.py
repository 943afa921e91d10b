"""What every table reader is given and yields: a file, and the columns of a run of its rows."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from ...._inputs.api import NamedColumns

ROWS_PER_PART = 1 << 17


class TableFile(NamedTuple):
    """One file of a table."""

    #: What messages call it.
    name: str
    path: str
    #: Its first few bytes.
    start: bytes
    file_bytes: int
    #: Its path within a partitioned table. A subfolder such as `team=ui` is a column.
    inner_name: str = ""


class Malformed(NamedTuple):
    """A row that could not be split into the table's cells."""

    number: int
    reason: str
    #: Our best guess at its cells, by title. It is used only to find the row's name.
    cells: Mapping[str, Any] = {}
    #: This is above 1 if an open quote made it include the rows after it.
    row_count: int = 1


@dataclasses.dataclass(frozen=True)
class Cells:
    """Some consecutive rows of a table file, as columns."""

    #: The cells are Arrow or numpy arrays.
    columns: NamedColumns
    #: Each row's number as its author sees it, counted from 1.
    numbers: npt.NDArray[np.int64]
    malformed: list[Malformed] = dataclasses.field(default_factory=list)
    #: The rows in the whole file, if its header says. Every part then has the same columns.
    file_row_count: int | None = None
    #: Whether the file is one JSON object that is a row, and so may be settings and not a table.
    is_lone: bool = False

    @property
    def row_count(self) -> int:
        """How many rows there are, well formed or not."""
        return len(self.numbers) + sum(each.row_count for each in self.malformed)
