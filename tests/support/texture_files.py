"""Writing textures, images and folders of them for tests."""

import io
import struct
import zlib

import pyarrow as pa
from PIL import Image

import d3dfootprint as fp

KTX2_MAGIC = b"\xabKTX 20\xbb\r\n\x1a\n"


def legacy_dds(width, height, pixel_format, payload, mips=1, depth=0, caps2=0, signature=b""):
    """`pixel_format` is a FourCC, or (flags, bits, red, green, blue, alpha)."""
    if isinstance(pixel_format, bytes):
        described = struct.pack("<II4s5I", 32, 4, pixel_format, 0, 0, 0, 0, 0)
    else:
        described = struct.pack("<8I", 32, pixel_format[0], 0, *pixel_format[1:])
    flags = 0x21007 | (0x800000 if depth else 0)
    start = struct.pack("<4s7I36x8s", b"DDS ", 124, flags, height, width, 0, depth, mips, signature)
    return start + described + struct.pack("<II12x", 0x1000, caps2) + payload


def dx10_dds(width, height, format, mips=1, array_size=1, depth=0, cube=False, payload=None):
    format = fp.Format.parse(format)
    if payload is None:
        fields = dict(dimension=4 if depth else 3, width=width, height=height, format=format)
        fields |= dict(mips=mips, depth_or_array_size=depth or array_size * (6 if cube else 1))
        payload = bytes(int(fp.analyze(fields, device=fp.Device("12_2"))["texel_bytes"]))
    extension = struct.pack("<5I", format, 4 if depth else 3, 4 * cube, array_size, 0)
    return legacy_dds(width, height, b"DX10", extension + payload, mips, depth)


def ktx2(
    vk_format, width, height, levels, depth=0, layers=0, faces=1, scheme=0, model=1, srgb=False
):
    """`levels` holds each mip's bytes, largest first."""
    compress = {2: pa.Codec("zstd").compress, 3: zlib.compress}.get(scheme, bytes)
    stored = [bytes(compress(level)) for level in levels]
    descriptor = struct.pack("<12xBBBx", model, 1, 2 if srgb else 1)
    descriptor_at = 80 + 24 * len(levels)
    shape = (vk_format, 1, width, height, depth, layers, faces, len(levels), scheme)
    header = KTX2_MAGIC + struct.pack("<13I16x", *shape, descriptor_at, len(descriptor), 0, 0)
    for mip, level in enumerate(levels):
        offset = descriptor_at + len(descriptor) + sum(map(len, stored[mip + 1 :]))
        header += struct.pack("<3Q", offset, len(stored[mip]), len(level))
    return header + descriptor + b"".join(reversed(stored))


def patched(data, offset, value):
    return data[:offset] + struct.pack("<I", value) + data[offset + 4 :]


def with_keys(data, keys):
    """A KTX2 file with key/value data at its end."""
    pairs = [f"{key}\0{value}\0".encode() for key, value in keys.items()]
    block = b"".join(struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in pairs)
    return patched(patched(data, 56, len(data)), 60, len(block)) + block


def saved_image(mode, format, size=(20, 12), **options):
    Image.new(mode, size).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def make_tree(root, files):
    """`files` maps names to bytes, or lists the names of small textures."""
    if not isinstance(files, dict):
        files = dict.fromkeys(files, dx10_dds(8, 8, "BC1_UNORM"))
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
