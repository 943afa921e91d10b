"""Many files' pixels in one upload buffer, with a manifest: `pack_files`."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ... import _core
from ...device import Device
from ...dtypes import FOOTPRINT, RESOURCE_DESC1, as_dict, field_names
from ...enums import Format
from ...errors import InvalidDescriptorError
from ...staging import pack
from ...subresources import copyable_footprints
from ..words import counted, printable, series
from .atomic import refuse_to_overwrite, write_files
from .found import Problem, UnreadableError
from .globs import Globs
from .kinds import CONTENT_SUFFIXES, PICTURE_SUFFIXES, TEXTURE_SUFFIXES, suffix_of
from .options import PathLike, ReadOptions
from .pixels import Texture, read_texture
from .probes import probe_files
from .walk import NOT_A_FILE, files_in_folder

#: This rises when a key is removed or changes its meaning.
MANIFEST_VERSION = 1
_ALIGNMENT_BYTES = _core.CONSTANTS["TEXTURE_DATA_PLACEMENT_ALIGNMENT"]
_MAX_PROBLEM_LINES = 5

Entry = dict[str, Any]
#: A file's name in the manifest, and its path.
NamedFile = tuple[str, str]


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
        lines += [f"  {each.name}: {each.message}" for each in self.problems[:_MAX_PROBLEM_LINES]]
        if (more := len(self.problems) - _MAX_PROBLEM_LINES) > 0:
            lines.append(f"  and {more} more, listed in this error's problems")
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

    textures: list[Entry] = dataclasses.field(repr=False)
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
    inputs, output = [os.fspath(path) for path in paths], os.fspath(output)
    manifest = os.fspath(manifest or f"{output}.json")
    _check_paths(inputs, output, manifest)
    is_one_file = len(inputs) == 1 and not os.path.isdir(inputs[0])
    log = _Log(on_message)
    files = _find_textures(inputs, ReadOptions.checked(exclude).exclude, log)
    if is_one_file:
        files = [(Path(path).name, path) for _, path in files]
    entries: list[Entry] = []
    write_files(
        {
            output: lambda file: entries.extend(_write_textures(files, device, file, log)),
            manifest: lambda file: file.write(_manifest(entries, is_one_file).encode()),
        }
    )
    for entry in entries:
        start = f"the pixels{'' if is_one_file else ' of ' + entry['source']} are as stored"
        if not "rdi".startswith(entry["orientation"] or ""):
            log.note(f"{start}, in the orientation {entry['orientation']!r}, not 'rd'")
        if entry["swizzle"] not in (None, "rgba"):
            log.note(f"{start}, and their view needs the swizzle {entry['swizzle']!r}")
    return PackedFiles(entries, _end_of(entries), manifest, is_one_file, log.notes)


class _Log:
    """Keeps problems and notes, and passes each to `on_message` as it is found."""

    def __init__(self, on_message: Callable[[str], object] | None) -> None:
        self._tell = on_message or (lambda _: None)
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        self._tell(f"note: {text}")

    def refuse(self, name: str, cause: str) -> None:
        self.problems.append(Problem(name, cause))
        self._tell(f"{name}: {cause}")

    def raise_problems(self) -> None:
        if self.problems:
            raise PackError(self.problems)


def _check_paths(inputs: list[str], output: str, manifest: str) -> None:
    for path in inputs:
        os.stat(path)
    if Path(manifest).resolve() == Path(output).resolve():
        raise ValueError("the manifest and the output must be different files")
    for path in (output, manifest):
        refuse_to_overwrite(path, inputs)


def _find_textures(paths: list[str], exclude: Globs, log: _Log) -> list[NamedFile]:
    """List the textures in packing order. A file that two paths lead to is listed once."""
    found: dict[str, NamedFile] = {}
    for path in paths:
        for name, file in _textures_at(path, exclude, log, is_alone=len(paths) == 1):
            found.setdefault(os.path.realpath(file), (name, file))
    if not found:
        raise ValueError(f"there is no DDS or KTX2 file to pack in {', '.join(paths)}")
    return list(found.values())


def _textures_at(path: str, exclude: Globs, log: _Log, is_alone: bool) -> list[NamedFile]:
    name = Path(path).as_posix()
    if not os.path.isdir(path):
        return [] if exclude.within(".").matches(name) else [(name, path)]
    files = files_in_folder(path, exclude.within(path), "" if is_alone else f"{name}/")
    textures, left_out = [], collections.Counter[str]()
    for head in probe_files(files, threads=0):
        file, suffix = head.file, suffix_of(head.file.name)
        if head.file_bytes < 0 and (head.error != NOT_A_FILE or suffix in TEXTURE_SUFFIXES):
            log.refuse(file.name, head.error)
        elif head.is_texture or suffix in TEXTURE_SUFFIXES:
            textures.append((file.name, file.path))
        elif suffix in CONTENT_SUFFIXES:
            left_out["image" if suffix in PICTURE_SUFFIXES else "package"] += 1
    log.raise_problems()
    if left_out:
        others = series(counted(count, kind) for kind, count in left_out.items())
        log.note(f"{path} has {others} left out; only DDS and KTX2 are packed")
    return textures


def _write_textures(
    files: list[NamedFile], device: Device | None, output: BinaryIO, log: _Log
) -> list[Entry]:
    """Hold one texture in memory at a time. After a bad file, read on to find any others."""
    entries, descs = [], np.empty(len(files), RESOURCE_DESC1)
    for index, (name, path) in enumerate(files):
        texture = _read_or_refuse(path, device, log)
        if texture and not log.problems:
            output.write(bytes(-output.tell() % _ALIGNMENT_BYTES))
            descs[index] = texture.desc
            entries.append(_entry(name, texture, output.tell()))
            output.write(pack(texture.desc, texture.data, device=device).data)
        del texture
    log.raise_problems()
    offsets = [entry["offset"] for entry in entries]
    footprints = copyable_footprints(descs, base_offset=offsets, device=device)
    titles, rows = field_names(FOOTPRINT), footprints.rows.tolist()
    runs = itertools.pairwise(footprints.starts.tolist())
    for entry, size, (first, end) in zip(entries, footprints.total_bytes, runs, strict=True):
        entry["total_bytes"] = int(size)
        entry["footprints"] = [dict(zip(titles, row, strict=True)) for row in rows[first:end]]
    return entries


def _read_or_refuse(path: str, device: Device | None, log: _Log) -> Texture | None:
    try:
        return read_texture(path, device=device)
    except UnreadableError as error:
        log.refuse(path, str(error).removeprefix(f"{path}: "))
    except InvalidDescriptorError as error:
        log.refuse(path, "; ".join(error.reasons))
    except OSError as error:
        log.refuse(path, f"the file cannot be read: {error.strerror or error}")
    return None


def _entry(name: str, texture: Texture, offset: int) -> Entry:
    return {
        "source": printable(name),
        "desc": as_dict(texture.desc),
        "format_name": Format(int(texture.desc["format"])).name,
        "is_cube": texture.is_cube,
        "orientation": texture.orientation,
        "swizzle": texture.swizzle,
        "offset": offset,
    }


def _end_of(entries: list[Entry]) -> int:
    return int(entries[-1]["offset"] + entries[-1]["total_bytes"])


def _manifest(entries: list[Entry], is_one_file: bool) -> str:
    if is_one_file:
        return json.dumps({"version": MANIFEST_VERSION, **entries[0]}, indent=1) + "\n"
    # One line for each texture, which is many times faster to write than indented JSON.
    head = f'"version": {MANIFEST_VERSION}, "total_bytes": {_end_of(entries)}'
    lines = ",\n".join(map(json.dumps, entries))
    return f'{{{head}, "textures": [\n{lines}\n]}}\n'
