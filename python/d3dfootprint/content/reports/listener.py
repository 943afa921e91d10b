"""What `on_message` and `on_progress` are told while a source is read."""

from collections.abc import Callable
from typing import NamedTuple

from ..files.found import Note, Problem
from ..messages import Message
from ..problem_lines import problem_lines
from ..words import counted

OnMessage = Callable[[str], object] | None
OnProgress = Callable[[int], object] | None

_MAX_PROBLEM_MESSAGES = 200


class Listener(NamedTuple):
    """The user's two callbacks, either of which may be None."""

    on_message: OnMessage
    on_progress: OnProgress
    #: What each message starts with, such as "old: ".
    prefix: str = ""

    def tell(self, text: str, options: tuple[str, ...] = ()) -> None:
        """Send a message. `options` are the keywords that it suggests."""
        if self.on_message is not None:
            self.on_message(Message(self.prefix + text, options))

    def tell_note(self, note: Note) -> None:
        """Send a note."""
        self.tell(f"note: {note.text}", note.options)

    def tell_excluded(self, name_count: int) -> None:
        """Say how many names `exclude` matched."""
        if name_count == 0:
            self.tell_note(Note("nothing matches the globs to exclude", ("exclude",)))
        else:
            self.tell_note(Note(f"excluded {counted(name_count, 'name')}"))

    def advance(self, row_count: int) -> None:
        """Say that this many more rows have been read."""
        if self.on_progress is not None:
            self.on_progress(row_count)


class ProblemTeller:
    """Tells a listener of the problems of one source, without flooding it."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._postponed: list[Problem] = []
        self._message_count = 0

    def add(self, problem: Problem) -> None:
        """Tell of a problem now, or in `finish` if it may share a message with later ones."""
        if problem.count == 1:
            self._postponed.append(problem)
            return
        subject = f"{problem.name} ({counted(problem.count, 'row')})"
        self._tell_up_to_limit(f"{subject}: {problem.message}", problem.options)

    def finish(self) -> None:
        """Tell of the postponed problems, and say how many were beyond the limit."""
        lines = problem_lines(self._postponed)
        for names, cause in lines.others:
            self._tell_up_to_limit(f"{names}: {cause}", cause.options)
        for names, cause in lines.unsupported_types:
            self._listener.tell(f"{names}: {cause}", cause.options)
        untold_count = self._message_count - _MAX_PROBLEM_MESSAGES
        if untold_count > 0:
            more = counted(untold_count, "more problem")
            self._listener.tell(f"and {more}; report --json lists them")

    def _tell_up_to_limit(self, text: str, options: tuple[str, ...]) -> None:
        self._message_count += 1
        if self._message_count <= _MAX_PROBLEM_MESSAGES:
            self._listener.tell(text, options)
