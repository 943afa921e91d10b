"""Naming rows and excluding them by name, for tables in files and in memory alike."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._arrow_columns import as_text, text_array, to_arrow
from .found import Found, Problem, Rows, Skipped
from .globs import Globs


class RowNames:
    """Names the rows of one table, which may come in parts. A blank name becomes "row N"."""

    def __init__(self, prefix: str = "") -> None:
        self._start, self._row_count = text_array([f"{prefix}row "])[0], 0

    def of(self, cells: Any, count: int) -> tuple[Any, Any]:
        """Name the next `count` rows, and mark those that had no name. `cells` may be None."""
        first, self._row_count = self._row_count + 1, self._row_count + count
        given = pa.nulls(count, pa.string()) if cells is None else as_text(to_arrow(cells))
        is_unnamed = np.asarray(pc.equal(given, "").fill_null(True), np.bool_)
        if not is_unnamed.any():
            return given, is_unnamed
        numbers = as_text(pa.array(np.arange(first, first + count)))
        numbered = pc.binary_join_element_wise(self._start, numbers, "")
        return numbered if cells is None else pc.if_else(is_unnamed, numbered, given), is_unnamed


def excluding(stream: Iterable[Found], exclude: Globs) -> Iterator[Found]:
    """Turn the rows and problems whose names match into counts of what was excluded."""
    for found in stream:
        if isinstance(found, Rows) and (is_excluded := exclude.mask(found.names)).any():
            yield Skipped("excluded", int(is_excluded.sum()))
            yield found.where(~is_excluded)
        elif isinstance(found, Problem) and exclude.matches(found.name):
            yield Skipped("excluded", found.count)
        else:
            yield found
