"""What every reader returns, and the texture format that an image is counted in."""

from typing import NamedTuple

from ....enums import Format


class ImageHeader(NamedTuple):
    """An image's file format, and the size and format of its texture."""

    container: str
    width: int
    height: int
    format: Format


def texture_format(channel_bits: int, *, is_grey: bool, is_float: bool = False) -> Format:
    """Choose the format for an image. One with transparency or a palette is not grey."""
    if channel_bits <= 8:
        return Format.R8_UNORM if is_grey else Format.R8G8B8A8_UNORM
    if channel_bits > 16:
        return Format.R32_FLOAT if is_grey else Format.R32G32B32A32_FLOAT
    if is_float:
        return Format.R16_FLOAT if is_grey else Format.R16G16B16A16_FLOAT
    return Format.R16_UNORM if is_grey else Format.R16G16B16A16_UNORM
