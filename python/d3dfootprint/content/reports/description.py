"""One resource, step by step: `describe`."""

from __future__ import annotations

import dataclasses

import pyarrow as pa

from ...analysis import analyze
from ...descriptors import as_descs, format_info
from ...device import DEFAULT_DEVICE, GPUS, Device, allowing_everything
from ...dtypes import DescsLike, Records, as_dict
from ...enums import Dimension, Format, ResourceFlags
from ...subresources import copyable_footprints, mip_chains, tilings
from ...validation import explain, explain_alignment, validate
from ..described import SHAPE, size_texts
from ..files.catalog import Catalog
from ..views.blocks import Block, Blocks, Table, Text
from ..views.lists import more
from ..words import MSAA_NOTE, Json, bytes_text, counted, gpu_basis
from .options import Names, Option, failure_kinds, split_options
from .results import Result

_FOOTPRINTS_SHOWN = 32
_PIXEL_NOTES = {
    "converted": "The file's pixels need converting to this format.",
    "transcoded": "The file is Basis Universal, sized here as transcoded to this format.",
    "assumed": "The file is a source image, which is assumed to become this texture.",
    "xbox_tiled": "The file's pixels are Xbox-tiled; these are the sizes on Windows.",
}


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Description(Result):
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
    summary: Json | None
    _desc: Records
    _note: str | None

    def _view(self, is_brief: bool) -> list[Block]:
        desc, device = self._desc, self.device
        verdict = f"{'Valid' if self.valid else 'Invalid'} at feature level {device.feature_level}."
        head: list[Block] = [Text(verdict, "pass" if self.valid else "fail")]
        findings = zip(validate(desc, device=device), explain(desc, device=device), strict=True)
        for finding, sentence in findings:
            head.append(Text(f"  {'error' if finding['is_error'] else 'warning'}: {sentence}"))
        if is_brief:
            return head
        body = [Text(_title(desc)), *([Text(self._note)] if self._note else []), *head]
        if self.summary:
            if not self.valid:
                body.append(Text("What follows is for a device that allows it."))
                device = allowing_everything(device)
            for step in (_mips, _footprints, _tiles, _heap):
                body += step(desc, self.summary, device)
        return body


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
    (device, *_), reading = split_options(options, [DEFAULT_DEVICE.gpu])
    if reading:
        raise TypeError(f"{min(reading)} is for reading files; give it to load")
    kinds, descs = failure_kinds(fail_on), as_descs(resource)
    if descs.size != 1:
        raise ValueError(f"there are {descs.size} resources, but describe takes one")
    desc, pixels = descs.reshape(()).copy(), None
    if isinstance(resource, Catalog) and "pixels" in resource.columns:
        pixels = resource.columns["pixels"][0]
    is_valid = bool(analyze(desc, device=device, on_invalid="zero")["valid"])
    sized_on = device if is_valid else allowing_everything(device)
    summary = as_dict(analyze(desc, device=sized_on, on_invalid="zero"))
    return Description(
        failures=["invalid"] if "invalid" in kinds and not is_valid else [],
        device=device,
        valid=is_valid,
        summary=summary if summary["valid"] else None,
        _desc=desc,
        _note=_PIXEL_NOTES.get(str(pixels)),
    )


def _exact(count_bytes: int) -> str:
    return f"{count_bytes:,} bytes" + (
        f" ({bytes_text(count_bytes)})" if count_bytes >= 1024 else ""
    )


def _title(desc: Records) -> str:
    fields = as_dict(desc)
    size = size_texts(pa.table({name: desc[name].reshape(1) for name in SHAPE}))[0].as_py()
    words = [Dimension.names(fields["dimension"]), size]
    words += [Format.names(fields["format"])] if fields["format"] else []
    words += [f"{fields['sample_count']}x MSAA"] if fields["sample_count"] > 1 else []
    words += [ResourceFlags.names(fields["flags"])] if fields["flags"] else []
    return " ".join(map(str, words))


def _mips(desc: Records, summary: Json, device: Device) -> Blocks:
    if desc["dimension"] == Dimension.BUFFER:
        return
    info, mips = format_info(desc["format"]), mip_chains(desc, device=device).rows
    yield Text(f"Mips: {len(mips)}", "heading")
    unit = (
        f"4x4 block takes {info['bits'] // 8} bytes"
        if info["block_compressed"]
        else f"texel takes {info['bits']} bits"
    )
    storage = f"The format has {info['planes']} planes." if info["planes"] > 1 else f"A {unit}."
    yield Text(f"Each mip halves the sides, rounding down, to no less than 1. {storage}")
    rows = [[mip, *sides, f"{size:,}"] for mip, (*sides, size) in enumerate(mips.tolist())]
    yield Table(["Mip", "Width", "Height", "Depth", "Texel bytes"], rows, ">>>>>")
    slices = summary["texel_bytes"] // int(mips["texel_bytes"].sum())
    yield Text(
        f"Texels of {counted(slices, 'array slice')}: {_exact(summary['texel_bytes'])}, exactly."
    )


def _footprints(desc: Records, summary: Json, device: Device) -> Blocks:
    yield Text(
        f"Copyable footprints: {counted(summary['subresource_count'], 'subresource')}", "heading"
    )
    if not summary["has_footprint"]:
        yield Text("This resource has no copyable footprint.")
        return
    rows = copyable_footprints(desc, device=device).rows
    pitch = "512 bytes, as the format is planar" if rows["plane"].any() else "256 bytes"
    yield Text(
        f"In a staging buffer each row is padded to a multiple of {pitch}, and each subresource "
        "starts on a multiple of 512. The very last row is not padded."
    )
    keys = ["mip", "array_slice", "plane", "offset", "row_size", "row_pitch", "num_rows", "depth"]
    titles = ["Mip", "Slice", "Plane", "Offset", "Row size", "Pitch", "Rows", "Depth"]
    shown = rows[keys][:_FOOTPRINTS_SHOWN].tolist()
    yield Table(titles, [[f"{cell:,}" for cell in row] for row in shown], ">" * len(keys))
    yield from more(len(rows), len(shown))
    yield Text(f"Upload: {_exact(summary['copyable_bytes'])}, exactly.")


def _tiles(desc: Records, summary: Json, device: Device) -> Blocks:
    yield Text("Tiles, as a reserved resource", "heading")
    if not summary["tile_width"]:
        yield Text("This resource has no tile shape, so it cannot be reserved.")
        return
    shape = "x".join(str(summary[f"tile_{side}"]) for side in ("width", "height", "depth"))
    if desc["dimension"] != Dimension.BUFFER:
        test = "a whole number of tiles" if device.tiled_tier == 1 else "at least one tile"
        yield Text(
            f"A 64KB tile is {shape} texels. A mip is standard, not packed, if it is {test} "
            "along every axis."
        )
        if device.gpu != DEFAULT_DEVICE.gpu:
            yield Text(
                f"On {device.gpu}, the number of standard mips and all tile counts are estimates."
            )
    standard = tilings(desc, device=device).rows[: summary["standard_mips"]].tolist()
    if standard:
        rows = [[mip, *row] for mip, row in enumerate(standard)]
        yield Table(["Mip", "Across", "Down", "Deep", "First tile"], rows, ">>>>>")
    total = counted(summary["tile_count"], "tile")
    if packed := summary["packed_mips"]:
        yield Text(
            f"The driver may pack the last {counted(packed, 'mip')}, "
            f"so the total of {total} is an estimate."
        )
    elif summary["tile_count_is_exact"]:
        yield Text(f"No mip is packed, so the total is exactly {total}.")
    else:
        yield Text(f"No mip is expected to be packed, so the total of {total} is an estimate.")


def _heap(desc: Records, summary: Json, device: Device) -> Blocks:
    yield Text("Alignment and heap", "heading")
    reason = explain_alignment(desc, device=device)
    yield Text(f"{reason[0].upper()}{reason[1:]}.")
    fields = {summary["resolved_alignment"]: "allocation_bytes"}
    fields.setdefault(summary["min_alignment"], "min_allocation_bytes")
    exactness = "exactly" if summary["allocation_is_exact"] else f"an estimate for {device.gpu}"
    for alignment, field in fields.items():
        yield Text(f"Heap at an alignment of {alignment}: {_exact(summary[field])}, {exactness}.")
    if summary["allocation_is_exact"]:
        return
    yield Text("Estimated heap bytes on each GPU", "heading")
    rows = []
    for gpu in GPUS:
        sizes = analyze(desc, fields=fields.values(), device=dataclasses.replace(device, gpu=gpu))
        rows.append([gpu, *(f"{size:,}" for size in sizes.item()), gpu_basis(gpu)])
    titles = ["GPU", *(f"At {alignment}" for alignment in fields), "Model"]
    yield Table(titles, rows, f"<{'>' * len(fields)}<")
    if desc["sample_count"] > 1:
        yield Text(f"{MSAA_NOTE}.")
