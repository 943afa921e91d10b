"""Telling whether a program is a self-extracting archive."""

import re
import zlib

from . import kinds
from .file_types import FileType
from .members import FileData
from .zip_directory import has_directory

# A 7z or RAR archive follows the code that unpacks it, which is smaller than this.
_SEARCHED_BYTES = 2 << 20
# Any program that reads such archives has their magic numbers in it, so a header must follow.
# That of 7z has a version, a checksum, and the 20 bytes that the checksum covers.
_7Z_START = re.compile(re.escape(kinds.SEVEN_ZIP_MAGIC) + rb"(?=..(.{4})(.{20}))", re.DOTALL)
# RAR 4 and RAR 5 each have a version, and a few bytes later the type of their main header.
_RAR_START = re.compile(kinds.RAR_MAGIC + rb"(\x00..\x73|\x01\x00.{5}\x01)", re.DOTALL)


def type_of_program(data: FileData) -> FileType:
    """Return the type of the archive in a program, or OTHER if it has none."""
    with data.open() as stream:
        start = stream.read(_SEARCHED_BYTES)
        if _has_7z_header(start) or _RAR_START.search(start):
            return FileType.RENAMED_ARCHIVE
        if has_directory(stream, data.size_bytes):
            return FileType.ZIP
    return FileType.OTHER


def _has_7z_header(data: bytes) -> bool:
    for checksum, header in _7Z_START.findall(data):
        if zlib.crc32(header) == int.from_bytes(checksum, "little"):
            return True
    return False
