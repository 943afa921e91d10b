"""Text helpers that both `files` and `reports` use."""

import re

_CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    r"""Escape control codes, so that a user's text cannot move the cursor or reorder a line.

    Parameters
    ----------
    text
        Anything that `str` accepts.

    Returns
    -------
    str
        The text, with each control code written as a backslash escape.

    Examples
    --------
    >>> print(printable("two\nlines"))
    two\nlines
    """
    return _CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), str(text))


def counted(count: int, noun: str) -> str:
    """Write a count with its noun.

    Parameters
    ----------
    count
        How many there are.
    noun
        The singular. The plural adds an "s".

    Returns
    -------
    str
        The count, with commas between thousands, and the noun.

    Examples
    --------
    >>> counted(1, "texture"), counted(2500, "texture")
    ('1 texture', '2,500 textures')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
