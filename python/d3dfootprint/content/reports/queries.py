"""Grouping and ranking the rows of an Arrow table."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import beyond_ascii

Integers = npt.NDArray[np.integer[Any]]

_ALL_BUT_SLASHES = bytes(set(range(256)) - set(b"/\\"))


def keys_of(column: Any, convert: Callable[[Any], Any] = lambda values: values) -> Any:
    """Return one dictionary array of texts. `convert` makes them from the distinct values.

    Each accented letter becomes one character, so that names from macOS match others.
    """
    encoded = column.dictionary_encode().combine_chunks()
    texts = beyond_ascii(convert(encoded.dictionary), lambda x: unicodedata.normalize("NFC", x))
    if texts.equals(encoded.dictionary):
        return encoded
    merged = texts.dictionary_encode()
    return pa.DictionaryArray.from_arrays(merged.indices.take(encoded.indices), merged.dictionary)


def folder_keys(names: Any, depth: int | None) -> Any:
    """Return each name's folder, cut to `depth` levels. With no folder the key is `.`."""

    def folder_of(start: str) -> str:
        path = start[:-1].replace("\\", "/")
        if depth is not None:
            path = "/".join(path.split("/")[: depth + path.startswith("/")])
        return path or "."

    starts = [pc.ascii_rtrim(each, _ALL_BUT_SLASHES).dictionary_encode() for each in names.chunks]
    return keys_of(
        pa.chunked_array(starts, pa.dictionary(pa.int32(), pa.string())),
        lambda distinct: pa.array(map(folder_of, distinct.to_pylist()), pa.string()),
    )


def sums(positions: Integers, values: Any, count: int) -> Integers:
    """Add up a column's values at each position. np.bincount would round them to floats."""
    result, first = np.zeros(count, np.int64), 0
    for chunk in getattr(values, "chunks", [values]):
        np.add.at(result, positions[first : first + len(chunk)], np.asarray(chunk, np.int64))
        first += len(chunk)
    return result


def totals_by(keys: Any, columns: dict[str, Any]) -> Any:
    """Return a row for each of the keys from `keys_of`, with the sum of each column."""
    positions, count = keys.indices.to_numpy(), len(keys.dictionary)
    totals = {name: sums(positions, values, count) for name, values in columns.items()}
    return pa.table({"key": keys.dictionary} | totals)


def ranked(table: Any, values: Any, count: int | None = None, where: Any = None) -> Any:
    """Return the `count` rows with the largest values, of those that `where` marks.

    The largest comes first. Ties go by the table's first column.
    """
    table = table.append_column("rank", values)
    order = [("rank", "descending"), (table.column_names[0], "ascending")]
    where = pc.is_valid(values) if where is None else where
    if count is None or count >= len(values := values.filter(where)):
        return table.filter(where).sort_by(order).drop_columns("rank")
    lowest = pc.min(values.take(pc.top_k_unstable(values, count)))
    is_high = pc.and_(where, pc.greater_equal(table["rank"], lowest))
    # Millions of rows may tie, so each batch offers only its own best.
    best = []
    for batch in table.append_column("is_high", is_high).to_batches():
        if len(rows := np.flatnonzero(batch["is_high"])):
            keys = batch.select([name for name, _ in order]).take(rows)
            best.append(batch.take(np.sort(rows[pc.select_k_unstable(keys, count, order)])))
    return pa.Table.from_batches(best).sort_by(order)[:count].drop_columns(["rank", "is_high"])
