"""What `describe` says: one resource's mips, footprints, tiles and heap, step by step."""

import dataclasses

import pyarrow as pa

from ...analysis import analyze
from ...descriptors import format_info
from ...device import DEFAULT_DEVICE, GPUS, Device, allowing_everything
from ...dtypes import Records
from ...enums import Dimension, Format, ResourceFlags
from ...subresources import copyable_footprints, mip_chains, tilings
from ...validation import explain_alignment
from ..described import SHAPE, size_texts
from ..json_forms import SummaryJson
from ..messages import Message
from ..rule_messages import findings
from ..view_data import DescriptionData
from ..words import MSAA_NOTE, bytes_text, counted, gpu_basis
from .blocks import Block, Blocks, Table, Text
from .lists import more

_MAX_FOOTPRINTS_SHOWN = 32
_FOOTPRINT_TITLES = {
    "mip": "Mip",
    "array_slice": "Slice",
    "plane": "Plane",
    "offset": "Offset",
    "row_size": "Row size",
    "row_pitch": "Pitch",
    "num_rows": "Rows",
    "depth": "Depth",
}
_PIXEL_NOTES = {
    "converted": "The file's pixels need converting to this format.",
    "transcoded": "The file is Basis Universal, sized here as transcoded to this format.",
    "assumed": "The file is a source image, which is assumed to become this texture.",
    "xbox_tiled": "The file's pixels are Xbox-tiled; these are the sizes on Windows.",
}


def description_view(description: DescriptionData, is_brief: bool) -> list[Block]:
    """Return every step, or in the brief form only whether the resource is valid."""
    if is_brief:
        return list(_validity(description))
    desc = description.desc
    blocks: list[Block] = [Text(_title(desc))]
    if description.pixels in _PIXEL_NOTES:
        blocks.append(Text(_PIXEL_NOTES[description.pixels]))
    blocks += _validity(description)

    summary = description.summary
    if summary is None:
        return blocks
    device = description.device
    if not description.valid:
        blocks.append(Text("What follows is for a device that allows it."))
        device = allowing_everything(device)
    if desc["dimension"] != Dimension.BUFFER:
        blocks += _mips(desc, summary, device)
    blocks += _footprints(desc, summary, device)
    blocks += _tiles(desc, summary, device)
    blocks += _heap(desc, summary, device)
    return blocks


def _title(desc: Records) -> str:
    """Return text such as "TEXTURE2D 256x256 BC1_UNORM"."""
    as_table = pa.table({field: pa.array(desc[field].reshape(1)) for field in SHAPE})
    words = [Dimension.names(int(desc["dimension"])), size_texts(as_table)[0].as_py()]
    if desc["format"]:
        words.append(Format.names(int(desc["format"])))
    if desc["sample_count"] > 1:
        words.append(f"{int(desc['sample_count'])}x MSAA")
    if desc["flags"]:
        words.append(ResourceFlags.names(int(desc["flags"])))
    return " ".join(str(word) for word in words)


def _validity(description: DescriptionData) -> Blocks:
    """Say whether the resource is valid, and list its errors and warnings."""
    level = description.device.feature_level
    if description.valid:
        yield Text(f"Valid at feature level {level}.", "pass")
    else:
        yield Text(f"Invalid at feature level {level}.", "fail")
    for finding in findings(description.desc, description.device):
        severity = "error" if finding.is_error else "warning"
        yield Text(Message(f"  {severity}: {finding.sentence}", finding.sentence.options))


def _mips(desc: Records, summary: SummaryJson, device: Device) -> Blocks:
    mips = mip_chains(desc, device=device).rows
    yield Text(f"Mips: {len(mips)}", "heading")
    yield Text(f"Each mip halves the sides, rounding down, to no less than 1. {_storage(desc)}")
    rows = []
    for mip, (width, height, depth, texel_bytes) in enumerate(mips.tolist()):
        rows.append([mip, width, height, depth, f"{texel_bytes:,}"])
    yield Table(["Mip", "Width", "Height", "Depth", "Texel bytes"], rows, ">>>>>")
    slice_bytes = int(mips["texel_bytes"].sum())
    slices = counted(summary["texel_bytes"] // slice_bytes, "array slice")
    yield Text(f"Texels of {slices}: {_in_full(summary['texel_bytes'])}, exactly.")


def _storage(desc: Records) -> str:
    """Say how the resource's format stores its texels."""
    info = format_info(desc["format"])
    if info["planes"] > 1:
        return f"The format has {info['planes']} planes."
    if info["block_compressed"]:
        return f"A 4x4 block takes {info['bits'] // 8} bytes."
    return f"A texel takes {info['bits']} bits."


def _footprints(desc: Records, summary: SummaryJson, device: Device) -> Blocks:
    subresources = counted(summary["subresource_count"], "subresource")
    yield Text(f"Copyable footprints: {subresources}", "heading")
    if not summary["has_footprint"]:
        yield Text("This resource has no copyable footprint.")
        return
    footprints = copyable_footprints(desc, device=device).rows
    pitch = "512 bytes, as the format is planar" if footprints["plane"].any() else "256 bytes"
    yield Text(
        f"In a staging buffer each row is padded to a multiple of {pitch}, and each subresource "
        "starts on a multiple of 512. The very last row is not padded."
    )
    rows = []
    for footprint in footprints[:_MAX_FOOTPRINTS_SHOWN]:
        rows.append([f"{int(footprint[field]):,}" for field in _FOOTPRINT_TITLES])
    yield Table(list(_FOOTPRINT_TITLES.values()), rows, ">" * len(_FOOTPRINT_TITLES))
    yield from more(len(footprints), len(rows))
    yield Text(f"Upload: {_in_full(summary['copyable_bytes'])}, exactly.")


def _tiles(desc: Records, summary: SummaryJson, device: Device) -> Blocks:
    yield Text("Tiles, as a reserved resource", "heading")
    if not summary["tile_width"]:
        yield Text("This resource has no tile shape, so it cannot be reserved.")
        return
    if desc["dimension"] != Dimension.BUFFER:
        yield from _tile_shape(summary, device)
    standard_mips = tilings(desc, device=device).rows[: summary["standard_mips"]]
    if len(standard_mips):
        rows = [[mip, *tiling] for mip, tiling in enumerate(standard_mips.tolist())]
        yield Table(["Mip", "Across", "Down", "Deep", "First tile"], rows, ">>>>>")
    yield _tile_count(summary)


def _tile_shape(summary: SummaryJson, device: Device) -> Blocks:
    shape = f"{summary['tile_width']}x{summary['tile_height']}x{summary['tile_depth']}"
    condition = "a whole number of tiles" if device.tiled_tier == 1 else "at least one tile"
    yield Text(
        f"A 64KB tile is {shape} texels. A mip is standard, not packed, if it is {condition} "
        "along every axis."
    )
    if device.gpu != DEFAULT_DEVICE.gpu:
        yield Text(
            f"On {device.gpu}, the number of standard mips and all tile counts are estimates."
        )


def _tile_count(summary: SummaryJson) -> Text:
    tiles = counted(summary["tile_count"], "tile")
    if summary["packed_mips"]:
        mips = counted(summary["packed_mips"], "mip")
        return Text(f"The driver may pack the last {mips}, so the total of {tiles} is an estimate.")
    if summary["tile_count_is_exact"]:
        return Text(f"No mip is packed, so the total is exactly {tiles}.")
    return Text(f"No mip is expected to be packed, so the total of {tiles} is an estimate.")


def _heap(desc: Records, summary: SummaryJson, device: Device) -> Blocks:
    yield Text("Alignment and GPU memory", "heading")
    reason = explain_alignment(desc, device=device)
    yield Text(f"{reason[0].upper()}{reason[1:]}.")

    heap_by_alignment = {summary["resolved_alignment"]: summary["allocation_bytes"]}
    heap_by_alignment.setdefault(summary["min_alignment"], summary["min_allocation_bytes"])
    exactness = "exactly" if summary["allocation_is_exact"] else f"an estimate for {device.gpu}"
    for alignment, heap_bytes in heap_by_alignment.items():
        yield Text(
            f"GPU memory at an alignment of {alignment}: {_in_full(heap_bytes)}, {exactness}."
        )
    if not summary["allocation_is_exact"]:
        yield from _heap_on_each_gpu(desc, summary, device)


def _heap_on_each_gpu(desc: Records, summary: SummaryJson, device: Device) -> Blocks:
    field_by_alignment = {summary["resolved_alignment"]: "allocation_bytes"}
    field_by_alignment.setdefault(summary["min_alignment"], "min_allocation_bytes")
    rows = []
    for gpu in GPUS:
        sizes = analyze(desc, device=dataclasses.replace(device, gpu=gpu))
        figures = [f"{int(sizes[field]):,}" for field in field_by_alignment.values()]
        rows.append([gpu, *figures, gpu_basis(gpu)])
    figure_titles = [f"At {alignment}" for alignment in field_by_alignment]
    kinds = "<" + ">" * len(figure_titles) + "<"
    yield Text("Estimated GPU memory on each GPU", "heading")
    yield Table(["GPU", *figure_titles, "Model"], rows, kinds)
    if desc["sample_count"] > 1:
        yield Text(f"{MSAA_NOTE}.")


def _in_full(size_bytes: int) -> str:
    """Write bytes without rounding, as in "131,072 bytes (128.0 KiB)"."""
    if size_bytes < 1024:
        return f"{size_bytes:,} bytes"
    return f"{size_bytes:,} bytes ({bytes_text(size_bytes)})"
