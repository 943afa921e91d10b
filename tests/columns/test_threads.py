"""Calls from many threads at once. This needs only numpy, so that free-threaded Python runs it."""

import concurrent.futures
import subprocess
import sys
import sysconfig
import threading

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint import d3d9

THREAD_COUNT = 8
NAMES = ["BC7_UNORM", "dxt5", "R16G16B16A16_FLOAT", "rgba8"] * 50
# All the threads read these same objects.
FORMATS = [NAMES, np.array(NAMES), np.array(NAMES, object), np.array(NAMES, "T")]
WIDTHS = np.arange(1, 201) * 4
LARGE = fp.texture2d(np.arange(40_000) % 2000 + 1, 64, "R8_UNORM")


def results_of(number, device):
    """Use each kind of call, with arguments and a target that depend on the number."""
    targets = fp.available_targets()
    name = targets[number % len(targets)]
    with fp.use_target(name):
        descs = fp.texture2d(WIDTHS, 4 * number + 4, FORMATS[number % len(FORMATS)])
        with pytest.raises(fp.InvalidDescriptorError) as error:
            fp.analyze(
                {"width": [4, -number - 1], "height": 4, "format": f"BC{number}x", "mips": 1}
            )
        texture = d3d9.resources("TEXTURE", "L8", WIDTHS, number + 1, pool="MANAGED")
        data = bytes([number]) * int(fp.mip_chains(descs[3]).sum("texel_bytes"))
        arrays = [
            fp.analyze(descs, device=device),
            fp.analyze(LARGE, fields="texel_bytes", threads=2),
            fp.replace(descs, format="BC1", flags=number % 2 * 4),
            fp.validate(descs, heap_type="UPLOAD", device=device),
            fp.copyable_footprints(descs, base_offset=512 * number).sum("offset"),
            fp.tilings(descs).rows,
            fp.unpack(descs[3], fp.pack(descs[3], data)),
            d3d9.analyze_locks(texture, d3d9.locks(resource=number)),
            d3d9.replay(texture, d3d9.events(["lock", "lock", "present"], number)).findings,
        ]
        assert fp.active_target() == name
    return [array.tobytes() for array in arrays], str(error.value), fp.explain(fp.buffer(0))


def test_threads_get_what_one_thread_gets():
    barrier = threading.Barrier(THREAD_COUNT)
    device = fp.Device("12_1")  # not yet used, so that the threads race to set it up
    numbers = range(12)

    def work(_):
        barrier.wait(timeout=60)
        return [results_of(number, device) for number in numbers]

    with concurrent.futures.ThreadPoolExecutor(THREAD_COUNT) as pool:
        found = list(pool.map(work, range(THREAD_COUNT)))
    expected = [results_of(number, fp.Device("12_1")) for number in numbers]
    assert found == [expected] * THREAD_COUNT


def test_importing_leaves_the_gil_as_it_was():
    program = "import sys, d3dfootprint; print(getattr(sys, '_is_gil_enabled', lambda: True)())"
    output = subprocess.check_output([sys.executable, "-W", "error", "-c", program], text=True)
    is_free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    assert output.strip() == str(not is_free_threaded)
