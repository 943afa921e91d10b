"""The header readers agree with OpenImageIO and Pillow, on files that other programs wrote."""

import io
import random

import OpenImageIO
import pytest
from PIL import Image

import image_writers
from d3dfootprint import Format
from d3dfootprint.content.files.found import UnreadableError
from d3dfootprint.content.files.image_headers import read_image_header
from image_writers import HEIGHT, WIDTH

CONTAINERS = {
    "PNG": ".png .apng",
    "JPEG": ".jpg",
    "GIF": ".gif",
    "BMP": ".bmp .dib",
    "TGA": ".tga",
    "WebP": ".webp",
    "PSD": ".psd .psb",
    "TIFF": ".tif .tx",
    "EXR": ".exr",
    "HDR": ".hdr",
}
# For each of OpenImageIO's types, the format of a grey image and of any other.
FORMATS = {
    "uint8": (Format.R8_UNORM, Format.R8G8B8A8_UNORM),
    "int8": (Format.R8_UNORM, Format.R8G8B8A8_UNORM),
    "uint16": (Format.R16_UNORM, Format.R16G16B16A16_UNORM),
    "int16": (Format.R16_UNORM, Format.R16G16B16A16_UNORM),
    "half": (Format.R16_FLOAT, Format.R16G16B16A16_FLOAT),
    "int": (Format.R32_FLOAT, Format.R32G32B32A32_FLOAT),
    "uint": (Format.R32_FLOAT, Format.R32G32B32A32_FLOAT),
    "float": (Format.R32_FLOAT, Format.R32G32B32A32_FLOAT),
    "double": (Format.R32_FLOAT, Format.R32G32B32A32_FLOAT),
}


@pytest.fixture(scope="module", params=["ImageMagick", "Pillow", "OpenImageIO"])
def images(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "ImageMagick":
        program = image_writers.find_imagemagick()
        if program is None:
            pytest.skip("ImageMagick is not installed")
        image_writers.write_with_imagemagick(program, folder)
    elif request.param == "Pillow":
        image_writers.write_with_pillow(folder)
    else:
        image_writers.write_with_openimageio(folder)
    paths = sorted(folder.iterdir())
    assert len(paths) > 50
    return paths


def read(data, suffix):
    return read_image_header(io.BytesIO(data), len(data), suffix)


def openimageio_format(path):
    image = OpenImageIO.ImageInput.open(str(path))
    if image is None:
        OpenImageIO.geterror()  # or it would be printed at exit
        return None
    spec = image.spec()
    image.close()
    grey, colour = FORMATS[str(spec.format)]
    if spec.nchannels == 1 and path.suffix not in (".exr", ".gif"):
        return grey
    return colour


def test_every_image_has_the_size_and_kind_that_was_written(images):
    for path in images:
        header = read(path.read_bytes(), path.suffix)
        assert (header.width, header.height) == (WIDTH, HEIGHT), path.name
        assert path.suffix in CONTAINERS[header.container].split(), path.name


def test_the_format_is_openimageios(images):
    compared_count = 0
    for path in images:
        expected = openimageio_format(path)
        if expected is not None:
            assert read(path.read_bytes(), path.suffix).format == expected, path.name
            compared_count += 1
    assert compared_count > 0.8 * len(images)


def test_the_size_is_pillows_and_so_is_grey_or_colour(images):
    compared_count = 0
    for path in images:
        try:
            with Image.open(path) as image:
                size = image.size
                mode = image.mode
                has_transparency = image.has_transparency_data
        except OSError:
            continue
        header = read(path.read_bytes(), path.suffix)
        assert (header.width, header.height) == size, path.name
        # Pillow has its own rule for a palette of greys, and ignores a PSD's extra channels.
        if header.container not in ("BMP", "GIF", "PSD"):
            is_grey = Image.getmodebands(mode) == 1 and mode != "P" and not has_transparency
            assert ("G" not in header.format.name) == is_grey, path.name
        compared_count += 1
    assert compared_count > 0.4 * len(images)


def test_a_wrong_extension_changes_nothing(images):
    for path in images:
        if path.suffix not in (".tga", ".dib"):
            data = path.read_bytes()
            for suffix in ("", ".png", ".tga", ".dds"):
                assert read(data, suffix) == read(data, path.suffix), path.name


def mutated(data, rng):
    changed = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        # A header is near the start, or in a TIFF near the end.
        at = rng.choice([rng.randrange(32), rng.randrange(400), -rng.randrange(300)]) % len(changed)
        new = rng.choice([b"\0" * 4, b"\xff" * 4, b"\xff" * 8, b"\0", b"\x80", rng.randbytes(1)])
        replaced_count = rng.choice([len(new), len(new), len(new), 0])
        changed[at : at + replaced_count] = new
    if rng.random() < 0.2:
        del changed[rng.randrange(len(changed)) :]
    return bytes(changed)


def test_damaged_bytes_give_a_header_or_our_error_in_silence(images, capfd, caplog):
    rng = random.Random(1)
    for suffix in sorted({path.suffix for path in images}):
        originals = [path.read_bytes() for path in images if path.suffix == suffix]
        refused_count = 0
        for _ in range(500):
            try:
                header = read(mutated(rng.choice(originals), rng), suffix)
            except UnreadableError:
                refused_count += 1
            else:
                assert 0 < header.width < 2**32
                assert 0 < header.height < 2**32
        assert 0 < refused_count < 500, suffix
    assert capfd.readouterr() == ("", "")
    assert caplog.records == []
