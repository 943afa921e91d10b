"""Checks of options' values, for argparse."""

import argparse

from d3dfootprint.reports import failure_kinds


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
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2,147,483,647")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    """Parse FIELD=VALUE."""
    field, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(
            f"{text!r} has no '='; write it like width=SizeX or mips=1"
        )
    return field, value


def failures(text: str) -> str:
    """Check the value of --fail-on."""
    try:
        failure_kinds(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text
