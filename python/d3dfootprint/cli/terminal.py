"""Text for people. Users' names are never read as markup, and their control codes are escaped."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import rich.console
import rich.progress
import rich.text
from rich.cells import cell_len, set_cell_size

from ..reports import wording

_CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class _Console(rich.console.Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def _console(stderr: bool = False) -> rich.console.Console:
    return _Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    return _CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), str(text))


def say(text: str = "", style: str = "", indent: int = 0) -> None:
    console = _console()
    for line in rich.text.Text(printable(text)).wrap(console, console.width - indent):
        console.print(" " * indent + line.plain.rstrip(), style=style)


def heading(text: str) -> None:
    say()
    say(text, "bold")


def warn(text: str) -> None:
    """One line, however long, so that a log can be searched."""
    print(printable(text), file=sys.stderr)


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]], sides: str) -> None:
    """`sides` has `<` or `>` for each column. A first cell that does not fit gets its own line."""
    console = _console()
    lines = [list(map(printable, row)) for row in ([titles, *rows] if any(titles) else rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    room = console.width - sum(widths[1:]) - 2 * len(widths[1:])
    widths[0] = max((cell_len(line[0]) for line in lines if cell_len(line[0]) <= room), default=0)
    for number, (first, *rest) in enumerate(lines):
        if cell_len(first) > widths[0]:
            console.print(_elided(first, console.width), soft_wrap=True)
            first = ""
        cells = [
            f"{cell}{gap}" if side == "<" else f"{gap}{cell}"
            for cell, width, side in zip([first, *rest], widths, sides, strict=True)
            for gap in [" " * (width - cell_len(cell))]
        ]
        style = "dim" if number == 0 and any(titles) else ""
        console.print("  ".join(cells).rstrip(), style=style, soft_wrap=True)


def _elided(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    end = set_cell_size(text[::-1], width * 2 // 3)[::-1]
    return f"{set_cell_size(text, width - width * 2 // 3 - 3)}...{end}"


def print_failure(result: wording.Json, counts: wording.Json) -> None:
    """The last line of a report or a diff that fails."""
    if not result["passed"]:
        say()
        say(wording.verdict(result, counts), "bold red")


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=1))


@contextlib.contextmanager
def progress(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Gives a function that adds to the count. The bar shows only on a terminal."""
    columns = (
        rich.progress.TextColumn(what),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        rich.progress.TimeElapsedColumn(),
    )
    with rich.progress.Progress(
        *columns,
        console=_console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(what, total=total)
        yield lambda count: bar.advance(task, count)
