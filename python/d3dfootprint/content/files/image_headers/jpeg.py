"""JPEG: segments that each start with a marker, which is 0xFF and a code."""

import re
import struct

from .header import ImageHeader, texture_format
from .image_bytes import BLOCK_BYTES, ImageBytes

# The codes that are left out have no segment: padding, restarts, and the image's start and end.
_SEGMENT_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd9\xff]")
# 0xC0 to 0xCF start a frame, apart from three. The size of a hierarchical image (0xDE) and a
# JPEG-LS frame (0xF7) have the same fields.
_FRAME_CODES = {*range(0xC0, 0xD0), 0xDE, 0xF7} - {0xC4, 0xC8, 0xCC}
_SCAN_CODE = 0xDA
_SEGMENT_START = struct.Struct(">xBH")
_FRAME = struct.Struct(">BHHB")


def read_jpeg(image: ImageBytes) -> ImageHeader:
    """Read the first frame. Thumbnails and gain maps lie in other segments, or after it."""
    frame = image.read(_frame_offset(image), _FRAME.size)
    bits, height, width, channel_count = _FRAME.unpack(frame)
    if not 2 <= bits <= 16 or channel_count == 0:
        raise image.damaged(f"it gives {channel_count} channels of {bits} bits")
    if height == 0 and width > 0:
        raise image.unsupported("their height after the pixels (a DNL marker)")
    format = texture_format(bits, is_grey=channel_count == 1)
    return ImageHeader(image.container, width, height, format)


def _frame_offset(image: ImageBytes) -> int:
    offset = 0
    while True:
        offset = _next_marker_offset(image, offset)
        code, length = _SEGMENT_START.unpack(image.read(offset, _SEGMENT_START.size))
        if code in _FRAME_CODES:
            return offset + _SEGMENT_START.size
        if code == _SCAN_CODE:
            raise image.damaged("it gives no size before the pixels")
        offset += 2 + length  # the length counts itself, but not the marker


def _next_marker_offset(image: ImageBytes, offset: int) -> int:
    """Pass over any stray bytes between segments, as decoders do."""
    while True:
        data = image.read_up_to(offset, BLOCK_BYTES // 4)
        marker = _SEGMENT_MARKER.search(data)
        if marker:
            return offset + marker.start()
        if len(data) < 2:
            raise image.truncated()
        offset += len(data) - 1  # the last byte may start a marker
