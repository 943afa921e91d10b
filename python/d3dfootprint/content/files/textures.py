"""The first bytes of files, and descriptors from those that are textures or source images."""

import dataclasses
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ... import _core
from ...analysis import analyze
from ...descriptors import texture2d
from ...dtypes import RESOURCE_DESC1, Records, field_names
from ...enums import Format
from ..arrow_columns import text_array
from ..words import printable_name, unreadable_kind
from .found import NAME_SEPARATOR, OTHER_NAMES, Found, Note, Problem, Rows, UnreadableError
from .images import Header, read_header
from .kinds import PICTURE_SUFFIXES, UNSIZED_SUFFIXES
from .members import Member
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
    """What a file's first bytes and its length say. Most fields are those of FILE_ROW."""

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
    #: The header of a source image, once that has been read.
    image: Header | None = None

    def member(self) -> Member:
        """Return the file's bytes, or raise UnreadableError if it cannot be opened."""
        if self.file_bytes < 0 or not (self.is_foreign or self.is_texture):
            raise UnreadableError(self.cause)
        return self.file.member or Member(self.file_bytes, lambda: open(self.file.path, "rb"))


def read_heads(files: Sequence[File], threads: int = 1) -> list[Head]:
    """Read the start of every file, whatever its name. All or none must be inside other files."""
    given: list[Any] = []
    for file in files:
        try:
            if file.member:
                start = b"".join(file.member.chunks(_core.HEAD_BYTES))
                given.append((start, file.member.size_bytes))
            elif not file.fault:
                given.append(file.path)
        except UnreadableError as error:
            file.fault = str(error)
    descs, details = np.zeros(len(given), RESOURCE_DESC1), np.zeros(len(given), _core.FILE_ROW)
    read = _core.parse_textures if files and files[0].member else _core.read_textures
    causes = read(given, threads, descs, details)
    # Column by column, since a loop over 100,000 files would take as long as reading them.
    columns = [descs.view(f"V{descs.itemsize}"), *(details[x] for x in field_names(details.dtype))]
    opened, all_causes = (
        [x for x in files if not x.fault],
        map(causes.get, range(len(given)), repeat("")),
    )
    rows = zip(opened, all_causes, *(each.tolist() for each in columns), repeat(None))
    heads = map(Head._make, rows)
    return [Head(file, file.fault) if file.fault else next(heads) for file in files]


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


def problem_of(
    file: File, cause: str, hides_names: bool = False, options: tuple[str, ...] = ()
) -> Problem:
    """A file that has several names could be under any budget."""
    hides_names = hides_names or bool(file.other_names())
    return Problem(printable_name(file.name), cause, hides_names=hides_names, options=options)


def unsupported_type(file: File, cause: str, hides_names: bool = False) -> Problem:
    """Return the problem of a file whose type may hold textures, but is not one that we read."""
    problem = problem_of(file, cause, hides_names)
    return dataclasses.replace(problem, kind="unsupported_type", options=("exclude",))


def sized_image(head: Head) -> Head | Problem:
    """Read the header of a source image. A texture, or an image that is read, stays as it is."""
    if not head.cause or head.image:
        return head
    suffix = head.file.suffix
    suffix *= suffix in PICTURE_SUFFIXES  # a name inside a model may be any text
    try:
        if not head.is_foreign:
            raise UnreadableError(head.cause)
        if suffix in UNSIZED_SUFFIXES and (head.file.path or not head.file.uses):
            return unsupported_type(head.file, unreadable_kind(suffix, is_image=True))
        return head._replace(image=read_header(head.member(), head.start, suffix, head.file.path))
    except (UnreadableError, OSError) as error:
        return problem_of(head.file, str(error))


def read_pictures(heads: Sequence[Head], options: ReadOptions, has_links: bool) -> list[Found]:
    """Size textures and images. `has_links` asks for the column of their other names."""
    sized = [sized_image(head) if head.cause else head for head in heads]
    remarks: list[Found] = [each for each in sized if isinstance(each, Problem)]
    read = [each for each in sized if isinstance(each, Head)]
    images = {at: head.image for at, head in enumerate(read) if head.image}
    descs = np.frombuffer(bytearray().join(head.desc for head in read), RESOURCE_DESC1)
    pixels = np.array([head.pixels for head in read], np.intp)
    containers = np.array(["KTX2" if head.is_ktx2 else "DDS" for head in read], object)
    retarget(descs, pixels == _PIXELS.index("transcoded"), options.transcode_target)
    if rows := list(images):
        containers[rows], widths, heights, formats = zip(*images.values(), strict=True)
        found = texture2d(np.array(widths), np.array(heights), np.fromiter(formats, np.int64))
        uses = (read[row].file.uses for row in rows)
        has_mips = [not each or any(use.has_mips for use in each) for each in uses]
        chains = analyze(found, on_invalid="zero")["resolved_mip_levels"]
        found["mip_levels"] = np.where(has_mips, chains, 1)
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
