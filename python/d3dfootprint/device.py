"""The adapter that descriptors are checked against. The core defines its fields."""

import dataclasses
import functools
import itertools
import numbers
from typing import Any

import numpy as np

from . import _core


def _guaranteed_at(level: int) -> dict[str, int | str]:
    """Give the value of each field at a feature level."""
    native = _core.Device(level)
    fields = {name: getattr(native, name) for name in _core.DEVICE_FIELDS}
    fields["gpu"] = GPUS[fields["gpu"]]
    return fields


#: The names that `gpu` takes.
GPUS = tuple(_core.GPUS)
_LEVELS = {name: _guaranteed_at(number) for name, number in _core.FEATURE_LEVELS.items()}


def _with_core_fields(cls: type[Any]) -> type[Any]:
    """Make the class a dataclass of the core's fields. A default that varies by level is None."""
    for name, (_, _, description) in _core.DEVICE_FIELDS.items():
        defaults = {fields[name] for fields in _LEVELS.values()}
        varies_by_level = len(defaults) > 1
        default = defaults.pop()
        cls.__annotations__[name] = type(default)
        field = dataclasses.field(
            default=None if varies_by_level else default, metadata={"description": description}
        )
        setattr(cls, name, field)
    return dataclasses.dataclass(frozen=True, init=False)(cls)


@_with_core_fields
class Device:
    """What an adapter and its runtime allow. It is a frozen dataclass.

    Parameters
    ----------
    feature_level
        From "10_0" to "12_2". It sets the size limits, and the defaults of the other fields.
    **fields
        Capabilities that differ from what the feature level guarantees, such as `tiled_tier` or
        `tight_alignment`. The field `gpu` is one of `GPUS`, and chooses the GPU whose heap sizes
        are estimated. docs/api.md lists all the fields.

    Raises
    ------
    TypeError
        If a field is unknown.
    ValueError
        If a value is out of range.

    Examples
    --------
    >>> fp.Device("12_2").tiled_tier, fp.Device("12_2", tiled_tier=4).tiled_tier
    (3, 4)
    """

    # The fields that the user set. `dataclasses.replace` passes them on, so that the other fields
    # can take the defaults of the new feature level.
    _chosen: dataclasses.InitVar[dict[str, Any] | None] = None
    feature_level: str = dataclasses.field(
        default="12_0", metadata={"description": "feature level, from 10_0 to 12_2"}
    )

    def __init__(self, feature_level: str = "12_0", **fields: Any) -> None:
        if "_chosen" in fields:
            # `replace` passes its changes, then `_chosen`, then the old value of every other field.
            changes = itertools.takewhile(lambda item: item[0] != "_chosen", fields.items())
            fields = fields["_chosen"] | dict(changes)
        for name in fields:
            if name not in _core.DEVICE_FIELDS:
                known = ", ".join(_core.DEVICE_FIELDS)
                raise TypeError(f"Device has no field {name!r}; it has {known}")
        level = _checked_level(feature_level)
        chosen = {name: _checked(name, each) for name, each in fields.items() if each is not None}
        vars(self).update(_LEVELS[level] | chosen, feature_level=level, _chosen=chosen)

    @functools.cached_property
    def _native(self) -> _core.Device:
        native = _core.Device(_core.FEATURE_LEVELS[self.feature_level])
        for name in _core.DEVICE_FIELDS:
            value = getattr(self, name)
            setattr(native, name, _core.GPUS[value] if name == "gpu" else value)
        return native

    def __getstate__(self) -> dict[str, Any]:
        """Leave the core's copy of the device out of a pickle."""
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickled device."""
        # A pickle from version 0.1 does not say which fields the user set, so all count as set.
        fields = {name: state[name] for name in _core.DEVICE_FIELDS if name in state}
        Device.__init__(self, state["feature_level"], **state.get("_chosen", fields))


def _checked_level(given: str) -> str:
    level = str(given).upper().removeprefix("D3D_FEATURE_LEVEL_").replace(".", "_")
    if level not in _LEVELS:
        levels = ", ".join(map(repr, _LEVELS))
        raise ValueError(f"feature_level is {given!r}, but must be one of {levels}")
    return level


def _checked(name: str, value: object) -> int | str:
    """Give a field's value in its usual form, or raise ValueError."""
    if name == "gpu":
        gpu = str(value).lower().replace("_", "-")
        if gpu not in GPUS:
            raise ValueError(f"gpu is {value!r}, but must be one of {', '.join(GPUS)}")
        return gpu
    if isinstance(_LEVELS["12_0"][name], bool):
        if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
            raise ValueError(f"{name} is {value!r}, but must be True or False")
        return bool(value)
    lowest, highest, _ = _core.DEVICE_FIELDS[name]
    if not isinstance(value, numbers.Integral) or not lowest <= int(value) <= highest:
        raise ValueError(f"{name} is {value!r}, but must be from {lowest} to {highest}")
    return int(value)


def allowing_everything(device: Device) -> Device:
    """Return a device with the same GPU, and every capability and limit at its highest."""
    fields: dict[str, int | str] = {
        name: highest for name, (_, highest, _) in _core.DEVICE_FIELDS.items()
    }
    fields["gpu"] = device.gpu
    return Device(max(_LEVELS), **fields)


def chosen_gpu(device: Device) -> str | None:
    """Return the GPU that the user gave a device, or None if it has the default."""
    gpu: str | None = vars(device)["_chosen"].get("gpu")
    return gpu


DEFAULT_DEVICE = Device()
