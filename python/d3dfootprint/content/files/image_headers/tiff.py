"""TIFF and BigTIFF: the start points to a directory of tags, which often follows the pixels.

Libraries also load the offset of every strip or tile, so their cost grows with the image.
"""

import enum
import struct
from typing import NamedTuple

from .header import ImageHeader, texture_format
from .image_bytes import ImageBytes


class _Tag(enum.IntEnum):
    WIDTH = 256
    HEIGHT = 257
    BITS_PER_SAMPLE = 258
    PHOTOMETRIC = 262
    SAMPLES_PER_PIXEL = 277
    SAMPLE_FORMAT = 339
    DEPTH = 32997


class _Layout(NamedTuple):
    """How a file stores its numbers, as codes of the `struct` module."""

    byte_order: str
    offset_code: str
    tag_count_code: str


class _Entry(NamedTuple):
    """One tag in a directory."""

    tag: int
    value_type: int
    value_count: int
    #: The values if they fit, or else their offset.
    field: bytes


_WANTED_TAGS = frozenset(_Tag)
_INTEGER_CODES = {1: "B", 3: "H", 4: "I", 6: "b", 8: "h", 9: "i", 16: "Q", 17: "q"}
# Only the first channels reach a texture.
_MAX_VALUES = 4
_PALETTE = 3
_FLOATING_POINT = 3


def read_tiff(image: ImageBytes) -> ImageHeader:
    """Read the first page."""
    tags = _first_page_tags(image)
    if _Tag.WIDTH not in tags or _Tag.HEIGHT not in tags:
        raise image.damaged("it gives no size")
    if tags.get(_Tag.DEPTH, 1) > 1:
        raise image.unsupported("volume data")

    if tags.get(_Tag.PHOTOMETRIC) == _PALETTE:
        format = texture_format(8, is_grey=False)
    else:
        format = texture_format(
            tags.get(_Tag.BITS_PER_SAMPLE, 1),
            is_grey=tags.get(_Tag.SAMPLES_PER_PIXEL, 1) == 1,
            is_float=tags.get(_Tag.SAMPLE_FORMAT) == _FLOATING_POINT,
        )
    return ImageHeader(image.container, tags[_Tag.WIDTH], tags[_Tag.HEIGHT], format)


def _first_page_tags(image: ImageBytes) -> dict[int, int]:
    """Return the tags that we use. Of one with a value for each channel, return the largest."""
    magic = image.read(0, 4)
    byte_order = "<" if magic.startswith(b"II") else ">"
    is_big_tiff = b"+" in magic
    if is_big_tiff:
        layout = _Layout(byte_order, offset_code="Q", tag_count_code="Q")
        offset = _read_number(image, 8, byte_order + layout.offset_code)
    else:
        layout = _Layout(byte_order, offset_code="I", tag_count_code="H")
        offset = _read_number(image, 4, byte_order + layout.offset_code)
    if offset == 0:
        raise image.damaged("it has no directory of tags")

    tag_count = _read_number(image, offset, byte_order + layout.tag_count_code)
    offset += struct.calcsize(byte_order + layout.tag_count_code)
    field_bytes = struct.calcsize(byte_order + layout.offset_code)
    entry = struct.Struct(f"{byte_order}HH{layout.offset_code}{field_bytes}s")

    # Values may lie anywhere. Finish the directory first, so as not to go back and forth.
    entries: dict[int, _Entry] = {}
    for index in range(tag_count):
        found = _Entry(*entry.unpack(image.read(offset + index * entry.size, entry.size)))
        if found.tag in _WANTED_TAGS and found.value_count > 0:
            entries.setdefault(found.tag, found)
    return {tag: _largest_value(image, layout, found) for tag, found in entries.items()}


def _largest_value(image: ImageBytes, layout: _Layout, entry: _Entry) -> int:
    code = _INTEGER_CODES.get(entry.value_type)
    if code is None:
        raise image.damaged(f"tag {entry.tag} is not a whole number")
    values = struct.Struct(f"{layout.byte_order}{min(entry.value_count, _MAX_VALUES)}{code}")
    data = entry.field
    if entry.value_count * struct.calcsize(layout.byte_order + code) > len(entry.field):
        (offset,) = struct.unpack(layout.byte_order + layout.offset_code, entry.field)
        data = image.read(offset, values.size)
    return int(max(values.unpack_from(data)))


def _read_number(image: ImageBytes, offset: int, code: str) -> int:
    (number,) = struct.unpack(code, image.read(offset, struct.calcsize(code)))
    return int(number)
