"""Many files' pixels in one upload buffer, with a manifest: `pack_files`."""

from __future__ import annotations

import collections
import dataclasses
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypedDict

import numpy as np

from ... import _core
from ...device import Device
from ...dtypes import FOOTPRINT, RESOURCE_DESC1, Records, as_dict, field_names
from ...enums import Format
from ...errors import InvalidDescriptorError
from ...staging import pack
from ...subresources import copyable_footprints
from ..messages import Message
from ..words import counted, printable, series
from .atomic import refuse_to_overwrite, write_files
from .file_types import FileType, file_type_of
from .found import Problem, UnreadableError
from .globs import Globs
from .kinds import CONTENT_SUFFIXES, PICTURE_SUFFIXES, TEXTURE_SUFFIXES, suffix_of
from .options import PathLike, ReadOptions
from .pixels import Texture, read_texture_at
from .probes import probe_files
from .walk import files_in_folder

#: This rises when a key is removed or changes its meaning.
MANIFEST_VERSION = 1
_ALIGNMENT_BYTES = _core.CONSTANTS["TEXTURE_DATA_PLACEMENT_ALIGNMENT"]
_MAX_PROBLEM_LINES = 5


class ManifestEntry(TypedDict):
    """A texture's entry in the manifest. docs/staging.md describes the keys."""

    source: str
    desc: dict[str, int]
    format_name: str
    is_cube: bool
    orientation: str | None
    swizzle: str | None
    offset: int
    total_bytes: int
    footprints: list[dict[str, int]]


class _TextureFile(NamedTuple):
    #: What the manifest calls it.
    name: str
    path: str


class PackError(ValueError):
    """Raised by `pack_files` when some files cannot be packed. The message names the first few.

    Parameters
    ----------
    problems
        All the files, each with its cause. They are kept as the attribute `problems`.

    Examples
    --------
    >>> open("empty.dds", "wb").close()
    >>> try:
    ...     fp.pack_files("empty.dds", output="empty.bin")
    ... except fp.PackError as error:
    ...     error.problems[0].message
    'the file is empty'
    """

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        """Return the first few problems."""
        lines = [f"nothing was written, because of {counted(len(self.problems), 'problem')}:"]
        for problem in self.problems[:_MAX_PROBLEM_LINES]:
            lines.append(f"  {problem.name}: {problem.message}")
        not_shown = len(self.problems) - _MAX_PROBLEM_LINES
        if not_shown > 0:
            lines.append(f"  and {not_shown} more, listed in this error's problems")
        return "\n".join(lines)


@dataclasses.dataclass(frozen=True, eq=False)
class PackedFiles:
    """What `pack_files` wrote.

    Attributes
    ----------
    textures : list of dict
        The manifest's entry for each file, in the order of the output.
    total_bytes : int
        The size of the output.
    manifest : str
        The path of the manifest.
    is_one_file : bool
        Whether the input was a single file. The manifest is then that file's entry, not a list.
    notes : list of str
        Which images were left out, and which pixels need flipping or a swizzle.

    Examples
    --------
    >>> packed = fp.pack_files("examples/content/props", output="props.bin")
    >>> [entry["offset"] % 512 for entry in packed.textures]
    [0, 0, 0]
    """

    textures: list[ManifestEntry] = dataclasses.field(repr=False)
    total_bytes: int
    manifest: str
    is_one_file: bool
    notes: list[str]


def pack_files(
    *paths: PathLike,
    output: PathLike,
    manifest: PathLike | None = None,
    exclude: Iterable[PathLike] = (),
    device: Device | None = None,
    on_message: Callable[[str], object] | None = None,
) -> PackedFiles:
    """Write textures' pixels in the layout of an upload buffer, as the `pack` command does.

    Parameters
    ----------
    *paths
        DDS and KTX2 files, and folders of them. They are packed in the order given, and a
        folder's files in order of name.
    output
        The file for the pixels. Each texture starts on a multiple of 512 bytes. Either it and
        the manifest are both written whole, or both stay as they were.
    manifest
        The JSON file for the descriptors and footprints. The default is `output` plus ".json".
    exclude
        Globs of names or paths to leave out.
    device
        The device that the descriptors must be valid on. The default is feature level 12_0.
    on_message
        Called with a line for each problem and note, as it is found.

    Returns
    -------
    PackedFiles
        Where each texture is in the output, and any notes.

    Raises
    ------
    PackError
        If `read_texture` refuses any file, or a folder cannot be searched.
    ValueError
        If there is no texture, or an output would replace an input.
    OSError
        If a path does not exist, or an output cannot be written.

    Examples
    --------
    >>> packed = fp.pack_files("examples/content/sky", output="sky.bin")
    >>> packed.total_bytes, packed.manifest, packed.textures[0]["source"]
    (2119184, 'sky.bin.json', 'night.ktx2')
    """
    if not paths:
        raise ValueError("there is nothing to pack; give at least one file or folder")
    inputs = [os.fspath(path) for path in paths]
    output = os.fspath(output)
    manifest = os.fspath(manifest or f"{output}.json")
    _check_paths(inputs, output, manifest)

    log = _Log(on_message)
    files = _find_textures(inputs, ReadOptions.checked(exclude).exclude, log)
    is_one_file = len(inputs) == 1 and not os.path.isdir(inputs[0])
    if is_one_file:
        files = [_TextureFile(Path(inputs[0]).name, inputs[0])]

    entries: list[ManifestEntry] = []

    def write_pixels(file: BinaryIO) -> None:
        entries.extend(_write_textures(files, device, file, log))

    def write_manifest(file: BinaryIO) -> None:
        file.write(_manifest_text(entries, is_one_file).encode())

    write_files({output: write_pixels, manifest: write_manifest})
    for entry in entries:
        _note_orientation_and_swizzle(entry, is_one_file, log)
    return PackedFiles(entries, _output_bytes(entries), manifest, is_one_file, log.notes)


class _Log:
    """Keeps problems and notes, and passes each to `on_message` as it is found."""

    def __init__(self, on_message: Callable[[str], object] | None) -> None:
        self._on_message = on_message
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        self._tell(Message(f"note: {text}"))

    def refuse(self, name: str, cause: str, options: tuple[str, ...] = ()) -> None:
        self.problems.append(Problem(name, cause, options=options))
        self._tell(Message(f"{name}: {cause}", options))

    def raise_problems(self) -> None:
        if self.problems:
            raise PackError(self.problems)

    def _tell(self, message: Message) -> None:
        if self._on_message is not None:
            self._on_message(message)


def _check_paths(inputs: list[str], output: str, manifest: str) -> None:
    for path in inputs:
        os.stat(path)  # raises if it does not exist
    if Path(manifest).resolve() == Path(output).resolve():
        raise ValueError("the manifest and the output must be different files")
    refuse_to_overwrite(output, inputs, manifest=manifest)
    refuse_to_overwrite(manifest, inputs)


def _find_textures(paths: list[str], exclude: Globs, log: _Log) -> list[_TextureFile]:
    """List the textures in packing order. A file that two paths lead to is listed once."""
    files: list[_TextureFile] = []
    for path in paths:
        name = Path(path).as_posix()
        if os.path.isdir(path):
            prefix = f"{name}/" if len(paths) > 1 else ""
            files += _textures_in_folder(path, prefix, exclude, log)
        elif not exclude.within(".").matches(name):
            files.append(_TextureFile(name, path))
    if not files:
        raise ValueError(f"there is no DDS or KTX2 file to pack in {', '.join(paths)}")

    by_real_path: dict[str, _TextureFile] = {}
    for file in files:
        by_real_path.setdefault(os.path.realpath(file.path), file)
    return list(by_real_path.values())


def _textures_in_folder(path: str, prefix: str, exclude: Globs, log: _Log) -> list[_TextureFile]:
    """List a folder's textures, with `prefix` before each name, and note what is left out."""
    files = files_in_folder(path, exclude.within(path), prefix)
    textures = []
    left_out = collections.Counter[str]()
    for probe in probe_files(files, threads=0):
        file = probe.file
        suffix = suffix_of(file.name)
        has_texture_name = suffix in TEXTURE_SUFFIXES
        # A pipe or a device matters only if it is named as a texture.
        if not probe.can_be_opened and (not file.is_pipe_or_device or has_texture_name):
            log.refuse(file.name, probe.why_no_desc)
        elif has_texture_name or file_type_of(probe) is FileType.TEXTURE:
            textures.append(_TextureFile(file.name, file.path))
        elif suffix in PICTURE_SUFFIXES:
            left_out["image"] += 1
        elif suffix in CONTENT_SUFFIXES:
            left_out["package"] += 1
    log.raise_problems()
    if left_out:
        others = series(counted(count, kind) for kind, count in left_out.items())
        log.note(f"{path} has {others} left out; only DDS and KTX2 are packed")
    return textures


def _write_textures(
    files: list[_TextureFile], device: Device | None, output: BinaryIO, log: _Log
) -> list[ManifestEntry]:
    """Write each file's pixels. After a bad file, read on to find any others."""
    entries = []
    descs = np.empty(len(files), RESOURCE_DESC1)
    for index, file in enumerate(files):
        texture = _read_or_refuse(file.path, device, log)
        if texture is not None and not log.problems:
            padding_bytes = -output.tell() % _ALIGNMENT_BYTES
            output.write(bytes(padding_bytes))
            offset = output.tell()
            total_bytes = output.write(pack(texture.desc, texture.data, device=device).data)
            entries.append(_entry_without_footprints(file.name, texture, offset, total_bytes))
            descs[index] = texture.desc
        del texture  # so that only one is in memory at a time
    log.raise_problems()
    _add_footprints(entries, descs, device)
    return entries


def _read_or_refuse(path: str, device: Device | None, log: _Log) -> Texture | None:
    try:
        return read_texture_at(path, device)
    except UnreadableError as error:
        log.refuse(path, str(error), error.options)
    except InvalidDescriptorError as error:
        log.refuse(path, "; ".join(error.reasons))
    except OSError as error:
        log.refuse(path, f"the file cannot be read: {error.strerror or error}")
    return None


def _entry_without_footprints(
    name: str, texture: Texture, offset: int, total_bytes: int
) -> ManifestEntry:
    return {
        "source": printable(name),
        "desc": as_dict(texture.desc),
        "format_name": Format(int(texture.desc["format"])).name,
        "is_cube": texture.is_cube,
        "orientation": texture.orientation,
        "swizzle": texture.swizzle,
        "offset": offset,
        "total_bytes": total_bytes,
        "footprints": [],
    }


def _add_footprints(entries: list[ManifestEntry], descs: Records, device: Device | None) -> None:
    """Compute every texture's footprints in one call, which is faster than a call for each."""
    offsets = [entry["offset"] for entry in entries]
    footprints = copyable_footprints(descs, base_offset=offsets, device=device)
    keys = field_names(FOOTPRINT)
    rows = [dict(zip(keys, row, strict=True)) for row in footprints.rows.tolist()]
    starts = footprints.starts.tolist()
    for index, entry in enumerate(entries):
        entry["footprints"] = rows[starts[index] : starts[index + 1]]


def _note_orientation_and_swizzle(entry: ManifestEntry, is_one_file: bool, log: _Log) -> None:
    pixels = "the pixels" if is_one_file else f"the pixels of {entry['source']}"
    orientation = entry["orientation"]
    swizzle = entry["swizzle"]
    # Direct3D's axes run right, down and in.
    if orientation not in (None, "r", "rd", "rdi"):
        log.note(f"{pixels} are as stored, in the orientation {orientation!r}, not 'rd'")
    if swizzle not in (None, "rgba"):
        log.note(f"{pixels} are as stored, and their view needs the swizzle {swizzle!r}")


def _output_bytes(entries: list[ManifestEntry]) -> int:
    last = entries[-1]
    return last["offset"] + last["total_bytes"]


def _manifest_text(entries: list[ManifestEntry], is_one_file: bool) -> str:
    if is_one_file:
        return json.dumps({"version": MANIFEST_VERSION, **entries[0]}, indent=1) + "\n"
    # One line for each texture, which is many times faster to write than indented JSON.
    head = f'"version": {MANIFEST_VERSION}, "total_bytes": {_output_bytes(entries)}'
    lines = ",\n".join(json.dumps(entry) for entry in entries)
    return f'{{{head}, "textures": [\n{lines}\n]}}\n'
