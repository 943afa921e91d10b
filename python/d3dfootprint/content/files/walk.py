"""Listing every file under some paths once, however many links lead to it."""

from __future__ import annotations

import collections
import dataclasses
import functools
import operator
import os
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .globs import Globs
from .kinds import CONTENT_SUFFIXES, suffix_of
from .members import Member

#: Git LFS keeps a copy of every texture in one of these.
VERSION_CONTROL = {".git", ".svn", ".hg", ".plastic"}


@dataclasses.dataclass(eq=False)
class Root:
    """A path that the user gave, and what the walk finds there."""

    given: str
    #: The name and path of each file or folder to start from. A given folder's name is empty.
    starts: list[tuple[str, str]]
    exclude: Globs
    #: What each name starts with.
    prefix: str = ""
    #: Whether `given` is a file's own path, and not a folder or a wildcard.
    is_typed: bool = False
    #: The folder that names start from.
    base: str = ""
    #: In order of name.
    files: list[File] = dataclasses.field(default_factory=list)
    excluded: int = 0
    #: Whether some of what it leads to is listed under another name.
    is_shared: bool = False

    def excludes(self, name: str) -> bool:
        """Say whether `exclude` matches a name that starts with `prefix`."""
        return self.exclude.matches(name.removeprefix(self.prefix), self.prefix)


@dataclasses.dataclass(eq=False)
class Folder:
    """A real folder. Its name is empty, or ends in a slash."""

    name: str
    identity: Hashable
    #: Each folder that leads here, with the name of its entry that does.
    parents: list[tuple[Folder, str]] = dataclasses.field(default_factory=list)

    @functools.cached_property
    def names(self) -> set[str]:
        """A name through each link that leads here. A loop is followed only once."""
        names, paths_down, pending = {self.name}, {self: ""}, [self]
        for folder in pending:
            for parent, entry in folder.parents:
                path_down = f"{entry}/{paths_down[folder]}" if entry else paths_down[folder]
                names.add(parent.name + path_down)
                if parent not in paths_down:
                    paths_down[parent] = path_down
                    pending.append(parent)
        return names


class Use(NamedTuple):
    """How one model uses an image."""

    #: The image's name inside the model.
    name: str
    #: False if it is excluded by this name, or is only a fallback.
    is_loaded: bool
    has_mips: bool
    is_fallback: bool


@dataclasses.dataclass(eq=False, slots=True)
class File:
    """A file, or something in a file's place that cannot be opened."""

    name: str
    path: str
    folder: Folder
    #: Why it cannot be opened.
    fault: str = ""
    #: Whether the user gave its own path, or a wildcard that matches it.
    is_given: bool = False
    #: Whether the user gave its own path.
    is_typed: bool = False
    #: The other entries that lead to it, each with its folder.
    links: tuple[tuple[Folder, str], ...] = ()
    #: Its bytes, if it lies inside another file. It then has no path.
    member: Member | None = None
    uses: tuple[Use, ...] = ()

    @property
    def entry(self) -> str:
        """Its name within its folder."""
        return self.name.removeprefix(self.folder.name)

    @property
    def places(self) -> tuple[tuple[Folder, str], ...]:
        """Each entry that leads to it, with that entry's folder."""
        return ((self.folder, self.entry), *self.links)

    @property
    def suffix(self) -> str:
        """Its extension. A link's may say more, as when content is stored by its hash."""
        if not self.links:
            return suffix_of(self.name)
        suffixes = [suffix_of(self.name), *(suffix_of(entry) for _, entry in self.links)]
        return next(filter(CONTENT_SUFFIXES.__contains__, suffixes), suffixes[0])

    def as_folder(self) -> Folder:
        """Return the folder that the files inside this one lie in."""
        return Folder(f"{self.name}/", self, list(self.places))

    def other_names(self) -> list[str]:
        """List the names by which links, other paths and models lead to it."""
        if not self.links and not self.uses and len(self.folder.names) == 1:
            return []
        names = {start + entry for folder, entry in self.places for start in folder.names}
        names |= {use.name for use in self.uses if use.is_loaded}
        return sorted(name for name in names if not f"/{self.name}".endswith(f"/{name}"))


#: The fault of a file that would block or never end if it were read.
NOT_A_FILE = "this is a pipe or a device, not a file"


def identity(path: str | os.PathLike[str]) -> Hashable:
    """Return a key that is the same for every path to a file or a folder."""
    status = os.stat(path)
    # Some network drives have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


class Walk:
    """Fills in some roots. Links are followed last, so that a file is listed by its real name."""

    def __init__(self, roots: Sequence[Root]) -> None:
        #: The folders that were searched, by identity.
        self.folders: dict[Hashable, Folder] = {}
        self._files: dict[tuple[Hashable, str], File] = {}
        self._identity = functools.cache(identity)
        self._pending = collections.deque[tuple[Root, Folder, str, str]]()
        given_files: list[tuple[Root, Folder, str, str]] = []
        for root in roots:
            for name, path in root.starts:
                if name and self._is_excluded(root, name):
                    continue
                start, slash, entry = name.rpartition("/")
                parent = self._identity(os.path.dirname(path) or ".") if name else None
                step = (root, Folder(root.prefix + start + slash, parent), entry, path)
                (self._pending if os.path.isdir(path) else given_files).append(step)
        while self._pending:
            self._follow(*self._pending.popleft())
        for step in sorted(given_files, key=lambda step: os.path.islink(step[3])):
            if file := self._follow(*step):
                file.is_given, file.is_typed = True, file.is_typed or step[0].is_typed
        for root in roots:
            root.files.sort(key=operator.attrgetter("name"))

    def _is_excluded(self, root: Root, name: str) -> bool:
        root.excluded += (is_excluded := root.exclude.matches(name, root.prefix))
        return is_excluded

    def _follow(self, root: Root, folder: Folder, entry: str, path: str) -> File | None:
        """List an entry that may be anything: a folder, a link, or a file that the user gave."""
        name, key = folder.name + entry, (folder.identity, entry)
        if os.path.isdir(path):
            name += "/" if entry else ""
            try:
                self._search(root, name, path, (folder, entry))
                return None
            except OSError as error:
                fault = f"the folder cannot be searched: {error.strerror}"
                return self._add(root, File(name or root.given, path, folder, fault), key)
        try:
            os.stat(path)
            fault = "" if os.path.isfile(path) else NOT_A_FILE
            if not fault and os.path.islink(path):
                real_folder, real_entry = os.path.split(os.path.realpath(path))
                key = (self._identity(real_folder), real_entry)
        except OSError as error:
            fault = f"this link cannot be followed: {error.strerror}"
        return self._add(root, File(name, path, folder, fault), key)

    def _add(self, root: Root, file: File, key: tuple[Hashable, str]) -> File:
        first = self._files.setdefault((key[0] or file.path, os.path.normcase(key[1])), file)
        if first is file:
            root.files.append(file)
        else:
            first.links += ((file.folder, file.entry),)
            root.is_shared = True
        return first

    def _search(self, root: Root, name: str, path: str, way_in: tuple[Folder, str]) -> None:
        if (key := identity(path)) in self.folders:
            self.folders[key].parents.append(way_in)
            root.is_shared = True
            return
        with os.scandir(path) as scan:
            entries = sorted(scan, key=operator.attrgetter("name"))
        folder = self.folders[key] = Folder(name, key, [way_in])
        start = name.removeprefix(root.prefix)
        for entry in entries:
            if root.exclude and self._is_excluded(root, start + entry.name):
                continue
            if entry.is_file(follow_symlinks=False):
                self._add(root, File(name + entry.name, entry.path, folder), (key, entry.name))
            elif entry.name.lower() not in VERSION_CONTROL:
                add = self._pending.append if _is_link(entry) else self._pending.appendleft
                add((root, folder, entry.name, entry.path))


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A junction on Windows is a link too."""
    is_junction = os.name == "nt" and bool(getattr(os.lstat(entry), "st_reparse_tag", 0))
    return entry.is_symlink() or is_junction
