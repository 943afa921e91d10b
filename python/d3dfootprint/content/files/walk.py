"""Listing every file under some paths once, however many links lead to it."""

from __future__ import annotations

import collections
import dataclasses
import functools
import operator
import os
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .file_tree import Entry, File, Folder
from .globs import Globs

#: Folders that are never searched. Git LFS keeps a copy of every texture in one of these.
VERSION_CONTROL = {".git", ".svn", ".hg", ".plastic"}

_IS_WINDOWS = os.name == "nt"
_BY_NAME = operator.attrgetter("name")


class Start(NamedTuple):
    """A file or a folder that a search starts from."""

    #: Its name in results. That of a folder which the user gave is empty.
    name: str
    path: str


@dataclasses.dataclass(frozen=True, eq=False)
class Root:
    """A path or a wildcard that the user gave."""

    given: str
    #: The path itself, or each match of the wildcard.
    starts: Sequence[Start]
    exclude: Globs
    #: What each name starts with, to tell it from the names under other roots.
    prefix: str = ""
    #: Whether `given` is a file's own path, and not a folder or a wildcard.
    is_file: bool = False
    #: The folder that names start from.
    base: str = ""

    def excludes(self, name: str) -> bool:
        """Say whether `exclude` matches a name that starts with `prefix`."""
        return self.exclude.matches(name.removeprefix(self.prefix), self.prefix)


@dataclasses.dataclass(eq=False)
class Listing:
    """What lies under one root."""

    root: Root
    #: In order of name.
    files: list[File] = dataclasses.field(default_factory=list)
    #: How many files and folders `exclude` left out.
    excluded_count: int = 0
    #: Whether it also leads to a file or a folder that is listed under another name.
    has_repeats: bool = False


class Walk(NamedTuple):
    """The result of `walk`."""

    #: One for each root, in the same order.
    listings: list[Listing]
    #: The `identity` of each folder that was searched.
    searched_folders: set[Hashable]


def walk(roots: Sequence[Root]) -> Walk:
    """List the files under some roots. A file that is reached twice is listed the first time."""
    return _Walker().walk(roots)


def files_in_folder(path: str, exclude: Globs, prefix: str = "") -> list[File]:
    """List the files under one folder, in order of name."""
    root = Root(path, [Start("", path)], exclude, prefix)
    return walk([root]).listings[0].files


def identity(path: str | os.PathLike[str]) -> Hashable:
    """Return a key that is the same for every path to a file or a folder."""
    status = os.stat(path)
    if not status.st_ino:  # some network drives have no inode numbers
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino)


class _Visit(NamedTuple):
    """An entry that is still to be looked at. It may be a folder, a link or a given file."""

    listing: Listing
    entry: Entry
    path: str


class _Walker:
    """The state of one walk. Links are followed last, so that a file is listed by its real name."""

    def __init__(self) -> None:
        self._pending = collections.deque[_Visit]()
        #: The folders that have been searched, by identity.
        self._folders: dict[Hashable, Folder] = {}
        #: The files that have been listed, by their real folder's identity and their real name.
        self._files = collections.defaultdict[Hashable, dict[str, File]](dict)
        self._folder_identity = functools.cache(identity)

    def walk(self, roots: Sequence[Root]) -> Walk:
        listings = [Listing(root) for root in roots]
        given_files = []
        for listing in listings:
            for visit in self._first_visits(listing):
                if os.path.isdir(visit.path):
                    self._pending.append(visit)
                else:
                    given_files.append(visit)

        while self._pending:
            visit = self._pending.popleft()
            if os.path.isdir(visit.path):
                self._visit_folder(visit)
            else:
                self._visit_file(visit)

        # These come after the folders, so that a file in a folder keeps the name that it has there.
        for visit in sorted(given_files, key=lambda visit: os.path.islink(visit.path)):
            file = self._visit_file(visit)
            file.is_given = True
            if visit.listing.root.is_file:
                file.is_given_by_path = True

        for listing in listings:
            listing.files.sort(key=_BY_NAME)
        return Walk(listings, set(self._folders))

    def _first_visits(self, listing: Listing) -> list[_Visit]:
        """Return a visit for each of a root's starts that is not excluded."""
        root = listing.root
        visits = []
        for start in root.starts:
            if start.name and root.excludes(root.prefix + start.name):
                listing.excluded_count += 1
                continue
            parent_identity = None
            if start.name:
                parent_identity = self._folder_identity(os.path.dirname(start.path) or ".")
            parent_name, slash, entry_name = start.name.rpartition("/")
            parent = Folder(root.prefix + parent_name + slash, parent_identity)
            visits.append(_Visit(listing, Entry(parent, entry_name), start.path))
        return visits

    def _visit_folder(self, visit: _Visit) -> None:
        """Search a folder. If that fails, list the folder itself, with the error."""
        parent, entry_name = visit.entry
        name = f"{parent.name}{entry_name}/" if entry_name else parent.name
        try:
            self._search(visit, name)
        except OSError as error:
            cause = f"the folder cannot be searched: {error.strerror}"
            file = File(name or visit.listing.root.given, visit.path, parent, cause)
            _add(file, visit.listing, self._files[parent.identity or visit.path], entry_name)

    def _search(self, visit: _Visit, name: str) -> None:
        """List a folder's plain files, and queue its other entries."""
        listing = visit.listing
        key = identity(visit.path)
        if key in self._folders:
            self._folders[key].entries.append(visit.entry)
            listing.has_repeats = True
            return

        with os.scandir(visit.path) as scan:
            children = sorted(scan, key=_BY_NAME)
        folder = Folder(name, key, [visit.entry])
        self._folders[key] = folder

        if listing.root.exclude:
            kept = [child for child in children if not listing.root.excludes(name + child.name)]
            listing.excluded_count += len(children) - len(kept)
            children = kept

        listed = self._files[key]
        for child in children:
            if child.is_file(follow_symlinks=False):
                _add(File(name + child.name, child.path, folder), listing, listed, child.name)
            elif child.name.lower() not in VERSION_CONTROL:
                later_visit = _Visit(listing, Entry(folder, child.name), child.path)
                if _is_link(child):
                    self._pending.append(later_visit)
                else:
                    self._pending.appendleft(later_visit)

    def _visit_file(self, visit: _Visit) -> File:
        """List a given file, a link or a device. Return the file as it was first listed."""
        folder, entry_name = visit.entry
        file = File(folder.name + entry_name, visit.path, folder)
        real_folder = folder.identity or visit.path
        real_name = entry_name
        try:
            os.stat(visit.path)  # raises for a broken link
            if not os.path.isfile(visit.path):
                file.error = "this is a pipe or a device, not a file"
                file.is_pipe_or_device = True
            elif os.path.islink(visit.path):
                target = os.path.realpath(visit.path)
                real_folder = self._folder_identity(os.path.dirname(target))
                real_name = os.path.basename(target)
        except OSError as error:
            file.error = f"this link cannot be followed: {error.strerror}"
        return _add(file, visit.listing, self._files[real_folder], real_name)


def _add(file: File, listing: Listing, listed: dict[str, File], real_name: str) -> File:
    """List a file, or else record one more link to it. Return it as it was first listed.

    `listed` has the files of its real folder that have been listed so far, by their real names.
    """
    if _IS_WINDOWS:
        real_name = os.path.normcase(real_name)
    first = listed.setdefault(real_name, file)
    if first is file:
        listing.files.append(file)
    else:
        first.links += tuple(file.entries)
        listing.has_repeats = True
    return first


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Say whether an entry is a symbolic link, or a junction on Windows."""
    is_junction = _IS_WINDOWS and bool(getattr(os.lstat(entry), "st_reparse_tag", 0))
    return entry.is_symlink() or is_junction
