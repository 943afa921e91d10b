"""Opens a table file with the parser for its kind."""

import urllib.parse
from collections.abc import Iterator

import pyarrow as pa

from ...arrow_columns import text_array
from .. import kinds
from ..found import UnreadableError
from ..options import ReadOptions
from .binary import read_dump, read_npy, read_parquet
from .csv_reader import read_csv
from .json_reader import read_json
from .raw_rows import RawRows
from .table_file import TableFile

#: What a parser raises for a file that it cannot read.
READ_ERRORS = (ValueError, OSError, MemoryError, pa.ArrowException)

# A zip file (and so .xlsx), an old Office file, and gzip.
_ARCHIVE_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
# What Hive and Spark put in a folder's name for a blank cell.
_BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def open_table(file: TableFile, options: ReadOptions) -> Iterator[RawRows]:
    """Yield the file's rows in parts, with a column for each folder such as `team=ui` above it."""
    partition_cells = _partition_cells(file.inner_name)
    for part in _parse(file, options):
        titles = {title for title, _ in part.columns}
        for title, text in partition_cells.items():
            if title not in titles:
                cell = text_array([text])[0]
                part.columns.append((title, pa.repeat(cell, len(part.numbers))))
        yield part


def _partition_cells(inner_name: str) -> dict[str, str | None]:
    """Turn a path such as `team=ui/part-0.parquet` into {"team": "ui"}."""
    cells: dict[str, str | None] = {}
    for folder in inner_name.split("/")[:-1]:
        if "=" in folder:
            title, text = map(urllib.parse.unquote, folder.split("=", 1))
            cells[title] = None if text == _BLANK_PARTITION else text
    return cells


def _parse(file: TableFile, options: ReadOptions) -> Iterator[RawRows]:
    """Start the parser that the file's name or first bytes call for."""
    if not file.file_bytes:
        raise UnreadableError("the file is empty")
    if file.start.startswith(kinds.GIT_LFS_START):
        raise UnreadableError("this is a Git LFS pointer, not the table; run `git lfs pull`")

    suffix = kinds.suffix_of(file.name)
    if kinds.is_parquet(file.name, file.start):
        return read_parquet(file)
    if suffix == ".npy":
        return read_npy(file)
    if suffix in kinds.DELIMITED_SUFFIXES:
        return read_csv(file, options)
    if suffix in kinds.JSON_SUFFIXES:
        return read_json(file, options)

    if file.start.startswith(_ARCHIVE_STARTS):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(file, options.record)
    raise UnreadableError(
        "the extension is not that of a texture, an image or a table (.csv, .tsv, .parquet, .json, "
        ".jsonl or .npy); for a raw dump, name its record type, as in record='RESOURCE_DESC1'",
        options=("record",),
    )
