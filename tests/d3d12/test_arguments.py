"""Arguments that broadcast with the descriptors mean the same as single values and as columns."""

import numpy as np
import pyarrow as pa
import pytest

import d3dfootprint as fp
from samples import DEVICES, mixed_descs, valid_descs

# More than one block of the core's, so that columns are read at an offset.
ROWS = 2500


@pytest.mark.parametrize(
    ("calculation", "choices"),
    [
        (fp.drop_mips, [(0, 64), (2, 9999), (-1, 64), (1, 2**63)]),
        (fp.copyable_footprints, [(0, 1, 0), (1, 2, 7), (0, -1, 0), (0, 1, 2**64 - 1)]),
        (fp.upload_requests, [(1 << 20,), (1 << 30,), (-1,), (2**64 - 1,)]),
        (
            fp.region_footprints,
            [(0, 0, 0, 0, 4, 4, 1), (1, 4, 0, 0, 8, 4, 1), (0, -4, 0, 0, 4, 4, 1)],
        ),
    ],
)
def test_columns_give_what_single_values_do(calculation, choices):
    descs = valid_descs(ROWS)
    picks = np.random.default_rng(0).integers(0, len(choices), len(descs))
    together = calculation(descs, *np.array(choices, object)[picks].T, on_invalid="zero")
    apart = [calculation(descs, *values, on_invalid="zero") for values in choices]
    for row, pick in enumerate(picks):
        assert together[row].tolist() == apart[pick][row].tolist()


def test_heap_columns_give_what_single_values_do():
    descs, heaps = mixed_descs(ROWS), [(0, "UPLOAD", False), ("DENY_BUFFERS", 1, True)]
    columns = np.array(heaps, object)[np.arange(ROWS) % 2].T
    apart = [fp.validate(descs, *heap).tolist() for heap in heaps]
    expected = sorted(each for pick in (0, 1) for each in apart[pick] if each[0] % 2 == pick)
    assert fp.validate(descs, *columns).tolist() == expected
    assert len(fp.explain(descs, *columns)) == len(expected)


@pytest.mark.parametrize("calculation", [fp.validate, fp.explain])
@pytest.mark.parametrize(
    ("name", "good", "bad", "message"),
    [
        ("heap_type", 1, 0, "heap_type is 0"),
        ("heap_type", 5, 6, "heap_type is 6"),
        ("heap_type", 1, -1, "heap_type is -1"),
        ("heap_flags", 0, 1 << 20, "heap_flags has 0x100000"),
        ("reserved", 1, 2, "reserved is 2"),
    ],
)
def test_a_bad_heap_argument_is_named(calculation, name, good, bad, message):
    for value in (bad, [good] * ROWS + [bad], pa.chunked_array([[good], [bad]])):
        with pytest.raises(ValueError, match=message):
            calculation(fp.buffer(256), **{name: value})


@pytest.mark.parametrize("device", DEVICES)
def test_dropping_mips_stops_before_the_first_invalid_size(device):
    descs = valid_descs(20_000, device=device)
    expected, is_shrinking = descs.copy(), np.ones(len(descs), np.bool_)
    for _ in range(3):
        is_shrinking &= fp.analyze(expected, device=device)["resolved_mip_levels"] > 1
        smaller = expected.copy()
        for side in ("width", "height"):
            smaller[side] = np.maximum(expected[side] // 2, 1)
        depths, is_volume = smaller["depth_or_array_size"], descs["dimension"] == 4
        depths[is_volume] = np.maximum(depths[is_volume] // 2, 1)
        smaller["mip_levels"] -= expected["mip_levels"] > 0
        is_shrinking &= fp.analyze(smaller, device=device, on_invalid="zero")["valid"]
        expected[is_shrinking] = smaller[is_shrinking]
    assert 0 < is_shrinking.sum() < len(descs)
    assert fp.drop_mips(descs, 3, device=device).tolist() == expected.tolist()
