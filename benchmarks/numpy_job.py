"""The whole job in numpy: from columns or records, to columns or rows, and its slowest corners."""

import ctypes
import functools
import math
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import pandas as pd

import d3dfootprint as fp
import vkd3d
from plain_loop import PlainLoop
from timing import Ratio, Work, best_ns, repeated
from workloads import BLOCK_FORMATS, TEXTURE2D, WORKLOADS, scattered

Descs = npt.NDArray[np.void]
Columns = dict[str, npt.NDArray[np.int64]]

TOTAL = ["copyable_bytes"]
THREE_SIZES = ["texel_bytes", "copyable_bytes", "allocation_bytes"]
_TOTAL_GOALS = {"game": 15, "scattered": 13.5}
_ALL_FIELDS_GOALS = {"game": 5.9, "scattered": 5.1}
_SMALL_FRAME_ROWS = 100
_SMALL_CALLS = 200


def flat_textures(count: int) -> Descs:
    """The 2D textures of `scattered`."""
    descs = scattered(count * 2)
    return descs.compress(descs["dimension"] == TEXTURE2D)[:count]


def four_columns(descs: Descs) -> Columns:
    names = ["width", "height", "format", "mip_levels"]
    return {name: descs[name].astype(np.int64) for name in names}


def analyzing(descs: Descs | dict[str, object] | Columns, fields: list[str] | None = None) -> Work:
    """A call of `analyze` on one thread, into memory that is reused."""
    out = fp.analyze(descs, fields=fields)
    return functools.partial(fp.analyze, descs, out, fields=fields, threads=1)


def from_columns(library: ctypes.CDLL, rows: int) -> Iterator[Ratio]:
    descs = flat_textures(rows)
    one_format = fp.replace(descs, format="R8G8B8A8_UNORM")
    columns = four_columns(descs)
    works: dict[str, Work] = {
        "four": analyzing(columns, TOTAL),
        "one format": analyzing({**columns, "format": "R8G8B8A8_UNORM"}, TOTAL),
        "peer": vkd3d.Peer(library, descs).totals,
        "peer, one format": vkd3d.Peer(library, one_format).totals,
    }
    ns = best_ns(works, rows)
    yield Ratio("A total from four `int64` columns / vkd3d", "2D", ns["four"], ns["peer"], 16)
    what = "The same with one format / vkd3d"
    yield Ratio(what, "2D", ns["one format"], ns["peer, one format"], 20)


def between_dataframes(rows: int) -> Iterator[Ratio]:
    frame = pd.DataFrame(four_columns(flat_textures(rows)))
    works: dict[str, Work] = {
        "records": lambda: pd.DataFrame(fp.analyze(frame, threads=1)),
        "columns": lambda: pd.DataFrame(fp.analyze_columns(frame, threads=1), copy=False),
        "Arrow": lambda: fp.analyze_arrow(frame, threads=1),
    }
    ns = best_ns(works, rows)
    what = "Dataframe to dataframe: `analyze_columns` / `analyze`"
    yield Ratio(what, "2D", ns["columns"], ns["records"], 3)
    what = "`analyze_arrow` / `analyze_columns`"
    yield Ratio(what, "2D", ns["Arrow"], ns["columns"], most_cost=1.3)


def from_records(library: ctypes.CDLL, name: str, descs: Descs) -> Iterator[Ratio]:
    peer = vkd3d.Peer(library, descs)
    plain = PlainLoop(descs)
    peer_rows = peer.footprints()
    footprints = functools.partial(fp.copyable_footprints, descs, threads=1)
    rows = footprints().rows
    mips = footprints(fields="mip").rows
    works: dict[str, Work] = {
        "total": analyzing(descs, TOTAL),
        "three": analyzing(descs, THREE_SIZES),
        "all": analyzing(descs),
        "rows": lambda: footprints(out=rows),
        "mips": lambda: footprints(out=mips, fields="mip"),
        "new rows": footprints,
        "defaults": lambda: fp.copyable_footprints(descs),
        "peer total": peer.totals,
        "peer rows": lambda: peer.footprints(peer_rows),
        "plain total": plain.totals,
        "plain rows": plain.footprints,
    }
    ns = best_ns(works, len(descs), rounds=5)
    for what, ours, other, goal in (
        ("A total from records / vkd3d", "total", "peer total", _TOTAL_GOALS[name]),
        ("Texel, upload and heap bytes / vkd3d's total", "three", "peer total", 0),
        ("All fields / vkd3d's total", "all", "peer total", _ALL_FIELDS_GOALS[name]),
        ("A total / the plain loop", "total", "plain total", 1),
        ("Footprints with `out=` / vkd3d", "rows", "peer rows", 3),
        ("Footprints with `out=` / the plain loop", "rows", "plain rows", 0.9),
        ("Footprints in new memory / the plain loop", "new rows", "plain rows", 0),
        ("Footprints with default options, on every core / vkd3d", "defaults", "peer rows", 0),
        ("The same / the plain loop", "defaults", "plain rows", 0),
        ('Footprints with `fields="mip"` / all fields', "mips", "rows", 1),
    ):
        yield Ratio(what, name, ns[ours], ns[other], goal)


def compared(what: str, ours: Work, other: Work, items: int, most_cost: float) -> Ratio:
    ns = best_ns({"ours": ours, "other": other}, items)
    return Ratio(what, "2D", ns["ours"], ns["other"], most_cost=most_cost)


def array_layouts(rows: int) -> Iterator[Ratio]:
    side = math.isqrt(rows)
    count = side * side
    in_c_order = four_columns(flat_textures(count).reshape(side, side))
    in_fortran_order = {name: np.asfortranarray(cells) for name, cells in in_c_order.items()}
    what = "A total from columns in Fortran order / C order"
    yield compared(what, analyzing(in_fortran_order, TOTAL), analyzing(in_c_order, TOTAL), count, 2)

    sides = np.arange(1, side + 1)
    shared = {"format": "R8G8B8A8_UNORM", "mip_levels": 0}
    widths, heights = np.meshgrid(sides, sides)
    grid = analyzing({"width": sides, "height": sides[:, None], **shared}, TOTAL)
    copied = analyzing({"width": widths, "height": heights, **shared}, TOTAL)
    yield compared("A total from a broadcast grid / whole columns", grid, copied, count, 1.2)


def text_formats(rows: int) -> Iterator[Ratio]:
    descs = flat_textures(rows)
    columns = four_columns(descs)
    names = np.array(fp.Format.names(descs["format"]).tolist())
    fixed = analyzing({**columns, "format": names}, TOTAL)
    variable = analyzing({**columns, "format": names.astype(np.dtypes.StringDType())}, TOTAL)
    yield compared("`StringDType` formats / fixed-width text", variable, fixed, rows, 1.3)

    numbers = pd.DataFrame(four_columns(descs[:_SMALL_FRAME_ROWS]))
    texts = numbers.assign(format=names[:_SMALL_FRAME_ROWS])
    calls = [repeated(functools.partial(fp.analyze, frame)) for frame in (texts, numbers)]
    with_texts, with_numbers = (functools.partial(call, _SMALL_CALLS) for call in calls)
    what = f"One call on a dataframe of {_SMALL_FRAME_ROWS} rows: text formats / numbers"
    yield compared(what, with_texts, with_numbers, _SMALL_CALLS, 1.5)


def making_descriptors(rows: int) -> Iterator[Ratio]:
    descs = flat_textures(rows)
    new_format = functools.partial(fp.replace, descs, format=BLOCK_FORMATS[0])
    new_mips = functools.partial(fp.replace, descs, mip_levels=1)
    yield compared("`replace(format=)` / `replace(mip_levels=)`", new_format, new_mips, rows, 1.3)

    columns = four_columns(descs)
    make = functools.partial(fp.texture2d, columns["width"], columns["height"], columns["format"])
    with_mips = functools.partial(make, mip_levels=0)
    yield compared("`texture2d` / the same with `mip_levels=`", make, with_mips, rows, 1.2)


def measure(rows: int) -> Iterator[Ratio]:
    library = vkd3d.open_library()
    yield from from_columns(library, rows)
    yield from between_dataframes(rows)
    for name, make in WORKLOADS.items():
        yield from from_records(library, name, make(rows))
    yield from array_layouts(rows)
    yield from text_formats(rows)
    yield from making_descriptors(rows)
