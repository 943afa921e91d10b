"""The size and format that a source image would have as a texture, from its header."""

import struct
from typing import NamedTuple

from ...enums import Format
from ..words import printable_name
from .found import UnreadableError
from .kinds import IMAGE_SUFFIXES
from .members import Member

_CONTAINERS = {"png": "PNG", "jpeg": "JPEG", "targa": "TGA", "bmp": "BMP", "tiff": "TIFF"}
_CONTAINERS |= {"webp": "WebP", "psd": "PSD", "openexr": "EXR", "hdr": "HDR"}
# For each type of channel, the format of a grey image and of any other.
_FORMATS = {
    "uint8": (Format.R8_UNORM, Format.R8G8B8A8_UNORM),
    "uint16": (Format.R16_UNORM, Format.R16G16B16A16_UNORM),
    "half": (Format.R16_FLOAT, Format.R16G16B16A16_FLOAT),
    "float": (Format.R32_FLOAT, Format.R32G32B32A32_FLOAT),
}
_FORMATS |= {"int8": _FORMATS["uint8"], "int16": _FORMATS["uint16"]}
# Most headers are short, but a JPEG's may follow a thumbnail, and a TIFF's the pixels.
_COPIED_BYTES = (16 << 10, 1 << 20, 1 << 62)
# The library doubts a file that seems too short for its pixels, though a plain mask can be.
_PLAUSIBLE_BYTES = 16 << 20
_UNKNOWN_KIND = "it has neither magic number of DDS or KTX2, nor the header of a PNG or other image"


class Header(NamedTuple):
    """An image's file format, and the size and format of its texture."""

    container: str
    width: int
    height: int
    format: Format


def read_header(member: Member, start: bytes, suffix: str, path: str = "") -> Header:
    """Read an image that starts with `start`. Without a `path`, as little as will do is copied."""
    if start.startswith((b"GIF87a", b"GIF89a")):  # the library would decode its first frame
        width, height = struct.unpack("<HH", start[6:10].ljust(4, b"\0"))
        return _checked("GIF", width, height, Format.R8G8B8A8_UNORM)
    is_openable = path and path == printable_name(path)  # the library takes only valid Unicode
    result, tried_bytes = (_opened(path, suffix), member.size_bytes) if is_openable else ("", 0)
    for wanted_bytes in _COPIED_BYTES:
        if not isinstance(result, str):
            return result
        if result == "" and _is_inside_png_header(member, start, wanted_bytes):
            continue
        is_doubted = "header claims" in result
        if is_doubted or tried_bytes < member.size_bytes:
            padded_bytes = max(member.size_bytes, _PLAUSIBLE_BYTES * is_doubted)
            result = _opened(member.copy(wanted_bytes, suffix, padded_bytes), suffix)
            tried_bytes = wanted_bytes
    if isinstance(result, str):
        damaged = f"this is not a {suffix} image, or its header is damaged or truncated"
        raise UnreadableError(damaged if suffix in IMAGE_SUFFIXES else _UNKNOWN_KIND)
    return result


def _is_inside_png_header(member: Member, start: bytes, count: int) -> bool:
    """The library would print an error for a PNG file that is cut before its pixels."""
    is_cut = start.startswith(b"\x89PNG") and count < min(member.size_bytes, _COPIED_BYTES[1])
    return is_cut and b"IDAT" not in b"".join(member.chunks(count))


def _opened(path: str, suffix: str) -> Header | str:
    """Return the header, or else the library's error."""
    import OpenImageIO

    try:
        image = OpenImageIO.ImageInput.open(str(path))
        if image is None:
            return str(OpenImageIO.geterror())
    except UnicodeError as error:  # the library's message quotes a damaged header
        return str(getattr(error, "object", ""))
    spec, container = image.spec(), _CONTAINERS.get(image.format_name())
    image.close()
    # TGA has no magic number, so any file might pass for one.
    if container is None or (container == "TGA" and suffix not in (".tga", ".targa")):
        return ""
    if spec.deep or spec.depth > 1:
        raise UnreadableError("the image has deep or volume data, which cannot be sized")
    grey, colour = _FORMATS.get(spec.format.c_str(), _FORMATS["float"])
    is_grey = spec.nchannels == 1 and container != "EXR"
    return _checked(container, spec.width, spec.height, grey if is_grey else colour)


def _checked(container: str, width: int, height: int, format: Format) -> Header:
    if min(width, height) < 1:
        raise UnreadableError(f"the image's header gives a size of {width}x{height}")
    return Header(container, width, height, format)
