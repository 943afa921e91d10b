"""Descriptors from texture files and source images."""

import itertools
import os
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt

from .. import _core
from ..analysis import analyze
from ..descriptors import texture2d
from ..dtypes import RESOURCE_DESC1, Records
from ..enums import Format
from .catalog import Part, Problem, Tally, UnreadableError
from .folders import NamedFile
from .images import Header, read_header
from .kinds import TEXTURE_SUFFIXES, UNSIZED_SUFFIXES, printable_name
from .options import ReadOptions

_FILES_PER_PART = 8192
#: The value of the `pixels` column for a source image.
ASSUMED = "assumed"
_PIXELS = [*_core.PIXELS, ASSUMED]
_IMAGES_NOTE = (
    "source images are assumed to become uncompressed textures with a full mip chain; "
    "exclude those that do not ship"
)


def read_headers(paths: list[str], threads: int = 1) -> tuple[Records, Records, dict[int, str]]:
    """Return the descriptors, the headers' other details, and why each unread index failed."""
    descs, details = np.zeros(len(paths), RESOURCE_DESC1), np.zeros(len(paths), _core.FILE_ROW)
    return descs, details, _core.read_textures(paths, threads, descs, details)


def retarget(descs: Records, is_transcoded: npt.NDArray[np.bool_], target: Format) -> None:
    """Give Basis Universal textures the target format. HDR stays BC6H, and sRGB stays sRGB."""
    formats = descs["format"]
    rows = is_transcoded & (formats != Format.BC6H_UF16)
    if rows.any():
        is_srgb = np.char.endswith(Format.names(formats[rows]), "_SRGB")
        formats[rows] = np.where(is_srgb, getattr(Format, f"{target.name}_SRGB", target), target)


def read_pictures(files: list[NamedFile], tally: Tally, options: ReadOptions) -> Iterator[Part]:
    """Read textures and images. `tally` holds what the search for those files met."""
    wanted = _without_cooked_images(files)
    for first in range(0, len(wanted), _FILES_PER_PART):
        yield _read(wanted[first : first + _FILES_PER_PART], options)
    yield Part.empty(tally)
    yield Part.empty(Tally(cooked_images=len(files) - len(wanted)))


def _without_cooked_images(files: list[NamedFile]) -> list[NamedFile]:
    """Drop each image that is the source of a DDS or KTX2 file: it has the same folder and stem."""

    def stem(path: str) -> tuple[str, str]:
        folder, name = os.path.split(path)
        return folder, name.rpartition(".")[0].casefold()

    images = {path for name, path in files if not name.lower().endswith(TEXTURE_SUFFIXES)}
    if len(images) in (0, len(files)):
        return files
    stems = {path: stem(path) for _, path in files}
    image_stems = {stems[path] for path in images}
    textures = [path for path in stems if path not in images and stems[path] in image_stems]
    is_foreign = read_headers(textures)[1]["is_foreign"]  # such as a PNG that is named .dds
    cooked = {stems[path] for path in itertools.compress(textures, ~is_foreign)}
    return [file for file in files if file[1] not in images or stems[file[1]] not in cooked]


def _read(files: list[NamedFile], options: ReadOptions) -> Part:
    texts, paths = [name for name, _ in files], [path for _, path in files]
    descs, details, causes = read_headers(paths, options.threads)
    retarget(descs, details["pixels"] == _PIXELS.index("transcoded"), options.transcode_target)
    containers = np.array(["DDS", "KTX2"], object).take(details["is_ktx2"])
    images = _read_images(paths, np.flatnonzero(details["is_foreign"]).tolist(), causes)
    if images:
        rows = list(images)
        containers[rows], widths, heights, formats = zip(*images.values(), strict=True)
        found = texture2d(np.array(widths), np.array(heights), np.array(formats))
        found["mip_levels"] = analyze(found, on_invalid="zero")["resolved_mip_levels"]
        descs[rows], details["pixels"][rows] = found, _PIXELS.index(ASSUMED)

    names = np.array(texts if "".join(texts).isascii() else [*map(printable_name, texts)], object)
    columns = {
        "container": containers,
        "is_cube": details["is_cube"],
        "pixels": np.array(_PIXELS, object).take(details["pixels"]),
        "file_bytes": details["file_bytes"],
    }
    problems = [Problem(names[index], cause) for index, cause in causes.items()]
    tally = Tally(problems, [_IMAGES_NOTE] if images else [], has_entries=True)
    is_read = np.ones(len(files), np.bool_)
    is_read[list(causes)] = False
    columns = {title: cells[is_read] for title, cells in columns.items()}
    return Part(names[is_read], descs[is_read] if causes else descs, columns, tally)


def _read_images(paths: list[str], rows: list[int], causes: dict[int, str]) -> dict[int, Header]:
    """Try as images the files that are not DDS or KTX2, and remove or reword their `causes`."""
    headers = {}
    for row in rows:
        try:
            header = read_header(paths[row])
        except UnreadableError as error:
            causes[row] = str(error)
            continue
        if header:
            headers[row] = header
            del causes[row]
        elif (suffix := os.path.splitext(paths[row])[1].lower()) in UNSIZED_SUFFIXES:
            causes[row] = (
                f"the size of a {suffix} image cannot be read; convert it to DDS or KTX2, "
                "or exclude it"
            )
        elif suffix not in TEXTURE_SUFFIXES:
            causes[row] = f"the file does not have the header of a {suffix} image"
    return headers
