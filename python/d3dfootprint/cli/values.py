"""The values that options take."""

import argparse
import fractions
import re

from ..reports.verdict import FAILURES, Growth, failures_among


def byte_count(text: str) -> int:
    """KiB, MiB and GiB are powers of 1024; KB, MB and GB, of 1000."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmgt])(i?)b|b?)", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is no size; write it like 512MiB or 1.5GiB")
    number, prefix, binary = match.groups()
    unit = (1024 if binary else 1000) ** ("kmgt".index(prefix) + 1) if prefix else 1
    return int(fractions.Fraction(number) * unit)


def growth(text: str) -> Growth:
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", text.strip()):
        return Growth(share=fractions.Fraction(match[1]) / 100)
    return Growth(byte_count(text))


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number from 1 to 2^31")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='")
    return field, value


def failures(text: str) -> frozenset[str]:
    kinds = frozenset(kind.strip().lower() for kind in text.split(",")) - {"none"}
    if unknown := kinds - set(FAILURES):
        raise argparse.ArgumentTypeError(
            f"{min(unknown)!r} is none of {', '.join(FAILURES)} and none"
        )
    return kinds


def fail_on(options: argparse.Namespace) -> frozenset[str]:
    return frozenset().union(*(options.fail_on or [FAILURES]))


def exit_status(options: argparse.Namespace, **happened: object) -> int:
    return int(bool(failures_among(happened, fail_on(options))))
