"""Tables of resources: their totals, their rankings, and their sizes in words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from ..enums import Dimension, Format
from . import texts
from .texts import Indices, Keys, Texts
from .wording import Json

Int64s = npt.NDArray[np.int64]

#: The fields that explain a resource's size.
SHAPE = ("dimension", "width", "height", "depth_or_array_size", "format", "sample_count", "flags")


class Columns:
    """Named columns of equal length: numpy arrays, or `Texts`. It needs no Arrow until asked."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        self.columns = dict(columns)

    def __len__(self) -> int:
        """Return the number of rows."""
        return len(next(iter(self.columns.values())))

    def __getitem__(self, key: str | slice) -> Any:
        """Return a column by its name, or a slice of the rows."""
        if isinstance(key, str):
            return self.columns[key]
        return Columns({name: cells[key] for name, cells in self.columns.items()})

    def __or__(self, more: Mapping[str, Any]) -> Columns:
        """Return a table with more columns."""
        return Columns({**self.columns, **more})

    def select(self, *names: str) -> Columns:
        """Return a table of some of the columns."""
        return Columns({name: self.columns[name] for name in names})

    def take(self, rows: Indices) -> Columns:
        """Return a table of some of the rows."""
        return Columns({name: cells.take(rows) for name, cells in self.columns.items()})

    def tuples(self) -> list[tuple[Any, ...]]:
        """Return the rows as tuples of Python values."""
        return list(zip(*(cells.tolist() for cells in self.columns.values()), strict=True))

    def to_pylist(self) -> list[Json]:
        """Return the rows as dicts of Python values."""
        rows = zip(*(cells.tolist() for cells in self.columns.values()), strict=True)
        return [dict(zip(self.columns, row)) for row in rows]  # noqa: B905 (strict is slower)

    def to_arrow(self) -> Any:
        """Return a pyarrow.Table."""
        import pyarrow as pa

        def converted(cells: Any) -> Any:
            if isinstance(cells, pa.Array):
                return cells
            is_numbers = isinstance(cells, np.ndarray) and cells.dtype.kind not in "OU"
            return pa.array(cells) if is_numbers else pa.array(cells.tolist(), pa.string())

        return pa.table({name: converted(cells) for name, cells in self.columns.items()})


class ColumnsBuilder:
    """Collects a table part by part. Its arrays grow in place, so that memory never doubles."""

    def __init__(self) -> None:
        self.row_count = 0
        #: Where each column is kept. Two names may share one array, and then share it here too.
        self._key_of: dict[str, str] = {}
        self._numbers: dict[str, npt.NDArray[Any]] = {}
        self._texts: dict[str, list[Texts]] = {}

    def add(self, columns: Mapping[str, Any]) -> None:
        """Append rows. Every call must give the same columns."""
        if not self._key_of:
            first_name: dict[int, str] = {}
            self._key_of = {name: first_name.setdefault(id(x), name) for name, x in columns.items()}
        start = self.row_count
        self.row_count += len(Columns(columns))
        for key in set(self._key_of.values()):
            cells = columns[key]
            if not isinstance(cells, np.ndarray) or cells.dtype == object:
                self._texts.setdefault(key, []).append(cells)
                continue
            kept = self._numbers.setdefault(key, np.empty(0, cells.dtype))
            if self.row_count > len(kept):
                kept.resize(max(self.row_count, len(kept) * 5 // 4), refcheck=False)
            kept[start : self.row_count] = cells

    def finish(self) -> Columns:
        """Return the table. Nothing may be added afterwards."""
        for cells in self._numbers.values():
            cells.resize(self.row_count, refcheck=False)
        kept = self._numbers | {key: texts.concatenated(x) for key, x in self._texts.items()}
        return Columns({name: kept[key] for name, key in self._key_of.items()})


def total(column: Any) -> int:
    """Add up numbers, or count the true cells of a mask."""
    return int(np.sum(column))


def sums(positions: Indices, values: npt.ArrayLike, count: int) -> Int64s:
    """Add up the values at each position. np.bincount would round them to floats."""
    result = np.zeros(count, np.int64)
    np.add.at(result, positions, np.asarray(values, np.int64))
    return result


def totals_by(keys: Keys, columns: Mapping[str, npt.ArrayLike]) -> Columns:
    """Return a row for each key, with the sum of each column."""
    distinct, positions = keys
    summed = {name: sums(positions, values, len(distinct)) for name, values in columns.items()}
    return Columns({"key": distinct} | summed)


def text_keys(cells: Texts) -> Keys:
    """Group rows by their text."""
    return texts.encoded(texts.composed(cells))


def folder_keys(names: Texts, depth: int | None) -> Keys:
    """Group rows by their name's folder, cut to `depth` levels. With no folder the key is `.`."""

    def folder_of(start: str) -> str:
        path = start[:-1]
        if depth is not None:
            path = "/".join(path.split("/")[: depth + path.startswith("/")])
        return path or "."

    starts, positions = texts.encoded(texts.up_to_last_slash(names))
    starts = texts.with_forward_slashes(starts).tolist()
    folders, folder_positions = text_keys(texts.texts_of(map(folder_of, starts)))
    return folders, folder_positions[positions]


def ranking(
    names: Texts, values: npt.NDArray[Any], count: int | None = None, rows: Indices | None = None
) -> Indices:
    """Return the `count` rows with the largest values, largest first. Ties go by name.

    `rows` are the rows that compete, by default all.
    """
    amounts = values if rows is None else values[rows]
    rows = np.arange(len(values)) if rows is None else rows
    if count is not None and count < len(rows):
        lowest = np.sort(amounts)[-count]  # np.partition is far slower when many values are equal
        above, tied = rows[amounts > lowest], rows[amounts == lowest]
        tied = tied[texts.first_in_order(names.take(tied), count - len(above))]
        rows = np.concatenate([above, tied])
    rows = rows[texts.first_in_order(names.take(rows), len(rows))]
    return rows[np.argsort(-values[rows], kind="stable")]


def size_text(dimension: int, width: int, height: int, depth_or_array_size: int) -> str:
    """Return text such as 1024x1024, 64x64x64 for a volume, or 512x512[6] for an array."""
    if dimension == Dimension.TEXTURE3D:
        return f"{width}x{height}x{depth_or_array_size}"
    sides = f"{width}x{height}" if dimension >= Dimension.TEXTURE2D else f"{width}"
    return sides if depth_or_array_size == 1 else f"{sides}[{depth_or_array_size}]"


def described(rows: Columns, *names: str) -> Columns:
    """Return each resource's name, its size and format in words, and the columns in `names`."""
    sizes = texts.texts_of(map(size_text, *(rows[field].tolist() for field in SHAPE[:4])))
    words = {"name": rows["name"], "size": sizes, "format": Format.names(rows["format"])}
    return Columns(words | rows.select(*names).columns)
