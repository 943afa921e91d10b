"""Reads JSON and JSON Lines."""

import collections
import dataclasses
import itertools
import json
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from ...._inputs.api import NamedColumns, columns_of_rows, may_mark_cubes
from ..found import UnreadableError
from ..kinds import suffix_of
from ..options import ReadOptions
from .json_lines import JsonLinesParser
from .json_rows import JsonRowFinder
from .json_survey import TOO_NESTED
from .json_values import JsonFault, JsonObject, dict_without_repeats
from .raw_rows import MalformedRow, RawRows
from .table_file import TableFile
from .text import open_text

MAX_BYTES = 512 << 20
MAX_COLUMNS = 1000
# Above this many cells, a key that few rows have does not get a column of its own.
_MAX_DENSE_CELLS = 1 << 21
# A key is rare if fewer than one row in this many has it.
_ROWS_PER_RARE_KEY = 16


@dataclasses.dataclass
class _SeparatedRows:
    """A file's rows, with the objects apart from everything else."""

    objects: list[JsonObject]
    object_numbers: list[int]
    malformed: list[MalformedRow]


def read_json(file: TableFile, options: ReadOptions) -> Iterator[RawRows]:
    """Yield the whole file as one part."""
    with open_text(file, options, MAX_BYTES) as opened:
        opened.reconfigure(newline=None)  # every kind of line end becomes "\n"
        text = opened.read()

    finder = JsonRowFinder(options)
    try:
        part = _parse(text, suffix_of(file.name), finder, options)
    except RecursionError:
        raise UnreadableError(TOO_NESTED) from None

    if finder.unused_paths:
        message = f"there is no list or object at rows={min(finder.unused_paths)!r}"
        raise UnreadableError(message, options=("rows",))
    if not part.row_count:
        raise UnreadableError("the file has no rows; it is empty")
    yield part


def _parse(text: str, suffix: str, finder: JsonRowFinder, options: ReadOptions) -> RawRows:
    """Parse one JSON value, or one on each line. Tools write both kinds under both extensions."""
    if options.is_lenient:
        decoder = json.JSONDecoder()
    else:
        decoder = json.JSONDecoder(object_pairs_hook=dict_without_repeats)

    try:
        document = decoder.decode(text)
    except ValueError as error:
        has_more_values = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        if suffix == ".json" and not has_more_values:
            raise UnreadableError(f"the file is not JSON: {error}") from None
        return _parse_lines(text, decoder, finder, options)

    rows = _separate_rows(enumerate(finder.find_rows(document), 1))
    is_single_object = suffix == ".json" and len(rows.objects) == 1 and not finder.has_found_table
    return dataclasses.replace(_to_part(rows, options), is_single_object=is_single_object)


def _parse_lines(
    text: str, decoder: json.JSONDecoder, finder: JsonRowFinder, options: ReadOptions
) -> RawRows:
    """Parse JSON Lines. Every row in a line takes the number of that line."""
    parser = JsonLinesParser(decoder, finder)
    python_rows = _separate_rows(parser.rows_left_to_python(text))
    return parser.add_arrow_rows(_to_part(python_rows, options, kept_keys=parser.arrow_titles))


def _separate_rows(numbered_rows: Iterable[tuple[int, object]]) -> _SeparatedRows:
    """Make a malformed row of everything that is not an object."""
    rows = _SeparatedRows([], [], [])
    for number, row in numbered_rows:
        if isinstance(row, dict):
            rows.objects.append(row)
            rows.object_numbers.append(number)
        elif isinstance(row, JsonFault):
            cells = {"name": row.name}
            rows.malformed.append(MalformedRow(number, row.reason, cells, options=row.options))
        else:
            rows.malformed.append(MalformedRow(number, "it is not a JSON object"))
    return rows


def _to_part(
    rows: _SeparatedRows, options: ReadOptions, kept_keys: Collection[str] = ()
) -> RawRows:
    columns = _to_columns(rows.objects, options, kept_keys)
    return RawRows(columns, np.array(rows.object_numbers, np.int64), rows.malformed)


def _to_columns(
    objects: list[JsonObject], options: ReadOptions, kept_keys: Collection[str]
) -> NamedColumns:
    """Make a column of each key. If there would be too many, rare keys share `other_keys`.

    The `kept_keys` get their own columns, however rare they are.
    """
    key_counts = collections.Counter(itertools.chain.from_iterable(objects))
    shared_keys = {
        key
        for key in _rare_keys(key_counts, len(objects))
        if key not in kept_keys and not _affects_resource(key, options)
    }
    columns = columns_of_rows(objects, [key for key in key_counts if key not in shared_keys])
    if shared_keys:
        texts = (_members_as_json(row, shared_keys) for row in objects)
        columns.append(("other_keys", np.fromiter(texts, object, len(objects))))
    return columns


def _rare_keys(key_counts: collections.Counter[str], row_count: int) -> set[str]:
    """Return the keys that few rows have, or none if there is room for a column of every key."""
    if len(key_counts) <= MAX_COLUMNS and len(key_counts) * row_count <= _MAX_DENSE_CELLS:
        return set()
    common_keys = {
        key
        for key, count in key_counts.most_common(MAX_COLUMNS)
        if count * _ROWS_PER_RARE_KEY >= row_count
    }
    return key_counts.keys() - common_keys


def _affects_resource(key: str, options: ReadOptions) -> bool:
    """Say whether a key may give a resource's name or part of its descriptor."""
    if key.lower() == "name" or options.role_of(key):
        return True
    return options.is_struct(key) or may_mark_cubes(key)


def _members_as_json(row: JsonObject, keys: set[str]) -> str | None:
    members = {key: value for key, value in row.items() if key in keys}
    if not members:
        return None
    return json.dumps(members, ensure_ascii=False)
