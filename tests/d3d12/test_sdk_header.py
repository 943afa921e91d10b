"""Our dtypes, enums and constants, asserted at compile time against Microsoft's d3d12.h."""

import shutil
import subprocess
from pathlib import Path

import pytest

import d3dfootprint as fp
from d3dfootprint import _core
from outside import ROOT

INCLUDE = Path("/usr/include")
NOT_IN_SDK_606 = {
    "DXGI_FORMAT_A4B4G4R4_UNORM",
    "D3D12_RESOURCE_FLAG_USE_TIGHT_ALIGNMENT",
    "D3D12_HEAP_FLAG_TOOLS_USE_MANUAL_WRITE_TRACKING",
    "D3D12_HEAP_TYPE_GPU_UPLOAD",
}
TABLES = {
    "DXGI_FORMAT_": _core.FORMATS,
    "D3D12_RESOURCE_DIMENSION_": _core.DIMENSIONS,
    "D3D12_TEXTURE_LAYOUT_": _core.LAYOUTS,
    "D3D12_RESOURCE_FLAG_": _core.RESOURCE_FLAGS,
    "D3D12_HEAP_FLAG_": _core.HEAP_FLAGS,
    "D3D12_HEAP_TYPE_": _core.HEAP_TYPES,
    "D3D_FEATURE_LEVEL_": _core.FEATURE_LEVELS,
    "D3D12_": _core.CONSTANTS,
}


def sdk_member(name):
    member = name.title().replace("_", "")
    if name.startswith("mip_region"):
        return member.replace("MipRegion", "SamplerFeedbackMipRegion.")
    return member.replace("Sample", "SampleDesc.")


def layout_claims(struct, dtype, members):
    for name, member in members.items():
        yield f"offsetof({struct}, {member}) == {dtype.fields[name][1]}"
        yield f"sizeof({struct}{{}}.{member}) == {dtype[name].itemsize}"


@pytest.mark.skipif(
    not (INCLUDE / "directx/d3d12.h").exists() or not shutil.which("c++"),
    reason="needs directx-headers-dev and a C++ compiler",
)
def test_against_d3d12_h():
    claims = [
        f"{prefix}{name} == {value}u"
        for prefix, table in TABLES.items()
        for name, value in table.items()
        if prefix + name not in NOT_IN_SDK_606
    ]
    for struct in ("RESOURCE_DESC", "RESOURCE_DESC1"):
        dtype = getattr(fp, struct)
        claims.append(f"sizeof(D3D12_{struct}) == {dtype.itemsize}")
        claims += layout_claims(f"D3D12_{struct}", dtype, {n: sdk_member(n) for n in dtype.names})
    for name in fp.FOOTPRINT.names[:6]:
        member = "Offset" if name == "offset" else f"Footprint.{sdk_member(name)}"
        placed = "D3D12_PLACED_SUBRESOURCE_FOOTPRINT"
        claims.append(f"offsetof({placed}, {member}) == offsetof(d3dfp_footprint, {name})")
        claims.append(f"sizeof({placed}{{}}.{member}) == sizeof(d3dfp_footprint::{name})")

    source = "#include <cstddef>\n#include <wsl/winadapter.h>\n#include <directx/d3d12.h>\n"
    source += f'#include "{ROOT}/cpp/include/d3dfootprint.h"\n'
    source += "".join(f"static_assert({claim});\n" for claim in claims)
    command = ["c++", "-std=c++17", "-fsyntax-only", f"-I{INCLUDE}/wsl/stubs", "-xc++", "-"]
    compiled = subprocess.run(command, input=source, text=True, capture_output=True)
    assert compiled.returncode == 0, compiled.stderr
