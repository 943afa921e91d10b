"""Which names the glob of a budget or of an assumption matches."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ..arrow_columns import AnyArray, as_text
from ..files.found import NAME_SEPARATOR
from ..files.globs import Globs
from .columns import Mask


def matches_glob(
    glob: str, folders: Sequence[str], names: AnyArray, other_names: AnyArray | None = None
) -> Mask:
    """Say which rows match a glob, by their own names or by the name of a link to them.

    When the glob is a path, the names are tried relative to each of `folders`.
    """
    globs = Globs([glob]).within(*folders)
    matches = globs.mask(as_text(names))
    if other_names is None or other_names.null_count == len(other_names):
        return matches
    links_by_row = pc.split_pattern(other_names, NAME_SEPARATOR)
    row_of_link = np.asarray(pc.list_parent_indices(links_by_row))
    link_matches = globs.mask(as_text(links_by_row.flatten()))
    matches[row_of_link[link_matches]] = True
    return matches
