"""Searching folders for the files that could take GPU memory."""

from __future__ import annotations

import collections
import dataclasses
import operator
import os
from collections.abc import Hashable, Sequence

from .catalog import Problem, Tally
from .globs import Globs
from .kinds import (
    DELIMITED_SUFFIXES,
    JSON_SUFFIXES,
    PARQUET_SUFFIXES,
    PICTURE_SUFFIXES,
    is_parquet,
    printable_name,
)

#: A file's name in a catalog, and its path.
NamedFile = tuple[str, str]

_TEXT_SUFFIXES = [each + end for each in JSON_SUFFIXES + DELIMITED_SUFFIXES for end in ("", ".gz")]
_TABLE_SUFFIXES = (*PARQUET_SUFFIXES, *_TEXT_SUFFIXES, ".npy")


@dataclasses.dataclass
class Folder:
    """A folder that the user gave, and what `walk` finds in it at any depth."""

    path: str
    #: What the names of its files start with.
    prefix: str
    exclude: Globs
    #: Textures and images, in order of name.
    pictures: list[NamedFile] = dataclasses.field(default_factory=list)
    #: The files that may be tables.
    tables: list[NamedFile] = dataclasses.field(default_factory=list)
    tally: Tally = dataclasses.field(default_factory=Tally)
    #: Whether some of what it holds is counted under another path.
    is_shared: bool = False

    def add_problem(self, name: str, cause: str) -> None:
        """Record something that was not read, and that could hold resources of any name."""
        problem = Problem(printable_name(name), cause)
        self.tally.add(Tally([problem], has_entries=True, hides_names=True))


def identity(folder: str | os.PathLike[str]) -> Hashable:
    """Return a key that is the same for every path to a folder."""
    status = os.stat(folder)
    # Some network drives have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)


def walk(roots: Sequence[Folder]) -> set[Hashable]:
    """Fill in the roots, and return the identity of every folder that was searched.

    Each folder is searched once, so a loop of links ends. Links are followed last, so a folder
    that has both a real name and a link is listed under its real name.
    """
    visited: set[Hashable] = set()
    pending = collections.deque((root, "", root.path) for root in roots)
    while pending:
        root, start, path = pending.popleft()
        try:
            if (key := identity(path)) in visited:
                root.is_shared = True
                continue
            visited.add(key)
            with os.scandir(path) as scan:
                entries = list(scan)
        except OSError as error:
            name = root.prefix + start or root.path
            root.add_problem(name, f"the folder cannot be searched: {error.strerror}")
            continue
        folders = _add_files(root, start, entries)
        for entry in sorted(folders, key=lambda entry: entry.name):
            add = pending.append if entry.is_symlink() else pending.appendleft
            add((root, f"{start}{entry.name}/", entry.path))
    for root in roots:
        root.pictures.sort(key=operator.itemgetter(0))
        root.tally.problems.sort(key=lambda problem: problem.name)
    return visited


def _add_files(root: Folder, start: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    """Add the files among `entries` to `root`, and return the folders among them."""
    if root.exclude:
        kept = [
            each for each in entries if not root.exclude.matches(start + each.name, root.prefix)
        ]
        root.tally.excluded += len(entries) - len(kept)
        entries = kept
    # Open nothing in a folder such as .git. The folder that the user gave may have any name.
    is_hidden = "/." in f"/{start}"
    folders, start = [], root.prefix + start
    for entry in entries:
        name = start + entry.name
        try:
            if not (is_file := entry.is_file()):
                if entry.is_dir():
                    folders.append(entry)
                    continue
                entry.stat()  # raises for a broken link
        except OSError as error:
            root.add_problem(name, f"this link cannot be followed: {error.strerror}")
            continue
        if (lower := name.lower()).endswith(PICTURE_SUFFIXES):
            if is_file:
                root.pictures.append((name, entry.path))
            else:
                root.add_problem(name, "this is a pipe or a device, not a file")
        elif lower.endswith(_TABLE_SUFFIXES if is_file else PARQUET_SUFFIXES) or (
            is_file and not is_hidden and is_parquet(entry.path)
        ):
            root.tables.append((name, entry.path))
    return folders
