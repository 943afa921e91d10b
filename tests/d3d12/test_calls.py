"""What all calculations share: bad rows, options, result types, limits and Ctrl-C."""

import _thread
import contextlib
import dataclasses
import gc
import pickle
import signal
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

import d3dfootprint as fp
from samples import PERMISSIVE, mixed_descs

RAGGED = [fp.mip_chains, fp.copyable_footprints, fp.staging_layout, fp.tilings]
CALCULATIONS = [fp.analyze, fp.allocation_info, fp.drop_mips, *RAGGED]


@pytest.mark.parametrize("calculation", CALCULATIONS)
def test_bad_rows_raise_by_default(calculation):
    descs = fp.texture2d(8, 8, 28, mip_levels=[1] + [9] * 20)
    with pytest.raises(fp.InvalidDescriptorError, match="20 of 21 rows") as caught:
        calculation(descs)
    assert caught.value.indices.tolist() == list(range(1, 21))
    assert "row 1: mip_levels is 9, but 8x8 has at most 4" in str(caught.value)
    assert "and 15 more" in str(caught.value)


@pytest.mark.parametrize("calculation", CALCULATIONS)
def test_a_caught_error_does_not_keep_the_arrays_alive(calculation, request):
    gc.disable()
    request.addfinalizer(gc.enable)
    descs = fp.buffer([0, 1])
    watched = weakref.ref(descs)
    with contextlib.suppress(fp.InvalidDescriptorError):
        calculation(descs)
    del descs
    assert watched() is None


@pytest.mark.parametrize("calculation", RAGGED)
def test_a_bad_row_can_have_no_subresources_instead(calculation):
    result = calculation(fp.texture2d(8, 8, 28, mip_levels=[2, 9, 3]), on_invalid="zero")
    assert (result.valid.tolist(), result.starts.tolist()) == ([True, False, True], [0, 2, 2, 5])
    assert [len(rows) for rows in result] == [2, 0, 3]
    assert np.shares_memory(result[-1], result.rows)
    with pytest.raises(IndexError):
        result[3]


@pytest.mark.parametrize("count", [0, 1, 30_001])
@pytest.mark.parametrize("calculation", [*RAGGED, fp.region_tiles])
def test_arrow_gets_every_field_of_every_row(calculation, count):
    descs = mixed_descs(count)
    descs["width"] %= 1 << 20  # or a single buffer could have millions of tiles
    result = calculation(descs, on_invalid="zero")
    lists = result.to_arrow()
    assert np.array_equal(lists.offsets, result.starts)
    assert lists.is_valid().to_pylist() == result.valid.tolist()
    for name in result.rows.dtype.names:
        assert np.array_equal(lists.values.field(name), result.rows[name])


@pytest.mark.parametrize("empty", [[], fp.buffer([]), {"dimension": [], "width": []}])
def test_empty_input_gives_empty_output(empty):
    for calculation in [fp.analyze, fp.validate, fp.explain, fp.drop_mips, *RAGGED]:
        assert len(calculation(empty)) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((4,), "first_subresource is 4, but the last subresource is 3"),
        ((1, 4), "num_subresources is 4, but from subresource 1 there are 3"),
        ((-1,), "first_subresource is -1"),
        ((0, -1), "num_subresources is -1"),
        ((0, None, 2**63), "base_offset is 9223372036854775808"),
        ((0, None, 2**63 - 9), r"past 2\^63"),
        ((0, None, 0.5), "base_offset is 0.5"),
    ],
)
def test_bad_ranges(arguments, message):
    with pytest.raises(fp.InvalidDescriptorError, match=message):
        fp.copyable_footprints(fp.texture2d(8, 8, 28), *arguments)


@pytest.mark.parametrize(
    ("desc", "message"),
    [
        (fp.texture1d(8, 28), "TEXTURE1D"),
        (fp.texture2d(8, 8, "NV12"), "NV12"),
        (fp.texture2d(8, 8, 28, sample_count=32, flags=1), "32 samples"),
        (fp.buffer(2**49), "32 bits"),
    ],
)
def test_what_cannot_be_tiled(desc, message):
    with pytest.raises(fp.InvalidDescriptorError, match=message):
        fp.tilings(desc, device=fp.Device(address_bits_per_resource=50))


@pytest.mark.parametrize(
    "options", [{"on_invalid": "ignore"}, {"threads": 0}, {"threads": 1.5}, {"device": "12_0"}]
)
def test_wrong_options_are_named(options):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(options))} is"):
        fp.analyze(fp.buffer(1), **options)


def test_out():
    descs = fp.buffer([1, 2, 3])
    for out in (np.empty(3, fp.SUMMARY), np.empty(6, fp.SUMMARY)[::2]):
        assert fp.analyze(descs, out=out) is out
        assert out["texel_bytes"].tolist() == [1, 2, 3]
    with pytest.raises(ValueError, match="shape"):
        fp.analyze(descs, out=np.empty(2, fp.SUMMARY))
    with pytest.raises(TypeError, match="the result's dtype"):
        fp.analyze(descs, out=np.empty(3, "V72"))


def test_out_may_overlap_the_input():
    out = np.zeros(100, fp.SUMMARY)
    descs = out.view(np.uint8)[:6400].view(fp.RESOURCE_DESC1)
    descs[:] = fp.buffer(np.arange(1, 101))
    assert fp.analyze(descs, out=out)["texel_bytes"].tolist() == list(range(1, 101))


@pytest.mark.parametrize("dtype", [fp.SUMMARY, fp.FINDING, fp.MIP, fp.FOOTPRINT, fp.TILING])
def test_results_have_no_hidden_padding(dtype):
    assert dtype == np.dtype([(name, dtype[name]) for name in dtype.names])
    assert all(dtype[name] == np.int64 for name in dtype.names if name.endswith("_bytes"))


def test_a_result_too_large_for_memory_is_refused_with_its_size():
    largest = fp.texture2d(16384, 16384, "D24_UNORM_S8_UINT", array_size=2048)
    message = f"61440000000 rows would take {61440 * 60 * 10**6} bytes"
    if sys.platform == "win32":  # there numpy's own allocation fails
        message = "Unable to allocate"
    with pytest.raises(MemoryError, match=message):
        fp.copyable_footprints(np.broadcast_to(largest, 10**6))


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_call(threads, request):
    # A job that a shell starts in the background ignores Ctrl-C, and would never end.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    endless = np.broadcast_to(fp.buffer(1), 2**50)
    timer = threading.Timer(0.1, _thread.interrupt_main)  # it runs only if the GIL is released
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        fp.validate(endless, threads=threads)
    timer.join()


def test_device_defaults_follow_the_feature_level():
    levels = ["10_0", "11_1", "12_0", "12_1", "12_2"]
    assert [fp.Device(level).tiled_tier for level in levels] == [0, 0, 2, 2, 3]
    assert [fp.Device(level).unaligned_block_textures for level in levels] == [0, 0, 0, 0, 1]
    assert not fp.Device("12_2", unaligned_block_textures=False).unaligned_block_textures
    with pytest.raises(dataclasses.FrozenInstanceError):
        fp.Device().tiled_tier = 3


@pytest.mark.parametrize(
    "fields",
    [
        {"feature_level": "9_3"},
        {"tiled_tier": 5},
        {"msaa_uav": "no"},
        {"address_bits_per_process": 0},
    ],
)
def test_a_wrong_device_is_named(fields):
    with pytest.raises(ValueError, match=f"{next(iter(fields))} is"):
        fp.Device(**fields)


def test_devices_results_and_errors_survive_pickling():
    def copy(value):
        return pickle.loads(pickle.dumps(value))

    desc = fp.texture2d(6, 6, "BC1_UNORM")
    layout = fp.staging_layout(desc, device=PERMISSIVE)
    assert copy(PERMISSIVE) == PERMISSIVE
    assert copy(layout).size == fp.staging_layout(desc, device=copy(PERMISSIVE)).size
    assert copy(layout)[0].tolist() == layout[0].tolist()
    assert copy(fp.Format.BC7_UNORM) is fp.Format.BC7_UNORM
    with pytest.raises(fp.InvalidDescriptorError) as caught:
        fp.analyze(desc)
    assert (str(copy(caught.value)), copy(caught.value).indices) == (str(caught.value), [0])


def test_import_needs_only_numpy():
    program = """if True:
        import sys, numpy
        before = set(sys.modules)
        import d3dfootprint as fp
        fp.copyable_footprints(fp.texture2d([8], 8, "BC1_UNORM"))
        added = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*sorted(added - sys.stdlib_module_names - {"numpy"}))
    """
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["d3dfootprint"]
