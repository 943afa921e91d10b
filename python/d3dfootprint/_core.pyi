from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

_Records: TypeAlias = npt.NDArray[np.void]
_Int64s: TypeAlias = npt.NDArray[np.int64]
_Bools: TypeAlias = npt.NDArray[np.bool_]
# The descriptors, the device, the threads, the target, and whether the pitch is unrestricted.
_Call: TypeAlias = tuple[_Records | Table, Device, int, int, bool]
_Bytes: TypeAlias = npt.NDArray[np.uint8]
# Each field's offset in the rows, or None for one that they lack. None for whole rows.
_Offsets: TypeAlias = list[int | None] | None
_Block: TypeAlias = tuple[int, int, int, list[tuple[int, int, int, int]]]

VERSION: str
SUMMARY: np.dtype[np.void]
FINDING: np.dtype[np.void]
MIP: np.dtype[np.void]
FOOTPRINT: np.dtype[np.void]
TILING: np.dtype[np.void]
REGION_FOOTPRINT: np.dtype[np.void]
TILE: np.dtype[np.void]
UPLOAD_REQUEST: np.dtype[np.void]
TILE_COORDINATE: np.dtype[np.void]
BOX: np.dtype[np.void]
RANGE: np.dtype[np.void]
MIP_DROP: np.dtype[np.void]
PLACEMENT: np.dtype[np.void]
FORMAT_ROWS: _Records
FORMATS: dict[str, int]
RULES: dict[str, int]
CONSTANTS: dict[str, int]
DIMENSIONS: dict[str, int]
LAYOUTS: dict[str, int]
RESOURCE_FLAGS: dict[str, int]
HEAP_FLAGS: dict[str, int]
HEAP_TYPES: dict[str, int]
FEATURE_LEVELS: dict[str, int]
ALL_SUBRESOURCES: int
TO_EDGES: dict[str, int]
MAX_SMALL_TILES: int
GPUS: dict[str, int]
DEVICE_FIELDS: dict[str, tuple[int, int, str]]
TARGETS: tuple[str, ...]
HEAD_BYTES: int
FILE_ROW: np.dtype[np.void]
PIXELS: dict[str, int]

class Device:
    def __init__(self, feature_level: int, /) -> None: ...

class Table:
    def __init__(self, row_count: int, defaults: bytes, columns: list[Any], /) -> None: ...
    def read(self, records: npt.NDArray[Any], has_bad_cell: _Bools, /) -> None: ...

class TileData:
    def __init__(self, call: _Call, is_standard: bool, /) -> None: ...
    def sizes(self) -> tuple[int, int, int, int]: ...
    def write_coordinates(self, rows: _Records, /) -> None: ...
    def pack(self, data: _Bytes, tiles: _Bytes, tails: _Bytes, /) -> None: ...
    def unpack(self, tiles: _Bytes, tails: _Bytes, data: _Bytes, /) -> None: ...

def parse_cells(cells: npt.NDArray[Any], parse: Callable[[Any], int], /) -> _Int64s: ...
def analyze(call: _Call, out: _Records | _Bools, fields: tuple[str, ...] | None, /) -> int: ...
def set_default_mips(descs: _Records, /) -> None: ...
def replace_fields(
    descs: _Records,
    where: _Bools,
    values: _Records,
    fields: list[tuple[int, int, int]],
    out: _Records,
    threads: int,
    /,
) -> None: ...
def sum_rows(
    cells: npt.NDArray[Any], starts: _Int64s, totals: _Int64s, threads: int, /
) -> bool: ...
def may_be_small(descs: _Records, /) -> _Bools: ...
def validate(call: _Call, placements: Table, /) -> _Records | None: ...
def copy_descs(call: _Call, out: _Records, valid: _Bools, /) -> int: ...
def drop_mips(call: _Call, drops: Table, out: _Records, valid: _Bools, /) -> int: ...
def tier1_heap_flags(call: _Call, out: npt.NDArray[np.int32], /) -> int: ...
def place_in_heap(
    call: _Call, offsets: _Int64s, valid: _Bools, /
) -> tuple[int, int, bool, int]: ...
def plan_mip_chains(call: _Call, starts: _Int64s, valid: _Bools, /) -> int: ...
def fill_mip_chains(call: _Call, starts: _Int64s, rows: _Records, fields: _Offsets, /) -> None: ...
def plan_tilings(call: _Call, starts: _Int64s, valid: _Bools, /) -> int: ...
def fill_tilings(
    call: _Call,
    starts: _Int64s,
    rows: _Records,
    fields: _Offsets,
    tail_tiles: _Int64s,
    tail_starts: _Int64s,
    /,
) -> None: ...
def plan_footprints(call: _Call, ranges: Table, starts: _Int64s, valid: _Bools, /) -> int: ...
def fill_footprints(
    call: _Call,
    ranges: Table,
    starts: _Int64s,
    rows: _Records,
    fields: _Offsets,
    total_bytes: _Int64s,
    /,
) -> None: ...
def plan_staging(
    call: _Call, starts: _Int64s, valid: _Bools, offsets: _Int64s, /
) -> tuple[int, int]: ...
def fill_staging(
    call: _Call,
    offsets: _Int64s,
    starts: _Int64s,
    rows: _Records,
    fields: _Offsets,
    total_bytes: _Int64s,
    /,
) -> None: ...
def region_footprints(call: _Call, boxes: Table, out: _Records, /) -> int: ...
def plan_region_tiles(
    call: _Call, boxes: Table, starts: _Int64s, valid: _Bools, /
) -> tuple[int, _Bytes]: ...
def fill_region_tiles(call: _Call, found: _Bytes, starts: _Int64s, rows: _Records, /) -> None: ...
def plan_upload_requests(
    call: _Call, max_bytes: Table, starts: _Int64s, valid: _Bools, /
) -> tuple[int, _Bytes]: ...
def fill_upload_requests(
    call: _Call,
    max_bytes: Table,
    found: _Bytes,
    starts: _Int64s,
    rows: _Records,
    /,
) -> None: ...
def explain(call: _Call, placements: Table, /) -> list[tuple[int, str | None]] | None: ...
def explain_row(call: _Call, row: int, /) -> list[tuple[bool, str]]: ...
def explain_alignment(call: _Call, /) -> str | None: ...
def explain_bad_heap(heap_flags: int, heap_type: int | None, /) -> str: ...
def explain_no_tiling(call: _Call, row: int, /) -> list[str]: ...
def explain_no_tile_data(call: _Call, is_standard: bool, /) -> list[str]: ...
def explain_no_staging(call: _Call, row: int, /) -> list[str]: ...
def explain_no_footprints(call: _Call, ranges: Table, row: int, /) -> list[str]: ...
def explain_no_region_footprint(call: _Call, boxes: Table, row: int, /) -> list[str]: ...
def explain_no_region_tiles(call: _Call, boxes: Table, row: int, /) -> list[str]: ...
def explain_no_upload_requests(call: _Call, max_bytes: Table, row: int, /) -> list[str]: ...
def copy_columns(
    copies: list[tuple[npt.NDArray[Any], npt.NDArray[Any]]], row_count: int, threads: int, /
) -> None: ...
def staging_sizes(desc: _Records, is_unrestricted: bool, /) -> tuple[int, int]: ...
def read_textures(
    paths: Sequence[str | bytes], threads: int, descs: _Records, details: _Records, /
) -> dict[int, str]: ...
def parse_textures(
    starts: Sequence[tuple[bytes, int]], threads: int, descs: _Records, details: _Records, /
) -> dict[int, str]: ...
def why_not_uploadable(format: int, pixels: int, /) -> str: ...
def locate_pixels(file: _Bytes, /) -> tuple[str, list[_Block], str, str]: ...
def pack(
    desc: _Records,
    is_unrestricted: bool,
    data: _Bytes,
    staging: _Bytes,
    /,
) -> None: ...
def unpack(
    desc: _Records,
    is_unrestricted: bool,
    staging: _Bytes,
    data: _Bytes,
    /,
) -> None: ...

class d3d9:
    """The submodule of that name."""

    RESOURCE: np.dtype[np.void]
    LOCK: np.dtype[np.void]
    LOCK_RESULT: np.dtype[np.void]
    CONVERSION: np.dtype[np.void]
    TOTALS: np.dtype[np.void]
    FORMATS: dict[str, int]
    TYPES: dict[str, int]
    POOLS: dict[str, int]
    USAGES: dict[str, int]
    LOCK_FLAGS: dict[str, int]
    HRESULTS: dict[str, int]
    FACES: dict[str, int]
    MULTISAMPLES: dict[str, int]
    EVENTS: dict[str, int]
    RULES: dict[str, int]

    class TraceReader:
        def __init__(self, frames_in_flight: int, /) -> None: ...
        def feed(self, text: str | bytes, /) -> None: ...
        def finish(self) -> dict[str, Any]: ...

    @staticmethod
    def analyze_locks(
        resources: _Records, locks: _Records, threads: int, out: _Records, /
    ) -> int: ...
    @staticmethod
    def validate_locks(resources: _Records, locks: _Records, threads: int, /) -> _Records: ...
    @staticmethod
    def to_d3d12(
        resources: _Records, threads: int, descs: _Records, conversions: _Records, /
    ) -> int: ...
    @staticmethod
    def replay(
        resources: _Records, events: _Records, frames_in_flight: int, valid: _Bools, /
    ) -> tuple[_Records, _Records, _Records]: ...
    @staticmethod
    def explain_resource(resource: _Records, /) -> list[tuple[bool, str]]: ...
    @staticmethod
    def explain_no_equivalent(resource: _Records, /) -> str: ...
    @staticmethod
    def explain_lock(resources: _Records, lock: _Records, /) -> list[tuple[bool, str]]: ...
    @staticmethod
    def explain_occurrence(
        resource: _Records, event: _Records, rule: int, other: int, /
    ) -> str: ...
