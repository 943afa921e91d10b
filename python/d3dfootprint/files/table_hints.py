"""Telling a table of resources from a game's other data, without importing Arrow.

A wrong "yes" costs the user an `--exclude`, but a wrong "no" lets a budget pass on too little. So
whatever the table readers could load must get a "yes", and so does a file that cannot be opened.
"""

import csv
import gzip
import itertools
import json
import re
import zlib
from collections.abc import Iterable
from typing import TextIO

from .csv_headers import find_layout, is_header
from .json_rows import SIDE_PAIRS
from .kinds import DELIMITED_SUFFIXES
from .options import ReadOptions
from .text import codec_of

# More lines than the CSV reader searches for its first header.
_HEAD_LINES = 256
_CHUNK_CHARACTERS, _MAX_TITLE_CHARACTERS, _NPY_HEADER_BYTES = 1 << 22, 200, 1 << 16
_OTHER_SIDES = ("other width", "other height")
_SIDES = {title: _OTHER_SIDES[at] for pair in SIDE_PAIRS for at, title in enumerate(pair)}
_TEXTURE_FIELDS = {"width", "height", "format"}


def looks_like_resources(path: str, options: ReadOptions) -> bool:
    """Say whether a text or .npy file has the column titles of a table of resources."""
    try:
        if path.lower().endswith(".npy"):
            with open(path, "rb") as array:
                header = array.read(_NPY_HEADER_BYTES).partition(b"\n")[0]
            return _are_enough(header.decode(errors="replace").split("'"), options)
        with _opened(path, options) as file:
            if path.lower().removesuffix(".gz").endswith(DELIMITED_SUFFIXES):
                return _has_header(file, options)
            # Sprite sheets and level files have a width, a height and a format too, but no mips.
            return _are_enough(_json_strings(file), options, _TEXTURE_FIELDS | {"mip_levels"})
    except (OSError, EOFError, ValueError, csv.Error, zlib.error):
        return True


def small_json(path: str, options: ReadOptions, limit_characters: int) -> object:
    """Parse a JSON file. Return None if it is longer than the limit, or cannot be parsed."""
    try:
        with _opened(path, options) as file:
            return json.loads(file.read(limit_characters))
    except (OSError, ValueError, RecursionError):
        return None


def _opened(path: str, options: ReadOptions) -> TextIO:
    """Unlike the readers, forgive bytes that do not decode: ASCII titles still show."""
    if path.lower().endswith(".gz"):
        return gzip.open(path, "rt", encoding="utf-8", errors="replace", newline="")
    return open(path, encoding=codec_of(path, options.encoding), errors="replace", newline="")


def _are_enough(
    titles: Iterable[str], options: ReadOptions, texture_fields: set[str] = _TEXTURE_FIELDS
) -> bool:
    # In JSON and .npy, a column that the user calls `size.x` is the key `x` inside `size`.
    nested = {title.rpartition(".")[2].lower(): field for field, title in options.columns.items()}
    found = {
        options.role_of(title) or nested.get(title.lower()) or _SIDES.get(title.strip().lower())
        for title in titles
    }
    found -= {None, "name"}
    fields = found | options.values.keys()
    if fields >= {*_OTHER_SIDES, "mip_levels"}:  # a sprite list has `w` and `h`, but no mips
        fields |= {"width", "height"}
    return bool(found) and (texture_fields <= fields or {"width", "dimension"} <= fields)


def _has_header(file: TextIO, options: ReadOptions) -> bool:
    lines = list(itertools.islice(file, _HEAD_LINES))
    cells = set(re.split(r'[,;|\t"\r\n]', "".join(lines)))
    if not any(map(options.role_of, cells)):  # most files end here, at a fraction of the cost
        return False
    layout = find_layout(lines, options.role_of)
    if not (is_header(layout.header, options.role_of) or _are_enough(layout.header, options)):
        return False
    # The first section may lack fields that a later one has. A header needs a number below it.
    rows = csv.reader(
        itertools.chain(lines, file), delimiter=layout.delimiter, skipinitialspace=True
    )
    return any(_are_enough(row, options) for row in rows) and any(
        re.search(r"\d", "".join(row)) for row in rows
    )


def _json_strings(file: TextIO) -> Iterable[str]:
    """Yield what lies between quotes anywhere in the file, since titles may come last."""
    rest = ""
    while chunk := file.read(_CHUNK_CHARACTERS):
        *pieces, rest = (rest[-_MAX_TITLE_CHARACTERS:] + chunk).split('"')
        for piece in set(pieces):
            if len(piece) < _MAX_TITLE_CHARACTERS and not piece.isdigit():
                yield re.sub(r"\\u([0-9a-fA-F]{4})", _unescaped, piece) if "\\" in piece else piece


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))
