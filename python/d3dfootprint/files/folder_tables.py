"""Deciding what to do with each table that lies in a folder.

A folder's Parquet files are read, as one table. Any other table of resources is a problem until
the user gives its path or excludes it: it may list more resources, or the same textures again.
A saved `analyze` of the folder's own textures is skipped, since they are counted from their files.
"""

import dataclasses
import os
import re
from collections.abc import Iterable
from pathlib import Path

from .folders import JSON_SUFFIXES, Folder, NamedFile
from .globs import Globs
from .kinds import PARQUET_SUFFIXES, printable_name
from .options import ReadOptions

_HEAD_BYTES = 1 << 14
_JSON_KEY, _CELL = re.compile(r'"([^"\n]{1,60})"\s*:'), re.compile(r"""[^,;|\t"'()]{1,60}""")
# Spark's and Delta Lake's own folders. An artist's folder may also start with an underscore.
_TOOL_FOLDERS = (".", "_temporary", "_delta_log", "_change_data", "_spark_metadata")
_WHAT_TO_DO = "to count it, give its path too; otherwise exclude it or move it out of the folder"


def parquet_parts(folder: Folder, given: Iterable[Path], options: ReadOptions) -> list[NamedFile]:
    """Return the Parquet files to read, and record a note or a problem for the other tables.

    `given` are all the paths that the user gave. A table among them is read by its own path.
    """
    if not folder.tables:
        return []
    given_files = {os.path.realpath(path) for path in given}
    given_names = {os.path.basename(path) for path in given_files}
    pictures = {name.removeprefix(folder.prefix) for name, _ in folder.pictures}
    stems = {name.rpartition(".")[0] for name in pictures}
    parts = []
    for name, path in sorted(folder.tables, key=lambda file: _in_number_order(file[0])):
        inner = name.removeprefix(folder.prefix)
        stem, suffix = os.path.splitext(inner)
        is_parquet, is_json = suffix.lower() in PARQUET_SUFFIXES, suffix.lower() in JSON_SUFFIXES
        hidden = ("_", ".") if is_parquet and not pictures else _TOOL_FOLDERS
        if any(step.startswith(hidden) and "=" not in step for step in inner.split("/")):
            continue
        if not is_parquet:
            if is_json and (stem in pictures or stem in stems):
                continue  # the import settings of a texture that is counted
            if not _has_resource_columns(path, is_json, options):
                continue
            if os.path.basename(path) in given_names and os.path.realpath(path) in given_files:
                folder.is_shared = True
                continue
        lists_these, lists_others = _what_analyze_listed(inner, path, pictures, options)
        if lists_these and not lists_others:
            folder.tally.notes.append(
                f"{printable_name(name)} is not counted: it is a saved analysis of this folder's "
                "textures"
            )
        elif lists_these:
            cause = "this saved analysis lists both this folder's textures and other resources"
            if os.path.realpath(path) not in given_files:
                folder.add_problem(name, f"{cause}; {_WHAT_TO_DO}")
        elif is_parquet:
            parts.append((name, path))
        else:
            folder.add_problem(name, f"this looks like a table of resources; {_WHAT_TO_DO}")
    return parts


def _has_resource_columns(path: str, is_json: bool, options: ReadOptions) -> bool:
    """Tell a table of resources from a game's other data, by the titles near the file's start."""
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return True  # we cannot rule it out
    # Without its zero bytes, the ASCII of UTF-16 and UTF-32 reads as that of any code page.
    text = head.replace(b"\0", b"").decode(errors="ignore")
    if is_json:
        # Sprite sheets and level files have a width, a height and a format too, but no mips.
        keys, texture_fields = set(_JSON_KEY.findall(text)), {"height", "format", "mip_levels"}
        is_pack_manifest = {"format_name", "footprints"} <= keys
        headers = [] if is_pack_manifest else [keys]
    else:
        lines = text.splitlines()[: 1 if path.lower().endswith(".txt") else 20]
        headers, texture_fields = [set(_CELL.findall(line)) for line in lines], {"height", "format"}
    found = ({*map(options.role_of, titles)} for titles in headers)
    return any(
        "width" in fields
        and ("dimension" in fields or texture_fields <= {*fields, *options.values})
        for fields in found
    )


def _what_analyze_listed(
    name: str, path: str, pictures: set[str], options: ReadOptions
) -> tuple[bool, bool]:
    """Say whether an `analyze` output lists any of `pictures`, and any row that is not a file."""
    if not pictures:
        return False, False
    from .tables import TableFile, read_table

    own_folder, lists_these, lists_others = name[: name.rfind("/") + 1], False, False
    options = dataclasses.replace(options, exclude=Globs([]))
    for part in read_table([TableFile(name, Path(path))], "", options):
        if not len(part.descs):
            lists_others |= bool(part.tally.problems)
            continue
        if not part.stored_results or "container" not in part.columns:
            return False, False
        lists_others |= not all(part.columns["container"].to_pylist())
        # It may have been made of this folder, of the folder that it is in, or of several folders.
        lists_these = lists_these or any(
            not pictures.isdisjoint((each, own_folder + each, each.partition("/")[2]))
            for each in part.names.to_pylist()
        )
    return lists_these, lists_others


def _in_number_order(name: str) -> str:
    """Pad numbers, so that part.10 sorts after part.9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
