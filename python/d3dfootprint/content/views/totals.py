"""Tables of totals before and after a change. GPUs that have the same figures share a row."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

from ..json_forms import TotalsJson
from ..words import BYTE_TITLES, bytes_text, series, signed_bytes
from .blocks import Table

_Value = TypeVar("_Value", bound=Hashable)


class ByteChange(NamedTuple):
    """The three cells that show how a number of bytes changed."""

    before: str
    after: str
    change: str


def gpus_by_value(value_by_gpu: Mapping[str, _Value]) -> dict[_Value, str]:
    """Map each distinct value to the GPUs that have it, as in "nvidia and amd-rdna2"."""
    gpus: dict[_Value, list[str]] = {}
    for gpu, value in value_by_gpu.items():
        gpus.setdefault(value, []).append(gpu)
    return {value: series(names) for value, names in gpus.items()}


def before_and_after(rows: list[list[str]]) -> Table:
    """Return a table of the rows from `byte_change_rows` and `count_change_row`."""
    return Table(["", "Before", "After", "Change"], rows, "<>>>")


def byte_change_rows(old: TotalsJson, new: TotalsJson) -> list[list[str]]:
    """Return a row for each kind of bytes: its title, both totals and the change."""
    rows = [
        [BYTE_TITLES["texel_bytes"], *_byte_change(old["texel_bytes"], new["texel_bytes"])],
        [BYTE_TITLES["upload_bytes"], *_byte_change(old["upload_bytes"], new["upload_bytes"])],
    ]
    heap_changes = {
        gpu: _byte_change(old["heap_bytes_by_gpu"][gpu], new_bytes)
        for gpu, new_bytes in new["heap_bytes_by_gpu"].items()
    }
    for change, gpu_names in gpus_by_value(heap_changes).items():
        rows.append([f"{BYTE_TITLES['heap_bytes']}, {gpu_names}", *change])
    return rows


def count_change_row(title: str, old: int, new: int) -> list[str]:
    """Return a row with a title, both counts and the change."""
    return [title, f"{old:,}", f"{new:,}", f"{new - old:+,}"]


def _byte_change(old_bytes: int, new_bytes: int) -> ByteChange:
    change = signed_bytes(new_bytes - old_bytes)
    return ByteChange(bytes_text(old_bytes), bytes_text(new_bytes), change)
