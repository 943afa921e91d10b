"""What `report` says."""

from typing import Any

import pyarrow.compute as pc

from .._arrow_columns import total
from .._words import BYTE_TITLES, Json, bytes_text, counted, gpu_basis
from . import caveats, lists, verdicts
from .blocks import Block, Blocks, Table, Text

_HEAP_TITLE = BYTE_TITLES["heap_bytes"]


def report_view(report: Json, top: int, is_brief: bool) -> list[Block]:
    """Return the whole report, or the brief form for a comment."""
    if is_brief:
        top = min(top, lists.BRIEF_ROWS)
        body = [*verdicts.budgets(report), Table(["", "Total", ""], totals(report), "<><")]
        body += [*_basis(report), *_groups("folder", report["by"]["folder"], top)]
    else:
        body = [Table(["", "", ""], totals(report), "<><"), *summary(report)]
        for name, groups in report["by"].items():
            body += _groups(name, groups, top)
        body.append(Text("Largest", "heading"))
        body += lists.resources(report["largest"], heap_bytes=_HEAP_TITLE)
        body += [Text("Waste", "heading"), *waste(report)]
    body += lists.faults(report["invalid"], report["resources"]["invalid"], "Invalid", top)
    body += lists.problems(report["problems"], "Unreadable", top)
    return verdicts.with_verdict(report, report["resources"], body, is_brief)


def totals(report: Json) -> list[tuple[str, str, str]]:
    """Return each kind of bytes, its total and what it means."""
    sums = report["totals"]
    exactness = "an estimate" if sums["heap_is_estimate"] else "exact"
    basis = "partly assumed" if report["source_images"]["assumed"] or report["assume"] else "exact"
    heap = f"{exactness}: GPU memory on {report['device']['gpu']}, with alignment"
    return [
        ("Texels", bytes_text(sums["texel_bytes"]), f"{basis}: the pixels alone"),
        ("Upload", bytes_text(sums["upload_bytes"]), f"{basis}: staging buffers, with padded rows"),
        ("Heap", bytes_text(sums["heap_bytes"]), heap),
    ]


def summary(report: Json) -> list[Block]:
    """Say what the totals hold, and how they stand against the budgets."""
    return [*_basis(report), *verdicts.budgets(report)]


def _basis(report: Json) -> Blocks:
    counts, capping = report["resources"], report["max_size"]
    rows = [
        [gpu, bytes_text(size), gpu_basis(gpu)]
        for gpu, size in report["totals"]["heap_bytes_by_gpu"].items()
    ]
    yield Table(["GPU", _HEAP_TITLE, "Model"], rows, "<><")
    left_out = counts["left_out"] + counts["unreadable"]
    text = f"{counted(counts['counted'], 'resource')} counted; {left_out:,} left out"
    causes = f" ({counts['unreadable']:,} unreadable, {counts['left_out']:,} invalid on any device)"
    yield Text(f"{text}{causes if left_out else ''}.")
    allowed = counts["invalid"] - counts["left_out"]
    yield from caveats.count_lines(
        {
            "Invalid, but counted because a device option would allow them": allowed,
            "Basis Universal textures, sized as their transcode target": counts["transcoded"],
            "Left out of the upload bytes, because they have no copyable footprint": counts[
                "without_footprint"
            ],
        }
    )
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
    if count := uncompressed["textures"]:
        saved = bytes_text(uncompressed["saved_bytes"])
        textures = counted(count, "large uncompressed texture")
        yield Text(f"BC formats would save an estimated {saved} on {textures}.")
        yield from lists.resources(
            uncompressed["largest"], bc_format="BC format", saved_as_bc_bytes="Saved (est.)"
        )
        yield from lists.more(count, len(uncompressed["largest"]))
    if count := flat["textures"]:
        heap = bytes_text(flat["heap_bytes"])
        yield Text(f"An estimated {heap} is in {counted(count, 'large texture')} with no mips.")
        yield from lists.resources(flat["largest"], heap_bytes=_HEAP_TITLE)
        yield from lists.more(count, len(flat["largest"]))
    if count := found["textures"]:
        saved = bytes_text(found["saved_at_4kb_bytes"])
        yield Text(f"4KB placement would save an estimated {saved} on {counted(count, 'texture')}.")
        rows = [
            [row["key"], bytes_text(row["saved_at_4kb_bytes"])]
            for row in found["by_folder"].to_pylist()
        ]
        yield Table(["Folder", "Saved (est.)"], rows, "n>")
        yield from lists.more(total(pc.greater(folders["saved_at_4kb_bytes"], 0)), len(rows))
    else:
        yield Text("4KB placement would save nothing.")
    if saved_bytes := found["saved_msaa_bytes"]:
        saved = bytes_text(saved_bytes)
        yield Text(f"64KB placement of small MSAA textures would save an estimated {saved}.")
