"""Naming rows and excluding them by name, for tables in files and in memory alike."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import as_text, text_array, to_arrow
from .found import NAME_SEPARATOR, Found, Problem, Rows, Skipped
from .globs import Globs

_INSIDE_MODEL = re.compile(r"\.(gltf|glb|vrm)/.*", re.IGNORECASE)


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
    return _excluding(stream, exclude) if exclude else iter(stream)


def _excluding(stream: Iterable[Found], exclude: Globs) -> Iterator[Found]:
    for found in stream:
        if isinstance(found, Rows):
            is_excluded = exclude.mask(found.names)
            found = _following_other_names(found, is_excluded, exclude)
            yield from [Skipped("excluded", int(is_excluded.sum()))] * bool(is_excluded.any())
            yield found.where(~is_excluded)
        elif isinstance(found, Problem) and exclude.matches(found.name):
            yield Skipped("excluded", found.count)
        else:
            yield found


def _following_other_names(rows: Rows, is_excluded: Any, exclude: Globs) -> Rows:
    """Change `is_excluded` for links and models, as a search of the folder would."""
    others = rows.other_names
    if others.null_count == len(others):
        return rows
    names = rows.names.to_pylist()
    for row, text in enumerate(others.to_pylist()):
        links, uses = list[str](), list[str]()
        for name in filter(None, (text or "").split(NAME_SEPARATOR)):
            is_use = _INSIDE_MODEL.search(name) and not _INSIDE_MODEL.search(names[row])
            (uses if is_use else links).append(name)
        if is_excluded[row] and (kept := [name for name in links if not exclude.matches(name)]):
            names[row], is_excluded[row] = kept[0], False
        if uses and all(map(exclude.matches, uses)):
            # A model that is excluded is not read, so an image in the folder then stands alone.
            models = (_INSIDE_MODEL.sub(r".\1", name) for name in uses)
            is_excluded[row] |= names[row].startswith("../") or not all(
                map(exclude.matches, models)
            )
    return dataclasses.replace(rows, names=text_array(names))
