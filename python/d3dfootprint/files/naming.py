"""Naming rows and excluding them by name, for tables in files and in memory alike."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._arrow_columns import as_text, text_array, to_arrow
from .found import NAME_SEPARATOR, Found, Problem, Rows, Skipped
from .globs import Globs

_INSIDE_MODEL = re.compile(r"\.(gltf|glb|vrm)/", re.IGNORECASE)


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
            found = _renamed_by_links(found, is_excluded, exclude)
            yield Skipped("excluded", int(is_excluded.sum()))
            yield found.where(~is_excluded)
        elif isinstance(found, Problem) and exclude.matches(found.name):
            yield Skipped("excluded", found.count)
        else:
            yield found


def _renamed_by_links(rows: Rows, is_excluded: Any, exclude: Globs) -> Rows:
    """Keep a file that a link still leads to, as a search of its folder would."""
    others = rows.other_names
    if others.null_count == len(others):
        return rows
    names = rows.names.to_pylist()
    for row in np.flatnonzero(is_excluded).tolist():
        for name in filter(None, (others[row].as_py() or "").split(NAME_SEPARATOR)):
            is_link = bool(_INSIDE_MODEL.search(name)) == bool(_INSIDE_MODEL.search(names[row]))
            if is_link and is_excluded[row] and not exclude.matches(name):
                names[row], is_excluded[row] = name, False
    return dataclasses.replace(rows, names=text_array(names))
