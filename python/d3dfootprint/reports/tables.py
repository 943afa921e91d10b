"""Totals, rankings and descriptions of Arrow tables of resources."""

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import name_column
from ..enums import Dimension, Format

#: What says why a resource has its size.
SHAPE = ("dimension", "width", "height", "depth_or_array_size", "format", "sample_count", "flags")


def total(column: Any) -> int:
    return int(pc.sum(column, min_count=0).as_py())


def composed(texts: Any) -> Any:
    """Accents as one character, so that names from macOS match those from elsewhere."""
    if pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        return texts
    return pa.array([unicodedata.normalize("NFC", text) for text in texts.to_pylist()], pa.string())


def name_keys(names: Any) -> Any:
    """What stays of a name from one system to another."""
    return pc.replace_substring(composed(names), "\\", "/")


def encoded(column: Any) -> tuple[Any, Any]:
    """The distinct values, and each row's position among them."""
    found = pc.dictionary_encode(column)
    found = found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found
    return found.dictionary, found.indices.to_numpy()


def sums(positions: Any, values: Any, count: int) -> Any:
    """In whole numbers, which np.bincount would round."""
    result = np.zeros(count, np.int64)
    np.add.at(result, positions, np.asarray(values, np.int64))
    return result


def totals_by(keys: tuple[Any, Any], columns: Mapping[str, Any]) -> Any:
    """A row for each key of `encoded`, with the sum of each column."""
    distinct, positions = keys
    summed = {name: sums(positions, values, len(distinct)) for name, values in columns.items()}
    return pa.table({"key": distinct} | summed)


def text_keys(texts: Any) -> tuple[Any, Any]:
    distinct, positions = encoded(texts)
    return _merged(composed(distinct), positions)


def folder_keys(names: Any, depth: int | None) -> tuple[Any, Any]:
    """Each name's folder, cut to `depth` levels, as `encoded` gives it. It is `.` for none."""
    paths = pc.binary_join_element_wise("", pc.replace_substring(names, "\\", "/"), "/")
    steps = pc.split_pattern(paths, "/", max_splits=1, reverse=True)
    folders, positions = encoded(pc.list_element(steps, 0))
    folders = composed(pc.utf8_slice_codeunits(folders, 1))
    if depth is not None:
        pattern = f"(?s)^(/?(?:[^/]*/){{{min(depth, 1000) - 1}}}[^/]*).*$"
        folders = pc.replace_substring_regex(folders, pattern, r"\1")
    return _merged(pc.if_else(pc.equal(folders, ""), ".", folders), positions)


def _merged(keys: Any, positions: Any) -> tuple[Any, Any]:
    distinct, new_positions = encoded(keys)
    return distinct, new_positions[positions]


def largest_first(table: Any, column: str, count: int | None = None) -> Any:
    """Ties go by the first column."""
    order = [(column, "descending"), (table.column_names[0], "ascending")]
    if count is None or count >= len(table):
        return table.sort_by(order)
    values = table[column].to_numpy()
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    keys = table.select([name for name, _ in order]).take(contenders)
    return table.take(contenders[pc.select_k_unstable(keys, count, order).to_numpy()])


def joined(*pieces: Any) -> Any:
    """Columns of any type and constant texts, end to end."""
    texts = (each if isinstance(each, str) else each.cast(pa.string()) for each in pieces)
    return pc.binary_join_element_wise(*texts, "")


def size_texts(rows: Any) -> Any:
    """Such as 1024x1024, 64x64x64 for a volume, or 512x512[6] for an array."""
    dimension, third = rows["dimension"].to_numpy(), rows["depth_or_array_size"]
    slices = pc.if_else(third.to_numpy() == 1, "", joined("[", third, "]"))
    return joined(
        rows["width"],
        pc.if_else(dimension >= Dimension.TEXTURE2D, joined("x", rows["height"]), ""),
        pc.if_else(dimension == Dimension.TEXTURE3D, joined("x", third), slices),
    )


def described(rows: Any, *columns: str) -> Any:
    """Each resource's name, size and format in words, and some other columns."""
    formats = name_column(Format, rows["format"].to_numpy()).cast(pa.string())
    words = {"name": rows["name"], "size": size_texts(rows), "format": formats}
    return pa.table(words | {name: rows[name] for name in columns})
