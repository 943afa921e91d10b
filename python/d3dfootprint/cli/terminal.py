"""Printing for people. A user's text is never read as markup, and control codes are escaped."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping

import rich.console
import rich.measure
import rich.table
import rich.text
from rich.cells import cell_len

from d3dfootprint.reports import Block, MoreRows, Table, Text, printable

from .suggestions import with_message_options

# Widths, in characters.
_MIN_WRAPPED_COLUMN_WIDTH = 10
_COLUMN_GAP_WIDTH = 2
_UNWRAPPED_WIDTH = 1 << 30

_MAX_INDENTED_JSON_BYTES = 4 << 20
_STYLES = {"heading": "bold", "pass": "green", "fail": "bold red"}


def print_blocks(blocks: Iterable[Block], to_stderr: bool = False) -> None:
    """Print a view, with blank lines before headings and after tables."""
    is_after_list = False
    for block in blocks:
        if _needs_blank_line(block, is_after_list):
            print_text("", to_stderr=to_stderr)
        if isinstance(block, Table):
            print_table(block, to_stderr)
        else:
            _print_sentence(block, to_stderr)
        is_after_list = isinstance(block, Table | MoreRows)


def _needs_blank_line(block: Block, is_after_list: bool) -> bool:
    if isinstance(block, Table):
        return is_after_list
    if block.tone == "heading":
        return True
    if isinstance(block, MoreRows) or not block.text:
        return False
    return is_after_list


def _print_sentence(block: Text, to_stderr: bool) -> None:
    """Print a sentence with the options that it suggests. Its leading spaces indent every line."""
    text = with_message_options(block.text)
    words = text.lstrip()
    print_text(
        block._replace(text=words).plain(),
        style=_STYLES.get(block.tone, ""),
        indent=len(text) - len(words),
        to_stderr=to_stderr,
    )


def print_text(text: str, style: str = "", indent: int = 0, to_stderr: bool = False) -> None:
    """Print text, wrapped to the terminal's width."""
    console = _console(to_stderr)
    for line in rich.text.Text(printable(text)).wrap(console, console.width - indent):
        console.print(" " * indent + _without_ci_commands(line.plain.rstrip()), style=style)


def print_heading(text: str) -> None:
    """Print a blank line and a heading."""
    print_text("")
    print_text(text, style="bold")


def warn(text: str) -> None:
    """Print to standard error without wrapping, so that a log can be searched."""
    print(_without_ci_commands(printable(text)), file=sys.stderr)


def print_table(table: Table, to_stderr: bool = False) -> None:
    """Print a table. Names and sentences wrap to fit the terminal, but figures do not."""
    rows = [list(map(printable, row)) for row in table.rows]
    grid = rich.table.Table(
        box=None, pad_edge=False, show_header=any(table.titles), header_style="dim"
    )
    least_widths = []
    for position, (title, kind) in enumerate(zip(table.titles, table.kinds, strict=True)):
        cells = [row[position] for row in rows]
        may_wrap = _may_wrap(kind, cells)
        grid.add_column(
            title, justify="right" if kind == ">" else "left", no_wrap=not may_wrap, overflow="fold"
        )
        if may_wrap:
            least_widths.append(_MIN_WRAPPED_COLUMN_WIDTH)
        else:
            least_widths.append(max(map(cell_len, [title, *cells])))
    for row in rows:
        cells_and_kinds = zip(row, table.kinds, strict=True)
        grid.add_row(*(_NameCell(cell) if kind == "n" else cell for cell, kind in cells_and_kinds))

    # In a terminal that is too narrow, let the lines run over, or rich would cut figures short.
    console = _console(to_stderr)
    least_width = sum(least_widths) + _COLUMN_GAP_WIDTH * (len(least_widths) - 1)
    console.width = max(console.width, least_width)
    with console.capture() as captured:
        console.print(grid)
    without_trailing_spaces = re.sub(r"(?m) +$", "", captured.get())
    print(_without_ci_commands(without_trailing_spaces), end="", file=console.file)


def _may_wrap(kind: str, cells: list[str]) -> bool:
    """Say whether a column holds names or sentences. `kind` is as in `Table.kinds`."""
    if kind == "<":
        return any(" " in cell for cell in cells)
    return kind == "n"


class _NameCell:
    """A table cell that wraps after slashes and spaces, so that a file's name stays whole."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __rich_measure__(self, *_: object) -> rich.measure.Measurement:
        return rich.measure.Measurement(1, cell_len(self._text))

    def __rich_console__(
        self, _: object, options: rich.console.ConsoleOptions
    ) -> Iterator[rich.text.Text]:
        lines = [""]
        for word in re.split(r"(?<=[/\\ ])", self._text):
            is_too_long = cell_len(lines[-1] + word.rstrip()) > options.max_width
            if lines[-1] and is_too_long:
                lines.append("")
            lines[-1] += word
        yield rich.text.Text("\n".join(line.rstrip() for line in lines), overflow="fold")


def print_json(document: Mapping[str, object]) -> None:
    """Print JSON. Indenting is several times slower, so only a small document is indented."""
    text = json.dumps(document, check_circular=False)
    if len(text) <= _MAX_INDENTED_JSON_BYTES:
        text = json.dumps(document, indent=1)
    print(text.replace("##", r"#\u0023"))  # CI systems obey `##[error]` anywhere in a line


@contextlib.contextmanager
def progress_bar(total: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar, which shows only on a terminal.

    A `total` of 0 means that it is not known.
    """
    if not sys.stderr.isatty():
        yield lambda _count: None
        return
    from rich import progress

    bar = progress.Progress(
        progress.TextColumn("Reading"),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        progress.TimeElapsedColumn(),
        console=_console(to_stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task("Reading", total=total if total else None)
        yield lambda count: bar.advance(task, count)


class _Console(rich.console.Console):
    """Lets `main` choose the exit status for a closed pipe, where rich would exit by itself."""

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def _console(to_stderr: bool) -> rich.console.Console:
    """Return a console. Redirected output is never wrapped, so a search finds each path whole."""
    stream = sys.stderr if to_stderr else sys.stdout
    width = None if stream.isatty() else _UNWRAPPED_WIDTH
    return _Console(stderr=to_stderr, width=width, markup=False, highlight=False, emoji=False)


def _without_ci_commands(lines: str) -> str:
    """Break up `::error::` and its like, which GitHub obeys at the start of a line."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1:\\", lines)
