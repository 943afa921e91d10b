"""Text columns, single descriptors and table files, each beside the cheapest form of its job."""

import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv

import d3dfootprint as fp
from d3dfootprint.dtypes import Records
from timing import Ratio, Work, best_ns
from workloads import game, scattered

FILE_ROWS = 500_000
BAD_ROWS = 50_000
CALLS = 2000
# The columns of a typical table. The other fields take their defaults.
TITLES = ["dimension", "width", "height", "depth_or_array_size", "mip_levels", "format", "flags"]


def columns_of(descs: Records) -> dict[str, npt.NDArray[np.generic]]:
    """As people hold them: 64-bit numbers, and the formats by name."""
    columns: dict[str, npt.NDArray[np.generic]] = {}
    for title in TITLES:
        columns[title] = descs[title].astype(np.int64)
    columns["format"] = fp.Format.names(descs["format"])
    return columns


def text_columns(rows: int) -> Iterator[Ratio]:
    for workload in (game, scattered):
        columns = columns_of(workload(rows))
        frame = pd.DataFrame(columns)
        tables = {
            "pandas": (frame, 3),
            "pandas objects": (frame.astype({"format": object}), 3),
            "Polars": (pl.DataFrame(columns), 3),
            "a numpy string array": (columns, 4),
        }
        analyze = functools.partial(fp.analyze, threads=1)
        works: dict[str, Work] = {"native": functools.partial(analyze, fp.as_descs(columns))}
        works |= {name: functools.partial(analyze, table) for name, (table, _) in tables.items()}
        ns = best_ns(works, rows, rounds=5)
        for name, (_, goal) in tables.items():
            what = f"`analyze`, format names in {name} / native records"
            yield Ratio(what, workload.__name__, ns[name], ns["native"], most_cost=goal)


def one_descriptor() -> Iterator[Ratio]:
    one = np.ones(1)
    works: dict[str, Work] = {
        "ours": lambda: [fp.texture2d(width, 480, "BC7_UNORM") for width in range(CALLS)],
        "add": lambda: [np.add(one, one) for _ in range(CALLS)],
    }
    ours_ns, add_ns = best_ns(works, CALLS).values()
    yield Ratio("One `texture2d` / `np.add`", "1 row", ours_ns, add_ns, most_cost=40)


def named_table(rows: int) -> pa.Table:
    names = [f"level{row % 97}/texture{row}.dds" for row in range(rows)]
    return pa.Table.from_pydict({"name": names, **columns_of(scattered(rows))})


def json_lines(folder: Path) -> Iterator[Ratio]:
    table = named_table(FILE_ROWS)
    pyarrow.csv.write_csv(table, folder / "in.csv")
    pl.DataFrame(table).write_ndjson(folder / "in.jsonl")
    catalog = fp.load(folder / "in.jsonl")
    if len(catalog) != FILE_ROWS:
        raise RuntimeError("some rows were not read")
    works: dict[str, Work] = {
        "arrow": lambda: pyarrow.csv.read_csv(folder / "in.csv"),
        "read csv": lambda: fp.load(folder / "in.csv"),
        "read jsonl": lambda: fp.load(folder / "in.jsonl"),
        "write csv": lambda: fp.export(catalog, folder / "out.csv"),
        "write jsonl": lambda: fp.export(catalog, folder / "out.jsonl"),
    }
    ns = best_ns(works, FILE_ROWS, rounds=3)
    size = f"{FILE_ROWS:,} rows"
    yield Ratio("`load` of CSV / Arrow's `read_csv`", size, ns["read csv"], ns["arrow"])
    for verb, what in {"read": "`load`", "write": "`export`"}.items():
        ours_ns = ns[f"{verb} jsonl"]
        csv_ns = ns[f"{verb} csv"]
        yield Ratio(f"{what} of JSON Lines / of CSV", size, ours_ns, csv_ns, most_cost=2)


def unknown_formats(folder: Path) -> Iterator[Ratio]:
    table = named_table(BAD_ROWS)
    pyarrow.csv.write_csv(table, folder / "good.csv")
    # A real table has few unknown names. One on every row is the worst case, and has no goal.
    for kinds, goal in [(10, 2), (BAD_ROWS, 0)]:
        names = pa.array([f"ASTC_{row % kinds}x4" for row in range(BAD_ROWS)])
        bad_table = table.drop_columns("format").append_column("format", names)
        pyarrow.csv.write_csv(bad_table, folder / "bad.csv")
        works: dict[str, Work] = {
            name: functools.partial(fp.load, folder / f"{name}.csv") for name in ("bad", "good")
        }
        bad_ns, good_ns = best_ns(works, BAD_ROWS, rounds=3).values()
        what = f"`load`, {kinds:,} unknown format names / good rows"
        yield Ratio(what, f"{BAD_ROWS:,} rows", bad_ns, good_ns, most_cost=goal)


def measure(rows: int) -> Iterator[Ratio]:
    yield from text_columns(rows)
    yield from one_descriptor()
    for part in (json_lines, unknown_formats):
        with tempfile.TemporaryDirectory() as folder:
            yield from part(Path(folder))
