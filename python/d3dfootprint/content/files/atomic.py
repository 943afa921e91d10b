"""Writing output files so that each appears whole or not at all, and never in place of an input."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .kinds import PICTURE_SUFFIXES, suffix_of
from .options import PathLike
from .own_outputs import is_written_by_us
from .probes import probe_path
from .reach import identities_of, is_inside, is_reached_from
from .walk import identity


class _Output(NamedTuple):
    """The paths that writing one file uses."""

    #: The path as the user gave it, for messages.
    given: str
    #: Where the file must end up, with links resolved.
    target: Path
    #: Where the new file is written.
    partial: Path
    #: Where the old file waits until every new one is in place.
    backup: Path


def refuse_to_overwrite(
    output: PathLike,
    inputs: Iterable[PathLike],
    *,
    tables: Sequence[str] = (),
    other_folders: Iterable[str] = (),
    manifest: PathLike | None = None,
) -> None:
    """Raise ValueError if writing `output` would destroy a texture, or any part of the input.

    `inputs` are files and folders. All that they lead to is protected, apart from empty files and
    our own earlier output. The `tables` that are being read are protected even if we wrote them.
    `other_folders` are protected too, but are not searched for links and models.
    `manifest` is that of a packed file, if it does not have the usual name.
    """
    path = os.fspath(output)
    if not os.path.exists(path):
        return
    input_paths = [os.fspath(each) for each in inputs]
    if identity(path) in identities_of(tables) or _is_texture_or_image(os.path.realpath(path)):
        raise _refusal(path, [*input_paths, *tables])

    # `write_files` refuses a folder or a device, in its own words.
    if not os.path.isfile(path) or os.path.getsize(path) == 0:
        return
    if is_written_by_us(path, os.fspath(manifest or f"{path}.json")):
        return
    if is_inside(path, identities_of(other_folders)) or is_reached_from(path, input_paths):
        raise _refusal(path, input_paths)


def _refusal(output: str, input_paths: Iterable[str]) -> ValueError:
    """The output is certainly an input only if it is one of `input_paths` itself."""
    if identity(output) in identities_of(input_paths):
        return ValueError(f"{output} is an input; write to another file")
    return ValueError(f"{output} may be an input; write to another file")


def _is_texture_or_image(path: str) -> bool:
    if suffix_of(os.path.basename(path)) in PICTURE_SUFFIXES:
        return True
    return os.path.isfile(path) and probe_path(path).is_texture


def write_files(writers: Mapping[str, Callable[[BinaryIO], object]]) -> None:
    """Have each writer fill a temporary file, and then move all of them into place, or none."""
    outputs = [_checked_output(path) for path in writers]
    try:
        for output in outputs:
            _write_partial(output, writers[output.given])
        _move_into_place(outputs)
    finally:
        for output in outputs:
            _remove(output.partial)
            _remove(output.backup)


def _checked_output(path: str) -> _Output:
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only")
    return _Output(path, target, _unused_path_beside(target), _unused_path_beside(target))


def _unused_path_beside(target: Path) -> Path:
    """Return a hidden path in the same folder, since a move is atomic only within one drive."""
    return target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")


def _write_partial(output: _Output, write: Callable[[BinaryIO], object]) -> None:
    """Write the temporary file, with the permissions of the file that it will replace."""
    with _errors_named(output.given), output.partial.open("xb") as file:
        if output.target.exists():
            output.partial.chmod(stat.S_IMODE(output.target.stat().st_mode))
        write(file)


def _move_into_place(outputs: Sequence[_Output]) -> None:
    """Replace every target with its new file. If one move fails, put the old files back."""
    with contextlib.ExitStack() as undo:
        if len(outputs) > 1:
            # Move the old files away first, so that a new file is never seen beside an old one.
            for output in reversed(outputs):
                undo.callback(_move_old_file_away(output))
        for output in outputs:
            with _errors_named(output.given):
                output.partial.replace(output.target)
        undo.pop_all()


def _move_old_file_away(output: _Output) -> Callable[[], object]:
    """Move any file at the target to its backup. Return a function that restores the target."""
    with _errors_named(output.given):
        if not output.target.exists():
            return lambda: _remove(output.target)
        output.target.replace(output.backup)
    return lambda: output.backup.replace(output.target)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


@contextlib.contextmanager
def _errors_named(path: str) -> Iterator[None]:
    """Make an error name the output as the user gave it, and not our temporary file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), path) from None
