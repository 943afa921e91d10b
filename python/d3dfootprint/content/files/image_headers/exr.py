"""OpenEXR: a version, then attributes, each with a name, a type, a length and a value."""

import struct
from typing import NamedTuple

from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes

_VERSION = struct.Struct("<4xI")
_HAS_DEEP_DATA = 0x800
_IS_MULTIPART = 0x1000
_WINDOW = struct.Struct("<4i")
_CHANNEL = struct.Struct("<i12x")
# Unsigned integer, half and float.
_BITS_BY_PIXEL_TYPE = {0: 32, 1: 16, 2: 32}
_RGB_NAMES = {b"R", b"G", b"B", b"RED", b"GREEN", b"BLUE"}
_LUMINANCE_CHROMA_NAMES = {b"Y", b"RY", b"BY"}
_ALPHA_NAMES = {b"A", b"ALPHA"}


class _Channel(NamedTuple):
    #: The channel "diffuse.r" has the layer "diffuse" and the name "R".
    layer: bytes
    name: bytes
    bits: int


def read_exr(image: ImageBytes) -> ImageHeader:
    """Read the first part. It counts as colour whatever its channels, as DirectXTex loads it."""
    (flags,) = _VERSION.unpack(image.read(0, _VERSION.size))
    version = flags & 0xFF
    if version != 2:
        raise image.unsupported(f"version {version}")

    # In a multipart file the flag may be about another part.
    is_deep = flags & (_HAS_DEEP_DATA | _IS_MULTIPART) == _HAS_DEEP_DATA
    window = None
    channels: list[_Channel] = []
    offset = _VERSION.size
    while True:
        name = image.read_until(offset, b"\0")
        if not name:
            break
        offset += len(name) + 1
        type_name = image.read_until(offset, b"\0")
        offset += len(type_name) + 1
        length = int.from_bytes(image.read(offset, 4), "little")
        offset += 4
        if name == b"dataWindow":
            window = image.read(offset, _WINDOW.size)
        elif name == b"channels":
            channels = _read_channels(image, offset)
        elif name == b"type" and image.read(offset, 4) == b"deep":
            is_deep = True
        offset += length

    if is_deep:
        raise image.unsupported("deep data")
    if window is None:
        raise image.damaged("it gives no size")
    if not channels:
        raise image.damaged("it lists no channels")
    left, top, right, bottom = _WINDOW.unpack(window)
    bits = max(channel.bits for channel in _colour_channels(channels))
    format = texture_format(bits, is_grey=False, is_float=True)
    return ImageHeader(image.container, right - left + 1, bottom - top + 1, format)


def _read_channels(image: ImageBytes, offset: int) -> list[_Channel]:
    channels: list[_Channel] = []
    while True:
        name = image.read_until(offset, b"\0")
        if not name:
            return channels
        offset += len(name) + 1
        (pixel_type,) = _CHANNEL.unpack(image.read(offset, _CHANNEL.size))
        if pixel_type not in _BITS_BY_PIXEL_TYPE:
            raise image.damaged(f"it gives a channel of type {pixel_type}")
        layer, _, own_name = name.rpartition(b".")
        channels.append(_Channel(layer, own_name.upper(), _BITS_BY_PIXEL_TYPE[pixel_type]))
        offset += _CHANNEL.size


def _colour_channels(channels: list[_Channel]) -> list[_Channel]:
    """Leave out depth and the like. Layers count only if there is no colour outside them."""
    layers: dict[bytes, list[_Channel]] = {}
    for channel in channels:
        layers.setdefault(channel.layer, []).append(channel)

    colours = _colours_of_layer(layers.get(b"", []))
    if colours:
        return colours
    for layer in layers.values():
        colours += _colours_of_layer(layer)
    if colours:
        return colours
    return channels


def _colours_of_layer(layer: list[_Channel]) -> list[_Channel]:
    """Return a layer's colour channels with their alpha. Alpha alone is not a colour."""
    names = {channel.name for channel in layer}
    colour_names = names & _RGB_NAMES
    if b"X" not in names:  # beside X, Y is a coordinate
        colour_names |= names & _LUMINANCE_CHROMA_NAMES
    if not colour_names:
        return []
    wanted_names = colour_names | _ALPHA_NAMES
    return [channel for channel in layer if channel.name in wanted_names]
