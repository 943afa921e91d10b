"""Tables of totals before and after a change. GPUs that have the same figures share a row."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

from ..json_forms import BytesByGpu, TotalsJson
from ..words import (
    BYTE_TITLES,
    MEASURE_TITLES,
    Measure,
    bytes_text,
    measures_in_order,
    series,
    signed_bytes,
)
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


def byte_change_rows(old: TotalsJson, new: TotalsJson, budgeted: Measure) -> list[list[str]]:
    """Return a row for each kind of bytes: its title, both totals and the change.

    The measure that is `budgeted` comes first, if the totals have it.
    """
    heaps = (old["heap_bytes_by_gpu"], new["heap_bytes_by_gpu"])
    texels = _byte_change(old["texel_bytes"], new["texel_bytes"])
    upload = _byte_change(old["upload_bytes"], new["upload_bytes"])
    rows_by_measure: dict[Measure, list[list[str]]] = {
        "heap": gpu_change_rows(BYTE_TITLES["heap_bytes"], *heaps),
        "texels": [[MEASURE_TITLES["texels"], *texels]],
        "upload": [[MEASURE_TITLES["upload"], *upload]],
    }
    rows = []
    for measure in measures_in_order(budgeted):
        rows += rows_by_measure.get(measure, [])
    return rows


def gpu_change_rows(title: str, old: BytesByGpu, new: BytesByGpu) -> list[list[str]]:
    """Return a row for each distinct change of a total that depends on the GPU."""
    changes = {gpu: _byte_change(old[gpu], new[gpu]) for gpu in new}
    return [[f"{title}, {gpus}", *change] for change, gpus in gpus_by_value(changes).items()]


def count_change_row(title: str, old: int, new: int) -> list[str]:
    """Return a row with a title, both counts and the change."""
    return [title, f"{old:,}", f"{new:,}", f"{new - old:+,}"]


def _byte_change(old_bytes: int, new_bytes: int) -> ByteChange:
    change = signed_bytes(new_bytes - old_bytes)
    return ByteChange(bytes_text(old_bytes), bytes_text(new_bytes), change)
