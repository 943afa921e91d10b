"""Reads one table file, so that every row is counted, is excluded, or is in a problem."""

import collections
import concurrent.futures
import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from ...arrow_columns import text_array
from ...messages import InputError
from .. import kinds
from ..found import EmptyPath, FailedTable, Found, Problem, Rows, UnreadableError
from ..naming import RowNames, excluding
from ..options import ReadOptions
from . import baseline
from .convert import convert_rows
from .opening import READ_ERRORS, open_table
from .raw_rows import RawRows
from .roles import assign_roles
from .table_file import TableFile

MAX_LISTED_PROBLEMS = 100_000
# A CSV file up to this size is held in memory while its columns are found, and not read twice.
_LARGEST_HELD_BYTES = 128 << 20
_SMALLEST_READ_AHEAD_BYTES = 4 << 20


class _Failure(NamedTuple):
    """Why many rows could not be read, such as a missing column."""

    message: str
    options: tuple[str, ...] = ()


class TableReader:
    """Reads a table file in parts. `is_whole` is false for one file of a partitioned table."""

    def __init__(
        self, file: TableFile, options: ReadOptions, row_names: RowNames, is_whole: bool
    ) -> None:
        self._file = file
        self._is_whole = is_whole
        #: Whether reading has reached any row, even a bad one.
        self._has_reached_rows = False
        self._options = options
        self._row_names = row_names
        #: The parts that `samples` parsed and kept for `read`.
        self._held_parts: list[RawRows] = []
        #: How many problems have been made for single rows.
        self._row_problem_count = 0
        #: How many bad rows came after the first MAX_LISTED_PROBLEMS.
        self._unlisted_row_count = 0
        #: How many rows each failure made unreadable. Each becomes one problem.
        self._rows_by_failure = collections.Counter[_Failure]()

    def samples(self, may_hold: bool) -> Iterator[Rows]:
        """Yield `Rows` with no descriptors, which between them have all the extra columns.

        This parses a whole text file. With `may_hold`, the result is kept in memory for `read`.
        """
        is_csv = kinds.suffix_of(self._file.name) in kinds.DELIMITED_SUFFIXES
        if is_csv and self._file.file_bytes > _LARGEST_HELD_BYTES:
            may_hold = False

        # Errors are ignored here, because `read` will meet them again and report them.
        with contextlib.suppress(*READ_ERRORS):
            held_parts = []
            for part in self._parts():
                with contextlib.suppress(UnreadableError):
                    roles = assign_roles(part.columns, self._options)
                    yield Rows(text_array([]), columns=roles.extra_columns)
                if part.has_fixed_columns:
                    return
                if may_hold:
                    held_parts.append(part)
            self._held_parts = held_parts

    def read(self) -> Iterator[Found]:
        """Yield what is not excluded, and then the problems that each cover many rows."""
        problem_count = 0
        is_empty = True
        for found in excluding(self._read_until_error(), self._options.exclude):
            if isinstance(found, Rows) and len(found.descs) == 0:
                yield found  # it still shows the table's columns
                continue
            is_empty = False
            if isinstance(found, Problem):
                problem_count += 1
                if problem_count > MAX_LISTED_PROBLEMS:
                    self._unlisted_row_count += found.count
                    continue
            yield found

        last_problems = list(self._problems_of_many_rows())
        yield from last_problems
        if last_problems and not self._has_reached_rows:
            yield FailedTable(len(last_problems))
        if is_empty and not last_problems and self._is_whole:
            yield EmptyPath(self._file.path)

    def _problems_of_many_rows(self) -> Iterator[Problem]:
        """These are named after the file, and do not say which resources they cover."""
        name = self._file.name
        if self._unlisted_row_count:
            count = self._unlisted_row_count
            message = f"{count} more rows are bad"
            yield Problem(name, message, count, has_unknown_names=True, kind="bad_row")
        for failure, count in self._rows_by_failure.items():
            yield Problem(
                name, failure.message, count, has_unknown_names=True, options=failure.options
            )

    def _read_until_error(self) -> Iterator[Found]:
        """Convert each part. If an error stops that, count the rest of the file as unreadable."""
        rows_done = 0
        file_row_count = 0
        try:
            for part in self._parts():
                file_row_count = part.file_row_count or 0
                if file_row_count and not part.row_count:
                    continue  # this is only a header, and the parts with rows will follow
                yield from self._convert(part)
                rows_done += part.row_count
            yield from self._recorded_problems()
        except READ_ERRORS as error:
            rows_left = max(1, file_row_count - rows_done)
            self._rows_by_failure[_failure_of(error, rows_done)] += rows_left

    def _convert(self, part: RawRows) -> list[Found]:
        """Convert one part, and count the bad rows that get no problem of their own."""
        most_listed = max(0, MAX_LISTED_PROBLEMS - self._row_problem_count)
        try:
            converted = convert_rows(
                part, self._file.name, self._row_names, self._options, most_listed
            )
        except UnreadableError as error:
            if part.has_fixed_columns or not part.row_count:
                raise
            # Carry on, as the next section of a CSV file may have better columns.
            self._rows_by_failure[_failure_of(error)] += part.row_count
            return []

        if part.row_count:
            self._has_reached_rows = True
        self._row_problem_count += len(converted.problems)
        self._unlisted_row_count += converted.unlisted_row_count
        missing = converted.missing_column
        if missing is not None:
            self._rows_by_failure[_Failure(missing.message, missing.options)] += missing.row_count
        return [*converted.problems, *converted.skipped, *converted.notes, converted.rows]

    def _recorded_problems(self) -> list[Problem]:
        """Return the problems that `analyze` stored in the metadata of a Parquet file."""
        if not kinds.is_parquet(self._file.name, self._file.start):
            return []
        problems = baseline.problems_in_metadata(self._file)
        if problems:
            self._has_reached_rows = True
        return problems

    def _parts(self) -> Iterator[RawRows]:
        """Give the parts that `samples` kept, or else parse the file."""
        if self._held_parts:
            parts = iter(self._held_parts)
            self._held_parts = []
            return parts
        parsed = open_table(self._file, self._options)
        if self._file.file_bytes < _SMALLEST_READ_AHEAD_BYTES or self._options.threads == 1:
            return parsed
        return _read_ahead(parsed)


def _read_ahead(parts: Iterator[RawRows]) -> Iterator[RawRows]:
    """Yield the same parts, but parse the next on another thread while the caller uses this one."""
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        part = thread.submit(next, parts, None).result()
        while part is not None:
            next_part = thread.submit(next, parts, None)
            yield part
            part = next_part.result()


def _failure_of(error: Exception, rows_done: int = 0) -> _Failure:
    """Put an error into words for the user."""
    if isinstance(error, MemoryError):
        message = "there is not enough memory to read it"
    elif isinstance(error, OSError) and error.strerror:
        message = error.strerror
    else:
        message = str(error) or repr(error)
    if rows_done:
        message = f"reading stopped after {rows_done} rows: {message}"
    if isinstance(error, InputError):
        return _Failure(message, error.options)
    return _Failure(message)
