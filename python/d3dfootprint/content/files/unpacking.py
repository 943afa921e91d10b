"""Unpacking a compressed member of a zip archive: only as far as is read, in bounded memory."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa

from .found import UnreadableError
from .members import CHUNK_BYTES, Allowance, open_reader
from .zip_directory import ZipEntry

#: Given a number, unpacks about that many more bytes, or fewer. At the end it returns none.
_Unpack = Callable[[int], bytes]

STORED = 0
_OTHER_METHOD_NAMES = {
    1: "Shrink",
    2: "Reduce",
    3: "Reduce",
    4: "Reduce",
    5: "Reduce",
    6: "Implode",
    10: "PKWARE Implode",
    18: "IBM TERSE",
    19: "IBM LZ77",
    94: "MP3",
    95: "XZ",
    96: "WinZip JPEG",
    97: "WavPack",
    98: "PPMd",
}
# What the libraries raise for damaged data.
_DAMAGE_ERRORS = (zlib.error, struct.error, pa.ArrowInvalid, EOFError, OSError, ValueError)

_STEP_BYTES = 8 << 10
# Deflate64 packs at most about 30,000 bytes into one, so a step gives under 4 MiB.
_DEFLATE64_STEP_BYTES = 128
# Going back this far or less needs no second unpacking.
_KEPT_BYTES = 1 << 20
# The start of a member does not count towards the limit, so that after one huge member the
# headers of the others can still be read.
_UNCOUNTED_BYTES = 16 << 10
# An LZMA header may ask for 4 GiB. This is also the most that Zstandard takes by default.
_MAX_DICTIONARY_BYTES = 128 << 20


def _deflate(packed: BinaryIO) -> _Unpack:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)

    def unpack(count: int) -> bytes:
        while not inflater.eof:
            step = inflater.unconsumed_tail
            if not step:
                step = packed.read(_STEP_BYTES)
            data = inflater.decompress(step, count)
            if data or not step:
                return data
        return b""

    return unpack


def _deflate64(packed: BinaryIO) -> _Unpack:
    import inflate64  # it is slow to import, and seldom needed

    inflater = inflate64.Inflater()
    # The library never frees an object that it is given, so it is given this one again and again.
    step = bytearray(_DEFLATE64_STEP_BYTES)

    # The library's own limit on its output corrupts the data, so we limit its input instead.
    def unpack(_count: int) -> bytes:
        while not inflater.eof:
            packed_data = packed.read(len(step))
            if len(packed_data) < len(step):
                last_data: bytes = inflater.inflate(packed_data)
                return last_data
            step[:] = packed_data
            data: bytes = inflater.inflate(step)
            if data:
                return data
        return b""

    return unpack


def _bzip2(packed: BinaryIO) -> _Unpack:
    import bz2  # Python can be built without it

    return bz2.BZ2File(packed).read1


def _lzma(packed: BinaryIO) -> _Unpack:
    import lzma  # Python can be built without it

    # One byte holds three settings, as (pb * 5 + lp) * 9 + lc.
    settings, dictionary_bytes = struct.unpack("<4xBI", packed.read(9))
    lzma_filter = {
        "id": lzma.FILTER_LZMA1,
        "lc": settings % 9,
        "lp": settings // 9 % 5,
        "pb": settings // 45,
        "dict_size": min(dictionary_bytes, _MAX_DICTIONARY_BYTES),
    }
    # On Python 3.14, LZMAFile would print an error of its own if these settings are damaged.
    try:
        decompressor = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[lzma_filter])
    except lzma.LZMAError as error:
        raise ValueError(error) from None

    def unpack(count: int) -> bytes:
        while not decompressor.eof:
            step = b""
            if decompressor.needs_input:
                step = packed.read(_STEP_BYTES)
                if not step:
                    break
            try:
                data = decompressor.decompress(step, count)
            except lzma.LZMAError as error:
                raise ValueError(error) from None
            if data:
                return data
        return b""

    return unpack


def _zstandard(packed: BinaryIO) -> _Unpack:
    source = pa.PythonFile(packed, mode="r")  # type: ignore[arg-type]  # the stub asks for IOBase
    return pa.CompressedInputStream(source, "zstd").read


# By the method's number in the archive. Zstandard had the number 20 before it was given 93.
_METHODS = {8: _deflate, 9: _deflate64, 12: _bzip2, 14: _lzma, 20: _zstandard, 93: _zstandard}


def is_supported(method: int) -> bool:
    """Say whether we read a compression method."""
    return method == STORED or method in _METHODS


def method_name(method: int) -> str:
    """Return what a message calls a compression method that we do not read."""
    if method in _OTHER_METHOD_NAMES:
        return f"{_OTHER_METHOD_NAMES[method]} (method {method})"
    return f"method {method}"


def open_unpacked(
    open_packed: Callable[[], BinaryIO], entry: ZipEntry, allowance: Allowance
) -> BinaryIO:
    """Open a compressed member as a seekable stream. `open_packed` opens its stored bytes."""
    return open_reader(_Unpacker(open_packed, entry, allowance).read_at, entry.size_bytes)


class _Unpacker:
    """Reads at any offset of a compressed member, by unpacking up to there.

    It keeps only the last bytes that it unpacked. To go back further, it starts again.
    """

    def __init__(
        self, open_packed: Callable[[], BinaryIO], entry: ZipEntry, allowance: Allowance
    ) -> None:
        self._open_packed = open_packed
        self._entry = entry
        self._allowance = allowance
        self._restart()

    def read_at(self, offset: int, count: int) -> bytes:
        if offset < self._unpacked_bytes - len(self._recent):
            self._restart()
        if offset > max(self._unpacked_bytes, _UNCOUNTED_BYTES):
            self._allowance.require_bytes(offset - self._unpacked_bytes)  # refuse before the work
        while self._unpacked_bytes <= offset:
            self._unpack_more(min(offset + count - self._unpacked_bytes, CHUNK_BYTES))
        start = len(self._recent) - (self._unpacked_bytes - offset)
        return bytes(self._recent[start : start + count])

    def _restart(self) -> None:
        self._unpack: _Unpack | None = None
        self._unpacked_bytes = 0
        self._crc = 0
        #: The last bytes that were unpacked.
        self._recent = bytearray()

    def _unpack_more(self, count: int) -> None:
        data = self._next_bytes(count)
        if self._unpacked_bytes + count > _UNCOUNTED_BYTES:
            self._allowance.spend_bytes(len(data))
        self._unpacked_bytes += len(data)

        self._crc = zlib.crc32(data, self._crc)
        if self._unpacked_bytes >= self._entry.size_bytes and self._crc != self._entry.crc:
            raise UnreadableError("its data in the archive is damaged: the checksum is wrong")

        del self._recent[:-_KEPT_BYTES]
        self._recent += data

    def _next_bytes(self, count: int) -> bytes:
        """Call the method's library, and put its failures in our own words."""
        try:
            if self._unpack is None:
                self._unpack = _METHODS[self._entry.method](self._open_packed())
            data = self._unpack(count)
        except UnreadableError:
            raise
        except ImportError as error:
            module = str(error.name).lstrip("_")
            raise UnreadableError(
                f"it cannot be unpacked, as this Python has no {module} module"
            ) from None
        except _DAMAGE_ERRORS:
            raise UnreadableError("its data in the archive is damaged") from None
        if not data:
            raise UnreadableError("its data in the archive is cut short")
        return data
