"""The Waste section of a report."""

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import total
from ..json_forms import FolderSavingJson, UncompressedTextureJson
from ..view_data import ReportData, Uncompressed, Waste, WithoutMips, json_rows
from ..words import MEASURES, bytes_text, counted
from . import limits, lists
from .blocks import Blocks, Table, Text
from .totals import gpus_by_value

# A saving below this share of the heap is not worth a reader's time.
_TRIVIAL_SHARE = 0.01


def savings(report: ReportData) -> Blocks:
    """Say what could be saved, and where."""
    waste = report.waste
    trivial_bytes = report.totals["heap_bytes"] * _TRIVIAL_SHARE
    if waste["uncompressed"]["saved_bytes"] > trivial_bytes:
        yield from _uncompressed(waste["uncompressed"])
    if report.size_caps:
        yield from _size_caps(report)
    if waste["without_mips"]["heap_bytes"] > trivial_bytes:
        yield from _without_mips(waste["without_mips"])
    # Only an allocator can ask for this alignment, and only that measure counts on it.
    if report.measure == "min-heap" and waste["saved_at_4kb_bytes"] > trivial_bytes:
        yield from _small_alignment(waste, report.by["folder"])
    if waste["saved_msaa_bytes"] > trivial_bytes:
        saved = bytes_text(waste["saved_msaa_bytes"])
        yield Text(f"64KB alignment of small MSAA textures would save an estimated {saved}.")


def _uncompressed(found: Uncompressed) -> Blocks:
    saved = bytes_text(found["saved_bytes"])
    textures = counted(found["textures"], "large uncompressed texture")
    yield Text(f"BC formats would save an estimated {saved} on {textures}.")
    largest = json_rows(found["largest"], UncompressedTextureJson)
    if any(row["bc_size"] != row["size"] for row in largest):
        yield Text(
            "BC formats need sides that are multiples of 4, so resize where a size is given."
        )
    rows = [
        [*lists.resource_cells(row), _bc_target(row), bytes_text(row["saved_as_bc_bytes"])]
        for row in largest
    ]
    yield from lists.resources(rows, "Change to", "Saved (est.)")
    yield from lists.more(found["textures"], len(rows))


def _bc_target(texture: UncompressedTextureJson) -> str:
    """Return the BC format, and the new size if the texture needs one."""
    if texture["bc_size"] == texture["size"]:
        return texture["bc_format"]
    return f"{texture['bc_size']} {texture['bc_format']}"


def _size_caps(report: ReportData) -> Blocks:
    """List the budgeted total under each cap. A budget must hold on every GPU, so show them all."""
    caps = report.size_caps[::-1]
    totals_by_gpu = {
        gpu: tuple(bytes_text(cap.budgeted_bytes_by_gpu[gpu]) for cap in caps)
        for gpu in report.budgeted_bytes_by_gpu
    }
    gpu_columns = gpus_by_value(totals_by_gpu)
    first_gpu = report.device.gpu
    titles = ["Longest side", "Total", "Saved"]
    if limits.is_estimate(report.measure):
        titles = ["Longest side", *gpu_columns.values(), f"Saved on {first_gpu}"]

    rows = []
    for position, cap in enumerate(caps):
        saved_bytes = report.budgeted_bytes_by_gpu[first_gpu] - cap.budgeted_bytes_by_gpu[first_gpu]
        totals = [column[position] for column in gpu_columns]
        rows.append([str(cap.totals["max_size"]), *totals, bytes_text(saved_bytes)])
    text = f"A cap on every texture's size would leave this {MEASURES[report.measure]}."
    yield Text(f"{text} Try one with --max-size.")
    yield Table(titles, rows, ">" * len(titles))


def _without_mips(found: WithoutMips) -> Blocks:
    heap = bytes_text(found["heap_bytes"])
    textures = counted(found["textures"], "large texture")
    yield Text(f"An estimated {heap} is in {textures} with no mips.")
    yield from lists.resources_with_heap(found["largest"])
    yield from lists.more(found["textures"], len(found["largest"]))


def _small_alignment(waste: Waste, all_folders: pa.Table) -> Blocks:
    saved = bytes_text(waste["saved_at_4kb_bytes"])
    textures = counted(waste["textures"], "texture")
    yield Text(
        f"4KB alignment would save an estimated {saved} on {textures}. "
        "The total at the smallest alignments already counts on that."
    )
    rows = [
        [folder["key"], bytes_text(folder["saved_at_4kb_bytes"])]
        for folder in json_rows(waste["by_folder"], FolderSavingJson)
    ]
    yield Table(["Folder", "Saved (est.)"], rows, "n>")
    has_saving = pc.greater(all_folders["saved_at_4kb_bytes"], pa.scalar(0))
    yield from lists.more(total(has_saving), len(rows))
