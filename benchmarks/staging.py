"""Packing texels, beside copying them. Times are for a kibibyte."""

import functools
from collections.abc import Iterator

import numpy as np

import d3dfootprint as fp
from d3dfootprint.dtypes import Records
from d3dfootprint.staging import Bytes
from d3dfootprint.tiles import Swizzle
from timing import Ratio, Work, best_ns

TEXTURES = {
    "4096x4096 BC7": fp.texture2d(4096, 4096, "BC7_UNORM"),
    "1999x1999 RGBA8": fp.texture2d(1999, 1999, "R8G8B8A8_UNORM"),
    "256 slices of 300x300 BC1": fp.texture2d(300, 300, "BC1_UNORM", array_size=256),
}
# Each is about 32 MiB.
TILED = {
    "4096x2048 RGBA8": fp.texture2d(4096, 2048, "R8G8B8A8_UNORM", mip_levels=1),
    "5100x5100 BC7": fp.texture2d(5100, 5100, "BC7_UNORM"),
    "256x256x256 R16": fp.texture3d(256, 256, 256, "R16_FLOAT", mip_levels=1),
}
MOST_COST: dict[Swizzle, float] = {"linear": 1.5, "standard": 3}


def _into_reused_memory(name: str, desc: Records, data: Bytes) -> Iterator[Ratio]:
    out = fp.pack(desc, data)
    mips = [view.copy() for view in fp.subresource_views(desc, out)]
    works: dict[str, Work] = {
        "one buffer": functools.partial(fp.pack, desc, data, out),
        "a list of mips": functools.partial(fp.pack, desc, mips, out),
        "copy": functools.partial(np.copyto, out[: len(data)], data),
    }
    ns = best_ns(works, len(data) / 1024, rounds=15)
    for key in ("one buffer", "a list of mips"):
        what = f"`pack` of {key} with `out=` / copying into the same memory"
        yield Ratio(what, name, ns[key], ns["copy"], most_cost=1.3)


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
        yield from _into_reused_memory(name, desc, data)
    for name, desc in TILED.items():
        data = np.ones(int(fp.analyze(desc)["texel_bytes"]), np.uint8)
        for swizzle, most_cost in MOST_COST.items():
            pack = functools.partial(fp.pack_tiles, desc, data, swizzle)
            unpack = functools.partial(fp.unpack_tiles, desc, pack())
            works: dict[str, Work] = {"pack_tiles": pack, "unpack_tiles": unpack}
            ns = best_ns(works | {"copy": data.copy}, len(data) / 1024, rounds=15)
            for key in works:
                what = f"`{key}`, {swizzle} / copying the texels"
                yield Ratio(what, name, ns[key], ns["copy"], most_cost=most_cost)
