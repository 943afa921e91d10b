"""Compares OfflineDevice with Microsoft's answers. The arguments run offline_device_test."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import d3dfootprint as fp

FOLDER = Path(__file__).resolve().parents[3] / "shared/conformance"
SETTINGS = {"first_subresource": 0, "num_subresources": 0, "base_offset": 0}
SETTINGS |= {"tiled_tier": 2, "tight_alignment": 0}
WHOLE = ["total_bytes", "size", "alignment", "total_tiles", "standard_mips", "packed_mips"]
WHOLE += ["tile_width", "tile_height", "tile_depth"]
EACH = ["offset", "format", "width", "height", "depth", "row_pitch", "num_rows", "row_size"]


def cases():
    """Yield a descriptor, its settings, and the answers that are known."""
    for line in (FOLDER / "d3d12-cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["kind"] in ("footprints", "allocation", "tiling"):
            yield fp.as_descs(case["desc"]), case.get("args", {}), case["expect"]
    with np.load(FOLDER / "d3dx12-answers.npz") as answers:
        descs, summary, starts, rows = (answers[k] for k in ("descs", "summary", "starts", "rows"))
    for desc, totals, own in zip(descs, summary, np.split(rows, starts[1:-1]), strict=True):
        expected = {name: own[name].tolist() for name in EACH if name in rows.dtype.names}
        expected["total_bytes"] = totals["copyable_bytes"]
        yield desc, {"num_subresources": len(own)}, expected


def main():
    asked = list(cases())
    with tempfile.NamedTemporaryFile() as file:
        for desc, settings, _ in asked:
            file.write(desc.tobytes() + np.array([*(SETTINGS | settings).values()], "u8").tobytes())
        file.flush()
        lines = subprocess.check_output([*sys.argv[1:], file.name]).splitlines()
    for (desc, settings, expected), line in zip(asked, lines, strict=True):
        numbers = list(map(int, line.split()))
        found = dict(zip(WHOLE, numbers, strict=False))
        found |= {name: numbers[len(WHOLE) + at :: len(EACH)] for at, name in enumerate(EACH)}
        assert {name: found[name] for name in expected} == expected, (desc, settings, found)
    print(f"OfflineDevice agrees on {len(asked)} cases")


if __name__ == "__main__":
    main()
