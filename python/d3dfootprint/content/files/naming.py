"""Naming rows and excluding them by name, for tables in files and in memory alike."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ..._inputs.api import printable_name
from ..arrow_columns import as_text, text_array, to_arrow
from .found import NAME_SEPARATOR, Found, Problem, Rows, Skipped
from .globs import Globs
from .image_labels import excludes_label

# The end of a name like `hero.glb/skin`, from the model's extension on.
_INSIDE_MODEL = re.compile(r"\.(gltf|glb|vrm)/.*", re.IGNORECASE)


class NamedRows(NamedTuple):
    """The names of some rows."""

    names: pa.StringArray
    #: The rows that had no name of their own, and so are called "row N".
    is_unnamed: npt.NDArray[np.bool_]


class RowNames:
    """Names the rows of one table, which may come in batches. A blank name becomes "row N"."""

    def __init__(self, prefix: str = "") -> None:
        self._before_number = printable_name(f"{prefix}row ")
        self._next_number = 1

    def of(self, cells: Iterable[object] | None, count: int) -> NamedRows:
        """Name the next `count` rows. `cells` is their name column, if the table has one."""
        first_number = self._next_number
        self._next_number += count
        if cells is None:
            return NamedRows(self._numbered(first_number, count), np.ones(count, np.bool_))

        names = as_text(to_arrow(cells))
        is_blank = np.asarray(pc.equal(names, pa.scalar("")).fill_null(True), np.bool_)
        if is_blank.any():
            names = pc.if_else(is_blank, self._numbered(first_number, count), names)
        return NamedRows(names, is_blank)

    def _numbered(self, first_number: int, count: int) -> pa.StringArray:
        numbers = as_text(pa.array(np.arange(first_number, first_number + count)))
        return pc.binary_replace_slice(numbers, start=0, stop=0, replacement=self._before_number)


def excluding(stream: Iterable[Found], exclude: Globs) -> Iterator[Found]:
    """Replace the rows and problems whose names match with counts of what was excluded."""
    if not exclude:
        yield from stream
        return
    for found in stream:
        if isinstance(found, Rows):
            kept = _kept_rows(found, exclude)
            excluded_count = len(found.descs) - len(kept.descs)
            if excluded_count:
                yield Skipped("excluded", excluded_count)
            yield kept
        elif isinstance(found, Problem) and _is_problem_excluded(found, exclude):
            yield Skipped("excluded", found.count)
        else:
            yield found


def _is_problem_excluded(problem: Problem, exclude: Globs) -> bool:
    if problem.kind == "bad_row":
        return exclude.matches(problem.name)
    return _is_name_excluded(problem.name, "", exclude)


def _is_name_excluded(name: str, container: str | None, exclude: Globs) -> bool:
    """Match a name that may lead into a model. `container` is the file's type, if known."""
    inside_model = _INSIDE_MODEL.search(name)
    if inside_model is None or container is None:
        return exclude.matches(name)
    model_end = inside_model.end(1)
    return excludes_label(exclude, name[:model_end], name[model_end + 1 :], container)


def _containers_of(rows: Rows) -> pa.StringArray:
    if "container" in rows.columns:
        return as_text(rows.columns["container"])
    return pa.nulls(len(rows.descs), pa.string())


def _excluded_by_own_name(
    names: pa.StringArray, containers: pa.StringArray, exclude: Globs
) -> npt.NDArray[np.bool_]:
    """Match all names at once, and then look again at those in models, whose type matters too."""
    is_excluded = exclude.mask(names)
    if containers.null_count == len(containers):
        return is_excluded
    is_in_model = pc.match_substring_regex(names, _INSIDE_MODEL.pattern, ignore_case=True)
    for row in np.flatnonzero(is_excluded & np.asarray(is_in_model, np.bool_)).tolist():
        is_excluded[row] = _is_name_excluded(names[row].as_py(), containers[row].as_py(), exclude)
    return is_excluded


def _kept_rows(rows: Rows, exclude: Globs) -> Rows:
    """Return the rows that are not excluded.

    A saved analysis must give what its folder would, so a file's other names count too.
    """
    containers = _containers_of(rows)
    is_excluded = _excluded_by_own_name(rows.names, containers, exclude)
    other_names = rows.other_names
    if other_names.null_count == len(other_names):
        return rows.where(~is_excluded)

    names = rows.names.to_pylist()
    for row, cell in enumerate(other_names.to_pylist()):
        if not cell:
            continue
        others = _split_other_names(cell, own_name=names[row] or "")
        container = containers[row].as_py()
        if is_excluded[row]:
            # A search of the folder would still reach the file through a link, and name it so.
            kept_links = [
                link for link in others.links if not _is_name_excluded(link, container, exclude)
            ]
            if kept_links:
                names[row] = kept_links[0]
                is_excluded[row] = False
        if _is_excluded_through_models(names[row] or "", others.in_models, container, exclude):
            is_excluded[row] = True
    return dataclasses.replace(rows, names=text_array(names)).where(~is_excluded)


class _OtherNames(NamedTuple):
    """One cell of the column `other_names`."""

    #: Names that lead to the file through links.
    links: list[str]
    #: What models call an image that has a file of its own, such as `hero.gltf/skin`.
    in_models: list[str]


def _split_other_names(cell: str, own_name: str) -> _OtherNames:
    names = [name for name in cell.split(NAME_SEPARATOR) if name]
    if _INSIDE_MODEL.search(own_name):
        # An embedded image has no file of its own, so any one of its names is enough to keep it.
        return _OtherNames(links=names, in_models=[])
    return _OtherNames(
        links=[name for name in names if not _INSIDE_MODEL.search(name)],
        in_models=[name for name in names if _INSIDE_MODEL.search(name)],
    )


def _is_excluded_through_models(
    name: str, names_in_models: list[str], container: str | None, exclude: Globs
) -> bool:
    """Say whether an image file is left out because every model's name for it is excluded."""
    if not names_in_models:
        return False
    if not all(_is_name_excluded(each, container, exclude) for each in names_in_models):
        return False
    if name.startswith("../"):  # it lies outside the folder, so only a model leads to it
        return True
    # A model that is excluded whole is never read. The image is then an ordinary file, and counts.
    models = [_INSIDE_MODEL.sub(r".\1", name_in_model) for name_in_model in names_in_models]
    return not all(map(exclude.matches, models))
