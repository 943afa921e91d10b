"""The input of a report, whether it is paths, catalogs or a table in memory."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow.compute as pc

from ...dtypes import DescsLike
from ..arrow_columns import merged_types, text_array
from ..files.catalog import Catalog
from ..files.found import NAME_SEPARATOR, Note, Problem, Rows, Tally
from ..files.globs import Globs
from ..files.in_memory import InMemory
from ..files.options import PathLike, ReadOptions
from ..files.reading import Reading
from ..problem_lines import may_share_a_line, problem_lines
from ..words import counted

_PROBLEMS_TOLD = 200
_EMPTY_FOLDER = ": it has no texture, image or Parquet file"

#: What a report can be made of.
SourceLike = PathLike | Iterable[PathLike] | Catalog | Iterable[Catalog] | DescsLike
OnMessage = Callable[[str], object] | None
OnProgress = Callable[[int], object] | None
Mask = npt.NDArray[np.bool_]


def paths_in(source: Any) -> list[str]:
    """Return a source's paths, or an empty list if it is in memory."""
    items = source if isinstance(source, list | tuple) else [source]
    is_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return list(map(os.fspath, items)) if is_paths else []


class Source:
    """A stream of rows, and a `tally` of all else that grows as `parts` is consumed.

    When a glob is a path, names are also tried relative to each of `other_folders`.
    """

    def __init__(
        self, given: Any, reading: Mapping[str, Any], other_folders: Sequence[str] = ()
    ) -> None:
        if isinstance(given, Iterator):  # of catalogs, or of paths as Path.glob gives them
            head = list(itertools.islice(given, 1))
            given = [*head, *given] if paths_in(head) else itertools.chain(head, given)
        options, self.paths = ReadOptions.checked(**reading), paths_in(given)
        exclude = options.exclude.within(*other_folders)
        self.options = dataclasses.replace(options, exclude=exclude)
        self.found = Reading(self.paths, self.options) if self.paths else InMemory(given, exclude)
        self.tally, self._folders = Tally(), (*self.found.folders, *other_folders)

    @functools.cached_property
    def column_types(self) -> dict[str, Any]:
        """The Arrow type of each column that is not part of a descriptor."""
        return merged_types(each.inputs for each in self.found.samples())

    def problem_names(self) -> Any:
        """Return the name of each problem."""
        return text_array([problem.name for problem in self.tally.problems])

    def matching(self, glob: str, names: Any, other_names: Any = None) -> Mask:
        """Say which rows match a glob, by their own names or through a link."""
        globs = Globs([glob]).within(*self._folders)
        matches = globs.mask(names)
        if other_names is not None and other_names.null_count < len(other_names):
            lists = pc.split_pattern(other_names, NAME_SEPARATOR)
            matches[np.asarray(pc.list_parent_indices(lists))[globs.mask(lists.flatten())]] = True
        return matches

    def parts(
        self, on_message: OnMessage = None, on_progress: OnProgress = None, label: str = ""
    ) -> Iterator[Rows]:
        """Yield the parts that have rows, or else one empty part. `label` starts each message.

        A path that holds nothing raises ValueError, since it would pass any budget.
        """

        def tell(text: str) -> None:
            if on_message:
                on_message(label + text)

        tally, told_count, of_a_kind = self.tally, 0, []
        for found in self.found:
            if isinstance(found, Note) and found.text not in tally.notes:
                tell(f"note: {found.text}")
            tally.add(found)
            if isinstance(found, Problem) and may_share_a_line(found):
                of_a_kind.append(found)
            elif isinstance(found, Problem) and (told_count := told_count + 1) <= _PROBLEMS_TOLD:
                rows = f" ({counted(found.count, 'row')})" if found.count > 1 else ""
                tell(f"{found.name}: {found.message}{rows}")
            if on_progress and isinstance(found, Rows | Problem):
                on_progress(len(found.descs) if isinstance(found, Rows) else 1)
            if isinstance(found, Rows) and len(found.descs):
                yield found
        for names, cause in itertools.chain(*problem_lines(of_a_kind)):
            tell(f"{names}: {cause}")
        self._require_content()
        if (more := told_count - _PROBLEMS_TOLD) > 0:
            tell(f"and {counted(more, 'more problem')}; report --json lists them")
        if self.options.exclude:
            tell(f"note: excluded {counted(tally.skipped['excluded'], 'name')}")
        if not tally.row_count:
            yield Rows(text_array([]))

    def _require_content(self) -> None:
        for path in self.found.empty_paths:
            raise ValueError(f"{path} holds no resource{_EMPTY_FOLDER * os.path.isdir(path)}")
        if not self.found.has_entries or not (self.tally.row_count or self.tally.problems):
            where = ", ".join(self.paths) or "the source"
            raise ValueError(f"no resource could be read from {where}")


def require_used_options(sources: Sequence[Source], reading: Mapping[str, Any]) -> None:
    """Refuse an option that had no effect, since a user could take it for a what-if."""
    if not any(source.paths for source in sources):
        for name in sorted(reading.keys() - {"exclude", "threads"}):
            raise ValueError(f"{name} is for reading files, but the source is already in memory")
    used = set[str]().union(*(source.tally.used_values for source in sources))
    if unused := [field for field in sources[0].options.values if field not in used]:
        raise ValueError(
            f"the value set for {', '.join(unused)} changes nothing: it only fills a field that a "
            "table lacks or leaves blank; to override one, use assume"
        )
