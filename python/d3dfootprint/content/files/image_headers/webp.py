"""WebP: a RIFF file whose first chunk gives the size, in one of three ways."""

import struct

from ....enums import Format
from .header import ImageHeader
from .image_bytes import ImageBytes

_CHUNK_TYPE_OFFSET = 12
_CHUNK_DATA_OFFSET = 20
_LOSSY_FRAME = struct.Struct("<3x3sHH")
_LOSSLESS_FRAME = struct.Struct("<cI")
_14_BITS = 0x3FFF


def read_webp(image: ImageBytes) -> ImageHeader:
    """Read a lossy, lossless or extended file. All have 8-bit colour."""
    chunk_type = image.read(_CHUNK_TYPE_OFFSET, 4)
    if chunk_type == b"VP8 ":
        start_code, width, height = _LOSSY_FRAME.unpack(image.read(_CHUNK_DATA_OFFSET, 10))
        if start_code != b"\x9d\x01\x2a":
            raise image.damaged("its frame has no start code")
        # The top two bits only ask a viewer to scale the image.
        width &= _14_BITS
        height &= _14_BITS
    elif chunk_type == b"VP8L":
        signature, bits = _LOSSLESS_FRAME.unpack(image.read(_CHUNK_DATA_OFFSET, 5))
        if signature != b"\x2f":
            raise image.damaged("its frame has no signature")
        width = (bits & _14_BITS) + 1
        height = ((bits >> 14) & _14_BITS) + 1
    elif chunk_type == b"VP8X":
        canvas = image.read(_CHUNK_DATA_OFFSET, 10)
        width = int.from_bytes(canvas[4:7], "little") + 1
        height = int.from_bytes(canvas[7:10], "little") + 1
    else:
        raise image.damaged("its first chunk is not VP8, VP8L or VP8X")
    return ImageHeader(image.container, width, height, Format.R8G8B8A8_UNORM)
