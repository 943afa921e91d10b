"""Images whose headers are easy to misread, with their right results."""

from pathlib import Path

import pytest

import d3dfootprint as fp

F = fp.Format
SAMPLES = Path(__file__).parent / "faults/images"

RGBA8 = F.R8G8B8A8_UNORM


@pytest.mark.parametrize(
    ("file", "shape"),
    [
        ("sky.exr", (256, 128, 9, F.R16G16B16A16_FLOAT)),
        ("sky-radiance.hdr", (64, 32, 7, F.R32G32B32A32_FLOAT)),
        ("grey-with-transparency.png", (32, 32, 6, RGBA8)),
        ("15-bit.tga", (8, 8, 4, RGBA8)),
        ("4444.bmp", (8, 8, 4, RGBA8)),
        ("big-endian-bigtiff.tif", (8, 8, 4, RGBA8)),
    ],
)
def test_an_unusual_header_gives_its_size_and_format(file, shape):
    catalog = fp.load(SAMPLES / file)
    assert catalog.problems == []
    assert catalog.names.tolist() == [file]
    assert catalog.descs[["width", "height", "mip_levels", "format"]].tolist() == [shape]
