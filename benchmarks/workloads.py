"""The synthetic descriptor sets that speed is measured on. Needs only numpy.

`game`: what a content build holds: mostly power-of-two block-compressed textures with full
mip chains, then odd-sized UI images, render targets, cube maps, arrays, volumes and buffers.
`scattered`: every size and format drawn independently, so that no cache of earlier answers
and no power-of-two short cut helps.

Every descriptor is valid at feature level 12_0. The rows are D3D12_RESOURCE_DESC1, byte for byte.
"""

from typing import Any

import numpy as np

RESOURCE_DESC1 = np.dtype(
    [
        ("dimension", "u4"),
        ("alignment", "u8"),
        ("width", "u8"),
        ("height", "u4"),
        ("depth_or_array_size", "u2"),
        ("mip_levels", "u2"),
        ("format", "u4"),
        ("sample_count", "u4"),
        ("sample_quality", "u4"),
        ("layout", "u4"),
        ("flags", "u4"),
        ("mip_region_width", "u4"),
        ("mip_region_height", "u4"),
        ("mip_region_depth", "u4"),
    ],
    align=True,
)

BUFFER, TEXTURE2D, TEXTURE3D = 1, 3, 4
ROW_MAJOR = 1
RENDER_TARGET, DEPTH_STENCIL = 1, 2
BLOCK_FORMATS = [71, 72, 77, 78, 80, 83, 95, 98, 99]
COLOR_FORMATS = [2, 10, 24, 26, 28, 29, 34, 41, 49, 54, 61, 87]
DEPTH_FORMATS = [20, 40, 45, 55]


def _textures(count: int) -> np.ndarray:
    descs = np.zeros(count, RESOURCE_DESC1)
    descs["dimension"] = TEXTURE2D
    descs["depth_or_array_size"] = descs["sample_count"] = 1
    return descs


def game(count: int, seed: int = 1) -> np.ndarray:
    rng = np.random.default_rng(seed)
    descs = _textures(count)
    descs["width"] = 1 << rng.integers(5, 13, count)
    descs["height"] = descs["width"] >> rng.choice([0, 0, 0, 1, 2], count).astype("u8")
    descs["format"] = rng.choice(BLOCK_FORMATS, count)
    kind = rng.choice(7, count, p=[0.70, 0.12, 0.05, 0.03, 0.02, 0.02, 0.06])

    def change(which: int, **fields: Any) -> None:
        rows = np.flatnonzero(kind == which)
        for name, value in fields.items():
            descs[name][rows] = rng.choice(value, len(rows)) if np.ndim(value) else value

    sizes, volume_sizes = np.arange(8, 2049), [16, 32, 48, 64, 128]
    change(1, width=sizes, height=sizes, format=COLOR_FORMATS, mip_levels=[0, 1, 1])
    change(
        2,
        width=[960, 1920, 2560, 3840],
        height=[540, 1080, 1440, 2160],
        mip_levels=1,
        format=COLOR_FORMATS + DEPTH_FORMATS,
        sample_count=[1, 1, 1, 4],
        flags=RENDER_TARGET,
    )
    descs["flags"][np.isin(descs["format"], DEPTH_FORMATS)] = DEPTH_STENCIL
    change(3, depth_or_array_size=6)
    descs["height"][kind == 3] = descs["width"][kind == 3]
    change(4, depth_or_array_size=np.arange(2, 33))
    change(
        5,
        dimension=TEXTURE3D,
        width=volume_sizes,
        height=volume_sizes,
        depth_or_array_size=volume_sizes,
        format=COLOR_FORMATS,
    )
    change(
        6,
        dimension=BUFFER,
        width=np.arange(1, 1 << 18) * 16,
        height=1,
        mip_levels=1,
        format=0,
        layout=ROW_MAJOR,
    )
    return descs


def scattered(count: int, seed: int = 2) -> np.ndarray:
    rng = np.random.default_rng(seed)
    descs = _textures(count)
    descs["format"] = rng.choice(BLOCK_FORMATS + COLOR_FORMATS, count)
    block = np.where(np.isin(descs["format"], BLOCK_FORMATS), 4, 1)
    for axis in ("width", "height"):
        descs[axis] = rng.integers(1, 2049, count) * block
    volume = rng.random(count) < 0.1
    descs["dimension"][volume] = TEXTURE3D
    for axis in ("width", "height"):
        descs[axis][volume] = rng.integers(1, 65, volume.sum()) * 4
    descs["depth_or_array_size"][volume] = rng.integers(1, 257, volume.sum())
    return descs


WORKLOADS = {"game": game, "scattered": scattered}

DEPTH_STENCIL_FORMATS, VIDEO_FORMATS, RGB32_FORMAT = [20, 45], [103, 104, 107], 6
TEXTURE1D, UNDEFINED_SWIZZLE, TIGHT = 2, 2, 0x400


def kinds(count: int, seed: int = 3) -> dict[str, np.ndarray]:
    """A set for each kind of resource that `game` has little or none of.

    All are valid at feature level 12_0 with `tight_alignment`.
    """
    rng = np.random.default_rng(seed)

    def made(formats: list[int], most: int = 2048, **fields: Any) -> np.ndarray:
        descs = _textures(count)
        descs["format"] = rng.choice(formats, count)
        for axis in ("width", "height"):
            descs[axis] = rng.integers(1, most // 4 + 1, count) * 4
        for name, value in fields.items():
            descs[name] = rng.choice(value, count) if np.ndim(value) else value
        return descs

    either = BLOCK_FORMATS + COLOR_FORMATS
    return {
        "4KB placement": made(BLOCK_FORMATS, 256, alignment=4096),
        "reserved": made(either, layout=UNDEFINED_SWIZZLE),
        "tight": made(either, flags=TIGHT),
        "MSAA": made(COLOR_FORMATS, mip_levels=1, sample_count=[2, 4, 8], flags=RENDER_TARGET),
        "1D": made(COLOR_FORMATS, dimension=TEXTURE1D, height=1),
        "96-bit": made([RGB32_FORMAT]),
        "buffers": made([0], 1 << 24, dimension=BUFFER, height=1, mip_levels=1, layout=ROW_MAJOR),
        "depth-stencil": made(DEPTH_STENCIL_FORMATS, mip_levels=[0, 1], flags=DEPTH_STENCIL),
        "video": made(VIDEO_FORMATS, mip_levels=1),
        "volumes": made(either, 256, dimension=TEXTURE3D, depth_or_array_size=np.arange(1, 257)),
    }


def mixed(count: int, seed: int = 7) -> np.ndarray:
    """Equal shares of `game`, `scattered` and every one of `kinds`, shuffled.

    The tight ones, a twelfth of the rows, are invalid on the default device. The first row is from
    `scattered`, and rows repeat after the first million.
    """
    share = min(count, 1_000_000) // 12 + 1
    sets = [scattered(share, seed), game(share, seed), *kinds(share, seed).values()]
    rows = np.concatenate([descs.view("V64") for descs in sets])
    rows[1:] = np.random.default_rng(seed).permutation(rows[1:])
    return np.resize(rows, count).view(RESOURCE_DESC1)
