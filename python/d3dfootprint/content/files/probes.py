"""Reading the first bytes of many files at once. The core parses those that are DDS or KTX2."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import BinaryIO

import numpy as np

from ... import _core
from ..._inputs.api import printable_name
from ...dtypes import RESOURCE_DESC1, Records
from .file_tree import File, Folder
from .found import NotRead, UnreadableError
from .kinds import GIT_LFS_START
from .members import Allowance, FileData
from .problems import READ_FAILURES, cause_of

# The first bytes of this many inner files are in memory at once.
_INNER_FILES_PER_BATCH = 4096
_APPLE_DOUBLE_MAGIC = b"\0\5\x16\7"


@dataclasses.dataclass(eq=False, slots=True)
class Probe:
    """What a file's first bytes and its length say."""

    file: File
    #: Empty for a sound DDS or KTX2 file. Any other file has a reason, even a sound image.
    why_no_desc: str
    #: The bytes of its RESOURCE_DESC1.
    desc: bytes = b""
    # The core's FILE_ROW has the rest of the fields.
    file_bytes: int = -1
    #: Its first few bytes, without any zeros at their end.
    start: bytes = b""
    stored_mips: int = 0
    #: An index into the core's PIXELS.
    pixels: int = 0
    is_ktx2: bool = False
    is_cube: bool = False
    #: Whether it has the magic number of DDS or KTX2, even if the rest is damaged.
    is_texture: bool = False
    #: Whether it is of a type that the core does not know, and so may be an image or a model.
    #: An empty file is not, and nor is a Git LFS pointer.
    is_foreign: bool = False

    @property
    def can_be_opened(self) -> bool:
        """False for a broken link, a locked file, an encrypted member and their like."""
        return self.file_bytes >= 0

    @property
    def is_lfs_pointer(self) -> bool:
        """Whether it only stands for a file that Git LFS has not pulled."""
        return self.start.startswith(GIT_LFS_START)

    @property
    def suggested_options(self) -> tuple[str, ...]:
        """The options that `why_no_desc` suggests: to exclude macOS's `._*` files."""
        return ("exclude",) if self.start.startswith(_APPLE_DOUBLE_MAGIC) else ()

    def as_not_read(self) -> NotRead:
        """Return the outcome of a file that we do not read."""
        return NotRead(printable_name(self.file.suffix), 1, max(0, self.file_bytes))

    def open_unbuffered(self) -> BinaryIO:
        """Open the file for a reader that has its own buffer. It is much quicker than `data`."""
        if self.file.data is not None:
            return self.file.data.open()
        return open(self.file.path, "rb", buffering=0)

    def data(self) -> FileData:
        """Return the file's bytes. Raise UnreadableError if it has none that are worth reading."""
        if not self.is_foreign and not self.is_texture:
            raise UnreadableError(self.why_no_desc, self.suggested_options)
        if self.file.data is not None:
            return self.file.data
        return FileData(
            self.file_bytes, lambda: open(self.file.path, "rb"), Allowance(self.file_bytes)
        )


def probe_path(path: str) -> Probe:
    """Probe one file on disk."""
    return probe_file(File(path, path, Folder("", None)))


def probe_file(file: File) -> Probe:
    """Probe one file."""
    return probe_files([file])[0]


def probe_files(files: Sequence[File], threads: int = 1) -> list[Probe]:
    """Probe every file, whatever its name. Either all of them are on disk, or none is."""
    if not files or files[0].is_on_disk:
        return _probe_on_disk(files, threads)
    probes = []
    for first in range(0, len(files), _INNER_FILES_PER_BATCH):
        probes += _probe_inner(files[first : first + _INNER_FILES_PER_BATCH], threads)
    return probes


def _probe_on_disk(files: Sequence[File], threads: int) -> list[Probe]:
    openable = [file for file in files if not file.error]
    paths = [file.path for file in openable]
    probes = _parse(openable, functools.partial(_core.read_textures, paths, threads))
    if len(probes) == len(files):
        return probes
    remaining = iter(probes)
    return [Probe(file, file.error) if file.error else next(remaining) for file in files]


def _probe_inner(files: Sequence[File], threads: int) -> list[Probe]:
    probes: dict[File, Probe] = {}
    starts: dict[File, tuple[bytes, int]] = {}
    for file in files:
        try:
            if file.data is None:
                raise UnreadableError(file.error)
            size_bytes = file.data.size_bytes
            with file.data.open() as stream:
                starts[file] = (stream.read(min(_core.HEAD_BYTES, size_bytes)), size_bytes)
        except READ_FAILURES as error:
            probes[file] = Probe(file, cause_of(error))

    parse_starts = functools.partial(_core.parse_textures, list(starts.values()), threads)
    for probe in _parse(list(starts), parse_starts):
        probes[probe.file] = probe
    return [probes[file] for file in files]


def _parse(
    files: Sequence[File], fill_in: Callable[[Records, Records], dict[int, str]]
) -> list[Probe]:
    """Have a function of the core fill in a row for each file, and turn the rows into probes."""
    descs = np.zeros(len(files), RESOURCE_DESC1)
    details = np.zeros(len(files), _core.FILE_ROW)
    errors = [""] * len(files)
    for row, error in fill_in(descs, details).items():
        errors[row] = error

    # Convert column by column, since a loop over the rows would take as long as reading them.
    probes = map(
        Probe,
        files,
        errors,
        descs.view(f"V{descs.itemsize}").tolist(),
        details["file_bytes"].tolist(),
        details["start"].tolist(),
        details["stored_mips"].tolist(),
        details["pixels"].tolist(),
        details["is_ktx2"].tolist(),
        details["is_cube"].tolist(),
        details["is_texture"].tolist(),
        details["is_foreign"].tolist(),
    )
    return list(probes)
