"""A zip archive as a folder of files."""

import contextlib
import functools
import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from . import kinds
from .file_tree import File, Folder
from .found import UnreadableError
from .members import FileData, open_slice
from .unpacking import STORED, open_unpacked, why_unsupported
from .walk import VERSION_CONTROL
from .zip_directory import ZipEntry, data_offset, read_directory

_REPEATED = "the archive has {count} files with this name, so it is not known which one is used"
_LINK = "this is a link, which is not followed in an archive; zip the file itself instead"


class Archive(NamedTuple):
    """The files in an open archive."""

    #: Those that are not excluded, in order of name.
    files: list[File]
    #: A model may still need one of these, as its buffer.
    excluded_files: list[File]
    #: Whether it is really a document, such as a workbook or a Krita painting.
    is_document: bool


@contextlib.contextmanager
def open_archive(file: File, data: FileData, excludes: Callable[[str], bool]) -> Iterator[Archive]:
    """List an archive's files. They can be read until the context ends."""
    folder = file.as_folder()
    with data.open_as_container() as stream:
        # By the member's name in results. An archive can have several entries with one name.
        kept: dict[str, list[ZipEntry]] = {}
        excluded: dict[str, list[ZipEntry]] = {}
        for entry in filter(_is_searched, read_directory(stream, data.size_bytes)):
            name = folder.name + posixpath.normpath(entry.name).lstrip("/")
            if excludes(name):
                excluded.setdefault(name, []).append(entry)
            else:
                data.allowance.spend_members(1)
                kept.setdefault(name, []).append(entry)

        kept_entries = [entries[0] for entries in kept.values()]
        all_entries = kept_entries + [entries[0] for entries in excluded.values()]
        if kept:
            _refuse_if_all_fail_alike(all_entries)
        data.allowance.require_bytes(sum(map(_bytes_unpacked_whole, kept_entries)))

        yield Archive(
            files=[_file_of(name, kept[name], folder, stream, data) for name in sorted(kept)],
            excluded_files=[
                _file_of(name, entries, folder, stream, data) for name, entries in excluded.items()
            ],
            is_document=_is_document(all_entries),
        )


def is_macos_metadata(file: File) -> bool:
    """An archive made on macOS has a small file in `__MACOSX` for each real one."""
    return "/__MACOSX/" in "/" + file.name.removeprefix(file.folder.name)


def _is_searched(entry: ZipEntry) -> bool:
    """Leave out the entries of folders themselves, and all that version control keeps."""
    if entry.name.endswith("/") and not entry.size_bytes:
        return False
    return VERSION_CONTROL.isdisjoint(entry.name.lower().split("/")[:-1])


def _is_document(entries: Sequence[ZipEntry]) -> bool:
    """Office files have a main part with a fixed name. OpenDocument and its kin have `mimetype`."""
    marks = {"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml", "mimetype"}
    return any(entry.name in marks for entry in entries)


def _why_not_unpacked(entry: ZipEntry) -> str:
    if entry.is_encrypted:
        return "it is encrypted"
    return why_unsupported(entry.method)


def _refuse_if_all_fail_alike(entries: Sequence[ZipEntry]) -> None:
    """Give one problem, and not one for each member, if a whole archive is encrypted, say."""
    cause = _why_not_unpacked(entries[0])
    if cause and all(_why_not_unpacked(entry) == cause for entry in entries):
        raise UnreadableError(cause)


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

    open_member = functools.partial(_open_member, stream, entry, archive)
    data = archive.inner(entry.size_bytes, open_member, is_compressed=entry.method != STORED)
    return File(name, "", folder, data=data)


def _open_member(stream: BinaryIO, entry: ZipEntry, archive: FileData) -> BinaryIO:
    offset = data_offset(stream, entry, archive.size_bytes)
    open_packed = functools.partial(open_slice, stream, offset, entry.packed_bytes)
    if entry.method != STORED:
        return open_unpacked(open_packed, entry, archive.allowance)
    if entry.packed_bytes != entry.size_bytes:
        raise UnreadableError("its size in the archive's directory is damaged")
    return open_packed()
