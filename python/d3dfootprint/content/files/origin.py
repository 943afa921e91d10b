"""Where some resources came from. A catalog keeps this, for the reports that are made of it."""

from __future__ import annotations

from typing import NamedTuple

from .options import SizeOptions


class Origin(NamedTuple):
    """What was read. It is empty for a table that was already in memory."""

    #: The given files and folders, as absolute paths. An output must not replace them.
    paths: tuple[str, ...] = ()
    #: The folders that the resources' names are relative to, for globs that are paths.
    folders: tuple[str, ...] = ()
    #: The options that it was read with. A list of catalogs has an item for each.
    size_options: tuple[SizeOptions, ...] = ()

    def joined(self, other: Origin) -> Origin:
        """Return the origin of two catalogs that are read as one."""
        return Origin(
            paths=tuple({*self.paths, *other.paths}),
            folders=tuple({*self.folders, *other.folders}),
            size_options=tuple(dict.fromkeys(self.size_options + other.size_options)),
        )
