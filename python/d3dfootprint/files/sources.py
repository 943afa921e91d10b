"""Turning the paths that a user gives into sources of resources, so that each is read once."""

import dataclasses
import errno
import functools
import glob
import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from .catalog import Part, Problem, Tally
from .folder_tables import parquet_parts
from .folders import Folder, NamedFile, identity, walk
from .kinds import is_parquet, is_picture_name, printable_name
from .options import PathLike, ReadOptions
from .recorded import recorded_problems
from .rows import TableFile
from .textures import read_pictures


@dataclasses.dataclass(frozen=True)
class Source:
    """A table, a folder's textures, or a run of texture files."""

    path: Path
    #: Each call reads the source again. All of its columns have appeared by the time of the first
    #: part that has rows.
    parts: Callable[[], Iterator[Part]]
    table_files: Sequence[Path] = ()
    #: Whether another source counts some of what it holds.
    is_shared: bool = False


def find_sources(given: Iterable[PathLike], options: ReadOptions) -> list[Source]:
    """Search the paths. A missing one raises FileNotFoundError before anything is read."""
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
    parts_in = {path: parquet_parts(folder, paths, options) for path, folder in folders.items()}

    sources: list[Source] = []
    for is_picture, run in itertools.groupby(paths, lambda path: _is_picture(path, folders)):
        if is_picture:  # read them together, but skip those that a folder's search has found
            files = [path for path in run if not (visited and identity(path.parent) in visited)]
            sources += [_picture_source(files, options)] if files else []
            continue
        for path in run:
            row_prefix = f"{path.name} " if len(paths) > 1 else ""
            if path in folders:
                sources += _folder_sources(folders[path], parts_in[path], row_prefix, options)
            elif not any(_is_among(path, parts) for parts in parts_in.values()):
                sources.append(_table_source(path, row_prefix, options))
    return sources


def _expanded(given: PathLike) -> list[Path]:
    """Expand wildcards, since Windows shells do not. Brackets may also be part of a name."""
    text = os.fspath(given)
    if os.path.lexists(text):
        return [Path(text)]
    for pattern in (text, text.replace("[", "[[]")):
        if found := glob.glob(pattern, recursive=True):
            return list(map(Path, sorted(found)))
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)


def _distinct(paths: Iterable[Path]) -> list[Path]:
    """Drop repeated paths, and any folder that is inside another one."""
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


def _is_among(path: Path, parts: list[NamedFile]) -> bool:
    named_alike = (part for _, part in parts if part.endswith(path.name))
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


def _table_parts(files: list[TableFile], row_prefix: str, options: ReadOptions) -> Iterator[Part]:
    """Read files as one table, and then the problems that they record."""
    from .tables import read_table

    yield from read_table(files, row_prefix, options)
    for file in files:
        if file.path.is_file() and is_parquet(str(file.path)):
            yield Part.empty(recorded_problems(file.path, options.exclude))


def _table_source(path: Path, row_prefix: str, options: ReadOptions) -> Source:
    if options.exclude.within(str(path.parent)).matches(path.name):
        return Source(path, lambda: iter([Part.empty(Tally(excluded=1))]), [path])
    files = [TableFile(printable_name(path.name), path)]
    return Source(path, functools.partial(_table_parts, files, row_prefix, options), [path])


def _folder_sources(
    folder: Folder, parquet_files: list[NamedFile], row_prefix: str, options: ReadOptions
) -> list[Source]:
    """Return a source for the textures and images, and one for all the Parquet files together."""
    path = Path(folder.path)
    pictures = Source(
        path,
        functools.partial(read_pictures, folder.pictures, folder.tally, options),
        is_shared=folder.is_shared or bool(parquet_files),
    )
    if not parquet_files:
        return [pictures]
    parts = [
        TableFile(printable_name(name), Path(file), name.removeprefix(folder.prefix))
        for name, file in parquet_files
    ]
    read_parts = functools.partial(_table_parts, parts, row_prefix, options)
    return [pictures, Source(path, read_parts, [part.path for part in parts])]
