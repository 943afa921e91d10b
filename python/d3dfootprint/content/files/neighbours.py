"""Finding files that lie side by side, with names that differ only in their extensions."""

import functools
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .file_tree import Entry, File
from .file_types import is_texture_or_image
from .kinds import TEXTURE_SUFFIXES, suffix_of
from .probes import Probe


class _Stem(NamedTuple):
    """A file's name without its extension or its letter case, and its folder's identity."""

    folder: Hashable
    name: str


class Neighbours:
    """Answers questions about a file by looking at the others in its folder.

    If links lead to the file, the answer is yes only if it is so beside every one of them.
    """

    def __init__(self, probes: Sequence[Probe]) -> None:
        self._probes = probes

    def textures_beside(self, image: File) -> list[list[Probe]]:
        """For each entry that leads to `rock.png`, list the `rock.dds` and `rock.ktx2` beside it.

        If any entry has neither, return an empty list.
        """
        if not self._textures:
            return []
        textures = [self._textures.get(_stem_of(entry), []) for entry in image.entries]
        return textures if all(textures) else []

    def is_named_after_picture(self, file: File) -> bool:
        """Say whether a file is named like import settings: `rock.json` or `rock.png.json`."""
        return _stems(file) <= self._settings_stems

    @functools.cached_property
    def _textures(self) -> dict[_Stem, list[Probe]]:
        """A texture with another extension, such as `rock.bak`, is not what a game loads."""
        textures: dict[_Stem, list[Probe]] = {}
        for probe in self._probes:
            if not probe.is_texture:
                continue
            for entry in probe.file.entries:
                if suffix_of(entry.name) in TEXTURE_SUFFIXES:
                    textures.setdefault(_stem_of(entry), []).append(probe)
        return textures

    @functools.cached_property
    def _settings_stems(self) -> set[_Stem]:
        stems: set[_Stem] = set()
        for probe in filter(is_texture_or_image, self._probes):
            stems |= _stems(probe.file)
            stems |= _stems(probe.file, added_suffix=".json")
        return stems


def _stems(file: File, added_suffix: str = "") -> set[_Stem]:
    """Return the stem of each entry that leads to a file."""
    return {_stem_of(entry, added_suffix) for entry in file.entries}


def _stem_of(entry: Entry, added_suffix: str = "") -> _Stem:
    name = entry.name + added_suffix
    stem = name.rpartition(".")[0]
    if not stem:  # as in `README` or `.gitignore`
        stem = name
    return _Stem(entry.folder.identity, stem.casefold())
