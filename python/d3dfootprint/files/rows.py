"""What every reader of a table format gives: its columns, a run of rows at a time."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from .._columns.tables import NamedColumns

ROWS_PER_PART = 1 << 17


class Malformed(NamedTuple):
    """A row that could not be split into the table's cells."""

    number: int
    reason: str
    #: What may be its cells, by title, from which to take a name.
    cells: Mapping[str, Any] = {}
    #: Above 1 where it has swallowed other rows.
    row_count: int = 1


@dataclasses.dataclass(frozen=True)
class Rows:
    #: The cells are Arrow or numpy arrays.
    columns: NamedColumns
    #: Each row's number as its author sees it, counted from 1.
    numbers: npt.NDArray[np.int64]
    #: Of the whole file, so that the rest can be counted if reading stops.
    file_row_count: int
    malformed: list[Malformed] = dataclasses.field(default_factory=list)
