"""What Direct3D would say about a resource, without a GPU, for millions of resources at once.

A descriptor is a D3D12_RESOURCE_DESC1, held as one row of a numpy array. Make descriptors with
`texture2d` or `buffer`, convert your own table with `as_descs`, or read files with `load`. Then
pass them to `analyze` for their sizes, `explain` for what is wrong with them, or
`copyable_footprints` for their upload layout. `report` checks a folder against a memory budget,
and the `d3d9` module checks Direct3D 9 locks.

Where arguments "broadcast", each may be one value for all the descriptors or an array with a value
for each, as in numpy. Names such as SUMMARY and FOOTPRINT are the dtypes of results, and
`SUMMARY.names` lists the fields of one.

Examples
--------
The examples in this package assume these two imports:

>>> import d3dfootprint as fp
>>> from d3dfootprint import d3d9
>>> fp.analyze(fp.texture2d([256, 512], 256, "BC7_UNORM"))["texel_bytes"].tolist()
[87408, 174800]
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import _core, d3d9
from .analysis import (
    AllocationInfo,
    allocation_info,
    analyze,
    analyze_columns,
    drop_mips,
    tier1_heap_flags,
)
from .arrow import analyze_arrow, to_table
from .c_library import get_include, get_library
from .descriptors import as_descs, buffer, format_info, replace, texture1d, texture2d, texture3d
from .device import GPUS, Device
from .dtypes import (
    FINDING,
    FOOTPRINT,
    MIP,
    REGION_FOOTPRINT,
    RESOURCE_DESC,
    RESOURCE_DESC1,
    SUMMARY,
    TILE,
    TILE_COORDINATE,
    TILING,
    UPLOAD_REQUEST,
)
from .enums import Dimension, Format, HeapFlags, HeapType, Layout, ResourceFlags, Rule
from .errors import InvalidDescriptorError
from .ragged import Footprints, Ragged, StagingLayout, Tilings
from .regions import region_footprints, region_tiles, upload_requests
from .staging import pack, subresource_views, unpack
from .subresources import copyable_footprints, mip_chains, staging_layout, tilings
from .targets import active_target, available_targets, use_target
from .tiles import PackedTiles, pack_tiles, unpack_tiles
from .validation import explain, explain_alignment, validate

if TYPE_CHECKING:
    from .content.files.catalog import Catalog
    from .content.files.found import Problem
    from .content.files.loading import load, scan
    from .content.files.packing import PackedFiles, PackError, pack_files
    from .content.files.pixels import Texture, read_texture
    from .content.reports.description import Description, describe
    from .content.reports.diff import Diff, diff
    from .content.reports.export import Export, export
    from .content.reports.fit import Fit, measured
    from .content.reports.report import Report, report

# The gate needs Arrow and other libraries, and the calculator does not, so it loads on first use.
_LAZY_NAMES = {
    "content.files.catalog": ["Catalog"],
    "content.files.found": ["Problem"],
    "content.files.loading": ["load", "scan"],
    "content.files.packing": ["PackedFiles", "PackError", "pack_files"],
    "content.files.pixels": ["Texture", "read_texture"],
    "content.reports.description": ["Description", "describe"],
    "content.reports.diff": ["Diff", "diff"],
    "content.reports.export": ["Export", "export"],
    "content.reports.fit": ["Fit", "measured"],
    "content.reports.report": ["Report", "report"],
}

__version__ = _core.VERSION

#: The `start_tile` of a packed mip.
PACKED_TILE = _core.CONSTANTS["PACKED_TILE"]

__all__ = [
    "FINDING",
    "FOOTPRINT",
    "GPUS",
    "MIP",
    "PACKED_TILE",
    "REGION_FOOTPRINT",
    "RESOURCE_DESC",
    "RESOURCE_DESC1",
    "SUMMARY",
    "TILE",
    "TILE_COORDINATE",
    "TILING",
    "UPLOAD_REQUEST",
    "AllocationInfo",
    "Catalog",
    "Description",
    "Device",
    "Diff",
    "Dimension",
    "Export",
    "Fit",
    "Footprints",
    "Format",
    "HeapFlags",
    "HeapType",
    "InvalidDescriptorError",
    "Layout",
    "PackError",
    "PackedFiles",
    "PackedTiles",
    "Problem",
    "Ragged",
    "Report",
    "ResourceFlags",
    "Rule",
    "StagingLayout",
    "Texture",
    "Tilings",
    "active_target",
    "allocation_info",
    "analyze",
    "analyze_arrow",
    "analyze_columns",
    "as_descs",
    "available_targets",
    "buffer",
    "copyable_footprints",
    "d3d9",
    "describe",
    "diff",
    "drop_mips",
    "explain",
    "explain_alignment",
    "export",
    "format_info",
    "get_include",
    "get_library",
    "load",
    "measured",
    "mip_chains",
    "pack",
    "pack_files",
    "pack_tiles",
    "read_texture",
    "region_footprints",
    "region_tiles",
    "replace",
    "report",
    "scan",
    "staging_layout",
    "subresource_views",
    "texture1d",
    "texture2d",
    "texture3d",
    "tier1_heap_flags",
    "tilings",
    "to_table",
    "unpack",
    "unpack_tiles",
    "upload_requests",
    "use_target",
    "validate",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # otherwise a type checker would accept any attribute name

    def __getattr__(name: str) -> Any:
        for module, names in _LAZY_NAMES.items():
            if name in names:
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
