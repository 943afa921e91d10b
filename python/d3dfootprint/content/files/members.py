"""The bytes of files that lie inside other files, and the limits on unpacking them."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ..words import bytes_text
from .found import UnreadableError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Each of these limits is for one file on disk, with all that lies inside it.
MAX_DEPTH = 4
MAX_MEMBERS = 500_000
# A file may unpack to this much, and to a multiple of its own size besides. Real content is far
# below that however large it is, and a small file cannot keep us busy for long.
MAX_UNPACKED_BYTES = 4 << 30
MAX_UNPACKED_RATIO = 100

#: The most that is copied or unpacked in one step.
CHUNK_BYTES = 1 << 20
# Most reads are of a header, and reading ahead would mean unpacking more.
_BUFFER_BYTES = 1 << 10


@dataclasses.dataclass
class Allowance:
    """Counts the work spent on one file on disk, and refuses any beyond the limits."""

    file_bytes: int
    unpacked_bytes: int = 0
    member_count: int = 0

    def require_bytes(self, count: int) -> None:
        """Raise UnreadableError if unpacking this much more would pass the limit."""
        limit_bytes = MAX_UNPACKED_BYTES + MAX_UNPACKED_RATIO * self.file_bytes
        if self.unpacked_bytes + count > limit_bytes:
            raise UnreadableError(
                "reading it would take the total unpacked from the archive past the limit of "
                f"{bytes_text(limit_bytes)}; unpack the archive first"
            )

    def spend_bytes(self, count: int) -> None:
        """Count unpacked bytes, or raise UnreadableError if they pass the limit."""
        self.require_bytes(count)
        self.unpacked_bytes += count

    def spend_members(self, count: int) -> None:
        """Count inner files, or raise UnreadableError if they pass the limit."""
        if self.member_count + count > MAX_MEMBERS:
            raise UnreadableError(f"it holds more than the limit of {MAX_MEMBERS:,} files")
        self.member_count += count


class TemporaryPath(str):
    """The path of a temporary file, which is deleted with the last reference to this."""


class FileData(NamedTuple):
    """The bytes of a file. Those of an inner file can be read only while the outer one is open."""

    size_bytes: int
    #: Opens a seekable stream. If it is compressed, a seek costs as much as a read.
    open: Callable[[], BinaryIO]
    #: It is shared by all that lies inside one file on disk.
    allowance: Allowance
    is_compressed: bool = False
    #: How many files lie around it.
    depth: int = 0

    def inner(
        self, size_bytes: int, open: Callable[[], BinaryIO], is_compressed: bool = False
    ) -> FileData:
        """Describe the bytes of a file that lies inside this one."""
        return FileData(size_bytes, open, self.allowance, is_compressed, self.depth + 1)

    def as_container(self) -> FileData:
        """Make a model, a buffer or an archive quick to read in any order, by unpacking it.

        Keep the result for as long as a stream of it is open, since it owns any temporary file.
        """
        if self.depth >= MAX_DEPTH:
            raise UnreadableError(
                f"files are nested deeper than the limit of {MAX_DEPTH} levels; "
                "unpack the outer archive first"
            )
        if not self.is_compressed:
            return self
        path = self.temporary_copy(self.size_bytes)
        return self._replace(open=lambda: open(path, "rb"), is_compressed=False)

    @contextlib.contextmanager
    def open_as_container(self) -> Iterator[BinaryIO]:
        """Open the result of `as_container`, and keep it until the stream is closed."""
        container = self.as_container()
        with container.open() as stream:
            yield stream

    def temporary_copy(self, wanted_bytes: int, padded_bytes: int = 0) -> TemporaryPath:
        """Copy the first `wanted_bytes` to a temporary file, and add zeros up to `padded_bytes`."""
        left_bytes = min(wanted_bytes, self.size_bytes)
        if self.is_compressed:
            self.allowance.require_bytes(left_bytes)  # the stream counts them as it unpacks
        else:
            self.allowance.spend_bytes(left_bytes)

        with _temporary_folder_errors():
            descriptor, name = tempfile.mkstemp(prefix="d3dfootprint-")
        path = TemporaryPath(name)
        weakref.finalize(path, os.unlink, name)

        with open(descriptor, "wb", buffering=0) as copy, self.open() as stream:
            while left_bytes:
                chunk = stream.read(min(left_bytes, CHUNK_BYTES))
                if not chunk:
                    raise UnreadableError("it is cut short")
                left_bytes -= len(chunk)
                with _temporary_folder_errors():
                    while chunk:  # a write to a full disk is first short, and only then fails
                        chunk = chunk[copy.write(chunk) :]
            with _temporary_folder_errors():
                copy.truncate(max(copy.tell(), min(padded_bytes, MAX_UNPACKED_BYTES)))
        return path


@contextlib.contextmanager
def _temporary_folder_errors() -> Iterator[None]:
    """Blame a failure on the temporary folder, since the file being read is not at fault."""
    try:
        yield
    except OSError as error:
        raise UnreadableError(
            f"it must be unpacked, but the temporary folder is full or cannot be written "
            f"({error.strerror}); free some space, or set TMPDIR to another folder"
        ) from None


def open_reader(read_at: Callable[[int, int], bytes], size_bytes: int) -> BinaryIO:
    """Make a seekable stream of a function `read_at(offset, count)`.

    The function may return fewer bytes than `count`. If it returns none, the file is cut short.
    """
    return io.BufferedReader(_RawReader(read_at, size_bytes), _BUFFER_BYTES)


def open_slice(whole: BinaryIO, start_bytes: int, size_bytes: int) -> BinaryIO:
    """Open a part of a stream as a stream of its own. Closing it leaves the whole one open."""

    def read_at(offset: int, count: int) -> bytes:
        whole.seek(start_bytes + offset)
        return whole.read(count)

    return open_reader(read_at, size_bytes)


class _RawReader(io.RawIOBase):
    """What `io.BufferedReader` needs around a `read_at` function."""

    def __init__(self, read_at: Callable[[int, int], bytes], size_bytes: int) -> None:
        self._read_at = read_at
        self._size_bytes = size_bytes
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_CUR:
            offset += self._position
        elif whence == io.SEEK_END:
            offset += self._size_bytes
        self._position = max(0, offset)
        return self._position

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        count = min(len(view), self._size_bytes - self._position, CHUNK_BYTES)
        if count <= 0:
            return 0
        data = self._read_at(self._position, count)
        if not data:
            raise UnreadableError("it is cut short")
        view[: len(data)] = data
        self._position += len(data)
        return len(data)
