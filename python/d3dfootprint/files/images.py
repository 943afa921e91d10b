"""The size and format that a source image would have as a texture, from its header."""

import contextlib
import struct
import threading
import warnings
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from ..enums import Format
from .catalog import UnreadableError

_PILLOW_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP")
# These have no magic number, so any file might pass for one.
_FORMATS_BY_SUFFIX = {"tga": "TGA", "targa": "TGA", "dib": "DIB"}
_GREY_MODES = ("1", "L", "I", "I;16")
# By the bits of a channel.
_GREY = {8: Format.R8_UNORM, 16: Format.R16_UNORM, 32: Format.R32_FLOAT}
_COLOUR = {8: Format.R8G8B8A8_UNORM, 16: Format.R16G16B16A16_UNORM, 32: Format.R32G32B32A32_FLOAT}
_TIFF_GREYS, _PSD_GREYS = (0, 1), (0, 1, 7, 8)

_pillow_settings = threading.Lock()


class Header(NamedTuple):
    container: str
    width: int
    height: int
    format: Format


@contextlib.contextmanager
def headers_only() -> Iterator[None]:
    """Lifts Pillow's limit on pixels, which guards against decoding, and quiets its warnings."""
    with _pillow_settings, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def read_header(path: str) -> Header | None:
    """None if the file is no image that we know. Raises UnreadableError if it is a damaged one."""
    try:
        with open(path, "rb") as file:
            start = file.read(26)
            if start.startswith(b"8BPS"):
                return _psd_header(start)
            if start.startswith(tuple(TiffImagePlugin.PREFIXES)):
                return _tiff_header(start, file)
            return _pillow_header(file, path.rpartition(".")[2].lower())
    except UnidentifiedImageError:
        if start.startswith(b"\x89PNG"):
            raise UnreadableError("this is a PNG file, but its header is damaged") from None
        return None
    except (OSError, ValueError, OverflowError, TypeError, SyntaxError, struct.error) as error:
        raise UnreadableError(f"the image's header cannot be read: {error}") from None


def _header(container: str, size: tuple[int, int], is_grey: bool, channel_bits: int) -> Header:
    width, height = map(int, size)
    if not (0 < width < 2**32 and 0 < height < 2**32):
        raise ValueError(f"it gives a size of {width}x{height}")
    bits = 8 if channel_bits <= 8 else 16 if channel_bits <= 16 else 32
    return Header(container, width, height, (_GREY if is_grey else _COLOUR)[bits])


def _pillow_header(file: BinaryIO, suffix: str) -> Header:
    by_suffix = [_FORMATS_BY_SUFFIX[suffix]] if suffix in _FORMATS_BY_SUFFIX else []
    image = Image.open(file, formats=[*_PILLOW_FORMATS, *by_suffix])
    container = {"MPO": "JPEG", "WEBP": "WebP", "DIB": "BMP"}.get(image.format or "", image.format)
    # Pillow's mode for a 16-bit colour PNG is that of an 8-bit one.
    is_deep = container == "PNG" and ";16" in str(image.tile[0][3] if image.tile else "")
    is_grey = image.mode in _GREY_MODES and container != "GIF"
    return _header(str(container), image.size, is_grey, 16 if is_deep else 8)


def _tiff_header(start: bytes, file: BinaryIO) -> Header:
    """From the tags, since Pillow opens no image that it cannot decode, such as one of floats."""
    is_big_tiff = b"+" in start[2:4]
    tags = TiffImagePlugin.ImageFileDirectory_v2(start[: 16 if is_big_tiff else 8])
    file.seek(tags.next)
    tags.load(file)
    if TiffImagePlugin.IMAGEWIDTH not in tags or TiffImagePlugin.IMAGELENGTH not in tags:
        raise ValueError("it gives no size")
    size = tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH]
    is_grey = (
        tags.get(TiffImagePlugin.SAMPLESPERPIXEL, 1) == 1
        and tags.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION, 0) in _TIFF_GREYS
    )
    return _header("TIFF", size, is_grey, max(tags.get(TiffImagePlugin.BITSPERSAMPLE, (1,))))


def _psd_header(start: bytes) -> Header:
    """Pillow refuses a PSD file of 16 or 32 bits a channel, and any PSB file."""
    channels, height, width, bits, mode = struct.unpack(">12xHIIHH", start)
    return _header("PSD", (width, height), channels == 1 and mode in _PSD_GREYS, bits)
