"""OpenEXR: a version, then attributes, each with a name, a type, a length and a value."""

import struct
from typing import NamedTuple

from .header import ImageHeader, texture_format
from .source import Source

_VERSION = struct.Struct("<4xI")
_HAS_DEEP_DATA = 0x800
_IS_MULTIPART = 0x1000
_WINDOW = struct.Struct("<4i")
_CHANNEL = struct.Struct("<i12x")
# Unsigned integer, half and float.
_BITS_BY_PIXEL_TYPE = {0: 32, 1: 16, 2: 32}
_COLOUR_NAMES = (b"R", b"G", b"B", b"A", b"Y", b"RY", b"BY")


class _Channel(NamedTuple):
    name: bytes
    bits: int


def read_exr(source: Source) -> ImageHeader:
    """Read the first part. It counts as colour whatever its channels, as DirectXTex loads it."""
    (flags,) = _VERSION.unpack(source.read(0, _VERSION.size))
    version = flags & 0xFF
    if version != 2:
        raise source.unsupported(f"version {version}")

    # In a multipart file the flag may be about another part.
    is_deep = flags & (_HAS_DEEP_DATA | _IS_MULTIPART) == _HAS_DEEP_DATA
    window = None
    channels: list[_Channel] = []
    offset = _VERSION.size
    while True:
        name = source.read_until(offset, b"\0")
        if not name:
            break
        offset += len(name) + 1
        type_name = source.read_until(offset, b"\0")
        offset += len(type_name) + 1
        length = int.from_bytes(source.read(offset, 4), "little")
        offset += 4
        if name == b"dataWindow":
            window = source.read(offset, _WINDOW.size)
        elif name == b"channels":
            channels = _read_channels(source, offset)
        elif name == b"type" and source.read(offset, 4) == b"deep":
            is_deep = True
        offset += length

    if is_deep:
        raise source.unsupported("deep data")
    if window is None:
        raise source.damaged("it gives no size")
    if not channels:
        raise source.damaged("it lists no channels")
    left, top, right, bottom = _WINDOW.unpack(window)
    bits = max(channel.bits for channel in _colour_channels(channels))
    format = texture_format(bits, is_grey=False, is_float=True)
    return ImageHeader(source.container, right - left + 1, bottom - top + 1, format)


def _read_channels(source: Source, offset: int) -> list[_Channel]:
    channels: list[_Channel] = []
    while True:
        name = source.read_until(offset, b"\0")
        if not name:
            return channels
        offset += len(name) + 1
        (pixel_type,) = _CHANNEL.unpack(source.read(offset, _CHANNEL.size))
        if pixel_type not in _BITS_BY_PIXEL_TYPE:
            raise source.damaged(f"it gives a channel of type {pixel_type}")
        channels.append(_Channel(name, _BITS_BY_PIXEL_TYPE[pixel_type]))
        offset += _CHANNEL.size


def _colour_channels(channels: list[_Channel]) -> list[_Channel]:
    """Leave out depth and the like. Layers, as in "diffuse.R", count only if no others do."""
    plain = [each for each in channels if each.name in _COLOUR_NAMES]
    if plain:
        return plain
    layered = [each for each in channels if each.name.rpartition(b".")[2] in _COLOUR_NAMES]
    if layered:
        return layered
    return channels
