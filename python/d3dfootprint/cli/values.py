"""Checks of options' values, for argparse."""

import argparse
import contextlib
from collections.abc import Iterator

from d3dfootprint.reports import failure_kinds, parse_assignments, parse_positive


class StoreOnce(argparse.Action):
    """Refuses a second value, which would silently replace a limit or a check."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: object,
        option_string: str | None = None,
    ) -> None:
        """Store the value."""
        earlier = getattr(namespace, self.dest)
        if earlier not in (self.default, value):
            raise argparse.ArgumentError(self, f"it takes one value, but has {earlier} and {value}")
        setattr(namespace, self.dest, value)


def positive(text: str) -> int:
    """Parse a positive whole number."""
    with _as_usage_error():
        return parse_positive("the value", int(text) if text.isdecimal() else text)


def assignment(text: str) -> str:
    """Check a value of the form FIELD=VALUE."""
    with _as_usage_error():
        parse_assignments([text])
    return text


def failures(text: str) -> str:
    """Check the value of --fail-on."""
    with _as_usage_error():
        failure_kinds(text)
    return text


@contextlib.contextmanager
def _as_usage_error() -> Iterator[None]:
    """Keep the message of a ValueError, which argparse would replace with its own."""
    try:
        yield
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
