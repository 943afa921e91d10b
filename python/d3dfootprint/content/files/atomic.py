"""Writing output files so that each appears whole or not at all."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from .kinds import PICTURE_SUFFIXES, suffix_of
from .options import PathLike
from .textures import head_of


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise ValueError if `output` is an input, or any existing texture or image."""
    if not os.path.exists(output):
        return
    is_input = (os.path.exists(path) and os.path.samefile(output, path) for path in inputs)
    real = os.path.realpath(output)
    is_texture = os.path.isfile(real) and head_of(real).is_texture
    if is_texture or suffix_of(os.path.basename(real)) in PICTURE_SUFFIXES or any(is_input):
        raise ValueError(f"{output} may be an input; write to another file")


def write_files(writers: Mapping[str, Callable[[BinaryIO], object]]) -> None:
    """Have each writer fill a temporary file, and then move all of them into place, or none."""
    targets = {path: _checked_target(path) for path in writers}
    with contextlib.ExitStack() as cleanup:

        def beside(target: Path) -> Path:
            spare = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
            cleanup.callback(_remove, spare)
            return spare

        partials = {path: beside(target) for path, target in targets.items()}
        for path, write in writers.items():
            with _named(path), partials[path].open("xb") as file:
                if targets[path].exists():
                    partials[path].chmod(stat.S_IMODE(targets[path].stat().st_mode))
                write(file)
        with contextlib.ExitStack() as undo:
            # Move the old files away first, so that a new file is never seen beside an old one.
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
    """Make an error name the output as the user gave it, and not our temporary file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), path) from None
