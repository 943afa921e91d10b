"""The Waste section of a report."""

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow_columns import total
from ..json_forms import FolderSavingJson, UncompressedTextureJson
from ..view_data import ReportData, Uncompressed, Waste, WithoutMips, rows_of
from ..words import bytes_text, counted
from . import lists
from .blocks import Blocks, Table, Text

# A saving below this share of the heap is not worth a reader's time.
_TRIVIAL_SHARE = 0.01


def savings(report: ReportData) -> Blocks:
    """Say what could be saved, and where."""
    waste = report.waste
    trivial_bytes = report.totals["heap_bytes"] * _TRIVIAL_SHARE
    if waste["uncompressed"]["saved_bytes"] > trivial_bytes:
        yield from _uncompressed(waste["uncompressed"])
    if waste["without_mips"]["heap_bytes"] > trivial_bytes:
        yield from _without_mips(waste["without_mips"])
    if waste["saved_at_4kb_bytes"] > trivial_bytes:
        yield from _small_alignment(waste, report.by["folder"])
    if waste["saved_msaa_bytes"] > trivial_bytes:
        saved = bytes_text(waste["saved_msaa_bytes"])
        yield Text(f"64KB alignment of small MSAA textures would save an estimated {saved}.")


def _uncompressed(found: Uncompressed) -> Blocks:
    saved = bytes_text(found["saved_bytes"])
    textures = counted(found["textures"], "large uncompressed texture")
    yield Text(f"BC formats would save an estimated {saved} on {textures}.")
    rows = [
        [*lists.resource_cells(row), row["bc_format"], bytes_text(row["saved_as_bc_bytes"])]
        for row in rows_of(found["largest"], UncompressedTextureJson)
    ]
    yield from lists.resources(rows, "BC format", "Saved (est.)")
    yield from lists.more(found["textures"], len(rows))


def _without_mips(found: WithoutMips) -> Blocks:
    heap = bytes_text(found["heap_bytes"])
    textures = counted(found["textures"], "large texture")
    yield Text(f"An estimated {heap} is in {textures} with no mips.")
    yield from lists.resources_with_heap(found["largest"])
    yield from lists.more(found["textures"], len(found["largest"]))


def _small_alignment(waste: Waste, all_folders: pa.Table) -> Blocks:
    saved = bytes_text(waste["saved_at_4kb_bytes"])
    textures = counted(waste["textures"], "texture")
    yield Text(f"4KB alignment would save an estimated {saved} on {textures}.")
    rows = [
        [folder["key"], bytes_text(folder["saved_at_4kb_bytes"])]
        for folder in rows_of(waste["by_folder"], FolderSavingJson)
    ]
    yield Table(["Folder", "Saved (est.)"], rows, "n>")
    has_saving = pc.greater(all_folders["saved_at_4kb_bytes"], pa.scalar(0))
    yield from lists.more(total(has_saving), len(rows))
