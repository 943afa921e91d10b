"""Direct3D 9 locks, beside copying their arrays and beside reading a dump's lines."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt

from d3dfootprint import d3d9
from timing import Ratio, best_ns

RESOURCES, LINES = 5000, 1_000_000


def random_locks(
    count: int, share_with_flags: float = 0.8
) -> tuple[npt.NDArray[np.void], npt.NDArray[np.void]]:
    """Half on buffers and half on textures, in any order. Most flags break some rule."""
    rng, resource_count = np.random.default_rng(4), min(count, RESOURCES)
    is_buffer, is_dynamic = rng.random((2, resource_count)) < 0.5
    side = 1 << rng.integers(6, 12, resource_count)
    formats = rng.choice(["DXT1", "DXT5", "A8R8G8B8", "L8"], resource_count)
    resources = d3d9.resources(
        np.where(is_buffer, "VERTEXBUFFER", "TEXTURE"),
        np.where(is_buffer, "VERTEXDATA", formats),
        np.where(is_buffer, side * 64, side),
        np.where(is_buffer, 1, side),
        levels=is_buffer * 1,
        usage=is_dynamic * d3d9.Usage.DYNAMIC,
        pool=np.where(is_dynamic, "DEFAULT", "MANAGED"),
    )
    near = 4 * rng.integers(0, 8, count)
    locks = d3d9.locks(
        rng.integers(0, resource_count, count),
        flags=rng.choice([0x10, 0x800, 0x1000, 0x2000], count)
        * (rng.random(count) < share_with_flags),
        gpu_busy=rng.random(count) < 0.5,
        has_region=rng.random(count) < 0.5,
        **dict.fromkeys(["left", "top", "offset"], near),
        **dict.fromkeys(["right", "bottom", "size"], near + 32),
    )
    return resources, locks


def random_events(locks: npt.NDArray[np.void]) -> npt.NDArray[np.void]:
    """As many events as locks: lock, unlock and draw in turn, and a present after every 100."""
    rows = np.arange(len(locks))
    kinds = np.take([d3d9.Event.LOCK, d3d9.Event.UNLOCK, d3d9.Event.DRAW], rows % 3)
    kinds[299::300] = d3d9.Event.PRESENT
    return d3d9.events(kinds, locks["resource"][rows // 3], flags=locks["flags"])


def measure(rows: int) -> Iterator[Ratio]:
    resources, locks = random_locks(rows)
    arrays = [locks.view(np.uint8), d3d9.analyze_locks(resources, locks).view(np.uint8)]
    ours_ns, copy_ns = best_ns(
        {
            "ours": lambda: d3d9.analyze_locks(resources, locks, threads=1),
            "copy": lambda: [array.copy() for array in arrays],
        },
        rows,
    ).values()
    yield Ratio(
        "`analyze_locks` / copying its input and output",
        "random locks",
        ours_ns,
        copy_ns,
        most_cost=8,
    )

    frames = (
        (Path(__file__).parent.parent / "examples/locks/faults.txt").read_text().splitlines(True)
    )
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "dump.txt")
        calls = [line for line in frames if not line.startswith("//")]
        dump.write_text("".join(calls[index % len(calls)] for index in range(LINES)))

        def bare_loop() -> None:
            with dump.open() as file:
                for _ in file:
                    pass

        works = {"ours": lambda: d3d9.read_dump(dump), "bare": bare_loop}
        ours_ns, bare_ns = best_ns(works, LINES, rounds=3).values()
    yield Ratio(
        "`read_dump` / a bare loop over its lines",
        "a million lines",
        ours_ns,
        bare_ns,
        most_cost=50,
    )
