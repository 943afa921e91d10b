"""Checks that an engine's debug build can compile the library."""

import shutil
import subprocess

import pytest

from outside import ROOT


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
@pytest.mark.parametrize(
    ("options", "is_forced"),
    [
        (["-O0"], False),
        (["-O0", "-DD3DFP_SINGLE_FILE"], False),
        (["-O0", "-D__AVX2__"], True),
        (["-O2", "-DD3DFP_SINGLE_FILE"], True),
    ],
)
def test_inlining_is_forced_only_where_it_is_needed(options, is_forced):
    """Forced inlining without optimisation takes GCC many minutes and gigabytes."""
    command = ["c++", "-std=c++20", "-E", "-P", *options, f"-I{ROOT}/cpp", "-xc++", "-"]
    source = '#include "common/integers.hpp"\nD3DFP_INLINE void function();\n'
    expanded = subprocess.run(command, input=source, text=True, capture_output=True, check=True)
    last_line = expanded.stdout.strip().splitlines()[-1]
    assert ("always_inline" in last_line) == is_forced
