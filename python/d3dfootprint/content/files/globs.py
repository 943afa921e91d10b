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
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

# The command line's help imports this module, so Arrow is imported only where it is used.
if TYPE_CHECKING:
    import pyarrow as pa

# A set of characters in brackets, or else one character.
_GLOB_TOKEN = re.compile(r"\[(?:!.|[^!])[^\]]*\]|.", re.DOTALL)
_NEVER_MATCHES = r"[^\s\S]"


class Globs:
    """Some globs, of which a name must match any one.

    `a/b/c.dds` is matched by a glob for the whole name, for its end (`b/c.dds`, `c.dds`), or for
    a folder in it (`a`, `b`). A glob that has a slash and does not start with `*` is also tried as
    a path, absolute or relative to the working directory. Letter case, the Unicode form of accents
    and the direction of slashes make no difference.
    """

    def __init__(self, globs: Iterable[str]) -> None:
        self._given = list(globs)
        for_names: list[str] = []
        for_paths: list[str] = []
        for given in self._given:
            pattern = given.replace("\\", "/")
            for_names += _name_patterns(pattern)
            if "/" in pattern and not pattern.startswith("*"):
                for_paths += _path_patterns(pattern)
        self._for_names = _Patterns(for_names)
        self._for_paths = _Patterns(for_paths)
        #: The folders that are put before a name to make it a path.
        self._folders: tuple[str, ...] = ()
        #: The globs that `matches_in_full` uses, once it has been called.
        self._spelled_out: Globs | None = None

    def __bool__(self) -> bool:
        """Say whether there is any glob."""
        return bool(self._for_names)

    def within(self, *folders: str) -> Globs:
        """Return the same globs, for names that are paths relative to any of `folders`."""
        if not self._for_paths:
            return self
        spellings = {*map(os.path.abspath, folders), *map(os.path.realpath, folders)}
        globs = copy.copy(self)
        globs._spelled_out = None
        globs._folders += tuple(folded(spelling).rstrip("/") for spelling in spellings)
        return globs

    def matches(self, name: str, prefix: str = "") -> bool:
        """Say whether a name matches. `prefix` is shown before the name, but is not in its path."""
        if not self:
            return False
        name = folded(name)
        if self._for_names.matches(folded(prefix) + name):
            return True
        return any(self._for_paths.matches(_path_of(name, folder)) for folder in self._folders)

    def matches_in_full(self, name: str, prefix: str = "") -> bool:
        """As `matches`, but only for the globs that spell out their last step, like `*/a.psd`."""
        if self._spelled_out is None:
            self._spelled_out = Globs(filter(_has_plain_last_step, self._given))
            self._spelled_out._folders = self._folders
        return self._spelled_out.matches(name, prefix)

    def mask(self, names: pa.StringArray) -> npt.NDArray[np.bool_]:
        """Say which names of a column match. It is `matches`, for many names at once."""
        if not self:
            return np.zeros(len(names), np.bool_)
        import pyarrow.compute as pc

        names = _folded_column(names)
        is_match = self._for_names.mask(names)
        if not self._folders:
            return is_match
        for folder in self._folders:
            paths = pc.binary_replace_slice(names, start=0, stop=0, replacement=f"{folder}/")
            is_match |= self._for_paths.mask(paths)
        # Arrow cannot resolve the `..` in a path, but few names have one.
        for row in np.flatnonzero(pc.starts_with(names, "../")).tolist():
            is_match[row] |= self.matches(names[row].as_py())
        return is_match


class _Patterns:
    """Patterns of `fnmatch`. Each matches a whole text, or a folder that the text starts with."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns: list[str] = []
        for pattern in map(folded, patterns):
            self._patterns += [pattern, f"{pattern}/*"]
        self._regex = re.compile(_any_of(map(fnmatch.translate, self._patterns)))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def matches(self, text: str) -> bool:
        return self._regex.match(text) is not None

    def mask(self, texts: pa.StringArray) -> npt.NDArray[np.bool_]:
        import pyarrow.compute as pc

        regex = _any_of(map(_arrow_regex, self._patterns))
        return np.array(pc.match_substring_regex(texts, f"^(?:{regex})$"), np.bool_)


def composed(name: str) -> str:
    """Return a name with each accent joined to its letter. macOS stores the two apart."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """Return a form of a name in which case, accents' Unicode form and slashes do not differ."""
    return composed(name).casefold().replace("\\", "/")


def _folded_column(names: pa.StringArray) -> pa.StringArray:
    """Apply `folded` to a column. Arrow does the ASCII names, which are nearly all."""
    import pyarrow.compute as pc

    from ..arrow_columns import as_text, beyond_ascii

    lower_case = pc.ascii_lower(as_text(beyond_ascii(names, folded)))
    return pc.replace_substring(lower_case, "\\", "/")


def _has_plain_last_step(pattern: str) -> bool:
    last_step = pattern.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return "*" not in last_step and "?" not in last_step


def _path_of(name: str, folder: str) -> str:
    path = f"{folder}/{name}"
    if name.startswith("../"):  # a model may use an image outside the folder
        return posixpath.normpath(path)
    return path


def _name_patterns(pattern: str) -> list[str]:
    """Return the patterns that match a glob at the start of a name, or after any slash in it."""
    patterns = []
    for reading in _bracket_readings(pattern.removeprefix("./").rstrip("/")):
        patterns += [reading, f"*/{reading}"]
    return patterns


def _path_patterns(pattern: str) -> list[str]:
    """Return the patterns that match a glob as an absolute path, with links resolved or not."""
    path = os.path.abspath(pattern)
    existing = _existing_part(path)
    # The last link is not resolved, because excluding a link must not exclude its target.
    folder, last_step = os.path.split(existing)
    resolved = os.path.join(os.path.realpath(folder), last_step)

    patterns = []
    for start in {existing, resolved}:
        for rest in _bracket_readings(path.removeprefix(existing)):
            patterns.append(glob.escape(start) + rest)
    return patterns


def _existing_part(path: str) -> str:
    """Return the longest start of an absolute path that exists."""
    while not os.path.lexists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return path


def _bracket_readings(pattern: str) -> set[str]:
    """Read brackets both as a set of characters and as part of a name like `rock[1].png`."""
    return {pattern, pattern.replace("[", "[[]")}


def _any_of(regexes: Iterable[str]) -> str:
    return "|".join(regexes) or _NEVER_MATCHES


def _arrow_regex(pattern: str) -> str:
    """Translate a token at a time, as Arrow lacks the syntax that fnmatch uses for a whole glob."""
    pieces = []
    for token in _GLOB_TOKEN.findall(pattern):
        without_end_anchor = fnmatch.translate(token)[:-2]
        pieces.append(without_end_anchor.replace("(?!)", _NEVER_MATCHES))
    return "".join(pieces)
