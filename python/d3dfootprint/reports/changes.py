"""What differs between two inventories, in the documented form of `diff --json`."""

from collections.abc import Collection
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..files.arrow_columns import text_array
from ..files.catalog import Tally
from .inventory import Inventory, composed
from .memory import BYTES, JSON_VERSION, counts_of, other_counts_of, total
from .verdict import FAILURES, Growth, is_exceeded, verdict
from .wording import Json


class Side(NamedTuple):
    inventory: Inventory
    tally: Tally


def compare(
    old: Side, new: Side, max_growth: Growth | None = None, fail_on: Collection[str] = FAILURES
) -> Json:
    """Resources match by name, and repeated names add up. Only the faults of `new` fail it.

    What `old` left out can only make the growth look larger, so a pass is still sound.
    """
    joined = _by_name(old.inventory, "old").join(
        _by_name(new.inventory, "new"), "name", join_type="full outer", use_threads=False
    )
    is_unsized = _is_unsized(joined, new)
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
    totals = {"old": _totals(old), "new": _totals(new)}
    limit = None
    if max_growth is not None:
        allowed_bytes = max_growth.allowed_bytes(totals["old"]["heap_bytes"])
        exceeded = is_exceeded(total(growth), allowed_bytes, totals["new"])
        limit = {"allowed_bytes": allowed_bytes, "exceeded": exceeded}
    return {
        "version": JSON_VERSION,
        **verdict(totals["new"], limit, fail_on),
        **totals,
        "limit": limit,
        "growth_bytes": total(growth),
        "unsized": unsized.select(["name", "old_heap_bytes"]).sort_by("name").to_pylist(),
        **{
            kind: table.filter(test).drop_columns("size").to_pylist()
            for kind, test in kinds.items()
        },
    }


def _is_unsized(joined: Any, new: Side) -> Any:
    """The names that seem to have shrunk or gone, but may only be among what cannot be sized."""
    unreadable = text_array([problem.name for problem in new.tally.problems])
    names = pa.chunked_array([*new.inventory.left_out_names.chunks, unreadable])
    before, after = joined["old_heap_bytes"], joined["new_heap_bytes"]
    is_suspect = pc.or_(
        pc.is_in(joined["name"], _keys(names)), pc.and_(after.is_null(), new.tally.hides_names)
    )
    return pc.and_(is_suspect, pc.less(after.fill_null(0), before.fill_null(0)))


def _keys(names: Any) -> Any:
    return pc.replace_substring(composed(names), "\\", "/")


def _by_name(inventory: Inventory, side: str) -> Any:
    names = _keys(inventory.resources["name"])
    table = pa.table({"name": names, "bytes": inventory.resources["heap_bytes"]})
    summed = table.group_by("name", use_threads=False).aggregate([("bytes", "sum")])
    return summed.rename_columns({"bytes_sum": f"{side}_heap_bytes"})


def _totals(side: Side) -> Json:
    resources = side.inventory.resources
    return {
        **counts_of(*side),
        **other_counts_of(*side),
        **{name: total(resources[name]) for name in BYTES},
        "heap_is_estimate": total(resources["heap_is_estimate"]) > 0,
    }
