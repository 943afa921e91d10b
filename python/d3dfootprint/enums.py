"""The enums of d3d12.h and the validity rules, made from the core's tables."""

from . import _core
from ._names import NamedEnum, NamedFlags, define

Format = define(NamedEnum, "Format", __name__, _core.FORMATS, "DXGI_FORMAT_")
Dimension = define(NamedEnum, "Dimension", __name__, _core.DIMENSIONS, "D3D12_RESOURCE_DIMENSION_")
Layout = define(NamedEnum, "Layout", __name__, _core.LAYOUTS, "D3D12_TEXTURE_LAYOUT_")
ResourceFlags = define(
    NamedFlags, "ResourceFlags", __name__, _core.RESOURCE_FLAGS, "D3D12_RESOURCE_FLAG_"
)
HeapFlags = define(NamedFlags, "HeapFlags", __name__, _core.HEAP_FLAGS, "D3D12_HEAP_FLAG_")
HeapType = define(NamedEnum, "HeapType", __name__, _core.HEAP_TYPES, "D3D12_HEAP_TYPE_")
Rule = define(NamedEnum, "Rule", __name__, _core.RULES)
