"""One resource, step by step: `describe`."""

from __future__ import annotations

import dataclasses
from copy import deepcopy
from typing import cast

from ...analysis import analyze
from ...descriptors import as_descs
from ...device import DEFAULT_DEVICE, Device, allowing_everything
from ...dtypes import DescsLike, Records, as_dict
from ..files.catalog import Catalog
from ..json_forms import DescriptionJson, SummaryJson
from ..view_data import DescriptionData
from ..views.blocks import Block
from ..views.description import description_view
from ..words import Failure
from .options import Names, Option, failure_kinds, split_options
from .results import Result, device_json


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Description(Result[DescriptionJson]):
    """The result of `describe`. A notebook shows it step by step.

    Attributes
    ----------
    failures : list of str
        ["invalid"] if the resource is invalid and `fail_on` includes that, and otherwise empty.
    device : Device
        The device that was used. Its `gpu` is the first of the chosen GPUs.
    valid : bool
        Whether the resource is valid on that device.
    summary : dict or None
        The result of `analyze`. An invalid resource is analyzed on a device that allows it, and
        gives None if there is no such device.

    Examples
    --------
    >>> fp.describe(fp.texture2d(256, 256, "BC1_UNORM")).summary["resolved_mip_levels"]
    9
    """

    device: Device
    valid: bool
    summary: SummaryJson | None
    _desc: Records
    _pixels: str | None

    def _view(self, is_brief: bool) -> list[Block]:
        data = DescriptionData(
            desc=self._desc,
            device=self.device,
            valid=self.valid,
            summary=self.summary,
            pixels=self._pixels,
        )
        return description_view(data, is_brief)

    def _json(self) -> DescriptionJson:
        return {
            **self._verdict_json(),
            "device": device_json(self.device),
            "valid": self.valid,
            "summary": deepcopy(self.summary),
        }


def describe(resource: DescsLike, *, fail_on: Names = None, **options: Option) -> Description:
    """Work out one resource's mips, footprints, tiles and heap, as the `show` command does.

    Parameters
    ----------
    resource
        One descriptor, or a `Catalog` of one.
    fail_on
        Which of "invalid" and "unreadable" make `passed` false. The default is both.
    **options
        `device`, or any field of `Device`. The steps are for the first `gpu`.

    Returns
    -------
    Description
        A notebook shows the steps. `.passed` is false for an invalid resource.

    Raises
    ------
    ValueError
        If there is not exactly one resource, or an option's value is wrong.
    TypeError
        If there is no such option.

    Examples
    --------
    >>> fp.describe(fp.texture2d(30, 30, "BC1_UNORM"))
    <Description: Invalid at feature level 12_0.>
    """
    devices, reading_options = split_options(options, [DEFAULT_DEVICE.gpu])
    if reading_options:
        raise TypeError(f"{min(reading_options)} is for reading files; give it to load")
    device = devices[0]
    kinds_that_fail = failure_kinds(fail_on)
    descs = as_descs(resource)
    if descs.size != 1:
        raise ValueError(f"there are {descs.size} resources, but describe takes one")
    desc = descs.reshape(()).copy()

    summary = _summary(desc, device)
    is_valid = summary is not None
    failures: list[Failure] = []
    if not is_valid:
        summary = _summary(desc, allowing_everything(device))
        if "invalid" in kinds_that_fail:
            failures.append("invalid")
    return Description(
        failures=failures,
        device=device,
        valid=is_valid,
        summary=summary,
        _desc=desc,
        _pixels=_pixels_of(resource),
    )


def _summary(desc: Records, device: Device) -> SummaryJson | None:
    """Return the result of `analyze`, or None if the resource is invalid on this device."""
    record = analyze(desc, device=device, on_invalid="zero")
    if not record["valid"]:
        return None
    return cast("SummaryJson", as_dict(record))


def _pixels_of(resource: DescsLike) -> str | None:
    """Return what a file's pixels are like, such as "transcoded", if the resource is a file."""
    if isinstance(resource, Catalog) and "pixels" in resource.columns:
        return str(resource.columns["pixels"][0])
    return None
