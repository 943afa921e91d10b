"""Seeded random descriptors of every kind, many of them on a rule's boundary."""

import numpy as np

import d3dfootprint as fp

PERMISSIVE = fp.Device(
    "12_2",
    tiled_tier=4,
    excess_mips=True,
    tight_alignment=True,
    tight_alignment_floor=True,
    standard_swizzle=True,
    cross_adapter_row_major=True,
    msaa_uav=True,
    large_msaa_64kb_alignment=True,
)
DEVICES = [fp.Device(), fp.Device("10_0"), fp.Device(tiled_tier=1, excess_mips=True), PERMISSIVE]


def mixed_descs(count, seed=0):
    """About half are valid on the default device."""
    rng = np.random.default_rng(seed)

    def mostly(usual, share, others):
        return np.where(rng.random(count) < share, usual, rng.choice(others, count))

    def sides(bits):
        power = 1 << rng.integers(0, bits + 1, count)
        near = power + rng.choice([-4, -1, 0, 0, 0, 0, 1, 4], count)
        scattered = (rng.integers(0, power) | 3) + 1
        return mostly(np.abs(np.where(rng.random(count) < 0.6, near, scattered)), 0.99, [0, 40000])

    descs = np.zeros(count, fp.RESOURCE_DESC1)
    descs["dimension"] = mostly(3, 0.55, [1, 1, 2, 4, 4, 4, 4, 4, 4, 0])
    is_buffer, is_volume = descs["dimension"] == 1, descs["dimension"] == 4
    descs["width"] = np.where(is_volume, sides(11), sides(14))
    descs["height"] = np.where(is_volume, sides(11), sides(14))
    descs["depth_or_array_size"] = np.where(is_volume, sides(11), mostly(1, 0.7, [2, 3, 6, 7]))
    descs["mip_levels"] = mostly(0, 0.4, [1] * 12 + list(range(17)))
    descs["format"] = mostly(rng.choice(list(fp.Format), count), 0.99, [150, 192, 70000])
    descs["sample_count"] = mostly(1, 0.85, [0, 2, 3, 4, 4, 4, 8, 16, 32])
    is_msaa = descs["sample_count"] > 1
    descs["sample_quality"] = mostly(0, 0.98, [1])
    descs["layout"] = mostly(0, 0.9, [1, 2, 2, 3])
    descs["flags"] = mostly(is_msaa, 0.7, [1, 2, 4, 5, 10, 3, 8, 0x10, 0x20, 0x400, 0x400, 0x410])
    descs["alignment"] = mostly(0, 0.8, [256, 4096, 4096, 65536, 65536, 4194304])
    descs["mip_region_width"] = descs["mip_region_height"] = rng.choice([0, 4, 8], count)
    descs["mip_levels"][is_msaa | is_buffer] = 1
    descs["height"][descs["dimension"] < 3] = 1
    descs["width"][is_buffer] = sides(41)[is_buffer]
    for name, value in (("format", 0), ("layout", 1), ("depth_or_array_size", 1)):
        descs[name][is_buffer] = mostly(value, 0.98, [2])[is_buffer]
    return descs


def valid_descs(count, seed=0, device=None):
    descs = mixed_descs(count * 4 + 50, seed)
    summary = fp.analyze(descs, device=device, on_invalid="zero")
    return descs[summary["has_footprint"]][:count]
