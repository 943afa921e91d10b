"""A Parquet baseline lists unreadable resources in its metadata, since they have no rows."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files.catalog import Part, Problem, Tally
from ..files.kinds import PARQUET_SUFFIXES
from ..files.options import PathLike

_KEY = b"d3dfootprint.unreadable"


def metadata_of(tally: Tally) -> dict[bytes, str]:
    """Return the Parquet metadata that records a tally's problems."""
    problems = [[each.name, each.message, each.count] for each in tally.problems]
    return {_KEY: json.dumps({"problems": problems, "hides_names": tally.hides_names})}


def recorded_problems(files: Iterable[PathLike]) -> Iterator[Part]:
    """Yield a part with no rows for each file that records problems."""
    for path in map(Path, files):
        if path.suffix.lower() not in PARQUET_SUFFIXES or not path.is_file():
            continue
        import pyarrow as pa
        import pyarrow.parquet

        try:
            with pa.OSFile(bytes(path)) as file:
                text = (pyarrow.parquet.read_metadata(file).metadata or {}).get(_KEY)
        except (OSError, pa.ArrowException):
            continue  # reading its rows has already made it a problem
        if text:
            yield _parsed(text, path.name)


def _parsed(text: bytes, file_name: str) -> Part:
    try:
        record = json.loads(text)
        problems = [Problem(str(a), str(b), max(1, int(c))) for a, b, c in record["problems"]]
        return Part.empty(
            Tally(problems, has_entries=True, hides_names=bool(record["hides_names"]))
        )
    except (ValueError, TypeError, KeyError, OverflowError):
        return Part.unreadable([Problem(file_name, "its list of unreadable resources is damaged")])
