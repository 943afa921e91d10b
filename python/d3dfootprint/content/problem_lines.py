"""Turns problems into the lines of a list. Those that have the same cause share a line."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, Protocol

from .files.found import ProblemKind
from .messages import Message
from .words import first_and_more

#: Up to this many messages that differ only in their numbers are each worth reading.
_MOST_VARIANTS_LISTED = 3
_NUMBER_CHARACTERS = b"0123456789,"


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

    #: Such as "a.pak", "a.pak and 2 more", or "a.dds and 5 more like it".
    names: str
    cause: Message


class ProblemLines(NamedTuple):
    """The lines of a list of problems."""

    #: A line for each type of file that we do not read. They are few, so a list shows them all.
    unsupported_types: list[ProblemLine]
    others: list[ProblemLine]


def problem_lines(problems: Sequence[ProblemLike]) -> ProblemLines:
    """Return the lines that list some problems."""
    lines = ProblemLines(unsupported_types=[], others=[])
    for group in group_by_cause(problems):
        if group[0].kind == "unsupported_type":
            lines.unsupported_types.append(_line_of(group))
        else:
            lines.others.append(_line_of(group))
    return lines


def group_by_cause(problems: Iterable[ProblemLike]) -> list[list[ProblemLike]]:
    """Group the problems that have one cause, the commonest first.

    Their messages may differ in numbers, such as a row's number or a file's length.
    """
    groups = []
    for alike in _grouped(problems, _wording):
        messages = {problem.message for problem in alike}
        if len(messages) <= _MOST_VARIANTS_LISTED:
            groups += _grouped(alike, operator.attrgetter("message"))
        else:
            groups.append(alike)
    return sorted(groups, key=len, reverse=True)


def _wording(problem: ProblemLike) -> bytes:
    """Return a message without its numbers. Bytes are much quicker to filter than text."""
    message = problem.message.encode(errors="backslashreplace")
    # These numbers are part of an extension to exclude, such as ".001".
    if problem.kind == "unsupported_type":
        return message
    return message.translate(None, delete=_NUMBER_CHARACTERS)


def _grouped(
    problems: Iterable[ProblemLike], key_of: Callable[[ProblemLike], Hashable]
) -> list[list[ProblemLike]]:
    by_key: dict[Hashable, list[ProblemLike]] = {}
    for problem in problems:
        by_key.setdefault(key_of(problem), []).append(problem)
    return list(by_key.values())


def _line_of(group: Sequence[ProblemLike]) -> ProblemLine:
    first = group[0]
    names = first_and_more(first.name, len(group))
    if any(problem.message != first.message for problem in group):
        names += " like it"
    return ProblemLine(names, Message(first.message, first.options))
