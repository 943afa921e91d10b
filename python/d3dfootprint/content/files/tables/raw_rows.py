"""What every table's parser yields: rows that are split into cells, but not yet interpreted."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from ...._inputs.api import NamedColumns

#: Rows' numbers as the file's author sees them, counted from 1.
RowNumbers = npt.NDArray[np.int64]
#: True or false for each row.
RowMask = npt.NDArray[np.bool_]


class MalformedRow(NamedTuple):
    """A row that could not be split into the table's cells."""

    number: int
    reason: str
    #: Our best guess at its cells, by title. It is used only to find the row's name.
    guessed_cells: Mapping[str, str] = {}
    #: This is above 1 if an open quote made it include the rows after it.
    row_count: int = 1
    #: The keywords of `load` that the reason suggests.
    options: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True)
class RawRows:
    """Some consecutive rows of a table file."""

    #: The well-formed rows, as Arrow or numpy arrays.
    columns: NamedColumns
    #: The numbers of the well-formed rows.
    numbers: RowNumbers
    malformed: list[MalformedRow] = dataclasses.field(default_factory=list)
    #: The rows in the whole file, which only a binary file states.
    file_row_count: int | None = None
    #: Whether the file is one JSON object that is a row, and so may be settings and not a table.
    is_single_object: bool = False

    @property
    def row_count(self) -> int:
        """How many rows there are, well formed or not."""
        return len(self.numbers) + sum(row.row_count for row in self.malformed)

    @property
    def has_fixed_columns(self) -> bool:
        """Whether the rest of the file has these columns too. A CSV file may have a new header."""
        return self.file_row_count is not None
