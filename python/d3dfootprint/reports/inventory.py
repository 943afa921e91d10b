"""Every resource with its bytes on each GPU, and the rules that resources break."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..analysis import analyze
from ..device import Device, allowing_everything
from ..dtypes import Records
from ..enums import Dimension, Rule
from ..files.catalog import Part
from ..files.textures import ASSUMED
from ..validation import explain, validate
from .assumptions import Assumptions, capped, exceeds
from .options import MEASURED_GPUS
from .sources import Source
from .tables import SHAPE, Columns, ColumnsBuilder, total
from .texts import Mask, equals
from .wording import Json

BYTES = ("texel_bytes", "upload_bytes", "heap_bytes")
MAX_NAMES_PER_RULE = 1000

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
}


@dataclasses.dataclass(frozen=True)
class Inventory:
    """The sizes of all the resources of one source."""

    source: Source
    devices: Sequence[Device]
    #: All that was read. A row that is not `is_sized` has 0 bytes.
    rows: Columns
    #: The `row` and `rule` of every error, and the descriptor that has it.
    faults: Records
    fault_descs: Records

    @property
    def gpus(self) -> list[str]:
        """The names of the GPUs. Tables are for the first."""
        return [device.gpu for device in self.devices]

    @functools.cached_property
    def counted(self) -> Columns:
        """The rows that could be sized."""
        is_sized = self.rows["is_sized"]
        return self.rows if is_sized.all() else self.rows.take(np.flatnonzero(is_sized))

    def counts(self) -> Json:
        """Return how many resources are counted, invalid, left out and unreadable."""
        return {
            "counted": total(self.rows["is_sized"]),
            "invalid": total(~self.rows["valid"]),
            "left_out": total(~self.rows["is_sized"]),
            "unreadable": self.source.tally.unreadable,
        }

    def other_counts(self) -> Json:
        """Return the JSON keys `excluded` and `source_images`."""
        tally, assumed = self.source.tally, self.counted_among("is_source_image")
        images = {"assumed": assumed, "skipped": tally.cooked_images}
        return {"excluded": tally.excluded, "source_images": images}

    def counted_among(self, mask_name: str) -> int:
        """Return how many of the counted rows are true in a column."""
        return total(self.rows[mask_name] & self.rows["is_sized"])

    def totals(self, prefix: str = "") -> Json:
        """Return the total bytes. The prefix `stored_` gives those before any what-if."""
        return {name: total(self.rows[prefix + name]) for name in BYTES} | {
            "heap_is_estimate": self.counted_among("heap_is_estimate") > 0,
            "heap_bytes_by_gpu": {
                gpu: total(self.rows[f"{prefix}heap {gpu}"]) for gpu in self.gpus
            },
        }

    def assumed(self) -> Json | None:
        """Return the JSON key `assume`: what the assumptions cover, and what they change."""
        if "is_assumed" not in self.rows.columns:
            return None
        before, after = (
            self.totals(prefix) | {"left_out": total(~self.rows[f"{prefix}is_sized"])}
            for prefix in ("stored_", "")
        )
        counts = {"resources": total(self.rows["is_assumed"])} | self.unshrunk("is_above_assumed")
        return counts | {"before": before, "after": after}

    def unshrunk(self, mask_name: str) -> Json:
        """Count the textures that are still above a size limit, and those of them with no mips."""
        had_no_mips = self.rows["had_no_mips"][self.rows[mask_name] & self.rows["is_sized"]]
        return {"still_larger": len(had_no_mips), "without_mips": total(had_no_mips)}

    def unmeasured(self) -> Json:
        """Return the JSON key `unmeasured`."""
        is_msaa = (self.rows["sample_count"] > 1) & self.rows["is_sized"]
        return unmeasured(self.devices, total(is_msaa))

    def broken_rules(self, is_wanted: Mask | None = None) -> list[Json]:
        """List the rules that are broken, the commonest first. `is_wanted` selects `faults`."""
        device, rules = self.devices[0], []
        is_wanted = np.ones(len(self.faults), np.bool_) if is_wanted is None else is_wanted
        for number in np.flatnonzero(np.bincount(self.faults["rule"][is_wanted])).tolist():
            found = np.flatnonzero(is_wanted & (self.faults["rule"] == number))
            rows, first = self.faults["row"][found], self.fault_descs[found[0]]
            position = validate(first, device=device)["rule"].tolist().index(number)
            rules.append(
                {
                    "rule": Rule(number).name.lower().replace("_", "-"),
                    "fix": explain(first, device=device)[position],
                    "resources": len(rows),
                    "left_out": total(~self.rows["is_sized"][rows]),
                    "names": self.rows["name"].take(rows[:MAX_NAMES_PER_RULE]).tolist(),
                }
            )
        return sorted(rules, key=lambda rule: (-rule["resources"], rule["rule"]))


def unmeasured(devices: Iterable[Device], msaa_count: int) -> Json:
    """Say which parts of the estimate no real driver has confirmed."""
    gpus = [device.gpu for device in devices if device.gpu not in MEASURED_GPUS]
    return {"gpus": gpus, "msaa_resources": msaa_count}


def take_inventory(
    source: Source,
    parts: Iterable[Part],
    devices: Sequence[Device],
    measure: str,
    assumptions: Assumptions,
    max_size: int | None = None,
    more_columns: Callable[[Part, Records, Json], Json] = lambda *_: {},
) -> Inventory:
    """Size every part on every device.

    `more_columns` is called with each part, and with its descriptors and sizes after the what-ifs.
    """
    device, table, faults, fault_descs = devices[0], ColumnsBuilder(), [], []
    for part in parts:
        descs, what_if = part.descs, {}
        if assumptions:
            descs, what_if["is_assumed"], limits = assumptions.apply(
                source, part.names, descs, device
            )
            stored = _size_columns(part.descs, devices, "heap")
            kept = [*BYTES, "is_sized", *(f"heap {each.gpu}" for each in devices)]
            what_if |= {f"stored_{name}": stored[name] for name in kept}
        judged, columns = descs, _size_columns(descs, devices, measure)
        is_valid = columns["valid"]
        if max_size is not None:
            descs = capped(descs, max_size, device)
            what_if |= {"uncapped_heap_bytes": columns["heap_bytes"]}
            what_if |= {"is_above_max_size": exceeds(descs, max_size)}
            columns = _size_columns(descs, devices, measure) | {"valid": is_valid}
        if assumptions:
            what_if["is_above_assumed"] = exceeds(descs, limits)
        if what_if:
            what_if["had_no_mips"] = (columns["mip_levels"] == 1) & (part.descs["mip_levels"] == 1)
        pixels = part.columns.get("pixels")
        for name, kind in {"is_transcoded": "transcoded", "is_source_image": ASSUMED}.items():
            columns[name] = np.zeros(len(descs), bool) if pixels is None else equals(pixels, kind)
        columns |= what_if | more_columns(part, descs, columns)
        del columns["min_heap_bytes"], columns["min_alignment"]  # only `more_columns` needs them

        invalid_rows = np.flatnonzero(~is_valid)
        findings = validate(judged[invalid_rows], device=device)
        errors = findings[findings["is_error"]]
        errors["row"] = invalid_rows[errors["row"]]
        fault_descs.append(judged[errors["row"]])
        errors["row"] += table.row_count
        faults.append(errors)
        table.add({"name": part.names} | {name: descs[name] for name in SHAPE} | columns)
    rows = table.finish()
    for name in BYTES:
        if rows[name].sum(dtype=float) >= 2**62:
            raise ValueError(f"{name} adds up to more than the limit of 2^62; check the widths")
    return Inventory(source, devices, rows, np.concatenate(faults), np.concatenate(fault_descs))


def sized(descs: Records, device: Device, fields: Iterable[str]) -> tuple[Records, Mask]:
    """Return the fields of `analyze`, and which rows are valid on `device`.

    An invalid row is sized on a device that allows it. If none does, its field `valid` is false.
    """
    fields = [*fields, "valid"]
    summary = analyze(descs, fields=fields, device=device, on_invalid="zero")
    is_valid = summary["valid"].copy()
    if not is_valid.all():
        lenient = allowing_everything(device)
        summary[~is_valid] = analyze(
            descs[~is_valid], fields=fields, device=lenient, on_invalid="zero"
        )
    return summary, is_valid


def _size_columns(descs: Records, devices: Sequence[Device], measure: str) -> Json:
    """For each GPU, `heap GPU` is the heap there and `measure GPU` is what limits apply to."""
    summary, is_valid = sized(descs, devices[0], _FIELD_OF.values())
    columns = {name: summary[field] for name, field in _FIELD_OF.items()}
    columns["heap_is_estimate"] = ~columns.pop("heap_is_exact")
    columns["valid"], columns["is_sized"] = is_valid, summary["valid"]
    columns["is_measured"], same_everywhere = columns["is_sized"], columns["texel_bytes"]
    if measure == "upload":  # a buffer too wide for one footprint is copied in pieces
        is_buffer = descs["dimension"] == Dimension.BUFFER
        columns["is_measured"] = columns["is_sized"] & (columns["has_footprint"] | is_buffer)
        same_everywhere = np.where(is_buffer, columns["texel_bytes"], columns["upload_bytes"])
    heap_fields = {name: field for name, field in _HEAP_FIELDS.items() if name in ("heap", measure)}
    heaps = {"heap": columns["heap_bytes"], "min-heap": columns["min_heap_bytes"]}
    for device in devices:
        if device is not devices[0]:
            summary = sized(descs, device, heap_fields.values())[0]
            heaps = {name: summary[field] for name, field in heap_fields.items()}
        columns[f"heap {device.gpu}"] = heaps["heap"]
        columns[f"measure {device.gpu}"] = heaps.get(measure, same_everywhere)
    return columns
