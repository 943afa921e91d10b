"""What a result's totals rest on: GPU models, source images, what-ifs and files not read."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..json_forms import (
    AssumeJson,
    NotReadJson,
    SkippedImagesJson,
    SourceImagesJson,
    StillLargerJson,
    UnmeasuredJson,
)
from ..words import (
    INFERRED_GPU,
    MEASURED_GPUS,
    MSAA_NOTE,
    Measure,
    bytes_text,
    counted,
    gpu_basis,
    series,
)
from .blocks import Blocks, Text
from .totals import before_and_after, byte_change_rows, count_change_row, gpus_by_value

_MAX_EXTENSIONS_NAMED = 5
# An extension is the user's text, so a sentence names only one that cannot be taken for markup.
_PLAIN_EXTENSION = re.compile(r"(\.\w{1,16})?")
#: Types of file that we do not read, and that sometimes have textures inside.
_MAY_HOLD_TEXTURES = {
    ".fbx", ".blend", ".max", ".c4d", ".skp", ".dae", ".3ds", ".usd", ".usdc",  # models
    ".mdl", ".nif", ".rbxm", ".rbxl", ".bsp",  # games' models and levels
    ".tscn", ".scn", ".tres", ".res",  # Godot
    ".asset", ".cubemap", ".texture2d", ".unity", ".bytes",  # Unity
    ".xnb", ".swf", ".sbsar", ".svg", ".ico",
    ".tex", ".texture", ".img", ".raw",
    ".bin", ".dat", ".data", ".arc", ".pack", ".pkg", ".big",
}  # fmt: skip


def may_hold_textures(file_type: NotReadJson) -> bool:
    """Say whether some files that are not read could be hiding textures."""
    return file_type["extension"] in _MAY_HOLD_TEXTURES


def count_line(label: str, count: int) -> Blocks:
    """Yield a line such as "Multisampled: 3.", unless the count is 0."""
    if count:
        yield Text(f"{label}: {count:,}.")


def not_read(file_types: Sequence[NotReadJson]) -> Iterator[Text]:
    """Yield one line that sums up the files that are not read, if there are any."""
    if not file_types:
        return
    file_count = sum(each["files"] for each in file_types)
    size_bytes = sum(each["file_bytes"] for each in file_types)
    suspects_first = sorted(file_types, key=may_hold_textures, reverse=True)
    extensions = [each["extension"] for each in suspects_first]
    plain = [extension for extension in extensions if _PLAIN_EXTENSION.fullmatch(extension)]
    named = [extension if extension else "no extension" for extension in plain]
    named = named[:_MAX_EXTENSIONS_NAMED]
    if len(extensions) > len(named):
        named.append(counted(len(extensions) - len(named), "other kind"))
    files = counted(file_count, "file")
    yield Text(f"Not read: {files}, {bytes_text(size_bytes)}: {series(named)}.")


def uncertain_models(gpus: Iterable[str]) -> Blocks:
    """Say what the estimate is based on, for the GPUs where that is not certain."""
    uncertain = [gpu for gpu in gpus if gpu == INFERRED_GPU or gpu not in MEASURED_GPUS]
    basis_by_gpu = {gpu: gpu_basis(gpu) for gpu in uncertain}
    for basis, gpu_names in gpus_by_value(basis_by_gpu).items():
        yield Text(f"The estimate for {gpu_names} is {basis}.")


def multisampled(unmeasured: UnmeasuredJson) -> Blocks:
    """Count the multisampled resources."""
    return count_line(f"Multisampled ({MSAA_NOTE})", unmeasured["msaa_resources"])


def source_images(counts: SourceImagesJson) -> Blocks:
    """Count the source images that are in the totals, and those that are not."""
    if counts["assumed"]:
        yield Text(
            f"{counted(counts['assumed'], 'source image')} (such as PNG or TGA) counted as "
            "uncompressed and with mips, except where --assume says otherwise."
        )
    yield from skipped_images(counts)


def skipped_images(counts: SkippedImagesJson) -> Blocks:
    """Count the source images that are not in the totals."""
    if counts["skipped"]:
        yield Text(
            f"{counted(counts['skipped'], 'source image')} not counted, because a DDS or KTX2 "
            "file of the same name is beside each."
        )


def still_larger(counts: StillLargerJson, limit: str) -> Blocks:
    """Count the textures that a `max_size` could not shrink enough. `limit` is it in words."""
    without_mips = counts["without_mips"]
    with_mips = counts["still_larger"] - without_mips
    start = f"Still above {limit}, because"
    yield from count_line(f"{start} they have no mips to drop", without_mips)
    yield from count_line(f"{start} no smaller mip would be a valid texture", with_mips)


def assumptions(assume: AssumeJson | None, measure: Measure = "heap") -> Blocks:
    """Show the totals before and after the assumptions, if there are any."""
    if assume is None:
        return
    resources = counted(assume["resources"], "resource")
    yield Text(f"These figures include assumptions about {resources}.")
    before = assume["before"]
    after = assume["after"]
    rows = byte_change_rows(before, after, measure)
    if before["left_out"] or after["left_out"]:
        rows.append(count_change_row("Could not be sized", before["left_out"], after["left_out"]))
    yield before_and_after(rows)
    yield from still_larger(assume, "their assumed max_size")
