"""A zip archive as a folder of files."""

import contextlib
import functools
import posixpath
import struct
import zipfile
from collections.abc import Iterator
from typing import IO

from . import kinds
from .found import UnreadableError
from .members import ZIP_ERRORS, Member, Slice
from .walk import VERSION_CONTROL, File

_IS_ENCRYPTED = 0x1
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_LOCAL_MAGIC = b"PK\3\4"


@contextlib.contextmanager
def opened_archive(file: File, whole: Member) -> Iterator[list[File]]:
    """Yield the files in an archive, in order of name."""
    with whole.seekable() as stream:
        entries, folder = _entries(stream, whole), file.as_folder()
        yield [File(folder.name + name, "", folder, member=member) for name, member in entries]


def _entries(stream: IO[bytes], whole: Member) -> list[tuple[str, Member]]:
    damaged = UnreadableError("this is not a whole zip archive: it is cut short or damaged")
    try:
        starts_with_member, archive = stream.read(4) == _LOCAL_MAGIC, zipfile.ZipFile(stream)
    except ZIP_ERRORS:
        raise damaged from None
    infos = archive.infolist()
    # In a cut archive, the library may find the directory of another one that is stored inside.
    if starts_with_member and min((each.header_offset for each in infos), default=1):
        raise damaged
    if any(each.flag_bits & _IS_ENCRYPTED for each in infos):
        raise UnreadableError("the archive is encrypted")
    entries, sure_bytes = [], 0
    for info in infos:
        name = info.filename.replace("\\", "/")
        if name.endswith("/") or not VERSION_CONTROL.isdisjoint(name.lower().split("/")[:-1]):
            continue
        if info.compress_type == zipfile.ZIP_STORED:
            member = whole.inner(info.file_size, functools.partial(_stored, stream, info))
        else:
            member = whole.inner(info.file_size, functools.partial(archive.open, info), True)
            is_container = kinds.suffix_of(name) in kinds.ZIP_SUFFIXES | kinds.MODEL_SUFFIXES
            sure_bytes += info.file_size * is_container
            if info.compress_type != zipfile.ZIP_DEFLATED:  # only Deflate can stop after a header
                whole.allowance.spend(info.file_size)
        entries.append((posixpath.normpath(name).lstrip("/"), member))
    whole.allowance.require(sure_bytes)
    whole.allowance.spend(members=len(entries))
    return sorted(entries, key=lambda entry: entry[0])


def _stored(stream: IO[bytes], info: zipfile.ZipInfo) -> Slice:
    """The library would read through a stored member in order to seek in it."""
    stream.seek(info.header_offset)
    magic, name_bytes, extra_bytes = _LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))
    if magic != _LOCAL_MAGIC:
        raise UnreadableError("its header in the archive is damaged")
    return Slice(stream, stream.tell() + name_bytes + extra_bytes, info.file_size)
