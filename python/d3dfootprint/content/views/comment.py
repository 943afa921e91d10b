"""Blocks as a pull-request comment, in GitHub's Markdown. Users' text is always escaped."""

import re
from collections.abc import Sequence

from ..words import printable
from .blocks import FIGURE_COLUMN, NAME_COLUMN, Block, Table, Text

#: GitHub refuses a comment of 65,536 characters. A workflow may add some of its own.
MAX_COMMENT_BYTES = 59_000
_MAX_NAME_CHARACTERS = 400
_MAX_ERROR_CHARACTERS = 2000
_STYLES = {"heading": "#### {}", "fail": "**{}**", "details": "<details><summary>{}</summary>"}
_CUT_NOTICE = "The rest does not fit in a comment. Run the command to see it."
# The characters that mean something in Markdown. An underscore within a word does not.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


def to_markdown(blocks: Sequence[Block]) -> str:
    """Write the verdict, the sentences after it as a list, any table, and the details folded."""
    verdict, *rest = blocks
    fold = _position_of_details(rest)
    summary = rest[:fold]
    details = rest[fold:]

    paragraphs = [_block_markdown(verdict)]
    bullets = [f"- {_text_markdown(block)}" for block in summary if isinstance(block, Text)]
    paragraphs.append("\n".join(bullets))
    paragraphs += [_table_markdown(block) for block in summary if isinstance(block, Table)]
    paragraphs += [_block_markdown(block) for block in details]

    comment = _cut_to_fit("\n\n".join(paragraph for paragraph in paragraphs if paragraph))
    if details:
        comment += "\n\n</details>"
    return comment + "\n"


def error_comment(message: str) -> str:
    """Write a comment that says why a check could not run.

    Parameters
    ----------
    message
        The error. It may hold a user's text.

    Returns
    -------
    str
        What a command prints with `--markdown` when its exit status is 2.

    Examples
    --------
    >>> print(error_comment("'many' is not a size"))
    **Failed: the check could not run, because of this error.**
    <BLANKLINE>
    `'many' is not a size`
    <BLANKLINE>
    """
    error = _code_span(message, _MAX_ERROR_CHARACTERS)
    return f"**Failed: the check could not run, because of this error.**\n\n{error}\n"


def _position_of_details(blocks: Sequence[Block]) -> int:
    """Return where the folded part starts, which is at the end if there is none."""
    for position, block in enumerate(blocks):
        if isinstance(block, Text) and block.tone == "details":
            return position
    return len(blocks)


def _cut_to_fit(comment: str) -> str:
    """Keep as many whole lines as a comment can hold, and say so if any are dropped."""
    kept = []
    size_bytes = 0
    for line in comment.split("\n"):
        size_bytes += len(line.encode(errors="replace")) + 1
        if size_bytes > MAX_COMMENT_BYTES:
            kept += ["", _CUT_NOTICE]
            break
        kept.append(line)
    return "\n".join(kept)


def _block_markdown(block: Block) -> str:
    if isinstance(block, Text):
        return _text_markdown(block)
    return _table_markdown(block)


def _text_markdown(block: Text) -> str:
    text = _escaped(block.text)
    if block.subject is not None:
        text = f"{_code_span(block.subject)}: {text}"
    return _STYLES.get(block.tone, "{}").format(text)


def _table_markdown(table: Table) -> str:
    titles = [_escaped(title) for title in table.titles]
    alignments = ["--:" if kind == FIGURE_COLUMN else "---" for kind in table.kinds]
    lines = [titles, alignments]
    for row in table.rows:
        cells = zip(row, table.kinds, strict=True)
        lines.append([_cell_markdown(cell, kind) for cell, kind in cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell_markdown(cell: object, kind: str) -> str:
    if kind == NAME_COLUMN:
        # A bar ends a table's cell even inside a code span.
        return _code_span(cell).replace("|", r"\|")
    return _escaped(cell)


def _escaped(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _code_span(name: object, max_characters: int = _MAX_NAME_CHARACTERS) -> str:
    """Put a name in backticks, so that GitHub does not make a link, mention or emoji of it."""
    text = printable(name)
    if not text:
        return ""
    if len(text) > max_characters:
        half = max_characters // 2
        text = f"{text[:half]}...{text[-half:]}"
    # The fence must be longer than any run of backticks inside it.
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    # Markdown drops one space at each end. They protect a backtick or a space that is there.
    if longest_run or text != text.strip():
        text = f" {text} "
    return f"{fence}{text}{fence}"
