"""A resource's size and format in words, for a whole Arrow table at once."""

from __future__ import annotations

from typing import Final, cast

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import name_column
from ..enums import Dimension, Format
from .arrow_columns import ArrowColumn

# The columns that describe a resource.
NAME: Final = "name"
DIMENSION: Final = "dimension"
WIDTH: Final = "width"
HEIGHT: Final = "height"
DEPTH_OR_ARRAY_SIZE: Final = "depth_or_array_size"
FORMAT: Final = "format"
SAMPLE_COUNT: Final = "sample_count"
FLAGS: Final = "flags"
#: The fields that explain a resource's size.
SHAPE = (DIMENSION, WIDTH, HEIGHT, DEPTH_OR_ARRAY_SIZE, FORMAT, SAMPLE_COUNT, FLAGS)


def joined(*pieces: str | ArrowColumn) -> ArrowColumn:
    """Join texts and columns, row by row. At least one piece must be a column."""
    texts = [piece if isinstance(piece, str) else piece.cast(pa.string()) for piece in pieces]
    # The stubs do not know that a str stands for the same text in every row.
    return cast("ArrowColumn", pc.binary_join_element_wise(*texts, ""))  # type: ignore[call-overload]


def words_where(is_wanted: ArrowColumn, *pieces: str | ArrowColumn) -> str | ArrowColumn:
    """Join texts and columns in the rows that are wanted. The other rows are empty.

    If no row is wanted the result is just "", which saves making a column.
    """
    if not pc.any(is_wanted).as_py():
        return ""
    words = joined(*pieces)
    if pc.all(is_wanted).as_py():
        return words
    return cast("ArrowColumn", pc.if_else(is_wanted, words, ""))


def size_texts(rows: pa.Table) -> ArrowColumn:
    """Return texts such as 1024x1024, 64x64x64 for a volume, or 512x512[6] for an array."""
    dimension = rows[DIMENSION]
    depth_or_array_size = rows[DEPTH_OR_ARRAY_SIZE]
    has_height = pc.greater_equal(dimension, pa.scalar(int(Dimension.TEXTURE2D)))
    is_volume = pc.equal(dimension, pa.scalar(int(Dimension.TEXTURE3D)))
    is_array = pc.and_not(pc.not_equal(depth_or_array_size, pa.scalar(1)), is_volume)
    return joined(
        rows[WIDTH],
        words_where(has_height, "x", rows[HEIGHT]),
        words_where(is_volume, "x", depth_or_array_size),
        words_where(is_array, "[", depth_or_array_size, "]"),
    )


def described(rows: pa.Table, *other_columns: str) -> pa.Table:
    """Return each resource's name, its size and format in words, and some other columns."""
    columns: dict[str, ArrowColumn] = {
        "name": rows[NAME],
        "size": size_texts(rows),
        "format": name_column(Format, rows[FORMAT].to_numpy()).cast(pa.string()),
    }
    for name in other_columns:
        columns[name] = rows[name]
    return pa.Table.from_arrays(list(columns.values()), list(columns))
