"""Deciding what to do with each table that lies in a folder.

A folder's Parquet files are read, as one table. Any other table of resources is a problem until
the user gives its path or excludes it: it may list more resources, or the same textures again.
A file that only describes the folder's own textures is skipped, since those are counted already.
"""

import dataclasses
import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .._columns.tables import flattened
from .folders import Folder, NamedFile
from .globs import Globs
from .kinds import JSON_SUFFIXES, is_parquet, printable_name
from .options import ReadOptions
from .recorded import recorded_problems
from .rows import TableFile
from .table_hints import looks_like_resources, small_json

# What Spark, Dask and Delta Lake keep beside a table.
_TOOL_NAMES = {"_temporary", "_delta_log", "_change_data", "_spark_metadata"}
_TOOL_NAMES |= {"_metadata", "_common_metadata"}
_MAX_JSON_CHARACTERS = 256 << 20
_WHAT_TO_DO = "to count it, give its path too; otherwise exclude it or move it out of the folder"


def parquet_parts(folder: Folder, given: Iterable[Path], options: ReadOptions) -> list[NamedFile]:
    """Return the Parquet files to read, and record a note or a problem for the other tables.

    `given` are all the paths that the user gave. A table among them is always counted.
    """
    if not folder.tables:
        return []
    given_files = {os.path.realpath(path) for path in given if not path.is_dir()}
    pictures, parts = _Pictures(folder, options), []
    for name, path in sorted(folder.tables, key=lambda file: _in_number_order(file[0])):
        inner = name.removeprefix(folder.prefix)
        steps = [step for step in inner.split("/") if "=" not in step]
        if any(step.startswith(".") or step in _TOOL_NAMES for step in steps):
            continue
        is_given = bool(given_files) and os.path.realpath(path) in given_files
        is_part = is_parquet(path)
        is_table_folder = is_part and not folder.pictures
        if is_table_folder and not is_given and any(step.startswith("_") for step in steps):
            cause = "Spark would skip this part, as a name in its path starts with _"
            folder.add_problem(name, f"{cause}; {_WHAT_TO_DO}")
        elif is_table_folder or (is_part and is_given):
            parts.append((name, path))
        elif is_given:
            folder.is_shared = True
        elif is_part or (
            looks_like_resources(path, options) and not pictures.are_described_by(inner, path)
        ):
            own_count, other_count, has_table_rows = pictures.listed_by_analyze(inner, path)
            if own_count and own_count >= other_count and not has_table_rows:
                note = "is not counted: it is a saved analysis of this folder's textures"
                folder.tally.notes.append(f"{printable_name(name)} {note}")
            elif own_count:
                cause = "this saved analysis lists both this folder's textures and other resources"
                folder.add_problem(name, f"{cause}; {_WHAT_TO_DO}")
            elif is_part:
                parts.append((name, path))
            else:
                packed = ", which must be unpacked" if path.lower().endswith(".gz") else ""
                folder.add_problem(
                    name, f"this looks like a table of resources{packed}; {_WHAT_TO_DO}"
                )
    return parts


class _Pictures:
    """A folder's textures and images, to compare with what a table in that folder lists."""

    def __init__(self, folder: Folder, options: ReadOptions) -> None:
        self._folder, self._options = folder, options
        self._own_name = f"{os.path.basename(os.path.abspath(folder.path))}/"

    @functools.cached_property
    def _names(self) -> set[str]:
        return {name.removeprefix(self._folder.prefix) for name, _ in self._folder.pictures}

    @functools.cached_property
    def _stems(self) -> set[str]:
        return self._names | {name.rpartition(".")[0] for name in self._names}

    def are_described_by(self, name: str, path: str) -> bool:
        """Say whether a file is one texture's import settings, or a manifest of these textures."""
        if not path.lower().endswith(JSON_SUFFIXES):
            return False
        document: Any = small_json(path, self._options, _MAX_JSON_CHARACTERS)
        if not isinstance(document, dict):
            return False
        entries = document.get("textures", [document])
        if isinstance(entries, list) and all(map(_is_manifest_entry, entries)):
            file_names = {each.rpartition("/")[2] for each in self._names}
            found = [str(entry["source"]).rpartition("/")[2] in file_names for entry in entries]
            return 2 * sum(found) >= len(found) > 0
        if name.rpartition(".")[0] not in self._stems:
            return False
        # The settings of one texture have one width, and no list of more resources.
        values = flattened(document)
        widths = [key for key in values if self._options.role_of(key.rpartition(".")[2]) == "width"]
        lists = (each for each in values.values() if isinstance(each, list))
        has_rows = any(isinstance(item, dict | list) for each in lists for item in each)
        return len(widths) == 1 and not isinstance(values[widths[0]], list) and not has_rows

    def listed_by_analyze(self, name: str, path: str) -> tuple[int, int, bool]:
        """Count the files in an output of `analyze` that are in this folder, and the others.

        Also say whether it has rows that never were files. Any other table gives (0, 0, True).
        """
        from .tables import read_table

        names, has_table_rows = list[str](), False
        options = dataclasses.replace(self._options, exclude=Globs([]))
        for part in read_table([TableFile(name, Path(path))], "", options):
            has_table_rows |= bool(part.tally.problems)
            if not len(part.descs):
                continue
            if not part.stored_results or "container" not in part.columns:
                return 0, 0, True
            has_table_rows |= not all(part.columns["container"].to_pylist())
            names += part.names.to_pylist()
        if not names and is_parquet(path):  # every file may have been unreadable
            names = [each.name for each in recorded_problems(Path(path), options.exclude).problems]
        own_count, other_count, subfolder = 0, 0, name[: name.rfind("/") + 1]
        for each in names:
            # It may be of this folder, of the subfolder that it is in, or of the parent.
            spellings = (each, subfolder + each, each.removeprefix(self._own_name))
            if not self._names.isdisjoint(spellings):
                own_count += 1
            elif not any(map(self._folder.exclude.matches, spellings)):
                other_count += 1
        return own_count, other_count, has_table_rows


def _is_manifest_entry(entry: object) -> bool:
    return isinstance(entry, dict) and {"source", "format_name", "footprints"} <= entry.keys()


def _in_number_order(name: str) -> str:
    """Pad numbers, so that part.10 sorts after part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
