"""Every command as a whole process, with its peak memory, on small and large inputs.

Run this on a normal install. An editable one checks its build on every import, which is timed too.
"""

import dataclasses
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

import d3dfootprint as fp
from timing import Ratio, best_ns
from workloads import game

EXAMPLES = Path(__file__).parent.parent / "examples"
LARGE_CSV_ROWS, BAD_ROWS, PARQUET_ROWS, DUMP_LINES = 500_000, 50_000, 10_000_000, 1_000_000
OTHER_FILES = 50_000
FIELDS = ["dimension", "width", "height", "depth_or_array_size", "mip_levels", "format"]
FIELDS += ["sample_count", "flags"]


@dataclasses.dataclass
class Process:
    """A run of Python, and the most memory that it was seen to use."""

    title: str
    arguments: Sequence[str]
    folder: Path
    status: int = 0
    peak_bytes: int = 0

    def __call__(self) -> None:
        quiet: Any = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        with subprocess.Popen([sys.executable, *self.arguments], cwd=self.folder, **quiet) as child:
            has_ended = threading.Event()
            watcher = threading.Thread(target=self._watch, args=(child.pid, has_ended))
            watcher.start()
            child.wait()
            has_ended.set()
            watcher.join()
        if child.returncode != self.status:
            raise RuntimeError(f"{self.title} gave exit status {child.returncode}")

    def _watch(self, process_id: int, has_ended: threading.Event) -> None:
        try:
            watched = psutil.Process(process_id)
            while not has_ended.wait(0.01):
                self.peak_bytes = max(self.peak_bytes, watched.memory_info().rss)
        except psutil.NoSuchProcess:
            pass


def command(folder: Path, words: str, status: int = 0) -> Process:
    return Process(f"`{words}`", ["-m", "d3dfootprint", *words.split()], folder, status)


def compared(
    commands: Sequence[Process],
    other: Process,
    workload: str,
    items: int,
    rounds: int,
    limits: Sequence[float] = (),
) -> Iterator[Ratio]:
    """`limits` are the goals of the first commands, as multiples of the time of `other`."""
    ns = best_ns({each.title: each for each in (*commands, other)}, items, rounds)
    for index, each in enumerate(commands):
        what = f"{each.title} ({each.peak_bytes / 1e6:.0f} MB) / {other.title}"
        limit = limits[index] if index < len(limits) else 0
        yield Ratio(what, workload, ns[each.title], ns[other.title], most_cost=limit)


def joined(*parts: "str | pa.Array[Any] | pa.ChunkedArray[Any]") -> "pa.Array[Any]":
    """Join texts and columns of text, row by row."""
    # The stubs do not allow texts and columns together.
    return pc.binary_join_element_wise(*parts, "")  # type: ignore[call-overload, no-any-return]


def as_text(numbers: npt.NDArray[np.int64]) -> "pa.Array[Any]":
    return pa.array(numbers).cast(pa.string())


def asset_table(count: int, seed: int = 1) -> pa.Table:
    """A game's resources as people keep them: with paths for names, and formats as text."""
    descs = game(count, seed)
    numbers = np.arange(count)
    folders = joined("world/zone", as_text(numbers % 37), "/set", as_text(numbers % 200))
    names = joined(folders, "/texture_", as_text(numbers))
    table = fp.to_table(descs[FIELDS]).add_column(0, "name", names)
    return table.append_column("measured_bytes", pa.array(fp.analyze(descs)["allocation_bytes"]))


def texture_files(root: Path) -> Iterator[Ratio]:
    numpy = Process("importing numpy", ["-c", "import numpy"], root)
    shutil.copytree(EXAMPLES / "content", root / "content")
    eight = [command(root, "report content"), command(root, "report content --html page.html")]
    yield from compared(eight, numpy, "8 files", 1, rounds=7, limits=[4])
    yield from compared([command(root, "show 512x512 BC7_UNORM")], numpy, "1 texture", 1, rounds=3)
    calls = ["report {0}", "analyze {0}", "diff {0} {0}", "pack {0} -o out.bin"]
    for count, folder in ((1, "one"), (1000, "many")):
        (root / folder).mkdir()
        for index in range(count):
            shutil.copy(EXAMPLES / "content/props/barrel_color.dds", root / folder / f"{index}.dds")
        commands = [command(root, call.format(folder)) for call in calls]
        yield from compared(commands, numpy, f"{count:,} DDS", count, rounds=3)


def other_files(root: Path) -> Iterator[Ratio]:
    """Files that are not textures must be looked at, but should cost little."""
    for folder in ("plain", "mixed"):
        shutil.copytree(EXAMPLES / "content", root / folder)
    for index in range(OTHER_FILES):
        suffix = ("meta", "cs", "json", "txt", "wav")[index % 5]
        (path := root / f"mixed/{index % 500}/{index}.{suffix}").parent.mkdir(exist_ok=True)
        path.write_text(str(list(range(200))))
    mixed, plain = command(root, "report mixed"), command(root, "report plain")
    yield from compared([mixed], plain, f"8 textures and {OTHER_FILES:,} other files", 1, rounds=3)


def csv_tables(root: Path) -> Iterator[Ratio]:
    program = "import pyarrow.csv; pyarrow.csv.read_csv('new.csv')"
    arrow = Process("reading it with Arrow", ["-c", program], root)
    calls = ["report new.csv --json", "report keys.csv --by key", "report new.csv --html page.html"]
    calls += ["analyze new.csv", "diff old.csv new.csv", "diff old.csv new.csv --json"]
    calls += ["diff new.csv moved.csv --markdown", "measured new.csv"]
    for count in (1, 1000, LARGE_CSV_ROWS):
        old, new = asset_table(count), asset_table(count, seed=2)
        keys = joined("key", as_text(np.arange(count)))
        pyarrow.csv.write_csv(new.append_column("key", keys), root / "keys.csv")
        pyarrow.csv.write_csv(old, root / "old.csv")
        pyarrow.csv.write_csv(new, root / "new.csv")
        moved = pc.replace_substring(new["name"], "world/", "levels/")
        pyarrow.csv.write_csv(new.set_column(0, "name", moved), root / "moved.csv")
        is_large, workload = count == LARGE_CSV_ROWS, f"{count:,} CSV rows"
        report = [command(root, "report new.csv")]
        yield from compared(report, arrow, workload, count, 5, limits=[3] * is_large)
        others = [command(root, call) for call in calls]
        yield from compared(others, arrow, workload, count, rounds=1)


def bad_rows(root: Path) -> Iterator[Ratio]:
    good = asset_table(BAD_ROWS)
    numbers = as_text(np.arange(BAD_ROWS))
    changes: dict[str, dict[str, pa.Array[Any]]] = {
        "unknown-formats": {"format": joined("PF_CUSTOM_", numbers)},
        "bad-numbers": {"width": joined(numbers, " texels")},
        "invalid": {"mip_levels": pa.array(np.full(BAD_ROWS, 40))},
        "good": {},
    }
    for name, columns in changes.items():
        table = good
        for title, cells in columns.items():
            table = table.set_column(table.column_names.index(title), title, cells)
        pyarrow.csv.write_csv(table, root / f"{name}.csv")
    header, *lines = (root / "good.csv").read_text().splitlines()
    (root / "extra-cells.csv").write_text("\n".join([header, *(f"{x},extra" for x in lines)]))
    names = ["unknown-formats", "bad-numbers", "invalid", "extra-cells"]
    commands = [command(root, f"report {name}.csv", status=1) for name in names]
    workload, other = f"{BAD_ROWS:,} CSV rows", command(root, "report good.csv")
    yield from compared(commands, other, workload, BAD_ROWS, rounds=3, limits=[2] * len(names))


def parquet_table(root: Path) -> Iterator[Ratio]:
    pyarrow.parquet.write_table(asset_table(PARQUET_ROWS), root / "in.parquet")
    program = "import pyarrow.parquet as p; p.ParquetFile('in.parquet').read()"
    arrow = Process("reading it with Arrow", ["-c", program], root)
    calls = ["report in.parquet", "diff in.parquet in.parquet", "measured in.parquet"]
    commands = [command(root, call) for call in calls]
    yield from compared(commands, arrow, "10 million Parquet rows", PARQUET_ROWS, rounds=1)


def lock_dumps(root: Path) -> Iterator[Ratio]:
    lines = (EXAMPLES / "locks/faults.txt").read_text().splitlines(keepends=True)
    calls = [line for line in lines if not line.startswith("//")]
    program = "import numpy\nfor line in open('dump.txt'): pass"
    loop = Process("importing numpy and reading its lines", ["-c", program], root)
    for count in (len(calls), 1000, DUMP_LINES):
        (root / "dump.txt").write_text("".join(calls[at % len(calls)] for at in range(count)))
        commands = [command(root, f"locks dump.txt{form}", status=1) for form in ("", " --json")]
        yield from compared(commands, loop, f"{count:,} lines", count, rounds=2)


def measure(_: int) -> Iterator[Ratio]:
    for part in (texture_files, other_files, csv_tables, bad_rows, lock_dumps, parquet_table):
        with tempfile.TemporaryDirectory() as root:
            yield from part(Path(root))
