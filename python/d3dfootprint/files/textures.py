"""Descriptors from texture files and source images."""

import os
import sys
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from .. import _core
from ..analysis import analyze
from ..descriptors import texture2d
from ..dtypes import RESOURCE_DESC1, Records
from ..enums import Format
from .arrow_columns import text_array
from .catalog import Part, Problem, Tally, UnreadableError
from .folders import NamedFile
from .kinds import TEXTURE_SUFFIXES, UNSIZED_SUFFIXES
from .options import ReadOptions

_FILES_PER_PART = 8192
#: What the `pixels` column says of a source image.
ASSUMED = "assumed"
_PIXELS = [*_core.PIXELS, ASSUMED]
_IMAGES_NOTE = (
    "source images are assumed to become uncompressed textures with a full mip chain; "
    "exclude those that do not ship"
)


def read_headers(paths: list[str], threads: int = 1) -> tuple[Records, Records, dict[int, str]]:
    """The descriptors, what else the headers say, and the cause for each index that has neither."""
    descs, details = np.zeros(len(paths), RESOURCE_DESC1), np.zeros(len(paths), _core.FILE_ROW)
    encoding = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    encoded = [path.encode(*encoding) for path in paths]
    return descs, details, _core.read_textures(encoded, threads, descs, details)


def retarget(descs: Records, is_transcoded: npt.NDArray[np.bool_], target: Format) -> None:
    """Gives Basis Universal textures the target's format. HDR stays BC6H, and sRGB stays sRGB."""
    formats = descs["format"]
    rows = is_transcoded & (formats != Format.BC6H_UF16)
    if rows.any():
        is_srgb = np.char.endswith(Format.names(formats[rows]), "_SRGB")
        formats[rows] = np.where(is_srgb, getattr(Format, f"{target.name}_SRGB", target), target)


def read_pictures(files: list[NamedFile], tally: Tally, options: ReadOptions) -> Iterator[Part]:
    """`tally` is what the search for the files met."""
    wanted = _without_cooked_images(files)
    if files:
        yield _read(wanted[:_FILES_PER_PART], options)
    for first in range(_FILES_PER_PART, len(wanted), _FILES_PER_PART):
        yield _read(wanted[first : first + _FILES_PER_PART], options)
    yield Part.empty(tally)
    yield Part.empty(Tally(cooked_images=len(files) - len(wanted)))


def _without_cooked_images(files: list[NamedFile]) -> list[NamedFile]:
    """An image beside a DDS or KTX2 file of the same stem is that file's source."""

    def stem(path: str) -> tuple[str, str]:
        folder, name = os.path.split(path)
        return folder, name.rpartition(".")[0].casefold()

    images = {path for _, path in files if not path.lower().endswith(TEXTURE_SUFFIXES)}
    if len(images) in (0, len(files)):
        return files
    cooked = {stem(path) for _, path in files if path not in images}
    return [file for file in files if file[1] not in images or stem(file[1]) not in cooked]


def _read(files: list[NamedFile], options: ReadOptions) -> Part:
    paths = [path for _, path in files]
    descs, details, causes = read_headers(paths, options.threads)
    retarget(descs, details["pixels"] == _PIXELS.index("transcoded"), options.transcode_target)
    containers = ["KTX2" if is_ktx2 else "DDS" for is_ktx2 in details["is_ktx2"].tolist()]
    images = _read_images(paths, np.flatnonzero(details["is_foreign"]).tolist(), causes)
    if images:
        rows = list(images)
        kinds, widths, heights, formats = zip(*images.values(), strict=True)
        found = texture2d(widths, heights, formats)
        found["mip_levels"] = analyze(found, on_invalid="zero")["resolved_mip_levels"]
        descs[rows], details["pixels"][rows] = found, _PIXELS.index(ASSUMED)
        for row, kind in zip(rows, kinds, strict=True):
            containers[row] = kind

    names, is_read = text_array([name for name, _ in files]), np.ones(len(files), np.bool_)
    is_read[list(causes)] = False
    details = details[is_read]
    columns = {
        "container": text_array(containers).filter(is_read),
        "is_cube": pa.array(details["is_cube"]),
        "pixels": text_array(_PIXELS).take(details["pixels"]),
        "file_bytes": pa.array(details["file_bytes"]),
    }
    problems = [Problem(names[index].as_py(), cause) for index, cause in causes.items()]
    tally = Tally(problems, [_IMAGES_NOTE] if images else [], has_entries=True)
    return Part(names.filter(is_read), descs[is_read], columns, tally)


def _read_images(
    paths: list[str], rows: list[int], causes: dict[int, str]
) -> dict[int, tuple[str, int, int, Format]]:
    """The headers of those files that are images. It removes or rewrites each row's cause."""
    if not rows:
        return {}
    from .images import headers_only, read_header

    headers: dict[int, tuple[str, int, int, Format]] = {}
    with headers_only():
        for row in rows:
            suffix = os.path.splitext(paths[row])[1].lower()
            try:
                header = read_header(paths[row])
            except UnreadableError as error:
                causes[row] = str(error)
                continue
            if header:
                headers[row] = header
                del causes[row]
            elif suffix in UNSIZED_SUFFIXES:
                causes[row] = (
                    f"a {suffix} image cannot be sized; cook it to DDS or KTX2, or exclude it"
                )
            elif suffix not in TEXTURE_SUFFIXES:
                causes[row] = f"this is no {suffix} image that can be read: its header is not valid"
    return headers
