"""The first bytes of files, and descriptors from those that are textures or source images."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from .. import _core
from .._arrow_columns import text_array
from .._words import printable_name, unreadable_kind
from ..analysis import analyze
from ..descriptors import texture2d
from ..dtypes import RESOURCE_DESC1, Records
from ..enums import Format
from .found import NAME_SEPARATOR, OTHER_NAMES, Found, Note, Problem, Rows, UnreadableError
from .images import Header, read_header
from .kinds import IMAGE_SUFFIXES, UNSIZED_SUFFIXES, suffix_of
from .options import ReadOptions
from .walk import File, Folder

#: The value of the `pixels` column for a source image.
ASSUMED = "assumed"
_PIXELS = [*_core.PIXELS, ASSUMED]
_IMAGES_NOTE = (
    "source images are assumed to become uncompressed textures with a full mip chain; "
    "exclude those that do not ship"
)


class Head(NamedTuple):
    """What a file's first bytes and its length say. The last fields are those of FILE_ROW."""

    file: File
    #: Why it gives no descriptor, or nothing if it does.
    cause: str
    desc: bytes = b""
    #: This is -1 if the file could not be opened.
    file_bytes: int = -1
    start: bytes = b""
    stored_mips: int = 0
    pixels: int = 0
    is_ktx2: bool = False
    is_cube: bool = False
    #: Whether it has the magic number of DDS or KTX2.
    is_texture: bool = False
    #: Whether it may be some other kind of image.
    is_foreign: bool = False


def read_heads(files: Sequence[File], threads: int = 1) -> list[Head]:
    """Read the start of every file that can be opened, whatever its name."""
    paths = [file.path for file in files if not file.fault]
    descs, details = np.zeros(len(paths), RESOURCE_DESC1), np.zeros(len(paths), _core.FILE_ROW)
    causes = _core.read_textures(paths, threads, descs, details)
    rows = enumerate(zip(descs.view(f"V{descs.itemsize}").tolist(), details.tolist(), strict=True))
    heads = []
    for file in files:
        if file.fault:
            heads.append(Head(file, file.fault))
        else:
            at, (desc, detail) = next(rows)
            heads.append(Head(file, causes.get(at, ""), desc, *detail))
    return heads


def head_of(path: str) -> Head:
    """Read the start of one file."""
    return read_heads([File(path, path, Folder("", None))])[0]


def retarget(descs: Records, is_transcoded: npt.NDArray[np.bool_], target: Format) -> None:
    """Give Basis Universal textures the target format. HDR stays BC6H, and sRGB stays sRGB."""
    formats = descs["format"]
    rows = is_transcoded & (formats != Format.BC6H_UF16)
    if rows.any():
        is_srgb = np.char.endswith(Format.names(formats[rows]), "_SRGB")
        formats[rows] = np.where(is_srgb, getattr(Format, f"{target.name}_SRGB", target), target)


def problem_of(file: File, cause: str, hides_names: bool = False) -> Problem:
    """A file that has several names could be under any budget."""
    return Problem(printable_name(file.name), cause, 1, hides_names or bool(file.other_names()))


def read_pictures(heads: Sequence[Head], options: ReadOptions, has_links: bool) -> list[Found]:
    """Size textures and images. `has_links` asks for the column of their other names."""
    read, images, remarks = list[Head](), dict[int, Header](), list[Found]()
    for head in heads:
        try:
            if head.cause:
                images[len(read)] = _image_header(head)
            read.append(head)
        except UnreadableError as error:
            remarks.append(problem_of(head.file, str(error)))
    descs = np.frombuffer(bytearray().join(head.desc for head in read), RESOURCE_DESC1)
    pixels = np.array([head.pixels for head in read], np.intp)
    containers = np.array(["KTX2" if head.is_ktx2 else "DDS" for head in read], object)
    retarget(descs, pixels == _PIXELS.index("transcoded"), options.transcode_target)
    if rows := list(images):
        containers[rows], widths, heights, formats = zip(*images.values(), strict=True)
        found = texture2d(np.array(widths), np.array(heights), np.array(formats))
        found["mip_levels"] = analyze(found, on_invalid="zero")["resolved_mip_levels"]
        descs[rows], pixels[rows] = found, _PIXELS.index(ASSUMED)
        remarks.append(Note(_IMAGES_NOTE))
    columns = {
        "container": pa.array(containers, pa.string()),
        "is_cube": pa.array([head.is_cube for head in read], pa.bool_()),
        "pixels": pa.array(_PIXELS).take(pixels),
        "file_bytes": pa.array([head.file_bytes for head in read], pa.int64()),
    }
    if has_links:
        others = [NAME_SEPARATOR.join(head.file.other_names()) or None for head in read]
        columns[OTHER_NAMES] = text_array(others)
    return [*remarks, Rows(text_array([head.file.name for head in read]), descs, columns)]


def _image_header(head: Head) -> Header:
    if not head.is_foreign:
        raise UnreadableError(head.cause)
    if header := read_header(head.file.path):
        return header
    if (suffix := suffix_of(head.file.name)) in UNSIZED_SUFFIXES:
        raise UnreadableError(unreadable_kind(suffix, is_image=True))
    not_an_image = f"the file does not have the header of a {suffix} image"
    raise UnreadableError(not_an_image if suffix in IMAGE_SUFFIXES else head.cause)
