"""Sentences and tables, and their Markdown and HTML. Users' text is never read as markup."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from .._words import printable

_MAX_COMMENT_CELL = 160
_HTML_STYLES = {"pass": "color:#1e7e44;font-weight:600", "fail": "color:#d0342c;font-weight:600"}


class Text(NamedTuple):
    #: Our own words.
    text: str
    tone: Literal["", "heading", "pass", "fail"] = ""
    #: What they are about, in the user's words, such as a name or a glob.
    subject: str | None = None

    def plain(self) -> str:
        return self.text if self.subject is None else f"{self.subject}: {self.text}"


class Table(NamedTuple):
    titles: Sequence[str]
    rows: Sequence[Sequence[object]]
    #: For each column: `>` for figures, `<` for our own words, and `n` for users' names.
    kinds: str


Block = Text | Table


def first_line(blocks: Iterable[Block]) -> str:
    return next(block.plain() for block in blocks if isinstance(block, Text))


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown_of, blocks)) + "\n"


def _markdown_of(block: Block) -> str:
    if isinstance(block, Text):
        text = _escaped(block.text)
        text = text if block.subject is None else f"{_code(block.subject)}: {text}"
        return {"heading": "#### {}", "fail": "**{}**"}.get(block.tone, "{}").format(text)
    lines = [list(map(_escaped, block.titles)), ["--:" if k == ">" else "---" for k in block.kinds]]
    for row in block.rows:
        cells = zip(row, block.kinds, strict=True)
        lines.append([_code(c).replace("|", r"\|") if k == "n" else _escaped(c) for c, k in cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: object) -> str:
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _code(name: object) -> str:
    """Only in a code span does a forge make no link, mention or emoji of a name."""
    text = printable(name)
    if len(text) > _MAX_COMMENT_CELL:
        text = f"{text[: _MAX_COMMENT_CELL // 2]}...{text[-_MAX_COMMENT_CELL // 2 :]}"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    gap = " " if len(fence) > 1 or text != text.strip() else ""
    return f"{fence}{gap}{text}{gap}{fence}" if text else ""


def to_html(blocks: Iterable[Block]) -> str:
    # The classes keep a notebook from typesetting what lies between two dollar signs.
    body = "\n".join(map(_html_of, blocks))
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def _html_of(block: Block) -> str:
    if isinstance(block, Text):
        tag = "h3" if block.tone == "heading" else "p"
        return _element(tag, block.plain(), _HTML_STYLES.get(block.tone, ""))
    styles = [f"text-align:{'right' if kind == '>' else 'left'}" for kind in block.kinds]
    lines = [("td", row) for row in block.rows]
    lines[:0] = [("th", block.titles)] if any(block.titles) else []
    rows = (
        "".join(_element(tag, cell, style) for cell, style in zip(cells, styles, strict=True))
        for tag, cells in lines
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _element(tag: str, text: object, style: str) -> str:
    return f'<{tag} style="{style}">{html.escape(printable(text))}</{tag}>'
