"""Output files that appear whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from .kinds import is_picture_name
from .options import PathLike


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """An image that exists is refused even if it was not read, since no output is one."""
    if not os.path.exists(output):
        return
    is_input = (os.path.exists(path) and os.path.samefile(output, path) for path in inputs)
    if is_picture_name(os.path.realpath(output)) or any(is_input):
        raise ValueError(f"{output} may be an input; write to another file")


def write_files(writers: Mapping[str, Callable[[BinaryIO], object]]) -> None:
    """Calls each writer on a file beside its path, and then puts all in place, or none."""
    targets = {path: _checked_target(path) for path in writers}
    with contextlib.ExitStack() as cleanup:

        def beside(target: Path) -> Path:
            spare = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
            cleanup.callback(_remove, spare)
            return spare

        partials = {path: beside(target) for path, target in targets.items()}
        for path, write in writers.items():
            with _named(path), partials[path].open("xb") as file:
                if targets[path].exists():
                    shutil.copymode(targets[path], partials[path])
                write(file)
        with contextlib.ExitStack() as undo:
            # Old files step aside first, so that no new file is ever seen beside an old one.
            for path, target in reversed(targets.items()) if len(targets) > 1 else ():
                with _named(path):
                    if target.exists():
                        undo.callback(target.replace(beside(target)).replace, target)
                    else:
                        undo.callback(_remove, target)
            for path, target in targets.items():
                with _named(path):
                    partials[path].replace(target)
            undo.pop_all()


def _checked_target(path: str) -> Path:
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only")
    return target


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


@contextlib.contextmanager
def _named(path: str) -> Iterator[None]:
    """An error names the output as the user gave it, not our temporary file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), path) from None
