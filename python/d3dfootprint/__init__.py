"""What Direct3D would say about a resource, without a GPU, for millions of resources at once."""

from . import _core, d3d9
from .analysis import AllocationInfo, allocation_info, analyze, drop_mips
from .arrow import analyze_arrow
from .descriptors import as_descs, buffer, format_info, texture1d, texture2d, texture3d
from .device import Device
from .dtypes import (
    FINDING,
    FOOTPRINT,
    MIP,
    REGION_FOOTPRINT,
    RESOURCE_DESC,
    RESOURCE_DESC1,
    SUMMARY,
    TILE,
    TILING,
    UPLOAD_REQUEST,
)
from .enums import Dimension, Format, HeapFlags, HeapType, Layout, ResourceFlags, Rule
from .errors import InvalidDescriptorError
from .files import Catalog, Problem, load
from .files.pixels import Texture, read_texture
from .ragged import Footprints, Ragged, StagingLayout, Tilings
from .regions import region_footprints, region_tiles, upload_requests
from .staging import pack, subresource_views, unpack
from .subresources import copyable_footprints, mip_chains, staging_layout, tilings
from .targets import active_target, available_targets, use_target
from .validation import explain, explain_alignment, validate

__version__ = _core.VERSION

#: The `start_tile` of a packed mip.
PACKED_TILE = _core.CONSTANTS["PACKED_TILE"]

__all__ = [
    "FINDING",
    "FOOTPRINT",
    "MIP",
    "PACKED_TILE",
    "REGION_FOOTPRINT",
    "RESOURCE_DESC",
    "RESOURCE_DESC1",
    "SUMMARY",
    "TILE",
    "TILING",
    "UPLOAD_REQUEST",
    "AllocationInfo",
    "Catalog",
    "Device",
    "Dimension",
    "Footprints",
    "Format",
    "HeapFlags",
    "HeapType",
    "InvalidDescriptorError",
    "Layout",
    "Problem",
    "Ragged",
    "ResourceFlags",
    "Rule",
    "StagingLayout",
    "Texture",
    "Tilings",
    "active_target",
    "allocation_info",
    "analyze",
    "analyze_arrow",
    "as_descs",
    "available_targets",
    "buffer",
    "copyable_footprints",
    "d3d9",
    "drop_mips",
    "explain",
    "explain_alignment",
    "format_info",
    "load",
    "mip_chains",
    "pack",
    "read_texture",
    "region_footprints",
    "region_tiles",
    "staging_layout",
    "subresource_views",
    "texture1d",
    "texture2d",
    "texture3d",
    "tilings",
    "unpack",
    "upload_requests",
    "use_target",
    "validate",
]
