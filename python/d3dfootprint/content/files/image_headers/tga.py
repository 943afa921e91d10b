"""TGA: 18 bytes of fields, with no magic number."""

import struct

from ..found import UnreadableError
from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes

_HEADER = struct.Struct("<xBB9xHHBx")
# Each type of image has a plain and a run-length form.
_GREY_TYPES = (3, 11)
_IMAGE_TYPES = (1, 9, 2, 10, *_GREY_TYPES)
_HUFFMAN_TYPES = (32, 33)
_PIXEL_BITS = (1, 8, 15, 16, 24, 32)
_NOT_TGA = "this is not a TGA image, or its header is damaged or truncated"


def read_tga(image: ImageBytes) -> ImageHeader:
    """Read a file that has only its extension, and fields that make sense, to show it is a TGA."""
    header = image.read_up_to(0, _HEADER.size)
    if len(header) < _HEADER.size:
        raise UnreadableError(_NOT_TGA)
    has_palette, image_type, width, height, pixel_bits = _HEADER.unpack(header)
    is_plausible = has_palette in (0, 1) and pixel_bits in _PIXEL_BITS
    if is_plausible and image_type in _HUFFMAN_TYPES:
        raise image.unsupported("Huffman compression")
    if not is_plausible or image_type not in _IMAGE_TYPES:
        raise UnreadableError(_NOT_TGA)
    # A grey pixel of 16 bits is 8 of grey and 8 of alpha.
    is_grey = image_type in _GREY_TYPES and pixel_bits <= 8
    return ImageHeader(image.container, width, height, texture_format(8, is_grey=is_grey))
