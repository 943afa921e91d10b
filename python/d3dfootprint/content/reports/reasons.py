"""Why a name changed, as in "512x512 BC1 to 1024x1024 RGBA8"."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...arrow import name_column
from ...enums import Dimension, Format, ResourceFlags
from ..described import size_texts, words_where

_SHORT_FORMATS = {"R8G8B8A8": "RGBA8", "B8G8R8A8": "BGRA8", "_UNORM": ""}
_SHORT_FORMATS |= {"R16G16B16A16": "RGBA16", "R32G32B32A32": "RGBA32"}


def reasons(old: Any, new: Any) -> Any:
    """Each side has a row for each name: its number of `resources`, and the fields of one.

    A side must have resources for all the names or for none.
    """
    if old["width"].null_count or new["width"].null_count or not len(new):
        side = new if old["width"].null_count else old
        unsaid = pa.repeat(False, len(side))
        return _shape_texts(side, unsaid, unsaid)
    differs = {field: pc.not_equal(old[field], new[field]) for field in old.column_names}
    # A larger texture has a longer mip chain, which goes without saying.
    is_resized = pc.or_(differs["width"], differs["height"])
    has_one_mip = pc.equal(pc.min_element_wise(old["mip_levels"], new["mip_levels"]), 1)
    says_mips = pc.and_not(differs["mip_levels"], pc.and_not(is_resized, has_one_mip))
    was, now = (_shape_texts(side, says_mips, differs["flags"]) for side in (old, new))
    is_alike = pc.equal(was, now)
    return pc.binary_join_element_wise(
        was,
        pc.if_else(is_alike, ", with another field changed", " to "),
        pc.if_else(is_alike, "", now),
        "",
    )


def _shape_texts(rows: Any, says_mips: Any, says_flags: Any) -> Any:
    formats = name_column(Format, rows["format"].to_numpy())
    short_names = formats.dictionary
    for long, short in _SHORT_FORMATS.items():
        short_names = pc.replace_substring(short_names, long, short)
    is_buffer = pc.equal(rows["dimension"], int(Dimension.BUFFER))
    mips, samples, count = rows["mip_levels"], rows["sample_count"], rows["resources"]
    flags = name_column(ResourceFlags, rows["flags"].to_numpy())
    texts = pc.binary_join_element_wise(
        size_texts(rows),
        pc.if_else(is_buffer, "-byte ", " "),
        pc.if_else(is_buffer, "buffer", short_names.take(formats.indices)),
        words_where(pc.greater(samples, 1), " ", samples, "x MSAA"),
        words_where(says_mips, " with ", mips, pc.if_else(pc.equal(mips, 1), " mip", " mips")),
        words_where(says_flags, " (flags ", flags, ")"),
        "",
    )
    is_several = pc.greater(count, 1)
    several = words_where(is_several, count, " resources")
    return texts if isinstance(several, str) else pc.if_else(is_several, several, texts)
