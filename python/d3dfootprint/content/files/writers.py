"""Writes Arrow tables one after another to a file, in the format that an extension names.

Each writer is a context manager, which gives a function to call with each table:

    with WRITERS[".csv"](file) as write_table:
        write_table(table)

There must be at least one table, and all must have the same schema.
"""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from .tables.encoders import CsvEncoder, encode_json_objects, to_structured_array

WriteTable = Callable[[pa.Table], None]
Writer = Callable[[BinaryIO], contextlib.AbstractContextManager[WriteTable]]

_MOVE_BYTES = 8 << 20


@contextlib.contextmanager
def csv_stream_writer(stream: BinaryIO) -> Iterator[WriteTable]:
    """Write CSV with no byte order mark, for a pipe or a terminal."""
    encoder = CsvEncoder(",", is_for_terminal=stream.isatty())

    def write_table(table: pa.Table) -> None:
        stream.write(encoder.encode(table))

    yield write_table


@contextlib.contextmanager
def csv_file_writer(file: BinaryIO, delimiter: str = ",") -> Iterator[WriteTable]:
    """Write CSV to a new file.

    Excel misreads UTF-8 that has no byte order mark, so one is added if any text is not ASCII.
    """
    encoder = CsvEncoder(delimiter, is_for_terminal=False)
    has_byte_order_mark = False

    def write_table(table: pa.Table) -> None:
        nonlocal has_byte_order_mark
        text = encoder.encode(table)
        if not has_byte_order_mark and not text.isascii():
            _insert_at_start(codecs.BOM_UTF8, file)
            has_byte_order_mark = True
        file.write(text)

    yield write_table


@contextlib.contextmanager
def parquet_writer(file: BinaryIO) -> Iterator[WriteTable]:
    """Write one Parquet file, with the metadata of every table."""
    import pyarrow.parquet

    parquet: pyarrow.parquet.ParquetWriter | None = None

    def write_table(table: pa.Table) -> None:
        nonlocal parquet
        if parquet is None:
            parquet = pyarrow.parquet.ParquetWriter(file, table.schema)
        elif table.schema.metadata:
            metadata = table.schema.metadata.items()
            parquet.add_key_value_metadata({key.decode(): text.decode() for key, text in metadata})
        parquet.write_table(table)

    try:
        yield write_table
    finally:
        if parquet is not None:
            parquet.close()


@contextlib.contextmanager
def json_lines_writer(file: BinaryIO) -> Iterator[WriteTable]:
    """Write each row as a JSON object on its own line."""

    def write_table(table: pa.Table) -> None:
        file.writelines(encode_json_objects(table, before="", after="\n"))

    yield write_table


@contextlib.contextmanager
def json_writer(file: BinaryIO) -> Iterator[WriteTable]:
    """Write the rows as one JSON list of objects."""
    has_rows = False

    def write_table(table: pa.Table) -> None:
        nonlocal has_rows
        for text in encode_json_objects(table, before=",\n", after=""):
            if not has_rows:  # the first row follows the bracket, not a comma
                text = b"[" + text.removeprefix(b",")
                has_rows = True
            file.write(text)

    yield write_table
    if not has_rows:
        file.write(b"[")
    file.write(b"\n]\n")


@contextlib.contextmanager
def npy_writer(file: BinaryIO) -> Iterator[WriteTable]:
    """Write a structured array. Its dtype depends on every row, so all are kept until the end."""
    tables: list[pa.Table] = []
    yield tables.append
    np.save(file, to_structured_array(pa.concat_tables(tables)), allow_pickle=False)


def _insert_at_start(prefix: bytes, file: BinaryIO) -> None:
    """Put bytes before all that has been written to a file, and carry on at its new end."""
    file.flush()
    written_bytes = file.tell()
    with open(file.name, "r+b") as same_file:
        # Move the last block first, so that none is overwritten before it has moved.
        for offset in reversed(range(0, written_bytes, _MOVE_BYTES)):
            same_file.seek(offset)
            block = same_file.read(min(_MOVE_BYTES, written_bytes - offset))
            same_file.seek(offset + len(prefix))
            same_file.write(block)
        same_file.seek(0)
        same_file.write(prefix)
    file.seek(0, io.SEEK_END)


WRITERS: dict[str, Writer] = {
    ".csv": csv_file_writer,
    ".tsv": functools.partial(csv_file_writer, delimiter="\t"),
    ".parquet": parquet_writer,
    ".json": json_writer,
    ".jsonl": json_lines_writer,
    ".npy": npy_writer,
}
