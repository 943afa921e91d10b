"""What `report` says."""

from typing import Any

import pyarrow.compute as pc

from ..arrow_columns import total
from ..words import BYTE_TITLES, MEASURES, Json, bytes_text, counted
from . import caveats, lists, verdicts
from .blocks import Block, Blocks, Table, Text

_HEAP_TITLE = BYTE_TITLES["heap_bytes"]
# A saving below this share of the heap is not worth a reader's time.
_TRIVIAL_SHARE = 0.01


def report_view(report: Json, top: int, causes: list[Any], is_brief: bool) -> list[Block]:
    """Return the whole report, or the form for a comment."""
    body = [Table(["", "", ""], totals(report), "<><"), *basis(report)]
    for name, groups in report["by"].items():
        if len(groups) > 1 or name not in ("folder", "format"):
            body += _groups(name, groups, top)
    body += _section("Largest", lists.resources(report["largest"], heap_bytes=_HEAP_TITLE))
    body += _section("Waste", waste(report))
    body += lists.faults(report["invalid"], report["resources"]["invalid"], "Invalid", top)
    body += lists.problems(report["problems"], "Unreadable", top, [x[0] for x in causes] * is_brief)
    sentences = list(verdicts.budgets(report))
    if is_brief and not sentences:
        size = bytes_text(report["totals"]["heap_bytes"])
        sentences.append(Text(f"The {MEASURES['heap']} is {size} on {report['device']['gpu']}."))
    why = verdicts.causes(causes, is_change=False)
    return verdicts.with_verdict(report, report["resources"], body, is_brief, sentences, why)


def _section(heading: str, blocks: Blocks) -> list[Block]:
    found = list(blocks)
    return [Text(heading, "heading"), *found] if found else []


def totals(report: Json) -> list[tuple[str, str, str]]:
    """Return each kind of bytes, its total and what it means."""
    sums = report["totals"]
    exactness = "an estimate" if sums["heap_is_estimate"] else "exact"
    basis = "partly assumed" if report["source_images"]["assumed"] or report["assume"] else "exact"
    heaps = {gpu: bytes_text(size) for gpu, size in sums["heap_bytes_by_gpu"].items()}
    return [
        ("Texels", bytes_text(sums["texel_bytes"]), f"{basis}: the pixels alone"),
        ("Upload", bytes_text(sums["upload_bytes"]), f"{basis}: staging buffers, with padded rows"),
        *(("Heap", x, f"{exactness}: GPU memory on {gpus}") for x, gpus in caveats.folded(heaps)),
    ]


def basis(report: Json) -> Blocks:
    """Say what the totals hold."""
    counts, capping = report["resources"], report["max_size"]
    text = f"{counted(counts['counted'], 'resource')} counted"
    if left_out := counts["left_out"] + counts["unreadable"]:
        text += f"; {left_out:,} left out ({counts['unreadable']:,} unreadable, "
        text += f"{counts['left_out']:,} invalid on any device)"
    yield Text(f"{text}.")
    yield from caveats.models(report["totals"]["heap_bytes_by_gpu"])
    lines = {
        "Invalid, but counted because some GPUs allow them": counts["invalid"] - counts["left_out"],
        "Basis Universal textures, sized as their transcode target": counts["transcoded"],
        "Not in the upload size, because they have no footprint": counts["without_footprint"],
    }
    yield from caveats.count_lines(lines)
    yield from caveats.msaa(report["unmeasured"])
    yield from caveats.images(report["source_images"])
    yield from caveats.assumed(report["assume"])
    if capping:
        yield Text(
            f"These figures leave out the mips above {capping['max_size']} texels a side. "
            f"With all mips the heap is an estimated {bytes_text(capping['uncapped_heap_bytes'])}."
        )
        yield from caveats.unshrunk(capping, f"{capping['max_size']} texels")


def _groups(name: str, groups: Any, top: int) -> Blocks:
    shown = groups[: None if len(groups) <= top + 1 else top].to_pylist()
    if len(rest := groups[len(shown) :]):
        sums = {key: total(rest[key]) for key in ("resources", *BYTE_TITLES)}
        shown.append(sums | {"key": f"({len(rest):,} others)"})
    rows = [
        [
            row["key"] or "(none)",
            f"{row['resources']:,}",
            *(bytes_text(row[k]) for k in BYTE_TITLES),
        ]
        for row in shown
    ]
    yield Text(f"By {name}", "heading")
    yield Table(["", "Resources", *BYTE_TITLES.values()], rows, "n>>>>")


def waste(report: Json) -> Blocks:
    """Say what could be saved, and where."""
    found, folders = report["waste"], report["by"]["folder"]
    uncompressed, flat = found["uncompressed"], found["without_mips"]
    trivial_bytes = report["totals"]["heap_bytes"] * _TRIVIAL_SHARE
    if uncompressed["saved_bytes"] > trivial_bytes:
        count = uncompressed["textures"]
        saved = bytes_text(uncompressed["saved_bytes"])
        textures = counted(count, "large uncompressed texture")
        yield Text(f"BC formats would save an estimated {saved} on {textures}.")
        yield from lists.resources(
            uncompressed["largest"], bc_format="BC format", saved_as_bc_bytes="Saved (est.)"
        )
        yield from lists.more(count, len(uncompressed["largest"]))
    if flat["heap_bytes"] > trivial_bytes:
        count, heap = flat["textures"], bytes_text(flat["heap_bytes"])
        yield Text(f"An estimated {heap} is in {counted(count, 'large texture')} with no mips.")
        yield from lists.resources(flat["largest"], heap_bytes=_HEAP_TITLE)
        yield from lists.more(count, len(flat["largest"]))
    if found["saved_at_4kb_bytes"] > trivial_bytes:
        count, saved = found["textures"], bytes_text(found["saved_at_4kb_bytes"])
        yield Text(f"4KB alignment would save an estimated {saved} on {counted(count, 'texture')}.")
        rows = [
            [row["key"], bytes_text(row["saved_at_4kb_bytes"])]
            for row in found["by_folder"].to_pylist()
        ]
        yield Table(["Folder", "Saved (est.)"], rows, "n>")
        yield from lists.more(total(pc.greater(folders["saved_at_4kb_bytes"], 0)), len(rows))
    if (saved_bytes := found["saved_msaa_bytes"]) > trivial_bytes:
        saved = bytes_text(saved_bytes)
        yield Text(f"64KB alignment of small MSAA textures would save an estimated {saved}.")
