"""Checks that examples/com_cooker writes the bytes that `pack` returns, and refuses bad files.

Usage: check_com_cooker.py COMMAND...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import d3dfootprint as fp

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/support"))
from texture_files import dx10_dds, ktx2  # noqa: E402

PIXELS = bytes(range(1, 252)) * 4
GOOD_FILES = {
    "BC7 with mips": dx10_dds(20, 12, "BC7_UNORM", mips=5, payload=PIXELS[:400]),
    "NV12": dx10_dds(6, 4, "NV12", payload=PIXELS[:36]),
    "volume": dx10_dds(5, 3, "R8_UNORM", mips=2, depth=4, payload=PIXELS[:64]),
    "KTX2 array": ktx2(9, 2, 2, [b"AAAABBBB", b"ab"], layers=2),
    "example": (ROOT / "examples/content/props/crate_color.dds").read_bytes(),
}
BAD_FILES = {
    "short DDS header": GOOD_FILES["NV12"][:100],
    "short DDS pixels": GOOD_FILES["NV12"][:-1],
    "short KTX2 header": GOOD_FILES["KTX2 array"][:50],
    "short KTX2 pixels": GOOD_FILES["KTX2 array"][:-1],
}


def cook(content, folder):
    (folder / "texture").write_bytes(content)
    command = [*sys.argv[1:], folder / "texture", folder / "cooked"]
    return subprocess.run(command, capture_output=True, text=True, input="")


with tempfile.TemporaryDirectory() as scratch:
    for name, content in GOOD_FILES.items():
        result = cook(content, Path(scratch))
        assert result.returncode == 0, (name, result.stderr)
        texture = fp.read_texture(content)
        expected = fp.pack(texture.desc, texture.data).tobytes()
        assert Path(scratch, "cooked").read_bytes() == expected, name
    for name, content in BAD_FILES.items():
        result = cook(content, Path(scratch))
        assert result.returncode == 1, name
        assert "D3DFP_UNREADABLE: " in result.stderr, (name, result.stderr)
