"""An open glTF model, which gives each of its images as a file."""

import contextlib
import io
from collections.abc import Hashable, Iterator
from typing import BinaryIO, NamedTuple

from .file_tree import File
from .found import UnreadableError
from .gltf import Image, read_model
from .members import FileData, open_slice
from .model_uris import FileFinder, decode_data_uri, is_data_uri


class _Buffer(NamedTuple):
    """The model's own file, or a buffer that it names, while it is open."""

    stream: BinaryIO
    size_bytes: int


def own_file_uri(image: Image) -> str | None:
    """Return the URI of an image that has a file of its own. For an embedded one, return None."""
    uri, span = image.location
    if span is not None or uri is None or is_data_uri(uri):
        return None
    return uri


class OpenModel:
    """A model whose images can be read. `open_model` makes one."""

    def __init__(
        self, file: File, data: FileData, finder: FileFinder, open_streams: contextlib.ExitStack
    ) -> None:
        self.file = file
        self._folder = file.as_folder()
        self._data = data
        self._finder = finder
        self._open_streams = open_streams
        #: By URI. None is the model's own file.
        self._buffers: dict[str | None, _Buffer] = {}

        model = read_model(*self._buffer(None))
        data.allowance.spend_members(len(model.images))
        self.images = model.images
        self.unused_count = model.unused_count
        self._buffer_uris = model.buffer_uris
        self._buffer_numbers: dict[str | None, int] = {
            uri: number for number, uri in enumerate(model.buffer_uris)
        }

    def buffer_files(self) -> list[File]:
        """Return the files that are the model's buffers. Any that is missing is left out."""
        files = []
        for uri in self._buffer_uris:
            if not is_data_uri(uri):
                with contextlib.suppress(UnreadableError, OSError):
                    files.append(self._finder.find(self.file, uri))
        return files

    def name_of(self, image: Image) -> str:
        """Return what the model calls an image, as in `hero.glb/skin`."""
        return self._folder.name + image.label

    def identity_of(self, image: Image) -> Hashable:
        """Return a key that is the same for images with the same bytes, even in other models.

        For an image with a file of its own, the key is that file.
        """
        uri, span = image.location
        if uri is None or is_data_uri(uri):
            # The key outlives the model, so it must not hold a data URI, which may be huge.
            return (self.file, self._buffer_numbers.get(uri), span or image.label)
        file = self._finder.find(self.file, uri)
        return (file, span) if span else file

    def file_of(self, image: Image) -> File:
        """Return an image's own file, or else its bytes as a file inside the model."""
        uri = own_file_uri(image)
        if uri is not None:
            return self._finder.find(self.file, uri)
        return File(self.name_of(image), "", self._folder, data=self._embedded_data(image))

    def _embedded_data(self, image: Image) -> FileData:
        uri, span = image.location
        if span is None:
            return self._data_at(uri)
        buffer = self._buffer(uri)
        if span.offset_bytes + span.size_bytes > buffer.size_bytes:
            raise UnreadableError("it lies beyond the end of its buffer")
        return self._data.inner(span.size_bytes, lambda: open_slice(buffer.stream, *span))

    def _buffer(self, uri: str | None) -> _Buffer:
        """Open a buffer once, however many images lie in it."""
        if uri not in self._buffers:
            data = self._data_at(uri)
            stream = self._open_streams.enter_context(data.open_as_container())
            self._buffers[uri] = _Buffer(stream, data.size_bytes)
        return self._buffers[uri]

    def _data_at(self, uri: str | None) -> FileData:
        if uri is None:
            return self._data
        if is_data_uri(uri):
            decoded = decode_data_uri(uri)
            return self._data.inner(len(decoded), lambda: io.BytesIO(decoded))
        return self._finder.buffer_data(self._finder.find(self.file, uri))


@contextlib.contextmanager
def open_model(file: File, data: FileData, finder: FileFinder) -> Iterator[OpenModel]:
    """Read a model's JSON. Its embedded images can be read until the context ends."""
    with contextlib.ExitStack() as open_streams:
        yield OpenModel(file, data, finder, open_streams)
