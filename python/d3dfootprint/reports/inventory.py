"""Every resource with its bytes, and the rules that are broken."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

import d3dfootprint as fp

from .. import _core
from .._columns.descs import ENUM_FIELDS
from ..device import allowing_everything
from ..dtypes import Records
from ..files.arrow_columns import as_text, conform
from ..files.catalog import Part
from ..files.textures import ASSUMED

MAX_NAMES_PER_RULE = 1000
#: A texture just misses 4KB alignment if it covers at most half as many tiles again as are allowed.
NEAR_MISS_TILES = range(_core.MAX_SMALL_TILES + 1, _core.MAX_SMALL_TILES * 3 // 2 + 1)


@dataclasses.dataclass
class BrokenRule:
    rule: str
    #: The first resource's finding, with the way out.
    fix: str
    resources: int = 0
    left_out: int = 0
    names: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(frozen=True)
class Inventory:
    #: An Arrow table of the resources that count.
    resources: Any
    #: The columns to group by, as text, with the same rows.
    groups: dict[str, Any]
    broken_rules: list[BrokenRule]
    invalid: int
    #: Invalid on every device, and so of no known size.
    left_out_names: Any

    @property
    def left_out(self) -> int:
        return len(self.left_out_names)


def take_inventory(
    parts: Iterable[Part], device: fp.Device, max_size: int | None = None, by: Iterable[str] = ()
) -> Inventory:
    """`by` names a part's columns, or fields of a descriptor or summary."""
    tables, groups = [], {name: list[Any]() for name in by}
    broken: dict[int, BrokenRule] = {}
    invalid, left_out = 0, []
    for part in parts:
        descs, summary, is_valid = measure(part.descs, device, max_size)
        counts = summary["valid"]
        uncapped = summary if max_size is None else measure(part.descs, device, None)[1]
        pixels = conform(part.columns, {"pixels": pa.string()}, len(descs))["pixels"]
        table = _to_table(part.names, descs, summary, uncapped, is_valid)
        for kind in ("transcoded", ASSUMED):
            table = table.append_column(f"is_{kind}", pc.equal(pixels, kind).fill_null(False))
        tables.append(table.filter(counts))
        for name, chunks in groups.items():
            chunks.append(_group_keys(name, part, descs, summary).filter(counts))
        if not is_valid.all():
            _add_broken_rules(broken, part, counts, device)
        invalid += int(np.count_nonzero(~is_valid))
        left_out.append(part.names.filter(~counts))
    resources = pa.concat_tables(tables)
    for name in ("heap_bytes", "upload_bytes", "texel_bytes"):
        if resources[name].to_numpy().sum(dtype=np.float64) >= 2**62:
            raise ValueError(f"{name} adds up to more than the limit of 2^62; check the widths")
    return Inventory(
        resources,
        {name: pa.chunked_array(chunks, pa.string()) for name, chunks in groups.items()},
        sorted(broken.values(), key=lambda rule: (-rule.resources, rule.rule)),
        invalid,
        pa.chunked_array(left_out, pa.string()),
    )


def measure(
    descs: Records, device: fp.Device, max_size: int | None
) -> tuple[Records, Records, npt.NDArray[np.bool_]]:
    """The capped descriptors, their summaries, and which are valid on `device`.

    One that is not is measured on a device that allows it, if there is any.
    """

    def on(target: fp.Device, rows: Records) -> tuple[Records, Records]:
        if max_size is not None:
            rows = fp.drop_mips(rows, max_size=max_size, device=target, on_invalid="zero")
        return rows, fp.analyze(rows, device=target, on_invalid="zero")

    capped, summary = on(device, descs)
    is_valid = summary["valid"].copy()
    if not is_valid.all():
        capped = capped.copy()
        capped[~is_valid], summary[~is_valid] = on(allowing_everything(device), descs[~is_valid])
    return capped, summary, is_valid


def _to_table(
    names: Any, descs: Records, summary: Records, uncapped: Records, is_valid: npt.NDArray[np.bool_]
) -> Any:
    tiles = summary["small_tile_count"]
    saved_bytes = summary["allocation_bytes"] - summary["min_allocation_bytes"]
    columns = {"name": names, "format": name_column(fp.Format, descs["format"])}
    columns |= {
        name: descs[name] for name in ("dimension", "width", "height", "depth_or_array_size")
    }
    columns |= {
        "mip_levels": summary["resolved_mip_levels"],
        "valid": is_valid,
        "texel_bytes": summary["texel_bytes"],
        "upload_bytes": summary["copyable_bytes"],
        "heap_bytes": summary["allocation_bytes"],
        "heap_is_estimate": ~summary["allocation_is_exact"],
        "has_footprint": summary["has_footprint"],
        "uncapped_heap_bytes": uncapped["allocation_bytes"],
        "saved_at_4kb_bytes": np.where(summary["min_alignment"] == 4096, saved_bytes, 0),
        "saved_msaa_bytes": np.where(descs["sample_count"] > 1, saved_bytes, 0),
        "small_tile_count": tiles,
        "is_near_miss": _core.may_be_small(np.ascontiguousarray(descs))
        & np.isin(tiles, NEAR_MISS_TILES),
    }
    return pa.table(columns)


def name_column(names: Any, values: npt.NDArray[Any]) -> Any:
    """An enum's numbers as a dictionary-encoded Arrow column of their names."""
    encoded = pa.array(values).dictionary_encode()
    texts = names.names(encoded.dictionary.to_numpy()).tolist()
    return pa.DictionaryArray.from_arrays(encoded.indices, pa.array(texts, pa.string()))


def _group_keys(name: str, part: Part, descs: Records, summary: Records) -> Any:
    if name in ENUM_FIELDS:
        return as_text(name_column(ENUM_FIELDS[name], descs[name]))
    for records in (descs, summary):
        if name in (records.dtype.names or ()) and name not in part.columns:
            return as_text(pa.array(records[name]))
    return conform(part.columns, {name: pa.string()}, len(descs))[name].fill_null("")


def _add_broken_rules(
    broken: dict[int, BrokenRule], part: Part, counts: npt.NDArray[np.bool_], device: fp.Device
) -> None:
    findings = fp.validate(part.descs, device=device)
    for number in np.unique(findings["rule"][findings["is_error"]]).tolist():
        rows = findings["row"][findings["rule"] == number]
        if number not in broken:
            position = findings["rule"][findings["row"] == rows[0]].tolist().index(number)
            fix = with_options(fp.explain(part.descs[rows[0]], device=device)[position])
            broken[number] = BrokenRule(fp.Rule(number).name.lower().replace("_", "-"), fix)
        rule = broken[number]
        rule.resources += len(rows)
        rule.left_out += int(np.count_nonzero(~counts[rows]))
        rule.names += part.names.take(rows[: MAX_NAMES_PER_RULE - len(rule.names)]).to_pylist()


def with_options(sentence: str) -> str:
    """Adds the command line's option to a way out that names a field of Device."""
    fields = "|".join(field.name for field in dataclasses.fields(fp.Device))
    return re.sub(
        rf"\b(?:set|raise) ({fields})\b",
        lambda found: f"{found[0]} (--{found[1].replace('_', '-')})",
        sentence,
    )


def composed(texts: Any) -> Any:
    """Accents as one character, so that names from macOS match those from elsewhere."""
    if pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        return texts
    return pa.array([unicodedata.normalize("NFC", text) for text in texts.to_pylist()], pa.string())
