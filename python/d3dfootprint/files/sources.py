"""From the paths that a user gives to the sources of resources, each counted once."""

import dataclasses
import errno
import functools
import glob
import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from .catalog import Part, Problem, Tally
from .folders import Folder, NamedFile, identity, walk
from .kinds import is_picture_name, printable_name
from .options import PathLike, ReadOptions
from .tables import TableFile, read_table
from .textures import read_pictures


@dataclasses.dataclass(frozen=True)
class Source:
    path: Path
    #: Each call reads it again. The parts up to the first that has rows show all of its columns.
    parts: Callable[[], Iterator[Part]]
    table_files: Sequence[Path] = ()
    #: Whether another source counts some of what it holds.
    is_shared: bool = False


def find_sources(given: Iterable[PathLike], options: ReadOptions) -> list[Source]:
    """Raises FileNotFoundError before anything is read."""
    paths = _distinct(itertools.chain.from_iterable(map(_expanded, given)))
    roots = [path for path in paths if path.is_dir()]
    folders = {
        path: Folder(
            str(path),
            f"{Path(os.path.abspath(path)).name}/" if len(roots) > 1 else "",
            options.exclude.within(str(path)),
        )
        for path in roots
    }
    visited = walk(list(folders.values()))

    sources: list[Source] = []
    for is_picture, run in itertools.groupby(paths, lambda path: _is_picture(path, folders)):
        if is_picture:  # they are read together, unless the search of a folder has found them
            files = [path for path in run if not (visited and identity(path.parent) in visited)]
            sources += [_picture_source(files, options)] if files else []
            continue
        for path in run:
            row_prefix = f"{path.name} " if len(paths) > 1 else ""
            if path in folders:
                sources += _folder_sources(folders[path], row_prefix, options)
            elif not any(_is_table_part(path, folder) for folder in folders.values()):
                sources.append(_table_source(path, row_prefix, options))
    return sources


def _expanded(given: PathLike) -> list[Path]:
    """Windows shells leave wildcards to the program. Brackets may be part of a folder's name."""
    text = os.fspath(given)
    if os.path.lexists(text):
        return [Path(text)]
    for pattern in (text, text.replace("[", "[[]")):
        if found := glob.glob(pattern, recursive=True):
            return list(map(Path, sorted(found)))
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)


def _distinct(paths: Iterable[Path]) -> list[Path]:
    """Without repeats, and without the folders that lie in others."""
    distinct: dict[Hashable, Path] = {}
    folder_identity = functools.cache(identity)
    for path in paths:
        if path.is_dir():
            distinct.setdefault(identity(path), path)
        else:
            is_link = path.is_symlink() and path.is_file()
            folder, name = os.path.split(path.resolve() if is_link else path)
            distinct.setdefault((folder_identity(folder or "."), os.path.normcase(name)), path)

    def is_inside_another(path: Path) -> bool:
        return path.is_dir() and any(identity(each) in distinct for each in path.resolve().parents)

    return [path for path in distinct.values() if not is_inside_another(path)]


def _is_picture(path: Path, folders: dict[Path, Folder]) -> bool:
    return path not in folders and is_picture_name(path.name)


def _is_table_part(path: Path, folder: Folder) -> bool:
    named_alike = (part for _, part in folder.table_parts if part.endswith(path.name))
    return path.exists() and any(map(path.samefile, named_alike))


def _picture_source(paths: list[Path], options: ReadOptions) -> Source:
    exclude_in = functools.cache(options.exclude.within)
    files: list[NamedFile] = []
    tally = Tally()
    for path in paths:
        if exclude_in(str(path.parent)).matches(path.name):
            tally.excluded += 1
        elif path.is_file():
            files.append((path.name, os.path.abspath(path)))
        else:
            cause = "this is a broken link, a pipe or a device, not a file"
            tally.add(Tally([Problem(printable_name(path.name), cause)], has_entries=True))
    return Source(paths[0], functools.partial(read_pictures, files, tally, options))


def _table_source(path: Path, row_prefix: str, options: ReadOptions) -> Source:
    if options.exclude.within(str(path.parent)).matches(path.name):
        return Source(path, lambda: iter([Part.empty(Tally(excluded=1))]), [path])
    files = [TableFile(printable_name(path.name), path)]
    return Source(path, functools.partial(read_table, files, row_prefix, options), [path])


def _folder_sources(folder: Folder, row_prefix: str, options: ReadOptions) -> list[Source]:
    """Its textures and images, and the one table that its Parquet files make."""
    path, has_table = Path(folder.path), bool(folder.table_parts)
    pictures = Source(
        path,
        functools.partial(read_pictures, folder.pictures, folder.tally, options),
        is_shared=folder.is_shared or has_table,
    )
    parts = [
        TableFile(printable_name(name), Path(file), name.removeprefix(folder.prefix))
        for name, file in folder.table_parts
    ]
    read_parts = functools.partial(read_table, parts, row_prefix, options)
    table = Source(path, read_parts, [part.path for part in parts])
    return [pictures, table] if has_table else [pictures]
