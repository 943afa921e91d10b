"""The C library and the headers that the Python package carries."""

import ctypes
import re
from pathlib import Path

import numpy as np

import d3dfootprint as fp
from outside import ROOT

FORMAT_FACTS = np.dtype(
    [
        *[(name, "u4") for name in ("bits", "unit_width", "unit_height", "planes")],
        *[(name, "u4") for name in ("support1", "support2", "optional_support1")],
        *[(name, "?") for name in ("block_compressed", "video", "has_mips")],
    ],
    align=True,
)


def test_the_headers_are_those_of_the_source():
    def contents(folder):
        return {path.name: path.read_text("utf-8") for path in Path(folder).iterdir()}

    assert contents(fp.get_include()) == contents(ROOT / "cpp/include")


def test_the_library_has_every_function_of_the_header():
    library = ctypes.CDLL(fp.get_library())
    header = Path(fp.get_include(), "d3dfootprint.h").read_text("utf-8")
    names = re.findall(r"(?m)^D3DFP_API [^(]*\b(d3dfp9?_\w+)\(", header)
    assert len(names) > 40
    assert [name for name in names if not hasattr(library, name)] == []
    library.d3dfp_version.restype = ctypes.c_char_p
    assert library.d3dfp_version().decode() == fp.__version__


def test_format_info_is_the_same_in_c():
    library = ctypes.CDLL(fp.get_library())
    facts = np.zeros((), FORMAT_FACTS)
    address = ctypes.c_void_p(facts.ctypes.data)
    for format in fp.Format:
        assert library.d3dfp_format_info(format.value, None, address) == 0
        expected = fp.format_info(format)
        assert facts[list(expected.dtype.names)].item() == expected.item(), format
        assert not facts["support1"] & facts["optional_support1"]
