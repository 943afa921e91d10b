"""Inputs for Arrow's parsers that hold no Python object.

Arrow's threads can outlive a read. One that still held a Python object at exit would abort the
process.
"""

import os
from typing import BinaryIO, cast

import pyarrow as pa


def open_arrow_file(path: str) -> pa.NativeFile:
    """Open a file for reading. Its name need not be valid Unicode."""
    return pa.OSFile(os.fsencode(path), "rb")  # type: ignore[arg-type]  # the stubs lack bytes


def open_arrow_buffer(buffer: pa.Buffer) -> BinaryIO:
    """Open a buffer as a file. The stubs do not know that the parsers take Arrow's own files."""
    return cast(BinaryIO, pa.BufferReader(buffer))
