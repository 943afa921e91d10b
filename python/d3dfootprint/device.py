"""The target that descriptors are judged against."""

import dataclasses
import functools
import numbers
from typing import Any

import numpy as np

from . import _core

_RANGES = {
    "tiled_tier": (0, _core.MAX_TILED_TIER),
    "address_bits_per_resource": (1, _core.MAX_ADDRESS_BITS),
    "address_bits_per_process": (1, _core.MAX_ADDRESS_BITS),
}
_BY_LEVEL: Any = None  # a field left at this takes what the feature level guarantees


def _described(default: Any, description: str) -> Any:
    return dataclasses.field(default=default, metadata={"description": description})


@dataclasses.dataclass(frozen=True)
class Device:
    """What the adapter and runtime allow. `feature_level` sets limits and defaults only.

    >>> Device("12_2").tiled_tier, Device("12_2", tiled_tier=4).tiled_tier
    (3, 4)
    """

    feature_level: str = _described("12_0", "feature level, from 10_0 to 12_2")
    _: dataclasses.KW_ONLY
    tiled_tier: int = _described(_BY_LEVEL, "tiled resources tier, from 0 to 4")
    unaligned_block_textures: bool = _described(_BY_LEVEL, "BC sides need not be multiples of 4")
    excess_mips: bool = _described(False, "mip_levels may pass the full chain")
    tight_alignment: bool = _described(False, "USE_TIGHT_ALIGNMENT is supported")
    tight_alignment_floor: bool = _described(False, "a tight resource may name an alignment")
    standard_swizzle: bool = _described(False, "64KB_STANDARD_SWIZZLE is supported")
    cross_adapter_row_major: bool = _described(False, "ROW_MAJOR textures can be written to")
    msaa_uav: bool = _described(False, "multisampled textures may have UAVs")
    large_msaa_64kb_alignment: bool = _described(False, "any MSAA texture may be 64KB-aligned")
    address_bits_per_resource: int = _described(40, "address bits, which limit a reserved buffer")
    address_bits_per_process: int = _described(40, "address bits, which limit any other buffer")

    def __post_init__(self) -> None:
        level = str(self.feature_level).upper().removeprefix("D3D_FEATURE_LEVEL_").replace(".", "_")
        if level not in _core.FEATURE_LEVELS:
            levels = ", ".join(map(repr, _core.FEATURE_LEVELS))
            raise ValueError(
                f"feature_level is {self.feature_level!r}, but must be one of {levels}"
            )
        object.__setattr__(self, "feature_level", level)
        guaranteed = _core.Device(_core.FEATURE_LEVELS[level])
        for name, value in self._options().items():
            checked = getattr(guaranteed, name) if value is None else _checked(name, value)
            object.__setattr__(self, name, checked)

    def _options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)[1:]}

    @functools.cached_property
    def _native(self) -> _core.Device:
        native = _core.Device(_core.FEATURE_LEVELS[self.feature_level])
        for name, value in self._options().items():
            setattr(native, name, value)
        return native

    def __getstate__(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _checked(name: str, value: Any) -> int:
    if name not in _RANGES:
        if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
            raise ValueError(f"{name} is {value!r}, but must be True or False")
        return bool(value)
    lowest, highest = _RANGES[name]
    if not isinstance(value, numbers.Integral) or not lowest <= int(value) <= highest:
        raise ValueError(f"{name} is {value!r}, but must be from {lowest} to {highest}")
    return int(value)


DEFAULT_DEVICE = Device()
