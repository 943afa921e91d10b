"""`analyze(fields=...)`, and result fields that are wide enough for users' arithmetic."""

import numpy as np
import pytest

import d3dfootprint as fp
from samples import mixed_descs


@pytest.mark.parametrize("gpu", ["nvidia", "amd-rdna3", "intel-xe-hpg"])
def test_each_field_alone_is_that_of_the_whole_summary(gpu, target):
    descs, options = mixed_descs(20_000), {"on_invalid": "zero", "device": fp.Device(gpu=gpu)}
    whole = fp.analyze(descs, **options)
    for name in fp.SUMMARY.names:
        np.testing.assert_array_equal(
            fp.analyze(descs, fields=[name], **options)[name], whole[name], name
        )


def test_fields_come_in_the_order_asked_and_out_is_reused():
    descs = fp.texture2d([256, 512], 256, 28, mip_levels=1)
    out = fp.analyze(descs, fields=["tile_count", "valid", "copyable_bytes"])
    assert out.tolist() == [(4, True, 262144), (8, True, 524288)]
    assert fp.analyze(descs[::-1], fields=out.dtype.names, out=out) is out
    assert out["tile_count"].tolist() == [8, 4]


def test_bad_rows_raise_whatever_the_fields():
    with pytest.raises(fp.InvalidDescriptorError):
        fp.analyze(fp.texture2d([8, 0], 8, 28), fields=["texel_bytes"])


def test_an_unknown_field_is_named():
    with pytest.raises(ValueError, match="'bytes'"):
        fp.analyze(fp.buffer(1), fields=["bytes"])


def test_arithmetic_on_results_does_not_wrap():
    volume = fp.texture3d(2048, 2048, 512, "R32G32B32A32_FLOAT", mip_levels=2)
    device = fp.Device("12_2")
    rows = fp.copyable_footprints(volume, device=device).rows
    assert (rows["row_pitch"] * rows["num_rows"] * rows["depth"]).tolist() == [2**35, 2**32]
    assert (fp.tilings(volume, device=device).rows["start_tile"] * 65536).tolist() == [0, 2**35]
    assert (fp.format_info([2])["bits"] * 16 * 16).tolist() == [32768]
    assert fp.SUMMARY["min_alignment"] == np.int64  # Polars sums 32-bit columns in 32 bits
