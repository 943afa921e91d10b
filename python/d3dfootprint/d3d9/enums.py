"""The enums of Direct3D 9 and the rules of its locks, made from the core's tables."""

from .._core import d3d9 as _tables
from .._inputs.names import NamedEnum, NamedFlags, define

Type = define(
    NamedEnum,
    "Type",
    __name__,
    _tables.TYPES,
    "D3DRTYPE_",
    doc="The kinds of buffer, texture and surface.",
)
Format = define(
    NamedEnum, "Format", __name__, _tables.FORMATS, "D3DFMT_", doc="D3DFORMAT: how data is stored."
)
Pool = define(
    NamedEnum, "Pool", __name__, _tables.POOLS, "D3DPOOL_", doc="D3DPOOL: where a resource lives."
)
Usage = define(
    NamedFlags, "Usage", __name__, _tables.USAGES, "D3DUSAGE_", doc="The D3DUSAGE flags."
)
LockFlags = define(
    NamedFlags, "LockFlags", __name__, _tables.LOCK_FLAGS, "D3DLOCK_", doc="The D3DLOCK flags."
)
Face = define(
    NamedEnum,
    "Face",
    __name__,
    _tables.FACES,
    "D3DCUBEMAP_FACE_",
    doc="D3DCUBEMAP_FACES: the faces of a cube map.",
)
Multisample = define(
    NamedEnum,
    "Multisample",
    __name__,
    _tables.MULTISAMPLES,
    "D3DMULTISAMPLE_",
    doc="D3DMULTISAMPLE_TYPE: the samples per pixel.",
)
HResult = define(
    NamedEnum, "HResult", __name__, _tables.HRESULTS, doc="What a lock call can return."
)
Event = define(NamedEnum, "Event", __name__, _tables.EVENTS, doc="The calls that `replay` follows.")
Rule = define(
    NamedEnum,
    "Rule",
    __name__,
    _tables.RULES,
    doc="The rules that `validate_locks` and `replay` check.",
)
