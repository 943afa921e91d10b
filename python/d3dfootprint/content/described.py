"""A resource's size and format in words, for a whole Arrow table at once."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import name_column
from ..enums import Dimension, Format

#: The fields that explain a resource's size.
SHAPE = ("dimension", "width", "height", "depth_or_array_size", "format", "sample_count", "flags")


def words_where(is_wanted: Any, *words: Any) -> Any:
    """Join texts and columns in the rows that are wanted. The other rows are empty."""
    if not pc.any(is_wanted).as_py():
        return ""
    texts = (each if isinstance(each, str) else each.cast(pa.string()) for each in words)
    joined = pc.binary_join_element_wise(*texts, "")
    return joined if pc.all(is_wanted).as_py() else pc.if_else(is_wanted, joined, "")


def size_texts(rows: Any) -> Any:
    """Return texts such as 1024x1024, 64x64x64 for a volume, or 512x512[6] for an array."""
    dimension, depth = rows["dimension"], rows["depth_or_array_size"]
    is_volume = pc.equal(dimension, int(Dimension.TEXTURE3D))
    return pc.binary_join_element_wise(
        rows["width"].cast(pa.string()),
        words_where(pc.greater_equal(dimension, int(Dimension.TEXTURE2D)), "x", rows["height"]),
        words_where(is_volume, "x", depth),
        words_where(pc.and_not(pc.not_equal(depth, 1), is_volume), "[", depth, "]"),
        "",
    )


def described(rows: Any, *names: str) -> Any:
    """Return each resource's name, its size and format in words, and the columns in `names`."""
    formats = name_column(Format, rows["format"].to_numpy()).cast(pa.string())
    words = {"name": rows["name"], "size": size_texts(rows), "format": formats}
    return pa.table(words | {name: rows[name] for name in names})
