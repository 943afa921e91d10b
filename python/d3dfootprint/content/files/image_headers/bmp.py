"""BMP: a file header, an information header that starts with its own length, and a palette."""

import struct

from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes

_FILE_HEADER_BYTES = 14
# The oldest information header has sides of 16 bits, and 3 bytes for a colour of the palette.
_CORE_HEADER_BYTES = 12
_CORE_FIELDS = struct.Struct("<4xHH2xH")
# The later ones, of Windows and OS/2, differ only in the fields that follow these.
_LATER_HEADER_BYTES = (16, 40, 52, 56, 64, 108, 124)
_LATER_FIELDS = struct.Struct("<4xii2xH")
_COLOUR_COUNT_OFFSET = 32
# With 0, the pixels are a JPEG or PNG.
_PIXEL_BITS = (0, 1, 2, 4, 8, 16, 24, 32, 64)


def read_bmp(image: ImageBytes) -> ImageHeader:
    """Read a file that starts with "BM"."""
    return read_dib(image, _FILE_HEADER_BYTES)


def read_dib(image: ImageBytes, offset: int = 0) -> ImageHeader:
    """Read from the information header on. A .dib file may start with it."""
    header_bytes = int.from_bytes(image.read(offset, 4), "little")
    if header_bytes == _CORE_HEADER_BYTES:
        fields = _CORE_FIELDS
    elif header_bytes in _LATER_HEADER_BYTES:
        fields = _LATER_FIELDS
    else:
        raise image.damaged(f"it gives its own length as {header_bytes:,} bytes")
    header = image.read(offset, header_bytes)
    width, height, pixel_bits = fields.unpack_from(header)
    if pixel_bits not in _PIXEL_BITS:
        raise image.damaged(f"it gives {pixel_bits} bits for a pixel")

    is_grey = pixel_bits == 8 and _has_grey_palette(image, header, offset + header_bytes)
    channel_bits = 16 if pixel_bits == 64 else 8
    format = texture_format(channel_bits, is_grey=is_grey)
    # The height is negative when the top row comes first.
    return ImageHeader(image.container, width, abs(height), format)


def _has_grey_palette(image: ImageBytes, header: bytes, palette_offset: int) -> bool:
    """BMP has no grey pixels, so a grey image is saved with a palette of greys."""
    colour_bytes = 3 if len(header) == _CORE_HEADER_BYTES else 4
    colour_count = int.from_bytes(header[_COLOUR_COUNT_OFFSET : _COLOUR_COUNT_OFFSET + 4], "little")
    if not 0 < colour_count <= 256:
        colour_count = 256
    palette = image.read_up_to(palette_offset, colour_count * colour_bytes)
    if len(palette) < colour_count * colour_bytes:
        return False
    return palette[0::colour_bytes] == palette[1::colour_bytes] == palette[2::colour_bytes]
