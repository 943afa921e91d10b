"""Says how the resources of a name changed, as in "512x512 BC1 to 1024x1024 RGBA8"."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from ...arrow import name_column
from ...enums import Dimension, Format, ResourceFlags
from ..arrow_columns import ArrowColumn
from ..described import SHAPE, joined, size_texts, words_where
from . import columns
from .columns import Integers
from .matching import Match, Side

#: What to replace in a format's name, to shorten it.
_SHORT_FORMS = {
    "R8G8B8A8": "RGBA8",
    "B8G8R8A8": "BGRA8",
    "R16G16B16A16": "RGBA16",
    "R32G32B32A32": "RGBA32",
    "_UNORM": "",
}
#: The column of `_shapes` that says how many resources have the name.
_COUNT = "resources"


def reasons_for(match: Match, ids: Integers) -> ArrowColumn:
    """Return a reason for each of some names.

    The names must all be added, all be removed, or all be on both sides. The reason for an added
    or a removed name just describes its resource.
    """
    if not match.old.count_by_name[ids].any():
        return _plain_texts(_shapes(match.new, ids))
    if not match.new.count_by_name[ids].any():
        return _plain_texts(_shapes(match.old, ids))
    return change_reasons(match, ids, ids)


def change_reasons(match: Match, old_ids: Integers, new_ids: Integers) -> ArrowColumn:
    """Say how each of some old names differs from the new name that it is paired with."""
    old = _shapes(match.old, old_ids)
    new = _shapes(match.new, new_ids)
    shows_mips = _mips_are_worth_showing(old, new)
    shows_flags = pc.not_equal(old[columns.FLAGS], new[columns.FLAGS])
    old_texts = _texts(old, shows_mips, shows_flags)
    new_texts = _texts(new, shows_mips, shows_flags)
    reads_the_same = pc.equal(old_texts, new_texts)
    # A name is listed only if something changed, but a replacement may be just like the old one.
    remark = _choose(pa.array(old_ids == new_ids), ", with another field changed", ", as before")
    return joined(
        old_texts,
        _choose(reads_the_same, remark, " to "),
        _choose(reads_the_same, "", new_texts),
    )


def _shapes(side: Side, ids: Integers) -> pa.Table:
    """Return, for each of some names, how many resources have it and the fields of one of them."""
    counts = pa.array(side.count_by_name[ids])
    fields = side.inventory.rows.select([*SHAPE, columns.MIP_LEVELS])
    return fields.take(side.row_by_name[ids]).append_column(_COUNT, counts)


def _mips_are_worth_showing(old: pa.Table, new: pa.Table) -> ArrowColumn:
    """Say where the number of mips changed, other than because a chain follows a new size."""
    old_mips = old[columns.MIP_LEVELS]
    new_mips = new[columns.MIP_LEVELS]
    is_resized = pc.or_(
        pc.not_equal(old[columns.WIDTH], new[columns.WIDTH]),
        pc.not_equal(old[columns.HEIGHT], new[columns.HEIGHT]),
    )
    one = pa.scalar(1)
    both_have_chains = pc.and_(pc.not_equal(old_mips, one), pc.not_equal(new_mips, one))
    goes_without_saying = pc.and_(is_resized, both_have_chains)
    return pc.and_not(pc.not_equal(old_mips, new_mips), goes_without_saying)


def _plain_texts(shapes: pa.Table) -> ArrowColumn:
    """Describe each row without its mips and flags."""
    nowhere = pa.repeat(False, len(shapes))
    return _texts(shapes, shows_mips=nowhere, shows_flags=nowhere)


def _texts(shapes: pa.Table, shows_mips: ArrowColumn, shows_flags: ArrowColumn) -> ArrowColumn:
    """Describe each row, as "512x512 BC1 with 3 mips", "100-byte buffer" or "2 resources"."""
    one = pa.scalar(1)
    is_buffer = pc.equal(shapes[columns.DIMENSION], pa.scalar(int(Dimension.BUFFER)))
    samples = shapes[columns.SAMPLE_COUNT]
    mips = shapes[columns.MIP_LEVELS]
    mips_noun = _choose(pc.equal(mips, one), " mip", " mips")
    flags = name_column(ResourceFlags, shapes[columns.FLAGS].to_numpy())
    texts = joined(
        size_texts(shapes),
        _choose(is_buffer, "-byte ", " "),
        _choose(is_buffer, "buffer", _short_format_names(shapes)),
        words_where(pc.greater(samples, one), " ", samples, "x MSAA"),
        words_where(shows_mips, " with ", mips, mips_noun),
        words_where(shows_flags, " (flags ", flags, ")"),
    )
    is_several = pc.greater(shapes[_COUNT], one)
    if not pc.any(is_several).as_py():
        return texts
    return _choose(is_several, joined(shapes[_COUNT], " resources"), texts)


def _short_format_names(shapes: pa.Table) -> ArrowColumn:
    formats = name_column(Format, shapes[columns.FORMAT].to_numpy())
    distinct_names = formats.dictionary
    for long_form, short_form in _SHORT_FORMS.items():
        distinct_names = pc.replace_substring(distinct_names, long_form, short_form)
    names: ArrowColumn = distinct_names.take(formats.indices)
    return names


def _choose(
    condition: ArrowColumn, if_true: str | ArrowColumn, if_false: str | ArrowColumn
) -> ArrowColumn:
    """Choose one of two texts in each row."""
    chosen: ArrowColumn = pc.if_else(condition, if_true, if_false)
    return chosen
