"""The C API, built as a shared library and called on one thread into memory that is reused."""

import ctypes
import functools
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import d3dfootprint as fp
from d3dfootprint import d3d9

Array = npt.NDArray[Any]

ROOT = Path(__file__).resolve().parent.parent
_BUILD = ROOT / "build/benchmark"
_OPTIONS = np.array([(24, 1, 0, 0)], "u4,u4,u8,u8")  # d3dfp_options, with one thread
_BAD_ROWS, _MOST_ARGUMENTS = 1, 9
# The sizes of the structs in d3dfootprint.h.
_SUMMARY, _ALLOCATION, _FINDING, _MIP, _TILING = "V72", "V24", "V16", "V24", "V16"
_FOOTPRINT, _REGION_FOOTPRINT, _TILE, _REPLAY_FINDING = "V40", "V56", "V20", "V32"
_REQUEST = "V40"


@functools.cache
def path() -> str:
    """Build the library. A later run builds only what changed."""
    for command in (
        ["cmake", ROOT, "-B", _BUILD, "-GNinja", "-DBUILD_SHARED_LIBS=ON"],
        ["cmake", "--build", _BUILD],
        ["cc", "-O2", "-shared", "-fPIC", ROOT / "benchmarks/repeat.c", "-o", _BUILD / "repeat.so"],
    ):
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return f"{_BUILD}/cpp/libd3dfootprint.so"


@functools.cache
def _libraries() -> tuple[ctypes.CDLL, ctypes.CDLL]:
    return ctypes.CDLL(path()), ctypes.CDLL(f"{_BUILD}/repeat.so")


class Call:
    """A function with its arguments. Each is a number, or an array that stands for its address."""

    def __init__(self, name: str, *arguments: int | Array) -> None:
        self._name, self._kept_alive = name, arguments
        self._words = np.zeros(_MOST_ARGUMENTS, np.uint64)
        self._words[: len(arguments)] = [
            each if isinstance(each, int) else each.ctypes.data for each in arguments
        ]

    def __call__(self, times: int = 1, library: ctypes.CDLL | None = None) -> None:
        """Make the call, in the CMake build unless another `library` is given."""
        cmake_build, loop = _libraries()
        if library is None:
            library = cmake_build
        words, count = ctypes.c_void_p(self._words.ctypes.data), ctypes.c_size_t(times)
        if (status := loop.repeat(library[self._name], words, count)) > _BAD_ROWS:
            raise RuntimeError(f"{self._name} returned {status}")


def _struct(*members: int | Array) -> Array:
    """A struct of 64-bit members. Its dtype's metadata keeps alive the arrays that it points to."""
    words = [each if isinstance(each, int) else each.ctypes.data for each in members]
    return np.array(words, np.dtype(np.uint64, metadata={"members": members}))


def _descs(descs: Array) -> Array:
    return _struct(descs, len(descs), 0, descs.itemsize)


def _each(descs: Array, dtype: npt.DTypeLike) -> Array:
    return np.zeros(len(descs), dtype)


def _ragged(name: str, descs: Array, inputs: list[Any], row_type: Any, *outputs: Array) -> Call:
    starts = np.zeros(len(descs) + 1, np.int64)
    before = [_descs(descs), *inputs, _OPTIONS, starts, _each(descs, "u1")]
    Call(name, *before, 0, 0, *outputs)()
    rows = np.zeros(starts[-1], row_type)
    return Call(name, *before, rows, len(rows), *outputs)


def _sized(name: str, item_type: str, *inputs: int | Array) -> Call:
    """For a function that ends with an output, its capacity and the size needed."""
    needed = np.zeros(1, np.uint64)
    Call(name, *inputs, 0, 0, needed)()
    output = np.zeros(int(needed[0]), item_type)
    return Call(name, *inputs, output, len(output), needed)


def analyze(descs: Array) -> Call:
    return Call("d3dfp_analyze", _descs(descs), _OPTIONS, _each(descs, _SUMMARY))


def allocation_info(descs: Array) -> Call:
    outputs = _each(descs, "i8"), _each(descs, "u1"), np.zeros(1, _ALLOCATION)
    return Call("d3dfp_allocation_info", _descs(descs), _OPTIONS, *outputs)


def drop_mips(descs: Array, count: int, max_size: int) -> Call:
    outputs = _each(descs, fp.RESOURCE_DESC1), _each(descs, "u1")
    return Call("d3dfp_drop_mips", _descs(descs), count, max_size, _OPTIONS, *outputs)


def validate(descs: Array, heap_flags: int | None = None, heap_type: int = 0) -> Call:
    placement = np.array([20, heap_flags or 0, heap_type, heap_flags is not None, 0], np.uint32)
    return _sized("d3dfp_validate", _FINDING, _descs(descs), placement, _OPTIONS)


def explain(desc: Array) -> Call:
    return _sized("d3dfp_explain", "u1", _descs(desc), 0, 0, _OPTIONS)


def explain_alignment(desc: Array) -> Call:
    return _sized("d3dfp_explain_alignment", "u1", _descs(desc), 0, _OPTIONS)


def mip_chains(descs: Array) -> Call:
    return _ragged("d3dfp_mip_chains", descs, [], _MIP)


def tilings(descs: Array) -> Call:
    tails = _each(descs, "i8"), _each(descs, "i8")
    return _ragged("d3dfp_tilings_and_tails", descs, [], _TILING, *tails)


def copyable_footprints(descs: Array) -> Call:
    return _ragged("d3dfp_copyable_footprints", descs, [0, 0], _FOOTPRINT, _each(descs, "i8"))


def staging_layout(descs: Array) -> Call:
    outputs = _each(descs, "i8"), np.zeros(1, np.int64)
    return _ragged("d3dfp_staging_layout", descs, [], _FOOTPRINT, *outputs)


def _boxes(columns: dict[str, Array]) -> list[Any]:
    sides = [(side, "u4") for side in ("top", "bottom", "front", "back")]
    dtype = [("left", "u8"), ("right", "u8"), *sides, ("subresource", "u4"), ("to_edges", "u4")]
    boxes = _each(columns["left"], dtype)
    for name, values in (columns | {"to_edges": 4}).items():  # D3DFP_TO_BACK_EDGE
        boxes[name] = values
    return [boxes, len(boxes)]


def region_footprints(descs: Array, **boxes: Array) -> Call:
    rows = _each(descs, _REGION_FOOTPRINT)
    return Call("d3dfp_region_footprints", _descs(descs), *_boxes(boxes), _OPTIONS, rows)


def region_tiles(descs: Array, **boxes: Array) -> Call:
    return _ragged("d3dfp_region_tiles", descs, _boxes(boxes), _TILE)


def upload_requests(descs: Array, max_bytes: int) -> Call:
    return _ragged("d3dfp_upload_requests", descs, [_struct(max_bytes), 1], _REQUEST)


def pack(desc: Array, data: Array) -> Call:
    return _sized("d3dfp_pack", "u1", _descs(desc), 0, _OPTIONS, data, len(data))


def unpack(desc: Array, staging: Array) -> Call:
    return _sized("d3dfp_unpack", "u1", _descs(desc), 0, _OPTIONS, staging, len(staging))


def analyze_locks(resources: Array, locks: Array) -> Call:
    inputs = resources, len(resources), locks, len(locks), _OPTIONS
    return Call("d3dfp9_analyze_locks", *inputs, _each(locks, d3d9.LOCK_RESULT))


def validate_locks(resources: Array, locks: Array) -> Call:
    inputs = resources, len(resources), locks, len(locks), _OPTIONS
    return _sized("d3dfp9_validate_locks", _FINDING, *inputs)


def explain_locks(resources: Array, lock: Array) -> Call:
    return _sized("d3dfp9_explain_lock", "u1", resources, len(resources), lock)


def to_d3d12(resources: Array) -> Call:
    outputs = _each(resources, fp.RESOURCE_DESC1), _each(resources, d3d9.CONVERSION)
    return Call("d3dfp9_to_d3d12", resources, len(resources), _OPTIONS, *outputs)


def replay(resources: Array, events: Array) -> Call:
    inputs = resources, len(resources), events, len(events), 2
    counts = _struct(72, *[0] * 8)  # a d3dfp9_replay_output with no arrays
    Call("d3dfp9_replay", *inputs, counts)()
    frames, findings = np.zeros(counts[5], d3d9.TOTALS), np.zeros(counts[8], _REPLAY_FINDING)
    totals = _each(events, "u1"), _each(resources, d3d9.TOTALS), frames, len(frames), 0
    return Call("d3dfp9_replay", *inputs, _struct(72, *totals, findings, len(findings), 0))
