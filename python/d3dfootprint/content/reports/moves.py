"""Pairing the removed and added resources that were only moved or renamed."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import as_text
from ..described import SHAPE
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
    rows = pa.concat_tables([old.rows, new.rows], promote_options="default")
    numbers = {name: np.asarray(rows[name].fill_null(0)) for name in rows.column_names}
    lengths = numbers.pop(_FILE_BYTES, np.full(len(rows), _NO_FILE))
    descs = _codes(*numbers.values())
    names = pc.binary_join_element_wise("//", pa.concat_arrays([old.names, new.names]), "")
    steps = pc.split_pattern(names, "/", max_splits=2, reverse=True)
    folders, files = (pc.list_element(steps, at).dictionary_encode().indices for at in (1, 2))
    is_free, pairs = np.ones(len(rows), np.bool_), []

    def take(*columns: Any, is_eligible: Any = True, must_be_alone: bool = False) -> None:
        free = np.flatnonzero(is_free & is_eligible)
        keys = _codes(descs[free], *(np.asarray(each)[free] for each in columns))
        sides = np.split(np.arange(len(free)), [np.searchsorted(free, len(old.names))])
        if must_be_alone:
            sides = [x[np.bincount(keys[x])[keys[x]] == 1] for x in sides]
        olds, news = (_numbered(keys[side]) for side in sides)
        _, *found = np.intersect1d(olds, news, assume_unique=True, return_indices=True)
        pairs.append([free[side[at]] for side, at in zip(sides, found, strict=True)])
        is_free[np.concatenate(pairs[-1])] = False

    take(folders, files)  # many folders may each have an `albedo.dds`
    take(files)
    take(lengths, is_eligible=lengths != _NO_FILE, must_be_alone=True)
    olds, news = np.concatenate(pairs, axis=1)
    order = np.argsort(olds, kind="stable")
    return olds[order], news[order] - len(old.names)


def _codes(*columns: Any) -> Integers:
    """Give equal rows the same small number."""
    cells = np.rec.fromarrays(columns)
    rows = pa.Array.from_buffers(
        pa.binary(cells.itemsize), len(cells), [None, pa.py_buffer(cells.tobytes())]
    )
    return np.asarray(rows.dictionary_encode().indices, np.int64)


def _numbered(keys: Integers) -> Integers:
    """Make keys unique, by adding to each how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    before = np.empty_like(keys)
    before[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return (keys << 32) | before
