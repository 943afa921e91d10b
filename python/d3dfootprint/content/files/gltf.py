"""The images that a glTF 2 or GLB model uses, and where their bytes are."""

import collections
import json
import struct
from typing import IO, Any, NamedTuple

from .found import UnreadableError

GLB_MAGIC = b"glTF"
MAX_JSON_BYTES = 512 << 20
_GLB_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")
# A loader takes the first of these that a texture has, and otherwise the texture's own image.
_PREFERRED_EXTENSIONS = ("MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_webp")
_FILTERS_WITHOUT_MIPS = (9728, 9729)


class Image(NamedTuple):
    """An entry of the model's `images`."""

    name: str
    #: Whether a loader takes it. If not, it is only a fallback.
    is_used: bool
    has_mips: bool
    #: A data URI or a path. None means the GLB file itself.
    uri: str | None
    #: The offset and length of its bytes, if they are only a part of what `uri` names.
    stretch: tuple[int, int] | None


def read_images(stream: IO[bytes], file_bytes: int) -> tuple[list[Image], int]:
    """Return the images that textures name, and how many others there are."""
    text, binary = _chunks(stream, file_bytes)
    try:
        model = json.loads(text.rstrip(b"\0") if binary is not None else text)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "it is nested too deeply"
        raise UnreadableError(f"the model is not JSON: {cause}") from None
    try:
        if str(model.get("asset", {}).get("version", 2)).startswith("1"):
            raise UnreadableError("this is glTF 1; convert it to glTF 2")
        entries, (mips_of, named) = model.get("images", []), _uses(model)
        name_counts = collections.Counter(entry.get("name") for entry in entries)
        by_index = (
            at for at, x in enumerate(entries) if not x.get("name") or name_counts[x["name"]] > 1
        )
        name_counts.update(list(map(str, by_index)))
        images = []
        for at in sorted(named):
            name = (entry := _item(model, "images", at)).get("name")
            name = str(name if name and name_counts[name] == 1 else at)
            place = _place(model, entry, binary)
            images.append(Image(name, at in mips_of, mips_of.get(at, False), *place))
    except (AttributeError, KeyError, TypeError) as error:
        cause = (
            f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        )
        raise UnreadableError(f"the model's JSON is not as glTF requires: {cause}") from None
    return images, len(entries) - len(images)


def _chunks(stream: IO[bytes], file_bytes: int) -> tuple[bytes, tuple[int, int] | None]:
    """Return the JSON, and for a GLB file the offset and length of its binary chunk."""
    start = stream.read(_GLB_HEADER.size + _CHUNK_HEADER.size)
    offset, text_bytes, binary = 0, file_bytes, None
    if start.startswith(GLB_MAGIC):
        start, offset = start.ljust(20, b"\xff"), 20
        _, version, total_bytes = _GLB_HEADER.unpack_from(start)
        text_bytes, _ = _CHUNK_HEADER.unpack_from(start, _GLB_HEADER.size)
        if max(total_bytes, offset + text_bytes) > file_bytes:
            raise UnreadableError(f"the model is cut short: it has only {file_bytes} bytes")
        if version != 2:
            raise UnreadableError(f"this is glTF {version}; convert it to glTF 2")
        data_offset = stream.seek(offset + text_bytes) + _CHUNK_HEADER.size
        data_bytes, kind = _CHUNK_HEADER.unpack(stream.read(8).ljust(8))
        binary = data_offset, min(data_bytes, file_bytes - data_offset) * (kind == b"BIN\0")
    if text_bytes > MAX_JSON_BYTES:
        raise UnreadableError(f"its JSON is larger than the limit of {MAX_JSON_BYTES >> 20} MiB")
    stream.seek(offset)
    return stream.read(text_bytes), binary


def _uses(model: Any) -> tuple[dict[int, bool], set[int]]:
    """Say whether each image that is used needs mips, and give those and their fallbacks."""
    mips_of, named = dict[int, bool](), set[int]()
    for texture in model.get("textures", []):
        extensions = texture.get("extensions", {})
        choices = [*map(extensions.get, _PREFERRED_EXTENSIONS), texture, *extensions.values()]
        if sources := [each["source"] for each in choices if each and "source" in each]:
            sampler = _item(model, "samplers", texture["sampler"]) if "sampler" in texture else {}
            has_mips = sampler.get("minFilter") not in _FILTERS_WITHOUT_MIPS
            mips_of[sources[0]] = has_mips or mips_of.get(sources[0], False)
            named.update(sources)
    # Each of these images is one face of one mip of a cube map.
    for light in model.get("extensions", {}).get("EXT_lights_image_based", {}).get("lights", []):
        for faces in light.get("specularImages", []):
            mips_of = dict.fromkeys(faces, False) | mips_of
    return mips_of, named | mips_of.keys()


def _place(model: Any, image: Any, binary: Any) -> tuple[str | None, tuple[int, int] | None]:
    if "bufferView" not in image:
        return str(image["uri"]), None
    view = _item(model, "bufferViews", image["bufferView"])
    uri = _item(model, "buffers", view["buffer"]).get("uri")
    offset, size_bytes = view.get("byteOffset", 0), view["byteLength"]
    if {type(offset), type(size_bytes)} != {int} or min(offset, size_bytes) < 0:
        raise UnreadableError("an image's offset or length is not a whole number of bytes")
    if uri is not None:
        return str(uri), (offset, size_bytes)
    if not binary or offset + size_bytes > binary[1]:
        raise UnreadableError("an image lies beyond the end of the model's binary chunk")
    return None, (binary[0] + offset, size_bytes)


def _item(model: Any, key: str, at: Any) -> Any:
    if type(at) is not int or not 0 <= at < len(model.get(key, [])):
        raise UnreadableError(f"the model refers to {key}[{at!r}], which it does not have")
    return model[key][at]
