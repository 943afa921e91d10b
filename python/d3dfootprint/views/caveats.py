"""What a result's totals rest on: GPU models, source images and what-ifs."""

import re
from collections.abc import Iterable, Mapping

from .._words import (
    BYTE_TITLES,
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
    """Say what each GPU's model is based on."""
    return (Text(f"The model of {gpu} is {gpu_basis(gpu)}.") for gpu in gpus)


def msaa(unmeasured: Json) -> Blocks:
    """Count the multisampled resources."""
    return count_lines({f"Multisampled ({MSAA_NOTE})": unmeasured["msaa_resources"]})


def images(counts: Json) -> Blocks:
    """Count the source images that are in the totals, and those that are not."""
    lines = {
        "assumed": "Source images, by default assumed to be uncompressed with a full mip chain",
        "skipped": "Source images not counted, as a DDS or KTX2 file is beside each",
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
            rows.append(count_change("Left out", before["left_out"], after["left_out"]))
        yield Table(["", "Before", "After", "Change"], rows, "<>>>")
        yield from unshrunk(assume, "their assumed max_size")


def byte_changes(old: Json, new: Json) -> list[list[str]]:
    """Return a table row for each kind of bytes: its title, both totals and the change."""
    pairs = {BYTE_TITLES[key]: (old[key], new[key]) for key in ("texel_bytes", "upload_bytes")}
    for gpu, size in new["heap_bytes_by_gpu"].items():
        pairs[f"{BYTE_TITLES['heap_bytes']}, {gpu}"] = old["heap_bytes_by_gpu"][gpu], size
    return [
        [title, bytes_text(a), bytes_text(b), signed_bytes(b - a)]
        for title, (a, b) in pairs.items()
    ]


def count_change(title: str, old: int, new: int) -> list[str]:
    """Return a table row with a title, both counts and the change."""
    return [title, f"{old:,}", f"{new:,}", f"{new - old:+,}"]
