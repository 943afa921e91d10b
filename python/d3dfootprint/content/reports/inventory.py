"""From a source to one table of all its resources and their bytes: `take_inventory`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..._inputs.api import contiguous
from ..described import SHAPE
from ..files.found import Rows
from . import columns
from .columns import Column, Columns, Mask
from .listener import Listener
from .name_globs import matches_glob
from .queries import table_of
from .reading import SourceSummary, read_source
from .rule_errors import RuleErrors, find_rule_errors, join_rule_errors
from .sizing import SizedPart, Sizes, Sizing, size_part
from .sources import Source

#: A byte holds these fields of any row that can be sized. Those of other rows are never shown.
_ONE_BYTE_FIELDS = (columns.DIMENSION, columns.FORMAT, columns.SAMPLE_COUNT)
#: Below this, adding or subtracting two totals cannot overflow an int64.
_MAX_TOTAL_BYTES = 2**62


class Inventory(NamedTuple):
    """All that is known about one source, once it has been read."""

    #: A row for each resource. The module `columns` names the columns.
    rows: pa.Table
    rule_errors: RuleErrors
    summary: SourceSummary
    #: The options that the rows were sized with.
    sizing: Sizing
    #: The globs of the assumptions that matched some resource.
    matched_globs: frozenset[str]

    def rows_matching(self, glob: str) -> Mask:
        """Say which rows match a glob."""
        masks = [np.empty(0, np.bool_)]
        for batch in self.rows.to_batches():
            names = batch[columns.NAME]
            other_names = batch[columns.OTHER_NAMES]
            masks.append(matches_glob(glob, self.summary.folders, names, other_names))
        return np.concatenate(masks)


def take_inventory(
    source: Source,
    sizing: Sizing,
    listener: Listener,
    extra_columns: Callable[[SizedPart], Columns],
    *,
    check_rows: Callable[[Rows], None] | None = None,
    on_part: Callable[[SizedPart], None] | None = None,
) -> Inventory:
    """Read and size a source, a part at a time.

    Of each part, only the inventory's own columns and those from `extra_columns` are kept.
    `check_rows` is called with each part before it is sized, and `on_part` after.
    """
    tables = []
    errors = []
    matched_globs: set[str] = set()
    row_count = 0

    def add_part(rows: Rows) -> None:
        nonlocal row_count
        if check_rows is not None:
            check_rows(rows)
        part = size_part(rows, sizing, source.folders)
        tables.append(inventory_rows(part, extra_columns(part)))
        errors.append(find_rule_errors(part, sizing.device, first_row=row_count))
        matched_globs.update(part.matched_globs)
        row_count += len(part.descs)
        if on_part is not None:
            on_part(part)

    summary = read_source(source, listener, add_part)
    all_rows = pa.concat_tables(tables, promote_options="default")
    refuse_huge_totals(all_rows)
    return Inventory(all_rows, join_rule_errors(errors), summary, sizing, frozenset(matched_globs))


def inventory_rows(part: SizedPart, extra_columns: Columns) -> pa.Table:
    """Return an inventory's rows for one part.

    Arrow does not copy the numbers, so two columns of one array take the memory of one.
    """
    sizes = part.sizes
    return table_of(
        {
            columns.NAME: part.stored.names,
            columns.OTHER_NAMES: part.stored.other_names,
            **_shape_columns(part),
            columns.MIP_LEVELS: sizes.mip_levels,
            columns.VALID: sizes.is_valid,
            columns.HAS_BUDGETED_BYTES: sizes.has_budgeted_bytes,
            columns.HAS_FOOTPRINT: sizes.has_footprint,
            columns.IS_TRANSCODED: part.stored.has_pixels("transcoded"),
            columns.IS_SOURCE_IMAGE: part.is_source_image,
            columns.HEAP_IS_ESTIMATE: sizes.heap_is_estimate,
            columns.SMALL_TILE_COUNT: sizes.small_tile_count,
            **_totalled_columns(sizes),
            **_budgeted_columns(sizes),
            **_what_if_columns(part),
            **extra_columns,
        }
    )


def refuse_huge_totals(rows: pa.Table) -> None:
    """Raise ValueError if a column of bytes adds up to so much that a sum could overflow."""
    for column in columns.BYTES:
        rough_total = sum(np.asarray(chunk).sum(dtype=float) for chunk in rows[column].chunks)
        if rough_total >= _MAX_TOTAL_BYTES:
            raise ValueError(f"{column} adds up to more than the limit of 2^62; check the widths")


def _shape_columns(part: SizedPart) -> Columns:
    """Return the descriptors' fields that explain a size."""
    arrays = contiguous([part.descs[field] for field in SHAPE])
    shape = dict(zip(SHAPE, arrays, strict=True))
    for field in _ONE_BYTE_FIELDS:
        shape[field] = shape[field].astype(np.uint8)
    return shape


def _totalled_columns(sizes: Sizes) -> Columns:
    """Return the columns that the totals are made from."""
    return {
        columns.IS_SIZED: sizes.is_sized,
        columns.TEXEL_BYTES: sizes.texel_bytes,
        columns.UPLOAD_BYTES: sizes.upload_bytes,
        columns.HEAP_BYTES: sizes.heap_bytes,
        **{columns.heap_bytes_on(gpu): cells for gpu, cells in sizes.heap_bytes_by_gpu.items()},
    }


def _budgeted_columns(sizes: Sizes) -> Columns:
    by_gpu = sizes.budgeted_bytes_by_gpu
    return {columns.budgeted_bytes_on(gpu): cells for gpu, cells in by_gpu.items()}


def _what_if_columns(part: SizedPart) -> Columns:
    """Return the columns that say what `assume` and `max_size` did."""
    if part.assume is None and part.max_size is None:
        return {}
    had_no_mips = (part.sizes.mip_levels == 1) & (part.stored.descs["mip_levels"] == 1)
    what_if: dict[str, Column] = {columns.HAD_NO_MIPS: had_no_mips}
    if part.assume is not None:
        what_if[columns.MATCHES_ASSUMPTION] = part.assume.is_matched
        what_if[columns.IS_ABOVE_ASSUMED_MAX_SIZE] = part.assume.is_still_larger
        for column, cells in _totalled_columns(part.assume.stored_sizes).items():
            what_if[columns.stored(column)] = cells
    if part.max_size is not None:
        what_if[columns.UNCAPPED_HEAP_BYTES] = part.max_size.uncapped_heap_bytes
        what_if[columns.IS_ABOVE_MAX_SIZE] = part.max_size.is_still_larger
    return what_if
