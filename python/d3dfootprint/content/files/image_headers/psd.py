"""Photoshop's PSD and PSB: the first 26 bytes describe the image with its layers merged."""

import struct

from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes

_HEADER = struct.Struct(">4xH6xHIIHH")
# Bitmap, greyscale, multichannel and duotone.
_GREY_MODES = (0, 1, 7, 8)


def read_psd(image: ImageBytes) -> ImageHeader:
    """Read the merged image. A second channel in a grey image is taken as its alpha."""
    version, channel_count, height, width, bits, mode = _HEADER.unpack(image.read(0, _HEADER.size))
    if version not in (1, 2):
        raise image.unsupported(f"version {version}")
    if bits not in (1, 8, 16, 32) or channel_count == 0:
        raise image.damaged(f"it gives {channel_count} channels of {bits} bits")
    is_grey = channel_count == 1 and mode in _GREY_MODES
    return ImageHeader(image.container, width, height, texture_format(bits, is_grey=is_grey))
