"""A zip archive as a folder of files."""

import collections
import contextlib
import functools
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import BinaryIO, NamedTuple

from . import kinds
from .file_tree import File, Folder
from .file_types import FileType, file_type_of
from .found import UnreadableError
from .globs import composed
from .members import FileData, open_slice
from .probes import probe_file
from .problems import READ_FAILURES
from .unpacking import STORED, is_supported, method_name, open_unpacked
from .walk import VERSION_CONTROL
from .zip_directory import ZipEntry, data_offset, read_directory

_REPEATED = "the archive has {count} files with this name, so it is not known which one is used"
_LINK = "this is a link, which is not followed in an archive; zip the file itself instead"
_ENCRYPTED = "it is encrypted; zip it again without a password"
_UNSUPPORTED = "compressed with {method}, which is not supported; zip it again with Deflate"

_OFFICE_MAIN_PARTS = {"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"}
# How the member `mimetype` starts in OpenDocument, Krita, OpenRaster and EPUB files.
_DOCUMENT_MEDIA_TYPES = (
    b"application/vnd.oasis.opendocument",
    b"application/x-kr",
    b"image/openraster",
    b"application/epub+zip",
)
# A member that is encrypted with AES gives this in place of its compression method.
_AES = 99
# A link's target or a media type is no longer than this.
_SHORT_TEXT_BYTES = 4096


class Archive(NamedTuple):
    """The files in an open archive."""

    #: Those that each need an outcome, in order of name.
    files: list[File]
    #: The rest, such as those that are excluded. A model may still need one as its buffer.
    other_files: list[File]
    excluded_count: int
    #: One for each compression method that we do not read, and that several files use.
    shared_errors: list[str]
    #: Whether it is really a document, such as a workbook or a Krita painting.
    is_document: bool


@contextlib.contextmanager
def open_archive(file: File, data: FileData, excludes: Callable[[str], bool]) -> Iterator[Archive]:
    """List an archive's files. They can be read until the context ends."""
    folder = file.as_folder()
    with data.open_as_container() as stream:
        # By the member's name in results. An archive can have several entries with one name.
        entries: dict[str, list[ZipEntry]] = {}
        kept: dict[str, ZipEntry] = {}
        for entry in filter(_is_searched, read_directory(stream, data.size_bytes)):
            name = folder.name + posixpath.normpath(entry.name).lstrip("/")
            entries.setdefault(name, []).append(entry)
            if not excludes(name):
                data.allowance.spend_members(1)
                kept.setdefault(name, entry)

        if kept and all(named[0].is_encrypted for named in entries.values()):
            raise UnreadableError(_ENCRYPTED)
        data.allowance.require_bytes(sum(map(_bytes_unpacked_whole, kept.values())))

        files = {
            name: _file_of(name, named, folder, stream, data) for name, named in entries.items()
        }
        shared_errors = _shared_errors(kept)
        listed = {name for name, entry in kept.items() if entry.method not in shared_errors}
        for name, entry in kept.items():
            if entry.is_link and len(entries[name]) == 1 and not _why_not_unpacked(entry):
                link = _member_data(stream, entry, data)
                if _leads_to_no_content(name, link, files):
                    listed.remove(name)

        yield Archive(
            files=[files[name] for name in sorted(listed)],
            other_files=[files[name] for name in files if name not in listed],
            excluded_count=len(entries) - len(kept),
            shared_errors=list(shared_errors.values()),
            is_document=_is_document(folder, files),
        )


def _is_searched(entry: ZipEntry) -> bool:
    """Leave out the entries of folders themselves, and all that version control keeps."""
    if entry.name.endswith("/") and not entry.size_bytes:
        return False
    return VERSION_CONTROL.isdisjoint(entry.name.lower().split("/")[:-1])


def _is_document(folder: Folder, files: Mapping[str, File]) -> bool:
    """Office files have a main part with a fixed name. The others state their media type."""
    if any(folder.name + part in files for part in _OFFICE_MAIN_PARTS):
        return True
    mimetype = files.get(folder.name + "mimetype")
    if mimetype is None or mimetype.data is None:
        return False
    return _short_text(mimetype.data).startswith(_DOCUMENT_MEDIA_TYPES)


def _leads_to_no_content(name: str, link: FileData, files: Mapping[str, File]) -> bool:
    """Say whether a link, such as `libz.so`, only gives another name to a file that is not read."""
    if kinds.suffix_of(name) in kinds.CONTENT_SUFFIXES:
        return False
    relative = composed(_short_text(link).decode("utf-8", "replace"))
    target = files.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), relative)))
    return target is not None and file_type_of(probe_file(target)) is FileType.OTHER


def _short_text(data: FileData) -> bytes:
    """Return a small member's bytes. If that fails, return none: it gets a problem of its own."""
    try:
        with data.open() as stream:
            return stream.read(_SHORT_TEXT_BYTES)
    except READ_FAILURES:
        return b""


def _shared_errors(entries: Mapping[str, ZipEntry]) -> dict[int, str]:
    """Return one message for each method that we do not read, and that several members use."""
    errors = {}
    for method, count in collections.Counter(entry.method for entry in entries.values()).items():
        if count > 1 and method != _AES and not is_supported(method):
            cause = _UNSUPPORTED.format(method=method_name(method))
            errors[method] = f"{count:,} of its files are {cause}"
    return errors


def _why_not_unpacked(entry: ZipEntry) -> str:
    if entry.is_encrypted:
        return _ENCRYPTED
    if not is_supported(entry.method):
        return "it is " + _UNSUPPORTED.format(method=method_name(entry.method))
    return ""


def _bytes_unpacked_whole(entry: ZipEntry) -> int:
    """Return the size of a compressed model or archive, which cannot be read only in part."""
    suffix = kinds.suffix_of(entry.name)
    is_container = suffix in kinds.ZIP_SUFFIXES or suffix in kinds.MODEL_SUFFIXES
    if is_container and entry.method != STORED:
        return entry.size_bytes
    return 0


def _file_of(
    name: str, entries: Sequence[ZipEntry], folder: Folder, stream: BinaryIO, archive: FileData
) -> File:
    """Make the file for the entries that have one name. It has either its data or an error."""
    entry = entries[0]
    if len(entries) > 1:
        error = _REPEATED.format(count=len(entries))
    elif entry.is_link:
        error = _LINK
    else:
        error = _why_not_unpacked(entry)
    if error:
        return File(name, "", folder, error)
    return File(name, "", folder, data=_member_data(stream, entry, archive))


def _member_data(stream: BinaryIO, entry: ZipEntry, archive: FileData) -> FileData:
    open_member = functools.partial(_open_member, stream, entry, archive)
    return archive.inner(entry.size_bytes, open_member, is_compressed=entry.method != STORED)


def _open_member(stream: BinaryIO, entry: ZipEntry, archive: FileData) -> BinaryIO:
    offset = data_offset(stream, entry, archive.size_bytes)
    open_packed = functools.partial(open_slice, stream, offset, entry.packed_bytes)
    if entry.method != STORED:
        return open_unpacked(open_packed, entry, archive.allowance)
    if entry.packed_bytes != entry.size_bytes:
        raise UnreadableError("its size in the archive's directory is damaged")
    return open_packed()
