"""Every public calculation, in Python and in C, on one row, a thousand and very many.

The inputs are of every kind, and some are invalid. Python allocates each result, and C writes into
memory that it has used before. Both run on one thread wherever the call has that option.
"""

import contextlib
import dataclasses
import functools
import inspect
import math
import time
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np
import psutil

import c_library
import d3dfootprint as fp
from c_library import Array
from d3dfootprint import d3d9
from locks import random_events, random_locks
from regions import random_boxes
from timing import Work, best_ns, repeated
from workloads import mixed

#: The large size is this many times `--rows`, and so ten million by default.
LARGE_FACTOR = 5
MIDDLE_ROWS = 1000


class Inputs:
    """Arguments with `rows` rows. Each is made when it is first needed."""

    def __init__(self, rows: int) -> None:
        self.rows = rows

    @functools.cached_property
    def descs(self) -> Array:
        return mixed(self.rows)

    @functools.cached_property
    def boxes(self) -> dict[str, Array]:
        return random_boxes(self.descs)

    @functools.cached_property
    def locks(self) -> tuple[Array, Array]:
        return random_locks(self.rows, share_with_flags=0.05)

    @functools.cached_property
    def events(self) -> tuple[Array, Array]:
        return self.locks[0], random_events(self.locks[1])

    @property
    def resources(self) -> Array:
        return self.locks[0].take(self.locks[1]["resource"])

    @property
    def image(self) -> tuple[Array, Array]:
        """A texture with about as many texels as there are rows, and its data."""
        height = math.isqrt(self.rows)
        desc = fp.texture2d([self.rows // height], height, "R8G8B8A8_UNORM", mip_levels=1)
        return desc, np.ones(fp.analyze(desc)["texel_bytes"][0], np.uint8)

    @property
    def staged_image(self) -> tuple[Array, Array]:
        desc, data = self.image
        return desc, fp.pack(desc, data)

    def numbers(self, *choices: int) -> Array:
        return np.random.default_rng(5).choice(choices, self.rows)


@dataclasses.dataclass(frozen=True)
class Case:
    function: Callable[..., object]
    arguments: Callable[[Inputs], tuple[Any, ...]] = lambda given: (given.descs,)
    note: str = ""
    keywords: Callable[[Inputs], dict[str, Any]] = lambda _: {}
    #: The most rows that the Python call takes, and that the C function of the same name takes.
    python_rows: float = math.inf
    c_rows: float = math.inf

    @property
    def title(self) -> str:
        prefix = "d3d9." if ".d3d9." in self.function.__module__ else ""
        return f"`{prefix}{self.function.__qualname__}`{self.note and ', '}{self.note}"

    def in_python(self, given: Inputs) -> Callable[[int], object]:
        known = inspect.signature(self.function).parameters
        options = {"threads": 1, "on_invalid": "zero"}
        options = {name: each for name, each in options.items() if name in known}
        arguments, keywords = self.arguments(given), options | self.keywords(given)
        return repeated(functools.partial(self.function, *arguments, **keywords))

    def in_c(self, given: Inputs) -> Callable[[int], object]:
        bind = getattr(c_library, self.function.__name__)
        call: c_library.Call = bind(*self.arguments(given), **self.keywords(given))
        return call


@functools.wraps(fp.analyze)
def _analyze_and_raise(descs: Array, **options: Any) -> None:
    with contextlib.suppress(fp.InvalidDescriptorError):
        fp.analyze(descs, threads=options["threads"])


def _footprints(given: Inputs) -> tuple[fp.Footprints]:
    return (fp.copyable_footprints(given.descs, on_invalid="zero"),)


def _columns(given: Inputs) -> tuple[dict[str, Array]]:
    return ({name: given.descs[name].astype(np.int64) for name in fp.RESOURCE_DESC.names or ()},)


def _sides(given: Inputs, count: int) -> list[Array]:
    return [given.numbers(16, 100, 256)] * count


def _invalid(given: Inputs) -> tuple[Array]:
    return (fp.replace(given.descs, mip_levels=99),)


_python_only: Any = functools.partial(Case, c_rows=0)
_MIB, _NO_TARGETS = 1 << 20, int(fp.HeapFlags.DENY_RT_DS_TEXTURES)
# fmt: off
CASES: list[Case] = [
    _python_only(fp.buffer, lambda given: (*_sides(given, 1),)),
    _python_only(fp.texture1d, lambda given: (*_sides(given, 1), "R8_UNORM")),
    _python_only(fp.texture2d, lambda given: (*_sides(given, 2), "BC7_UNORM")),
    _python_only(fp.texture3d, lambda given: (*_sides(given, 3), "R8_UNORM")),
    _python_only(fp.as_descs, _columns, "of 11 columns"),
    _python_only(fp.replace, keywords=lambda _: {"format": "BC7_UNORM"}),
    _python_only(fp.format_info, lambda given: (given.descs["format"],)),
    Case(fp.analyze),
    _python_only(_analyze_and_raise, _invalid, "raising for every row"),
    _python_only(fp.analyze_arrow, _columns),
    Case(fp.allocation_info),
    Case(fp.drop_mips, lambda given: (given.descs, 1, 256)),
    Case(fp.validate),
    Case(fp.validate, lambda given: (given.descs, _NO_TARGETS, 1), "in one heap"),
    _python_only(fp.validate, lambda given: (given.descs, 0, given.numbers(1, 2)), "a heap each"),
    Case(fp.explain, c_rows=1),
    Case(fp.explain_alignment, python_rows=1, c_rows=1),
    Case(fp.mip_chains),
    Case(fp.tilings),
    Case(fp.copyable_footprints),
    Case(fp.staging_layout),
    Case(fp.region_footprints, keywords=lambda given: given.boxes),
    Case(fp.region_tiles, keywords=lambda given: given.boxes),
    Case(fp.upload_requests, lambda given: (given.descs, 4 * _MIB)),
    _python_only(fp.Ragged.to_arrow, _footprints, "of footprints"),
    _python_only(fp.to_table, note="of descriptors"),
    _python_only(fp.to_table, _footprints, "of footprints"),
    Case(fp.pack, lambda given: given.image, "a texel a row"),
    Case(fp.unpack, lambda given: given.staged_image, "a texel a row"),
    _python_only(fp.subresource_views, lambda given: given.staged_image, python_rows=1),
    _python_only(d3d9.resources, lambda given: ("TEXTURE", "DXT1", *_sides(given, 2))),
    _python_only(d3d9.locks, lambda given: (given.numbers(0, 1, 2),)),
    _python_only(d3d9.events, lambda given: (given.numbers(2, 3, 4),)),
    Case(d3d9.analyze_locks, lambda given: given.locks),
    Case(d3d9.validate_locks, lambda given: given.locks),
    Case(d3d9.explain_locks, lambda given: given.locks, c_rows=1),
    Case(d3d9.to_d3d12, lambda given: (given.resources,)),
    _python_only(d3d9.conversions, lambda given: (given.resources,)),
    Case(d3d9.replay, lambda given: given.events),
    _python_only(d3d9.Replay.explain, lambda given: (d3d9.replay(*given.events),)),
]
# fmt: on


@dataclasses.dataclass(frozen=True)
class Times:
    """One call's row of the table."""

    TABLE_HEAD: ClassVar[str] = (
        "| Nanoseconds a row | Python, 1 row | 1,000 | Many | C, 1 row | 1,000 | Many |\n"
        "|---|--:|--:|--:|--:|--:|--:|"
    )

    title: str
    cells: list[str]

    def as_table_row(self) -> str:
        return f"| {' | '.join([self.title, *self.cells])} |"


def _ns_a_row(call: Callable[[int], object], rows: int) -> float:
    """A short call is repeated for 5 ms at a time. A long one is timed only once or twice."""
    call(1)
    start = time.perf_counter()
    call(1)
    seconds = time.perf_counter() - start
    times, rounds = math.ceil(0.005 / seconds), 7 if seconds < 0.05 else 1 if seconds < 1 else 0
    work: Work = functools.partial(call, times)
    return min(seconds * 1e9 / rows, best_ns({"call": work}, times * rows, rounds)["call"])


def _rows_that_fit(case: Case, sample: Inputs, rows: int) -> int:
    """Divide `rows` by ten until the call would take at most three quarters of free memory."""
    tracemalloc.start()
    case.in_python(sample)(1)
    bytes_a_row = tracemalloc.get_traced_memory()[1] / sample.rows
    tracemalloc.stop()
    while rows * bytes_a_row > psutil.virtual_memory().available * 0.75:
        rows //= 10
    return rows


def measure(rows: int) -> Iterator[Times]:
    inputs, many = functools.cache(Inputs), rows * LARGE_FACTOR
    for case in CASES:
        cells = []
        for bind, most_rows in ((case.in_python, case.python_rows), (case.in_c, case.c_rows)):
            for size in (1, MIDDLE_ROWS, many):
                if size > most_rows:
                    cells.append("")
                    continue
                timed = size
                if size > 10 * MIDDLE_ROWS:
                    timed = _rows_that_fit(case, inputs(10 * MIDDLE_ROWS), size)
                ns = _ns_a_row(bind(inputs(timed)), timed)
                note = "" if timed == size else f" (only {timed:,} rows fit in memory)"
                cells.append(f"{ns:,.{0 if ns >= 100 else 1}f}{note}")
        yield Times(case.title, cells)
