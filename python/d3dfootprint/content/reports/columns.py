"""The names of an inventory's columns. A column that users see in a result keeps its name there.

Unless a name says otherwise, its bytes are those on the first GPU, after `assume` and `max_size`.
"""

from collections.abc import Mapping
from typing import Any, Final, TypeAlias

import numpy as np
import numpy.typing as npt

from .. import described
from ..arrow_columns import ArrowColumn
from ..files import found

Mask: TypeAlias = npt.NDArray[np.bool_]
Integers: TypeAlias = "npt.NDArray[np.integer[Any]]"
Column: TypeAlias = "Mask | Integers | ArrowColumn"
#: Some columns of one table, by name.
Columns: TypeAlias = "Mapping[str, Column]"

# Every inventory has these.

NAME: Final = described.NAME
#: The names by which links lead to the resource's file, or null.
OTHER_NAMES: Final = found.OTHER_NAMES

DIMENSION: Final = described.DIMENSION
WIDTH: Final = described.WIDTH
HEIGHT: Final = described.HEIGHT
FORMAT: Final = described.FORMAT
SAMPLE_COUNT: Final = described.SAMPLE_COUNT
FLAGS: Final = described.FLAGS
#: The real number of mips, even where the descriptor says 0 for a full chain.
MIP_LEVELS: Final = "mip_levels"

#: Whether the resource is valid on the chosen device.
VALID: Final = "valid"
#: Whether it is valid on some device. If not, it is left out of the totals, and has 0 bytes here.
IS_SIZED: Final = "is_sized"
#: Whether it has the kind of bytes that `measure` chooses. Some have no upload size.
HAS_BUDGETED_BYTES: Final = "has_budgeted_bytes"
HAS_FOOTPRINT: Final = "has_footprint"
#: Whether it is a Basis Universal texture, sized as its transcode target.
IS_TRANSCODED: Final = "is_transcoded"
#: Whether it is an image such as a PNG, sized as the texture that it would become.
IS_SOURCE_IMAGE: Final = "is_source_image"

TEXEL_BYTES: Final = "texel_bytes"
UPLOAD_BYTES: Final = "upload_bytes"
HEAP_BYTES: Final = "heap_bytes"
BYTES: Final = (TEXEL_BYTES, UPLOAD_BYTES, HEAP_BYTES)
HEAP_IS_ESTIMATE: Final = "heap_is_estimate"
SMALL_TILE_COUNT: Final = "small_tile_count"


def heap_bytes_on(gpu: str) -> str:
    """Name the column of heap bytes on one GPU."""
    return f"heap_bytes_{gpu}"


def budgeted_bytes_on(gpu: str) -> str:
    """Name the column of the bytes that limits apply to on one GPU. `measure` chooses the kind."""
    return f"budgeted_bytes_{gpu}"


# Only with `assume`.

MATCHES_ASSUMPTION: Final = "matches_assumption"
IS_ABOVE_ASSUMED_MAX_SIZE: Final = "is_above_assumed_max_size"


def stored(column: str) -> str:
    """Name the column that has another's values as they were before `assume` and `max_size`.

    There is one for each of `BYTES`, for `IS_SIZED` and for each GPU's heap bytes.
    """
    return f"stored_{column}"


# Only with `max_size`.

UNCAPPED_HEAP_BYTES: Final = "uncapped_heap_bytes"
IS_ABOVE_MAX_SIZE: Final = "is_above_max_size"

# With either of those options.

HAD_NO_MIPS: Final = "had_no_mips"

# Only in `report`.

SAVED_AS_BC_BYTES: Final = "saved_as_bc_bytes"
SAVED_AT_4KB_BYTES: Final = "saved_at_4kb_bytes"
SAVED_MSAA_BYTES: Final = "saved_msaa_bytes"
#: Whether it is a large texture that could have mips, but has none.
LACKS_MIPS: Final = "lacks_mips"
#: Whether it is only a little too large for 4KB alignment.
IS_NEAR_MISS: Final = "is_near_miss"

#: What a report's lists of resources show after the name, the size and the format.
LISTED: Final = (MIP_LEVELS, *BYTES, HEAP_IS_ESTIMATE, SAVED_AT_4KB_BYTES, SMALL_TILE_COUNT)


def group(title: str) -> str:
    """Name the column that has the text of one of the `by` columns."""
    return f"group_{title}"


# Only in `diff`. They are null, or absent, for a part in which every value is 0.

FILE_BYTES: Final = "file_bytes"
#: The descriptor's fields that are nearly always 0.
RARE_FIELDS: Final = (
    "alignment",
    "sample_quality",
    "layout",
    "mip_region_width",
    "mip_region_height",
    "mip_region_depth",
)
