"""Finding the files in folders that could take GPU memory."""

from __future__ import annotations

import collections
import dataclasses
import os
import re
from collections.abc import Hashable, Sequence

from .catalog import Problem, Tally
from .globs import Globs
from .kinds import PARQUET_SUFFIXES, is_picture_name, printable_name

#: A file's name in a catalog, and its path.
NamedFile = tuple[str, str]

# What Spark, Dask and Arrow call the parts of a table, and the folders that they put them in.
_PART_PATH = re.compile(r"(^|/)part[-._]?\d[^/]*$|\.(parquet|pq)/|=[^/]*/", re.IGNORECASE)


@dataclasses.dataclass
class Folder:
    path: str
    #: What the names of its files start with.
    prefix: str
    exclude: Globs
    pictures: list[NamedFile] = dataclasses.field(default_factory=list)
    table_parts: list[NamedFile] = dataclasses.field(default_factory=list)
    tally: Tally = dataclasses.field(default_factory=Tally)
    #: Whether a link in it leads to a folder that is counted under another name.
    is_shared: bool = False


def identity(folder: str | os.PathLike[str]) -> Hashable:
    """The same for every spelling of a folder. Some network drives give their files no numbers."""
    status = os.stat(folder)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)


def walk(roots: Sequence[Folder]) -> set[Hashable]:
    """Fills in the roots, and returns every folder's identity.

    Each folder is visited once, so loops end. Links come last, so real names win.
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
            _add_problem(root, name, f"the folder cannot be searched: {error.strerror}")
            continue
        folders = _sort_entries(root, start, entries)
        for entry in sorted(folders, key=lambda entry: entry.name):
            add = pending.append if entry.is_symlink() else pending.appendleft
            add((root, f"{start}{entry.name}/", entry.path))
    for root in roots:
        _finish(root)
    return visited


def _sort_entries(
    root: Folder, start: str, entries: list[os.DirEntry[str]]
) -> list[os.DirEntry[str]]:
    """Adds the files to `root`, and returns the folders."""
    folders = []
    if root.exclude:
        kept = [
            each for each in entries if not root.exclude.matches(start + each.name, root.prefix)
        ]
        root.tally.excluded += len(entries) - len(kept)
        entries = kept
    for entry in entries:
        name = root.prefix + start + entry.name
        try:
            if entry.is_symlink():
                entry.stat()
            is_file, is_folder = entry.is_file(), entry.is_dir()
        except OSError as error:
            _add_problem(root, name, f"this link cannot be followed: {error.strerror}")
            continue
        if is_folder:
            folders.append(entry)
        elif is_picture_name(name):
            if is_file:
                root.pictures.append((name, entry.path))
            else:
                _add_problem(root, name, "this is a pipe or a device, not a file")
        elif name.lower().endswith(PARQUET_SUFFIXES) and not _is_bookkeeping(start + entry.name):
            root.table_parts.append((name, entry.path))
    return folders


def _is_bookkeeping(name: str) -> bool:
    """Such as Spark's `_temporary` and Delta Lake's `_delta_log`."""
    return any(step.startswith((".", "_")) and "=" not in step for step in name.split("/"))


def _add_problem(root: Folder, name: str, cause: str) -> None:
    root.tally.add(
        Tally([Problem(printable_name(name), cause)], has_entries=True, hides_names=True)
    )


def _finish(root: Folder) -> None:
    """Among textures, a lone Parquet file is more likely last night's output than content."""
    if root.pictures and not root.path.rstrip("/\\").lower().endswith(PARQUET_SUFFIXES):
        parts = [file for file in root.table_parts if _PART_PATH.search(file[0])]
        if count := len(root.table_parts) - len(parts):
            root.tally.notes.append(
                f"Parquet files among the textures of {printable_name(root.path)} were not read: "
                f"{count}; give a table by its own path"
            )
        root.table_parts = parts
    root.pictures.sort()
    root.table_parts.sort(key=lambda file: _in_number_order(file[0]))
    root.tally.problems.sort(key=lambda problem: problem.name)


def _in_number_order(name: str) -> str:
    """So that part.10 comes after part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
