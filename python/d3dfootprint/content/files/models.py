"""Counting each image that models use once, wherever it lies."""

import binascii
import contextlib
import functools
import io
import os
import posixpath
import re
import urllib.parse
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import IO

from ..words import printable_name
from . import kinds
from .found import Found, Note, Problem, Skipped, UnreadableError
from .gltf import GLB_MAGIC, Image, read_images
from .members import Member, Slice
from .textures import Head, problem_of, read_heads, sized_image
from .walk import File, Folder, Root, Use, identity

_GEOMETRY_NOTE = "only the textures of models are counted, not their geometry"
_UNUSED_NOTE = "images inside a model are not counted if no texture uses them, nor are fallbacks"
# A URL, a drive letter, or a path from the root, which on Windows may name another machine.
_NOT_RELATIVE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|/")
_Opener = Callable[[str | None], tuple[IO[bytes], int]]


def is_model(head: Head) -> bool:
    """Say whether a file is a glTF model, by its magic number or its extension."""
    return not head.is_texture and (
        head.file.suffix in kinds.MODEL_SUFFIXES or head.start.startswith(GLB_MAGIC + b"\2\0")
    )


class Models:
    """Reads the models among some `files`, and adds to the `uses` of the images beside them.

    `members` are all the files of the archive that they lie in, even the excluded ones.
    """

    def __init__(self, files: Sequence[File], members: Sequence[File] = ()) -> None:
        self._files, self._members = files, members
        self._counted, self._inside = set(files), dict[Hashable, File]()

    def places(self, head: Head, root: Root) -> list[Head | Found]:
        """Return where a model's images end, apart from those that are among the `files`."""
        places: list[Head | Found] = [Note(_GEOMETRY_NOTE)]
        try:
            with contextlib.ExitStack() as stack:

                @functools.cache
                def opened(uri: str | None) -> tuple[IO[bytes], int]:
                    member = whole if uri is None else self._bytes_at(uri, head.file, whole)
                    return stack.enter_context(member.seekable()), member.size_bytes

                whole = head.member()
                images, unused_count = read_images(*opened(None))
                whole.allowance.spend(members=len(images))
                for image in images:
                    places += self._place(image, head.file, whole, root, opened)
        except (UnreadableError, OSError) as error:
            return [problem_of(head.file, str(error), hides_names=True)]
        if unused_count or not all(image.is_used for image in images):
            places.append(Note(_UNUSED_NOTE))
        return places

    def _place(
        self,
        image: Image,
        model: File,
        whole: Member,
        root: Root,
        opened: _Opener,
    ) -> Iterator[Head | Found]:
        name = f"{model.name}/{image.name}"
        is_beside = image.stretch is None and not str(image.uri).startswith("data:")
        names = [name, _name_beside(model, str(image.uri))] if is_beside else [name]
        is_excluded = any(map(root.excludes, names))
        use = Use(name, image.is_used and not is_excluded, image.has_mips, not image.is_used)
        try:
            if is_excluded:
                yield Skipped("excluded")
            if is_beside:
                file = self._file_at(str(image.uri), model)
            else:
                file = self._file_inside(name, image, model)
            file.uses += (use,)
            if use.is_loaded and file not in self._counted:
                self._counted.add(file)
                if not is_beside:
                    file.name, file.folder = name, model.as_folder()
                    file.member = self._member_of(image, model, whole, opened)
                yield from map(sized_image, read_heads([file]))
        except (UnreadableError, OSError) as error:
            if use.is_loaded:  # a baseline may know it by its path, so it hides names
                yield Problem(printable_name(name), printable_name(str(error)), hides_names=True)

    def _file_inside(self, name: str, image: Image, model: File) -> File:
        """Images that are the same stretch of one file are one image."""
        is_in_own_file = image.uri is None or image.uri.startswith("data:")
        around = model if is_in_own_file else self._file_at(str(image.uri), model)
        key = (
            around,
            image.uri if is_in_own_file and image.stretch else None,
            image.stretch or name,
        )
        return self._inside.setdefault(key, File(name, "", model.folder))

    def _member_of(self, image: Image, model: File, whole: Member, opened: _Opener) -> Member:
        if image.stretch is None:
            return self._bytes_at(str(image.uri), model, whole)
        (stream, buffer_bytes), (offset, size_bytes) = opened(image.uri), image.stretch
        if offset + size_bytes > buffer_bytes:
            raise UnreadableError("it lies beyond the end of its buffer")
        return whole.inner(size_bytes, lambda: Slice(stream, offset, size_bytes))

    def _bytes_at(self, uri: str, model: File, whole: Member) -> Member:
        if not uri.startswith("data:"):
            (head,) = read_heads([self._file_at(uri, model)])
            return head.member()
        kind, _, text = uri.partition(",")
        try:
            data = urllib.parse.unquote_to_bytes(text)
            data = binascii.a2b_base64(data + b"==") if kind.endswith(";base64") else data
        except ValueError:
            raise UnreadableError("its data URI is damaged") from None
        return whole.inner(len(data), lambda: io.BytesIO(data))

    def _file_at(self, uri: str, model: File) -> File:
        relative, name = _relative_path(uri), _name_beside(model, uri)
        if _NOT_RELATIVE.match(relative):
            raise UnreadableError(f"{uri[:200]!r} is remote or absolute, so it is never fetched")
        if model.member:
            file = self._known.get(name) or self._known.get(name.casefold())
        elif os.path.isfile(path := os.path.join(os.path.dirname(model.path), relative)):
            folder = Folder(name.removesuffix(posixpath.basename(name)), None)
            file = self._known.setdefault(identity(path), File(name, path, folder))
        else:
            file = None
        if file is None:
            raise UnreadableError(f"the file {relative[:200]!r} is missing")
        return file

    @functools.cached_property
    def _known(self) -> dict[Hashable, File]:
        """An archive's files by name, in either letter case; or else files on disk by identity."""
        known: dict[Hashable, File] = {file.name.casefold(): file for file in self._members}
        known |= {file.name: file for file in self._members}
        for file in () if self._members else reversed(self._files):
            with contextlib.suppress(OSError):
                known[identity(file.path)] = file
        return known


def _relative_path(uri: str) -> str:
    return urllib.parse.unquote(uri).replace("\\", "/")


def _name_beside(model: File, uri: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(model.name), _relative_path(uri)))
