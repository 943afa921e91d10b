"""The files and folders that a search finds, on disk or inside other files, and their names."""

from __future__ import annotations

import collections
import dataclasses
import functools
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .kinds import CONTENT_SUFFIXES, suffix_of
from .members import FileData


class Entry(NamedTuple):
    """A name in a folder's listing. Through links, several entries may lead to one file."""

    folder: Folder
    name: str


@dataclasses.dataclass(eq=False)
class Folder:
    """A folder on disk, or an archive or a model seen as a folder."""

    #: It is empty, or ends in a slash.
    name: str
    #: A key that is the same however the folder was reached.
    identity: Hashable
    #: The entries that lead to it.
    entries: list[Entry] = dataclasses.field(default_factory=list)

    @functools.cached_property
    def all_names(self) -> set[str]:
        """Its own name, and a name through each link. A loop of links is followed only once."""
        names = {self.name}
        # For each folder above this one, the path from there down to here.
        paths_down = {self: ""}
        pending = collections.deque([self])
        while pending:
            folder = pending.popleft()
            for entry in folder.entries:
                path_down = paths_down[folder]
                if entry.name:
                    path_down = f"{entry.name}/{path_down}"
                names.add(entry.folder.name + path_down)
                if entry.folder not in paths_down:
                    paths_down[entry.folder] = path_down
                    pending.append(entry.folder)
        return names


class ImageUse(NamedTuple):
    """How one model uses an image."""

    #: What the model calls it, as in `hero.glb/skin`.
    name: str
    #: False if that name is excluded, or if the image is only a fallback.
    is_loaded: bool
    is_fallback: bool
    has_mips: bool
    is_srgb: bool
    #: Whether the model says that it is a TGA, which no magic number would show.
    is_tga: bool


@dataclasses.dataclass(eq=False, slots=True)
class File:
    """A file, or anything else that needs an outcome, such as a broken link."""

    #: The name that results give it.
    name: str
    #: It is empty for a file inside another file.
    path: str
    folder: Folder
    #: Why it cannot be opened, if the search already knows.
    error: str = ""
    #: The bytes of a file inside another file.
    data: FileData | None = None
    #: Whether the user gave its own path, or a wildcard that matches it.
    is_given: bool = False
    #: Whether the user gave its own path.
    is_given_by_path: bool = False
    #: The other entries that lead to it.
    links: tuple[Entry, ...] = ()
    #: A pipe or a device would block, or never end, if it were read. It has an `error` too.
    is_pipe_or_device: bool = False

    @property
    def is_on_disk(self) -> bool:
        """False if it lies inside an archive or a model."""
        return bool(self.path)

    @property
    def entries(self) -> list[Entry]:
        """The entries that lead to it: its own, and then those of links."""
        return [Entry(self.folder, self.name.removeprefix(self.folder.name)), *self.links]

    @property
    def suffix(self) -> str:
        """Its extension. A link's may say more, as when content is stored by its hash."""
        own_suffix = suffix_of(self.name)
        if own_suffix in CONTENT_SUFFIXES:
            return own_suffix
        for link in self.links:
            if suffix_of(link.name) in CONTENT_SUFFIXES:
                return suffix_of(link.name)
        return own_suffix

    def as_folder(self) -> Folder:
        """Return the folder that holds the files inside this one."""
        return Folder(f"{self.name}/", self, self.entries)

    def other_names(self, uses: Sequence[ImageUse] = ()) -> list[str]:
        """List the names by which links, other given paths and models' `uses` lead to it."""
        if not self.links and not uses and len(self.folder.all_names) == 1:
            return []
        names = {use.name for use in uses if use.is_loaded}
        for entry in self.entries:
            names.update(folder_name + entry.name for folder_name in entry.folder.all_names)
        # A glob that matches the end of the file's own name already matches the file.
        return sorted(name for name in names if not f"/{self.name}".endswith(f"/{name}"))
