"""Reading a large folder beside Pillow, and streaming a large table."""

import io
import json
import struct
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from PIL import Image

import d3dfootprint as fp
from commands import command, compared
from timing import Ratio, best_ns
from workloads import game

FILES = 100_000
IMAGES = 10_000
IMAGES_PER_CONTAINER = 100
TABLE_ROWS = 10_000_000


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
    yield Ratio(
        "`load` / Pillow's `Image.open`", "100,000 DDS", ns["all"], ns["pillow"], least_speedup=4
    )
    yield Ratio(
        "`load`, one thread / Pillow's", "100,000 DDS", ns["one"], ns["pillow"], least_speedup=4
    )


def folder_of_images(root: Path) -> Iterator[Ratio]:
    names = [str(root / f"image{index}.png") for index in range(IMAGES)]
    for name in names:
        Image.new("RGB", (8, 8)).save(name)
    if len(fp.load(root)) != IMAGES:
        raise RuntimeError("some images were not read")
    works = {"ours": lambda: fp.load(root), "pillow": lambda: open_each(names)}
    ours_ns, pillow_ns = best_ns(works, IMAGES, rounds=3).values()
    yield Ratio("`load` / Pillow's `Image.open`", "10,000 PNG", ours_ns, pillow_ns, least_speedup=1)


def large_containers(root: Path) -> Iterator[Ratio]:
    """The time should follow the number of images, so compare 1 GB with 100 tiny ones."""
    for size, side in (("large", 1826), ("small", 8)):
        image = noise_png(side)
        write_zip(root / f"{size}.zip", image)
        write_glb(root / f"{size}.glb", image)
    for kind in ("glb", "zip"):
        large = command(root, f"report large.{kind}")
        small = command(root, f"report small.{kind}")
        yield from compared([large], small, "100 images in 1 GB", 1, rounds=3, limits=[2])


def noise_png(side: int) -> bytes:
    """Return an uncompressed PNG, padded to a multiple of 4 bytes as a GLB file needs."""
    texels = np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8)
    file = io.BytesIO()
    Image.fromarray(texels).save(file, "PNG", compress_level=0)
    return file.getvalue() + bytes(-file.tell() % 4)


def write_zip(path: Path, image: bytes) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        for index in range(IMAGES_PER_CONTAINER):
            archive.writestr(f"{index}.png", image)


def write_glb(path: Path, image: bytes) -> None:
    indices = range(IMAGES_PER_CONTAINER)
    binary_bytes = IMAGES_PER_CONTAINER * len(image)
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": binary_bytes}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at * len(image), "byteLength": len(image)} for at in indices
        ],
        "images": [{"bufferView": at, "mimeType": "image/png"} for at in indices],
        "textures": [{"source": at} for at in indices],
    }
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    headers_bytes = 12 + 8 + 8
    with path.open("wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, headers_bytes + len(text) + binary_bytes))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", binary_bytes, b"BIN\0"))
        file.writelines(image for _ in indices)


def large_table(root: Path) -> Iterator[Ratio]:
    descs = game(TABLE_ROWS)
    table = pa.table({"name": pa.array(np.arange(TABLE_ROWS)).cast(pa.string())})
    for field in descs.dtype.names or ():
        table = table.append_column(field, pa.array(descs[field]))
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
    for part in (folder_of_textures, folder_of_images, large_containers, large_table):
        with tempfile.TemporaryDirectory() as root:
            yield from part(Path(root))
