"""What a result's totals rest on: GPU models, source images and what-ifs."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from ..words import (
    BYTE_TITLES,
    MEASURED_GPUS,
    MSAA_NOTE,
    Json,
    bytes_text,
    counted,
    gpu_basis,
    series,
    signed_bytes,
)
from .blocks import Blocks, Table, Text

_EXTENSIONS_NAMED = 5
_Cells = TypeVar("_Cells")


def count_lines(lines: Mapping[str, int]) -> Blocks:
    """Give each line with its count, unless that is 0."""
    return (Text(f"{line}: {count:,}.") for line, count in lines.items() if count)


def not_read(kinds: list[Json]) -> Blocks:
    """Sum up the files that are not read. An extension is the user's text, so it must be plain."""
    if kinds:
        files, file_bytes = (sum(each[key] for each in kinds) for key in ("files", "file_bytes"))
        plain = [x["extension"] for x in kinds if re.fullmatch(r"(\.\w{1,16})?", x["extension"])]
        named = [each or "no extension" for each in plain[:_EXTENSIONS_NAMED]]
        named += [counted(len(kinds) - len(named), "other kind")] * (len(kinds) > len(named))
        yield Text(
            f"Not read: {counted(files, 'file')}, {bytes_text(file_bytes)}: {series(named)}."
        )


def models(gpus: Iterable[str]) -> Blocks:
    """Say what the estimate is based on, for the GPUs where that is in doubt."""
    doubtful = [gpu for gpu in gpus if gpu == "nvidia" or gpu not in MEASURED_GPUS]
    for basis, alike in folded({gpu: gpu_basis(gpu) for gpu in doubtful}):
        yield Text(f"The estimate for {alike} is {basis}.")


def folded(by_gpu: Mapping[str, _Cells]) -> list[tuple[_Cells, str]]:
    """Give each distinct value once, with the names of the GPUs that have it."""
    distinct = dict.fromkeys(by_gpu.values())
    return [(each, series(gpu for gpu in by_gpu if by_gpu[gpu] == each)) for each in distinct]


def msaa(unmeasured: Json) -> Blocks:
    """Count the multisampled resources."""
    return count_lines({f"Multisampled ({MSAA_NOTE})": unmeasured["msaa_resources"]})


def images(counts: Json) -> Blocks:
    """Count the source images that are in the totals, and those that are not."""
    lines = {
        "assumed": "Source images, by default assumed to be uncompressed with a full mip chain",
        "skipped": "Source images not counted, as a cooked file takes the place of each",
    }
    return count_lines({line: counts.get(key, 0) for key, line in lines.items()})


def unshrunk(counts: Json, size: str) -> Blocks:
    """Count the textures that a `max_size` could not shrink enough."""
    flat, others = counts["without_mips"], counts["still_larger"] - counts["without_mips"]
    return count_lines(
        {
            f"Still above {size}, because they have no mips to drop": flat,
            f"Still above {size}, because no smaller mip would be a valid texture": others,
        }
    )


def assumed(assume: Json | None) -> Blocks:
    """Show the totals before and after the assumptions."""
    if assume:
        yield Text(
            f"These figures include assumptions about {counted(assume['resources'], 'resource')}."
        )
        before, after = assume["before"], assume["after"]
        rows = byte_changes(before, after)
        if before["left_out"] or after["left_out"]:
            rows.append(count_change("Could not be sized", before["left_out"], after["left_out"]))
        yield Table(["", "Before", "After", "Change"], rows, "<>>>")
        yield from unshrunk(assume, "their assumed max_size")


def byte_changes(old: Json, new: Json) -> list[list[str]]:
    """Return a table row for each kind of bytes: its title, both totals and the change."""

    def cells(before: int, after: int) -> tuple[str, ...]:
        return bytes_text(before), bytes_text(after), signed_bytes(after - before)

    rows = [[BYTE_TITLES[x], *cells(old[x], new[x])] for x in ("texel_bytes", "upload_bytes")]
    before, after = old["heap_bytes_by_gpu"], new["heap_bytes_by_gpu"]
    heaps = folded({gpu: cells(before[gpu], after[gpu]) for gpu in after})
    return rows + [[f"{BYTE_TITLES['heap_bytes']}, {gpus}", *each] for each, gpus in heaps]


def count_change(title: str, old: int, new: int) -> list[str]:
    """Return a table row with a title, both counts and the change."""
    return [title, f"{old:,}", f"{new:,}", f"{new - old:+,}"]
