"""Writes the conformance data's descriptors as a raw dump, for the native tests."""

import json
import sys
from pathlib import Path

import numpy as np

import d3dfootprint as fp

folder = Path(__file__).resolve().parents[2] / "shared/conformance"
cases = [json.loads(line) for line in (folder / "d3d12-cases.jsonl").read_text().splitlines()]
with np.load(folder / "d3dx12-answers.npz") as answers:
    fp.as_descs([answers["descs"], *(fp.as_descs(case["desc"]) for case in cases)]).tofile(
        sys.argv[1]
    )
