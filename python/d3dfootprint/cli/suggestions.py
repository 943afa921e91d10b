"""The library's messages suggest Python keywords. This adds the option for each, in brackets."""

from collections.abc import Iterable

from d3dfootprint.reports import Message

from .keywords import option_of


def with_options(text: str, keywords: Iterable[str]) -> str:
    """Return text such as "raise tiled_tier (--tiled-tier)". A full stop stays last."""
    options = [option_of(keyword) for keyword in keywords]
    # Some messages give a whole option to copy, which needs no repeating.
    options = [option for option in options if option not in text]
    if not options:
        return text
    bracket = f" ({', '.join(options)})"
    if text.endswith("."):
        return f"{text[:-1]}{bracket}."
    return text + bracket


def with_message_options(text: str) -> str:
    """Add the options that a `Message` carries. Plain text suggests none."""
    if isinstance(text, Message):
        return with_options(text, text.options)
    return text
