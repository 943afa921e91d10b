"""Counts and adds up an inventory, in the forms that the results share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import ArrowColumn, total
from ..json_forms import (
    AssumedTotalsJson,
    AssumeJson,
    BytesByGpu,
    CountsJson,
    MaxSizeJson,
    SourceImagesJson,
    StillLargerJson,
    TotalsJson,
    UnmeasuredJson,
)
from ..words import MEASURED_GPUS
from . import columns
from .inventory import Inventory


def count_false(rows: pa.Table, column: str) -> int:
    """Return how many rows are false in a column."""
    return len(rows) - total(rows[column])


def count_sized(rows: pa.Table, is_wanted: ArrowColumn) -> int:
    """Return how many of the wanted rows are sized, and so are in the totals."""
    return total(pc.and_(is_wanted, rows[columns.IS_SIZED]))


def resource_counts(inventory: Inventory) -> CountsJson:
    """Return how many resources are counted, invalid, left out and unreadable."""
    rows = inventory.rows
    return {
        "counted": total(rows[columns.IS_SIZED]),
        "invalid": count_false(rows, columns.VALID),
        "left_out": count_false(rows, columns.IS_SIZED),
        "unreadable": inventory.summary.unreadable_count,
    }


def source_image_counts(inventory: Inventory) -> SourceImagesJson:
    """Return how many images are counted as textures, and how many are skipped."""
    rows = inventory.rows
    return {
        "assumed": count_sized(rows, rows[columns.IS_SOURCE_IMAGE]),
        "skipped": inventory.summary.skipped_image_count,
    }


def byte_totals(rows: pa.Table, gpus: Sequence[str], *, as_stored: bool = False) -> TotalsJson:
    """Add up the bytes. `as_stored` gives those before `assume` and `max_size`."""

    def total_of(column: str) -> int:
        if as_stored:
            column = columns.stored(column)
        return total(rows[column])

    return {
        "texel_bytes": total_of(columns.TEXEL_BYTES),
        "upload_bytes": total_of(columns.UPLOAD_BYTES),
        "heap_bytes": total_of(columns.HEAP_BYTES),
        "heap_is_estimate": count_sized(rows, rows[columns.HEAP_IS_ESTIMATE]) > 0,
        "heap_bytes_by_gpu": {gpu: total_of(columns.heap_bytes_on(gpu)) for gpu in gpus},
    }


def budgeted_totals(inventory: Inventory) -> BytesByGpu:
    """Add up the kind of bytes that limits apply to."""
    rows = inventory.rows
    return {gpu: total(rows[columns.budgeted_bytes_on(gpu)]) for gpu in inventory.sizing.gpus}


def unmeasured_gpus(gpus: Iterable[str]) -> list[str]:
    """Return the GPUs whose models no real driver has confirmed."""
    return [gpu for gpu in gpus if gpu not in MEASURED_GPUS]


def unmeasured_parts(inventory: Inventory) -> UnmeasuredJson:
    """Say which parts of the estimate no real driver has confirmed."""
    is_msaa = pc.greater(inventory.rows[columns.SAMPLE_COUNT], pa.scalar(1))
    return {
        "gpus": unmeasured_gpus(inventory.sizing.gpus),
        "msaa_resources": count_sized(inventory.rows, is_msaa),
    }


def max_size_totals(inventory: Inventory) -> MaxSizeJson | None:
    """Say what `max_size` changed, or return None if it was not given."""
    if inventory.sizing.max_size is None:
        return None
    return {
        "max_size": inventory.sizing.max_size,
        "uncapped_heap_bytes": total(inventory.rows[columns.UNCAPPED_HEAP_BYTES]),
        **_still_larger(inventory.rows, columns.IS_ABOVE_MAX_SIZE),
    }


def assume_totals(rows: pa.Table, gpus: Sequence[str]) -> AssumeJson | None:
    """Say what `assume` changed, or return None if it was not given."""
    if columns.MATCHES_ASSUMPTION not in rows.column_names:
        return None
    return {
        "resources": total(rows[columns.MATCHES_ASSUMPTION]),
        **_still_larger(rows, columns.IS_ABOVE_ASSUMED_MAX_SIZE),
        "before": {
            **byte_totals(rows, gpus, as_stored=True),
            "left_out": count_false(rows, columns.stored(columns.IS_SIZED)),
        },
        "after": {
            **byte_totals(rows, gpus),
            "left_out": count_false(rows, columns.IS_SIZED),
        },
    }


def add_assume_totals(first: AssumeJson | None, second: AssumeJson | None) -> AssumeJson | None:
    """Add up the `assume_totals` of two parts of a source."""
    if first is None:
        return second
    if second is None:
        return first
    return {
        "resources": first["resources"] + second["resources"],
        "still_larger": first["still_larger"] + second["still_larger"],
        "without_mips": first["without_mips"] + second["without_mips"],
        "before": _add_totals(first["before"], second["before"]),
        "after": _add_totals(first["after"], second["after"]),
    }


def _add_totals(first: AssumedTotalsJson, second: AssumedTotalsJson) -> AssumedTotalsJson:
    first_heaps = first["heap_bytes_by_gpu"]
    second_heaps = second["heap_bytes_by_gpu"]
    return {
        "texel_bytes": first["texel_bytes"] + second["texel_bytes"],
        "upload_bytes": first["upload_bytes"] + second["upload_bytes"],
        "heap_bytes": first["heap_bytes"] + second["heap_bytes"],
        "heap_is_estimate": first["heap_is_estimate"] or second["heap_is_estimate"],
        "heap_bytes_by_gpu": {gpu: first_heaps[gpu] + second_heaps[gpu] for gpu in first_heaps},
        "left_out": first["left_out"] + second["left_out"],
    }


def _still_larger(rows: pa.Table, is_above_column: str) -> StillLargerJson:
    """Count the textures that are still above a maximum size, and those of them with no mips."""
    is_above = rows[is_above_column]
    return {
        "still_larger": count_sized(rows, is_above),
        "without_mips": count_sized(rows, pc.and_(is_above, rows[columns.HAD_NO_MIPS])),
    }
