"""Radiance: lines of settings, an empty line, and a size such as "-Y 32 +X 64"."""

import re

from ....enums import Format
from .header import ImageHeader
from .image_bytes import ImageBytes

_SIZE = re.compile(rb"\s*[-+]([XY])\s*(\d{1,10})\s*[-+]([XY])\s*(\d{1,10})(?!\d)")


def read_radiance(image: ImageBytes) -> ImageHeader:
    """Read an RGBE or XYZE image in any orientation."""
    offset = 0
    follows_empty_line = False
    while True:
        line = image.read_until(offset, b"\n")
        size = _SIZE.match(line)
        if size:
            break
        # Some writers put an empty line among the settings, so only pixels end the search.
        if follows_empty_line and not line.isascii():
            raise image.damaged("it gives no size")
        if not line.strip():
            follows_empty_line = True
        offset += len(line) + 1

    first_axis, first_side, second_axis, second_side = size.groups()
    if first_axis == second_axis:
        raise image.damaged("it gives one side twice")
    sides = {first_axis: int(first_side), second_axis: int(second_side)}
    return ImageHeader(image.container, sides[b"X"], sides[b"Y"], Format.R32G32B32A32_FLOAT)
