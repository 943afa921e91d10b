"""Reading a large folder beside Pillow, and streaming a large table."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from PIL import Image

import d3dfootprint as fp
from commands import command
from timing import Ratio, best_ns
from workloads import game

FILES, IMAGES, TABLE_ROWS = 100_000, 10_000, 10_000_000


def open_each(names: list[str]) -> None:
    """Pillow is given the paths, and so has no folder to walk."""
    for name in names:
        Image.open(name).close()


def folder_of_textures(root: Path) -> Iterator[Ratio]:
    texture = (Path(__file__).parent.parent / "examples/content/ui/cursor.dds").read_bytes()
    paths = [root / f"set{index % 200}" / f"texture{index}.dds" for index in range(FILES)]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(texture)
    names = list(map(str, paths))

    if len(fp.load(root)) != FILES:
        raise RuntimeError("some files were not read")
    ns = best_ns(
        {
            "one": lambda: fp.load(root, threads=1),
            "all": lambda: fp.load(root),
            "pillow": lambda: open_each(names),
        },
        FILES,
        rounds=3,
    )
    yield Ratio("`load` / Pillow's `Image.open`", "100,000 DDS", ns["all"], ns["pillow"], 4)
    yield Ratio("`load`, one thread / Pillow's", "100,000 DDS", ns["one"], ns["pillow"], 4)


def folder_of_images(root: Path) -> Iterator[Ratio]:
    names = [str(root / f"image{index}.png") for index in range(IMAGES)]
    for name in names:
        Image.new("RGB", (8, 8)).save(name)
    if len(fp.load(root)) != IMAGES:
        raise RuntimeError("some images were not read")
    works = {"ours": lambda: fp.load(root), "pillow": lambda: open_each(names)}
    ours_ns, pillow_ns = best_ns(works, IMAGES, rounds=3).values()
    yield Ratio("`load` / Pillow's `Image.open`", "10,000 PNG", ours_ns, pillow_ns)


def large_table(root: Path) -> Iterator[Ratio]:
    descs = game(TABLE_ROWS)
    columns = {"name": pa.array(np.arange(TABLE_ROWS)).cast(pa.string())}
    table = pa.table(columns | {name: descs[name] for name in descs.dtype.names or ()})
    pyarrow.parquet.write_table(table, root / "in.parquet")
    pyarrow.csv.write_csv(table, root / "in.csv")

    def rewrite() -> None:
        result = pyarrow.parquet.ParquetFile(root / "out.parquet")
        with pyarrow.parquet.ParquetWriter(root / "copy.parquet", result.schema_arrow) as writer:
            for batch in result.iter_batches():
                writer.write(batch)

    runs = {kind: command(root, f"analyze in.{kind} -o out.parquet") for kind in ("parquet", "csv")}
    ns = best_ns({**runs, "copy": rewrite}, TABLE_ROWS, rounds=1)
    for kind, run in runs.items():
        what = f"{run.title} ({run.peak_bytes / 1e6:.0f} MB) / rewriting its output"
        yield Ratio(what, "10 million rows", ns[kind], ns["copy"])


def measure(_: int) -> Iterator[Ratio]:
    for part in (folder_of_textures, folder_of_images, large_table):
        with tempfile.TemporaryDirectory() as root:
            yield from part(Path(root))
