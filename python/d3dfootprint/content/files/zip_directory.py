"""The directory of a zip archive, which lists its members and says where their bytes are.

The layout is that of PKWARE's APPNOTE. Python's `zipfile` will not do: it ignores the count of
members, so a damaged directory loses some silently, and its names differ between Python versions.
"""

import re
import stat
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from .found import UnreadableError
from .globs import composed
from .kinds import CONTENT_SUFFIXES, SPLIT_ZIP_MAGIC, ZIP_MEMBER_MAGIC, suffix_of
from .problems import SPLIT_CAUSE

MAX_DIRECTORY_BYTES = 256 << 20

_NOT_WHOLE = "this is not a whole zip archive: it is cut short or damaged"
_HEADER_DAMAGED = "its header in the archive is damaged, or differs from the directory"

_END_MAGIC = b"PK\5\6"
_END = struct.Struct("<4xH4xHIIH")
_MAX_COMMENT_BYTES = 0xFFFF
_ZIP64_LOCATOR_MAGIC = b"PK\6\7"
_ZIP64_LOCATOR_BYTES = 20
_ZIP64_END_MAGIC = b"PK\6\6"
_ZIP64_END = struct.Struct("<16xI12xQQQ")
_ENTRY_MAGIC = b"PK\1\2"
_ENTRY = struct.Struct("<5xB2xHH4xIIIHHH4xII")
_LOCAL_HEADER = struct.Struct("<6xHH12xIHH")

# A size or an offset with this value is given in the Zip64 extra field.
_SEE_ZIP64 = 0xFFFFFFFF
_ZIP64_FIELD = 0x0001
_UNICODE_PATH_FIELD = 0x7075
_FLAG_ENCRYPTED = 0x1
_FLAG_SIZES_FOLLOW_DATA = 0x8
# Archives from these systems, Unix and macOS, have a file mode in their attributes.
_SYSTEMS_WITH_MODES = (3, 19)


class ZipEntry(NamedTuple):
    """One member, as the directory lists it."""

    #: With forward slashes and composed accents.
    name: str
    stored_name: bytes
    method: int
    crc: int
    packed_bytes: int
    size_bytes: int
    header_offset: int
    is_encrypted: bool
    is_link: bool


class _EndRecord(NamedTuple):
    """What the end of an archive says of its directory."""

    #: Which file of a split archive this is, from 0.
    part_number: int
    entry_count: int
    directory_bytes: int
    #: It does not allow for anything before the archive, such as a program that unpacks it.
    directory_offset: int
    #: Where the record itself was found, which is where the directory really ends.
    position: int


class _EntryHeader(NamedTuple):
    """The fields of `_ENTRY`."""

    system: int
    flags: int
    method: int
    crc: int
    packed_bytes: int
    size_bytes: int
    name_bytes: int
    extra_bytes: int
    comment_bytes: int
    attributes: int
    header_offset: int


def has_directory(stream: BinaryIO, file_bytes: int) -> bool:
    """Say whether a file ends with a zip's directory, whatever it starts with."""
    end = _find_end_record(stream, file_bytes)
    if end is None or end.directory_bytes > end.position:
        return False
    return _read_at(stream, end.position - end.directory_bytes, 4) == _ENTRY_MAGIC


def read_directory(stream: BinaryIO, archive_bytes: int) -> Iterator[ZipEntry]:
    """Yield every entry. Raise UnreadableError, at the latest after the last, if any is lost."""
    magic = _read_at(stream, 0, 4)
    end = _find_end_record(stream, archive_bytes)
    is_first_part = end is None and magic == SPLIT_ZIP_MAGIC
    is_last_part = end is not None and end.part_number > 0
    if is_first_part or is_last_part:
        raise UnreadableError(SPLIT_CAUSE, options=("exclude",))
    if end is None:
        raise UnreadableError(_NOT_WHOLE)

    start = end.position - end.directory_bytes
    prefix_bytes = start - end.directory_offset
    # In an archive that is cut short, we may have found the end of another one stored inside it.
    if prefix_bytes < 0 or (prefix_bytes and magic == ZIP_MEMBER_MAGIC):
        raise UnreadableError(_NOT_WHOLE)
    if end.directory_bytes > MAX_DIRECTORY_BYTES:
        limit_mib = MAX_DIRECTORY_BYTES >> 20
        raise UnreadableError(f"its directory is larger than the limit of {limit_mib} MiB")

    directory = _read_at(stream, start, end.directory_bytes)
    position = 0
    count = 0
    while directory.startswith(_ENTRY_MAGIC, position) and position + _ENTRY.size <= len(directory):
        header = _EntryHeader(*_ENTRY.unpack_from(directory, position))
        name_start = position + _ENTRY.size
        extra_start = name_start + header.name_bytes
        extra_end = extra_start + header.extra_bytes
        name = directory[name_start:extra_start]
        yield _entry_of(header, name, directory[extra_start:extra_end], prefix_bytes)
        position = extra_end + header.comment_bytes
        count += 1
    _check_count(count, end.entry_count)
    if position != len(directory):
        raise UnreadableError("the archive's directory is damaged")


def data_offset(stream: BinaryIO, entry: ZipEntry, archive_bytes: int) -> int:
    """Return where a member's bytes start. The header before them must agree with the directory."""
    if entry.header_offset + _LOCAL_HEADER.size > archive_bytes:
        raise UnreadableError(_HEADER_DAMAGED)
    header = _read_at(stream, entry.header_offset, _LOCAL_HEADER.size)
    if not header.startswith(ZIP_MEMBER_MAGIC):
        raise UnreadableError(_HEADER_DAMAGED)
    flags, method, size_bytes, name_bytes, extra_bytes = _LOCAL_HEADER.unpack(header)

    has_size = not flags & _FLAG_SIZES_FOLLOW_DATA and size_bytes not in (0, _SEE_ZIP64)
    if method != entry.method or (has_size and size_bytes != entry.size_bytes):
        raise UnreadableError(_HEADER_DAMAGED)
    if _names_differ(stream.read(name_bytes), entry):
        raise UnreadableError(_HEADER_DAMAGED)

    offset: int = entry.header_offset + _LOCAL_HEADER.size + name_bytes + extra_bytes
    if offset + entry.packed_bytes > archive_bytes:
        raise UnreadableError("its data in the archive is cut short")
    return offset


def _names_differ(local_name: bytes, entry: ZipEntry) -> bool:
    """Say whether the name before a member's data shows that the directory's is damaged.

    Some writers use other slashes for the second copy of a name, or another code page.
    """
    if local_name == entry.name.encode():
        return False
    local_name = local_name.replace(b"\\", b"/")
    listed_name = entry.stored_name.replace(b"\\", b"/")

    # An extension that we know is the same in every code page.
    suffix = suffix_of(local_name.decode("cp437"))
    if suffix in CONTENT_SUFFIXES and suffix != suffix_of(entry.name):
        return True
    if local_name == listed_name:
        return False
    if local_name.isascii() or listed_name.isascii():
        return True
    # A name in UTF-8 has another length in any other code page.
    return _is_utf8(local_name) and len(local_name) == len(listed_name)


def _is_utf8(name: bytes) -> bool:
    try:
        name.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _read_at(stream: BinaryIO, offset: int, count: int) -> bytes:
    stream.seek(offset)
    return stream.read(count)


def _find_end_record(stream: BinaryIO, archive_bytes: int) -> _EndRecord | None:
    """Search for the end record, since a comment of any length may follow it."""
    tail_start = max(0, archive_bytes - _END.size - _MAX_COMMENT_BYTES)
    tail = _read_at(stream, tail_start, archive_bytes - tail_start)
    found_at = _end_record_offset(tail)
    if found_at is None:
        return None
    position = tail_start + found_at
    zip64_record = _zip64_end_record(stream, position)
    if zip64_record is not None:
        return zip64_record
    part_number, count, directory_bytes, directory_offset, _ = _END.unpack_from(tail, found_at)
    return _EndRecord(part_number, count, directory_bytes, directory_offset, position)


def _end_record_offset(tail: bytes) -> int | None:
    """Find the record whose comment ends the file, as that comment may hold the magic number too.

    If there is none, the file was padded, and the last record is taken.
    """
    offset = None
    for magic in re.finditer(_END_MAGIC, tail):
        record_end = magic.start() + _END.size
        if record_end > len(tail):
            break
        offset = magic.start()
        *_, comment_bytes = _END.unpack_from(tail, offset)
        if record_end + comment_bytes == len(tail):
            break
    return offset


def _zip64_end_record(stream: BinaryIO, end_position: int) -> _EndRecord | None:
    """Read the record with 64-bit fields that a large archive has before its end record."""
    position = end_position - _ZIP64_LOCATOR_BYTES - _ZIP64_END.size
    if position < 0:
        return None
    data = _read_at(stream, position, end_position - position)
    has_locator = data.startswith(_ZIP64_LOCATOR_MAGIC, _ZIP64_END.size)
    if not has_locator or not data.startswith(_ZIP64_END_MAGIC):
        return None
    part_number, count, directory_bytes, directory_offset = _ZIP64_END.unpack_from(data)
    return _EndRecord(part_number, count, directory_bytes, directory_offset, position)


def _check_count(found_count: int, stated_count: int) -> None:
    # A writer with no Zip64 lets the 16-bit count wrap around, or stop at its largest value.
    if stated_count in (found_count, found_count % 0x10000, min(found_count, 0xFFFF)):
        return
    comparison = "fewer" if found_count < stated_count else "more"
    raise UnreadableError(
        f"the archive is damaged: its directory has {comparison} entries ({found_count:,}) "
        f"than its end record says ({stated_count:,})"
    )


def _entry_of(header: _EntryHeader, name: bytes, extra: bytes, prefix_bytes: int) -> ZipEntry:
    fields = _extra_fields(extra)
    if _ZIP64_FIELD in fields:
        header = _with_zip64_values(header, fields[_ZIP64_FIELD])
    text = _decoded_name(name, fields.get(_UNICODE_PATH_FIELD, b""))
    return ZipEntry(
        name=composed(text).replace("\\", "/"),
        stored_name=name,
        method=header.method,
        crc=header.crc,
        packed_bytes=header.packed_bytes,
        size_bytes=header.size_bytes,
        header_offset=prefix_bytes + header.header_offset,
        is_encrypted=bool(header.flags & _FLAG_ENCRYPTED),
        is_link=header.system in _SYSTEMS_WITH_MODES and stat.S_ISLNK(header.attributes >> 16),
    )


def _extra_fields(extra: bytes) -> dict[int, bytes]:
    """Split an entry's extra data into fields, by their numbers."""
    fields = {}
    position = 0
    while position + 4 <= len(extra):
        number, field_bytes = struct.unpack_from("<HH", extra, position)
        position += 4
        fields[number] = extra[position : position + field_bytes]
        position += field_bytes
    return fields


def _with_zip64_values(header: _EntryHeader, field: bytes) -> _EntryHeader:
    """Replace each value that did not fit in 32 bits with the next one in the Zip64 field."""
    whole_values = []
    for value in (header.size_bytes, header.packed_bytes, header.header_offset):
        if value == _SEE_ZIP64 and len(field) >= 8:
            value = int.from_bytes(field[:8], "little")
            field = field[8:]
        if value >= 1 << 63:
            raise UnreadableError("the archive's directory is damaged")
        whole_values.append(value)
    size_bytes, packed_bytes, offset = whole_values
    return header._replace(size_bytes=size_bytes, packed_bytes=packed_bytes, header_offset=offset)


def _decoded_name(name: bytes, unicode_field: bytes) -> str:
    """Decode a name. The flag for UTF-8 is ignored, as Info-ZIP and macOS do not set it."""
    if unicode_field:
        # It has a version, and the checksum of the name that it stands for, before its text.
        field_start = struct.pack("<BI", 1, zlib.crc32(name))
        if unicode_field.startswith(field_start) and unicode_field != field_start:
            name = unicode_field.removeprefix(field_start)
    try:
        return name.decode("utf-8")
    except UnicodeDecodeError:
        return name.decode("cp437")  # the format's original code page
