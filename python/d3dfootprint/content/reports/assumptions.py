"""The option `assume`: descriptors as they would be with another format, size or mip count."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..._inputs.api import field_value, simplify, whole_number
from ...analysis import analyze
from ...descriptors import record_field, replace
from ...device import Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension
from ..files.found import Rows
from .columns import Integers, Mask
from .name_globs import matches_glob
from .options import listed, parse_assignments
from .shrinking import halved_to_fit, is_above, is_valid_on, without_top_mips

Assume = str | Iterable[str] | Mapping[str, str | Mapping[str, int | str]] | None

#: The value of a field in a row for which nothing is assumed.
_NOT_ASSUMED = -1
#: A maximum size that no texture is above.
_NO_MAX_SIZE = 2**62
#: A buffer has no format or mips, so `*:format=BC7` must leave it alone.
_BUFFER_FIELDS = ("width", "flags", "alignment")


class Assumption(NamedTuple):
    """The values that the resources which match a glob are assumed to have."""

    glob: str
    #: The keys are fields of a descriptor, or "max_size".
    values: dict[str, int]


class AssumedValues(NamedTuple):
    """What the assumptions say about each row of one part. `_NOT_ASSUMED` marks a gap."""

    formats: Integers
    mip_levels: Integers
    #: `_NO_MAX_SIZE` where none is assumed.
    max_sizes: Integers
    #: The other fields that some assumption sets.
    other_fields: dict[str, Integers]
    #: The rows for which anything is assumed.
    is_matched: Mask
    #: The globs that matched some row.
    matched_globs: set[str]

    def take(self, rows: Integers) -> AssumedValues:
        """Select some of the rows."""
        return AssumedValues(
            formats=self.formats[rows],
            mip_levels=self.mip_levels[rows],
            max_sizes=self.max_sizes[rows],
            other_fields={field: cells[rows] for field, cells in self.other_fields.items()},
            is_matched=self.is_matched[rows],
            matched_globs=self.matched_globs,
        )


def parse_assumptions(given: Assume) -> list[Assumption]:
    """Parse `assume`."""
    if isinstance(given, Mapping):
        return [_parse_assumption(glob, values) for glob, values in given.items()]
    assumptions = []
    for text in listed(given):
        if not isinstance(text, str) or ":" not in text:
            raise ValueError(
                f"the assumption {text!r} has no glob; write it like '*:format=BC7_UNORM'"
            )
        glob, _, values = text.rpartition(":")
        assumptions.append(_parse_assumption(glob, values))
    return assumptions


def _parse_assumption(glob: str, given: str | Mapping[str, int | str]) -> Assumption:
    """`given` is a mapping, or text such as "format=BC7,mips=0"."""
    values = {}
    try:
        if isinstance(given, str):
            given = parse_assignments(given.split(","), example="format=BC7_UNORM")
        for name, value in given.items():
            field = _field_named(name)
            values[field] = _parse_value(field, value)
    except ValueError as error:
        raise ValueError(f"in the assumption for {glob!r}, {error}") from None
    return Assumption(glob, values)


def _field_named(name: str) -> str:
    if simplify(name) == "maxsize":
        return "max_size"
    try:
        return record_field(name)
    except TypeError as error:
        raise ValueError(f"{error}; max_size is also accepted") from None


def _parse_value(field: str, value: int | str) -> int:
    if field != "max_size":
        return field_value(field, value)
    max_size = whole_number("max_size", value)
    if max_size == 0:
        raise ValueError("max_size must be at least 1")
    return max_size


def assumed_values(
    assumptions: Sequence[Assumption], part: Rows, folders: Sequence[str]
) -> AssumedValues:
    """Match the assumptions against a part's names. For each field, the last that matches wins."""
    row_count = len(part.descs)
    nothing_assumed = np.broadcast_to(_NOT_ASSUMED, row_count)
    by_field: dict[str, Integers] = {}
    is_matched = np.zeros(row_count, np.bool_)
    matched_globs = set()
    for glob, values in assumptions:
        matches = matches_glob(glob, folders, part.names, part.other_names)
        is_texture = part.descs["dimension"] != Dimension.BUFFER
        if matches.any():
            matched_globs.add(glob)
        for field, value in values.items():
            applies = matches if field in _BUFFER_FIELDS else matches & is_texture
            by_field[field] = np.where(applies, value, by_field.get(field, nothing_assumed))
            is_matched |= applies

    formats = by_field.pop("format", nothing_assumed)
    mip_levels = by_field.pop("mip_levels", nothing_assumed)
    max_sizes = by_field.pop("max_size", nothing_assumed)
    return AssumedValues(
        formats=formats,
        mip_levels=mip_levels,
        max_sizes=np.where(max_sizes == _NOT_ASSUMED, _NO_MAX_SIZE, max_sizes),
        other_fields=by_field,
        is_matched=is_matched,
        matched_globs=matched_globs,
    )


def with_assumed_values(
    descs: Records,
    values: AssumedValues,
    is_source_image: Mask,
    device: Device,
    image_max_size: Integers | int = _NO_MAX_SIZE,
) -> Records:
    """Return descriptors as they are assumed to be. Source images must fit `image_max_size` too.

    The steps are in a cooker's order: resize an image, compress it, and then make its mips.
    """
    for field, cells in values.other_fields.items():
        change = {field: cells.clip(0)}
        descs = replace(descs, cells != _NOT_ASSUMED, **change)

    image_max_sizes = np.minimum(values.max_sizes, image_max_size)
    is_resized = is_source_image & is_above(descs, image_max_sizes)
    descs = halved_to_fit(descs, is_resized, image_max_sizes)
    descs = _with_formats(descs, values.formats, is_resized)

    # Start from a full chain, so that a maximum size has mips to drop.
    descs = _with_full_chains(descs, values.mip_levels != _NOT_ASSUMED, device)
    if np.any(values.max_sizes != _NO_MAX_SIZE):
        descs = without_top_mips(descs, values.max_sizes, device)
    return _with_shortened_chains(descs, values.mip_levels, device)


def _with_formats(descs: Records, formats: Integers, is_resized: Mask) -> Records:
    """Set the assumed formats. `replace` then rounds the sides up to whole blocks.

    A resized image needs that rounding too, so it is given the format that it already has.
    """
    has_new_format = formats != _NOT_ASSUMED
    is_set = has_new_format | is_resized
    if not is_set.any():
        return descs
    formats = np.where(has_new_format, formats, descs["format"].astype(np.int64))
    return replace(descs, is_set, format=formats)


def _with_full_chains(descs: Records, is_wanted: Mask, device: Device) -> Records:
    """Give the wanted rows a full chain of mips, unless no device would allow one."""
    if not is_wanted.any():
        return descs
    may_have_chain = is_valid_on(replace(descs, mip_levels=0), allowing_everything(device))
    return replace(descs, is_wanted & may_have_chain, mip_levels=0)


def _with_shortened_chains(descs: Records, most_mips: Integers, device: Device) -> Records:
    """Cut each chain to its number in `most_mips`, where that is positive."""
    is_cut = most_mips > 0
    if not is_cut.any():
        return descs
    summary = analyze(
        descs, fields=["resolved_mip_levels"], device=allowing_everything(device), on_invalid="zero"
    )
    mip_levels = np.minimum(most_mips, summary["resolved_mip_levels"])
    return replace(descs, is_cut, mip_levels=mip_levels.clip(1))
