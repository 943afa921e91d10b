"""Turning the paths and wildcards that a user gives into the roots of a walk."""

import errno
import fnmatch
import functools
import glob
import os
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

from .globs import Globs
from .options import PathLike
from .walk import VERSION_CONTROL, Root, Walk, identity


def roots_of(paths: Iterable[PathLike], exclude: Globs) -> tuple[list[Root], tuple[str, ...]]:
    """Return the roots, and the folders that names are relative to. Raise if a path is missing."""
    given = list(dict.fromkeys(os.fspath(path) for path in paths))
    matches = {text: _matches(text) for text in given if not os.path.isdir(text)}
    folders = _outermost(filter(os.path.isdir, given))
    # `A/**` names its files as the folder `A` would.
    trees = _outermost([*folders, *(base for text, (base, _) in matches.items() if "**" in text)])
    within, roots, bases = functools.cache(exclude.within), [], []
    for text in given:
        base, names = matches.get(text, (text, [""]))
        if text in matches or text in folders:
            above, name = os.path.split(os.path.abspath(base))
            is_tree = text in folders or "**" in text
            prefix = f"{name}/" if is_tree and len(trees) > 1 else ""
            starts = [(name, os.path.join(base, name) if name else base) for name in names]
            roots.append(
                Root(
                    text,
                    starts,
                    within(base),
                    prefix,
                    text in matches and os.path.lexists(text),
                    base,
                )
            )
            bases.append(above if prefix else base)
    return roots, tuple(map(os.path.abspath, dict.fromkeys(bases)))


def _outermost(folders: Iterable[str]) -> set[str]:
    """Drop any folder that is another one, or that the search of another one reaches."""
    distinct: dict[Hashable, str] = {}
    for folder in folders:
        distinct.setdefault(identity(folder), folder)

    def is_reached(folder: Path) -> bool:
        if folder.parent == folder or folder.name.lower() in VERSION_CONTROL:
            return False
        return identity(folder.parent) in distinct or is_reached(folder.parent)

    return {folder for folder in distinct.values() if not is_reached(Path(folder).resolve())}


def _matches(text: str) -> tuple[str, list[str]]:
    """Return a pattern's fixed part, and the names of its matches from there.

    We expand wildcards because Windows shells do not. Brackets may also be part of a name.
    """
    if os.path.lexists(text):
        return os.path.dirname(text), [os.path.basename(text)]
    steps = Path(text).parts
    for wildcards in ("*?[", "*?"):
        fixed = next((at for at, step in enumerate(steps) if set(step) & set(wildcards)), None)
        if fixed is not None:
            base = str(Path(*steps[:fixed]))
            pattern = [x if "[" in wildcards else x.replace("[", "[[]") for x in steps[fixed:]]
            if names := _expanded(base, pattern, is_folders_only=text.endswith(("/", os.sep))):
                return base, names
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)


def _expanded(base: str, pattern: list[str], is_folders_only: bool) -> list[str]:
    """Expand `**` with our own walk, since the library's would follow a loop of links for ever."""
    depth = pattern.index("**") if "**" in pattern else len(pattern)
    head = "/".join(pattern[:depth]) + "/" * (is_folders_only or depth < len(pattern))
    matches = glob.glob(head, root_dir=base) if depth else [""] * os.path.isdir(base)
    names = sorted(Path(name).as_posix() if name else "" for name in matches)
    if depth == len(pattern):
        return names
    root = Root(base, [(name, os.path.join(base, name)) for name in names], Globs([]))
    Walk([root])
    found: dict[str, None] = {}
    for file in root.files:
        for name in (file.name, *file.other_names()):
            steps = name.rstrip("/").split("/")
            length = _matched_length(pattern, steps[: len(steps) - is_folders_only])
            if length or name.endswith("/"):  # a folder that cannot be searched may hold a match
                found["/".join(steps[: length or None])] = None
    return list(found)


def _matched_length(pattern: Sequence[str], steps: Sequence[str]) -> int:
    """Count the most first steps of a path that match. As in a shell, `*` skips hidden names."""
    ends = {0}
    for wanted in pattern:
        if wanted == "**":
            for at, step in enumerate(steps):
                ends |= {at + 1} if at in ends and step[:1] != "." else set()
        else:
            ends = {
                at + 1
                for at in ends - {len(steps)}
                if fnmatch.fnmatch(steps[at], wanted) and (steps[at][:1] != "." or wanted[0] == ".")
            }
    return max(ends, default=0)
