"""Checks that the C header's structs and enums match those of the core."""

import re
import shutil
import subprocess

import pytest

import d3dfootprint as fp
from d3dfootprint import _core, d3d9
from outside import ROOT

# These have the layout of their dtypes.
STRUCTS = {
    "d3dfp_desc": fp.RESOURCE_DESC1,
    "d3dfp9_resource": d3d9.RESOURCE,
    "d3dfp9_lock": d3d9.LOCK,
    "d3dfp9_conversion": d3d9.CONVERSION,
    "d3dfp9_totals": d3d9.TOTALS,
}
# Python's rows are wider than these, so they are compared with the core's own struct instead.
TWINS = {"d3dfp9_lock_result": ("d3dfp::d3d9::LockResult", d3d9.LOCK_RESULT)}
# The core writes these by member name, and they keep the layout that they were released with.
RELEASED_SIZES = {
    "d3dfp_upload_request": 40,
    "d3dfp_summary": 72,
    "d3dfp_mip": 24,
    "d3dfp_tiling": 16,
    "d3dfp_footprint": 40,
}
HEADERS = ["include/d3dfootprint.h", "d3d9/lock_result.hpp"]


def test_the_constants_are_the_cores_tables():
    tables = {
        "FORMAT": _core.FORMATS,
        "DIMENSION": _core.DIMENSIONS,
        "LAYOUT": _core.LAYOUTS,
        "RESOURCE_FLAG": _core.RESOURCE_FLAGS,
        "HEAP_FLAG": _core.HEAP_FLAGS,
        "HEAP_TYPE": _core.HEAP_TYPES,
        "FEATURE_LEVEL": _core.FEATURE_LEVELS,
    }
    text = (ROOT / "cpp/include/d3dfootprint_constants.h").read_text(encoding="utf-8")
    assert {name: int(value, 0) for name, value in re.findall(r"D3DFP_(\w+) = (\w+)", text)} == {
        f"{kind}_{name}": value for kind, table in tables.items() for name, value in table.items()
    }


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler called c++")
def test_the_header_matches_the_core():
    claims = [f"D3DFP9_{member.name} == {member.value}" for member in [*d3d9.Type, *d3d9.Event]]
    claims += [f"D3DFP_PIXELS_{name.upper()} == {value}" for name, value in _core.PIXELS.items()]
    claims.append(f"D3DFP_PACKED_TILE == {fp.PACKED_TILE}")
    claims.append(f"offsetof(d3dfp9_event, call) == {d3d9.EVENT.fields['resource'][1]}")
    claims += [f"sizeof({struct}) == {size}" for struct, size in RELEASED_SIZES.items()]
    for struct, dtype in STRUCTS.items():
        claims.append(f"sizeof({struct}) == {dtype.itemsize}")
        for name, (kind, offset) in dtype.fields.items():
            claims.append(f"offsetof({struct}, {name}) == {offset}")
            claims.append(f"sizeof({struct}::{name}) == {kind.itemsize}")
    for struct, (twin, dtype) in TWINS.items():
        claims.append(f"sizeof({struct}) == sizeof({twin})")
        for name in dtype.names:
            claims.append(f"offsetof({struct}, {name}) == offsetof({twin}, {name})")
            claims.append(f"sizeof({struct}::{name}) == sizeof({twin}::{name})")
    source = "".join(f'#include "{header}"\n' for header in HEADERS)
    source += "".join(f"static_assert({each});\n" for each in claims)
    command = ["c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/cpp", "-xc++", "-"]
    compiled = subprocess.run(command, input=source, text=True, capture_output=True)
    assert compiled.returncode == 0, compiled.stderr
