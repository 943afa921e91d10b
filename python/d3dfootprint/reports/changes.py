"""What differs between two inventories, in the documented form of `diff --json`."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..files.arrow_columns import text_array
from .inventory import Inventory, composed
from .memory import BYTES, JSON_VERSION, total
from .wording import Json


def compare(old: Inventory, new: Inventory, unreadable_names: list[str]) -> Json:
    """Resources match by name, and repeated names add up.

    One that is still there but can no longer be sized has not been removed, and saves nothing.
    """
    joined = _by_name(old, "old").join(
        _by_name(new, "new"), "name", join_type="full outer", use_threads=False
    )
    unsized_names = pa.chunked_array([*new.left_out_names.chunks, text_array(unreadable_names)])
    is_unsized = pc.and_(
        joined["new_heap_bytes"].is_null(), pc.is_in(joined["name"], _keys(unsized_names))
    )
    unsized, joined = joined.filter(is_unsized), joined.filter(pc.invert(is_unsized))
    before, after = joined["old_heap_bytes"], joined["new_heap_bytes"]
    growth = pc.subtract(after.fill_null(0), before.fill_null(0))
    table = joined.append_column("growth_bytes", growth).append_column("size", pc.abs(growth))
    table = table.filter(pc.field("size") > 0).sort_by(
        [("size", "descending"), ("name", "ascending")]
    )
    was, now = pc.field("old_heap_bytes"), pc.field("new_heap_bytes")
    kinds = {
        "added": was.is_null(),
        "removed": now.is_null(),
        "grew": now > was,
        "shrank": now < was,
    }
    return {
        "version": JSON_VERSION,
        "old": _totals(old),
        "new": _totals(new),
        "growth_bytes": total(growth),
        "unsized": unsized.select(["name", "old_heap_bytes"]).sort_by("name").to_pylist(),
        **{
            kind: table.filter(test).drop_columns("size").to_pylist()
            for kind, test in kinds.items()
        },
    }


def _keys(names: Any) -> Any:
    return pc.replace_substring(composed(names), "\\", "/")


def _by_name(inventory: Inventory, side: str) -> Any:
    names = _keys(inventory.resources["name"])
    table = pa.table({"name": names, "bytes": inventory.resources["heap_bytes"]})
    summed = table.group_by("name", use_threads=False).aggregate([("bytes", "sum")])
    return summed.rename_columns({"bytes_sum": f"{side}_heap_bytes"})


def _totals(inventory: Inventory) -> Json:
    resources = inventory.resources
    return {
        "counted": len(resources),
        "invalid": inventory.invalid,
        "left_out": inventory.left_out,
        **{name: total(resources[name]) for name in BYTES},
        "heap_is_estimate": total(resources["heap_is_estimate"]) > 0,
    }
