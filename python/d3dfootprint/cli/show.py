"""`d3dfootprint show`: one resource, step by step."""

import argparse
import dataclasses
import os
import re
from typing import Any

import pyarrow as pa

import d3dfootprint as fp

from ..device import allowing_everything
from ..dtypes import Records, as_dict
from ..reports.options import gpu_basis
from ..reports.tables import SHAPE, size_texts
from ..reports.wording import MSAA_NOTE, bytes_text, counted
from .parser import device_of
from .terminal import heading, print_table, say, warn, with_options
from .values import exit_status, reading_keywords

_FIELD_OPTIONS = ("mip_levels", "array_size", "sample_count", "flags", "layout", "alignment")
_FOOTPRINTS_SHOWN = 32
_PIXEL_NOTES = {
    "converted": "The file's pixels need converting to this format.",
    "transcoded": "The file is Basis Universal, sized here as transcoded to this format.",
    "assumed": "The file is a source image, assumed to become this texture.",
    "xbox_tiled": "The file's pixels are Xbox-tiled; these are the sizes on Windows.",
}


def run(options: argparse.Namespace) -> int:
    device, note = device_of(options), None
    for gpu in options.gpu or ():
        fp.Device(gpu=gpu)  # all are listed anyway, but a typo is still an error
    fields = {
        name: value for name in _FIELD_OPTIONS if (value := getattr(options, name)) is not None
    }
    if options.format is None and (os.path.exists(options.subject) or not _sides(options.subject)):
        catalog = fp.load(options.subject, **reading_keywords(options))
        for problem in catalog.problems:
            warn(f"{problem.name}: {with_options(problem.message)}")
        if catalog.problems and not len(catalog):
            return exit_status(options, unreadable=True)
        if len(catalog) != 1:
            raise ValueError(
                f"{options.subject} holds {len(catalog)} resources, but show takes one"
            )
        if options.set:  # a report refuses a value that no row takes
            fp.report(options.subject, **reading_keywords(options))
        given = as_dict(catalog.descs[0])
        given["array_size" if "array_size" in fields else "depth_or_array_size"] = given.pop(
            "depth_or_array_size"
        )
        desc = _build(lambda: fp.as_descs(given | fields))
        note = _PIXEL_NOTES.get(next(iter(catalog.columns.get("pixels", [])), ""))
    else:
        if options.set:
            raise ValueError("--set changes nothing: it only fills a field that a table lacks")
        desc = _from_words(options.subject, options.format, fields)

    is_valid = bool(fp.analyze(desc, device=device, on_invalid="zero")["valid"])
    _print_verdict(desc, device, is_valid, note)
    sized_on = device if is_valid else allowing_everything(device)
    summary = as_dict(fp.analyze(desc, device=sized_on, on_invalid="zero"))
    if summary["valid"]:
        if not is_valid:
            say("What follows is for a device that allows it.")
        for print_step in (_print_mips, _print_footprints, _print_tiles, _print_heap):
            print_step(desc, summary, sized_on)
    return exit_status(options, invalid=not is_valid)


def _sides(text: str) -> list[str]:
    match = re.fullmatch(r"(\d+)(?:[x\u00d7](\d+))?(?:[x\u00d7](\d+))?", text.lower())
    return [side for side in match.groups() if side] if match else []


def _build(make: Any) -> Records:
    try:
        return fp.as_descs(make())
    except fp.InvalidDescriptorError as error:
        raise ValueError("; ".join(error.reasons)) from None
    except TypeError as error:
        raise ValueError(str(error)) from None


def _from_words(size: str, format: str | None, fields: dict[str, str]) -> Records:
    sides = _sides(size)
    if not sides:
        raise ValueError(f"{size!r} is no size; write it like 1024x1024")
    if format is None and len(sides) > 1:
        raise ValueError(f"a texture needs a format, as in: show {size} BC7_UNORM")
    makers: list[Any] = [fp.texture1d, fp.texture2d, fp.texture3d]
    if format is None:
        return _build(lambda: fp.buffer(size, **fields))
    return _build(lambda: makers[len(sides) - 1](*sides, format, **fields))


def _exact(count_bytes: int) -> str:
    return f"{count_bytes:,} bytes" + (
        f" ({bytes_text(count_bytes)})" if count_bytes >= 1024 else ""
    )


def _print_verdict(desc: Records, device: fp.Device, is_valid: bool, note: str | None) -> None:
    fields = as_dict(desc)
    size = size_texts(pa.table({name: desc.reshape(1)[name] for name in SHAPE}))[0]
    words = [fp.Dimension.names(fields["dimension"]), size]
    words += [fp.Format.names(fields["format"])] if fields["format"] else []
    words += [f"{fields['sample_count']}x MSAA"] if fields["sample_count"] > 1 else []
    words += [fp.ResourceFlags.names(fields["flags"])] if fields["flags"] else []
    say(" ".join(map(str, words)), "bold")
    if note:
        say(note)
    verdict = f"{'Valid' if is_valid else 'Invalid'} at feature level {device.feature_level}."
    say(verdict, "green" if is_valid else "red")
    findings = zip(fp.validate(desc, device=device), fp.explain(desc, device=device), strict=True)
    for finding, sentence in findings:
        say(f"{'error' if finding['is_error'] else 'warning'}: {with_options(sentence)}", indent=2)


def _print_mips(desc: Records, summary: dict[str, Any], device: fp.Device) -> None:
    if desc["dimension"] == fp.Dimension.BUFFER:
        return
    info, mips = fp.format_info(desc["format"]), fp.mip_chains(desc, device=device).rows
    heading(f"Mips: {len(mips)}")
    unit = (
        f"4x4 block takes {info['bits'] // 8} bytes"
        if info["block_compressed"]
        else f"texel takes {info['bits']} bits"
    )
    storage = f"The format has {info['planes']} planes." if info["planes"] > 1 else f"A {unit}."
    say(f"Each mip halves the sides, rounding down, to no less than 1. {storage}")
    rows = [[mip, *sides, f"{size:,}"] for mip, (*sides, size) in enumerate(mips.tolist())]
    print_table(["Mip", "Width", "Height", "Depth", "Texel bytes"], rows, ">>>>>")
    slices = summary["texel_bytes"] // int(mips["texel_bytes"].sum())
    say(f"Texels of {counted(slices, 'array slice')}: {_exact(summary['texel_bytes'])}, exactly.")


def _print_footprints(desc: Records, summary: dict[str, Any], device: fp.Device) -> None:
    heading(f"Copyable footprints: {counted(summary['subresource_count'], 'subresource')}")
    if not summary["has_footprint"]:
        say("This resource has no copyable footprint.")
        return
    rows = fp.copyable_footprints(desc, device=device).rows
    pitch = "512 bytes, as the format is planar" if rows["plane"].any() else "256 bytes"
    say(
        f"In a staging buffer each row is padded to a multiple of {pitch}, and each subresource "
        "starts on a multiple of 512. The very last row is not padded."
    )
    keys = ["mip", "array_slice", "plane", "offset", "row_size", "row_pitch", "num_rows", "depth"]
    titles = ["Mip", "Slice", "Plane", "Offset", "Row size", "Pitch", "Rows", "Depth"]
    shown = rows[keys][:_FOOTPRINTS_SHOWN].tolist()
    print_table(titles, [[f"{cell:,}" for cell in row] for row in shown], ">" * len(keys))
    if len(rows) > len(shown):
        say(f"and {len(rows) - len(shown):,} more")
    say(f"Upload: {_exact(summary['copyable_bytes'])}, exactly.")


def _print_tiles(desc: Records, summary: dict[str, Any], device: fp.Device) -> None:
    heading("Tiles, as a reserved resource")
    if not summary["tile_width"]:
        say("This resource has no tile shape, so it cannot be reserved.")
        return
    shape = "x".join(str(summary[f"tile_{side}"]) for side in ("width", "height", "depth"))
    if desc["dimension"] != fp.Dimension.BUFFER:
        test = "is whole tiles" if device.tiled_tier == 1 else "fills a tile"
        say(f"A 64KB tile is {shape} texels. A mip that {test} on every axis is standard.")
        if device.gpu != fp.Device().gpu:
            say(f"On {device.gpu}, which mips are standard and all tile counts are estimates.")
    standard = fp.tilings(desc, device=device).rows[: summary["standard_mips"]].tolist()
    if standard:
        rows = [[mip, *row] for mip, row in enumerate(standard)]
        print_table(["Mip", "Across", "Down", "Deep", "First tile"], rows, ">>>>>")
    total = counted(summary["tile_count"], "tile")
    if packed := summary["packed_mips"]:
        say(
            f"The driver may pack the last {counted(packed, 'mip')}, "
            f"so the total of {total} is an estimate."
        )
    elif summary["tile_count_is_exact"]:
        say(f"No mip is packed, so the total is exactly {total}.")
    else:
        say(f"No mip is expected to be packed, so the total of {total} is an estimate.")


def _print_heap(desc: Records, summary: dict[str, Any], device: fp.Device) -> None:
    heading("Alignment and heap")
    reason = fp.explain_alignment(desc, device=device)
    say(f"{reason[0].upper()}{reason[1:]}.")
    fields = {summary["resolved_alignment"]: "allocation_bytes"}
    fields.setdefault(summary["min_alignment"], "min_allocation_bytes")
    exactness = "exactly" if summary["allocation_is_exact"] else f"an estimate for {device.gpu}"
    for alignment, field in fields.items():
        say(f"Heap at an alignment of {alignment}: {_exact(summary[field])}, {exactness}.")
    if summary["allocation_is_exact"]:
        return
    heading("Estimated heap bytes on each GPU")
    rows = []
    for gpu in fp.GPUS:
        sizes = fp.analyze(
            desc, fields=fields.values(), device=dataclasses.replace(device, gpu=gpu)
        )
        rows.append([gpu, *(f"{size:,}" for size in sizes.item()), gpu_basis(gpu)])
    titles = ["GPU", *(f"At {alignment}" for alignment in fields), "Model"]
    print_table(titles, rows, f"<{'>' * len(fields)}<")
    if desc["sample_count"] > 1:
        say(f"{MSAA_NOTE}.")
