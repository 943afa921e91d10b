"""Turning textures and source images into rows."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ... import _core
from ...analysis import analyze
from ...descriptors import texture2d
from ...dtypes import RESOURCE_DESC1, Records
from ...enums import Format
from ..arrow_columns import AnyArray, text_array
from ..words import unreadable_kind
from .file_tree import ImageUse
from .found import NAME_SEPARATOR, OTHER_NAMES, Note, Problem, Rows
from .kinds import UNSIZED_SUFFIXES
from .probes import Probe
from .problems import READ_FAILURES, cause_of, problem_of, unsupported_type

if TYPE_CHECKING:
    from .image_headers import ImageHeader

#: The value of the `pixels` column for a source image.
ASSUMED = "assumed"
SOURCE_IMAGES_NOTE = Note(
    "source images are assumed to become uncompressed textures with a full mip chain; "
    "exclude those that do not ship",
    options=("exclude",),
)

_PIXELS = [*_core.PIXELS, ASSUMED]
# DXGI has no sRGB format of one channel, so a grey image that is read as sRGB takes four.
_GREY_AS_COLOUR = {
    Format.R8_UNORM: Format.R8G8B8A8_UNORM,
    Format.R16_UNORM: Format.R16G16B16A16_UNORM,
    Format.R16_FLOAT: Format.R16G16B16A16_FLOAT,
    Format.R32_FLOAT: Format.R32G32B32A32_FLOAT,
}


@dataclasses.dataclass(eq=False, slots=True)
class Picture:
    """A texture or a source image whose header has been read. It becomes one row."""

    probe: Probe
    #: How models use it, if any does.
    uses: Sequence[ImageUse] = ()
    #: The header of a source image. That of a texture is in the probe.
    image: ImageHeader | None = None


def read_picture(probe: Probe, suffix: str, uses: Sequence[ImageUse] = ()) -> Picture | Problem:
    """Read the header of a texture or a source image. Only a few types of image need `suffix`."""
    if not probe.why_no_desc:
        return Picture(probe, uses)
    if not probe.is_foreign:
        options = probe.suggested_options
        return problem_of(probe.file, probe.why_no_desc, options=options, uses=uses)

    from .image_headers import read_image_header  # a folder of textures starts sooner without it

    if any(use.is_tga for use in uses):
        suffix = ".tga"
    try:
        with probe.open_unbuffered() as stream:
            return Picture(probe, uses, read_image_header(stream, probe.file_bytes, suffix))
    except READ_FAILURES as error:
        # Such a file is tried all the same, as a browser may save a WebP as `.avif`.
        if suffix in UNSIZED_SUFFIXES:
            return unsupported_type(probe.file, unreadable_kind(suffix, is_image=True), uses=uses)
        return problem_of(probe.file, cause_of(error), uses=uses)


def picture_rows(
    pictures: Sequence[Picture], transcode_target: Format, has_other_names: bool
) -> Rows:
    """Return a row for each picture. `has_other_names` adds the column of that name."""
    probes = [picture.probe for picture in pictures]
    descs = np.frombuffer(bytearray().join([probe.desc for probe in probes]), RESOURCE_DESC1)
    pixels = np.array([probe.pixels for probe in probes], np.intp)
    containers = ["KTX2" if probe.is_ktx2 else "DDS" for probe in probes]
    retarget(descs, pixels == _PIXELS.index("transcoded"), transcode_target)

    images = {row: picture.image for row, picture in enumerate(pictures) if picture.image}
    if images:
        rows = list(images)
        descs[rows] = _image_descs(list(images.values()), [pictures[row].uses for row in rows])
        pixels[rows] = _PIXELS.index(ASSUMED)
        for row, image in images.items():
            containers[row] = image.container

    columns: dict[str, AnyArray] = {
        "container": text_array(containers),
        "is_cube": pa.array([probe.is_cube for probe in probes], pa.bool_()),
        "pixels": text_array(_PIXELS).take(pixels),
        "file_bytes": pa.array([probe.file_bytes for probe in probes], pa.int64()),
    }
    if has_other_names:
        columns[OTHER_NAMES] = text_array([_other_names_cell(picture) for picture in pictures])
    return Rows(text_array([probe.file.name for probe in probes]), descs, columns)


def retarget(descs: Records, is_transcoded: npt.NDArray[np.bool_], target: Format) -> None:
    """Give Basis Universal textures the target format. HDR stays BC6H, and sRGB stays sRGB."""
    formats = descs["format"]
    rows = is_transcoded & (formats != Format.BC6H_UF16)
    if rows.any():
        srgb_target = getattr(Format, f"{target.name}_SRGB", target)
        is_srgb = np.char.endswith(Format.names(formats[rows]), "_SRGB")
        formats[rows] = np.where(is_srgb, srgb_target, target)


def _image_descs(images: Sequence[ImageHeader], uses: Sequence[Sequence[ImageUse]]) -> Records:
    """Return the descriptors of the textures that source images are assumed to become."""
    descs = texture2d(
        np.array([image.width for image in images]),
        np.array([image.height for image in images]),
        np.fromiter(map(_format_as_used, images, uses), np.int64),
    )
    full_chains = analyze(descs, on_invalid="zero")["resolved_mip_levels"]
    descs["mip_levels"] = np.where(list(map(_needs_mips, uses)), full_chains, 1)
    return descs


def _format_as_used(image: ImageHeader, uses: Sequence[ImageUse]) -> Format:
    if uses and any(use.is_srgb for use in uses):
        return _GREY_AS_COLOUR.get(image.format, image.format)
    return image.format


def _needs_mips(uses: Sequence[ImageUse]) -> bool:
    """An image gets mips unless models use it, and all of them sample it without any."""
    return not uses or any(use.has_mips for use in uses)


def _other_names_cell(picture: Picture) -> str | None:
    names = picture.probe.file.other_names(picture.uses)
    if not names:
        return None
    return NAME_SEPARATOR.join(names)
