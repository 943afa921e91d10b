"""Turns problems into the lines of a list. Files that have the same cause share a line."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from .files.found import ProblemKind
from .messages import Message


class ProblemLike(Protocol):
    """The attributes of `Problem` that a list shows. Views know nothing else about files."""

    @property
    def name(self) -> str:
        """The name of the resource, file or folder."""

    @property
    def message(self) -> str:
        """What is wrong with it."""

    @property
    def count(self) -> int:
        """How many files or rows it covers."""

    @property
    def kind(self) -> ProblemKind:
        """Such as "unsupported_type"."""

    @property
    def options(self) -> tuple[str, ...]:
        """The keywords that would help."""


class ProblemLine(NamedTuple):
    """One line of a list of problems."""

    #: Such as "a.pak", or "a.pak and 2 more".
    names: str
    cause: Message


class ProblemLines(NamedTuple):
    """The lines of a list of problems."""

    #: A line for each type of file that we do not read. They are few, so a list shows them all.
    unsupported_types: list[ProblemLine]
    others: list[ProblemLine]


def may_share_a_line(problem: ProblemLike) -> bool:
    """Say whether a problem is listed together with any others that have its message.

    The message of a table's row has the row's number, so no other is like it.
    """
    return problem.kind != "bad_row"


def problem_lines(problems: Sequence[ProblemLike]) -> ProblemLines:
    """Return the lines that list some problems."""
    unsupported = []
    shared = []
    singles = []
    for problem in problems:
        if problem.kind == "unsupported_type":
            unsupported.append(problem)
        elif may_share_a_line(problem):
            shared.append(problem)
        else:
            singles.append(_line_of([problem]))
    return ProblemLines(
        unsupported_types=_line_for_each_message(unsupported),
        others=_line_for_each_message(shared) + singles,
    )


def _line_for_each_message(problems: Iterable[ProblemLike]) -> list[ProblemLine]:
    """Return a line for each distinct message, the commonest first."""
    by_message: dict[str, list[ProblemLike]] = {}
    for problem in problems:
        by_message.setdefault(problem.message, []).append(problem)
    return [_line_of(group) for group in sorted(by_message.values(), key=len, reverse=True)]


def _line_of(group: Sequence[ProblemLike]) -> ProblemLine:
    first = group[0]
    names = first.name
    if len(group) > 1:
        names += f" and {len(group) - 1:,} more"
    return ProblemLine(names, Message(first.message, first.options))
