"""Tells the kind of a file from its extension, or from its first bytes if it has none."""

import os
import re

TEXTURE_SUFFIXES = (".dds", ".ktx2")
#: Images that are sized from their headers.
IMAGE_SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tga", ".targa", ".bmp", ".dib",
    ".tif", ".tiff", ".webp", ".psd", ".psb", ".gif",
)  # fmt: skip
#: Images that we cannot size. Each is reported as a problem.
UNSIZED_SUFFIXES = (
    ".exr", ".hdr", ".rgbe", ".ktx", ".basis", ".pvr", ".astc", ".pkm", ".crn",
    ".vtf", ".avif", ".heic", ".jxl", ".jp2", ".qoi", ".pcx", ".pfm", ".ppm", ".pgm",
)  # fmt: skip
PARQUET_SUFFIXES = (
    ".parquet", ".pq", ".parq",
    *(f".parquet.{codec}" for codec in ("gzip", "gz", "snappy", "zstd", "zst", "brotli", "lz4")),
)  # fmt: skip
DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
PICTURE_SUFFIXES = TEXTURE_SUFFIXES + IMAGE_SUFFIXES + UNSIZED_SUFFIXES
# Hive and Athena write Parquet parts with no extension, and Spark may end them in `.c000`.
_BARE_NAME = re.compile(r"[^.]+(\.c\d{3})?")


def is_picture_name(name: str) -> bool:
    """Say whether a file is a texture or an image of any kind."""
    return name.lower().endswith(PICTURE_SUFFIXES)


def is_parquet(path: str) -> bool:
    """Say whether a file is Parquet: by its extension, or by its magic number if it has none."""
    if not _BARE_NAME.fullmatch(os.path.basename(path)):
        return path.lower().endswith(PARQUET_SUFFIXES)
    try:
        with open(path, "rb") as file:
            return file.read(4) == b"PAR1"
    except OSError:
        return False


def printable_name(name: str) -> str:
    """Escape any bytes in a file name that are not valid UTF-8."""
    return name.encode(errors="backslashreplace").decode()
