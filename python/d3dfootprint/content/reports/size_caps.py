"""What a report's totals would be with each power-of-two `max_size`."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from ..arrow_columns import total
from ..json_forms import SizeCapJson
from ..view_data import SizeCap
from . import columns
from .columns import Integers
from .inventory import Inventory
from .queries import record_codes, row_codes
from .shrinking import longest_sides
from .sizing import SizedPart, Sizes, Sizing, capped_descs, sizes_of
from .totals import count_sized

#: From 256 up, as far as a side of 32 bits can go.
_CAPS = 2 ** np.arange(8, 32)
#: Few enough rows for a batch to stay in the processor's cache.
_BATCH_ROWS = 32_768
#: After a batch in which few rows repeat, this many are sized without looking for repeats.
_BATCHES_WITHOUT_SEARCH = 15


class _CountedRows(NamedTuple):
    """Some rows of a part. Each stands for a set of rows that any cap would treat alike."""

    rows: Integers
    #: How many rows each stands for.
    counts: Integers


class SizeCapTally:
    """Adds up how each cap would change the totals, a part at a time."""

    def __init__(self, sizing: Sizing) -> None:
        self._sizing = sizing
        self._caps = _CAPS
        if sizing.max_size is not None:
            self._caps = _CAPS[sizing.max_size > _CAPS]
        #: For each column of `_summed_columns`, how much its total changes under each cap.
        self._changes: dict[str, Integers] = {}
        self._shrinks_something = np.zeros(len(self._caps), np.bool_)
        self._batches_until_search = 0

    def add_part(self, part: SizedPart) -> None:
        """Add the changes that the caps make to one part."""
        before = _summed_columns(part.sizes)
        for start in range(0, len(part.descs), _BATCH_ROWS):
            batch = slice(start, min(start + _BATCH_ROWS, len(part.descs)))
            self._add_batch(part, self._rows_to_size(part, batch), before)

    def _rows_to_size(self, part: SizedPart, batch: slice) -> _CountedRows:
        """Merge the rows that repeat, unless finding them has lately cost more than it saved."""
        row_count = batch.stop - batch.start
        if self._batches_until_search > 0:
            self._batches_until_search -= 1
            return _CountedRows(np.arange(batch.start, batch.stop), np.ones(row_count, np.int64))
        distinct = _distinct_rows(part, batch)
        if row_count == _BATCH_ROWS and 3 * len(distinct.rows) > 2 * row_count:
            self._batches_until_search = _BATCHES_WITHOUT_SEARCH
        return distinct

    def _add_batch(self, part: SizedPart, batch: _CountedRows, before: dict[str, Integers]) -> None:
        """Size each texture under each cap that it is above, all in one call."""
        sides = _sides_to_cap(part, batch.rows)
        caps = self._caps[self._caps < sides.max()]
        if len(caps) == 0:
            return
        # The textures above the first cap come first, then those above the second, and so on.
        above_each_cap = [np.flatnonzero(sides > cap) for cap in caps]
        max_sizes = np.repeat(caps, [len(positions) for positions in above_each_cap])
        positions = np.concatenate(above_each_cap)
        rows = batch.rows[positions]
        descs = capped_descs(part, rows, max_sizes, self._sizing.device)

        # A cooked texture stays as it is if its next mip would be invalid.
        may_differ = part.is_source_image[rows] | (longest_sides(descs) < sides[positions])
        kept = np.flatnonzero(may_differ)
        if len(kept) == 0:
            return
        rows = rows[kept]
        counts = batch.counts[positions[kept]]
        capped = _summed_columns(sizes_of(descs.take(kept), self._sizing))
        ends = np.searchsorted(max_sizes[kept], caps, side="right")
        spans = [slice(start, end) for start, end in itertools.pairwise([0, *ends])]

        for column, after in capped.items():
            changes = self._changes.setdefault(column, np.zeros(len(self._caps), np.int64))
            change_of_each = np.subtract(after, before[column].take(rows), dtype=np.int64)
            for cap_position, span in enumerate(spans):
                changes[cap_position] += np.dot(change_of_each[span], counts[span])
                if column == columns.TEXEL_BYTES and change_of_each[span].any():
                    self._shrinks_something[cap_position] = True

    def size_caps(self, inventory: Inventory) -> list[SizeCap]:
        """Return the totals under each cap that would shrink something, the smallest cap first."""
        rows = inventory.rows
        uncapped = {column: total(rows[column]) for column in self._changes}
        uncapped[columns.HEAP_IS_ESTIMATE] = count_sized(rows, rows[columns.HEAP_IS_ESTIMATE])
        size_caps = []
        for position in np.flatnonzero(self._shrinks_something):
            totals = {
                column: uncapped[column] + int(changes[position])
                for column, changes in self._changes.items()
            }
            size_caps.append(self._size_cap(int(self._caps[position]), totals))
        return size_caps

    def _size_cap(self, max_size: int, total_by_column: dict[str, int]) -> SizeCap:
        gpus = self._sizing.gpus
        heaps = {gpu: total_by_column[columns.heap_bytes_on(gpu)] for gpu in gpus}
        totals: SizeCapJson = {
            "max_size": max_size,
            "texel_bytes": total_by_column[columns.TEXEL_BYTES],
            "upload_bytes": total_by_column[columns.UPLOAD_BYTES],
            "heap_bytes": heaps[gpus[0]],
            "heap_is_estimate": total_by_column[columns.HEAP_IS_ESTIMATE] > 0,
            "heap_bytes_by_gpu": heaps,
        }
        budgeted = {gpu: total_by_column[columns.budgeted_bytes_on(gpu)] for gpu in gpus}
        return SizeCap(totals, budgeted)


def _distinct_rows(part: SizedPart, batch: slice) -> _CountedRows:
    """Content repeats a few sizes and formats, so this leaves far fewer rows to size."""
    codes = record_codes(part.stored.descs[batch])
    values = part.assumed_values
    if values.is_matched[batch].any():
        assumed = [values.formats, values.mip_levels, values.max_sizes]
        assumed += values.other_fields.values()
        codes = row_codes([codes, *(cells[batch] for cells in assumed)])
    codes = 2 * codes + part.is_source_image[batch]

    counts = np.bincount(codes)
    row_by_code = np.zeros(len(counts), np.int64)
    row_by_code[codes] = batch.start + np.arange(len(codes))
    return _CountedRows(row_by_code[counts > 0], counts[counts > 0])


def _sides_to_cap(part: SizedPart, rows: Integers) -> Integers:
    """Return, for some rows, a length such that no cap of at least that length changes the row."""
    descs = part.assumed_descs.take(rows)
    sides = longest_sides(descs)
    is_image = part.is_source_image[rows]
    # An image is resized from its stored size, and even if no device could hold it as it is.
    stored_sides = longest_sides(part.stored.descs.take(rows[is_image]))
    sides[is_image] = np.maximum(sides[is_image], stored_sides)
    has_mips_to_drop = part.sizes.is_sized[rows] & (descs["mip_levels"] != 1)
    return np.where(is_image | has_mips_to_drop, sides, 0)


def _summed_columns(sizes: Sizes) -> dict[str, Integers]:
    """Return the inventory's columns that a `SizeCap` adds up."""
    summed = {
        columns.TEXEL_BYTES: sizes.texel_bytes,
        columns.UPLOAD_BYTES: sizes.upload_bytes,
        columns.HEAP_IS_ESTIMATE: (sizes.heap_is_estimate & sizes.is_sized).view(np.int8),
    }
    for gpu, heap_bytes in sizes.heap_bytes_by_gpu.items():
        summed[columns.heap_bytes_on(gpu)] = heap_bytes
        summed[columns.budgeted_bytes_on(gpu)] = sizes.budgeted_bytes_by_gpu[gpu]
    return summed
