"""What every reader of a table format gives: its columns, a run of rows at a time."""

import dataclasses
import io
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from .catalog import UnreadableError
from .encodings import detect_encoding

ROWS_PER_PART = 1 << 17


@dataclasses.dataclass(frozen=True)
class Rows:
    #: Each column's name, and its cells as an Arrow or numpy array.
    columns: list[tuple[str, Any]]
    #: Each row's number as its author sees it, counted from 1.
    numbers: npt.NDArray[np.int64]
    #: The number of each row that could not be split into cells, and why.
    malformed: list[tuple[int, str]] = dataclasses.field(default_factory=list)


def require_size(path: Path, limit_bytes: int) -> None:
    size_bytes = path.stat().st_size
    if size_bytes > limit_bytes:
        raise UnreadableError(
            f"the file has {size_bytes} bytes, but the limit for {path.suffix} is {limit_bytes}; "
            "split it, or use Parquet"
        )


def open_text(path: Path) -> io.TextIOWrapper:
    return path.open(encoding=detect_encoding(path.read_bytes()), newline="")
