"""Printing for people. A user's text is never read as markup, and control codes are escaped."""

import argparse
import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import rich.console
import rich.measure
import rich.table
import rich.text
from rich.cells import cell_len

from d3dfootprint.reports import Block, Table, printable

from .values import DEVICE_FIELDS, READING

_MIN_WRAP_WIDTH, _MAX_INDENTED_JSON_BYTES = 10, 1 << 22
_UNWRAPPED_WIDTH = 1 << 30
_STYLES = {"heading": "bold", "pass": "green", "fail": "bold red"}
# The library's messages name Python keywords. These are the options that they correspond to.
_OPTION_OF = {f"{keyword}=": option for option, keyword in READING.items()}
_OPTION_OF |= {field: field for field in DEVICE_FIELDS if field != "gpu"}
_OPTION_OF |= {"exclude": "exclude", "assume": "assume"}


class _Console(rich.console.Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def _console(stderr: bool = False) -> rich.console.Console:
    """Output that is redirected is never wrapped, so that a search finds each path whole."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _UNWRAPPED_WIDTH
    return _Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def with_options(message: str) -> str:
    """Add the command-line option for each Python keyword that a message mentions."""
    words = dict.fromkeys(re.findall(r"\w+=?", message))
    options = [f"--{_OPTION_OF[word].replace('_', '-')}" for word in words if word in _OPTION_OF]
    options = [option for option in options if option not in message]
    sentence = message.removesuffix(".")
    return f"{sentence} ({', '.join(options)}){message[len(sentence) :]}" if options else message


def _inert(lines: str) -> str:
    """GitHub obeys `::error::` and its like at the start of a line, even after spaces."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1:\\", lines)


def say(text: str = "", style: str = "", indent: int = 0, stderr: bool = False) -> None:
    """Print text, wrapped to the terminal's width."""
    console = _console(stderr)
    for line in rich.text.Text(printable(text)).wrap(console, console.width - indent):
        console.print(" " * indent + _inert(line.plain.rstrip()), style=style)


def heading(text: str) -> None:
    """Print a blank line and a heading."""
    say()
    say(text, "bold")


def warn(text: str) -> None:
    """Print to standard error without wrapping, so that a log can be searched."""
    print(_inert(printable(text)), file=sys.stderr)


class _Name:
    """A table cell that wraps after slashes and spaces, so that a file's name stays whole."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __rich_measure__(self, *_: object) -> rich.measure.Measurement:
        return rich.measure.Measurement(1, cell_len(self._text))

    def __rich_console__(self, _: object, options: rich.console.ConsoleOptions) -> Iterator[Any]:
        lines = [""]
        for word in re.split(r"(?<=[/\\ ])", self._text):
            if lines[-1] and cell_len(lines[-1] + word.rstrip()) > options.max_width:
                lines.append("")
            lines[-1] += word
        yield rich.text.Text("\n".join(map(str.rstrip, lines)), overflow="fold")


def print_table(
    titles: Sequence[str], rows: Iterable[Sequence[object]], kinds: str, stderr: bool = False
) -> None:
    """Print a table. `kinds` is as for `Table`: names and sentences wrap, but figures do not."""
    lines = [list(map(printable, row)) for row in rows]
    table = rich.table.Table(box=None, pad_edge=False, show_header=any(titles), header_style="dim")
    console, least_width = _console(stderr), -2
    for title, kind, *cells in zip(titles, kinds, *lines, strict=True):
        is_whole = kind == ">" or (kind == "<" and not any(" " in cell for cell in cells))
        side: Any = "right" if kind == ">" else "left"
        table.add_column(title, justify=side, no_wrap=is_whole, overflow="fold")
        least_width += 2 + (max(map(cell_len, [title, *cells])) if is_whole else _MIN_WRAP_WIDTH)
    console.width = max(console.width, least_width)  # or rich would cut figures short
    for line in lines:
        table.add_row(*(_Name(c) if k == "n" else c for c, k in zip(line, kinds, strict=True)))
    with console.capture() as captured:
        console.print(table)
    print(_inert(re.sub(r"(?m) +$", "", captured.get())), end="", file=console.file)


def print_blocks(blocks: Iterable[Block], stderr: bool = False) -> None:
    """Print a view, with blank lines before headings and after tables."""
    is_after_table = False
    for block in blocks:
        is_table = isinstance(block, Table)
        if isinstance(block, Table):
            if is_after_table:
                say(stderr=stderr)
            print_table(*block, stderr)
        else:
            is_more = block.text.startswith("and ")
            if block.tone == "heading" or (is_after_table and block.text and not is_more):
                say(stderr=stderr)
            words = block.text.lstrip()
            text = block._replace(text=with_options(words)).plain()
            say(text, _STYLES.get(block.tone, ""), len(block.text) - len(words), stderr)
            is_table = is_more
        is_after_table = is_table


def print_result(result: Any, options: argparse.Namespace) -> int:
    """Print a result in the form that the options ask for, and return the exit status."""
    if options.json:
        print_json(result.to_dict())
    elif options.markdown:
        print(result.to_markdown(), end="")
    else:
        print_blocks(result.view())
    return int(not result.passed)


def print_json(document: Any) -> None:
    """Print JSON. Indenting is several times slower, so only a small document is indented."""
    text = json.dumps(document, check_circular=False)
    text = text if len(text) > _MAX_INDENTED_JSON_BYTES else json.dumps(document, indent=1)
    print(text.replace("##", r"#\u0023"))  # CI systems obey `##[error]` anywhere in a line


@contextlib.contextmanager
def watching() -> Iterator[dict[str, Any]]:
    """Yield the keywords that make a report show its progress and problems on standard error."""
    with progress("Reading") as advance:
        yield {"on_message": lambda text: warn(with_options(text)), "on_progress": advance}


@contextlib.contextmanager
def progress(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a progress bar. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn(what),
        bars.BarColumn(),
        bars.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        bars.TimeElapsedColumn(),
    )
    console = _console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=total)
        yield lambda count: bar.advance(task, count)
