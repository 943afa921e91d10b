"""The harder baseline: the loop of plain_loop.cpp, which a programmer would write instead."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import numpy.typing as npt

import d3dfootprint as fp

_BLOCK = np.dtype([("side_log2", "u1"), ("bytes", "u1")])
_FORMAT_COUNT = 256


@functools.cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "plain_loop.so")
        source = Path(__file__).with_suffix(".cpp")
        subprocess.run(["g++", "-O2", "-shared", "-fPIC", source, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def _blocks() -> npt.NDArray[np.void]:
    formats = fp.format_info(np.arange(_FORMAT_COUNT))
    blocks = np.empty(_FORMAT_COUNT, _BLOCK)
    blocks["side_log2"] = np.where(formats["block_compressed"], 2, 0)
    blocks["bytes"] = np.maximum(formats["bits"] // 8, 1)  # a buffer's width counts bytes
    return blocks


class PlainLoop:
    """The mip counts and the memory that the loop must be given are prepared here, untimed."""

    def __init__(self, descs: npt.NDArray[np.void]) -> None:
        summary = fp.analyze(descs)
        planes = fp.format_info(descs["format"])["planes"]
        row_count = (summary["subresource_count"] // planes).sum()
        self._descs = descs.copy()
        self._descs["mip_levels"] = summary["resolved_mip_levels"]
        self._blocks = _blocks()
        self._rows = [np.empty(row_count, dtype) for dtype in ("V32", "u4", "u8")]
        self._totals = np.zeros(len(descs), np.uint64)
        has_one_plane = planes == 1
        for call in (self.totals, self.footprints):
            call()
            if (self._totals != summary["copyable_bytes"])[has_one_plane].any():
                raise RuntimeError("the plain loop's totals differ from ours")

    def totals(self) -> None:
        self._call([0, 0, 0])

    def footprints(self) -> None:
        self._call([array.ctypes.data for array in self._rows])

    def _call(self, row_addresses: list[int]) -> None:
        _library().plain_footprints(
            ctypes.c_void_p(self._descs.ctypes.data),
            ctypes.c_size_t(len(self._descs)),
            ctypes.c_void_p(self._blocks.ctypes.data),
            *map(ctypes.c_void_p, row_addresses),
            ctypes.c_void_p(self._totals.ctypes.data),
        )
