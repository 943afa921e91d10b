"""Making the problem of a file that cannot be read."""

from collections.abc import Sequence

from ..._inputs.api import printable_name
from .file_tree import File, ImageUse
from .found import Problem, ProblemKind, UnreadableError

#: What reading one file may raise. Each becomes a problem, and the other files are still read.
READ_FAILURES = (UnreadableError, OSError, MemoryError)
SPLIT_CAUSE = "this is a part of a split archive, which is not read; unpack it, or exclude it"


def cause_of(error: Exception) -> str:
    """Return the message for one of READ_FAILURES."""
    if isinstance(error, MemoryError):
        return "there is not enough memory to read it"
    return printable_name(str(error))


def problem_of(
    file: File,
    cause: str,
    *,
    has_unknown_names: bool = False,
    kind: ProblemKind = "unreadable",
    options: tuple[str, ...] = (),
    uses: Sequence[ImageUse] = (),
) -> Problem:
    """Return a file's problem. Pass `has_unknown_names` if it may hold resources of any name."""
    # A problem records only one name, so a budget on another name of the file would miss it.
    if file.other_names(uses):
        has_unknown_names = True
    name = printable_name(file.name)
    return Problem(name, cause, has_unknown_names=has_unknown_names, kind=kind, options=options)


def failed_container(file: File, error: Exception) -> Problem:
    """Return the problem of a model, an archive or a table that raised one of READ_FAILURES."""
    options = error.options if isinstance(error, UnreadableError) else ()
    return problem_of(file, cause_of(error), has_unknown_names=True, options=options)


def unsupported_type(
    file: File, cause: str, *, has_unknown_names: bool = False, uses: Sequence[ImageUse] = ()
) -> Problem:
    """Return the problem of a file whose type may hold textures, but is not one that we read."""
    return problem_of(
        file,
        cause,
        has_unknown_names=has_unknown_names,
        kind="unsupported_type",
        options=("exclude",),
        uses=uses,
    )
