"""The one pass over a source, which every report makes: `read_source`."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from typing import NamedTuple

from ..arrow_columns import AnyArray, text_array
from ..files.found import Found, Note, Problem, Rows, Tally
from ..json_forms import NotReadJson
from ..messages import InputError
from .counting_record import recorded_values
from .listener import Listener, ProblemTeller
from .name_globs import matches_glob
from .sources import Source


class SourceSummary(NamedTuple):
    """All that reading a source found, apart from the resources themselves."""

    #: Empty if the source was in memory.
    paths: list[str]
    #: When a glob is a path, names are tried relative to each of these.
    folders: tuple[str, ...]
    problems: list[Problem]
    #: How many files and rows the problems cover.
    unreadable_count: int
    #: Whether some problem lost resources whose names we do not know, as an unreadable folder does.
    has_unknown_names: bool
    notes: list[str]
    not_read: list[NotReadJson]
    #: How many files, folders and rows `exclude` matched.
    excluded_count: int
    #: How many images are the source of a DDS or KTX2 file, and so are not counted.
    skipped_image_count: int
    #: The fields of the option `values` that no row used.
    unused_values: list[str]

    def problem_names(self) -> AnyArray:
        """Return the name of each problem."""
        return text_array([problem.name for problem in self.problems])

    def problems_matching(self, glob: str) -> list[Problem]:
        """Return the problems whose names match a glob."""
        matches = matches_glob(glob, self.folders, self.problem_names())
        return list(itertools.compress(self.problems, matches))


def read_source(
    source: Source, listener: Listener, on_part: Callable[[Rows], None]
) -> SourceSummary:
    """Read a source to its end, and call `on_part` with each part of its resources in turn.

    If there are only problems, `on_part` is called once with no rows. A path that holds nothing
    raises ValueError, since it would pass any budget.
    """
    tally = Tally()
    problem_teller = ProblemTeller(listener)
    for found in source.reader:
        _announce(found, tally, listener, problem_teller)
        tally.add(found)
        if isinstance(found, Rows) and len(found.descs) > 0:
            on_part(found)
            if source.options.values:  # `diff` needs the values that its baseline was saved with
                tally.used_values |= recorded_values(found, source.options.values.items())
    problem_teller.finish()

    _refuse_empty_source(source, tally)
    if source.options.exclude:
        listener.tell_excluded(tally.excluded_count)
    if tally.row_count == 0:
        on_part(Rows(text_array([])))
    return _summary_of(source, tally)


def _announce(
    found: Found, earlier: Tally, listener: Listener, problem_teller: ProblemTeller
) -> None:
    """Tell the listener of one thing that was found. A note is told only the first time."""
    if isinstance(found, Rows):
        listener.advance(len(found.descs))
    elif isinstance(found, Problem):
        problem_teller.add(found)
        listener.advance(1)
    elif isinstance(found, Note) and found.text not in earlier.notes:
        listener.tell_note(found)


def _refuse_empty_source(source: Source, tally: Tally) -> None:
    if tally.empty_paths:
        path = tally.empty_paths[0]
        message = f"{path} holds no resource"
        if os.path.isdir(path):
            message += ": it has no texture, image or Parquet file"
        raise ValueError(message)
    if tally.has_reached_nothing:
        where = ", ".join(source.paths) if source.paths else "the source"
        message = f"no resource could be read from {where}"
        if tally.excluded_count and not tally.problems:
            raise InputError(f"{message}, because all of them are excluded", ("exclude",))
        raise ValueError(message)


def _summary_of(source: Source, tally: Tally) -> SourceSummary:
    return SourceSummary(
        paths=source.paths,
        folders=source.folders,
        problems=tally.problems,
        unreadable_count=tally.unreadable_count,
        has_unknown_names=tally.has_unknown_names,
        notes=list(tally.notes),
        not_read=tally.not_read,
        excluded_count=tally.excluded_count,
        skipped_image_count=tally.skipped_image_count,
        unused_values=[field for field in source.options.values if field not in tally.used_values],
    )
