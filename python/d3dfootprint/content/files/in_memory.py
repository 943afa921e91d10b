"""A catalog, an array or a dataframe as the same stream that files give."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ..._inputs.api import field_of, simplify
from ...arrow import beside
from ...descriptors import as_descs
from ..arrow_columns import to_arrow
from .catalog import Catalog
from .found import Found, Rows
from .globs import Globs
from .naming import RowNames, excluding


class InMemory:
    """One table, or a list or an iterator of catalogs. It is used as a `Reading` is."""

    def __init__(self, given: Any, exclude: Globs) -> None:
        is_catalogs = isinstance(given, list | tuple) and all(isinstance(x, Catalog) for x in given)
        self._rest = given if isinstance(given, Iterator) else iter(())
        # Every catalog of a scan has the same columns and folders, so the first stands for all.
        tables = given if is_catalogs else list(itertools.islice(self._rest, 1))
        tables = tables if is_catalogs or given is self._rest else [given]
        self._names = RowNames()
        self._first = [found for table in tables for found in self._found_in(table)]
        catalogs = [table for table in tables if isinstance(table, Catalog)]
        self.folders = tuple({folder for each in catalogs for folder in each._tally.folders})
        self._exclude = exclude.within(*self.folders)
        self.empty_paths, self.has_entries = list[str](), True

    def __iter__(self) -> Iterator[Found]:
        """Yield what is not excluded."""
        rest = itertools.chain.from_iterable(map(self._found_in, self._rest))
        return excluding(itertools.chain(self._first, rest), self._exclude)

    def samples(self) -> Iterator[Rows]:
        """Yield rows that between them have every column."""
        return (found for found in self._first if isinstance(found, Rows))

    def refuse_to_overwrite(self, output: object) -> None:
        """Do nothing, since no file is read."""

    def _found_in(self, table: Any) -> list[Found]:
        if isinstance(table, Catalog):
            return table._found()
        if hasattr(table, "__arrow_c_stream__") and not hasattr(table, "__len__"):
            table = pa.table(table)  # a stream can be read only once
        descs, others = as_descs(table), {}
        if not isinstance(table, np.ndarray) or table.dtype != descs.dtype:
            arrow, descs = beside(table, descs)
            arrow = pa.table(arrow)
            others = {
                title: to_arrow(column.combine_chunks())
                for title, column in zip(arrow.column_names, arrow.columns, strict=True)
                if not field_of(title)
            }
        title = next((title for title in others if simplify(title) == "name"), None)
        names, _ = self._names.of(others.pop(title, None), descs.size)
        return [Rows(names, descs.reshape(-1), others)]
