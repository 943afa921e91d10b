"""Telling whether an image is only the source of a DDS or KTX2 file that lies beside it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._inputs.api import printable_name
from ...dtypes import RESOURCE_DESC1
from ..words import counted, quoted
from . import kinds
from .file_tree import File
from .found import Note
from .probes import Probe

if TYPE_CHECKING:
    from .image_headers import ImageHeader

_SIDES = RESOURCE_DESC1[["width", "height", "depth_or_array_size"]]
_MOST_HALVINGS = 3
_BLOCK_SIDE_TEXELS = 4
_MOST_NAMES_IN_NOTE = 10


def is_source_type(suffix: str, start: bytes) -> bool:
    """Say whether a file is of a type that artists save, and not an engine's own texture."""
    if suffix in kinds.PICTURE_SUFFIXES:
        return suffix in kinds.SOURCE_IMAGE_SUFFIXES
    return kinds.is_png_or_jpeg(start)


def may_be_cooked_to(image: ImageHeader, texture: Probe) -> bool:
    """Say whether a texture has an image's size, halved a few times and rounded to whole blocks.

    The answer is yes if the sizes cannot be compared. A damaged texture has no size, and a cube
    map, an array or a volume may be cut from its image in any way.
    """
    if texture.why_no_desc:
        return True
    width, height, depth_or_array_size = np.frombuffer(texture.desc, _SIDES).item()
    if depth_or_array_size > 1:
        return True

    for halvings in range(_MOST_HALVINGS + 1):
        divisor = 2**halvings
        if _rounds_to(image.width / divisor, width) and _rounds_to(image.height / divisor, height):
            return True
    return False


def _rounds_to(exact_texels: float, side_texels: int) -> bool:
    """Cookers round either up or down, to whole texels or to whole blocks."""
    if side_texels % _BLOCK_SIDE_TEXELS == 0:
        return abs(side_texels - exact_texels) < _BLOCK_SIDE_TEXELS
    return side_texels in (math.floor(exact_texels), math.ceil(exact_texels))


def counted_beside_texture_note(images: Sequence[File]) -> Note:
    """Return the note on images that have a texture's name, but not a size that fits it."""
    shown = images[:_MOST_NAMES_IN_NOTE]
    arguments = " ".join(f"--exclude {quoted(printable_name(file.name))}" for file in shown)
    if len(images) > len(shown):
        arguments += f", and likewise for {len(images) - len(shown):,} more"
    return Note(
        f"counted {counted(len(images), 'image')} as well as the DDS or KTX2 file of the same "
        f"name, because the sizes do not match; to skip any that does not ship: {arguments}",
        options=("exclude",),
    )
