"""Pairing the removed and added resources that were only moved or renamed."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._arrow_columns import as_text
from .._described import SHAPE
from ..files.found import Rows
from .queries import Integers
from .sizing import SizedPart

# An inventory does not keep these fields, since they are nearly always 0.
_RARE_FIELDS = ["alignment", "sample_quality", "layout"]
_RARE_FIELDS += ["mip_region_width", "mip_region_height", "mip_region_depth"]
_DESC_COLUMNS = (*SHAPE, "mip_levels", *_RARE_FIELDS)
_FILE_BYTES, _NO_FILE = "file_bytes", 0


class Candidates(NamedTuple):
    """The resources that only one side has: their names, and their rows of its inventory."""

    names: Any
    rows: Any


def with_move_columns(part: SizedPart) -> SizedPart:
    """Keep what else `pair` compares, where a part has any of it."""
    columns = {name: part.descs[name] for name in _RARE_FIELDS} | {_FILE_BYTES: _lengths(part.rows)}
    part.columns.update({name: x.astype(np.int64) for name, x in columns.items() if x.any()})
    return part


def _lengths(rows: Rows) -> Any:
    """Return each file's length. A baseline may have them as text, and a table anything."""
    if _FILE_BYTES not in rows.columns:
        return np.zeros(1)
    texts = as_text(rows.columns[_FILE_BYTES])
    is_number = pc.match_substring_regex(texts, r"^\d{1,18}$")
    return np.asarray(pc.if_else(is_number, texts, None).cast(pa.int64()).fill_null(_NO_FILE))


def comparable(rows: Any) -> Any:
    """Select the columns of an inventory that `pair` reads."""
    return rows.select([x for x in (*_DESC_COLUMNS, _FILE_BYTES) if x in rows.column_names])


def pair(old: Candidates, new: Candidates) -> tuple[Integers, Integers]:
    """Return the positions of the pairs on each side."""
    count, names = len(old.names), pa.concat_arrays([old.names, new.names])
    rows = pa.concat_tables([old.rows, new.rows], promote_options="default")

    def numbers(name: str) -> Any:
        return (
            np.asarray(rows[name].fill_null(0))
            if name in rows.column_names
            else np.zeros(len(rows))
        )

    descs = _codes(*map(numbers, _DESC_COLUMNS))
    is_free, pairs = np.ones(len(rows), np.bool_), []

    def take(keys: Integers, is_eligible: Any = True, must_be_alone: bool = False) -> None:
        free = np.flatnonzero(is_free & is_eligible)
        sides = np.split(free, [np.searchsorted(free, count)])
        if must_be_alone:
            sides = [x[np.bincount(keys[x])[keys[x]] == 1] for x in sides]
        olds, news = (_numbered(keys[side]) for side in sides)
        _, *found = np.intersect1d(olds, news, assume_unique=True, return_indices=True)
        pairs.append([side[at] for side, at in zip(sides, found, strict=True)])
        is_free[np.concatenate(pairs[-1])] = False

    # Many folders may each have an `albedo.dds`, so a shared folder name is tried first.
    for steps in (2, 1):
        ends = pc.replace_substring_regex(
            names, f"(?s)^.*/((?:[^/]*/){{{steps - 1}}}[^/]*)$", r"\1"
        )
        take(_codes(descs, ends.dictionary_encode().indices.to_numpy()))
    lengths = numbers(_FILE_BYTES)
    take(_codes(descs, lengths), lengths != _NO_FILE, must_be_alone=True)
    olds, news = np.concatenate(pairs, axis=1)
    order = np.argsort(olds)
    return olds[order], news[order] - count


def _codes(*columns: Any) -> Integers:
    """Give equal rows the same small number."""
    cells = np.column_stack([each.astype(np.int64) for each in columns])
    rows = pa.Array.from_buffers(
        pa.binary(cells[0].nbytes), len(cells), [None, pa.py_buffer(cells)]
    )
    return np.asarray(rows.dictionary_encode().indices, np.int64)


def _numbered(keys: Integers) -> Integers:
    """Make keys unique, by adding to each how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    before = np.empty_like(keys)
    before[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return (keys << 32) | before
