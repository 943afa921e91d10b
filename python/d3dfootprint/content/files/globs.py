"""Matching the names of resources against globs, which may also be paths."""

from __future__ import annotations

import copy
import fnmatch
import glob
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

# A set of characters, or else one character.
_GLOB_STEP = re.compile(r"\[(?:!.|[^!])[^\]]*\]|.", re.DOTALL)


class Globs:
    """Some globs, of which a name must match any one.

    `a/b/c.dds` is matched by a glob for the whole name, for its end (`b/c.dds`, `c.dds`), or for
    a folder in it (`a`, `b`). A glob that has a slash and does not start with `*` is also tried as
    a path, absolute or relative to the working directory. Letter case, the Unicode form of accents
    and the direction of slashes make no difference.
    """

    def __init__(self, globs: Iterable[str]) -> None:
        given = [each.replace("\\", "/") for each in globs]
        names = [form for each in given for form in _forms(each.removeprefix("./").rstrip("/"))]
        self._name_globs = _whole(f"{start}{name}" for name in names for start in ("", "*/"))
        paths = [each for each in given if "/" in each and not each.startswith("*")]
        self._path_globs = _whole(form for each in paths for form in _absolute_forms(each))
        self._names, self._paths = _compiled(self._name_globs), _compiled(self._path_globs)
        self._folders: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        """Say whether there is any glob."""
        return self._names is not None

    def within(self, *folders: str) -> Globs:
        """Return the same globs, for names that are paths relative to any of `folders`."""
        ways = (os.path.abspath, os.path.realpath) if self._paths else ()
        spellings = (way(folder) for folder in folders for way in ways)
        within = copy.copy(self)
        within._folders = (*self._folders, *{_folded(each).rstrip("/") for each in spellings})
        return within

    def matches(self, name: str, prefix: str = "") -> bool:
        """Say whether a name matches. `prefix` is shown before the name, but is not in its path."""
        if self._names is None:
            return False
        name, paths = _folded(name), self._paths
        return bool(
            self._names.match(_folded(prefix) + name if prefix else name)
            or (paths and any(paths.match(_joined(folder, name)) for folder in self._folders))
        )

    def mask(self, names: Any) -> npt.NDArray[np.bool_]:
        """Say which of a column of names match. It is an Arrow array."""
        if not self:
            return np.zeros(len(names), np.bool_)
        import pyarrow.compute as pc  # the command line's help imports this module

        from ..arrow_columns import beyond_ascii

        names = pc.replace_substring(pc.ascii_lower(beyond_ascii(names, _folded)), "\\", "/")
        found = _matching(names, self._name_globs)
        for folder in self._folders if self._path_globs else ():
            found |= _matching(pc.binary_join_element_wise(folder, names, "/"), self._path_globs)
        for row in np.flatnonzero(pc.starts_with(names, "../")) if self._path_globs else ():
            found[row] |= self.matches(names[row].as_py())
        return found


def _joined(folder: str, name: str) -> str:
    """A model may use an image outside the folder."""
    return posixpath.normpath(f"{folder}/{name}") if name[:3] == "../" else f"{folder}/{name}"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/")


def _forms(pattern: str) -> set[str]:
    """Read brackets both as a set of characters and as part of a name like `rock[1].png`."""
    return {pattern, pattern.replace("[", "[[]")}


def _absolute_forms(pattern: str) -> set[str]:
    """Resolve the path's links, but not its last: excluding a link must keep its target."""
    path = os.path.abspath(pattern)
    head = path
    while not os.path.lexists(head) and os.path.dirname(head) != head:
        head = os.path.dirname(head)
    folder, last = os.path.split(head)
    heads = (head, os.path.join(os.path.realpath(folder), last))
    return {glob.escape(each) + tail for each in heads for tail in _forms(path[len(head) :])}


def _whole(globs: Iterable[str]) -> list[str]:
    """Extend each glob, so that one that matches a folder matches everything in it."""
    return [_folded(each) + end for each in globs for end in ("", "/*")]


def _compiled(globs: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(fnmatch.translate, globs))) if globs else None


def _matching(texts: Any, globs: list[str]) -> npt.NDArray[np.bool_]:
    """Translate a glob piece by piece, since Arrow lacks the regex syntax that fnmatch emits."""
    import pyarrow.compute as pc

    def translated(step: str) -> str:
        return fnmatch.translate(step)[:-2].replace("(?!)", r"[^\s\S]")

    choices = ("".join(map(translated, _GLOB_STEP.findall(each))) for each in globs)
    pattern = f"^(?:{'|'.join(choices)})$" if globs else r"[^\s\S]"
    return np.array(pc.match_substring_regex(texts, pattern), np.bool_)
