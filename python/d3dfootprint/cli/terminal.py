"""Text for people. Users' names are never read as markup, and their control codes are escaped."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import rich.console
import rich.progress
import rich.table
import rich.text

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
    """`sides` has `<` or `>` for each column. Only the first wraps."""
    table = rich.table.Table(box=None, pad_edge=False, header_style="dim", show_header=any(titles))
    for index, (title, side) in enumerate(zip(titles, sides, strict=True)):
        table.add_column(
            rich.text.Text(printable(title)),
            justify="left" if side == "<" else "right",
            overflow="fold",
            no_wrap=index > 0,
        )
    for row in rows:
        table.add_row(*(rich.text.Text(printable(cell)) for cell in row))
    _console().print(table)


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
