"""Boxes beside `analyze`, and upload requests beside `copyable_footprints`, on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import d3dfootprint as fp
from timing import Ratio, best_ns
from workloads import WORKLOADS

OPTIONS: dict[str, Any] = {"threads": 1, "on_invalid": "zero"}
MIB = 1 << 20


def random_boxes(descs: np.ndarray) -> dict[str, Any]:
    """Five columns: a box of up to 128x128 in a random mip, on multiples of 4."""
    rng = np.random.default_rng(0)
    mip = rng.integers(0, np.maximum(fp.analyze(descs, **OPTIONS)["resolved_mip_levels"], 1))
    boxes = {"subresource": mip}
    for begin, end, field in (("left", "right", "width"), ("top", "bottom", "height")):
        side = np.maximum(descs[field].astype(np.int64) >> mip, 1)
        boxes[begin] = rng.integers(0, side) & ~3
        boxes[end] = np.minimum(boxes[begin] + 128, side)
    return boxes


def measure(rows: int) -> Iterator[Ratio]:
    for name, make in WORKLOADS.items():
        descs = make(rows)
        boxes = random_boxes(descs)
        ns = best_ns(
            {
                "analyze": partial(fp.analyze, descs, **OPTIONS),
                "whole": partial(fp.region_footprints, descs, **OPTIONS),
                "boxes": partial(fp.region_footprints, descs, **boxes, **OPTIONS),
                "tiles": partial(fp.region_tiles, descs, **boxes, **OPTIONS),
            },
            rows,
        )
        for key, what in (("whole", "of mip 0"), ("boxes", "of random boxes")):
            what = f"`region_footprints` {what} / `analyze`"
            yield Ratio(what, name, ns[key], ns["analyze"], most_cost=1.5)
        yield Ratio("`region_tiles` of random boxes / `analyze`", name, ns["tiles"], ns["analyze"])

        descs = descs[: rows // 10]
        requests = {
            f"{mib} MiB": partial(fp.upload_requests, descs, mib * MIB, **OPTIONS)
            for mib in (1, 32)
        }
        footprints = partial(fp.copyable_footprints, descs, **OPTIONS)
        ns = best_ns({**requests, "footprints": footprints}, len(descs))
        for size in requests:
            each = len(requests[size]().rows) / len(descs)
            what = f"`upload_requests` of {size}, {each:.1f} a resource / `copyable_footprints`"
            yield Ratio(what, name, ns[size], ns["footprints"], most_cost=1.5)
