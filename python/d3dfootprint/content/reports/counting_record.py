"""The two columns in which a saved analysis records how each resource was counted.

`export` writes them, and `counting_check` reads them for `diff`.

The record is in every row so that it survives whatever is done to a table: loading it into a
catalog or a dataframe, selecting rows, joining it to another, or analyzing it again.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..._inputs.api import enum_of, is_own_output, parse_integer, simplify
from ...arrow import name_column
from ...enums import Format
from ..arrow_columns import AnyArray, as_text, text_array
from ..files.counting_rules import COUNTING_RULES, RULES_COLUMN
from ..files.found import Rows
from ..files.options import SizeOptions
from ..files.textures import ASSUMED
from .assumptions import Assumption
from .columns import Integers, Mask
from .name_globs import matches_glob

#: The rules of source images that were saved before there was a record, in version 0.3.0 or older.
UNRECORDED_RULES = 0

#: A cell is blank, or is a JSON list of entries. An entry is an assumption, such as
#: `*.png:format=BC7_UNORM`, or a reading option, such as `--set mip_levels=0`.
ASSUMPTIONS_COLUMN = "counting_assumptions"

#: The keyword of each reading option that an entry may start with.
KEYWORD_OF_OPTION = {
    "--set": "values",
    "--column": "columns",
    "--rows": "rows",
    "--transcode-target": "transcode_target",
    "--exclude": "exclude",
}

# Without its texture, a source image is counted. Without its model, it may have other mips.
_SUFFIXES_THAT_AFFECT_IMAGES = (".dds", ".ktx2", ".gltf", ".glb", ".vrm")
_PICTURE_COLUMNS = ("container", "pixels", "file_bytes")


class DistinctCells(NamedTuple):
    """A column that has few different cells."""

    texts: list[str]
    #: For each row, an index into `texts`.
    indices: Integers


def record_columns(
    part: Rows,
    size_options: Sequence[SizeOptions],
    assumptions: Sequence[Assumption],
    folders: Sequence[str],
) -> dict[str, AnyArray]:
    """Return the record of some rows. Those of a saved analysis keep the record that they had."""
    cells = distinct_cells(part, ASSUMPTIONS_COLUMN)
    of_tables = table_entries(size_options)
    if of_tables:
        is_read_with_options = is_table_row(part) & ~has_record(part)
        cells = _with_entries(cells, of_tables, is_read_with_options)
    of_transcoding = transcode_entries(size_options)
    if of_transcoding:
        cells = _with_entries(cells, of_transcoding, part.has_pixels("transcoded"))
    of_images = image_entries(size_options)
    if of_images:
        cells = _with_entries(cells, of_images, part.has_pixels(ASSUMED) & ~has_record(part))
    for assumption in assumptions:
        matches = matches_glob(assumption.glob, folders, part.names, part.other_names)
        cells = _with_entries(cells, assumption_entries(assumption), matches)
    # As a dictionary, each distinct cell is escaped only once when it is written.
    texts = text_array(cells.texts).dictionary_encode()
    return {
        RULES_COLUMN: pa.array(rules_of(part), pa.int64()),
        ASSUMPTIONS_COLUMN: texts.take(cells.indices),
    }


def assumption_entries(assumption: Assumption) -> list[str]:
    """Write an assumption a field at a time."""
    return [f"{assumption.glob}:{_assignment(*item)}" for item in assumption.values.items()]


def table_entries(size_options: Iterable[SizeOptions]) -> list[str]:
    """Write the options that decide which descriptors a table gives."""
    entries = []
    for options in size_options:
        entries += [f"--set {_assignment(field, value)}" for field, value in options.values]
        entries += [f"--column {field}={title}" for field, title in options.columns]
        entries += [f"--rows {path}" for path in options.rows]
    return list(dict.fromkeys(entries))


def image_entries(size_options: Iterable[SizeOptions]) -> list[str]:
    """Write the excluded globs that may change how the remaining source images are counted."""
    entries = []
    for options in size_options:
        for glob in options.exclude:
            if glob.lower().endswith(_SUFFIXES_THAT_AFFECT_IMAGES):
                entries.append(f"--exclude {glob}")
    return list(dict.fromkeys(entries))


def transcode_entries(size_options: Iterable[SizeOptions]) -> list[str]:
    """Write the one target that loading cannot undo, as its textures then pass for HDR ones."""
    if any(options.transcode_target == Format.BC6H_UF16 for options in size_options):
        return ["--transcode-target BC6H_UF16"]
    return []


def _assignment(field: str, value: int) -> str:
    """Write a field and its value in one spelling, so that equal ones compare equal."""
    enum = None if field == "max_size" else enum_of(field)
    if enum is None:
        return f"{field}={value}"
    return f"{field}={name_column(enum, np.array([value]))[0].as_py()}"


def recorded_values(part: Rows, values: Iterable[tuple[str, int]]) -> set[str]:
    """Return the fields of those `values` that the rows were saved with."""
    entries = recorded_entries(part)
    return {field for field, value in values if f"--set {_assignment(field, value)}" in entries}


def recorded_entries(part: Rows) -> set[str]:
    """Return every entry that some row has."""
    entries: set[str] = set()
    for cell in distinct_cells(part, ASSUMPTIONS_COLUMN).texts:
        entries.update(parse_cell(cell))
    return entries


def rules_of(part: Rows) -> Integers:
    """Return the version of the rules that each row was counted by."""
    rules = np.full(len(part.descs), COUNTING_RULES, np.int64)
    if "pixels" in part.columns and is_own_output(part.columns):
        # Only the counting of source images changed before there was a record.
        rules[is_saved(part) & part.has_pixels(ASSUMED)] = UNRECORDED_RULES

    if _column_like(part, RULES_COLUMN) is not None:
        recorded = distinct_cells(part, RULES_COLUMN)
        for_each_text = np.array([_parse_rules(text) for text in recorded.texts], np.int64)
        rules = np.where(_is_filled(recorded), for_each_text[recorded.indices], rules)
    return rules


def _parse_rules(text: str) -> int:
    """Return a cell's version, or -1 if it is damaged."""
    version = parse_integer(text)
    if version is None or not 0 <= version < 2**31:
        return -1
    return version


def has_record(part: Rows) -> Mask:
    """Say which rows were saved with a record."""
    return _is_filled(distinct_cells(part, RULES_COLUMN))


def is_saved(part: Rows) -> Mask:
    """Say which rows `analyze` wrote. A catalog may also have rows straight from files."""
    has_results = np.zeros(len(part.descs), np.bool_)
    for title in part.columns.keys() - part.inputs.keys():
        has_results |= np.asarray(part.columns[title].is_valid(), np.bool_)
    return has_results


def is_table_row(part: Rows) -> Mask:
    """Say which rows first came from a table, and not from a texture or an image."""
    if not all(title in part.columns for title in _PICTURE_COLUMNS):
        return np.ones(len(part.descs), np.bool_)
    return ~_is_filled(distinct_cells(part, "pixels"))


def _is_filled(cells: DistinctCells) -> Mask:
    for_each_text = np.array([text != "" for text in cells.texts], np.bool_)
    return for_each_text[cells.indices]


def _with_entries(cells: DistinctCells, added: list[str], is_changed: Mask) -> DistinctCells:
    """Add entries to the cells of some rows."""
    texts = list(cells.texts)
    new_indices = np.arange(len(texts))
    changed_row_counts = np.bincount(cells.indices[is_changed])
    for index in np.flatnonzero(changed_row_counts).tolist():
        earlier = [entry for entry in parse_cell(cells.texts[index]) if entry not in added]
        new_indices[index] = len(texts)
        texts.append(json.dumps(earlier + added))
    return DistinctCells(texts, np.where(is_changed, new_indices[cells.indices], cells.indices))


def parse_cell(cell: str) -> list[str]:
    """Return a cell's entries. A damaged cell counts as one, which no run will have."""
    if not cell:
        return []
    try:
        parsed = json.loads(cell)
    except (ValueError, RecursionError):
        return [cell]
    if not isinstance(parsed, list):
        return [cell]
    return [str(item) for item in parsed]


def distinct_cells(part: Rows, title: str) -> DistinctCells:
    """Return a column as text. If there is no such column, every cell is blank."""
    column = _column_like(part, title)
    if column is None:
        return DistinctCells([""], np.zeros(len(part.descs), np.int64))
    encoded = as_text(column).fill_null("").dictionary_encode()
    texts = [str(text).strip() for text in encoded.dictionary.to_pylist()]
    return DistinctCells(texts, np.asarray(encoded.indices, np.int64))


def _column_like(part: Rows, title: str) -> AnyArray | None:
    """Find a column. A spreadsheet's user may have respelled its title, as "Counting Rules"."""
    by_simple_title = {simplify(each): cells for each, cells in part.columns.items()}
    return by_simple_title.get(simplify(title))
