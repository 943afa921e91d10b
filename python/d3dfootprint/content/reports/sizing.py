"""Works out the bytes of each resource of one part, on each GPU, after `assume` and `max_size`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from ...analysis import analyze_columns
from ...device import Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension
from ..files.found import Rows
from ..files.textures import ASSUMED
from ..words import Measure
from .assumptions import AssumedValues, Assumption, assumed_values, with_assumed_values
from .columns import Integers, Mask
from .shrinking import is_above, without_top_mips

#: The fields of `analyze` that `Sizes` is made from.
_ANALYZED_FIELDS = (
    "resolved_mip_levels",
    "texel_bytes",
    "copyable_bytes",
    "allocation_bytes",
    "min_allocation_bytes",
    "allocation_is_exact",
    "has_footprint",
    "min_alignment",
    "small_tile_count",
    "valid",
)


@dataclasses.dataclass(frozen=True)
class Sizing:
    """The options that decide a resource's bytes."""

    #: One for each chosen GPU. They differ in nothing else.
    devices: Sequence[Device]
    #: The kind of bytes that limits apply to.
    measure: Measure
    assumptions: Sequence[Assumption]
    max_size: int | None

    @property
    def device(self) -> Device:
        """The device with the first GPU, which is the one that a result's tables show."""
        return self.devices[0]

    @property
    def gpus(self) -> list[str]:
        """The name of each chosen GPU."""
        return [device.gpu for device in self.devices]


class Sizes(NamedTuple):
    """The sizes of some descriptors. The module `columns` explains the names."""

    is_valid: Mask
    is_sized: Mask
    has_budgeted_bytes: Mask
    has_footprint: Mask
    mip_levels: Integers
    texel_bytes: Integers
    upload_bytes: Integers
    heap_bytes: Integers
    heap_is_estimate: Mask
    #: The smallest alignment that the resource may have, and its heap bytes at that alignment.
    min_alignment: Integers
    min_heap_bytes: Integers
    small_tile_count: Integers
    heap_bytes_by_gpu: dict[str, Integers]
    budgeted_bytes_by_gpu: dict[str, Integers]


class AssumeEffect(NamedTuple):
    """What `assume` did to one part."""

    stored_sizes: Sizes
    is_matched: Mask
    #: The textures that could not be shrunk to their assumed `max_size`.
    is_still_larger: Mask


class MaxSizeEffect(NamedTuple):
    """What `max_size` did to one part."""

    uncapped_heap_bytes: Integers
    #: The textures that could not be shrunk enough.
    is_still_larger: Mask


class SizedPart(NamedTuple):
    """One part of a source, with its sizes."""

    #: The resources as they were read.
    stored: Rows
    is_source_image: Mask
    assumed_values: AssumedValues
    #: The descriptors after `assume`. These are the ones that must be valid.
    assumed_descs: Records
    #: The descriptors after `max_size` too. These are the ones that `sizes` describes.
    descs: Records
    sizes: Sizes
    #: Each is None without its option.
    assume: AssumeEffect | None = None
    max_size: MaxSizeEffect | None = None

    @property
    def matched_globs(self) -> set[str]:
        """The globs of the assumptions that matched some resource."""
        return self.assumed_values.matched_globs


class LenientAnalysis(NamedTuple):
    """The result of `analyze_leniently`."""

    #: An array for each field. `valid` is false only for the rows that no device allows.
    summary: dict[str, npt.NDArray[Any]]
    is_valid_on_device: Mask


def size_part(part: Rows, sizing: Sizing, folders: Sequence[str]) -> SizedPart:
    """Size one part of a source. Its names are relative to `folders`."""
    is_source_image = part.has_pixels(ASSUMED)
    values = assumed_values(sizing.assumptions, part, folders)
    assumed_descs = part.descs
    if sizing.assumptions:
        assumed_descs = with_assumed_values(part.descs, values, is_source_image, sizing.device)
    sized = SizedPart(
        stored=part,
        is_source_image=is_source_image,
        assumed_values=values,
        assumed_descs=assumed_descs,
        descs=assumed_descs,
        sizes=sizes_of(assumed_descs, sizing),
    )
    if sizing.max_size is not None:
        sized = _with_max_size(sized, sizing, sizing.max_size)
    if not sizing.assumptions:
        return sized
    assume_effect = AssumeEffect(
        stored_sizes=sizes_of(part.descs, sizing),
        is_matched=values.is_matched,
        is_still_larger=is_above(sized.descs, values.max_sizes),
    )
    return sized._replace(assume=assume_effect)


def _with_max_size(part: SizedPart, sizing: Sizing, max_size: int) -> SizedPart:
    """Size a part again under a cap. Validity is still that of the uncapped descriptors."""
    descs = capped_descs(part, np.arange(len(part.descs)), max_size, sizing.device)
    return part._replace(
        descs=descs,
        sizes=sizes_of(descs, sizing)._replace(is_valid=part.sizes.is_valid),
        max_size=MaxSizeEffect(part.sizes.heap_bytes, is_above(descs, max_size)),
    )


def capped_descs(
    part: SizedPart, rows: Integers, max_sizes: Integers | int, device: Device
) -> Records:
    """Return the assumed descriptors of some rows, as the option `max_size` leaves them."""
    is_source_image = part.is_source_image[rows]
    if is_source_image.any():
        # An image is resized before it is compressed, so start again from the stored one.
        stored_descs = part.stored.descs.take(rows)
        values = part.assumed_values.take(rows)
        descs = with_assumed_values(stored_descs, values, is_source_image, device, max_sizes)
    else:
        descs = part.assumed_descs.take(rows)
    return without_top_mips(descs, max_sizes, device)


def analyze_leniently(descs: Records, device: Device, fields: Iterable[str]) -> LenientAnalysis:
    """Call `analyze`, but size a row that is invalid on `device` on a device that allows it."""
    fields = list(fields)
    if "valid" not in fields:
        fields.append("valid")
    summary = analyze_columns(descs, fields=fields, device=device, on_invalid="zero")
    is_valid = summary["valid"].copy()
    if not is_valid.all():
        rows = np.flatnonzero(~is_valid)
        retried = analyze_columns(
            descs.take(rows), fields=fields, device=allowing_everything(device), on_invalid="zero"
        )
        for field, cells in retried.items():
            summary[field][rows] = cells
    return LenientAnalysis(summary, is_valid)


def sizes_of(descs: Records, sizing: Sizing) -> Sizes:
    """Size some descriptors on each GPU."""
    analyzed, is_valid = analyze_leniently(descs, sizing.device, _ANALYZED_FIELDS)

    heaps: dict[str, Integers] = {sizing.device.gpu: analyzed["allocation_bytes"]}
    min_heaps: dict[str, Integers] = {sizing.device.gpu: analyzed["min_allocation_bytes"]}
    heap_fields = ["allocation_bytes"]
    if sizing.measure == "min-heap":
        heap_fields.append("min_allocation_bytes")
    for device in sizing.devices[1:]:
        on_gpu = analyze_leniently(descs, device, heap_fields).summary
        heaps[device.gpu] = on_gpu["allocation_bytes"]
        if sizing.measure == "min-heap":
            min_heaps[device.gpu] = on_gpu["min_allocation_bytes"]

    has_budgeted_bytes = analyzed["valid"]
    if sizing.measure == "heap":
        budgeted = heaps
    elif sizing.measure == "min-heap":
        budgeted = min_heaps
    elif sizing.measure == "texels":
        budgeted = dict.fromkeys(sizing.gpus, analyzed["texel_bytes"])
    else:
        # A buffer that is too wide for one footprint is uploaded in pieces.
        is_buffer = descs["dimension"] == Dimension.BUFFER
        has_budgeted_bytes = analyzed["valid"] & (analyzed["has_footprint"] | is_buffer)
        uploads = np.where(is_buffer, analyzed["texel_bytes"], analyzed["copyable_bytes"])
        budgeted = dict.fromkeys(sizing.gpus, uploads)

    return Sizes(
        is_valid=is_valid,
        is_sized=analyzed["valid"],
        has_budgeted_bytes=has_budgeted_bytes,
        has_footprint=analyzed["has_footprint"],
        mip_levels=analyzed["resolved_mip_levels"],
        texel_bytes=analyzed["texel_bytes"],
        upload_bytes=analyzed["copyable_bytes"],
        heap_bytes=analyzed["allocation_bytes"],
        heap_is_estimate=~analyzed["allocation_is_exact"],
        min_alignment=analyzed["min_alignment"],
        min_heap_bytes=analyzed["min_allocation_bytes"],
        small_tile_count=analyzed["small_tile_count"],
        heap_bytes_by_gpu=heaps,
        budgeted_bytes_by_gpu=budgeted,
    )
