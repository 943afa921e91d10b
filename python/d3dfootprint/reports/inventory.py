"""Every resource with its bytes on each GPU, and the rules that are broken."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._columns.descs import ENUM_FIELDS
from .._columns.tables import simplify
from ..analysis import analyze
from ..arrow import name_column
from ..device import Device, allowing_everything
from ..dtypes import RESOURCE_DESC1, SUMMARY, Records, field_names
from ..enums import Dimension, Rule
from ..files.arrow_columns import as_text, conform
from ..files.catalog import Part
from ..files.textures import ASSUMED
from ..validation import explain, validate
from .assumptions import Assumptions, Mask, capped, exceeds
from .options import MEASURED_GPUS
from .sources import Source
from .tables import SHAPE, total
from .wording import Json

BYTES = ("texel_bytes", "upload_bytes", "heap_bytes")
MAX_NAMES_PER_RULE = 1000

_HEAP_FIELDS = {"heap": "allocation_bytes", "min-heap": "min_allocation_bytes"}
_FIELDS = [*_HEAP_FIELDS.values(), "texel_bytes", "copyable_bytes", "resolved_mip_levels"]
_FIELDS += ["min_alignment", "small_tile_count", "allocation_is_exact", "has_footprint"]


@dataclasses.dataclass(frozen=True)
class Inventory:
    source: Source
    devices: Sequence[Device]
    measure: str
    #: An Arrow table of all that was read. What is not `is_sized` has 0 bytes.
    rows: Any
    #: The `row` and `rule` of every error, and its descriptor.
    faults: Records
    fault_descs: Records

    @property
    def gpus(self) -> list[str]:
        return [device.gpu for device in self.devices]

    @functools.cached_property
    def counted(self) -> Any:
        is_sized = self.rows["is_sized"]
        return self.rows if total(is_sized) == len(is_sized) else self.rows.filter(is_sized)

    def counts(self) -> Json:
        return {
            "counted": len(self.counted),
            "invalid": len(self.rows) - total(self.rows["valid"]),
            "left_out": len(self.rows) - len(self.counted),
            "unreadable": self.source.tally.unreadable,
        }

    def other_counts(self) -> Json:
        tally, assumed = self.source.tally, total(self.counted["is_source_image"])
        images = {"assumed": assumed, "skipped": tally.cooked_images}
        return {"excluded": tally.excluded, "source_images": images}

    def totals(self, prefix: str = "") -> Json:
        """With the prefix `stored_`, they are those before any what-if."""
        return {name: total(self.rows[prefix + name]) for name in BYTES} | {
            "heap_is_estimate": total(self.counted["heap_is_estimate"]) > 0,
            "heap_bytes_by_gpu": {
                gpu: total(self.rows[f"{prefix}heap {gpu}"]) for gpu in self.gpus
            },
        }

    def assumed(self) -> Json | None:
        if "is_assumed" not in self.rows.column_names:
            return None
        before = self.totals("stored_") | {
            "left_out": len(self.rows) - total(self.rows["stored_is_sized"])
        }
        after = self.totals() | {"left_out": len(self.rows) - len(self.counted)}
        counts = {"resources": total(self.rows["is_assumed"])} | self.unshrunk("is_above_assumed")
        return counts | {"before": before, "after": after}

    def unshrunk(self, column: str) -> Json:
        had_none = self.counted["had_no_mips"].filter(self.counted[column])
        return {"still_larger": len(had_none), "without_mips": total(had_none)}

    def unmeasured(self) -> Json:
        return unmeasured(self.devices, total(pc.greater(self.counted["sample_count"], 1)))

    def broken_rules(self, is_wanted: Mask | None = None) -> list[Json]:
        """`is_wanted` chooses among `faults`."""
        device, rules = self.devices[0], []
        is_wanted = np.ones(len(self.faults), np.bool_) if is_wanted is None else is_wanted
        for number in np.unique(self.faults["rule"][is_wanted]).tolist():
            found = np.flatnonzero(is_wanted & (self.faults["rule"] == number))
            rows, first = self.faults["row"][found], self.fault_descs[found[0]]
            position = validate(first, device=device)["rule"].tolist().index(number)
            rules.append(
                {
                    "rule": Rule(number).name.lower().replace("_", "-"),
                    "fix": explain(first, device=device)[position],
                    "resources": len(rows),
                    "left_out": len(rows) - total(self.rows["is_sized"].take(rows)),
                    "names": self.rows["name"].take(rows[:MAX_NAMES_PER_RULE]).to_pylist(),
                }
            )
        return sorted(rules, key=lambda rule: (-rule["resources"], rule["rule"]))


def unmeasured(devices: Iterable[Device], msaa_count: int) -> Json:
    """The parts of the estimate that no real driver has confirmed."""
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
    """`more_columns` gets each part, with its descriptors and columns after the what-ifs."""
    device, tables, faults, fault_descs, first_row = devices[0], [], [], [], 0
    for part in parts:
        descs, what_if = part.descs, {}
        if assumptions:
            descs, what_if["is_assumed"], limits = assumptions.apply(
                source, part.names, descs, device
            )
            stored = size_columns(part.descs, devices, "heap")
            kept = [*BYTES, "is_sized", *(f"heap {each.gpu}" for each in devices)]
            what_if |= {f"stored_{name}": stored[name] for name in kept}
        judged, columns = descs, size_columns(descs, devices, measure)
        is_valid = columns["valid"]
        if max_size is not None:
            descs = capped(descs, max_size, device)
            what_if |= {"uncapped_heap_bytes": columns["heap_bytes"]}
            what_if |= {"is_above_max_size": exceeds(descs, max_size)}
            columns = size_columns(descs, devices, measure) | {"valid": is_valid}
        if assumptions:
            what_if["is_above_assumed"] = exceeds(descs, limits)
        if what_if:
            what_if["had_no_mips"] = (columns["mip_levels"] == 1) & (part.descs["mip_levels"] == 1)
        pixels = conform(part.columns, {"pixels": pa.string()}, len(descs))["pixels"]
        for name, kind in {"is_transcoded": "transcoded", "is_source_image": ASSUMED}.items():
            columns[name] = pc.equal(pixels, kind).fill_null(False)
        columns |= what_if | more_columns(part, descs, columns)
        tables.append(
            pa.table({"name": part.names} | {name: descs[name] for name in SHAPE} | columns)
        )

        invalid_rows = np.flatnonzero(~is_valid)
        findings = validate(judged[invalid_rows], device=device)
        errors = findings[findings["is_error"]]
        errors["row"] = invalid_rows[errors["row"]]
        fault_descs.append(judged[errors["row"]])
        errors["row"] += first_row
        faults.append(errors)
        first_row += len(descs)
    rows = pa.concat_tables(tables)
    for name in BYTES:
        if pc.sum(rows[name].cast(pa.float64(), safe=False), min_count=0).as_py() >= 2**62:
            raise ValueError(f"{name} adds up to more than the limit of 2^62; check the widths")
    return Inventory(
        source, devices, measure, rows, np.concatenate(faults), np.concatenate(fault_descs)
    )


def sized(descs: Records, device: Device, fields: Sequence[str]) -> tuple[Records, Mask]:
    """Results, and which rows are valid. Another is sized on a device that allows it, if any."""
    fields = [*fields, "valid"]
    summary = analyze(descs, fields=fields, device=device, on_invalid="zero")
    is_valid = summary["valid"].copy()
    if not is_valid.all():
        lenient = allowing_everything(device)
        summary[~is_valid] = analyze(
            descs[~is_valid], fields=fields, device=lenient, on_invalid="zero"
        )
    return summary, is_valid


def size_columns(descs: Records, devices: Sequence[Device], measure: str) -> Json:
    """`heap GPU` is the heap on each GPU, and `measure GPU` what limits are held against there."""
    summary, is_valid = sized(descs, devices[0], _FIELDS)
    columns = {
        "valid": is_valid,
        "is_sized": summary["valid"],
        "mip_levels": summary["resolved_mip_levels"],
        "texel_bytes": summary["texel_bytes"],
        "upload_bytes": summary["copyable_bytes"],
        "heap_bytes": summary["allocation_bytes"],
        "min_heap_bytes": summary["min_allocation_bytes"],
        "heap_is_estimate": ~summary["allocation_is_exact"],
    } | {name: summary[name] for name in ("has_footprint", "min_alignment", "small_tile_count")}
    columns = {name: np.ascontiguousarray(cells) for name, cells in columns.items()}
    columns["is_measured"], same_everywhere = columns["is_sized"], columns["texel_bytes"]
    if measure == "upload":  # a buffer too wide for one footprint is copied in pieces
        is_buffer = descs["dimension"] == Dimension.BUFFER
        columns["is_measured"] = columns["is_sized"] & (columns["has_footprint"] | is_buffer)
        same_everywhere = np.where(is_buffer, columns["texel_bytes"], columns["upload_bytes"])
    heap_fields = {name: field for name, field in _HEAP_FIELDS.items() if name in ("heap", measure)}
    for device in devices:
        found = (
            summary if device is devices[0] else sized(descs, device, [*heap_fields.values()])[0]
        )
        heaps = {name: np.ascontiguousarray(found[field]) for name, field in heap_fields.items()}
        columns[f"heap {device.gpu}"] = heaps["heap"]
        columns[f"measure {device.gpu}"] = heaps.get(measure, same_everywhere)
    return columns


def column_named(given: str, source: Source) -> str:
    """The column, descriptor field or result that the `by` option means."""
    names = [*source.column_types, *field_names(RESOURCE_DESC1), *field_names(SUMMARY), "folder"]
    matches = [name for name in names if simplify(name) == simplify(given)]
    if not matches:
        raise ValueError(
            f"cannot total by {given}: there is no such column; there are {', '.join(names)}"
        )
    return given if given in matches else matches[0]


def group_texts(name: str, part: Part, descs: Records, device: Device) -> Any:
    if name in ENUM_FIELDS:
        return as_text(name_column(ENUM_FIELDS[name], descs[name]))
    if name not in part.columns and name in field_names(RESOURCE_DESC1):
        return as_text(pa.array(descs[name]))
    if name not in part.columns and name in field_names(SUMMARY):
        return as_text(pa.array(sized(descs, device, [] if name == "valid" else [name])[0][name]))
    return conform(part.columns, {name: pa.string()}, len(descs))[name].fill_null("")
