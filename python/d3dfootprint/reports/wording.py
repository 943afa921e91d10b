"""The sentences that the terminal's report and the page share."""

from typing import Any

import humanize

from .verdict import unsized_count

Json = dict[str, Any]


def bytes_text(count: int) -> str:
    return humanize.naturalsize(count, binary=True).replace("Bytes", "B").replace("Byte", "B")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def totals(report: Json) -> list[tuple[str, str, str]]:
    """Each kind of bytes, its amount and what it means."""
    sums = report["totals"]
    exactness = "an estimate" if sums["heap_is_estimate"] else "exact"
    basis = "partly assumed" if report["source_images"]["assumed"] else "exact"
    return [
        ("Texels", bytes_text(sums["texel_bytes"]), f"{basis}: the pixels alone"),
        ("Upload", bytes_text(sums["upload_bytes"]), f"{basis}: staging buffers, with padded rows"),
        ("Heap", bytes_text(sums["heap_bytes"]), f"{exactness}: GPU memory, with alignment"),
    ]


def accounting(report: Json) -> list[str]:
    """What the totals do and do not hold."""
    counts, what_if = report["resources"], report["max_size"]
    lines = [
        f"{counted(counts['counted'], 'resource')} counted; "
        f"{unsized_count(counts):,} left out"
        + (
            f" ({counts['unreadable']:,} unreadable, {counts['left_out']:,} invalid on any device)."
            if unsized_count(counts)
            else "."
        )
    ]
    if allowed := counts["invalid"] - counts["left_out"]:
        lines.append(f"Counted although invalid, as a device option would allow them: {allowed:,}.")
    lines += images(report["source_images"])
    if counts["transcoded"]:
        lines.append(f"Basis Universal, sized as its transcode target: {counts['transcoded']:,}.")
    if counts["without_footprint"]:
        lines.append(
            f"Not in the upload bytes, having no footprint: {counts['without_footprint']:,}."
        )
    if what_if:
        lines.append(
            f"These figures are with top mips above {what_if['max_size']} texels a side dropped. "
            f"With all mips the heap is an estimated {bytes_text(what_if['uncapped_heap_bytes'])}."
        )
        if what_if["still_larger"]:
            lines.append(
                f"Still larger, for want of a valid smaller mip: {what_if['still_larger']:,}."
            )
    return lines


def images(counts: Json) -> list[str]:
    lines = {
        "assumed": "Source images, assumed to be uncompressed with a full mip chain",
        "skipped": "Source images not counted, as a DDS or KTX2 file is beside each",
    }
    return [f"{line}: {counts[key]:,}." for key, line in lines.items() if counts.get(key)]


def budget(report: Json) -> str | None:
    if report["budget"] is None:
        return None
    limit, heap = report["budget"]["budget_bytes"], report["totals"]["heap_bytes"]
    subject = "The heap estimate" if report["totals"]["heap_is_estimate"] else "The heap"
    left_out, margin = unsized_count(report["resources"]), bytes_text(abs(heap - limit))
    if left_out and heap <= limit:
        return f"The budget of {bytes_text(limit)} fails: {undercount(left_out)}"
    side = "over" if heap > limit else "within"
    more = " Not everything is counted, so it may be further over." if left_out else ""
    return f"{subject} is {side} the budget of {bytes_text(limit)}, by {margin}.{more}"


def undercount(left_out: int) -> str:
    return (
        f"{counted(left_out, 'resource')} could not be sized, so the total is too low. "
        "Fix what is left out, or name it with --exclude."
    )


def verdict(result: Json, counts: Json) -> str:
    """Of a report or a diff. `counts` are those of the side that is judged."""
    reasons = {
        "invalid": counted(counts["invalid"], "invalid resource"),
        "unreadable": counted(counts["unreadable"], "unreadable resource"),
        "budget": "the budget is not met" if "budget" in result else "the growth limit is not met",
    }
    if result["passed"]:
        return "Passed."
    return f"Failed: {'; '.join(reasons[kind] for kind in result['failures'])}."


def waste(report: Json) -> list[str]:
    found = report["waste"]
    lines = [
        f"4KB placement would save an estimated {bytes_text(found['saved_at_4kb_bytes'])} "
        f"on {counted(found['textures'], 'texture')}."
        if found["textures"]
        else "4KB placement would save nothing."
    ]
    if found["saved_msaa_bytes"]:
        saved = bytes_text(found["saved_msaa_bytes"])
        lines.append(f"64KB placement of small MSAA textures would save an estimated {saved}.")
    return lines


def near_misses(report: Json) -> str:
    count = counted(report["waste"]["near_misses"], "texture")
    return f"Just over the 16 tiles that 4KB placement allows: {count}."
