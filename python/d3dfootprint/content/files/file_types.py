"""Telling what type a file is, by its first bytes if they say, and otherwise by its name."""

import enum
import re

from . import kinds
from .gltf import GLB_MAGIC
from .image_headers import is_png_or_jpeg
from .probes import Probe
from .zip_directory import MEMBER_MAGIC, SPLIT_MAGIC

_GLB_2_MAGIC = GLB_MAGIC + b"\2\0"
_7Z_MAGIC = b"7z\xbc\xaf\x27\x1c"
_RAR_MAGIC = b"Rar!\x1a\x07"
# As 7-Zip names the parts, or as `zip -s` does. `.z64` and `.z80` are emulators' files.
_SPLIT_PART = re.compile(r"\.((zip|7z|rar|tar|gz|bz2|xz|zst)\.\d{3,}|z(?!64|80)\d\d)$", re.I)


class FileType(enum.Enum):
    """The types of file that are each read in their own way."""

    #: DDS or KTX2.
    TEXTURE = enum.auto()
    #: A source image, or any other file with the extension of an image or a texture.
    IMAGE = enum.auto()
    MODEL = enum.auto()
    ZIP = enum.auto()
    SPLIT_ARCHIVE = enum.auto()
    #: A 7z or RAR archive under a name that does not say so.
    RENAMED_ARCHIVE = enum.auto()
    #: A package or an asset that may hold textures, but that we cannot read.
    UNSUPPORTED = enum.auto()
    #: A table, or a file that is not known to hold textures.
    OTHER = enum.auto()


def file_type_of(probe: Probe) -> FileType:
    """Return a file's type."""
    if probe.is_texture:
        return FileType.TEXTURE
    if is_png_or_jpeg(probe.start):
        return FileType.IMAGE
    if probe.start.startswith(_GLB_2_MAGIC):
        return FileType.MODEL
    if _SPLIT_PART.search(probe.file.name):
        return FileType.SPLIT_ARCHIVE

    suffix = probe.file.suffix
    is_zip = probe.start.startswith((MEMBER_MAGIC, SPLIT_MAGIC))
    if is_zip and suffix not in kinds.ZIPPED_DOCUMENT_SUFFIXES:
        return FileType.ZIP
    if probe.start.startswith((_7Z_MAGIC, _RAR_MAGIC)) and suffix not in kinds.PACKAGE_SUFFIXES:
        return FileType.RENAMED_ARCHIVE

    if suffix in kinds.PICTURE_SUFFIXES:
        return FileType.IMAGE
    if suffix in kinds.MODEL_SUFFIXES:
        return FileType.MODEL
    if suffix in kinds.ZIP_SUFFIXES:
        return FileType.ZIP
    # `.gz` is a package, but `.parquet.gz` is a table.
    if suffix in kinds.CONTENT_SUFFIXES and not kinds.is_parquet(probe.file.name, probe.start):
        return FileType.UNSUPPORTED
    return FileType.OTHER


def is_texture_or_image(probe: Probe) -> bool:
    """Say whether a file is, or is named like, a texture or an image."""
    return file_type_of(probe) in (FileType.TEXTURE, FileType.IMAGE)
