"""Groups and ranks the rows of any Arrow table."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...dtypes import Records
from ..arrow_columns import (
    AnyArray,
    AnyChunkedArray,
    ArrowColumn,
    beyond_ascii,
    python_values,
    text_array,
    total,
)
from .columns import Column, Columns, Integers

#: Arrow trims by bytes, and takes them so, though its stubs ask for a str.
_ALL_BUT_SLASHES = cast("str", bytes(code for code in range(256) if code not in b"/\\"))
#: The column that `ranked` sorts by, which it adds to a table for a moment.
_RANK = "rank"

_SortKeys = list[tuple[str, Literal["ascending", "descending"]]]


class Groups(NamedTuple):
    """A table's rows, put in groups that each have a key."""

    #: The distinct keys, in the order in which they first appear.
    keys: AnyArray
    #: For each row, the position of its key in `keys`.
    ids: Integers

    def key_of_each_row(self) -> AnyArray:
        """Return a column with each row's key."""
        return self.keys.take(self.ids)


def table_of(columns: Columns) -> pa.Table:
    """Make a table from numpy and Arrow columns."""
    # The stubs do not allow a mixture of the two.
    return pa.table(dict(columns))  # type: ignore[arg-type]


def group_equal_values(column: ArrowColumn) -> Groups:
    """Group the rows whose values are exactly equal. No value may be null."""
    encoded = column.dictionary_encode()
    combined = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    assert isinstance(combined, pa.DictionaryArray)
    return Groups(combined.dictionary, combined.indices.to_numpy())


def value_codes(values: ArrowColumn) -> Integers:
    """Give equal values the same small number."""
    return group_equal_values(values).ids.astype(np.int64)


def record_codes(records: Records) -> Integers:
    """Give the same small number to records that have the same bytes."""
    data = pa.py_buffer(np.ascontiguousarray(records).view(np.uint8).data)
    kind = pa.binary(records.itemsize)
    return value_codes(pa.Array.from_buffers(kind, len(records), [None, data]))


def row_codes(arrays: Sequence[Integers]) -> Integers:
    """Give the same small number to rows that are equal in all the arrays."""
    return record_codes(np.rec.fromarrays(list(arrays)))


def group_by(
    column: AnyChunkedArray, keys_of: Callable[[AnyArray], AnyArray] | None = None
) -> Groups:
    """Group rows by their text, or by the texts that `keys_of` makes from the distinct values.

    Each accented letter becomes one character, so that names from macOS match others.
    """
    by_value = group_equal_values(column)
    keys = by_value.keys if keys_of is None else keys_of(by_value.keys)
    keys = beyond_ascii(keys, functools.partial(unicodedata.normalize, "NFC"))
    if keys.equals(by_value.keys):
        return by_value
    # Different values may now have the same key.
    merged = group_equal_values(keys)
    return Groups(merged.keys, merged.ids.take(by_value.ids))


def group_by_folder(names: AnyChunkedArray, depth: int | None = None) -> Groups:
    """Group names by their folder, cut to `depth` levels. With no folder the key is `.`."""

    def folders_of(prefixes: AnyArray) -> AnyArray:
        return text_array([_folder(prefix, depth) for prefix in python_values(prefixes)])

    # Each name up to its last slash. Encoding a chunk at a time keeps the memory low.
    chunks = [pc.ascii_rtrim(chunk, _ALL_BUT_SLASHES).dictionary_encode() for chunk in names.chunks]
    if not chunks:
        return Groups(text_array([]), np.empty(0, np.int32))
    prefixes = pa.chunked_array(chunks)
    return group_by(prefixes, folders_of)


def _folder(prefix: str, depth: int | None) -> str:
    """Turn the start of a name, such as "ui/icons/", into a key, such as "ui"."""
    path = prefix[:-1].replace("\\", "/")
    if depth is not None:
        # The empty step before the first slash of an absolute path is not a level.
        step_count = depth + 1 if path.startswith("/") else depth
        path = "/".join(path.split("/")[:step_count])
    return path if path else "."


def sum_by_id(ids: Integers, values: Column, id_count: int) -> Integers:
    """Add up the values that have each id. `np.bincount` would round them to floats."""
    sums = np.zeros(id_count, np.int64)
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    start = 0
    for chunk in chunks:
        end = start + len(chunk)
        np.add.at(sums, ids[start:end], np.asarray(chunk, np.int64))
        start = end
    return sums


def sum_by_group(groups: Groups, columns: Columns) -> pa.Table:
    """Return a row for each group, with its `key` and its sum of each column."""
    id_count = len(groups.keys)
    sums = {name: sum_by_id(groups.ids, values, id_count) for name, values in columns.items()}
    return table_of({"key": groups.keys, **sums})


def ranked(
    table: pa.Table, values: ArrowColumn, count: int | None = None, where: ArrowColumn | None = None
) -> pa.Table:
    """Return the `count` rows with the largest values, of those that `where` marks.

    The largest comes first. Ties go by the table's first column.
    """
    if where is None:
        where = pc.is_valid(values)
    order: _SortKeys = [(_RANK, "descending"), (table.column_names[0], "ascending")]
    table = table.append_column(_RANK, values)
    if count is not None and count < total(where):
        candidates = _candidates_for_top(table, where, count, order)
    else:
        candidates = table.filter(where)
    return candidates.sort_by(order)[:count].drop_columns(_RANK)


def _candidates_for_top(
    table: pa.Table, where: ArrowColumn, count: int, order: _SortKeys
) -> pa.Table:
    """Return a few rows that include the first `count` in `order`, without sorting them all."""
    values = table[_RANK].filter(where)
    top_values = values.take(pc.top_k_unstable(values, count))
    is_high = pc.and_(where, pc.greater_equal(table[_RANK], pc.min(top_values)))

    # Millions of rows may tie, so each batch offers only its own best.
    sorted_columns = [name for name, _ in order]
    candidates = []
    for batch in table.append_column("is_high", is_high).to_batches():
        high_rows = np.flatnonzero(batch["is_high"])
        if len(high_rows) == 0:
            continue
        keys = batch.select(sorted_columns).take(high_rows)
        # The stubs do not know that this takes a batch.
        best = pc.select_k_unstable(keys, count, order)  # type: ignore[call-overload]
        candidates.append(batch.take(np.sort(high_rows[best])))
    return pa.Table.from_batches(candidates).drop_columns("is_high")
