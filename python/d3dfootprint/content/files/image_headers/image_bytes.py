"""Bounded reads from an image's stream, and the errors that name its kind."""

from typing import BinaryIO

from ..found import UnreadableError

# Most headers fit in one block. A larger one would slow the images in a compressed zip.
BLOCK_BYTES = 1024
# Every loop in a reader reads, so this bounds its time. Real headers need a few thousand at most.
_MAX_READS = 100_000


class ImageBytes:
    """An image's bytes, by offset. Reads at rising offsets never move the stream backward."""

    __slots__ = ("_block", "_block_offset", "_read_count", "_size_bytes", "_stream", "container")

    def __init__(self, stream: BinaryIO, size_bytes: int) -> None:
        #: The file format that errors name, once it is known.
        self.container = "image"
        self._stream = stream
        self._size_bytes = size_bytes
        self._block = b""
        self._block_offset = 0
        self._read_count = 0

    def read(self, offset: int, count: int) -> bytes:
        """Return exactly `count` bytes."""
        data = self.read_up_to(offset, count)
        if len(data) < count:
            raise self.truncated()
        return data

    def read_up_to(self, offset: int, count: int) -> bytes:
        """Return `count` bytes, or fewer at the end of the file."""
        self._read_count += 1
        if self._read_count > _MAX_READS:
            raise self.unsupported("an extremely long header")
        start = offset - self._block_offset
        if start < 0 or start + count > len(self._block):
            self._move_block(offset, count)
            start = 0
        return self._block[start : start + count]

    def read_until(self, offset: int, terminator: bytes) -> bytes:
        """Return the bytes before the next `terminator`, which is a single byte."""
        pieces = []
        # The pieces are small, so that the limit on reads also bounds what they add up to.
        while True:
            data = self.read_up_to(offset, 64)
            if not data:
                raise self.truncated()
            piece, found, _ = data.partition(terminator)
            pieces.append(piece)
            if found:
                return b"".join(pieces)
            offset += len(data)

    def damaged(self, cause: str) -> UnreadableError:
        """Make the error for a header that breaks the rules of its format."""
        return UnreadableError(f"the {self.container} header is damaged or truncated: {cause}")

    def truncated(self) -> UnreadableError:
        """Make the error for a header that runs past the end of the file."""
        return self.damaged("the file ends inside it")

    def unsupported(self, feature: str) -> UnreadableError:
        """Make the error for a file that may well be valid."""
        return UnreadableError(f"{self.container} files with {feature} are not supported")

    def _move_block(self, offset: int, count: int) -> None:
        """Make the block start at `offset`, keeping the bytes of it that were already read."""
        block = b""
        if offset >= self._block_offset:
            block = self._block[offset - self._block_offset :]
        wanted_bytes = min(max(count, BLOCK_BYTES), self._size_bytes - offset)
        if len(block) < wanted_bytes:
            self._stream.seek(offset + len(block))
        while len(block) < wanted_bytes:
            data = self._stream.read(wanted_bytes - len(block))
            if not data:
                break
            block += data
        self._block = block
        self._block_offset = offset
