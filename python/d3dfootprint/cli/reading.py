"""Reading a command's paths, with progress and problems on standard error."""

import argparse
import functools
from collections.abc import Iterator
from typing import Any

from ..files.catalog import Part, Problem, ReadOptions
from ..files.sources import column_types, find_sources
from ..reports.wording import counted
from .terminal import progress, warn

_PROBLEMS_SHOWN = 200


def read_options(options: argparse.Namespace) -> ReadOptions:
    columns, values = dict(options.column), dict(options.set)
    return ReadOptions.checked(
        options.exclude, options.transcode_target, columns, values, options.record
    )


class Reading:
    def __init__(self, paths: list[str], options: argparse.Namespace, label: str = "") -> None:
        self._paths, self._label, self._excludes = paths, label, bool(options.exclude)
        self._sources = find_sources(paths, read_options(options))
        self._notes: set[str] = set()
        self.problems: list[Problem] = []

    @functools.cached_property
    def column_types(self) -> dict[str, Any]:
        return column_types(self._sources)

    def parts(self) -> Iterator[Part]:
        """At least one. Raises ValueError if a path holds nothing, which would pass any budget."""
        has_rows = has_entries = False
        excluded = 0
        with progress("Reading") as advance:
            for source in self._sources:
                is_accounted_for = False
                for part in source.parts():
                    self._tell(part)
                    advance(len(part.descs) + len(part.problems))
                    has_entries |= part.has_entries
                    is_accounted_for |= bool(part.has_entries or part.problems or part.excluded)
                    excluded += part.excluded
                    if len(part.descs):
                        has_rows = True
                        yield part
                if not is_accounted_for:
                    hint = (
                        ": it has no DDS or KTX2 file, and tables go by their own paths"
                        if source.path.is_dir()
                        else ""
                    )
                    raise ValueError(f"{source.path} holds no resource{hint}")
        if len(self.problems) > _PROBLEMS_SHOWN:
            more = counted(len(self.problems) - _PROBLEMS_SHOWN, "more problem")
            warn(f"{self._label}and {more}, which report --json lists")
        if self._excludes:
            warn(f"{self._label}note: --exclude left out {counted(excluded, 'name')}")
        if not has_entries:
            raise ValueError(f"no resource could be read from {', '.join(self._paths)}")
        if not has_rows:
            yield Part.empty()

    def _tell(self, part: Part) -> None:
        for note in part.notes if len(part.descs) else ():
            if note not in self._notes:
                self._notes.add(note)
                warn(f"{self._label}note: {note}")
        for problem in part.problems[: max(0, _PROBLEMS_SHOWN - len(self.problems))]:
            warn(f"{self._label}{problem.name}: {problem.message}")
        self.problems += part.problems
