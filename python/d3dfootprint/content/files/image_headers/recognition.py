"""Choose an image's reader, by its magic number or else by its extension."""

import re
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from ..found import UnreadableError
from ..kinds import IMAGE_SUFFIXES
from . import bmp, exr, gif, jpeg, png, psd, radiance, tga, tiff, webp
from .header import ImageHeader
from .image_bytes import ImageBytes

_START_BYTES = 256
_MAX_SIDE = 2**32 - 1


class _Reader(NamedTuple):
    container: str
    read: Callable[[ImageBytes], ImageHeader]


def _magic(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern, re.DOTALL)


# These are looser than the whole magic numbers, so that a reader can say what is damaged.
_READERS_BY_MAGIC = {
    _magic(rb"\x89PNG"): _Reader("PNG", png.read_png),
    _magic(rb"\xff\xd8"): _Reader("JPEG", jpeg.read_jpeg),
    _magic(rb"GIF8[79]a"): _Reader("GIF", gif.read_gif),
    _magic(rb"BM"): _Reader("BMP", bmp.read_bmp),
    _magic(rb"RIFF....WEBP"): _Reader("WebP", webp.read_webp),
    _magic(rb"8BPS"): _Reader("PSD", psd.read_psd),
    _magic(rb"(II|MM)([*+]\x00|\x00[*+])"): _Reader("TIFF", tiff.read_tiff),
    _magic(rb"\x76\x2f\x31\x01"): _Reader("EXR", exr.read_exr),
    # Some writers leave out the first line, and then the FORMAT setting shows the kind.
    _magic(rb"#\?|.*FORMAT=32-bit_rle_"): _Reader("HDR", radiance.read_radiance),
}
# These have no magic number, so almost any file might pass for one.
_READERS_BY_SUFFIX = {
    ".tga": _Reader("TGA", tga.read_tga),
    ".targa": _Reader("TGA", tga.read_tga),
    ".dib": _Reader("BMP", bmp.read_dib),
}
# Browsers and phones often save these under another kind's extension. They are not damaged.
_UNSUPPORTED_BY_MAGIC = {
    _magic(rb"....ftypavi[fs]"): "AVIF",
    _magic(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)"): "HEIF",
    _magic(rb"\xff\x0a|\x00\x00\x00\x0cJXL "): "JPEG XL",
    _magic(rb"\xff\x4f\xff\x51|\x00\x00\x00\x0cjP  "): "JPEG 2000",
    _magic(rb"II\xbc"): "JPEG XR",
    _magic(rb"\xabKTX 11"): "KTX 1",
    _magic(rb"qoif"): "QOI",
    _magic(rb"<svg"): "SVG",
    _magic(rb"BA\x28\x00"): "OS/2 bitmap array",
}


def read_image_header(stream: BinaryIO, size_bytes: int, suffix: str) -> ImageHeader:
    """Read the image in a seekable stream, or raise UnreadableError.

    The suffix is in lower case with its dot, or is empty. The stream's own errors pass through.
    """
    image = ImageBytes(stream, size_bytes)
    reader = _choose_reader(image.read_up_to(0, _START_BYTES), suffix)
    image.container = reader.container
    header = reader.read(image)
    if not (0 < header.width <= _MAX_SIDE and 0 < header.height <= _MAX_SIDE):
        raise image.damaged(f"it gives a size of {header.width}x{header.height}")
    return header


def _choose_reader(start: bytes, suffix: str) -> _Reader:
    for magic, reader in _READERS_BY_MAGIC.items():
        if magic.match(start):
            return reader
    for magic, kind in _UNSUPPORTED_BY_MAGIC.items():
        if magic.match(start):
            raise UnreadableError(f"the image's format is {kind}, which is not supported")
    if suffix in _READERS_BY_SUFFIX:
        return _READERS_BY_SUFFIX[suffix]
    if suffix in IMAGE_SUFFIXES:
        raise UnreadableError(
            f"this is not a {suffix} image, or its header is damaged or truncated"
        )
    raise UnreadableError("this is not a DDS or KTX2 file, nor an image of a type that we read")
