"""Opens a table file with the reader for its kind."""

import urllib.parse
from collections.abc import Iterator

import pyarrow as pa

from ...arrow_columns import text_array
from .. import kinds
from ..found import UnreadableError
from ..options import ReadOptions
from .binary import read_dump, read_npy, read_parquet
from .cells import Cells, TableFile
from .csv_cells import read_csv
from .json_cells import read_json

#: What a reader raises for a file that it cannot read.
READ_ERRORS = (ValueError, OSError, pa.ArrowException)


def open_table(file: TableFile, options: ReadOptions) -> Iterator[Cells]:
    """Yield the file's rows in runs, with a column for each partition that it lies in."""
    steps = [step.partition("=") for step in file.inner_name.split("/")[:-1] if "=" in step]
    partition = {
        urllib.parse.unquote(title): urllib.parse.unquote(value) for title, _, value in steps
    }
    for cells in _cells_of(file, options):
        for title, value in partition.items():
            if title not in dict(cells.columns):
                cell = text_array([None if value == "__HIVE_DEFAULT_PARTITION__" else value])[0]
                cells.columns.append((title, pa.repeat(cell, len(cells.numbers))))
        yield cells


def _cells_of(file: TableFile, options: ReadOptions) -> Iterator[Cells]:
    if not file.file_bytes:
        raise UnreadableError("the file is empty")
    if file.start.startswith(b"version https://git-lfs"):
        raise UnreadableError("this is a Git LFS pointer, not the table; run `git lfs pull`")
    suffix = kinds.suffix_of(file.name)
    if kinds.is_parquet(file.name, file.start):
        return read_parquet(file.path)
    if suffix == ".npy":
        return read_npy(file)
    if suffix in kinds.DELIMITED_SUFFIXES:
        return read_csv(file, options)
    if suffix in kinds.JSON_SUFFIXES:
        return read_json(file, options)
    if file.start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UnreadableError("this is a workbook or an archive; save it as CSV, or unpack it")
    if options.record is not None:
        return read_dump(file, options.record)
    raise UnreadableError(
        "the extension is not that of a texture, an image or a table (.csv, .tsv, .parquet, .json, "
        ".jsonl or .npy); for a raw dump, name its record type, as in record='RESOURCE_DESC1'"
    )
