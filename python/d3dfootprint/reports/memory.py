"""Where the memory goes, in the documented form of `report --json`."""

import dataclasses
from collections.abc import Collection
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

import d3dfootprint as fp

from ..files.catalog import Tally
from .inventory import Inventory, composed
from .verdict import FAILURES, is_exceeded, verdict
from .wording import Json

#: Rises when a key is removed or changes its meaning.
JSON_VERSION = 1

BYTES = ("texel_bytes", "upload_bytes", "heap_bytes")


@dataclasses.dataclass(frozen=True)
class Questions:
    budget_bytes: int | None = None
    max_size: int | None = None
    folder_depth: int | None = None
    top: int = 10
    fail_on: Collection[str] = FAILURES


def memory_report(inventory: Inventory, tally: Tally, device: fp.Device, asked: Questions) -> Json:
    resources = inventory.resources
    totals = {name: total(resources[name]) for name in BYTES}
    keys = {
        "folder": folders_of(resources["name"], asked.folder_depth),
        "format": resources["format"].cast(pa.string()),
    }
    # A table's own column of that name must not replace the folders.
    keys |= {
        f"{name} column" if name == "folder" else name: each
        for name, each in inventory.groups.items()
    }
    counts = counts_of(inventory, tally) | {
        "transcoded": total(resources["is_transcoded"]),
        "without_footprint": len(resources) - total(resources["has_footprint"]),
    }
    budget = None
    if asked.budget_bytes is not None:
        exceeded = is_exceeded(totals["heap_bytes"], asked.budget_bytes, counts)
        budget = {"budget_bytes": asked.budget_bytes, "exceeded": exceeded}
    return {
        "version": JSON_VERSION,
        **verdict(counts, budget, asked.fail_on),
        "device": dataclasses.asdict(device),
        "resources": counts,
        **other_counts_of(inventory, tally),
        "totals": totals | {"heap_is_estimate": total(resources["heap_is_estimate"]) > 0},
        "budget": budget,
        "max_size": _what_if(resources, asked.max_size),
        "by": {name: _groups(resources, key) for name, key in keys.items()},
        "largest": _listed(resources, "heap_bytes", asked.top),
        "waste": _waste(resources, asked.top),
        "invalid": [dataclasses.asdict(rule) for rule in inventory.broken_rules],
        "problems": [dict(vars(problem)) for problem in tally.problems],
    }


def counts_of(inventory: Inventory, tally: Tally) -> Json:
    return {
        "counted": len(inventory.resources),
        "invalid": inventory.invalid,
        "left_out": inventory.left_out,
        "unreadable": tally.unreadable,
    }


def other_counts_of(inventory: Inventory, tally: Tally) -> Json:
    assumed = total(inventory.resources["is_assumed"])
    return {
        "excluded": tally.excluded,
        "source_images": {"assumed": assumed, "skipped": tally.cooked_images},
    }


def total(column: Any) -> int:
    return int(pc.sum(column, min_count=0).as_py())


def folders_of(names: Any, depth: int | None) -> Any:
    """Each name's folder, cut to `depth` levels. It is `.` for a name in none."""
    folders = pc.replace_substring_regex(pc.replace_substring(names, "\\", "/"), "/?[^/]*$", "")
    if depth is not None:
        pattern = f"(?s)^(/?(?:[^/]*/){{{depth - 1}}}[^/]*).*$"
        folders = pc.replace_substring_regex(folders, pattern, r"\1")
    return pc.if_else(pc.equal(folders, ""), ".", folders)


def _what_if(resources: Any, max_size: int | None) -> Json | None:
    if max_size is None:
        return None
    dimension = resources["dimension"].to_numpy()
    is_deep = (dimension == fp.Dimension.TEXTURE3D) & (
        resources["depth_or_array_size"].to_numpy() > max_size
    )
    is_wide = (resources["width"].to_numpy() > max_size) | (
        resources["height"].to_numpy() > max_size
    )
    return {
        "max_size": max_size,
        "uncapped_heap_bytes": total(resources["uncapped_heap_bytes"]),
        "still_larger": int(((dimension != fp.Dimension.BUFFER) & (is_wide | is_deep)).sum()),
    }


def _groups(resources: Any, keys: Any) -> list[Json]:
    summed = (*BYTES, "saved_at_4kb_bytes")
    table = resources.select(summed).append_column("key", composed(keys))
    grouped = table.group_by("key", use_threads=False).aggregate(
        [([], "count_all"), *((name, "sum") for name in summed)]
    )
    grouped = grouped.select(["key", "count_all", *(f"{name}_sum" for name in summed)])
    named = grouped.rename_columns(["key", "resources", *summed])
    return list(named.sort_by([("heap_bytes", "descending"), ("key", "ascending")]).to_pylist())


def size_text(resource: Json) -> str:
    """Such as 1024x1024, 64x64x64 for a volume, or 512x512[6] for an array."""
    dimension, third = resource["dimension"], resource["depth_or_array_size"]
    text = str(resource["width"])
    if dimension >= fp.Dimension.TEXTURE2D:
        text += f"x{resource['height']}"
    if dimension == fp.Dimension.TEXTURE3D:
        return f"{text}x{third}"
    return text if third == 1 else f"{text}[{third}]"


def largest_first(resources: Any, column: str, count: int) -> Any:
    if not len(resources):
        return resources
    order = [(column, "descending"), ("name", "ascending")]
    return resources.take(pc.select_k_unstable(resources, min(count, len(resources)), order))


def _listed(resources: Any, column: str, count: int) -> list[Json]:
    shown = (
        "format",
        "mip_levels",
        *BYTES,
        "heap_is_estimate",
        "saved_at_4kb_bytes",
        "small_tile_count",
    )
    return [
        {"name": row["name"], "size": size_text(row)} | {key: row[key] for key in shown}
        for row in largest_first(resources, column, count).to_pylist()
    ]


def _waste(resources: Any, top: int) -> Json:
    savers = resources.filter(pc.field("saved_at_4kb_bytes") > 0)
    misses = resources.filter(pc.field("is_near_miss"))
    misses = misses.append_column("closeness", pc.negate(misses["small_tile_count"]))
    return {
        "saved_at_4kb_bytes": total(savers["saved_at_4kb_bytes"]),
        "textures": len(savers),
        "largest": _listed(savers, "saved_at_4kb_bytes", top),
        "near_misses": len(misses),
        "nearest": _listed(misses, "closeness", top),
        "saved_msaa_bytes": total(resources["saved_msaa_bytes"]),
    }
