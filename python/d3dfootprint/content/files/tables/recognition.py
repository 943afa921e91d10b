"""Telling a table of resources from a game's other data, by what the table's own reader finds."""

import contextlib
import dataclasses
import re
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...._inputs.api import any_of, is_own_output, simplify
from ...arrow_columns import as_text, to_arrow
from .. import kinds
from ..found import UnreadableError
from ..options import ReadOptions
from . import json_cells
from .baseline import MANIFEST_KEYS
from .cells import Cells, TableFile
from .csv_headers import HEADER_SEARCH_BYTES
from .json_rows import SIDE_PAIRS, TooDeepError
from .opening import READ_ERRORS, open_table
from .roles import assign_roles

_TITLE_WORDS = [(b"width", b"mip"), (b"format", b"dimension")]
_JSON_KEYS = [rb"""width["']?\s*:\s*\[?\s*"?\d""", rb"""(format|dimension)["']?\s*:"""]


def resource_titles(file: TableFile, options: ReadOptions, is_settings: bool = False) -> list[str]:
    """Return the titles of a table of resources, or nothing for any other file.

    `is_settings` says that the file is named after a texture, so that a lone row describes that.
    """
    suffix, text = kinds.suffix_of(file.name), b""
    is_json, options = suffix in kinds.JSON_SUFFIXES, dataclasses.replace(options, is_lenient=True)
    try:
        if is_json or suffix in kinds.DELIMITED_SUFFIXES:
            text = _start_of(file, json_cells.MAX_BYTES if is_json else HEADER_SEARCH_BYTES)
            # Spare the reader the many files that lack even the words for a table's titles.
            has_words = all(any(word in text for word in each) for each in _TITLE_WORDS)
            if not (has_words or options.columns or options.values):
                return []
        try:
            return _titles(file, dataclasses.replace(options, rows=()), is_settings)
        except TooDeepError as error:
            return _titles(file, dataclasses.replace(options, rows=error.paths), is_settings)
    except READ_ERRORS:  # a table that is damaged or too large must not pass for other data
        is_table = is_json and not is_settings and all(re.search(x, text) for x in _JSON_KEYS)
        return ["width"] * is_table


def _start_of(file: TableFile, limit_bytes: int) -> bytes:
    with open(file.path, "rb", buffering=0) as raw:
        return raw.read(min(file.file_bytes, limit_bytes)).replace(b"\0", b"").lower()  # as UTF-16


def _titles(file: TableFile, options: ReadOptions, is_settings: bool) -> list[str]:
    for cells in open_table(file, options):
        titles = [title for title, _ in cells.columns]
        if set(titles) >= MANIFEST_KEYS or (cells.is_lone and is_settings):
            break
        with contextlib.suppress(UnreadableError):
            if is_own_output(titles) or _lists_resources(cells, options):
                return titles
        if cells.file_row_count is not None:
            break
    return []


def _lists_resources(cells: Cells, options: ReadOptions) -> bool:
    """Some row must have a width that starts with a digit, and enough other fields."""
    columns, _ = assign_roles(cells.columns, options)
    titled = [(role or simplify(title), column) for title, role, column in columns]
    sets = [{"width", "dimension"}, {"width", "height", "format"}]
    if cells.is_lone:  # a sprite sheet or a window has a size and a format too, but no mips
        sets[1].add("mip_levels")
    sets += [{*sides, "format", "mip_levels"} for sides in SIDE_PAIRS]

    def has(name: str) -> Any:
        pattern = r"^\s*\d" if name in ("width", "mip_levels") else ""
        texts = (as_text(to_arrow(column)) for each, column in titled if each == name)
        return any_of(
            np.asarray(pc.match_substring_regex(x, pattern).fill_null(False)) for x in texts
        )

    for needed in (each - options.values.keys() for each in sets):
        if needed and needed <= dict(titled).keys():
            if not len(cells.numbers):  # a header says enough if it is binary, or has bad rows
                return cells.file_row_count is not None or bool(cells.malformed)
            if not any_of(~has(name) for name in needed).all():
                return True
    return False
