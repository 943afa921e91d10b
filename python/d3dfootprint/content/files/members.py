"""Files inside other files, and the limits on unpacking them."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import lzma
import os
import struct
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from ..words import bytes_text
from .found import UnreadableError

#: Each of these limits is for one file on disk, with all that lies inside it.
MAX_DEPTH, MAX_UNPACKED_BYTES, MAX_MEMBERS = 4, 4 << 30, 500_000
#: What the zip library raises for a damaged archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, OSError)
ZIP_ERRORS += (NotImplementedError, OverflowError, ValueError)  # type: ignore[assignment]
_CHUNK_BYTES = 1 << 20


@dataclasses.dataclass
class Allowance:
    """How much more of one file on disk we will unpack."""

    unpacked_bytes: int = 0
    members: int = 0

    def require(self, unpacked_bytes: int = 0, members: int = 0) -> None:
        """Raise UnreadableError if this much more would pass a limit."""
        if self.unpacked_bytes + unpacked_bytes > MAX_UNPACKED_BYTES:
            limit = bytes_text(MAX_UNPACKED_BYTES)
            raise UnreadableError(f"reading it would unpack more than the limit of {limit}")
        if self.members + members > MAX_MEMBERS:
            raise UnreadableError(f"it holds more than the limit of {MAX_MEMBERS:,} files")

    def spend(self, unpacked_bytes: int = 0, members: int = 0) -> None:
        """Count some work before it is done."""
        self.require(unpacked_bytes, members)
        self.unpacked_bytes += unpacked_bytes
        self.members += members


class TemporaryPath(str):
    """The path of a temporary file, which is deleted with the last reference to this."""


@dataclasses.dataclass(frozen=True)
class Member:
    """The bytes of a file. They can be read only while the file around it is open."""

    size_bytes: int
    open: Callable[[], IO[bytes]]
    is_compressed: bool = False
    #: How many files lie around it.
    depth: int = 0
    allowance: Allowance = dataclasses.field(default_factory=Allowance)

    def inner(self, size_bytes: int, open: Any, is_compressed: bool = False) -> Member:
        """Make a member that lies inside this one."""
        return Member(size_bytes, open, is_compressed, self.depth + 1, self.allowance)

    def chunks(self, wanted_bytes: int) -> Iterator[bytes]:
        """Yield the first bytes."""
        left_bytes = min(wanted_bytes, self.size_bytes)
        try:
            with self.open() as stream:
                while left_bytes and (chunk := stream.read(min(left_bytes, _CHUNK_BYTES))):
                    left_bytes -= len(chunk)
                    yield chunk
        except ZIP_ERRORS as error:
            raise UnreadableError(f"it cannot be unpacked: {error}") from None
        if left_bytes:
            raise UnreadableError("it is cut short")

    def copy(self, wanted_bytes: int, suffix: str, padded_bytes: int = 0) -> TemporaryPath:
        """Copy the first bytes for a library that needs a path. Zeros pad the copy."""
        self.allowance.spend(min(wanted_bytes, self.size_bytes))
        descriptor, name = tempfile.mkstemp(suffix, "d3dfootprint-")
        weakref.finalize(path := TemporaryPath(name), os.unlink, name)
        with open(descriptor, "wb") as file:
            file.writelines(self.chunks(wanted_bytes))
            file.truncate(max(file.tell(), min(padded_bytes, MAX_UNPACKED_BYTES)))
        return path

    @contextlib.contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Open a model or an archive. One that is compressed must be unpacked first."""
        if self.depth >= MAX_DEPTH:
            raise UnreadableError(f"files are nested deeper than the limit of {MAX_DEPTH} levels")
        path = self.copy(self.size_bytes, "") if self.is_compressed else None
        with open(path, "rb") if path else self.open() as stream:
            yield stream


class Slice(io.RawIOBase):
    """A stretch of a stream, as a stream of its own. Closing it leaves the whole one open."""

    def __init__(self, whole: IO[bytes], start: int, size_bytes: int) -> None:
        self._whole, self._start, self._size_bytes, self._position = whole, start, size_bytes, 0

    def seekable(self) -> bool:
        """Return True."""
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        """Move to a place."""
        self._position = max(0, (0, self._position, self._size_bytes)[whence] + offset)
        return self._position

    def read(self, size: int = -1) -> bytes:
        """Read some bytes, or all the rest."""
        left_bytes = max(0, self._size_bytes - self._position)
        self._whole.seek(self._start + self._position)
        data = self._whole.read(left_bytes if size < 0 else min(size, left_bytes))
        self._position += len(data)
        return data
