"""The enums of Direct3D 9 and the rules of its locks, made from the core's tables."""

from .._core import d3d9 as _tables
from .._names import NamedEnum, NamedFlags, define

Type = define(NamedEnum, "Type", __name__, _tables.TYPES, "D3DRTYPE_")
Format = define(NamedEnum, "Format", __name__, _tables.FORMATS, "D3DFMT_")
Pool = define(NamedEnum, "Pool", __name__, _tables.POOLS, "D3DPOOL_")
Usage = define(NamedFlags, "Usage", __name__, _tables.USAGES, "D3DUSAGE_")
LockFlags = define(NamedFlags, "LockFlags", __name__, _tables.LOCK_FLAGS, "D3DLOCK_")
Face = define(NamedEnum, "Face", __name__, _tables.FACES, "D3DCUBEMAP_FACE_")
Multisample = define(NamedEnum, "Multisample", __name__, _tables.MULTISAMPLES, "D3DMULTISAMPLE_")
HResult = define(NamedEnum, "HResult", __name__, _tables.HRESULTS)
Event = define(NamedEnum, "Event", __name__, _tables.EVENTS)
Rule = define(NamedEnum, "Rule", __name__, _tables.RULES)
