"""Opens a table file with the reader for its kind."""

import urllib.parse
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from .arrow_columns import text_array
from .binary_tables import read_dump, read_npy, read_parquet
from .catalog import UnreadableError
from .delimited import read_delimited
from .json_tables import read_json
from .kinds import DELIMITED_SUFFIXES, JSON_SUFFIXES, is_parquet
from .options import ReadOptions
from .rows import TableFile, TablePart


def open_table(file: TableFile, options: ReadOptions) -> Iterator[TablePart]:
    """Yield the file's rows in runs, with a column for each partition that it lies in."""
    steps = [step.partition("=") for step in file.partition.split("/")[:-1] if "=" in step]
    partition = {
        urllib.parse.unquote(title): urllib.parse.unquote(value) for title, _, value in steps
    }
    for rows in _rows_of(file.path, options):
        for title, value in partition.items():
            if title not in dict(rows.columns):
                cell = text_array([None if value == "__HIVE_DEFAULT_PARTITION__" else value])[0]
                rows.columns.append((title, pa.repeat(cell, len(rows.numbers))))
        yield rows


def _rows_of(path: Path, options: ReadOptions) -> Iterator[TablePart]:
    if not path.is_file():
        raise UnreadableError("this is a broken link, a pipe or a device; give a table as a file")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise UnreadableError("the file is empty")
    if start.startswith(b"version https://git-lfs"):
        raise UnreadableError("this is a Git LFS pointer, not the table; run `git lfs pull`")
    suffix = path.suffix.lower()
    if is_parquet(str(path)):
        return read_parquet(path)
    if suffix == ".npy":
        return read_npy(path)
    if suffix in DELIMITED_SUFFIXES:
        return read_delimited(path, options)
    if suffix in JSON_SUFFIXES:
        return read_json(path, options)
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(path, options.record)
    raise UnreadableError(
        "the extension is not that of a texture, an image or a table (.csv, .tsv, .parquet, .json, "
        ".jsonl or .npy); for a raw dump, name its record type, as in record='RESOURCE_DESC1'"
    )
