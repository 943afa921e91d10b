"""Turning the paths and wildcards that a user gives into the roots of a walk."""

import errno
import fnmatch
import functools
import glob
import os
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .globs import Globs
from .options import PathLike
from .walk import VERSION_CONTROL, Root, Start, identity, walk


class _Matches(NamedTuple):
    """What a file's path or a wildcard leads to."""

    #: The folder before the first wildcard.
    base: str
    #: The path of each match from there.
    names: list[str]


def roots_of(paths: Iterable[PathLike], exclude: Globs) -> list[Root]:
    """Return a root for each path, but none for a folder that lies inside another one given.

    A path that does not exist, or a wildcard that matches nothing, raises FileNotFoundError.
    """
    texts = list(dict.fromkeys(os.fspath(path) for path in paths))
    folders = _outermost(text for text in texts if os.path.isdir(text))
    matches = {text: _matches_of(text) for text in texts if not os.path.isdir(text)}

    # A tree is a folder, or a wildcard like `A/**`, which names its files as the folder `A` would.
    wildcard_trees = [found.base for text, found in matches.items() if "**" in text]
    has_several_trees = len(_outermost([*folders, *wildcard_trees])) > 1

    exclude_within = functools.cache(exclude.within)  # a shell may give thousands of files
    roots = []
    for text in texts:
        if text in folders:
            base = text
            starts = [Start("", text)]
        elif text in matches:
            base = matches[text].base
            starts = [_start_at(base, name) for name in matches[text].names]
        else:
            continue
        prefix = ""
        if has_several_trees and (text in folders or "**" in text):
            prefix = os.path.basename(os.path.abspath(base)) + "/"
        is_file = text in matches and os.path.lexists(text)
        roots.append(Root(text, starts, exclude_within(base), prefix, is_file, base))
    return roots


def naming_folders(roots: Iterable[Root]) -> tuple[str, ...]:
    """Return the absolute paths of the folders that the files' names are relative to."""
    absolute_path = functools.cache(os.path.abspath)
    folders = []
    for root in roots:
        folder = absolute_path(root.base)
        if root.prefix:  # the names start with the folder's own
            folder = os.path.dirname(folder)
        folders.append(folder)
    return tuple(dict.fromkeys(folders))


def _start_at(base: str, name: str) -> Start:
    return Start(name, os.path.join(base, name) if name else base)


def _outermost(folders: Iterable[str]) -> set[str]:
    """Drop any folder that is the same as another one, or that the search of another reaches."""
    by_identity: dict[Hashable, str] = {}
    for folder in folders:
        by_identity.setdefault(identity(folder), folder)

    def is_reached_from_above(folder: Path) -> bool:
        if folder.parent == folder or folder.name.lower() in VERSION_CONTROL:
            return False
        return identity(folder.parent) in by_identity or is_reached_from_above(folder.parent)

    distinct = by_identity.values()
    return {folder for folder in distinct if not is_reached_from_above(Path(folder).resolve())}


def _matches_of(text: str) -> _Matches:
    """Find a file, or expand a wildcard, which Windows shells do not do."""
    if os.path.lexists(text):
        return _Matches(os.path.dirname(text), [os.path.basename(text)])

    steps = Path(text).parts
    wants_folders = text.endswith(("/", os.sep))
    # Brackets are first taken as a set of characters, and then as part of a name like `[old]`.
    for wildcards in ("*?[", "*?"):
        wild_steps = [at for at, step in enumerate(steps) if set(step) & set(wildcards)]
        if not wild_steps:
            continue
        base = str(Path(*steps[: wild_steps[0]]))
        pattern = list(steps[wild_steps[0] :])
        if "[" not in wildcards:
            pattern = [step.replace("[", "[[]") for step in pattern]
        if "**" in pattern:
            names = _expand_recursive(base, pattern, wants_folders)
        else:
            names = _expand(base, pattern, wants_folders)
        if names:
            return _Matches(base, names)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)


def _expand(base: str, pattern: Sequence[str], wants_folders: bool) -> list[str]:
    """Return the names under `base` that match a pattern with no `**`."""
    if not pattern:
        return [""] if os.path.isdir(base) else []
    text = "/".join(pattern)
    if wants_folders:
        text += "/"
    return sorted(Path(name).as_posix() for name in glob.glob(text, root_dir=base))


def _expand_recursive(base: str, pattern: Sequence[str], wants_folders: bool) -> list[str]:
    """Expand `**` with our own walk, since the library's would follow a loop of links for ever."""
    tops = _expand(base, pattern[: pattern.index("**")], wants_folders=True)
    root = Root(base, [_start_at(base, name) for name in tops], Globs([]))
    matches = []
    for file in walk([root]).listings[0].files:
        for name in (file.name, *file.other_names()):
            steps = name.rstrip("/").split("/")
            step_count = _matched_step_count(pattern, steps[:-1] if wants_folders else steps)
            if step_count:
                matches.append("/".join(steps[:step_count]))
            elif name.endswith("/"):  # a folder that cannot be searched may hold a match
                matches.append("/".join(steps))
    return list(dict.fromkeys(matches))


def _matched_step_count(pattern: Sequence[str], steps: Sequence[str]) -> int:
    """Return the length of the longest start of a path that matches a pattern, or 0."""
    # Each number of the path's steps that the pattern so far can match.
    counts = {0}
    for wanted in pattern:
        if wanted == "**":
            for at, step in enumerate(steps):
                if at in counts and not step.startswith("."):
                    counts.add(at + 1)
        else:
            counts = {
                at + 1 for at in counts if at < len(steps) and _step_matches(steps[at], wanted)
            }
    return max(counts, default=0)


def _step_matches(step: str, wanted: str) -> bool:
    """As in a shell, a wildcard does not match the dot that starts a hidden name."""
    if step.startswith(".") and not wanted.startswith("."):
        return False
    return fnmatch.fnmatch(step, wanted)
