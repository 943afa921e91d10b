"""The peer: GetCopyableFootprints on Debian's vkd3d, in a native loop."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import c_library
import d3dfootprint as fp


def _address(array: npt.NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def open_library(is_offline: bool = False) -> ctypes.CDLL:
    """Build the loop, with vkd3d's device or with our OfflineDevice."""
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "peer.so"), Path(__file__).with_name("vkd3d_peer.cpp")
        options = ["-O2", "-shared", "-fPIC", "-fpermissive", "-w", "-I/usr/include/vkd3d"]
        ours = ["-DOFFLINE", f"-I{c_library.ROOT}/cpp/include"]
        linked = [*ours, c_library.path()] if is_offline else ["-lvkd3d-utils"]
        linked += [f"-Wl,-rpath,{Path(c_library.path()).parent}"]
        subprocess.run(["g++", *options, source, *linked, "-o", built], check=True)
        library = ctypes.CDLL(str(built))
    if library.peer_open() != 0:
        raise RuntimeError("vkd3d made no device; install mesa-vulkan-drivers")
    return library


class Peer:
    """The mips and subresources that vkd3d must be told are worked out here, and not timed."""

    def __init__(self, library: ctypes.CDLL, descs: npt.NDArray[np.void]) -> None:
        summary = fp.analyze(descs)
        planes = fp.format_info(descs["format"])["planes"]
        self._library, self._descs = library, descs.copy()
        self._descs["mip_levels"] = summary["resolved_mip_levels"]
        self._subresources = (summary["subresource_count"] // planes).astype(np.uint32)
        self._row_count = int(self._subresources.sum())
        self._totals = np.zeros(len(descs), np.uint64)
        # This version of vkd3d gives depth-stencil formats one plane.
        if not np.array_equal(self.totals()[planes == 1], summary["copyable_bytes"][planes == 1]):
            raise RuntimeError("vkd3d's totals differ from ours, so the times are not comparable")

    def totals(self) -> npt.NDArray[np.uint64]:
        self._call(None, None, None)
        return self._totals

    def footprints(self, outputs: list[npt.NDArray[Any]] | None = None) -> list[npt.NDArray[Any]]:
        """Into fresh arrays, unless it is given those of an earlier call."""
        outputs = outputs or [np.empty(self._row_count, dtype) for dtype in ("V32", "u4", "u8")]
        self._call(*map(_address, outputs))
        return outputs

    def _call(self, *outputs: ctypes.c_void_p | None) -> None:
        inputs = _address(self._descs), ctypes.c_size_t(len(self._descs))
        self._library.peer_footprints(
            *inputs, _address(self._subresources), *outputs, _address(self._totals)
        )
