"""The dtypes of descriptors and results."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core

Records = npt.NDArray[np.void]


class ArrowStream(Protocol):
    """A table or column from Arrow, Polars or a similar library. A Catalog is one too."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class ArrayLike(Protocol):
    """Anything that numpy can view as an array, such as a pandas dataframe or column."""

    def __array__(self) -> npt.NDArray[Any]: ...


#: A number, a name or an enum member, or any sequence, array or column of them. None is a blank.
Values: TypeAlias = int | float | str | Sequence["Values"] | ArrayLike | ArrowStream | None
#: A structured array, a mapping of columns, a list of rows, a dataframe or a Catalog.
DescsLike: TypeAlias = (
    Mapping[str, Any] | Sequence[Mapping[str, Any] | ArrayLike] | ArrayLike | ArrowStream
)

_DESC_FIELDS = [
    ("dimension", "u4"),
    ("alignment", "u8"),
    ("width", "u8"),
    ("height", "u4"),
    ("depth_or_array_size", "u2"),
    ("mip_levels", "u2"),
    ("format", "u4"),
    ("sample_count", "u4"),
    ("sample_quality", "u4"),
    ("layout", "u4"),
    ("flags", "u4"),
]
_REGION_FIELDS = [(f"mip_region_{axis}", "u4") for axis in ("width", "height", "depth")]

#: D3D12_RESOURCE_DESC and D3D12_RESOURCE_DESC1, byte for byte.
RESOURCE_DESC: np.dtype[np.void] = np.dtype(_DESC_FIELDS, align=True)
RESOURCE_DESC1: np.dtype[np.void] = np.dtype(_DESC_FIELDS + _REGION_FIELDS, align=True)
# The four bytes after `dimension` are all the padding that RESOURCE_DESC1 has.
_PADDING = np.dtype(
    {"names": ["padding"], "formats": ["u4"], "offsets": [4], "itemsize": RESOURCE_DESC1.itemsize}
)

#: The rows of `analyze`, `validate`, `mip_chains`, `copyable_footprints` and `tilings`.
SUMMARY = _core.SUMMARY
FINDING = _core.FINDING
MIP = _core.MIP
FOOTPRINT = _core.FOOTPRINT
TILING = _core.TILING
#: The rows of `region_footprints`, `region_tiles` and `upload_requests`.
REGION_FOOTPRINT = _core.REGION_FOOTPRINT
TILE = _core.TILE
UPLOAD_REQUEST = _core.UPLOAD_REQUEST
#: The `coordinates` of `pack_tiles`.
TILE_COORDINATE = _core.TILE_COORDINATE


def field_names(dtype: np.dtype[Any]) -> tuple[str, ...]:
    """Return a dtype's field names, which are empty if it is not structured."""
    return dtype.names or ()


def zero_padding(descs: Records) -> Records:
    """Clear the padding in an array of RESOURCE_DESC1, and return that array.

    numpy copies records field by field, so its copies have stray memory between the fields.
    """
    descs.view(_PADDING)["padding"] = 0
    return descs


def as_dict(record: np.void | Records) -> dict[str, Any]:
    """Convert one row to a dict of Python numbers."""
    return dict(zip(field_names(record.dtype), record.item(), strict=True))
