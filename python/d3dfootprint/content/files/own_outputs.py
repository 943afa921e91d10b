"""Recognising the files that any version of this package has written, which are safe to replace."""

import json
import os
import re

from ..._inputs.api import is_own_output
from . import kinds
from .options import ReadOptions
from .tables.table_file import TableFile

_START_BYTES = 512
_PAGE_START = re.compile(
    rb"""<!doctype html>\s*<html lang="en">\s*<head>\s*(<meta [^>]*>\s*)*"""
    rb"""<meta http-equiv="Content-Security-Policy" [^>]*>\s*<title>Memory of """
)
_MANIFEST_START = re.compile(rb"""\{\s*"version": \d+,\s*"(source|total_bytes)": """)
_MANIFEST_ENTRY_KEYS = {"source", "desc", "format_name", "total_bytes", "footprints"}


def is_written_by_us(path: str, manifest: str) -> bool:
    """Say whether a file is a page, a saved analysis, a manifest, or what `manifest` describes."""
    start = _start_of(path)
    if _PAGE_START.match(start) or _packed_bytes(path) is not None:
        return True
    file_bytes = os.path.getsize(path)
    if _packed_bytes(manifest) == file_bytes:
        return True

    name = os.path.basename(path)
    if kinds.suffix_of(name) not in kinds.TABLE_SUFFIXES and not kinds.is_parquet(name, start):
        return False

    from .tables.recognition import resource_titles  # it imports every parser, which is slow

    table = TableFile(name, path, start, file_bytes)
    return is_own_output(resource_titles(table, ReadOptions.checked()))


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
