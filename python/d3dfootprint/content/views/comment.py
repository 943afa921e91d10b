"""Blocks as a pull-request comment, in GitHub's Markdown. Users' text is always escaped."""

import itertools
import re
from collections.abc import Sequence

from ..words import printable
from .blocks import Block, Text

#: GitHub refuses a comment of 65,536 characters. A workflow may add some of its own.
MAX_COMMENT_BYTES = 59_000
_MAX_CELL_CHARACTERS, _MAX_ERROR_CHARACTERS = 400, 2000
_STYLES = {"heading": "#### {}", "fail": "**{}**", "details": "<details><summary>{}</summary>"}
_CUT = "The rest does not fit in a comment. Run the command to see it."


def to_markdown(blocks: Sequence[Block]) -> str:
    """Write the verdict, a list of the sentences after it, a table, and then the details folded."""
    verdict, *rest = blocks
    shown = list(itertools.takewhile(lambda block: getattr(block, "tone", "") != "details", rest))
    sentences = "\n".join(f"- {_markdown_of(x)}" for x in shown if isinstance(x, Text))
    parts = [_markdown_of(verdict), sentences]
    parts += [_markdown_of(block) for block in shown if not isinstance(block, Text)]
    details = rest[len(shown) :]
    lines, size_bytes = [], 0
    for line in "\n\n".join(filter(None, [*parts, *map(_markdown_of, details)])).split("\n"):
        if (size_bytes := size_bytes + len(line.encode(errors="replace")) + 1) > MAX_COMMENT_BYTES:
            lines += ["", _CUT]
            break
        lines.append(line)
    return "\n".join(lines) + ("\n\n</details>\n" if details else "\n")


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
    said = _code(message, _MAX_ERROR_CHARACTERS)
    return f"**Failed: the check could not run, because of this error.**\n\n{said}\n"


def _markdown_of(block: Block) -> str:
    if isinstance(block, Text):
        text = _escaped(block.text)
        text = text if block.subject is None else f"{_code(block.subject)}: {text}"
        return _STYLES.get(block.tone, "{}").format(text)
    lines = [list(map(_escaped, block.titles)), ["--:" if k == ">" else "---" for k in block.kinds]]
    for row in block.rows:
        cells = zip(row, block.kinds, strict=True)
        lines.append([_code(c).replace("|", r"\|") if k == "n" else _escaped(c) for c, k in cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: object) -> str:
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _code(name: object, max_characters: int = _MAX_CELL_CHARACTERS) -> str:
    """Put a name in a code span, so that GitHub does not make a link, mention or emoji of it."""
    text = printable(name)
    if len(text) > max_characters:
        text = f"{text[: max_characters // 2]}...{text[-max_characters // 2 :]}"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    gap = " " if len(fence) > 1 or text != text.strip() else ""
    return f"{fence}{gap}{text}{gap}{fence}" if text else ""
