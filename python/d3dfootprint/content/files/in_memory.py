"""A catalog, an array or a dataframe as the same stream that files give."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import cast

import numpy as np
import pyarrow as pa

from ..._inputs.api import field_of, simplify
from ...arrow import beside, rereadable
from ...descriptors import as_descs
from ...dtypes import DescsLike
from ..arrow_columns import AnyArray, to_arrow
from . import atomic
from .catalog import Catalog, origin_of, stream_of
from .counting_rules import with_mark_as_column
from .found import Found, Rows
from .globs import Globs
from .naming import RowNames, excluding
from .options import PathLike
from .origin import Origin


class MemoryReader:
    """Reads one table, or a list or an iterator of catalogs, as `PathReader` reads paths."""

    def __init__(self, given: object, exclude: Globs) -> None:
        self._later_tables: Iterator[object] = iter(())
        if isinstance(given, Iterator):
            # Every catalog of a scan has the same columns and folders, so the first stands for all.
            tables = list(itertools.islice(given, 1))
            self._later_tables = given
        elif isinstance(given, list | tuple) and all(isinstance(item, Catalog) for item in given):
            tables = list(given)
        else:
            tables = [given]

        self._row_names = RowNames()
        self._first_found: list[Found] = []
        self.origin = Origin()
        for table in tables:
            self._first_found += self._found_in(table)
            if isinstance(table, Catalog):
                self.origin = self.origin.joined(origin_of(table))
        self._exclude = exclude.within(*self.origin.folders)

    def __iter__(self) -> Iterator[Found]:
        """Yield what is not excluded."""
        yield from excluding(self._first_found, self._exclude)
        for table in self._later_tables:
            yield from excluding(self._found_in(table), self._exclude)

    def samples(self) -> Iterator[Rows]:
        """Yield rows that between them have every column."""
        return (found for found in self._first_found if isinstance(found, Rows))

    def refuse_to_overwrite(self, output: PathLike) -> None:
        """Raise ValueError if `output` is a texture, or part of what a catalog was read from."""
        atomic.refuse_to_overwrite(output, self.origin.paths)

    def _found_in(self, table: object) -> list[Found]:
        if isinstance(table, Catalog):
            return stream_of(table)
        return [_split_table(table, self._row_names)]


def _split_table(table: object, row_names: RowNames) -> Rows:
    """Split anything that `as_descs` takes into names, descriptors and other columns."""
    table = rereadable(cast(DescsLike, table))
    descs = as_descs(table)  # it refuses any other type

    columns: dict[str, AnyArray] = {}
    has_only_descs = isinstance(table, np.ndarray) and table.dtype == descs.dtype
    if not has_only_descs:
        arrow_like, descs = beside(table, descs)
        columns = _columns_without_fields(with_mark_as_column(pa.table(arrow_like)))

    name_titles = [title for title in columns if simplify(title) == "name"]
    name_cells = columns.pop(name_titles[0]) if name_titles else None
    return Rows(row_names.of(name_cells, descs.size).names, descs.reshape(-1), columns)


def _columns_without_fields(table: pa.Table) -> dict[str, AnyArray]:
    """Return the columns that are not fields of a descriptor."""
    return {
        title: to_arrow(column.combine_chunks())
        for title, column in zip(table.column_names, table.columns, strict=True)
        if not field_of(title)
    }
