"""Telling a table of resources from a game's other data, by what the table's own reader finds."""

import contextlib
import dataclasses

import numpy as np

from ..._columns.binding import any_of
from ..._columns.cells import read_cells
from ..._columns.descs import FIELDS
from ..._columns.own_output import is_own_output
from ..._columns.tables import simplify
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


def resource_titles(file: TableFile, options: ReadOptions, is_settings: bool = False) -> list[str]:
    """Return the titles of a table of resources, or nothing for any other file.

    `is_settings` says that the file is named after a texture, so that a lone row describes that.
    """
    with contextlib.suppress(*READ_ERRORS):
        if kinds.suffix_of(file.name) in kinds.JSON_SUFFIXES | kinds.DELIMITED_SUFFIXES:
            if not _mentions_fields(file, options):
                return []
            if (
                kinds.suffix_of(file.name) in kinds.JSON_SUFFIXES
                and file.file_bytes > json_cells.MAX_BYTES
            ):
                return ["width"]  # too large to tell
        options = dataclasses.replace(options, is_lenient=True, rows=())
        try:
            return _titles(file, options, is_settings)
        except TooDeepError as error:
            return _titles(file, dataclasses.replace(options, rows=error.paths), is_settings)
    return []


def _mentions_fields(file: TableFile, options: ReadOptions) -> bool:
    """Spare the reader the many files that lack even the words for a table's titles."""
    if options.columns or options.values:
        return True
    is_json = kinds.suffix_of(file.name) in kinds.JSON_SUFFIXES
    with open(file.path, "rb", buffering=0) as raw:
        limit = json_cells.MAX_BYTES if is_json else HEADER_SEARCH_BYTES
        text = raw.read(min(file.file_bytes, limit)).replace(b"\0", b"").lower()  # UTF-16 has zeros
    return (b"width" in text or b"mip" in text) and (b"format" in text or b"dimension" in text)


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
    """Some row must have a number for its width, and enough other fields to be a resource."""
    columns, _ = assign_roles(cells.columns, options)
    titled = [(role or simplify(title), column) for title, role, column in columns]
    sets = [{"width", "dimension"}, {"width", "height", "format"}]
    if cells.is_lone:  # a sprite sheet or a window has a size and a format too, but no mips
        sets[1].add("mip_levels")
    sets += [{*sides, "format", "mip_levels"} for sides in SIDE_PAIRS]

    def has(name: str) -> np.typing.NDArray[np.bool_]:
        found = (read_cells(FIELDS["width"], column) for each, column in titled if each == name)
        return any_of(
            x.numbers >= 0 if name in ("width", "mip_levels") else ~x.blanks for x in found
        )

    for needed in (each - options.values.keys() for each in sets):
        if needed and needed <= dict(titled).keys():
            if not len(cells.numbers):  # a header says enough if it is binary, or has bad rows
                return cells.file_row_count is not None or bool(cells.malformed)
            if not any_of(~has(name) for name in needed).all():
                return True
    return False
