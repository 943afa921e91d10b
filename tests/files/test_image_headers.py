"""Image headers that no common program writes on demand, and what a header costs to read."""

import io
import struct
import tracemalloc
import zlib
from pathlib import Path

import pytest

from d3dfootprint import Format
from d3dfootprint.content.files.found import UnreadableError
from d3dfootprint.content.files.image_headers import read_image_header
from d3dfootprint.content.files.kinds import IMAGE_SUFFIXES, is_png_or_jpeg

SAMPLES = Path(__file__).parent / "faults/images"
R8 = Format.R8_UNORM
RGBA8 = Format.R8G8B8A8_UNORM
RGBA16 = Format.R16G16B16A16_UNORM
RGBA_HALF = Format.R16G16B16A16_FLOAT
RGBA_FLOAT = Format.R32G32B32A32_FLOAT
HALF = 1
FLOAT = 2
MEBIBYTE = 1 << 20


class WatchedStream(io.BytesIO):
    read_bytes = 0
    has_gone_back = False

    def read(self, count):
        data = super().read(count)
        self.read_bytes += len(data)
        return data

    def seek(self, offset):
        if offset < self.tell():
            self.has_gone_back = True
        return super().seek(offset)


def read(data, suffix=""):
    return read_image_header(io.BytesIO(data), len(data), suffix)


def chunk(chunk_type, data=b""):
    body = chunk_type + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))


def png(width=20, colour_type=6, before=b"", after=b""):
    ihdr = chunk(b"IHDR", struct.pack(">IIBB3x", width, 12, 8, colour_type))
    return b"\x89PNG\r\n\x1a\n" + before + ihdr + after + chunk(b"IDAT")


def segment(code, data):
    return struct.pack(">BBH", 0xFF, code, len(data) + 2) + data


def jpeg(height=12, bits=8, before=b""):
    return b"\xff\xd8" + before + segment(0xC1, struct.pack(">BHHB9x", bits, height, 20, 3))


def bmp(height=12, bits=24, palette=b""):
    fields = struct.pack("<IiiHH16xI4x", 40, 20, height, 1, bits, len(palette) // 4)
    return b"BM" + bytes(12) + fields + palette


def tga(image_type, bits):
    return struct.pack("<2xB9xHHBx", image_type, 20, 12, bits)


def psd(channel_count, mode, bits=8):
    return struct.pack(">4sH6xHIIHH", b"8BPS", 1, channel_count, 12, 20, bits, mode)


def tiff(*more_tags, pixels=b""):
    """A tag is its number, type, count of values, and value or offset."""
    tags = [(256, 3, 1, 20), (257, 4, 1, 12), *more_tags]
    directory = b"".join(struct.pack("<HHII", *tag) for tag in tags)
    start = b"II*\0" + struct.pack("<I", 8 + len(pixels))
    return start + pixels + struct.pack("<H", len(tags)) + directory


def attribute(name, value):
    return name + b"\0any\0" + struct.pack("<I", len(value)) + value


def exr(channels, flags=0, before=b""):
    listed = b""
    for name, pixel_type in channels.items():
        listed += name.encode() + struct.pack("<xi12x", pixel_type)
    start = b"v/1\1" + struct.pack("<I", 2 | flags) + before
    window = attribute(b"dataWindow", struct.pack("<4i", -10, 1, 9, 12))
    return start + attribute(b"channels", listed + b"\0") + window + b"\0"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ultra-hdr.jpg", ("JPEG", 256, 128, RGBA8)),
        ("progressive.jpg", ("JPEG", 16384, 16384, RGBA8)),
        ("rle8.bmp", ("BMP", 64, 32, RGBA8)),
        ("lab.psd", ("PSD", 64, 32, RGBA8)),
        ("duotone.psd", ("PSD", 64, 32, R8)),
        ("luminance-chroma.exr", ("EXR", 64, 32, RGBA_HALF)),
        ("rgba-z.exr", ("EXR", 1024, 1024, RGBA_HALF)),
        ("x-first.hdr", ("HDR", 64, 32, RGBA_FLOAT)),
        ("xyze.hdr", ("HDR", 4, 4, RGBA_FLOAT)),
    ],
)
def test_a_sample_gives_its_header_in_a_few_reads(name, expected):
    data = (SAMPLES / name).read_bytes()
    stream = WatchedStream(data)
    assert read_image_header(stream, len(data), Path(name).suffix) == expected
    assert stream.read_bytes <= 4096


GIF_WITH_NO_CANVAS = b"GIF89a\0\0\0\0\x80\0\0" + bytes(6) + b"!\xfe\2,,\0,\2\0\0\0\x12\0\x0c\0"
UNUSUAL = {
    "Apple's.png": (png(before=chunk(b"CgBI", b"P\0 \2")), RGBA8),
    "grey.png": (png(colour_type=0), R8),
    "late transparency.png": (
        png(20, 0, after=chunk(b"tEXt", bytes(5000)) + chunk(b"tRNS")),
        RGBA8,
    ),
    "12-bit.jpg": (jpeg(bits=12), RGBA16),
    "thumbnail.jpg": (jpeg(before=segment(0xE1, jpeg(height=3))), RGBA8),
    "stray bytes.jpg": (jpeg(before=segment(0xE0, b"") + b"a\xff\0" * 999 + b"\xff" * 999), RGBA8),
    "early stray byte.jpg": (jpeg(before=b"\0"), RGBA8),
    "no canvas.gif": (GIF_WITH_NO_CANVAS, RGBA8),
    "top row first.bmp": (bmp(height=-12), RGBA8),
    "64-bit.bmp": (bmp(bits=64), RGBA16),
    "greys.bmp": (bmp(bits=8, palette=b"\0\0\0\0\7\7\7\0"), R8),
    "nearly greys.bmp": (bmp(bits=8, palette=b"\0\0\0\0\7\7\6\0"), RGBA8),
    "no file header.dib": (bmp()[14:], RGBA8),
    "1-bit.tga": (tga(3, 1), R8),
    "grey and alpha.targa": (tga(11, 16), RGBA8),
    "grey and alpha.psd": (psd(2, mode=1), RGBA8),
    "palette.psd": (psd(1, mode=2), RGBA8),
    "float.psd": (psd(1, mode=1, bits=32), Format.R32_FLOAT),
    "only a size.tif": (tiff(), R8),
    "a billion strips.tif": (tiff((273, 4, 10**9, 8)), R8),
    "depth only.exr": (exr({"Z": FLOAT}), RGBA_FLOAT),
    "float alpha.exr": (exr({"A": FLOAT, "R": HALF}), RGBA_FLOAT),
    "float layer.exr": (exr({"R": HALF, "normal.R": FLOAT}), RGBA_HALF),
    "layers only.exr": (exr({"view.R": HALF, "view.Z": FLOAT}), RGBA_HALF),
    "lower case.exr": (exr({"Z": FLOAT, "b": HALF, "g": HALF, "r": HALF}), RGBA_HALF),
    "whole words.exr": (exr({"depth.Z": FLOAT, "rgba.red": HALF}), RGBA_HALF),
    "positions.exr": (exr({"X": FLOAT, "Y": HALF, "Z": FLOAT}), RGBA_FLOAT),
    "normals and alpha.exr": (exr({"A": HALF, "N.X": FLOAT, "N.Y": FLOAT}), RGBA_FLOAT),
    "colour and normals.exr": (exr({"C.R": HALF, "N.X": FLOAT, "N.Y": FLOAT}), RGBA_HALF),
    "luminance and depth.exr": (exr({"Y": HALF, "Z": FLOAT}), RGBA_HALF),
    "long name.exr": (exr({"a" * 255: HALF}, flags=0x400), RGBA_HALF),
    "a later part is deep.exr": (exr({"R": HALF}, flags=0x1800), RGBA_HALF),
    "Windows line ends.hdr": (
        b"#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 12 -X 20\r\n",
        RGBA_FLOAT,
    ),
    "no first line.hdr": (b"# sky\nFORMAT=32-bit_rle_rgbe\n\n-Y 12 +X 20\n", RGBA_FLOAT),
    "comment.hdr": ("#?RADIANCE\n# café -Y 1 +X 1\n\n-Y 12 +X 20\n".encode(), RGBA_FLOAT),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_an_unusual_header_is_read(name):
    data, format = UNUSUAL[name]
    assert read(data, Path(name).suffix)[1:] == (20, 12, format)


@pytest.mark.parametrize("name", UNUSUAL)
def test_a_cut_header_is_refused_or_has_the_right_size(name):
    data = UNUSUAL[name][0]
    for length in range(min(len(data), 400)):
        try:
            header = read(data[:length], Path(name).suffix)
        except UnreadableError:
            continue
        assert (header.width, header.height) == (20, 12)


UNSUPPORTED = {
    "deep.exr": (exr({"R": HALF}, flags=0x800), "deep data"),
    "deep part.exr": (exr({"R": HALF}, 0x1800, attribute(b"type", b"deeptile")), "deep data"),
    "volume.tif": (tiff((32997, 3, 1, 4)), "volume data"),
    "late height.jpg": (jpeg(height=0), "DNL"),
    "huffman.tga": (tga(32, 8), "Huffman"),
    "avif.png": (b"\0\0\0\x1cftypavif", "AVIF"),
    "phone.jpg": (b"\0\0\0\x18ftypheic", "HEIF"),
    "jpeg xl.jpg": (b"\xff\x0a\0\0", "JPEG XL"),
}


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_what_is_not_supported_is_named_and_not_called_damaged(name):
    data, feature = UNSUPPORTED[name]
    with pytest.raises(UnreadableError, match=f"{feature}.* not supported") as caught:
        read(data, Path(name).suffix)
    assert "damaged" not in str(caught.value)


DAMAGED = {
    "empty.png": (b"", "not a .png image"),
    "line ends.png": (png().replace(b"\r\n", b"\n"), "signature"),
    "flipped bit.png": (png().replace(b"\x14", b"\x15", 1), "checksum"),
    "no width.png": (png(width=0), "0x12"),
    "colour type.png": (png(colour_type=9), "colour type 9"),
    "cut.png": (png()[:33], "ends inside"),
    "no frame.jpg": (b"\xff\xd8" + segment(0xDA, b""), "no size"),
    "depth.bmp": (bmp(bits=7), "7 bits"),
    "text.tga": (b"These words are not an image.", "not a TGA image"),
    "tga.png": (tga(2, 24), "not a .png image"),
    "short junk.tga": (b"seventeen letters", "not a TGA image"),
    "tga.dds": (tga(2, 24), "not a DDS or KTX2 file, nor an image"),
    "no channels.psd": (psd(0, mode=3), "0 channels"),
    "lost values.tif": (tiff((258, 3, 3, 10**9)), "ends inside"),
    "no channels.exr": (exr({}), "no channels"),
    "two heights.hdr": (b"#?RADIANCE\n\n-Y 12 +Y 20\n", "one side twice"),
    "no size.hdr": (b"#?RADIANCE\n\n\2\2\x80\x80\n", "no size"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_named(name):
    data, cause = DAMAGED[name]
    with pytest.raises(UnreadableError, match=cause):
        read(data, Path(name).suffix)


LARGE = {
    "PNG": lambda filler: png(after=chunk(b"zTXt", filler)),
    "JPEG": lambda filler: jpeg(before=segment(0xE1, filler[:65000]) * 16),
    "PSD": lambda filler: psd(4, mode=3) + filler,
    "TIFF": lambda filler: tiff((273, 4, len(filler) // 4, 8), pixels=filler),
    "EXR": lambda filler: exr({"R": HALF}, before=attribute(b"preview", filler)),
}


@pytest.mark.parametrize("container", LARGE)
def test_metadata_and_pixels_are_skipped_by_seeking_forward(container):
    data = LARGE[container](bytes(MEBIBYTE))
    stream = WatchedStream(data)
    assert read_image_header(stream, len(data), "")[:3] == (container, 20, 12)
    assert stream.read_bytes < 20_000
    assert not stream.has_gone_back


# The start of a file, and what is then repeated.
ENDLESS = {
    "PNG chunks": (png()[:33], chunk(b"tEXt")),
    "JPEG segments": (b"\xff\xd8", segment(0xE0, b"")),
    "GIF extensions": (b"GIF89a" + bytes(7), b"!\0\0"),
    "BigTIFF tags": (b"II+\0\x08\0\0\0" + struct.pack("<QQ", 16, 2**60), b"\1"),
    "EXR attributes": (b"v/1\1\2\0\0\0", attribute(b"a", b"")),
    "EXR name": (b"v/1\1\2\0\0\0", b"a"),
    "Radiance lines": (b"#?RADIANCE", b"\n"),
}


@pytest.mark.parametrize("case", ENDLESS)
def test_an_endless_header_is_refused_before_its_end(case):
    start, repeated = ENDLESS[case]
    data = start + repeated * (16 * MEBIBYTE // len(repeated))
    stream = WatchedStream(data)
    with pytest.raises(UnreadableError, match="extremely long header"):
        read_image_header(stream, len(data), "")
    assert stream.read_bytes < 8 * MEBIBYTE


def test_a_count_in_a_header_does_not_decide_how_much_memory_is_used():
    data = tiff((258, 3, MEBIBYTE, 8), pixels=b"\x08\0" * MEBIBYTE)
    tracemalloc.start()
    try:
        header = read(data)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert header.format == R8
    assert peak_bytes < 100_000


def test_a_stream_may_return_less_than_was_asked_for():
    class Trickle(io.BytesIO):
        def read(self, count):
            return super().read(min(count, 3))

    assert read_image_header(Trickle(png()), len(png()), "") == ("PNG", 20, 12, RGBA8)


def test_nothing_past_the_given_size_is_read():
    with pytest.raises(UnreadableError, match="ends inside"):
        read_image_header(io.BytesIO(png()), 30, "")


def test_only_png_and_jpeg_are_known_under_any_name():
    assert is_png_or_jpeg(png()[:8])
    assert is_png_or_jpeg(jpeg()[:8])
    for start in (b"", b"\xff\xd8", b"\x89PNG", bmp(), psd(3, mode=3), tiff()):
        assert not is_png_or_jpeg(start)
    assert {".tx", ".apng"} < IMAGE_SUFFIXES
