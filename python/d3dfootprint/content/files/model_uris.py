"""Following the URIs in a model: to bytes written in the URI itself, or to a file nearby."""

import binascii
import contextlib
import functools
import os
import posixpath
import re
import urllib.parse
from collections.abc import Hashable, Iterable, Sequence

from .file_tree import File, Folder
from .found import UnreadableError
from .globs import composed, folded
from .members import FileData
from .probes import probe_file
from .walk import identity

# A URL, a drive letter, or a path from the root, which on Windows may name another machine.
_NOT_RELATIVE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|/")
_QUOTED_LENGTH = 200


def is_data_uri(uri: str) -> bool:
    """Say whether a URI holds its bytes, and so names no file."""
    return uri[:5].lower() == "data:"


def decode_data_uri(uri: str) -> bytes:
    """Return the bytes in a data URI."""
    media_type, _, text = uri.partition(",")
    try:
        data = urllib.parse.unquote_to_bytes(text)
        if media_type.lower().endswith(";base64"):
            return binascii.a2b_base64(data + b"==")  # some writers leave out the padding
    except ValueError:
        raise UnreadableError("its data URI is damaged") from None
    return data


def name_from_uri(model: File, uri: str) -> str:
    """Return the name of the file that a model's URI leads to, as the URI spells it."""
    return _name_beside(model, _relative_path(uri))


class FileFinder:
    """Finds the files that models name. It gives the same `File` for every way to one file.

    As on Windows, letter case need not match. Nor need the Unicode form of accents.

    `known_files` are the files that the search listed, or else all those in the models' archive.
    """

    def __init__(self, known_files: Sequence[File]) -> None:
        self._known_files = known_files
        self._found: dict[tuple[File, str], File] = {}
        self._buffers: dict[File, FileData | UnreadableError] = {}
        self._names_in_folder = functools.cache(_names_in_folder)

    def find(self, model: File, uri: str) -> File:
        """Return the file that a model's URI leads to, or raise UnreadableError."""
        if (model, uri) not in self._found:
            self._found[model, uri] = self._search(model, uri)
        return self._found[model, uri]

    def buffer_data(self, file: File) -> FileData:
        """Return a buffer's bytes. It is unpacked only once, however many models share it."""
        if file not in self._buffers:
            try:
                self._buffers[file] = probe_file(file).data().as_container()
            except UnreadableError as error:
                self._buffers[file] = UnreadableError(str(error), error.options)
        data = self._buffers[file]
        if isinstance(data, UnreadableError):
            raise UnreadableError(str(data), data.options)
        return data

    def _search(self, model: File, uri: str) -> File:
        relative = _relative_path(uri)
        if _NOT_RELATIVE.match(relative):
            quoted = repr(uri[:_QUOTED_LENGTH])
            raise UnreadableError(f"{quoted} is remote or absolute, so it is never fetched")
        if model.is_on_disk:
            return self._on_disk(model, relative)
        name = _name_beside(model, relative)
        spelling = _only_match(name, self._names_in_archive.get(folded(name), []), relative)
        return self._by_name[spelling]

    def _on_disk(self, model: File, relative: str) -> File:
        folder = os.path.dirname(model.path)
        if not os.path.isfile(os.path.join(folder, relative)):
            relative = _only_match(relative, self._spellings_on_disk(folder, relative), relative)
        path = os.path.join(folder, relative)

        name = _name_beside(model, relative)
        unlisted = File(name, path, Folder(name.removesuffix(posixpath.basename(name)), None))
        return self._by_identity.setdefault(identity(path), unlisted)

    def _spellings_on_disk(self, folder: str, relative: str) -> list[str]:
        """List the files whose paths from `folder` differ from `relative` only in case."""
        spellings = [""]
        for step in relative.split("/"):
            # By real path, or else links named `a` and `A` would double the list at each step.
            longer: dict[str, str] = {}
            for spelling in spellings:
                for name in self._names_like(step, os.path.join(folder, spelling)):
                    real_path = os.path.realpath(os.path.join(folder, spelling, name))
                    longer.setdefault(real_path, posixpath.join(spelling, name))
            spellings = list(longer.values())
        return [each for each in spellings if os.path.isfile(os.path.join(folder, each))]

    def _names_like(self, step: str, folder: str) -> list[str]:
        if step == "..":
            return [step]
        return self._names_in_folder(os.path.join(folder, ".")).get(folded(step), [])

    @functools.cached_property
    def _by_identity(self) -> dict[Hashable, File]:
        files: dict[Hashable, File] = {}
        for file in self._known_files:
            with contextlib.suppress(OSError):
                files.setdefault(identity(file.path), file)
        return files

    @functools.cached_property
    def _by_name(self) -> dict[str, File]:
        return {file.name: file for file in self._known_files}

    @functools.cached_property
    def _names_in_archive(self) -> dict[str, list[str]]:
        return _by_folded_form(self._by_name)


def _names_in_folder(path: str) -> dict[str, list[str]]:
    try:
        return _by_folded_form(os.listdir(path))
    except OSError:
        return {}


def _by_folded_form(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(folded(name), []).append(name)
    return groups


def _only_match(wanted: str, spellings: Sequence[str], relative: str) -> str:
    """Choose among the names that differ from `wanted` only in case. The exact one wins."""
    if wanted in spellings:
        return wanted
    for spelling in spellings:
        if composed(spelling) == composed(wanted):
            return spelling
    if not spellings:
        raise _missing(relative)
    if len(spellings) > 1:
        raise UnreadableError(
            f"the file {relative[:_QUOTED_LENGTH]!r} is missing, and {len(spellings)} others "
            "differ from it only in letter case"
        )
    return spellings[0]


def _missing(relative: str) -> UnreadableError:
    return UnreadableError(f"the file {relative[:_QUOTED_LENGTH]!r} is missing")


def _relative_path(uri: str) -> str:
    """As in any URI, `a/../b.png` means `b.png` even if there is no folder `a`."""
    return posixpath.normpath(urllib.parse.unquote(uri).replace("\\", "/"))


def _name_beside(model: File, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(model.name), relative))
