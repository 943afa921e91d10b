"""What a report's totals would be with each power-of-two `max_size`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...dtypes import Records
from ..arrow_columns import total
from ..json_forms import SizeCapJson
from ..view_data import SizeCap
from . import columns
from .columns import Integers, Mask
from .inventory import Inventory
from .queries import record_codes, row_codes
from .shrinking import longest_sides
from .sizing import SizedPart, Sizes, Sizing, capped_descs, sizes_of
from .totals import count_sized

#: From 256 up, as far as a side of 32 bits can go.
_CAPS = 2 ** np.arange(8, 32)
#: Few enough rows for a batch to stay in the processor's cache.
_BATCH_ROWS = 32_768


class _DistinctRows(NamedTuple):
    """One row for each set of rows that any cap would treat alike."""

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

    def add_part(self, part: SizedPart) -> None:
        """Add the changes that the caps make to one part."""
        before = _summed_columns(part.sizes)
        for start in range(0, len(part.descs), _BATCH_ROWS):
            self._add_batch(part, _distinct_rows(part, slice(start, start + _BATCH_ROWS)), before)

    def _add_batch(
        self, part: SizedPart, distinct: _DistinctRows, before: dict[str, Integers]
    ) -> None:
        """Size each distinct texture under each cap that it is above, all in one call."""
        caps_exceeded = np.searchsorted(self._caps, _sides_to_cap(part, distinct.rows))
        positions = np.repeat(np.arange(len(caps_exceeded)), caps_exceeded)
        first_of_each = np.cumsum(caps_exceeded) - caps_exceeded
        cap_positions = np.arange(len(positions)) - first_of_each[positions]
        if len(positions) == 0:
            return
        rows = distinct.rows[positions]
        descs = capped_descs(
            part.stored.descs.take(rows),
            part.assumed_descs.take(rows),
            part.assumed_values.take(rows),
            part.is_source_image[rows],
            self._sizing.device,
            self._caps[cap_positions],
        )
        # A texture with no mips, or whose next mip would be invalid, stays as it is.
        shrunk = np.flatnonzero(_is_resized(descs, part.descs, rows))
        if len(shrunk) == 0:
            return
        positions = positions[shrunk]
        cap_positions = cap_positions[shrunk]
        rows = rows[shrunk]
        capped = sizes_of(descs.take(shrunk), self._sizing)
        changes_texels = capped.texel_bytes != part.sizes.texel_bytes[rows]
        self._shrinks_something[cap_positions[changes_texels]] = True

        counts = distinct.counts[positions]
        for column, after in _summed_columns(capped).items():
            changes = self._changes.setdefault(column, np.zeros(len(self._caps), np.int64))
            change_of_each = np.subtract(after, before[column][rows], dtype=np.int64)
            np.add.at(changes, cap_positions, change_of_each * counts)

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


def _distinct_rows(part: SizedPart, batch: slice) -> _DistinctRows:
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
    return _DistinctRows(row_by_code[counts > 0], counts[counts > 0])


def _sides_to_cap(part: SizedPart, rows: Integers) -> Integers:
    """Return, for some rows, a length such that no cap of at least that length changes the row."""
    sides = longest_sides(part.assumed_descs.take(rows))
    is_image = part.is_source_image[rows]
    # An image is resized from its stored size, and even if no device could hold it as it is.
    stored_sides = longest_sides(part.stored.descs.take(rows[is_image]))
    sides[is_image] = np.maximum(sides[is_image], stored_sides)
    return np.where(is_image | part.sizes.is_sized[rows], sides, 0)


def _is_resized(capped: Records, uncapped: Records, rows: Integers) -> Mask:
    """Compare some capped descriptors with the rows that they were made from."""
    is_resized = np.zeros(len(capped), np.bool_)
    for field in ("width", "height", "depth_or_array_size", "mip_levels"):
        is_resized |= capped[field] != uncapped[field][rows]
    return is_resized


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
