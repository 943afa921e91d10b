"""Recognising the files that any version of this package has written, which are safe to replace."""

import json
import os
import re
from collections.abc import Iterable

from ..._inputs.api import is_own_output
from . import kinds
from .options import ReadOptions
from .tables.table_file import HEADER_SEARCH_BYTES, TableFile

_START_BYTES = 512
_PAGE_START = re.compile(
    rb"""<!doctype html>\s*<html lang="en">\s*<head>\s*(<meta [^>]*>\s*)*"""
    rb"""<meta http-equiv="Content-Security-Policy" [^>]*>\s*<title>Memory of """
)
_BETWEEN_TITLES = re.compile(r'[",;\t]')
_MANIFEST_START = re.compile(rb"""\{\s*"version": \d+,\s*"(source|total_bytes)": """)
_MANIFEST_ENTRY_KEYS = {"source", "desc", "format_name", "total_bytes", "footprints"}


def is_written_by_us(path: str, manifest: str) -> bool:
    """Say whether a file is a page, a saved analysis, a manifest, or what `manifest` describes."""
    start = _start_of(path)
    if _PAGE_START.match(start) or _packed_bytes(path) is not None:
        return True
    if _packed_bytes(manifest) == os.path.getsize(path):
        return True
    return is_own_output(_titles_of(path, start))


def _titles_of(path: str, start: bytes) -> Iterable[str]:
    """Return the titles of a table as `analyze` writes it. It may be huge, so little is read."""
    name = os.path.basename(path)
    suffix = kinds.suffix_of(name)
    if not start:
        return []
    if suffix == ".npy" or kinds.is_parquet(name, start):
        from .tables.recognition import resource_titles  # it imports every parser, which is slow

        table = TableFile(name, path, start, os.path.getsize(path))
        return resource_titles(table, ReadOptions.checked())
    if suffix in kinds.DELIMITED_SUFFIXES:
        return _BETWEEN_TITLES.split(_first_row_of(path))
    if suffix in kinds.JSON_SUFFIXES:
        return _keys_of(_first_row_of(path).removesuffix(","))
    return []


def _first_row_of(path: str) -> str:
    """Return a text file's first line, or its second if the first only opens a JSON list."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        line = file.readline(HEADER_SEARCH_BYTES).strip()
        if line == "[":
            return file.readline(HEADER_SEARCH_BYTES).strip()
        return line


def _keys_of(json_text: str) -> Iterable[str]:
    try:
        row = json.loads(json_text)
    except (ValueError, RecursionError):
        return []
    return row.keys() if isinstance(row, dict) else []


def _packed_bytes(manifest: str) -> object:
    """Return the size that a manifest of `pack` gives its output. For any other file, None."""
    if not _MANIFEST_START.match(_start_of(manifest)):
        return None
    try:
        with open(manifest, "rb") as file:
            document = json.load(file)
    except (ValueError, RecursionError):
        return None

    # The manifest of a single file is that file's entry.
    match document.get("textures", [document]):
        case [dict() as entry, *_] if entry.keys() >= _MANIFEST_ENTRY_KEYS:
            return document.get("total_bytes")
        case _:
            return None


def _start_of(path: str) -> bytes:
    """Return a file's first bytes, or none if there is no such file or it cannot be read."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(_START_BYTES)
