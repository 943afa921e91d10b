"""What-ifs: descriptors as they would be in another format, or with their top mips dropped."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..._inputs.api import BAD, BLANK, FIELDS, Field, simplify
from ...analysis import analyze, drop_mips
from ...descriptors import record_field, replace
from ...device import Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension
from ..files.found import Rows
from ..files.textures import ASSUMED
from .options import listed
from .sources import Mask, Source

Assume = str | Iterable[str] | Mapping[str, str | Mapping[str, int | str]] | None

_MAX_SIZE = Field("max_size", np.dtype("u4"))
_NO_LIMIT = 2**62


class Assumed(NamedTuple):
    """Descriptors after the assumptions."""

    descs: Records
    is_matched: Mask
    #: Each row's assumed `max_size`.
    max_sizes: Any


class Assumptions:
    """The `assume` option. For each field, the last assumption that matches a resource wins."""

    def __init__(self, given: Assume) -> None:
        pairs = given.items() if isinstance(given, Mapping) else map(_split, listed(given))
        self._rules = [(glob, _fields_of(glob, fields)) for glob, fields in pairs]
        self._unmatched = [glob for glob, _ in self._rules]

    def __bool__(self) -> bool:
        """Say whether there is any assumption."""
        return bool(self._rules)

    def apply(
        self, source: Source, part: Rows, device: Device, max_size: int = _NO_LIMIT
    ) -> Assumed:
        """Return the descriptors as they are assumed to be. `max_size` resizes source images."""
        descs = part.descs
        is_texture, is_matched = descs["dimension"] != Dimension.BUFFER, np.zeros(len(descs), bool)
        values: dict[str, Any] = {}
        for glob, fields in self._rules:
            matches = source.matching(glob, part.names, part.other_names)
            if matches.any() and glob in self._unmatched:
                self._unmatched.remove(glob)
            for field, value in fields.items():
                # A buffer has no format or mips, so `*:format=BC7` must leave it alone.
                rows = matches if field in ("width", "flags", "alignment") else matches & is_texture
                values[field] = np.where(rows, value, values.get(field, BLANK))
                is_matched |= rows
        max_sizes, mips = values.pop("max_size", BLANK), values.pop("mip_levels", BLANK)
        max_sizes = np.where(max_sizes == BLANK, _NO_LIMIT, max_sizes)
        formats = values.pop("format", BLANK)
        for field, cells in values.items():
            descs = replace(descs, cells != BLANK, **{field: cells.clip(0)})
        # A cooker resizes a source image, and then compresses it. A BC format rounds the sides.
        limits = np.minimum(max_sizes, max_size)
        is_resized = part.has_pixels(ASSUMED) & exceeds(descs, limits)
        descs = _resized(descs, is_resized, limits)
        if np.any(is_rounded := is_resized | (formats != BLANK)):
            formats = np.where(formats == BLANK, descs["format"].astype(np.int64), formats)
            descs = replace(descs, is_rounded, format=formats)
        if np.any(mips != BLANK):  # start from a full chain, so that max_size has mips to drop
            chained = replace(descs, mip_levels=0)
            can_chain = _field(chained, "valid", allowing_everything(device))
            descs = replace(descs, (mips != BLANK) & can_chain, mip_levels=0)
        if np.any(max_sizes != _NO_LIMIT):
            descs = capped(descs, max_sizes, device)
        if np.any(mips > 0):
            chains = _field(descs, "resolved_mip_levels", allowing_everything(device))
            descs = replace(descs, mips > 0, mip_levels=np.minimum(mips, chains).clip(1))
        return Assumed(descs, is_matched, max_sizes)

    def require_matches(self, sources: Iterable[Source]) -> None:
        """Raise ValueError for a glob that matched nothing, not even an unreadable resource."""
        for glob in self._unmatched:
            if not any(source.matching(glob, source.problem_names()).any() for source in sources):
                raise ValueError(f"the glob {glob!r} of an assumption matches no resource")


def _resized(descs: Records, is_larger: Mask, max_sizes: Any) -> Records:
    """Halve the sides of some images until they fit, whether or not they have mips."""
    while is_larger.any():
        width, height = (np.maximum(descs[side] // 2, 1) for side in ("width", "height"))
        mips = descs["mip_levels"] - (descs["mip_levels"] > 1)
        descs = replace(descs, is_larger, width=width, height=height, mip_levels=mips)
        is_larger = is_larger & exceeds(descs, max_sizes)
    return descs


def capped(descs: Records, max_sizes: Any, device: Device) -> Records:
    """Drop top mips, but only if the result is valid on `device`. The input need not be valid."""
    is_larger = exceeds(descs, max_sizes)
    rows, limits = descs[is_larger], np.broadcast_to(max_sizes, len(descs))[is_larger]
    starts, is_invalid = rows.copy(), ~_field(rows, "valid", device)
    starts[is_invalid] = drop_mips(
        rows[is_invalid], 1, device=allowing_everything(device), on_invalid="zero"
    )
    smaller = drop_mips(starts, max_size=limits, device=device, on_invalid="zero")
    is_refused = smaller["width"] == 0
    smaller[is_refused] = rows[is_refused]
    result = replace(descs)
    result[is_larger] = smaller
    return result


def exceeds(descs: Records, max_sizes: Any) -> Mask:
    """Say which rows are textures with a side above their limit."""
    dimension, limits = descs["dimension"], np.asarray(max_sizes, np.uint64)
    depths = np.where(dimension == Dimension.TEXTURE3D, descs["depth_or_array_size"], 0)
    sides = np.maximum(np.maximum(descs["width"], descs["height"]), depths)
    return np.asarray((dimension != Dimension.BUFFER) & (sides > limits))


def _field(descs: Records, name: str, device: Device) -> Any:
    return analyze(descs, fields=[name], device=device, on_invalid="zero")[name]


def _split(text: str) -> tuple[str, str]:
    glob, colon, fields = text.rpartition(":") if isinstance(text, str) else ("", "", "")
    if not colon:
        raise ValueError(f"the assumption {text!r} has no glob; write it like '*:format=BC7_UNORM'")
    return glob, fields


def _fields_of(glob: str, given: str | Mapping[str, Any]) -> dict[str, int]:
    if isinstance(given, str):
        given = dict(each.partition("=")[::2] for each in given.split(","))
    fields = {}
    for name, value in given.items():
        try:
            field = _MAX_SIZE if simplify(name) == "maxsize" else FIELDS[record_field(name)]
        except TypeError as error:
            message = f"in the assumption for {glob!r}, {error}; max_size is also accepted"
            raise ValueError(message) from None
        fields[field.name] = number = field.number(value)
        if number in (BAD, BLANK):
            raise ValueError(f"in the assumption for {glob!r}, {field.refusal(value)}")
        if field is _MAX_SIZE and not number:
            raise ValueError(f"in the assumption for {glob!r}, max_size must be at least 1")
    return fields
