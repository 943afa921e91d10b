"""Telling what type a file is, by its first bytes if they say, and otherwise by its name."""

import enum
import re

from . import kinds
from .probes import Probe
from .whole_files import is_one_whole_file

_TEXTURE_ENDINGS = tuple(kinds.TEXTURE_SUFFIXES)
_GLB_2_MAGIC = kinds.GLB_MAGIC + b"\2\0"
# An archive made on macOS has a small file in this folder for each real one.
_MACOS_METADATA = re.compile(r"__MACOSX/(.*/)?\._[^/]*$")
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
    #: An `.exe` file, which may be a self-extracting archive.
    PROGRAM = enum.auto()
    MACOS_METADATA = enum.auto()
    #: A table, or a file that is not known to hold textures.
    OTHER = enum.auto()


def file_type_of(probe: Probe) -> FileType:
    """Return a file's type."""
    name = probe.file.name
    if probe.is_texture and name.endswith(_TEXTURE_ENDINGS):  # by far the most common case
        return FileType.TEXTURE
    if _MACOS_METADATA.search(name):
        return FileType.MACOS_METADATA
    if _SPLIT_PART.search(name):
        return FileType.SPLIT_ARCHIVE

    suffix = probe.file.suffix
    # The first bytes of an archive may be only those of the first file in it.
    if suffix not in kinds.ARCHIVE_SUFFIXES or is_one_whole_file(probe):
        if probe.is_texture:
            return FileType.TEXTURE
        if kinds.is_png_or_jpeg(probe.start):
            return FileType.IMAGE
        if probe.start.startswith(_GLB_2_MAGIC):
            return FileType.MODEL

    is_zip = probe.start.startswith((kinds.ZIP_MEMBER_MAGIC, kinds.SPLIT_ZIP_MAGIC))
    if is_zip and suffix not in kinds.ZIPPED_DOCUMENT_SUFFIXES:
        return FileType.ZIP
    is_7z_or_rar = probe.start.startswith((kinds.SEVEN_ZIP_MAGIC, kinds.RAR_MAGIC))
    if is_7z_or_rar and suffix not in kinds.PACKAGE_SUFFIXES:
        return FileType.RENAMED_ARCHIVE

    if suffix in kinds.PICTURE_SUFFIXES:
        return FileType.IMAGE
    if suffix in kinds.MODEL_SUFFIXES:
        return FileType.MODEL
    if suffix in kinds.ZIP_SUFFIXES:
        return FileType.ZIP
    if suffix == ".exe" and probe.is_foreign:
        return FileType.PROGRAM
    # `.gz` is a package, but `.parquet.gz` is a table.
    if suffix in kinds.CONTENT_SUFFIXES and not kinds.is_parquet(name, probe.start):
        return FileType.UNSUPPORTED
    return FileType.OTHER


def is_texture_or_image(probe: Probe) -> bool:
    """Say whether a file is, or is named like, a texture or an image."""
    return file_type_of(probe) in (FileType.TEXTURE, FileType.IMAGE)
