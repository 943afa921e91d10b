"""The padding of every descriptor that we make is zero, so that `tofile` writes no stray memory."""

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9
from d3dfootprint.dtypes import zero_padding


def padding_of(records):
    as_bytes = np.frombuffer(records.tobytes(), np.uint8).reshape(-1, records.itemsize)
    is_padding = np.ones(records.itemsize, bool)
    for dtype, offset in records.dtype.fields.values():
        is_padding[offset : offset + dtype.itemsize] = False
    assert is_padding.any()
    return as_bytes[:, is_padding]


def with_stray_padding(dtype=fp.RESOURCE_DESC1):
    clean = fp.texture2d(np.arange(1, 101) * 4, 64, "RGBA8")
    descs = np.full(clean.size * dtype.itemsize, 0xAB, np.uint8).view(dtype)
    for name in dtype.names:
        descs[name] = clean[name]
    assert padding_of(descs).all()
    return descs


CALLS = {
    "as_descs of the older struct": lambda _: fp.as_descs(with_stray_padding(fp.RESOURCE_DESC)),
    "as_descs of a recarray": lambda descs: fp.as_descs(descs.view(np.recarray)),
    "as_descs of a list": lambda descs: fp.as_descs([descs, descs]),
    "as_descs of one row": lambda descs: fp.as_descs(descs[0]),
    "replace": lambda descs: fp.replace(descs, descs["width"] > 50, format="BC7"),
    "replace nothing": fp.replace,
    "replace in a grid": lambda descs: fp.replace(descs[::2], mip_levels=[[1], [2]]),
    "drop_mips": lambda descs: fp.drop_mips(descs, max_size=128),
    "texture2d": lambda descs: fp.texture2d(descs["width"], 4, 28),
    "to_d3d12": lambda descs: d3d9.to_d3d12(d3d9.resources("TEXTURE", "L8", descs["width"])),
    "zero_padding": zero_padding,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_padding_is_zero(call, target):
    descs = with_stray_padding()
    np.full(descs.nbytes, 0xCD, np.uint8)  # the result is likely to reuse this memory
    result = call(descs)
    assert result["width"].all()
    assert not padding_of(result).any()
