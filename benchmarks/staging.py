"""Packing texels, beside copying them. Times are for a kibibyte."""

import functools
from collections.abc import Iterator

import numpy as np

import d3dfootprint as fp
from timing import Ratio, best_ns

TEXTURES = {
    "4096x4096 BC7": fp.texture2d(4096, 4096, "BC7_UNORM"),
    "1999x1999 RGBA8": fp.texture2d(1999, 1999, "R8G8B8A8_UNORM"),
}


def measure(_: int) -> Iterator[Ratio]:
    for name, desc in TEXTURES.items():
        data = np.ones(int(fp.analyze(desc)["texel_bytes"]), np.uint8)
        ns = best_ns(
            {
                "pack": functools.partial(fp.pack, desc, data),
                "unpack": functools.partial(fp.unpack, desc, fp.pack(desc, data)),
                "copy": data.copy,
            },
            len(data) / 1024,
            rounds=15,
        )
        for key in ("pack", "unpack"):
            yield Ratio(f"`{key}` / copying the texels", name, ns[key], ns["copy"])
