"""Messages and errors that name the options which would help.

An option is named by its Python keyword, such as "encoding" or "tiled_tier". The command line turns
each keyword into its own option, so it never has to search a message, which may quote a name.
"""

from __future__ import annotations


class Message(str):
    """The text that `on_message` is called with, and the options that it suggests."""

    options: tuple[str, ...]

    def __new__(cls, text: str, options: tuple[str, ...] = ()) -> Message:
        """Make a string that also has `options`."""
        message = super().__new__(cls, text)
        message.options = options
        return message


class InputError(ValueError):
    """Bad input, with the options that would settle it."""

    def __init__(self, message: str, options: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.options = options
