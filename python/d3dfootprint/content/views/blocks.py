"""Sentences and tables, and how they become HTML. Users' text is always escaped."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..words import printable

_HTML_STYLES = {"pass": "color:#1e7e44;font-weight:600", "fail": "color:#d0342c;font-weight:600"}

# Two of the characters of `Table.kinds`. The third, "<", is for our own words.
FIGURE_COLUMN = ">"
NAME_COLUMN = "n"


class Text(NamedTuple):
    """A sentence or a heading in a result's `view()`.

    Attributes
    ----------
    text : str
        The words. They are a `Message` if they suggest an option.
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
        if self.subject is None:
            return self.text
        return f"{self.subject}: {self.text}"


class MoreRows(Text):
    """A `Text` such as "and 3 more", which ends the list above it and so needs no gap."""

    __slots__ = ()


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
    ('<><', ('GPU memory', '3.0 MiB'))
    """

    titles: Sequence[str]
    rows: Sequence[Sequence[object]]
    kinds: str


Block = Text | Table
#: What a function that yields blocks returns. It can be read only once.
Blocks = Iterator[Block]


def first_sentence(blocks: Iterable[Block]) -> str:
    """Return the first sentence as plain text."""
    return next(block.plain() for block in blocks if isinstance(block, Text))


def to_html(blocks: Iterable[Block]) -> str:
    """Write blocks as an HTML fragment."""
    elements = []
    for block in blocks:
        if isinstance(block, Text):
            elements.append(_text_html(block))
        else:
            elements.append(_table_html(block))
    body = "\n".join(elements)
    # The classes stop a notebook from typesetting the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def _text_html(text: Text) -> str:
    tag = "h3" if text.tone in ("heading", "details") else "p"
    return _element(tag, text.plain(), _HTML_STYLES.get(text.tone, ""))


def _table_html(table: Table) -> str:
    rows = []
    if any(table.titles):
        rows.append(_row_html("th", table.titles, table.kinds))
    for cells in table.rows:
        rows.append(_row_html("td", cells, table.kinds))
    return f"<table>{''.join(rows)}</table>"


def _row_html(cell_tag: str, cells: Sequence[object], kinds: str) -> str:
    elements = []
    for cell, kind in zip(cells, kinds, strict=True):
        side = "right" if kind == FIGURE_COLUMN else "left"
        elements.append(_element(cell_tag, cell, f"text-align:{side}"))
    return f"<tr>{''.join(elements)}</tr>"


def _element(tag: str, text: object, style: str) -> str:
    return f'<{tag} style="{style}">{html.escape(printable(text))}</{tag}>'
