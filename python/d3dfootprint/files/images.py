"""The size and format that a source image would have as a texture, from its header."""

import contextlib
import struct
import threading
import warnings
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..enums import Format
from .found import UnreadableError

_START_BYTES = 64
_PILLOW_FORMATS = ("JPEG", "BMP", "GIF", "WEBP")
# These have no magic number, so any file might pass for one. We try them only by extension.
_FORMATS_BY_SUFFIX = {"tga": "TGA", "targa": "TGA", "dib": "DIB"}
_GREY_MODES = ("1", "L", "I", "I;16")
# The texture format for each number of bits in a channel.
_GREY = {8: Format.R8_UNORM, 16: Format.R16_UNORM, 32: Format.R32_FLOAT}
_COLOUR = {8: Format.R8G8B8A8_UNORM, 16: Format.R16G16B16A16_UNORM, 32: Format.R32G32B32A32_FLOAT}
# The codes for a grey image in each kind of header.
_PNG_GREY, _TIFF_GREYS, _PSD_GREYS = 0, (0, 1), (0, 1, 7, 8)
_PNG_SIGNATURE, _PNG_HEADER_CHUNK_BYTES = b"\x89PNG\r\n\x1a\n", 25
_PNG_BITS_BY_COLOUR_TYPE = {
    0: (1, 2, 4, 8, 16),
    2: (8, 16),
    3: (1, 2, 4, 8),
    4: (8, 16),
    6: (8, 16),
}
_PSD_HEADER = struct.Struct(">12xHIIHH")
_TIFF_MAGIC = (b"II*\0", b"II\0*", b"II+\0", b"MM\0*", b"MM*\0", b"MM\0+")

_pillow_settings = threading.Lock()


class Header(NamedTuple):
    """An image's file format, and the size and format of its texture."""

    container: str
    width: int
    height: int
    format: Format


def read_header(path: str) -> Header | None:
    """Return None if the file is not an image that we know. Raise UnreadableError if damaged."""
    try:
        with open(path, "rb", buffering=0) as raw:
            start = raw.read(_START_BYTES)
            if start.startswith(_PNG_SIGNATURE[:4]):
                return _png_header(start, raw)
        if start.startswith(b"8BPS"):
            return _psd_header(start)
        with open(path, "rb") as file, _pillow_for_headers():
            if start.startswith(_TIFF_MAGIC):
                return _tiff_header(start, file)
            return _pillow_header(file, path.rpartition(".")[2].lower())
    except (OSError, ValueError, OverflowError, TypeError, SyntaxError, struct.error) as error:
        raise UnreadableError(f"the image's header cannot be read: {error}") from None


def _header(container: str, size: tuple[int, int], is_grey: bool, channel_bits: int) -> Header:
    width, height = map(int, size)
    if not (0 < width < 2**32 and 0 < height < 2**32):
        raise ValueError(f"it gives a size of {width}x{height}")
    bits = 8 if channel_bits <= 8 else 16 if channel_bits <= 16 else 32
    return Header(container, width, height, (_GREY if is_grey else _COLOUR)[bits])


def _png_header(start: bytes, file: BinaryIO) -> Header:
    """Read the IHDR chunk ourselves, because Pillow reports 16-bit colour as 8-bit."""
    damaged = ValueError("this is a PNG file, but it is damaged or truncated")
    offset, headers = len(_PNG_SIGNATURE), []
    while True:  # through the chunks, up to the pixels
        file.seek(offset)
        chunk = file.read(_PNG_HEADER_CHUNK_BYTES)
        if not chunk[4:8].isalpha() or not start.startswith(_PNG_SIGNATURE):
            raise damaged
        if chunk[4:8] in (b"IDAT", b"IEND"):
            break
        headers += [chunk] * (chunk[4:8] == b"IHDR")
        offset += 12 + int.from_bytes(chunk[:4], "big")  # its length, type, data and checksum
    if len(headers) != 1 or zlib.crc32(headers[0][4:-4]).to_bytes(4, "big") != headers[0][-4:]:
        raise damaged
    width, height, bits, colour_type = struct.unpack_from(">8xIIBB", headers[0])
    if bits not in _PNG_BITS_BY_COLOUR_TYPE.get(colour_type, ()):
        raise damaged
    return _header("PNG", (width, height), colour_type == _PNG_GREY, bits)


def _psd_header(start: bytes) -> Header:
    """Read it ourselves, because Pillow refuses 16 and 32 bits a channel, and any PSB file."""
    if len(start) < _PSD_HEADER.size:
        raise ValueError("this is a PSD file, but it is truncated")
    channels, height, width, bits, mode = _PSD_HEADER.unpack_from(start)
    return _header("PSD", (width, height), channels == 1 and mode in _PSD_GREYS, bits)


@contextlib.contextmanager
def _pillow_for_headers() -> Iterator[None]:
    """Lift Pillow's limit on pixels and quiet its warnings. Both are about decoding."""
    from PIL import Image

    with _pillow_settings, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _pillow_header(file: BinaryIO, suffix: str) -> Header | None:
    from PIL import Image, UnidentifiedImageError

    by_suffix = [_FORMATS_BY_SUFFIX[suffix]] if suffix in _FORMATS_BY_SUFFIX else []
    try:
        image = Image.open(file, formats=[*_PILLOW_FORMATS, *by_suffix])
    except UnidentifiedImageError:
        return None
    container = {"MPO": "JPEG", "WEBP": "WebP", "DIB": "BMP"}.get(image.format or "", image.format)
    return _header(str(container), image.size, image.mode in _GREY_MODES and container != "GIF", 8)


def _tiff_header(start: bytes, file: BinaryIO) -> Header:
    """Read the tags, because Pillow will not open an image that it cannot decode, as of floats."""
    from PIL import TiffImagePlugin as tiff

    is_big_tiff = b"+" in start[2:4]
    tags = tiff.ImageFileDirectory_v2(start[: 16 if is_big_tiff else 8])
    file.seek(tags.next)
    tags.load(file)
    if tiff.IMAGEWIDTH not in tags or tiff.IMAGELENGTH not in tags:
        raise ValueError("it gives no size")
    size = tags[tiff.IMAGEWIDTH], tags[tiff.IMAGELENGTH]
    is_grey = (
        tags.get(tiff.SAMPLESPERPIXEL, 1) == 1
        and tags.get(tiff.PHOTOMETRIC_INTERPRETATION, 0) in _TIFF_GREYS
    )
    return _header("TIFF", size, is_grey, max(tags.get(tiff.BITSPERSAMPLE, (1,))))
