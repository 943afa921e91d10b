"""Finds the rows of a JSON value, which must have one of the shapes that the manual states.

Rows come only from the top two levels, or from where the `rows` option says. If that would miss
a resource, the file is refused or gets a problem, and the message gives the `rows` to use.
"""

import itertools

from ...._inputs.api import is_own_output
from ...words import quoted
from ..found import UnreadableError
from ..options import ReadOptions
from .json_collector import RowCollector
from .json_objects import ObjectClassifier
from .json_survey import JsonSurvey, KeyPath
from .json_values import Container, JsonFault, JsonList, all_objects, any_container, is_flat

_MOST_PATHS_SHOWN = 8


class TooDeepError(UnreadableError):
    """There are resources outside the stated shapes."""

    def __init__(self, suggested_rows: tuple[str, ...]) -> None:
        #: The value of the `rows` option that would read all the resources.
        self.suggested_rows = suggested_rows
        advice = " ".join(f"--rows {quoted(path)}" for path in self.suggested_rows)
        super().__init__(
            f"it has resources inside a row, or too deep for a table; to read them, give {advice}",
            options=("rows",),
        )


class JsonRowFinder:
    """Finds the rows in each JSON value of one file. JSON Lines has a value on every line."""

    def __init__(self, options: ReadOptions) -> None:
        self._classifier = ObjectClassifier(options)
        self._paths = options.rows
        #: The paths of the `rows` option that have led nowhere so far.
        self.unused_paths = set(options.rows)
        #: Whether any rows have come from a list or from an object that is a table.
        self.has_found_table = False

    def find_rows(self, value: object) -> JsonList:
        """Return the rows as flat objects, with any `JsonFault` among them.

        Anything else in the place of a row, such as a number, is returned as it is.
        """
        if not isinstance(value, (dict, list)):
            return [value]
        if self._paths and _was_written_by_analyze(value):
            # The paths are meant for another file, such as the other side of a `diff`.
            self._paths = ()
            self.unused_paths.clear()

        # The two usual shapes have nothing nested, and so need no survey.
        if not self._paths:
            if isinstance(value, dict) and is_flat(value):
                return [value]
            if isinstance(value, list) and _is_list_of_flat_objects(value):
                self.has_found_table = True
                return value

        collector = self._collect(value)
        return collector.rows + self._check_for_misses(value, collector)

    def _collect(self, document: Container) -> RowCollector:
        collector = RowCollector(self._classifier)
        if not self._paths:
            collector.collect_from_top(document)
        for path in self._paths:
            is_found = collector.collect_at_path(document, path)
            if is_found:
                self.unused_paths.discard(path)
        if collector.has_found_table:
            self.has_found_table = True
        return collector

    def _check_for_misses(self, document: Container, collector: RowCollector) -> JsonList:
        """Return a fault for each thing that the rows miss, or raise TooDeepError."""
        survey = JsonSurvey(self._classifier, collector, has_paths=bool(self._paths))
        survey.run(document)
        if survey.missed_paths and not self._paths:
            raise TooDeepError(_suggested_rows(survey))

        faults: JsonList = list(survey.faults)
        for path in survey.resource_paths:
            if path in survey.missed_paths:
                faults.append(_resource_inside_row(path))
        return faults


def _was_written_by_analyze(document: Container) -> bool:
    first_row = document[0] if isinstance(document, list) and document else document
    return isinstance(first_row, dict) and is_own_output(first_row)


def _is_list_of_flat_objects(items: JsonList) -> bool:
    if not all_objects(items):
        return False
    cells = itertools.chain.from_iterable(row.values() for row in items if isinstance(row, dict))
    return not any_container(cells)


def _resource_inside_row(path: KeyPath) -> JsonFault:
    name = ".".join(path)
    reason = f"a row holds a resource; give --rows {quoted(name)} too, or exclude this name"
    return JsonFault(reason, name, options=("rows", "exclude"))


def _suggested_rows(survey: JsonSurvey) -> tuple[str, ...]:
    """Write the paths of all the resources as the `rows` option takes them, without repeats."""
    paths = list(survey.resource_paths)
    if len(paths) > _MOST_PATHS_SHOWN:
        paths = _merge_similar(paths)
    texts = []
    for path in paths:
        # A path may stop at an object of rows by name. But if that is in a list, the path would
        # stop at the list, whose items would each be taken for one row.
        if path[-1:] == ("*",) and not survey.has_rows_by_name_in_list:
            path = path[:-1]
        texts.append(".".join(path) if path else ".")
    return tuple(dict.fromkeys(texts))


def _merge_similar(paths: list[KeyPath]) -> list[KeyPath]:
    """Merge paths of one length and one last key. `a.maps` and `b.maps` become `*.maps`."""
    groups: dict[tuple[int, KeyPath], list[KeyPath]] = {}
    for path in paths:
        groups.setdefault((len(path), path[-1:]), []).append(path)

    merged = []
    for group in groups.values():
        keys_by_level = zip(*group, strict=True)
        merged.append(tuple(keys[0] if len(set(keys)) == 1 else "*" for keys in keys_by_level))
    return merged
