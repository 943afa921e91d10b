"""The folders that some names are in, at every level."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from ..arrow_columns import AnyArray, python_values
from .columns import Integers, Mask
from .queries import group_by_folder, sum_by_id

#: The position of the folder that holds everything.
ROOT = 0
#: A deeper folder counts as part of its parent.
_MAX_DEPTH = 64


class FolderTree:
    """Each folder has a position, which is after that of its parent."""

    def __init__(self, names: AnyArray) -> None:
        #: Such as "ui/icons/". The root's is empty.
        self.paths = [""]
        self._position_by_path = {"": ROOT}
        self._parents = [ROOT]
        groups = group_by_folder(pa.chunked_array([names]), _MAX_DEPTH)
        positions = [self._add(key) for key in python_values(groups.keys)]
        #: For each name, the position of its innermost folder.
        self.folder_of_name: Integers = np.array(positions, np.int64)[groups.ids]
        self._parent_array = np.array(self._parents)

    def subfolders(self, position: int) -> Integers:
        """Return the positions of the folders that are directly in one."""
        positions = np.flatnonzero(self._parent_array == position)
        return np.setdiff1d(positions, [ROOT])

    def totals(self, value_by_name: Integers | Mask) -> Integers:
        """Add up a value for each folder, including the folders inside it."""
        totals = sum_by_id(self.folder_of_name, value_by_name, len(self.paths)).tolist()
        for position in range(len(totals) - 1, ROOT, -1):
            totals[self._parents[position]] += totals[position]
        return np.array(totals, np.int64)

    def _add(self, key: str) -> int:
        """Add a folder and any missing ones above it, and return its position."""
        if key == ".":
            return ROOT
        path = f"{key}/"
        missing = []
        while path not in self._position_by_path:
            missing.append(path)
            path = path[: path.rfind("/", 0, -1) + 1]
        position = self._position_by_path[path]
        for path in reversed(missing):
            self._parents.append(position)
            position = len(self.paths)
            self._position_by_path[path] = position
            self.paths.append(path)
        return position
