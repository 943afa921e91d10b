"""GIF: the size of a canvas, then a palette, extensions and frames."""

import struct

from ....enums import Format
from .header import ImageHeader
from .image_bytes import ImageBytes

_CANVAS_SIZE = struct.Struct("<6xHH")
_FLAGS_OFFSET = 10
_PALETTE_OFFSET = 13
_HAS_PALETTE = 0x80
_FRAME = struct.Struct("<xHHHH")


def read_gif(image: ImageBytes) -> ImageHeader:
    """Read the size of the canvas. Some writers leave it as 0, and then the first frame sets it."""
    width, height = _CANVAS_SIZE.unpack(image.read(0, _CANVAS_SIZE.size))
    if width == 0 or height == 0:
        frame = image.read(_first_frame_offset(image), _FRAME.size)
        left, top, frame_width, frame_height = _FRAME.unpack(frame)
        width = max(width, left + frame_width)
        height = max(height, top + frame_height)
    return ImageHeader(image.container, width, height, Format.R8G8B8A8_UNORM)


def _first_frame_offset(image: ImageBytes) -> int:
    offset = _PALETTE_OFFSET
    flags = image.read(_FLAGS_OFFSET, 1)[0]
    if flags & _HAS_PALETTE:
        colour_count = 2 << (flags & 7)
        offset += 3 * colour_count
    while image.read(offset, 1) == b"!":
        offset = _extension_end(image, offset)
    if image.read(offset, 1) != b",":
        raise image.damaged("it gives no size")
    return offset


def _extension_end(image: ImageBytes, offset: int) -> int:
    """An extension is "!", a label, and blocks that start with their length, up to an empty one."""
    offset += 2
    while True:
        length = image.read(offset, 1)[0]
        offset += 1 + length
        if length == 0:
            return offset
