"""Our Parquet output lists unreadable resources, which have no rows, in metadata."""

import json
import os
from pathlib import Path

from .catalog import Problem, Tally
from .globs import Globs

_KEY = b"d3dfootprint.unreadable"


def metadata_of(tally: Tally) -> dict[bytes, str]:
    """Return the Parquet metadata that records a tally's problems."""
    problems = [[each.name, each.message, each.count] for each in tally.problems]
    return {_KEY: json.dumps({"problems": problems, "hides_names": tally.hides_names})}


def recorded_problems(path: Path, exclude: Globs) -> Tally:
    """Return the problems that a Parquet file records, so that its rows are not taken for all."""
    import pyarrow as pa
    import pyarrow.parquet

    try:
        with pa.OSFile(os.fsencode(path)) as file:
            text = (pyarrow.parquet.read_metadata(file).metadata or {}).get(_KEY)
    except (OSError, pa.ArrowException):
        text = None  # reading its rows has already made it a problem
    problems, hides_names = _parsed(text, path.name) if text else ([], False)
    kept = [each for each in problems if not exclude.matches(each.name)]
    tally = Tally(kept, has_entries=bool(kept), hides_names=hides_names and bool(kept))
    tally.excluded = sum(each.count for each in problems) - tally.unreadable
    return tally


def _parsed(text: bytes, file_name: str) -> tuple[list[Problem], bool]:
    try:
        record = json.loads(text)
        problems = [Problem(str(a), str(b), max(1, int(c))) for a, b, c in record["problems"]]
        return problems, bool(record["hides_names"])
    except (ValueError, TypeError, KeyError, OverflowError):
        return [Problem(file_name, "its list of unreadable resources is damaged")], True
