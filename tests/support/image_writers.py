"""Have other programs write images of every colour type, depth and compression."""

import itertools
import shutil
import subprocess
import sys

import numpy as np
import OpenImageIO
from PIL import Image

WIDTH = 37
HEIGHT = 22

_TYPES = ("Bilevel", "Grayscale", "GrayscaleAlpha", "Palette", "PaletteAlpha", "TrueColor")
_TYPES += ("TrueColorAlpha", "ColorSeparation", "ColorSeparationAlpha")
# For each of ImageMagick's coders: the extension, the depths and the compressions.
_CODERS = {
    "png": ("png", (1, 2, 4, 8, 16), ("Zip",)),
    "jpeg": ("jpg", (8,), ("JPEG",)),
    "gif": ("gif", (8,), ("LZW",)),
    "gif87": ("gif", (8,), ("LZW",)),
    "bmp": ("bmp", (1, 4, 8), ("None", "RLE")),
    "bmp2": ("bmp", (1, 4, 8), ("None",)),
    "bmp3": ("bmp", (1, 4, 8), ("None", "RLE")),
    "tga": ("tga", (5, 8), ("None", "RLE")),
    "webp": ("webp", (8,), ("None",)),
    "psd": ("psd", (8, 16), ("None", "RLE", "Zip")),
    "psb": ("psb", (8, 16), ("RLE",)),
    "tiff": ("tif", (1, 4, 8, 12, 16, 32, 64), ("None", "RLE", "LZW", "Zip")),
    "tiff64": ("tif", (8, 16), ("None",)),
    "ptif": ("tif", (8,), ("None",)),
    "exr": ("exr", (16,), ("None", "RLE", "Zip", "Piz", "Pxr24", "B44")),
    "hdr": ("hdr", (16,), ("None", "RLE")),
}
_OTHER_SETTINGS = {
    "interlaced.png": "-interlace PNG",
    "48-bit.png": "-define png:bit-depth=16 -define png:color-type=2",
    "64-bit.png": "-define png:bit-depth=16 -define png:color-type=6",
    "progressive.jpg": "-interlace JPEG",
    "lossless.webp": "-define webp:lossless=true",
    "565.bmp": "-define bmp:subtype=RGB565",
    "lab.psd": "-colorspace Lab",
    "lab.tif": "-colorspace Lab",
    "planar.tif": "-interlace Plane",
    "big-endian.tif": "-define tiff:endian=msb",
    "tiled.tif": "-define tiff:tile-geometry=16x16",
    "jpeg.tif": "-depth 8 -compress JPEG",
    "fax.tif": "-type Bilevel -compress Group4",
    "half.tif": "-depth 16 -define quantum:format=floating-point",
    "float.tif": "-depth 32 -define quantum:format=floating-point",
    "signed.tif": "-depth 16 -define quantum:format=signed",
}


def find_imagemagick():
    if sys.platform == "win32":  # Windows has an unrelated program called convert
        return shutil.which("magick")
    return shutil.which("magick") or shutil.which("convert")


def noise(channel_count):
    return np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, channel_count), np.uint8)


def write_with_imagemagick(program, folder):
    """Use one process for each coder, which keeps a command within Windows' limit."""
    source = folder.parent / f"{folder.name}-source.png"
    Image.fromarray(noise(4)).save(source)

    def write(settings_by_target):
        command = [program, "-limit", "thread", "1", source, "-respect-parentheses"]
        for target, settings in settings_by_target.items():
            command += ["(", "+clone", *settings.split(), "-write", target, "+delete", ")"]
        subprocess.run([*command, "null:"], cwd=folder, check=True, capture_output=True)

    listing = subprocess.check_output([program, "-list", "format"], text=True)
    writable = set()
    for line in listing.lower().splitlines():
        words = line.split()
        if "rw+" in words or "rw-" in words:
            writable.add(words[0].rstrip("*"))

    for coder, (extension, depths, compressions) in _CODERS.items():
        if coder not in writable:  # some builds have no EXR
            continue
        settings_by_target = {}
        # Each depth and each compression comes with every type, though not with each other.
        pairs = [(depth, compressions[0]) for depth in depths]
        pairs += [(8, compression) for compression in compressions[1:]]
        for kind, (depth, compression) in itertools.product(_TYPES, pairs):
            target = f"{coder}:{coder}-{kind}-{depth}-{compression}.{extension}"
            alpha = "set" if kind.endswith("Alpha") else "off"
            settings = f"-alpha {alpha} -type {kind} -depth {depth} -compress {compression}"
            settings_by_target[target] = settings
        write(settings_by_target)
    write(_OTHER_SETTINGS)


def write_with_pillow(folder):
    modes_by_extension = {
        "png": "1 L LA P RGB RGBA I;16",
        "jpg": "L RGB CMYK",
        "gif": "1 L P RGB",
        "bmp": "1 L P RGB RGBA",
        "dib": "1 L P RGB RGBA",
        "tga": "1 L LA P RGB RGBA",
        "webp": "L RGB RGBA",
        "tif": "1 L LA P RGB RGBA CMYK I;16 I;16B I F",
    }
    image = Image.fromarray(noise(4))
    for extension, modes in modes_by_extension.items():
        for mode in modes.split():
            source = image.convert("L") if mode.startswith("I;") else image
            source.convert(mode).save(folder / f"{mode.replace(';', '')}.{extension}")

    colour = image.convert("RGB")
    frames = {"save_all": True, "append_images": [colour.rotate(180)]}
    for name in ("frames.apng", "frames.gif", "frames.webp", "frames.tif"):
        colour.save(folder / name, **frames)
    colour.save(folder / "frames.jpg", "MPO", **frames)
    colour.save(folder / "profile.jpg", icc_profile=bytes(200_000), progressive=True)
    colour.save(folder / "lossless.webp", lossless=True)
    colour.save(folder / "run-length.tga", rle=True)
    image.convert("L").save(folder / "transparent-grey.png", transparency=3)


def write_with_openimageio(folder):
    types_by_extension = {
        "png": "uint8 uint16",
        "jpg": "uint8",
        "bmp": "uint8",
        "tga": "uint8",
        "tif": "uint8 int8 uint16 int16 uint32 half float double",
        "tx": "uint8 float",
        "exr": "half float uint32",
    }
    for extension, types in types_by_extension.items():
        for type_name, channel_count in itertools.product(types.split(), (1, 3, 4)):
            path = folder / f"{type_name}-{channel_count}.{extension}"
            write_one(path, OpenImageIO.ImageSpec(WIDTH, HEIGHT, channel_count, type_name))
    write_one(folder / "sky.hdr", OpenImageIO.ImageSpec(WIDTH, HEIGHT, 3, "float"))
    for compression in ("none", "rle", "zips", "piz", "pxr24", "b44", "dwaa"):
        spec = OpenImageIO.ImageSpec(WIDTH, HEIGHT, 4, "half")
        spec.attribute("compression", compression)
        write_one(folder / f"{compression}.exr", spec)

    cropped = OpenImageIO.ImageSpec(WIDTH, HEIGHT, 3, "half")
    cropped.x = -5
    cropped.y = 7
    cropped.full_width = 100
    cropped.tile_width = 16
    cropped.tile_height = 16
    write_one(folder / "cropped-and-tiled.exr", cropped)


def write_one(path, spec):
    spec.attribute("tiff:half", 1)
    output = OpenImageIO.ImageOutput.create(str(path))
    assert output.open(str(path), spec), output.geterror()
    assert output.write_image(noise(spec.nchannels)), output.geterror()
    output.close()
