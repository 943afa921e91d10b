"""Output files that appear whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .catalog import PathLike, is_texture_name


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike]) -> None:
    target = Path(output).resolve()
    for path in map(Path, inputs) if target.exists() else ():
        is_within = is_texture_name(os.fspath(output)) and path.is_dir()
        if is_within or (path.exists() and target.samefile(path)):
            raise ValueError(f"{output} may be an input; write to another file")


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Writes beside `path`, and moves the result over it only if nothing was raised."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only")
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        file = partial.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
