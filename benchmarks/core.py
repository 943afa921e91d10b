"""`analyze` and `copyable_footprints` beside vkd3d, and `analyze` on other inputs and GPUs."""

import ctypes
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
from timing import Ratio, Work, best_ns
from workloads import WORKLOADS, game, kinds

Descs = npt.NDArray[np.void]


COPY_FIELDS = ["offset", "row_pitch", "num_rows", "row_size"]
_PR_SET_THP_DISABLE = 41


def against_the_peer(name: str, descs: Descs, peer: vkd3d.Peer, one: vkd3d.Peer) -> Iterator[Ratio]:
    analyze = functools.partial(fp.analyze, descs, threads=1)
    footprints = functools.partial(fp.copyable_footprints, descs, threads=1)
    out, totals = analyze(), analyze(fields="copyable_bytes")
    rows, four_fields, peer_rows = (
        footprints().rows,
        footprints(fields=COPY_FIELDS).rows,
        peer.footprints(),
    )
    ns = best_ns(
        {
            "totals": lambda: analyze(totals, fields="copyable_bytes"),
            "analyze": lambda: analyze(out),
            "analyze 2": lambda: analyze(out, threads=2),
            "C analyze": c_library.analyze(descs),
            "one total": one.totals,
            "peer totals": peer.totals,
            "rows": lambda: footprints(out=rows),
            "rows 2": lambda: footprints(out=rows, threads=2),
            "four": lambda: footprints(out=four_fields, fields=COPY_FIELDS),
            "C rows": c_library.copyable_footprints(descs),
            "one's rows": lambda: one.footprints(peer_rows),
            "peer rows": lambda: peer.footprints(peer_rows),
            "new rows": footprints,
            "peer's new rows": peer.footprints,
        },
        len(descs),
    )
    is_game = name == "game"
    for what, ours, other, goal in (
        ("One total: `analyze(fields=)` / vkd3d", "totals", "peer totals", 15 if is_game else 13.5),
        ("All of `analyze` / vkd3d's total", "analyze", "peer totals", 5.9 if is_game else 5.1),
        ("`d3dfp_analyze` / vkd3d's total", "C analyze", "peer totals", 0),
        ("`OfflineDevice`, a total / vkd3d", "one total", "peer totals", 2.5),
        ("Footprints with `out=` / vkd3d", "rows", "peer rows", 3),
        ("Footprints with `out=` and four `fields=` / vkd3d", "four", "peer rows", 4),
        ("Footprints in new memory / vkd3d in new memory", "new rows", "peer's new rows", 2),
        ("`d3dfp_copyable_footprints` / vkd3d", "C rows", "peer rows", 3),
        ("`OfflineDevice`, footprints / vkd3d", "one's rows", "peer rows", 1.8),
        ("`analyze`, two threads / one", "analyze 2", "analyze", 1.7),
        ("Footprints with `out=`, two threads / one", "rows 2", "rows", 1.7),
    ):
        yield Ratio(what, name, ns[ours], ns[other], goal)


def without_huge_pages(name: str, descs: Descs, peer: vkd3d.Peer) -> Iterator[Ratio]:
    """Windows gives a program no huge pages. Linux lets a process turn them off."""
    prctl = ctypes.CDLL(None).prctl
    if prctl(_PR_SET_THP_DISABLE, 1, 0, 0, 0):
        raise OSError("huge pages cannot be turned off")
    footprints = functools.partial(fp.copyable_footprints, descs, threads=1)
    rows, peer_rows = footprints().rows, peer.footprints()
    works: dict[str, Work] = {
        "with `out=`": lambda: footprints(out=rows),
        "in new memory": footprints,
    }
    ns = best_ns(works | {"peer": lambda: peer.footprints(peer_rows)}, len(descs), rounds=3)
    prctl(_PR_SET_THP_DISABLE, 0, 0, 0, 0)
    for what, goal in zip(works, (3, 0), strict=True):
        yield Ratio(f"No huge pages, footprints {what} / vkd3d", name, ns[what], ns["peer"], goal)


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
        works: dict[str, Work] = {
            gpu: functools.partial(analyze, descs, device=fp.Device(gpu=gpu)) for gpu in GPUS
        }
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
    table = pa.table([pa.array(cells) for cells in columns.values()], names=list(columns))
    formats = pd.Categorical(fp.Format.names(descs["format"]))
    inputs = {
        "native": descs,
        "int64 columns": columns,
        "Arrow": table,
        "other field order": descs[list(fields[::-1])].astype(
            [(field, descs.dtype[field]) for field in fields[::-1]]
        ),
        "half invalid": _half_invalid(descs),
        "categorical formats": columns | {"format": formats},
        "dictionary formats": table.drop_columns("format").append_column(
            "format", pa.array(formats)
        ),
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
    library, offline = vkd3d.open_library(), vkd3d.open_library(is_offline=True)
    for name, make in WORKLOADS.items():
        descs = make(rows)
        peer = vkd3d.Peer(library, descs)
        yield from against_the_peer(name, descs, peer, vkd3d.Peer(offline, descs))
        yield from without_huge_pages(name, descs, peer)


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
