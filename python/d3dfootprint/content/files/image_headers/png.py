"""PNG: a signature, then chunks, each with a length, a type, its data and a checksum."""

import struct
import zlib

from ..kinds import PNG_MAGIC
from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes

_CHUNK_START = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
# The IHDR chunk from its type on: width, height, bit depth, colour type and checksum.
_IHDR = struct.Struct(">4xIIBB3xI")
_GREY = 0
_BITS_BY_COLOUR_TYPE = {
    _GREY: (1, 2, 4, 8, 16),
    2: (8, 16),
    3: (1, 2, 4, 8),
    4: (8, 16),
    6: (8, 16),
}


def read_png(image: ImageBytes) -> ImageHeader:
    """Read a PNG, an animated PNG, or Apple's variant, which has a CgBI chunk before IHDR."""
    if image.read(0, len(PNG_MAGIC)) != PNG_MAGIC:
        raise image.damaged("its signature is altered, as by a change of line endings")

    ihdr = None
    has_transparent_colour = False
    offset = len(PNG_MAGIC)
    while True:
        length, chunk_type = _CHUNK_START.unpack(image.read(offset, _CHUNK_START.size))
        if chunk_type in (b"IDAT", b"IEND"):
            break
        if chunk_type == b"IHDR":
            if ihdr is not None:
                raise image.damaged("it has two IHDR chunks")
            ihdr = image.read(offset + 4, _IHDR.size)
        elif chunk_type == b"tRNS":
            has_transparent_colour = True
        elif not chunk_type.isalpha():
            raise image.damaged(f"there is no chunk at byte {offset:,}")
        offset += _CHUNK_START.size + length + _CHECKSUM_BYTES

    if ihdr is None:
        raise image.damaged("it has no IHDR chunk")
    width, height, bits, colour_type, checksum = _IHDR.unpack(ihdr)
    if zlib.crc32(ihdr[:-_CHECKSUM_BYTES]) != checksum:
        raise image.damaged("its checksum is wrong")
    if bits not in _BITS_BY_COLOUR_TYPE.get(colour_type, ()):
        raise image.damaged(f"it gives colour type {colour_type} with {bits} bits")
    is_grey = colour_type == _GREY and not has_transparent_colour
    return ImageHeader(image.container, width, height, texture_format(bits, is_grey=is_grey))
