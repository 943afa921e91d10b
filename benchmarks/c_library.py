"""The C API, built as a shared library and called on one thread into memory that is reused."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import d3dfootprint as fp
from timing import Work

ROOT = Path(__file__).resolve().parent.parent
_SUMMARY, _FOOTPRINT = "V72", "V40"
_ONE_THREAD = np.array([(24, 1, 0, 0)], "u4,u4,u8,u8")  # d3dfp_options


class CLibrary:
    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for arguments in (
                [ROOT, "-B", folder, "-GNinja", "-DBUILD_SHARED_LIBS=ON"],
                ["--build", folder],
            ):
                subprocess.run(
                    ["cmake", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL
                )
            self._library = ctypes.CDLL(f"{folder}/cpp/libd3dfootprint.so")

    def analyze(self, descs: npt.NDArray[np.void]) -> Work:
        return self._call("d3dfp_analyze", descs, _ONE_THREAD, np.zeros(len(descs), _SUMMARY))

    def copyable_footprints(self, descs: npt.NDArray[np.void]) -> Work:
        rows = np.zeros(fp.analyze(descs)["subresource_count"].sum(), _FOOTPRINT)
        starts, totals = np.zeros(len(descs) + 1, np.int64), np.zeros(len(descs), np.int64)
        outputs = starts, np.zeros(len(descs), np.uint8), rows, len(rows), totals
        return self._call("d3dfp_copyable_footprints", descs, 0, 0, _ONE_THREAD, *outputs)

    def _call(self, name: str, descs: npt.NDArray[np.void], *others: Any) -> Work:
        """Each argument is an array, for a pointer to it, or a size."""

        def call() -> None:
            source = np.array([descs.ctypes.data, len(descs), 0, descs.itemsize], np.uint64)
            words = [
                each if isinstance(each, int) else each.ctypes.data for each in (source, *others)
            ]
            if status := self._library[name](*map(ctypes.c_size_t, words)):
                raise RuntimeError(f"{name} returned {status}")

        return call
