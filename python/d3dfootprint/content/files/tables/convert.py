"""Turns a table's cells into descriptors, names, extra columns and problems."""

import collections
import concurrent.futures
import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...._inputs.api import Batch, DescBinding, is_own_output
from ...arrow_columns import equals
from .. import kinds
from ..found import Found, Note, Problem, Rows, Skipped, UnreadableError
from ..naming import RowNames, excluding
from ..options import ReadOptions
from ..textures import retarget
from . import baseline
from .cells import Cells, TableFile
from .opening import READ_ERRORS, open_table
from .roles import assign_roles

MAX_LISTED_PROBLEMS = 100_000
# A CSV file up to this size is held in memory while its columns are found, and not read twice.
_LARGEST_HELD_BYTES = 128 << 20
_SMALLEST_READ_AHEAD_BYTES = 4 << 20

_HOW_TO_ADD_A_COLUMN = (
    "; use columns={FIELD: COLUMN} to name its column, or values={FIELD: VALUE} to set it"
)
_DEFAULTS_WORTH_SAYING = {
    "dimension": "TEXTURE2D",
    "depth_or_array_size": "1",
    "sample_count": "1",
    "flags": "NONE",
    "layout": "UNKNOWN (ROW_MAJOR for a buffer)",
    "alignment": "0",
}


@dataclasses.dataclass(eq=False)
class Table:
    """A table file. Every row becomes a descriptor, is excluded, or is counted in a problem."""

    file: TableFile
    options: ReadOptions
    names: RowNames
    #: False for one of a folder's parts, which may well be empty.
    is_whole: bool
    #: Whether reading has got as far as any row, even a bad one.
    has_entries: bool = False
    _held: list[Cells] = dataclasses.field(default_factory=list)
    #: The bad rows that are not listed one by one, counted by their message.
    _unlisted: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)

    def samples(self, may_hold: bool) -> Iterator[Rows]:
        """Yield rows with no descriptors, which between them have all the extra columns."""
        is_csv = kinds.suffix_of(self.file.name) in kinds.DELIMITED_SUFFIXES
        may_hold, held = (
            may_hold and not (is_csv and self.file.file_bytes > _LARGEST_HELD_BYTES),
            [],
        )
        with contextlib.suppress(*READ_ERRORS):  # `read` will meet the same error
            for cells in self._cells():
                with contextlib.suppress(UnreadableError):
                    yield Rows(None, columns=assign_roles(cells.columns, self.options)[1])
                if cells.file_row_count is not None:
                    return
                held += [cells] * may_hold
            self._held = held

    def read(self) -> Iterator[Found]:
        """Yield what is not excluded. Past a limit, one problem stands for all the bad rows."""
        listed_count = 0
        for found in excluding(self._converted(), self.options.exclude):
            listed_count += isinstance(found, Problem)
            if isinstance(found, Problem) and listed_count > MAX_LISTED_PROBLEMS:
                self._unlisted[""] += found.count
            else:
                yield found
        for message, count in (+self._unlisted).items():
            yield Problem(self.file.name, message or f"{count} more rows are bad", count, True)

    def _cells(self) -> Iterator[Cells]:
        """Let another thread parse the next part of a large file, while this one converts."""
        parts, self._held = iter(self._held or open_table(self.file, self.options)), []
        if self.file.file_bytes < _SMALLEST_READ_AHEAD_BYTES or self.options.threads == 1:
            yield from parts
            return
        with concurrent.futures.ThreadPoolExecutor(1) as thread:
            coming = thread.submit(next, parts, None)
            while cells := coming.result():
                coming = thread.submit(next, parts, None)
                yield cells

    def _converted(self) -> Iterator[Found]:
        done_count = file_row_count = bad_count = 0
        try:
            for cells in self._cells():
                file_row_count = cells.file_row_count or 0
                if file_row_count and not cells.row_count:
                    continue  # only a header, and the rows will have the same columns
                try:
                    found = self._convert(cells, MAX_LISTED_PROBLEMS - bad_count)
                    self.has_entries |= cells.row_count > 0
                except UnreadableError as error:  # the next section may have other columns
                    if cells.file_row_count is not None or not cells.row_count:
                        raise
                    self._unlisted[str(error)] += cells.row_count
                    found = []
                bad_count += sum(isinstance(each, Problem) for each in found)
                done_count += cells.row_count
                yield from found
            if kinds.is_parquet(self.file.name, self.file.start):
                recorded = baseline.in_metadata(self.file.path, self.file.name)
                self.has_entries |= bool(recorded)
                yield from recorded
        except READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or str(error) or repr(error)
            cause = f"reading stopped after {done_count} rows: {cause}" if done_count else cause
            self._unlisted[cause] += max(1, file_row_count - done_count)

    def _convert(self, cells: Cells, room: int) -> list[Found]:
        """`room` is how many more bad rows are worth a message of their own."""
        if not cells.columns and cells.malformed:
            reason = f"the file has no usable row; row {cells.malformed[0].number}: "
            raise UnreadableError(reason + cells.malformed[0].reason)
        options = self.options
        columns, carried = assign_roles(cells.columns, options)
        name_title, _, name_cells = next((c for c in columns if c[1] == "name"), (None,) * 3)
        names, is_unnamed = self.names.of(name_cells, len(cells.numbers))
        binding = DescBinding(columns, options.values)
        descs, fits = Batch(binding, None, options.threads or None).copy()
        found, is_bad = list[Found](self._malformed(cells, name_title)), ~fits

        if is_own_output(carried):
            for row, problem in baseline.in_rows(
                dict(cells.columns), names, np.flatnonzero(is_bad)
            ):
                found.append(problem)
                is_bad[row] = False
            if "pixels" in carried:
                retarget(descs, equals(carried["pixels"], "transcoded"), options.transcode_target)
        if is_bad.any():  # exclude these now, as one problem may stand for many of them
            is_excluded = is_bad & options.exclude.mask(names)
            found += [Skipped("excluded", int(is_excluded.sum()))] if is_excluded.any() else []
            is_bad &= ~is_excluded
        if binding.missing:
            lacking_count = int((is_bad & binding.missing.rows).sum())
            self._unlisted[binding.missing.reason + _HOW_TO_ADD_A_COLUMN] += lacking_count
            is_bad &= ~binding.missing.rows
        listed, rest = np.split(np.flatnonzero(is_bad), [max(0, room)])
        self._unlisted[""] += len(rest)
        if len(listed):
            places = [f"{self.file.name}, row {n}, " for n in cells.numbers[listed].tolist()]
            messages = np.array(places, object) + binding.reasons(listed, with_titles=True)
            texts, hides_names = names.take(listed).to_pylist(), is_unnamed[listed].tolist()
            found += map(Problem, texts, messages.tolist(), [1] * len(listed), hides_names)
        used_values = frozenset(binding.used_values if len(descs) else ())
        notes = _notes(binding) if fits.any() else []
        return [*found, *map(Note, notes), Rows(names, descs, carried, used_values).where(fits)]

    def _malformed(self, cells: Cells, name_title: Any) -> Iterator[Problem]:
        """Such a row's name may be in the wrong column, so it could be under any budget."""
        for number, reason, guessed, row_count in cells.malformed:
            given = guessed.get(name_title) or guessed.get("name")
            message = f"row {number}: {reason}" + (f", in {self.file.name}" if given else "")
            yield Problem(given or f"{self.file.name} row {number}", message, row_count, True)


def _notes(binding: DescBinding) -> list[str]:
    absent = [
        f"{name} {value}" for name, value in _DEFAULTS_WORTH_SAYING.items() if name not in binding
    ]
    notes = [f"fields with no column took their defaults: {', '.join(absent)}"] if absent else []
    return notes + [f"blank {name} cells took the default value" for name in binding.defaulted]
