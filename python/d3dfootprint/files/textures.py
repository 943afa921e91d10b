"""Finding DDS and KTX2 files, and reading their headers through the core."""

import collections
import functools
import operator
import os
import sys
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from .. import _core
from ..dtypes import RESOURCE_DESC1, Records
from .arrow_columns import text_array
from .catalog import Part, Problem, ReadOptions, is_texture_name

_FILES_PER_PART = 8192


def read_headers(paths: list[str], options: ReadOptions) -> tuple[Records, Records, dict[int, str]]:
    """The descriptors, what else the headers say, and the cause for each index that has neither."""
    descs, details = np.zeros(len(paths), RESOURCE_DESC1), np.zeros(len(paths), _core.FILE_ROW)
    encoding = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    encoded = [path.encode(*encoding) for path in paths]
    causes = _core.read_textures(encoded, options.transcode_target, options.threads, descs, details)
    return descs, details, causes


def read_folder(folder: str, prefix: str, options: ReadOptions) -> Iterator[Part]:
    yield _read([], options)  # the columns, before the long work
    files, problems, excluded = _walk(folder, prefix, options.within(folder, prefix))
    yield Part.empty(problems, excluded)
    yield from _read_in_parts(files, options)


def read_files(files: list[tuple[str, str]], options: ReadOptions) -> Iterator[Part]:
    """`files` holds a name and a path for each."""
    yield _read([], options)  # the columns
    options_in = functools.cache(lambda folder: options.within(folder, ""))
    kept, problems, excluded = [], [], 0
    for name, path in files:
        if options_in(os.path.dirname(path)).excludes(name):
            excluded += 1
        elif os.path.isfile(path):
            kept.append((name, path))
        else:
            problems.append(_not_a_file(name))
    yield Part.empty(problems, excluded)
    yield from _read_in_parts(kept, options)


def _not_a_file(name: str) -> Problem:
    return Problem(name, "this is a broken link, a pipe or a device, not a file")


def _walk(
    root: str, prefix: str, options: ReadOptions
) -> tuple[list[tuple[str, str]], list[Problem], int]:
    """Visits each folder once, so loops end. Links come last, so real names win."""
    files: list[tuple[str, str]] = []
    problems: list[Problem] = []
    visited, excluded = set(), 0
    pending = collections.deque([(prefix, root)])
    while pending:
        start, folder = pending.popleft()
        try:
            if (real_path := os.path.realpath(folder)) in visited:
                continue
            visited.add(real_path)
            with os.scandir(folder) as scan:
                entries = list(scan)
        except OSError as error:
            problems.append(Problem(start or root, f"the folder cannot be read: {error.strerror}"))
            continue
        links: list[tuple[str, str]] = []
        if options.exclude:
            kept = [entry for entry in entries if not options.excludes(start + entry.name)]
            excluded, entries = excluded + len(entries) - len(kept), kept
        for entry in entries:
            name = start + entry.name
            if entry.is_file(follow_symlinks=False) or os.path.isfile(entry):
                if is_texture_name(name):
                    files.append((name, entry.path))
            elif os.path.isdir(entry):
                (links.append if entry.is_symlink() else pending.appendleft)(
                    (f"{name}/", entry.path)
                )
            elif is_texture_name(name):
                problems.append(_not_a_file(name))
        pending.extend(sorted(links))
    files.sort(key=operator.itemgetter(0))
    return files, sorted(problems, key=operator.attrgetter("name")), excluded


def _read_in_parts(files: list[tuple[str, str]], options: ReadOptions) -> Iterator[Part]:
    for first in range(0, len(files), _FILES_PER_PART):
        yield _read(files[first : first + _FILES_PER_PART], options)


def _read(files: list[tuple[str, str]], options: ReadOptions) -> Part:
    descs, details, causes = read_headers([path for _, path in files], options)
    is_read = np.ones(len(files), np.bool_)
    is_read[list(causes)] = False
    details, names = details[is_read], text_array([name for name, _ in files])
    columns = {
        "container": text_array(["DDS", "KTX2"]).take(details["is_ktx2"].astype(np.int8)),
        "is_cube": pa.array(details["is_cube"]),
        "pixels": text_array(list(_core.PIXELS)).take(details["pixels"]),
        "file_bytes": pa.array(details["file_bytes"]),
    }
    unreadable = [Problem(names[index].as_py(), cause) for index, cause in causes.items()]
    return Part(names.filter(is_read), descs[is_read], columns, unreadable, [], bool(files))
