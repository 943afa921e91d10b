"""Expected answers that come from outside this project. They are kept in ../shared."""

import csv
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def shared_cases(name):
    """The cases of a JSON Lines file, as parameters named by line."""
    if not SHARED.is_dir():
        return [None]
    lines = (SHARED / "conformance" / name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(json.loads(line), id=f"line{n}") for n, line in enumerate(lines, 1)]


def shared_rows(path):
    with (SHARED / path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
