"""The images that a glTF 2 or GLB model uses, and where their bytes are."""

import collections
import json
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO, NamedTuple

from .found import UnreadableError
from .kinds import GLB_MAGIC

MAX_JSON_BYTES = 512 << 20

# The version and the total length, and then the length of the first chunk, which is the JSON.
_GLB_HEADER = struct.Struct("<4xIII4x")
_CHUNK_HEADER = struct.Struct("<I4s")
# A loader takes the first of these that a texture has, and otherwise the texture's own image.
_PREFERRED_EXTENSIONS = ("MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_webp")
_FILTERS_WITHOUT_MIPS = (9728, 9729)  # NEAREST and LINEAR
_SRGB_SLOTS = {
    "baseColorTexture",
    "emissiveTexture",
    "sheenColorTexture",
    "specularColorTexture",
    "diffuseTransmissionColorTexture",
    "diffuseTexture",
    "specularGlossinessTexture",
    "clearcoatTintTexture",
    # VRM 1's MToon
    "shadeMultiplyTexture",
    "matcapTexture",
    "rimMultiplyTexture",
    # VRM 0
    "_MainTex",
    "_ShadeTexture",
    "_EmissionMap",
    "_SphereAdd",
    "_RimTexture",
}
_TGA_MEDIA_TYPE = re.compile(r"(data:)?image/(x-)?(tga|targa)([;,]|$)", re.IGNORECASE)
_NOT_GLTF = "the model's JSON is not as glTF requires"

_JsonObject = Mapping[str, object]


class Span(NamedTuple):
    """A range of bytes within a file or a buffer."""

    offset_bytes: int
    size_bytes: int


class Location(NamedTuple):
    """Where an image's bytes are."""

    #: A data URI or a path. None means the GLB file itself.
    uri: str | None
    #: The part that is the image. None means all of it.
    span: Span | None


class Image(NamedTuple):
    """An entry of the model's `images` that some texture refers to."""

    #: Its own name if that is unique, and otherwise its index.
    label: str
    location: Location
    #: Whether every texture that refers to it has another image, which a loader prefers.
    is_fallback: bool
    has_mips: bool
    is_srgb: bool
    is_tga: bool


class Model(NamedTuple):
    """What a model says of its images."""

    images: list[Image]
    #: How many more it has, to which no texture refers.
    unused_count: int
    #: The URIs of its buffers, apart from a GLB file's own.
    buffer_uris: list[str]


class _Chunks(NamedTuple):
    """Where the parts of a model's file are."""

    text: Span
    #: A `.gltf` file has none. That of a GLB file is empty if the file ends after the JSON.
    binary: Span | None


class _Usage(NamedTuple):
    """The indices of images, by how the model uses them."""

    #: All that a texture refers to, even as a fallback.
    referred_to: set[int]
    loaded: set[int]
    with_mips: set[int]
    srgb: set[int]


class _Slot(NamedTuple):
    """A material's reference to a texture."""

    #: Such as "baseColorTexture".
    name: str
    texture_index: float


def read_model(stream: BinaryIO, file_bytes: int) -> Model:
    """Read a model's JSON. No image is opened."""
    chunks = _find_chunks(stream, file_bytes)
    document = _read_json(stream, chunks)
    if str(_object_in(document, "asset").get("version", 2)).startswith("1"):
        raise UnreadableError("this is glTF 1; convert it to glTF 2")

    entries = [_as_object(entry) for entry in _list_in(document, "images")]
    labels = _labels(entries)
    usage = _usage(document)
    images = [
        Image(
            label=labels[index],
            location=_location(document, entries[index], chunks.binary),
            is_fallback=index not in usage.loaded,
            has_mips=index in usage.with_mips,
            is_srgb=index in usage.srgb,
            is_tga=_is_tga(entries[index]),
        )
        for index in sorted(usage.referred_to)
    ]
    buffers = map(_as_object, _list_in(document, "buffers"))
    buffer_uris = [str(buffer["uri"]) for buffer in buffers if buffer.get("uri") is not None]
    return Model(images, len(entries) - len(images), buffer_uris)


def read_uris(stream: BinaryIO, file_bytes: int) -> list[str]:
    """Return the URI of every buffer and image, even if it is unused or the rest is not valid."""
    document = _read_json(stream, _find_chunks(stream, file_bytes))
    entries = [*_list_in(document, "buffers"), *_list_in(document, "images")]
    return [str(entry["uri"]) for entry in entries if isinstance(entry, dict) and "uri" in entry]


def _find_chunks(stream: BinaryIO, file_bytes: int) -> _Chunks:
    stream.seek(0)
    header = stream.read(_GLB_HEADER.size)
    if not header.startswith(GLB_MAGIC):
        return _Chunks(Span(0, file_bytes), None)

    cut_short = UnreadableError(f"the model is cut short: it has only {file_bytes} bytes")
    if len(header) < _GLB_HEADER.size:
        raise cut_short
    version, total_bytes, text_bytes = _GLB_HEADER.unpack(header)
    text_end = _GLB_HEADER.size + text_bytes
    if max(total_bytes, text_end) > file_bytes:
        raise cut_short
    if version != 2:
        raise UnreadableError(f"this is glTF {version}; convert it to glTF 2")

    binary = Span(text_end, 0)
    stream.seek(text_end)
    chunk_header = stream.read(_CHUNK_HEADER.size)
    if len(chunk_header) == _CHUNK_HEADER.size:
        stated_bytes, chunk_type = _CHUNK_HEADER.unpack(chunk_header)
        if chunk_type == b"BIN\0":
            start = text_end + _CHUNK_HEADER.size
            binary = Span(start, min(stated_bytes, file_bytes - start))
    return _Chunks(Span(_GLB_HEADER.size, text_bytes), binary)


def _read_json(stream: BinaryIO, chunks: _Chunks) -> _JsonObject:
    if chunks.text.size_bytes > MAX_JSON_BYTES:
        raise UnreadableError(f"its JSON is larger than the limit of {MAX_JSON_BYTES >> 20} MiB")
    stream.seek(chunks.text.offset_bytes)
    text = stream.read(chunks.text.size_bytes)
    if chunks.binary is not None:
        text = text.rstrip(b"\0")  # some GLB writers pad with zeros, and not with spaces
    try:
        document = json.loads(text)
    except ValueError as error:
        raise UnreadableError(f"the model is not JSON: {error}") from None
    except RecursionError:
        raise UnreadableError("the model is not JSON: it is nested too deeply") from None
    return _as_object(document)


def _labels(entries: Sequence[_JsonObject]) -> list[str]:
    """Give each image a unique label: its own name if it can have that, or else its index."""
    names = [str(entry.get("name") or "") for entry in entries]
    counts = collections.Counter(names)
    index_by_name = {name: index for index, name in enumerate(names) if name and counts[name] == 1}

    # An image that is named "3" must go by its index too, if image 3 goes by its own.
    numbered = [index for index, name in enumerate(names) if name not in index_by_name]
    while numbered:
        label = str(numbered.pop())
        if label in index_by_name:
            numbered.append(index_by_name.pop(label))
    return [name if name in index_by_name else str(index) for index, name in enumerate(names)]


def _is_tga(image: _JsonObject) -> bool:
    """Say whether an image's `mimeType`, or else its data URI, calls it a TGA."""
    return _TGA_MEDIA_TYPE.match(str(image.get("mimeType", image.get("uri")))) is not None


def _usage(document: _JsonObject) -> _Usage:
    usage = _Usage(referred_to=set(), loaded=set(), with_mips=set(), srgb=set())
    slots = [*_material_slots(document), *_vrm_slots(document)]
    srgb_textures = {slot.texture_index for slot in slots if slot.name in _SRGB_SLOTS}
    thumbnail = _vrm_thumbnail(document, slots)

    for texture_index, entry in enumerate(_list_in(document, "textures")):
        texture = _as_object(entry)
        sources = _sources(document, texture)
        if not sources or texture_index == thumbnail:
            continue
        usage.referred_to.update(sources)
        usage.loaded.add(sources[0])
        if _is_sampled_with_mips(document, texture):
            usage.with_mips.add(sources[0])
        if texture_index in srgb_textures:
            usage.srgb.add(sources[0])

    for index in _light_images(document):
        usage.referred_to.add(index)
        usage.loaded.add(index)
    return usage


def _sources(document: _JsonObject, texture: _JsonObject) -> list[int]:
    """Return the indices of a texture's images. A loader takes the first."""
    extensions = _object_in(texture, "extensions")
    choices = [*map(extensions.get, _PREFERRED_EXTENSIONS), texture, *extensions.values()]
    return [
        _checked_index(document, "images", choice["source"])
        for choice in choices
        if isinstance(choice, dict) and "source" in choice
    ]


def _is_sampled_with_mips(document: _JsonObject, texture: _JsonObject) -> bool:
    if "sampler" not in texture:
        return True
    sampler = _item(document, "samplers", texture["sampler"])
    return sampler.get("minFilter") not in _FILTERS_WITHOUT_MIPS


def _material_slots(document: _JsonObject) -> Iterator[_Slot]:
    """Yield the materials' references to textures, at any depth, as extensions nest them."""
    pending = [document.get("materials")]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            for name, member in value.items():
                if name == "extras":  # a tool's own data, which no loader draws
                    continue
                pending.append(member)
                if isinstance(member, dict) and isinstance(member.get("index"), int | float):
                    yield _Slot(name, member["index"])


def _vrm_slots(document: _JsonObject) -> Iterator[_Slot]:
    """Yield the references to textures in a VRM 0 avatar's own list of materials."""
    for material in _list_in(_extension(document, "VRM"), "materialProperties"):
        for name, index in _object_in(_as_object(material), "textureProperties").items():
            if isinstance(index, int | float):
                yield _Slot(name, index)


def _vrm_thumbnail(document: _JsonObject, slots: Sequence[_Slot]) -> object:
    """Return the index of the texture that is only a VRM 0 avatar's thumbnail, or None.

    VRM 1 refers to its thumbnail as an image that no texture uses.
    """
    thumbnail = _object_in(_extension(document, "VRM"), "meta").get("texture")
    if any(slot.texture_index == thumbnail for slot in slots):
        return None
    return thumbnail


def _extension(document: _JsonObject, name: str) -> _JsonObject:
    return _object_in(_object_in(document, "extensions"), name)


def _light_images(document: _JsonObject) -> Iterator[int]:
    """Yield the images of image-based lights. Each is one face of one mip of a cube map."""
    for light in _list_in(_extension(document, "EXT_lights_image_based"), "lights"):
        for faces in _list_in(_as_object(light), "specularImages"):
            for face in _as_list(faces):
                yield _checked_index(document, "images", face)


def _location(document: _JsonObject, image: _JsonObject, binary: Span | None) -> Location:
    if "bufferView" not in image:
        return Location(str(_required(image, "uri")), None)

    view = _item(document, "bufferViews", image["bufferView"])
    buffer = _item(document, "buffers", _required(view, "buffer"))
    offset_bytes = _whole_number(view.get("byteOffset", 0))
    size_bytes = _whole_number(_required(view, "byteLength"))
    if offset_bytes is None or size_bytes is None:
        raise UnreadableError("an image's offset or length is not a whole number of bytes")

    if buffer.get("uri") is not None:
        return Location(str(buffer["uri"]), Span(offset_bytes, size_bytes))
    if binary is None or offset_bytes + size_bytes > binary.size_bytes:
        raise UnreadableError("an image lies beyond the end of the model's binary chunk")
    return Location(None, Span(binary.offset_bytes + offset_bytes, size_bytes))


def _item(document: _JsonObject, key: str, index: object) -> _JsonObject:
    """Return an entry of one of the model's lists, such as "samplers"."""
    return _as_object(_list_in(document, key)[_checked_index(document, key, index)])


def _checked_index(document: _JsonObject, key: str, value: object) -> int:
    index = _whole_number(value)
    if index is None or index >= len(_list_in(document, key)):
        raise UnreadableError(f"the model refers to {key}[{value!r}], which it does not have")
    return index


def _whole_number(value: object) -> int | None:
    """Return a number that is whole and not negative, or else None. glTF allows 2.0 for 2."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and value >= 0:
        return value
    return None


def _required(parent: _JsonObject, key: str) -> object:
    if key not in parent:
        raise UnreadableError(f"{_NOT_GLTF}: {key!r} is missing")
    return parent[key]


def _object_in(parent: _JsonObject, key: str) -> _JsonObject:
    """Return the object under a key, or an empty one if there is none."""
    return _as_object(parent.get(key) or {})


def _list_in(parent: _JsonObject, key: str) -> Sequence[object]:
    """Return the list under a key, or an empty one if there is none."""
    return _as_list(parent.get(key) or [])


def _as_object(value: object) -> _JsonObject:
    if not isinstance(value, dict):
        raise UnreadableError(f"{_NOT_GLTF}: a value has the wrong type")
    return value


def _as_list(value: object) -> Sequence[object]:
    if not isinstance(value, list):
        raise UnreadableError(f"{_NOT_GLTF}: a value has the wrong type")
    return value
