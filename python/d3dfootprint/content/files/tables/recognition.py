"""Tells a table of resources from a game's other data, by parsing it and looking at its columns."""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow.compute as pc

from ...._inputs.api import is_own_output, simplify
from ...arrow_columns import as_text, to_arrow
from .. import kinds
from ..found import UnreadableError
from ..options import ReadOptions
from . import json_reader
from .json_objects import SIZE_KEY_PAIRS
from .json_rows import TooDeepError
from .opening import READ_ERRORS, open_table
from .raw_rows import RawRows, RowMask
from .roles import assign_roles
from .table_file import HEADER_SEARCH_BYTES, TableFile

# The manifest of `pack` describes textures, but is no table of them. Its entries have these keys.
_MANIFEST_KEYS = {"source", "format_name", "footprints"}
_JSON_WIDTH = re.compile(rb"""width["']?\s*:\s*\[?\s*"?\d""")
_JSON_FORMAT = re.compile(rb"""(format|dimension)["']?\s*:""")


def resource_titles(file: TableFile, options: ReadOptions, is_settings: bool = False) -> list[str]:
    """Return the titles of a table of resources, or an empty list for any other file.

    `is_settings` says that the file is named after a texture. If it is a single JSON object, it
    then holds that texture's settings, and is no table.
    """
    suffix = kinds.suffix_of(file.name)
    is_json = suffix in kinds.JSON_SUFFIXES
    text = b""
    try:
        if is_json or suffix in kinds.DELIMITED_SUFFIXES:
            limit_bytes = json_reader.MAX_BYTES if is_json else HEADER_SEARCH_BYTES
            text = _searchable_text(file, limit_bytes)
            # Most files are ruled out here, which is much quicker than parsing them.
            if not (_mentions_fields(text) or options.columns or options.values):
                return []
        return _titles_at_any_depth(file, options, is_settings)
    except READ_ERRORS:
        # A table that is damaged or too large must not pass for other data.
        if is_json and not is_settings and _JSON_WIDTH.search(text) and _JSON_FORMAT.search(text):
            return ["width"]  # the only title that we know it to have
        return []


def _searchable_text(file: TableFile, limit_bytes: int) -> bytes:
    """Read a file's start in lower case. Dropping zero bytes makes words in UTF-16 match too."""
    with open(file.path, "rb", buffering=0) as raw:
        start = raw.read(min(file.file_bytes, limit_bytes))
    return start.replace(b"\0", b"").lower()


def _mentions_fields(text: bytes) -> bool:
    mentions_size = b"width" in text or b"mip" in text
    return mentions_size and (b"format" in text or b"dimension" in text)


def _titles_at_any_depth(file: TableFile, options: ReadOptions, is_settings: bool) -> list[str]:
    """Look for resources wherever they are in a JSON file, whatever the `rows` option says."""
    options = dataclasses.replace(options, is_lenient=True, rows=())
    try:
        return _first_resource_titles(file, options, is_settings)
    except TooDeepError as error:
        options = dataclasses.replace(options, rows=error.suggested_rows)
        return _first_resource_titles(file, options, is_settings)


def _first_resource_titles(file: TableFile, options: ReadOptions, is_settings: bool) -> list[str]:
    """Return the titles of the first part of the file that lists resources, if any does."""
    for part in open_table(file, options):
        titles = [title for title, _ in part.columns]
        if _MANIFEST_KEYS.issubset(titles):
            break
        if part.is_single_object and is_settings:
            break
        with contextlib.suppress(UnreadableError):
            if is_own_output(titles) or _lists_resources(part, options):
                return titles
        if part.has_fixed_columns:
            break
    return []


def _lists_resources(part: RawRows, options: ReadOptions) -> bool:
    """Say whether some row has enough cells to describe a resource."""
    columns_by_key: dict[str, list[Iterable[object]]] = {}
    for column in assign_roles(part.columns, options).columns:
        key = column.field or simplify(column.title)
        columns_by_key.setdefault(key, []).append(column.cells)

    for keys in _keys_that_make_a_resource(part):
        needed_keys = keys - options.values.keys()
        if not needed_keys or not needed_keys <= columns_by_key.keys():
            continue
        if not len(part.numbers):
            # A binary file's rows are still to come. A text file's may all be malformed.
            return part.has_fixed_columns or bool(part.malformed)
        has_keys = [_rows_with_value(key, columns_by_key[key]) for key in needed_keys]
        if np.all(has_keys, axis=0).any():
            return True
    return False


def _keys_that_make_a_resource(part: RawRows) -> Iterator[set[str]]:
    """Yield each set of fields, or of simplified titles, that is enough to mark a resource."""
    yield {"width", "dimension"}
    if part.is_single_object:  # a sprite sheet or a window has a size and a format, but no mips
        yield {"width", "height", "format", "mip_levels"}
    else:
        yield {"width", "height", "format"}
    for pair in SIZE_KEY_PAIRS:
        yield {*pair, "format", "mip_levels"}


def _rows_with_value(key: str, columns: list[Iterable[object]]) -> RowMask:
    """Mark the rows with a cell in any of the columns. A width or mip count must be numeric."""
    pattern = r"^\s*\d" if key in ("width", "mip_levels") else ""
    masks = []
    for cells in columns:
        matches = pc.match_substring_regex(as_text(to_arrow(cells)), pattern)
        masks.append(np.asarray(matches.fill_null(False), np.bool_))
    return np.asarray(np.any(masks, axis=0))
