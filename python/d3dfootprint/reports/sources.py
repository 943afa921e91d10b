"""Reading paths, catalogs and in-memory tables alike, as one stream of parts."""

import dataclasses
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._columns.descs import field_of
from .._columns.tables import simplify
from .._words import counted
from ..arrow import beside
from ..descriptors import as_descs
from ..dtypes import DescsLike
from ..files.catalog import Catalog, Part, Tally
from ..files.globs import Globs
from ..files.kinds import printable_name
from ..files.options import PathLike, ReadOptions
from ..files.reading import Reading
from .texts import Mask, Texts, texts_of

_PROBLEMS_TOLD = 200
_EMPTY_FOLDER = ": it has no texture, image or Parquet file"

#: What a report can be made of.
SourceLike = PathLike | Iterable[PathLike] | Catalog | Iterable[Catalog] | DescsLike
OnMessage = Callable[[str], object] | None
OnProgress = Callable[[int], object] | None


def paths_in(source: Any) -> list[str]:
    """Return a source's paths, or an empty list if it is in memory."""
    items = source if isinstance(source, list | tuple) else [source]
    is_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return list(map(os.fspath, items)) if is_paths else []


class Source:
    """The input of a report. Its `tally` grows as `parts` is consumed.

    When a glob is a path, names are also tried relative to each of `other_folders`.
    """

    def __init__(
        self,
        given: Any,
        reading: Mapping[str, Any],
        other_folders: Sequence[str] = (),
    ) -> None:
        if isinstance(given, Iterator):  # of catalogs, or of paths as Path.glob gives them
            head = list(itertools.islice(given, 1))
            given = [*head, *given] if paths_in(head) else itertools.chain(head, given)
        options, self.paths = ReadOptions.checked(**reading), paths_in(given)
        exclude, self._other_folders = _within(options.exclude, other_folders), other_folders
        self.options = dataclasses.replace(options, exclude=exclude)
        self._reading = Reading(self.paths, self.options) if self.paths else None
        self.tally = self._reading.tally if self._reading else Tally()
        if self._reading:
            self._parts: Iterator[Part] = self._reading.parts()
        else:
            is_many = isinstance(given, Iterator) or (
                isinstance(given, list | tuple) and all(isinstance(x, Catalog) for x in given)
            )
            parts = map(_part_of, given if is_many else [given])
            self._head = list(itertools.islice(parts, 1))
            self._parts = map(self._kept, itertools.chain(self._head, parts))

    @property
    def column_types(self) -> dict[str, Any]:
        """The Arrow type of each column that is not part of a descriptor."""
        from ..files.arrow_columns import merged_types

        if self._reading:
            return self._reading.column_types
        return merged_types(part.columns for part in self._head)

    def table_files(self) -> list[PathLike]:
        """Return the paths of the tables that are read."""
        return self._reading.table_files() if self._reading else []

    def problem_names(self) -> Texts:
        """Return the name of each problem."""
        return texts_of(printable_name(problem.name) for problem in self.tally.problems)

    def matching(self, glob: str, names: Texts) -> Mask:
        """Say which names match a glob, by the same rules as `exclude`."""
        return _within(Globs([glob]), [*self.tally.folders, *self._other_folders]).mask(names)

    def parts(
        self, on_message: OnMessage = None, on_progress: OnProgress = None, label: str = ""
    ) -> Iterator[Part]:
        """Yield the parts that have rows, or else one empty part. `label` starts each message.

        A path that holds nothing raises ValueError, since it would pass any budget.
        """

        def tell(text: str) -> None:
            if on_message:
                on_message(label + text)

        tally, has_rows, told_notes = self.tally, False, 0
        for part in self._parts:
            for note in tally.notes[told_notes:]:
                tell(f"note: {note}")
            told_notes = len(tally.notes)
            room = _PROBLEMS_TOLD - (len(tally.problems) - len(part.tally.problems))
            for problem in part.tally.problems[: max(0, room)]:
                rows = f" ({counted(problem.count, 'row')})" if problem.count > 1 else ""
                tell(f"{problem.name}: {problem.message}{rows}")
            if on_progress:
                on_progress(len(part.descs) + len(part.tally.problems))
            if len(part.descs):
                has_rows = True
                yield part
        for path in self._reading.empty_paths if self._reading else ():
            raise ValueError(f"{path} holds no resource{_EMPTY_FOLDER if path.is_dir() else ''}")
        if not tally.has_entries:
            raise ValueError(
                f"no resource could be read from {', '.join(self.paths) or 'the source'}"
            )
        if (more := len(tally.problems) - _PROBLEMS_TOLD) > 0:
            tell(f"and {counted(more, 'more problem')}; report --json lists them")
        if self.options.exclude:
            tell(f"note: excluded {counted(tally.excluded, 'name')}")
        if not has_rows:
            yield Part.empty()

    def _kept(self, part: Part) -> Part:
        """Apply `exclude` to an in-memory part and add it to the tally, as reading a file does."""
        if exclude := _within(self.options.exclude, part.tally.folders):
            part = part.as_arrow()
            is_kept, tally = ~exclude.mask(part.names), dataclasses.replace(part.tally)
            tally.problems = [each for each in tally.problems if not exclude.matches(each.name)]
            tally.excluded += int((~is_kept).sum()) + part.tally.unreadable - tally.unreadable
            tally.has_entries = bool(is_kept.any() or tally.problems)
            tally.hides_names &= bool(tally.problems)
            columns = {title: cells.filter(is_kept) for title, cells in part.columns.items()}
            part = Part(part.names.filter(is_kept), part.descs[is_kept], columns, tally)
        self.tally.add(part.tally)
        return part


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


def _within(globs: Globs, folders: Iterable[str]) -> Globs:
    for folder in folders:
        globs = globs.within(folder)
    return globs


def _part_of(table: Any) -> Part:
    import pyarrow as pa
    import pyarrow.compute as pc

    from ..files.arrow_columns import as_text, to_arrow

    if isinstance(table, Catalog):
        return table._part()
    if hasattr(table, "__arrow_c_stream__") and not hasattr(table, "__len__"):
        table = pa.table(table)  # a stream can be read only once
    descs = as_descs(table)
    others = {}
    if not isinstance(table, np.ndarray) or table.dtype != descs.dtype:
        arrow, descs = beside(table, descs)
        arrow = pa.table(arrow)
        others = {
            title: column.combine_chunks()
            for title, column in zip(arrow.column_names, arrow.columns, strict=True)
            if not field_of(title)
        }
    title = next((title for title in others if simplify(title) == "name"), None)
    numbered = pc.binary_join_element_wise("row", as_text(pa.array(np.arange(descs.size) + 1)), " ")
    names = pc.coalesce(as_text(to_arrow(others.pop(title))), numbered) if title else numbered
    return Catalog(names, descs.reshape(-1), others, [], [])._part()
