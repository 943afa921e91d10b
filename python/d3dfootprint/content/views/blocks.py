"""Sentences and tables, and how they become HTML. Users' text is always escaped."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..words import printable

_HTML_STYLES = {"pass": "color:#1e7e44;font-weight:600", "fail": "color:#d0342c;font-weight:600"}


class Text(NamedTuple):
    """A sentence or a heading in a result's `view()`.

    Attributes
    ----------
    text : str
        The words.
    tone : {"", "heading", "pass", "fail", "details"}
        How to style them. "details" is a heading under which a comment folds all the rest.
    subject : str or None
        What the words are about, such as a resource's name or a glob. It comes from the user, so
        a front end must not treat it as markup.

    Examples
    --------
    >>> Text("Too large.", "fail", "ui/*").plain()
    'ui/*: Too large.'
    """

    text: str
    tone: Literal["", "heading", "pass", "fail", "details"] = ""
    subject: str | None = None

    def plain(self) -> str:
        """Return the subject, if there is one, and the text.

        Returns
        -------
        str
            Both on one line, with no styling.

        Examples
        --------
        >>> Text("Passed.", "pass").plain()
        'Passed.'
        """
        return self.text if self.subject is None else f"{self.subject}: {self.text}"


class Table(NamedTuple):
    """A table in a result's `view()`.

    Attributes
    ----------
    titles : sequence of str
        The columns' titles. They are all empty if the table has no header.
    rows : sequence of sequences
        The cells, which `str` turns into text.
    kinds : str
        A character for each column: `>` for figures, `<` for our own words, and `n` for names.
        Names come from the user, so a front end must not treat them as markup.

    Examples
    --------
    >>> totals = fp.report("examples/content").view()[0]
    >>> totals.kinds, totals.rows[0][:2]
    ('<><', ('Texels', '2.5 MiB'))
    """

    titles: Sequence[str]
    rows: Sequence[Sequence[object]]
    kinds: str


Block = Text | Table
Blocks = Iterator[Block]


def first_line(blocks: Iterable[Block]) -> str:
    """Return the first sentence as plain text."""
    return next(block.plain() for block in blocks if isinstance(block, Text))


def to_html(blocks: Iterable[Block]) -> str:
    """Write blocks as an HTML fragment."""
    # The classes stop a notebook from typesetting the text between two dollar signs as a formula.
    body = "\n".join(map(_html_of, blocks))
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def _html_of(block: Block) -> str:
    if isinstance(block, Text):
        tag = "h3" if block.tone in ("heading", "details") else "p"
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
