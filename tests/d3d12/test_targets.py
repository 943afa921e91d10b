"""Every target and every thread count gives the bytes that the plain rules give."""

import concurrent.futures
import dataclasses
import multiprocessing
import os
import subprocess
import sys
import zlib

import numpy as np
import pytest

import d3dfootprint as fp
from d3dfootprint.device import GPUS
from samples import DEVICES, PERMISSIVE, mixed_descs
from workloads import WORKLOADS

RAGGED = [fp.mip_chains, fp.copyable_footprints, fp.staging_layout, fp.tilings]


def checksums(descs, **options):
    arrays = {"validate": fp.validate(descs, **options)}
    rows = np.arange(len(descs))
    heaps = np.take(list(fp.HeapFlags), rows, mode="wrap"), 1 + rows % 5, rows % 7 == 0
    arrays["validate in heaps"] = fp.validate(descs, *heaps, **options)
    options["on_invalid"] = "zero"
    arrays["drop_mips"] = fp.drop_mips(descs, rows % 4, rows % 3001, **options)
    arrays["analyze"] = fp.analyze(descs, **options)
    for calculation in [*RAGGED, fp.allocation_info]:
        parts = vars(calculation(descs, **options))
        arrays |= {f"{calculation.__name__}.{name}": part for name, part in parts.items()}
    return {name: zlib.crc32(np.asarray(array).tobytes()) for name, array in arrays.items()}


@pytest.mark.parametrize("seed", range(len(DEVICES)))
def test_targets_match_the_plain_rules(seed):
    parts = [mixed_descs(150_000, seed), *(make(20_000, seed) for make in WORKLOADS.values())]
    descs = fp.as_descs(parts)
    with fp.use_target("reference"):
        expected = checksums(descs, device=DEVICES[seed])
    for name in fp.available_targets()[:-1]:
        with fp.use_target(name):
            assert checksums(descs, device=DEVICES[seed]) == expected, name


@pytest.mark.parametrize("field", fp.RESOURCE_DESC1.names)
def test_targets_name_the_same_rules_when_a_field_is_too_large_for_a_lane(field):
    descs, rng = mixed_descs(50_000), np.random.default_rng(1)
    bits = 8 * descs.dtype[field].itemsize
    shifts = rng.integers(64 - bits, 56, len(descs), np.uint64)
    descs[field] = rng.integers(0, 2**64, len(descs), np.uint64) >> shifts
    with fp.use_target("reference"):
        expected = fp.validate(descs, device=PERMISSIVE)
    for name in fp.available_targets()[:-1]:
        with fp.use_target(name):
            assert np.array_equal(fp.validate(descs, device=PERMISSIVE), expected), name


@pytest.mark.parametrize("gpu", GPUS)
def test_a_rows_answer_does_not_depend_on_its_neighbours(gpu, target):
    descs = mixed_descs(1100)
    options = {"on_invalid": "zero", "device": fp.Device(gpu=gpu)}
    whole = fp.analyze(descs, **options)
    for count in [*range(70), 1023, 1024, 1025]:
        assert fp.analyze(descs[7:][:count], **options).tolist() == whole[7:][:count].tolist()


@pytest.mark.parametrize("gpu", GPUS[1:])
def test_targets_agree_under_every_gpu(gpu):
    descs, device = mixed_descs(100_000), dataclasses.replace(PERMISSIVE, gpu=gpu)
    with fp.use_target("reference"):
        expected = checksums(descs, device=device)
    for name in fp.available_targets()[:-1]:
        with fp.use_target(name):
            assert checksums(descs, device=device) == expected, name


def test_thread_counts_agree():
    descs = mixed_descs(150_001)
    expected = checksums(descs, threads=1)
    for threads in (2, 3, 1000, None):
        assert checksums(descs, threads=threads) == expected


def test_calls_from_several_python_threads():
    inputs = [mixed_descs(40_000, seed) for seed in range(6)]
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(checksums, inputs)) == [checksums(descs) for descs in inputs]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_work_after_fork():
    descs = mixed_descs(80_000)
    expected = checksums(descs, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(checksums, [descs], {"threads": 2}).get(120) == expected


def test_a_target_can_be_seen_and_forced():
    before = fp.active_target()
    with fp.use_target("baseline"):
        assert fp.active_target() == "baseline"
    assert fp.active_target() == before
    with pytest.raises(ValueError, match="runs only"), fp.use_target("altivec"):
        pass
    program = "import d3dfootprint as fp; print(fp.active_target())"
    environment = os.environ | {"D3DFOOTPRINT_TARGET": "reference"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.strip() == "reference"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_no_more_threads_start_than_the_process_may_run_on():
    program = """
import os, threading
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
import numpy as np, d3dfootprint as fp
descs = np.repeat(fp.texture2d([999], 999, 28), 2_000_000)
worker = threading.Thread(target=lambda: [fp.analyze(descs) for _ in range(3)])
before = most = len(os.listdir("/proc/self/task"))
worker.start()
while worker.is_alive():
    most = max(most, len(os.listdir("/proc/self/task")))
print(most - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) == 1
