"""One Arrow table of every resource with its bytes, and another of the rules that they break."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import contiguous
from ...device import Device
from ...dtypes import RESOURCE_DESC1
from ...enums import Rule
from ...validation import explain, validate
from ..arrow_columns import total
from ..described import SHAPE
from ..files.found import OTHER_NAMES
from ..words import BYTE_TITLES, MEASURED_GPUS, Json
from .sizing import SizedPart
from .sources import Source

MAX_NAMES_PER_RULE = 1000
# These are needed only while a part is in hand.
_NOT_KEPT = ("min_heap_bytes", "min_alignment")
# These hold the fields of any row that can be sized, and the others' fields are never shown.
_NARROW_TYPES = {"dimension": np.uint8, "format": np.uint8, "sample_count": np.uint8}


class Inventory:
    """All the resources of one source. Tables are for the first of `gpus`."""

    def __init__(self, source: Source, devices: Sequence[Device], parts: Iterable[SizedPart]):
        self.source, self.devices = source, devices
        self.gpus: list[str] = [each.gpu for each in devices]
        batches, faults, row_count = [], [], 0
        rough_totals = np.zeros(len(BYTE_TITLES))
        for part in parts:
            batches.append(_batch_of(part))
            faults.append(_faults_of(part, devices[0], row_count))
            row_count += len(part.descs)
            rough_totals += [part.columns[name].sum(dtype=float) for name in BYTE_TITLES]
        for name, rough_bytes in zip(BYTE_TITLES, rough_totals, strict=True):
            if rough_bytes >= 2**62:
                raise ValueError(f"{name} adds up to more than the limit of 2^62; check the widths")
        #: A row that is not `is_sized` has 0 bytes.
        self.rows = pa.concat_tables(batches, promote_options="default")
        #: Each error's `rule`, and the `row`, `name`, `is_sized` and `desc` of its resource.
        self.faults = pa.Table.from_batches(faults)

    def counts(self) -> Json:
        """Return how many resources are counted, invalid, left out and unreadable."""
        return {
            "counted": total(self.rows["is_sized"]),
            "invalid": self.count_without("valid"),
            "left_out": self.count_without("is_sized"),
            "unreadable": self.source.tally.unreadable,
        }

    def other_counts(self) -> Json:
        """Return the JSON keys `excluded` and `source_images`."""
        skipped, assumed = self.source.tally.skipped, self.counted_among("is_source_image")
        images = {"assumed": assumed, "skipped": skipped["cooked"]}
        return {"excluded": skipped["excluded"], "source_images": images}

    def count_without(self, mask_name: str) -> int:
        """Return how many rows are false in a column."""
        return len(self.rows) - total(self.rows[mask_name])

    def counted_among(self, mask: Any) -> int:
        """Return how many of the counted rows are true in a mask, or in the column of that name."""
        mask = self.rows[mask] if isinstance(mask, str) else mask
        return total(pc.and_(mask, self.rows["is_sized"]))

    def totals(self, prefix: str = "") -> Json:
        """Return the total bytes. The prefix `stored_` gives those before any what-if."""
        by_gpu = {gpu: total(self.rows[f"{prefix}heap {gpu}"]) for gpu in self.gpus}
        return {name: total(self.rows[prefix + name]) for name in BYTE_TITLES} | {
            "heap_is_estimate": self.counted_among("heap_is_estimate") > 0,
            "heap_bytes_by_gpu": by_gpu,
        }

    def assumed(self) -> Json | None:
        """Return the JSON key `assume`: what the assumptions cover, and what they change."""
        if "is_assumed" not in self.rows.column_names:
            return None
        before, after = (
            self.totals(prefix) | {"left_out": self.count_without(f"{prefix}is_sized")}
            for prefix in ("stored_", "")
        )
        counts = {"resources": total(self.rows["is_assumed"])} | self.unshrunk("is_above_assumed")
        return counts | {"before": before, "after": after}

    def unshrunk(self, mask_name: str) -> Json:
        """Count the textures that are still above a size limit, and those of them with no mips."""
        flat_count = self.counted_among(pc.and_(self.rows[mask_name], self.rows["had_no_mips"]))
        return {"still_larger": self.counted_among(mask_name), "without_mips": flat_count}

    def unmeasured(self) -> Json:
        """Return the JSON key `unmeasured`."""
        return unmeasured(self.gpus, self.counted_among(pc.greater(self.rows["sample_count"], 1)))

    def broken_rules(self, faults: Any) -> list[Json]:
        """List the rules that some of `self.faults` break, the commonest first."""
        device, rules = self.devices[0], []
        for number in pc.unique(faults["rule"]).to_pylist():
            found = faults.filter(pc.equal(faults["rule"], number))
            first = np.frombuffer(found["desc"][0].as_py(), RESOURCE_DESC1)[0]
            position = validate(first, device=device)["rule"].tolist().index(number)
            rules.append(
                {
                    "rule": Rule(number).name.lower().replace("_", "-"),
                    "fix": explain(first, device=device)[position],
                    "resources": len(found),
                    "left_out": len(found) - total(found["is_sized"]),
                    "names": found["name"][:MAX_NAMES_PER_RULE].to_pylist(),
                }
            )
        return sorted(rules, key=lambda rule: (-rule["resources"], rule["rule"]))


def unmeasured(gpus: Iterable[str], msaa_count: int) -> Json:
    """Say which parts of the estimate no real driver has confirmed."""
    return {"gpus": [gpu for gpu in gpus if gpu not in MEASURED_GPUS], "msaa_resources": msaa_count}


def _batch_of(part: SizedPart) -> Any:
    """Arrow does not copy the numbers, so two names for one array take the memory of one."""
    shape = dict(zip(SHAPE, contiguous([part.descs[name] for name in SHAPE]), strict=True))
    shape |= {name: shape[name].astype(kind) for name, kind in _NARROW_TYPES.items()}
    sizes = {name: cells for name, cells in part.columns.items() if name not in _NOT_KEPT}
    links = part.rows.other_names
    return pa.table({"name": part.rows.names, OTHER_NAMES: links} | shape | sizes)


def _faults_of(part: SizedPart, device: Device, first_row: int) -> Any:
    invalid_rows = np.flatnonzero(~part.columns["valid"])
    findings = validate(part.assumed[invalid_rows], device=device)
    errors = findings[findings["is_error"]]
    rows = invalid_rows[errors["row"]]
    descs = pa.py_buffer(part.assumed[rows].tobytes())
    return pa.record_batch(
        {
            "rule": errors["rule"],
            "row": rows + first_row,
            "name": part.rows.names.take(rows),
            "is_sized": part.columns["is_sized"][rows],
            "desc": pa.Array.from_buffers(
                pa.binary(RESOURCE_DESC1.itemsize), len(rows), [None, descs]
            ),
        }
    )
