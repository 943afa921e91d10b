"""`analyze` and `copyable_footprints` beside vkd3d, and `analyze` on other inputs and GPUs."""

import functools
import tracemalloc
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

import c_library
import d3dfootprint as fp
import vkd3d
from d3dfootprint.device import GPUS
from timing import Ratio, best_ns
from workloads import WORKLOADS, game, kinds

Descs = npt.NDArray[np.void]


def against_the_peer(name: str, descs: Descs, peer: vkd3d.Peer) -> Iterator[Ratio]:
    out, fields = fp.analyze(descs), ["copyable_bytes"]
    totals, peer_rows = fp.analyze(descs, fields=fields), peer.footprints()
    ns = best_ns(
        {
            "totals": lambda: fp.analyze(descs, totals, fields=fields, threads=1),
            "analyze": lambda: fp.analyze(descs, out, threads=1),
            "analyze 2": lambda: fp.analyze(descs, out, threads=2),
            "C analyze": c_library.analyze(descs),
            "peer totals": peer.totals,
            "rows": lambda: fp.copyable_footprints(descs, threads=1),
            "rows 2": lambda: fp.copyable_footprints(descs, threads=2),
            "peer rows": peer.footprints,
            "C rows": c_library.copyable_footprints(descs),
            "peer rows reused": lambda: peer.footprints(peer_rows),
        },
        len(descs),
    )
    for what, ours, other, goal in (
        ("`analyze`, `copyable_bytes` alone / vkd3d's totals", "totals", "peer totals", 10),
        ("`analyze` / vkd3d's totals", "analyze", "peer totals", 6 if name == "game" else 5.5),
        ("`d3dfp_analyze` / vkd3d's totals", "C analyze", "peer totals", 0),
        ("`copyable_footprints` / vkd3d's rows", "rows", "peer rows", 2.5),
        (
            "`d3dfp_copyable_footprints` / vkd3d's rows, reusing memory",
            "C rows",
            "peer rows reused",
            4,
        ),
        ("`analyze`, two threads / one", "analyze 2", "analyze", 1.7),
        ("`copyable_footprints`, two threads / one", "rows 2", "rows", 1.7),
    ):
        yield Ratio(what, name, ns[ours], ns[other], goal)


def measure_kinds(rows: int) -> Iterator[Ratio]:
    sets = kinds(rows)
    some_of_each = np.concatenate(
        [descs[: rows // len(sets) + 1].view("V64") for descs in sets.values()]
    )
    shuffled = np.random.default_rng(0).permutation(some_of_each)[:rows].view(fp.RESOURCE_DESC1)
    sets |= {"all kinds, shuffled": shuffled, "game": game(rows)}
    out, device = np.zeros(rows, fp.SUMMARY), fp.Device(tight_alignment=True)
    analyze = functools.partial(fp.analyze, out=out, device=device, threads=1)
    ns = best_ns({name: functools.partial(analyze, descs) for name, descs in sets.items()}, rows)
    game_ns = ns.pop("game")
    for name, kind_ns in ns.items():
        has_more_work = name in ("depth-stencil", "video", "volumes", "all kinds, shuffled")
        yield Ratio(
            "`analyze` / the same on `game`",
            name,
            kind_ns,
            game_ns,
            most_cost=2.5 if has_more_work else 1.5,
        )


def measure_gpus(rows: int) -> Iterator[Ratio]:
    out, volumes = np.zeros(rows, fp.SUMMARY), kinds(rows)["volumes"]
    analyze = functools.partial(fp.analyze, out=out, threads=1)
    sets = {name: make(rows) for name, make in WORKLOADS.items()} | {"volumes": volumes}
    for name, descs in sets.items():
        works = {gpu: functools.partial(analyze, descs, device=fp.Device(gpu=gpu)) for gpu in GPUS}
        ns = best_ns(works, rows)
        for gpu in GPUS[1:]:
            yield Ratio(f"`analyze`, `{gpu}` / default", name, ns[gpu], ns[GPUS[0]], most_cost=3)


def _half_invalid(descs: Descs) -> Descs:
    faults = {"mip_levels": 16, "width": 0, "format": 150, "sample_count": 0, "flags": 3}
    broken = descs.copy()
    choices = np.random.default_rng(3).integers(0, 2 * len(faults), len(descs))
    for choice, (field, value) in enumerate(faults.items()):
        broken[field][choices == choice] = value
    return broken


def other_inputs(name: str, descs: Descs) -> Iterator[Ratio]:
    fields = fp.RESOURCE_DESC.names or ()
    columns = {field: descs[field].astype(np.int64) for field in fields}
    formats = pd.Categorical(fp.Format.names(descs["format"]))
    inputs = {
        "native": descs,
        "int64 columns": columns,
        "Arrow": pa.table(columns),
        "other field order": descs[list(fields[::-1])].astype(
            [(field, descs.dtype[field]) for field in fields[::-1]]
        ),
        "half invalid": _half_invalid(descs),
        "categorical formats": columns | {"format": formats},
        "dictionary formats": pa.table(columns | {"format": pa.array(formats)}),
    }
    out = np.zeros(len(descs), fp.SUMMARY)
    analyze = functools.partial(fp.analyze, out=out, threads=1, on_invalid="zero")
    works = {key: functools.partial(analyze, each) for key, each in inputs.items()}
    ns = best_ns(works, len(descs))
    for key in ("int64 columns", "Arrow", "other field order", "half invalid"):
        yield Ratio(f"`analyze`, {key} / native", name, ns[key], ns["native"], most_cost=2)
    for key, plain in (("categorical formats", "int64 columns"), ("dictionary formats", "Arrow")):
        yield Ratio(f"`analyze`, {key} / integers", name, ns[key], ns[plain], most_cost=1.5)


def measure_peer(rows: int) -> Iterator[Ratio]:
    library = vkd3d.open_library()
    for name, make in WORKLOADS.items():
        descs = make(rows)
        yield from against_the_peer(name, descs, vkd3d.Peer(library, descs))


def measure_inputs(rows: int) -> Iterator[Ratio]:
    for name, make in WORKLOADS.items():
        yield from other_inputs(name, make(rows))


def measure_scale(_: int) -> Iterator[Ratio]:
    """Needs 17 GB of memory."""
    million = 10**6
    descs, out = np.empty(100 * million, fp.RESOURCE_DESC1), np.empty(100 * million, fp.SUMMARY)
    for name, make in WORKLOADS.items():
        descs.view(np.uint8).reshape(10, -1)[:] = make(10 * million).view(np.uint8)
        tracemalloc.start()
        ns = best_ns(
            {
                "large": lambda: fp.analyze(descs, out, threads=1),
                "small": lambda: fp.analyze(descs[:million], out[:million], threads=1),
            },
            million,
            rounds=3,
        )
        extra_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        what = f"`analyze`, 100 million rows / 1 million ({extra_bytes // 1024} KiB allocated)"
        yield Ratio(what, name, ns["large"] / 100, ns["small"], most_cost=1.2)
