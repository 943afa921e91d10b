"""Our ID3D12Device beside vkd3d's, and the one-file build beside the CMake build."""

import ctypes
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import c_library
import vkd3d
from c_library import ROOT
from timing import Ratio, Work, best_ns
from workloads import WORKLOADS


def _compile(*arguments: str | Path) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "built.so")
        subprocess.run(["g++", "-O2", "-shared", "-fPIC", *arguments, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def _com_loop() -> ctypes.CDLL:
    """Build the loop that calls vkd3d, with our ID3D12Device in its place."""
    sources = [ROOT / "benchmarks/vkd3d_peer.cpp", ROOT / "benchmarks/com_create_device.cpp"]
    options = ["-fpermissive", "-w", "-DNOMINMAX", "-I/usr/include/vkd3d", f"-I{ROOT}/cpp/include"]
    library = Path(c_library.path())
    loop = _compile(*options, *sources, library, f"-Wl,-rpath,{library.parent}")
    if loop.peer_open() != 0:
        raise RuntimeError("d3dfp::CreateDevice failed")
    return loop


def measure_devices(rows: int) -> Iterator[Ratio]:
    loops = {
        "vkd3d": vkd3d.open_library(),
        "offline": vkd3d.open_library(is_offline=True),
        "com": _com_loop(),
    }
    for name, make in WORKLOADS.items():
        descs = make(rows)
        peers = {key: vkd3d.Peer(loop, descs) for key, loop in loops.items()}
        outputs = peers["vkd3d"].footprints()
        calls: dict[str, dict[str, Work]] = {
            "a total": {key: peer.totals for key, peer in peers.items()},
            "footprints": {key: partial(peer.footprints, outputs) for key, peer in peers.items()},
        }
        for what, works in calls.items():
            ns = best_ns(works, rows)
            ours = f"`ID3D12Device`, {what}"
            yield Ratio(f"{ours} / vkd3d", name, ns["com"], ns["vkd3d"])
            yield Ratio(f"{ours} / `OfflineDevice`", name, ns["com"], ns["offline"], most_cost=1.2)


def measure_single_file(rows: int) -> Iterator[Ratio]:
    options = ["-std=c++20", "-fno-exceptions", "-fno-rtti", f"-I{ROOT}/cpp"]
    # Without -Bsymbolic, its calls to its own functions could reach the other build's.
    single_file = _compile(*options, "-Wl,-Bsymbolic", ROOT / "cpp/d3dfootprint.cpp")
    for name, make in WORKLOADS.items():
        descs = make(rows)
        for prepare in (c_library.analyze, c_library.copyable_footprints, c_library.tilings):
            call = prepare(descs)
            ns = best_ns({"one file": partial(call, library=single_file), "CMake": call}, rows)
            what = f"`{prepare.__name__}` in C, one file at -O2 / the CMake build"
            yield Ratio(what, name, ns["one file"], ns["CMake"])


def measure(rows: int) -> Iterator[Ratio]:
    yield from measure_devices(rows)
    yield from measure_single_file(rows)
