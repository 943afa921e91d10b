"""The size and format that a source image would have as a texture, from its header alone."""

from .header import ImageHeader
from .recognition import read_image_header

__all__ = ["ImageHeader", "read_image_header"]
