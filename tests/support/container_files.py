"""Writing glTF models and zip archives for tests, and summing up what `load` finds in them."""

import io
import json
import struct
import zipfile
import zlib

import inflate64
import pyarrow as pa

import d3dfootprint as fp
from texture_files import dx10_dds, saved_image

PNG = saved_image("RGB", "PNG", (32, 32))
WEBP = saved_image("RGB", "WEBP", (16, 16))
DDS = dx10_dds(8, 8, "BC1_UNORM")
METHODS = {"stored": 0, "deflate": 8, "deflate64": 9, "bzip2": 12, "lzma": 14, "zstandard": 93}


def gltf(images, textures=None, **more):
    textures = [{"source": at} for at in range(len(images))] if textures is None else textures
    model = {"asset": {"version": "2.0"}, "images": images, "textures": textures}
    return json.dumps(model | more).encode()


def glb(images, textures=None, **more):
    """`images` are pairs of a name and bytes."""
    entries, views, data = [], [], b""
    for at, (name, image) in enumerate(images):
        entries.append({"bufferView": at} | ({"name": name} if name else {}))
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(image)})
        data += image + bytes(-len(image) % 4)
    text = gltf(entries, textures, bufferViews=views, buffers=[{"byteLength": len(data)}], **more)
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _packed(data, method):
    if method == METHODS["deflate"]:
        deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        return deflater.compress(data) + deflater.flush()
    if method == METHODS["deflate64"]:
        deflater = inflate64.Deflater()
        return deflater.deflate(data) + deflater.flush()
    if method == METHODS["zstandard"]:
        return pa.Codec("zstd").compress(data, asbytes=True)
    return data


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """Python's own writer is used for each method that it has."""
    if method not in (0, 8, 12, 14):
        return raw_zip([member(name.encode(), data, method) for name, data in files.items()])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def member(name, data, method=0, flags=0, extra=b""):
    """The fields that a member's two headers share, and its data. `name` is bytes."""
    packed = _packed(data, method)
    sizes = (zlib.crc32(data), len(packed), len(data), len(name), len(extra))
    return struct.pack("<3H4x3I2H", 20, flags, method, *sizes), name + extra, packed


def raw_zip(members, part_number=0):
    body = b""
    directory = b""
    for fields, name_and_extra, packed in members:
        directory += b"PK\1\2\x14\0" + fields + struct.pack("<10xI", len(body)) + name_and_extra
        body += b"PK\3\4" + fields + name_and_extra + packed
    counts = (part_number, part_number, len(members), len(members))
    return (
        body + directory + struct.pack("<4s4H2I2x", b"PK\5\6", *counts, len(directory), len(body))
    )


def shapes(*paths, **options):
    """Each resource's width and mips, and each problem's cause."""
    catalog = fp.load(*paths, **options)
    found = catalog.descs[["width", "mip_levels"]].tolist()
    assert len(set(catalog.names)) == len(found)
    causes = {problem.name: problem.message for problem in catalog.problems}
    return dict(zip(catalog.names, found, strict=True)) | causes
