"""Finding files that lie side by side, with names that differ only in their extensions."""

import functools
import posixpath
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .file_tree import File
from .file_types import is_texture_or_image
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

    def is_source_of_texture(self, image: File) -> bool:
        """Say whether an image has a DDS or KTX2 file beside it, as `rock.png` has `rock.dds`."""
        return bool(self._texture_stems) and _stems(image) <= self._texture_stems

    def is_named_after_picture(self, file: File) -> bool:
        """Say whether a file is named like import settings: `rock.json` or `rock.png.json`."""
        return _stems(file) <= self._settings_stems

    @functools.cached_property
    def _texture_stems(self) -> set[_Stem]:
        stems: set[_Stem] = set()
        for probe in self._probes:
            if probe.is_texture:
                stems |= _stems(probe.file)
        return stems

    @functools.cached_property
    def _settings_stems(self) -> set[_Stem]:
        stems: set[_Stem] = set()
        for probe in filter(is_texture_or_image, self._probes):
            stems |= _stems(probe.file)
            stems |= _stems(probe.file, added_suffix=".json")
        return stems


def _stems(file: File, added_suffix: str = "") -> set[_Stem]:
    """Return the stem of each entry that leads to a file."""
    return {
        _Stem(entry.folder.identity, posixpath.splitext(entry.name + added_suffix)[0].casefold())
        for entry in file.entries
    }
