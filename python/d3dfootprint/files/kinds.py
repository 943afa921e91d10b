"""What a file's name says that it is."""

TEXTURE_SUFFIXES = (".dds", ".ktx2")
#: Images that are sized from their headers.
IMAGE_SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tga", ".targa", ".bmp", ".dib",
    ".tif", ".tiff", ".webp", ".psd", ".psb", ".gif",
)  # fmt: skip
#: Images that we cannot size, and so must name.
UNSIZED_SUFFIXES = (
    ".exr", ".hdr", ".rgbe", ".ktx", ".basis", ".pvr", ".astc", ".pkm", ".crn",
    ".vtf", ".avif", ".heic", ".jxl", ".jp2", ".qoi", ".pcx", ".pfm", ".ppm", ".pgm",
)  # fmt: skip
PARQUET_SUFFIXES = (".parquet", ".pq")

_PICTURE_SUFFIXES = TEXTURE_SUFFIXES + IMAGE_SUFFIXES + UNSIZED_SUFFIXES


def is_picture_name(name: str) -> bool:
    """Whether it is a texture or an image of any kind."""
    return name.lower().endswith(_PICTURE_SUFFIXES)


def printable_name(name: str) -> str:
    """A byte that is not UTF-8, as a file's name may have, is written as an escape."""
    return name.encode(errors="backslashreplace").decode()
