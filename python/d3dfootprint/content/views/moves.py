"""The lines of a diff about the resources that moved or were renamed."""

import collections
import posixpath
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..json_forms import MoveJson
from ..view_data import json_rows
from ..words import counted
from .blocks import Text

_MAX_MOVES_SAMPLED = 1000


class _Rename(NamedTuple):
    """A change to the start of a path, such as from "ui/" to "menus/"."""

    old: str
    new: str


def moves_sentence(moved: pa.Table) -> Text:
    """Count the moves, and name the change of folder that explains most of them."""
    rename = _commonest_rename(moved)
    explained = _moves_explained_by(rename, moved)
    if len(explained) == 1:  # then there is room for its whole name
        move = json_rows(explained, MoveJson)[0]
        rename = _Rename(move["old_name"], move["name"])
    text = f"{counted(len(explained), 'resource')} only moved or renamed"
    if len(moved) > len(explained):
        text += f", and {len(moved) - len(explained):,} elsewhere"
    return Text(f"{text}.", subject=f"{_folder_text(rename.old)} -> {_folder_text(rename.new)}")


def renames_sentence(renamed: pa.Table) -> Text:
    """Count the pairs whose file names differ. Only their sizes say that they are the same."""
    first = json_rows(renamed[:1], MoveJson)[0]
    subject = f"{first['old_name']} -> {first['name']}"
    if len(renamed) > 1:
        subject += f" and {len(renamed) - 1:,} more"
    resources = counted(len(renamed), "resource")
    return Text(f"{resources} renamed, or replaced by one of the same size.", subject=subject)


def _commonest_rename(moved: pa.Table) -> _Rename:
    """Judge from an evenly spaced sample, since there may be millions of moves."""
    step = len(moved) // _MAX_MOVES_SAMPLED + 1
    sample = moved.take(list(range(0, len(moved), step)))
    counts = collections.Counter(_rename_of(move) for move in json_rows(sample, MoveJson))
    return max(counts, key=lambda rename: counts[rename])


def _rename_of(move: MoveJson) -> _Rename:
    """Drop the end that both paths share, so "ui/a/b.dds" to "hud/a/b.dds" is "ui/" to "hud/"."""
    old = move["old_name"]
    new = move["name"]
    shared_end = posixpath.commonprefix([f"/{old}"[::-1], f"/{new}"[::-1]])[::-1]
    # Only whole folder and file names count as shared.
    shared_length = len(shared_end.partition("/")[2])
    return _Rename(old[: len(old) - shared_length], new[: len(new) - shared_length])


def _moves_explained_by(rename: _Rename, moved: pa.Table) -> pa.Table:
    old_names = moved["old_name"]
    has_old_start = pc.starts_with(old_names, rename.old)
    renamed = pc.utf8_replace_slice(old_names, 0, len(rename.old), rename.new)
    return moved.filter(pc.and_(has_old_start, pc.equal(renamed, moved["name"])))


def _folder_text(start: str) -> str:
    return start if start else "./"
