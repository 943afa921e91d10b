"""The bytes of each row of a part on each GPU, after the what-ifs."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..._inputs.api import contiguous
from ...analysis import analyze
from ...device import Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension
from ..files.found import Rows
from ..files.textures import ASSUMED
from ..words import BYTE_TITLES, Json
from .assumptions import Assumptions, capped, exceeds
from .sources import Mask, Source

_HEAP_FIELDS = {"heap": "allocation_bytes", "min-heap": "min_allocation_bytes"}
# Our columns, and the field of `analyze` that each comes from.
_FIELD_OF = {
    "mip_levels": "resolved_mip_levels",
    "texel_bytes": "texel_bytes",
    "upload_bytes": "copyable_bytes",
    "heap_bytes": "allocation_bytes",
    "min_heap_bytes": "min_allocation_bytes",
    "heap_is_exact": "allocation_is_exact",
    "has_footprint": "has_footprint",
    "min_alignment": "min_alignment",
    "small_tile_count": "small_tile_count",
    "is_sized": "valid",
}


class SizedPart(NamedTuple):
    """Some rows as they were read, and what we make of them."""

    rows: Rows
    #: The descriptors after the assumptions, whose validity is judged.
    assumed: Records
    #: The same after `max_size`, which are sized.
    descs: Records
    #: A row that is not `is_sized` has 0 bytes.
    columns: Json


@dataclasses.dataclass(frozen=True)
class Sizing:
    """The options that decide a resource's bytes."""

    devices: Sequence[Device]
    measure: str
    assumptions: Assumptions
    max_size: int | None = None

    def of(self, rows: Rows, source: Source) -> SizedPart:
        """Size some rows of a source."""
        device, assumed, what_if = self.devices[0], rows.descs, {}
        if self.assumptions:
            assumed, what_if["is_assumed"], limits = self.assumptions.apply(source, rows, device)
            stored = self._columns(rows.descs)
            kept = [*BYTE_TITLES, "is_sized", *(f"heap {each.gpu}" for each in self.devices)]
            what_if |= {f"stored_{name}": stored[name] for name in kept}
        descs, columns = assumed, self._columns(assumed)
        if self.max_size is not None:
            if rows.has_pixels(ASSUMED).any():
                descs = self.assumptions.apply(source, rows, device, self.max_size).descs
            descs = capped(descs, self.max_size, device)
            what_if["uncapped_heap_bytes"] = columns["heap_bytes"]
            what_if["is_above_max_size"] = exceeds(descs, self.max_size)
            columns = self._columns(descs) | {"valid": columns["valid"]}
        if self.assumptions:
            what_if["is_above_assumed"] = exceeds(descs, limits)
        if what_if:
            what_if["had_no_mips"] = (columns["mip_levels"] == 1) & (rows.descs["mip_levels"] == 1)
        for name, kind in {"is_transcoded": "transcoded", "is_source_image": ASSUMED}.items():
            columns[name] = rows.has_pixels(kind)
        return SizedPart(rows, assumed, descs, columns | what_if)

    def _columns(self, descs: Records) -> Json:
        """For each GPU, `heap GPU` is the heap there and `measure GPU` is what limits apply to."""
        summary, is_valid = sized(descs, self.devices[0], _FIELD_OF.values())
        cells = contiguous([summary[field] for field in _FIELD_OF.values()])
        columns = dict(zip(_FIELD_OF, cells, strict=True))
        columns["heap_is_estimate"], columns["valid"] = ~columns.pop("heap_is_exact"), is_valid
        columns["is_measured"], same_everywhere = columns["is_sized"], columns["texel_bytes"]
        if self.measure == "upload":  # a buffer too wide for one footprint is copied in pieces
            is_buffer = descs["dimension"] == Dimension.BUFFER
            columns["is_measured"] = columns["is_sized"] & (columns["has_footprint"] | is_buffer)
            same_everywhere = np.where(is_buffer, columns["texel_bytes"], columns["upload_bytes"])
        fields = {name: x for name, x in _HEAP_FIELDS.items() if name in ("heap", self.measure)}
        heaps = {"heap": columns["heap_bytes"], "min-heap": columns["min_heap_bytes"]}
        for device in self.devices:
            if device is not self.devices[0]:
                summary = sized(descs, device, fields.values())[0]
                heaps = {name: summary[field].copy() for name, field in fields.items()}
            columns[f"heap {device.gpu}"] = heaps["heap"]
            columns[f"measure {device.gpu}"] = heaps.get(self.measure, same_everywhere)
        return columns


def sized(descs: Records, device: Device, fields: Iterable[str]) -> tuple[Records, Mask]:
    """Return the fields of `analyze`, and which rows are valid on `device`.

    An invalid row is sized on a device that allows it. If none does, its field `valid` is false.
    """
    fields = list(dict.fromkeys([*fields, "valid"]))
    summary = analyze(descs, fields=fields, device=device, on_invalid="zero")
    is_valid = summary["valid"].copy()
    if not is_valid.all():
        lenient = allowing_everything(device)
        summary[~is_valid] = analyze(
            descs[~is_valid], fields=fields, device=lenient, on_invalid="zero"
        )
    return summary, is_valid
