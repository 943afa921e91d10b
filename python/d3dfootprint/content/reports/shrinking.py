"""Makes textures fit a maximum size, which is the most texels that a side may have."""

from __future__ import annotations

import numpy as np

from ...analysis import analyze, drop_mips
from ...descriptors import replace
from ...device import Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension
from .columns import Integers, Mask


def longest_sides(descs: Records) -> Integers:
    """Return each texture's longest side in texels, and 0 for a buffer."""
    dimensions = descs["dimension"].copy()  # contiguous, and so quicker to compare
    sides = descs["width"].copy()
    np.maximum(sides, descs["height"].astype(sides.dtype), out=sides)
    volumes = np.flatnonzero(dimensions == int(Dimension.TEXTURE3D))
    sides[volumes] = np.maximum(sides[volumes], descs["depth_or_array_size"][volumes])
    sides[dimensions == int(Dimension.BUFFER)] = 0
    return sides


def is_above(descs: Records, max_sizes: Integers | int) -> Mask:
    """Say which rows are textures with a side above their maximum size."""
    return longest_sides(descs) > np.asarray(max_sizes, np.uint64)


def is_valid_on(descs: Records, device: Device) -> Mask:
    """Say which rows are valid on a device."""
    return analyze(descs, fields=["valid"], device=device, on_invalid="zero")["valid"]


def halved_to_fit(descs: Records, is_too_large: Mask, max_sizes: Integers) -> Records:
    """Halve the sides of the marked images until they fit, whether or not they have mips."""
    while is_too_large.any():
        mip_levels = descs["mip_levels"]
        descs = replace(
            descs,
            is_too_large,
            width=np.maximum(descs["width"] // 2, 1),
            height=np.maximum(descs["height"] // 2, 1),
            mip_levels=np.where(mip_levels > 1, mip_levels - 1, mip_levels),
        )
        is_too_large = is_too_large & is_above(descs, max_sizes)
    return descs


def without_top_mips(descs: Records, max_sizes: Integers | int, device: Device) -> Records:
    """Drop each texture's mips that are above its maximum size.

    A texture stays as it is if the smaller one would not be valid on `device`.
    """
    smaller = drop_mips(descs, max_size=max_sizes, device=device, on_invalid="zero")
    refused = np.flatnonzero(smaller["width"] == 0)
    if len(refused) == 0:
        return smaller

    # `drop_mips` takes only valid textures. One that is too large for the device may be valid
    # without its first mip, so drop that one on a device that allows it.
    originals = descs.take(refused)
    their_max_sizes = np.broadcast_to(max_sizes, len(descs))[refused]
    retried = drop_mips(originals, 1, device=allowing_everything(device), on_invalid="zero")
    retried = drop_mips(retried, max_size=their_max_sizes, device=device, on_invalid="zero")
    is_shrunk = is_above(originals, their_max_sizes) & (retried["width"] != 0)
    smaller[refused] = np.where(is_shrunk, retried, originals)
    return smaller
