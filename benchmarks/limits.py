"""Calculations beside the work that each should cost little more than."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import d3dfootprint as fp
from c_library import Array
from timing import Ratio, Work, best_ns, repeated
from workloads import WORKLOADS, mixed

OPTIONS: dict[str, Any] = {"threads": 1, "on_invalid": "zero"}
CALLS = 5000


def against_analyze(name: str, descs: Array) -> Iterator[Ratio]:
    rng, validate = np.random.default_rng(6), partial(fp.validate, descs, threads=1)
    heap_flags = rng.choice(
        [0, fp.HeapFlags.DENY_BUFFERS, fp.HeapFlags.DENY_RT_DS_TEXTURES], len(descs)
    )
    heap_types = rng.choice([1, 1, 1, 2], len(descs))
    cases: dict[str, tuple[Work, float]] = {
        "`drop_mips` down to 256 texels": (partial(fp.drop_mips, descs, 0, 256, **OPTIONS), 1.5),
        "`validate` in an upload heap": (partial(validate, 0, "UPLOAD"), 1),
        "`validate` with a heap for each row": (partial(validate, heap_flags, heap_types), 1),
    }
    works = {what: work for what, (work, _) in cases.items()}
    ns = best_ns(works | {"analyze": partial(fp.analyze, descs, **OPTIONS)}, len(descs), rounds=5)
    for what, (_, limit) in cases.items():
        yield Ratio(f"{what} / `analyze`", name, ns[what], ns["analyze"], most_cost=limit)


def ragged_results(name: str, descs: Array) -> Iterator[Ratio]:
    for calculation in (fp.mip_chains, fp.tilings, fp.copyable_footprints):
        title, compute = f"`{calculation.__name__}`", partial(calculation, descs, **OPTIONS)
        result = compute()
        size_bytes = sum(getattr(array, "nbytes", 0) for array in vars(result).values())
        works: dict[str, Work] = {
            "one thread": compute,
            "all threads": partial(compute, threads=None),  # as `to_arrow` uses
            "arrow": result.to_arrow,
            "fill": partial(np.full, size_bytes, 1, np.uint8),
        }
        if calculation is fp.copyable_footprints:
            works["staging"] = partial(fp.staging_layout, descs, **OPTIONS)
        ns = best_ns(works, len(descs), rounds=5)
        if "staging" in ns:
            what = f"`staging_layout` / {title}"
            yield Ratio(what, name, ns["staging"], ns["one thread"], most_cost=1.2)
        else:
            what = f"{title} / filling its result"
            yield Ratio(what, name, ns["one thread"], ns["fill"], most_cost=2)
        what = f"`to_arrow` / {title}, both on all threads"
        yield Ratio(what, name, ns["arrow"], ns["all threads"], most_cost=2)


def one_descriptor() -> Iterator[Ratio]:
    number, texture = np.ones(1), fp.texture2d(640, 480, "BC7_UNORM")
    cases: dict[str, tuple[Work, float]] = {
        "`analyze`": (partial(fp.analyze, texture), 10),
        "`copyable_footprints`": (partial(fp.copyable_footprints, texture), 30),
        "`validate` with heap arguments": (partial(fp.validate, texture, 0, "UPLOAD"), 30),
        "`explain` with a finding": (partial(fp.explain, fp.replace(texture, mip_levels=12)), 30),
    }
    works = {what: work for what, (work, _) in cases.items()}
    works["add"] = partial(np.add, number, number)
    ns = best_ns({what: partial(repeated(work), CALLS) for what, work in works.items()}, CALLS)
    for what, (_, limit) in cases.items():
        yield Ratio(f"One {what} / `np.add`", "1 row", ns[what], ns["add"], most_cost=limit)


def measure(rows: int) -> Iterator[Ratio]:
    for name, make in (WORKLOADS | {"mixed": mixed}).items():
        descs = make(rows)
        yield from against_analyze(name, descs)
        yield from ragged_results(name, descs)
    yield from one_descriptor()
