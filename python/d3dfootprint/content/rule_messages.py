"""The sentences of `explain`, each with the fields of `Device` that would allow the resource."""

import dataclasses
import functools
from typing import NamedTuple

from ..device import Device, allowing_everything
from ..dtypes import Records
from ..validation import explain, validate
from .messages import Message


class Finding(NamedTuple):
    """A rule that one resource breaks."""

    #: A value of `Rule`.
    rule: int
    is_error: bool
    sentence: Message


def findings(desc: Records, device: Device) -> list[Finding]:
    """Return the errors and warnings of one descriptor.

    An error's sentence has an option for each device field that alone would remove the error.
    """
    errors_by_field = {
        field: _broken_rules(desc, other) for field, other in _with_one_field_raised(device).items()
    }
    found = []
    rows = validate(desc, device=device)
    for row, text in zip(rows, explain(desc, device=device), strict=True):
        rule = int(row["rule"])
        is_error = bool(row["is_error"])
        options: tuple[str, ...] = ()
        if is_error:
            options = tuple(field for field, rules in errors_by_field.items() if rule not in rules)
        found.append(Finding(rule, is_error, Message(text, options)))
    return found


def explained(desc: Records, device: Device) -> Message:
    """Return all the sentences about one descriptor as one message."""
    sentences = [finding.sentence for finding in findings(desc, device)]
    options: list[str] = []
    for sentence in sentences:
        options += [option for option in sentence.options if option not in options]
    return Message("; ".join(sentences), tuple(options))


def _broken_rules(desc: Records, device: Device) -> list[int]:
    rows = validate(desc, device=device)
    return [int(rule) for rule in rows["rule"][rows["is_error"]]]


@functools.lru_cache(maxsize=8)
def _with_one_field_raised(device: Device) -> dict[str, Device]:
    """Return, for each field that could allow more, a device that differs only in that field."""
    current = dataclasses.asdict(device)
    most = dataclasses.asdict(allowing_everything(device))
    return {
        field: Device(**(current | {field: value}))
        for field, value in most.items()
        if value != current[field]
    }
