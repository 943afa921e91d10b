"""Refuses a `diff` whose two sides were counted in different ways.

Such a difference would look like a saving, and could hide real growth. `counting_record` describes
what a saved analysis records.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ..._inputs.api import field_of, parse_integer, simplify
from ...dtypes import RESOURCE_DESC1
from ...enums import Dimension, Format
from ..files.counting_rules import COUNTING_RULES
from ..files.found import Rows
from ..files.globs import folded
from ..files.textures import retarget
from ..messages import InputError
from ..words import printable, quoted
from . import counting_record as record
from .assumptions import Assumption, assumed_values
from .columns import Mask
from .sources import Source

_MOST_ENTRIES_SHOWN = 5


class _Default(NamedTuple):
    """What a descriptor has if a table does not give some field."""

    field: str
    value: int


#: The optional fields that can change a size. A row that lacks a required one is not counted.
_DEFAULTS = {
    "dimension": _Default("dimension", Dimension.TEXTURE2D),
    "alignment": _Default("alignment", 0),
    "flags": _Default("flags", 0),
    "layout": _Default("layout", 0),
    "sample_count": _Default("sample_count", 1),
    "msaa": _Default("sample_count", 1),
    "depth_or_array_size": _Default("depth_or_array_size", 1),
    "depth": _Default("depth_or_array_size", 1),
    "array_size": _Default("depth_or_array_size", 1),
    "faces": _Default("depth_or_array_size", 1),
    "is_cube": _Default("depth_or_array_size", 1),
}


class _SavedTableRows(NamedTuple):
    """What we keep of some saved rows that first came from a table, and have the same record."""

    #: Their entries, as `_comparable` gives them.
    entries: frozenset[str]
    #: The defaults that some of them have, and so may have taken.
    defaults: frozenset[_Default]
    #: The simplified titles of the table's columns that were not read as fields.
    other_titles: frozenset[str]


class CountingCheck:
    """Checks one side of a diff. Call `add_part` with each part, and then `compare_with`."""

    def __init__(self, source: Source, assumptions: Sequence[Assumption]) -> None:
        self._name = printable(", ".join(source.paths)) if source.paths else "the baseline"
        self._folders = source.folders
        self._assumptions = assumptions
        #: The options that this side was read with. There are none for a dataframe.
        self._size_options = source.reader.origin.size_options
        self._given_options = source.options.size_options

        #: The reading options in the record of any row.
        self._recorded_options: set[str] = set()
        self._saved_table_rows: set[_SavedTableRows] = set()
        self._has_unrecorded_table_rows = False
        #: The formats of the saved Basis Universal textures.
        self._transcoded_formats: set[int] = set()

    def add_part(self, part: Rows) -> None:
        """Raise ValueError if rows were saved under other rules, or with other assumptions."""
        self._refuse_other_rules(part)
        entries = record.recorded_entries(part)
        options = {entry for entry in entries if _option_of(entry) in record.KEYWORD_OF_OPTION}
        self._recorded_options |= options
        self._refuse_lacking_assumptions(entries - options)
        if self._assumptions and entries:
            self._refuse_raised_max_size(part)

        is_table_row = record.is_table_row(part)
        has_record = record.has_record(part)
        if np.any(is_table_row & ~has_record):
            self._has_unrecorded_table_rows = True
        if np.any(is_table_row & has_record):
            self._note_saved_table_rows(part, is_table_row & has_record)

        is_transcoded = part.has_pixels("transcoded")
        if is_transcoded.any():
            formats = part.descs["format"][is_transcoded & record.is_saved(part)]
            self._transcoded_formats.update(np.unique(formats).tolist())

    def compare_with(self, other: CountingCheck) -> None:
        """Raise ValueError if this side was saved with other reading options than `other` has."""
        others_options = set(map(_comparable, other._options_available()))
        lacking = [
            entry for entry in self._recorded_options if _comparable(entry) not in others_options
        ]
        if lacking:
            raise self._options_error(
                "was read with options that the other side lacks",
                "write it again with the options of this run, or give the same here",
                lacking,
            )

        missed = [entry for entry in other._options_applied() if self._might_change_rows(entry)]
        if missed:
            raise self._options_error(
                "was read without options that the other side has",
                "write it again with them",
                missed,
            )

        targets = [options.transcode_target for options in other._size_options]
        if targets and not any(map(self._is_transcoded_to, targets)):
            raise InputError(
                f"{self._name} has textures that were transcoded to another format, so it could "
                "hide growth; write it again with the same target, or give its path",
                ("transcode_target",),
            )

    def _refuse_other_rules(self, part: Rows) -> None:
        rules = record.rules_of(part)
        other_rules = rules[rules != COUNTING_RULES]
        if len(other_rules) == 0:
            return
        cause = "has other counting rules than this version of d3dfootprint"
        if other_rules[0] == record.UNRECORDED_RULES:
            cause = "has source images, which were counted by an earlier version's rules"
        raise ValueError(
            f"{self._name} {cause}, so it could hide growth; write it again with analyze, "
            "from the content that it describes"
        )

    def _refuse_lacking_assumptions(self, recorded: Collection[str]) -> None:
        given: set[str] = set()
        for assumption in self._assumptions:
            given.update(map(folded, record.assumption_entries(assumption)))
        lacking = [quoted(printable(entry)) for entry in recorded if folded(entry) not in given]
        if lacking:
            raise InputError(
                f"{self._name} was written with assumptions that this run lacks, so it could hide "
                f"growth; write it again without them, or assume the same here: {_listed(lacking)}",
                ("assume",),
            )

    def _refuse_raised_max_size(self, part: Rows) -> None:
        """A later assumption may override a recorded one, but cannot bring back dropped texels."""
        cells = record.distinct_cells(part, record.ASSUMPTIONS_COLUMN)
        saved_max_sizes = np.array([_last_max_size(cell) for cell in cells.texts])[cells.indices]
        if not saved_max_sizes.any():
            return
        max_sizes = assumed_values(self._assumptions, part, self._folders).max_sizes
        if np.any((saved_max_sizes > 0) & (max_sizes > saved_max_sizes)):
            raise InputError(
                f"{self._name} was written with assumptions of a lower max_size than this run ends "
                "up with; write it again without them",
                ("assume",),
            )

    def _note_saved_table_rows(self, part: Rows, is_wanted: Mask) -> None:
        other_titles = frozenset(map(simplify, part.inputs))
        cells = record.distinct_cells(part, record.ASSUMPTIONS_COLUMN)
        indices_with_default = {
            default: _indices_among(cells, is_wanted & (part.descs[default.field] == default.value))
            for default in set(_DEFAULTS.values())
        }
        for index in _indices_among(cells, is_wanted):
            entries = frozenset(map(_comparable, record.parse_cell(cells.texts[index])))
            defaults = frozenset(
                default for default, indices in indices_with_default.items() if index in indices
            )
            self._saved_table_rows.add(_SavedTableRows(entries, defaults, other_titles))

    def _options_available(self) -> set[str]:
        """Return the reading options that were recorded or given, even if no row needed them."""
        size_options = self._size_options if self._size_options else [self._given_options]
        return self._recorded_options.union(
            record.table_entries(size_options),
            record.image_entries(size_options),
            record.transcode_entries(size_options),
        )

    def _options_applied(self) -> set[str]:
        """Return the options that some of this side's table rows were read with."""
        if self._has_unrecorded_table_rows:
            return self._recorded_options.union(record.table_entries(self._size_options))
        return self._recorded_options

    def _might_change_rows(self, entry: str) -> bool:
        """Say whether some saved rows were read without an option that might have changed them."""
        return any(
            _comparable(entry) not in rows.entries and _might_change(entry, rows)
            for rows in self._saved_table_rows
        )

    def _is_transcoded_to(self, target: Format) -> bool:
        """Say whether the saved Basis Universal textures have the formats that a target gives."""
        formats = list(self._transcoded_formats)
        descs = np.zeros(len(formats), RESOURCE_DESC1)
        descs["format"] = formats
        retarget(descs, np.ones(len(formats), np.bool_), target)
        return bool(np.all(descs["format"] == formats))

    def _options_error(self, cause: str, remedy: str, entries: Collection[str]) -> InputError:
        shown = []
        keywords = set()
        for entry in entries:
            option, _, argument = entry.partition(" ")
            shown.append(f"{option} {quoted(printable(argument))}")
            keywords.add(record.KEYWORD_OF_OPTION[option])
        message = f"{self._name} {cause}, so it could hide growth; {remedy}: {_listed(shown)}"
        return InputError(message, tuple(sorted(keywords)))


def _might_change(entry: str, rows: _SavedTableRows) -> bool:
    """Say whether a reading option might have given other descriptors to some saved rows."""
    option, _, argument = entry.partition(" ")
    field, _, value = argument.partition("=")
    if option == "--set":
        return _DEFAULTS.get(field) in rows.defaults
    if option == "--column":
        # If the title is that of a field, we cannot tell whether the table had such a column.
        return simplify(value) in rows.other_titles or field_of(value) is not None
    return option == "--rows"


def _option_of(entry: str) -> str:
    """Return an entry's first word, which for a reading option is like "--set"."""
    return entry.partition(" ")[0]


def _comparable(entry: str) -> str:
    """Drop the case and the punctuation of a column's title, which make no difference."""
    if _option_of(entry) != "--column":
        return entry
    option_and_field, _, title = entry.partition("=")
    return f"{option_and_field}={simplify(title)}"


def _last_max_size(cell: str) -> int:
    """Return the last max_size that a cell records, or 0 if it has none."""
    for entry in reversed(record.parse_cell(cell)):
        _, separator, size = entry.rpartition(":max_size=")
        max_size = parse_integer(size)
        if separator and max_size is not None:
            return max_size
    return 0


def _indices_among(cells: record.DistinctCells, is_wanted: Mask) -> set[int]:
    """Return the indices of the texts that the wanted rows have."""
    return set(np.flatnonzero(np.bincount(cells.indices[is_wanted])).tolist())


def _listed(texts: Collection[str]) -> str:
    shown = ", ".join(sorted(texts)[:_MOST_ENTRIES_SHOWN])
    if len(texts) > _MOST_ENTRIES_SHOWN:
        shown += f" and {len(texts) - _MOST_ENTRIES_SHOWN} more"
    return shown
