"""`d3dfootprint pack`."""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import d3dfootprint as fp

from .. import _core
from ..dtypes import as_dict
from ..files.atomic import refuse_to_overwrite, write_files
from ..files.catalog import UnreadableError
from ..files.folders import Folder, NamedFile, walk
from ..files.globs import Globs
from ..files.kinds import TEXTURE_SUFFIXES
from ..reports.wording import counted
from .parser import device_of
from .terminal import printable, say, warn

#: Rises when a key is removed or changes its meaning.
MANIFEST_VERSION = 1
_ALIGNMENT_BYTES = _core.CONSTANTS["TEXTURE_DATA_PLACEMENT_ALIGNMENT"]

Entry = dict[str, Any]


class _RefusedError(Exception):
    """Some input cannot be packed, and has been named."""


def run(options: argparse.Namespace) -> int:
    device, manifest_path = device_of(options), options.manifest or f"{options.output}.json"
    for path in options.paths:
        os.stat(path)
    if Path(manifest_path).resolve() == Path(options.output).resolve():
        raise ValueError("the manifest and the output must be different files")
    for output in (options.output, manifest_path):
        refuse_to_overwrite(output, options.paths)
    is_one_file = len(options.paths) == 1 and not os.path.isdir(options.paths[0])
    entries: list[Entry] = []
    try:
        files = _find_textures(options.paths, Globs(options.exclude or ()))
        if is_one_file:
            files = [(Path(path).name, path) for _, path in files]
        write_files(
            {
                options.output: lambda file: entries.extend(_write_textures(files, device, file)),
                manifest_path: lambda file: file.write(_manifest(entries, is_one_file).encode()),
            }
        )
    except _RefusedError:
        return 1
    what = counted(sum(len(entry["footprints"]) for entry in entries), "subresource")
    if not is_one_file:
        what += f" of {counted(len(entries), 'texture')}"
    say(f"Wrote {what} in {_end_of(entries):,} bytes to {options.output}, and {manifest_path}")
    for entry in entries:
        start = f"note: the pixels{'' if is_one_file else ' of ' + entry['source']} are as stored"
        if not "rdi".startswith(entry["orientation"] or ""):
            warn(f"{start}, in the orientation {entry['orientation']!r}, not 'rd'")
        if entry["swizzle"] not in (None, "rgba"):
            warn(f"{start}, and their view needs the swizzle {entry['swizzle']!r}")
    return 0


def _find_textures(paths: list[str], exclude: Globs) -> list[NamedFile]:
    """In the order given, and by name within a folder. A file that is reached twice counts once."""
    found: dict[str, NamedFile] = {}
    for path in paths:
        for name, file in _textures_at(path, exclude, is_alone=len(paths) == 1):
            found.setdefault(os.path.realpath(file), (name, file))
    if not found:
        raise ValueError(f"there is no DDS or KTX2 file to pack in {', '.join(paths)}")
    return list(found.values())


def _textures_at(path: str, exclude: Globs, is_alone: bool) -> list[NamedFile]:
    name = Path(path).as_posix()
    if not os.path.isdir(path):
        return [] if exclude.within(".").matches(name) else [(name, path)]
    folder = Folder(path, "" if is_alone else f"{name}/", exclude.within(path))
    walk([folder])
    for problem in folder.tally.problems:
        warn(f"{problem.name}: {problem.message}")
    if folder.tally.problems:
        raise _RefusedError
    textures = [file for file in folder.pictures if file[0].lower().endswith(TEXTURE_SUFFIXES)]
    if others := len(folder.pictures) - len(textures):
        warn(f"note: {path} has {counted(others, 'image')} left out; only DDS and KTX2 are packed")
    return textures


def _write_textures(files: list[NamedFile], device: fp.Device, output: BinaryIO) -> Iterator[Entry]:
    """Holds one texture at a time. After a refusal it reads on, so that all are named."""
    is_refused = False
    for name, path in files:
        texture = _read_or_warn(path, device)
        is_refused |= texture is None
        if texture and not is_refused:
            output.write(bytes(-output.tell() % _ALIGNMENT_BYTES))
            yield _entry(name, texture, device, output.tell())
            output.write(fp.pack(texture.desc, texture.data, device=device).data)
        del texture
    if is_refused:
        raise _RefusedError


def _read_or_warn(path: str, device: fp.Device) -> fp.Texture | None:
    try:
        return fp.read_texture(path, device=device)
    except UnreadableError as error:
        warn(str(error))
    except fp.InvalidDescriptorError as error:
        warn(f"{path}: {'; '.join(error.reasons)}")
    except OSError as error:
        warn(f"{path}: the file cannot be read: {error.strerror or error}")
    return None


def _entry(name: str, texture: fp.Texture, device: fp.Device, offset: int) -> Entry:
    footprints = fp.copyable_footprints(texture.desc, base_offset=offset, device=device)
    return {
        "source": printable(name),
        "desc": as_dict(texture.desc),
        "format_name": fp.Format(int(texture.desc["format"])).name,
        "is_cube": texture.is_cube,
        "orientation": texture.orientation,
        "swizzle": texture.swizzle,
        "offset": offset,
        "total_bytes": int(footprints.total_bytes[0]),
        "footprints": list(map(as_dict, footprints.rows)),
    }


def _end_of(entries: list[Entry]) -> int:
    return int(entries[-1]["offset"] + entries[-1]["total_bytes"])


def _manifest(entries: list[Entry], is_one_file: bool) -> str:
    if is_one_file:
        return json.dumps({"version": MANIFEST_VERSION, **entries[0]}, indent=1) + "\n"
    # A line for each texture, which is also many times faster to write than indented JSON.
    head = f'"version": {MANIFEST_VERSION}, "total_bytes": {_end_of(entries)}'
    lines = ",\n".join(map(json.dumps, entries))
    return f'{{{head}, "textures": [\n{lines}\n]}}\n'
