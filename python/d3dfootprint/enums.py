"""The enums of d3d12.h and the validity rules, made from the core's tables."""

from . import _core
from ._inputs.names import NamedEnum, NamedFlags, define

Format = define(
    NamedEnum,
    "Format",
    __name__,
    _core.FORMATS,
    "DXGI_FORMAT_",
    doc="DXGI_FORMAT: how texels are stored.",
)
Dimension = define(
    NamedEnum,
    "Dimension",
    __name__,
    _core.DIMENSIONS,
    "D3D12_RESOURCE_DIMENSION_",
    doc="D3D12_RESOURCE_DIMENSION: a buffer, or a 1D, 2D or 3D texture.",
)
Layout = define(
    NamedEnum,
    "Layout",
    __name__,
    _core.LAYOUTS,
    "D3D12_TEXTURE_LAYOUT_",
    doc="D3D12_TEXTURE_LAYOUT: how texels are arranged in memory.",
)
ResourceFlags = define(
    NamedFlags,
    "ResourceFlags",
    __name__,
    _core.RESOURCE_FLAGS,
    "D3D12_RESOURCE_FLAG_",
    doc="D3D12_RESOURCE_FLAGS: how a resource may be used.",
)
HeapFlags = define(
    NamedFlags,
    "HeapFlags",
    __name__,
    _core.HEAP_FLAGS,
    "D3D12_HEAP_FLAG_",
    doc="D3D12_HEAP_FLAGS: what a heap may hold, and who may share it.",
)
HeapType = define(
    NamedEnum,
    "HeapType",
    __name__,
    _core.HEAP_TYPES,
    "D3D12_HEAP_TYPE_",
    doc="D3D12_HEAP_TYPE: whether a heap is for the GPU, uploads or readback.",
)
Rule = define(NamedEnum, "Rule", __name__, _core.RULES, doc="The rules that `validate` checks.")
