"""Whether a call passes. The exit status, the JSON and the page all come from this."""

import dataclasses
import fractions
from collections.abc import Collection, Mapping
from typing import Any

FAILURES = ("invalid", "unreadable", "budget")


@dataclasses.dataclass(frozen=True)
class Growth:
    extra_bytes: int = 0
    share: fractions.Fraction = dataclasses.field(default_factory=fractions.Fraction)

    def allowed_bytes(self, old_bytes: int) -> int:
        return self.extra_bytes + int(self.share * old_bytes)


def unsized_count(counts: Mapping[str, int]) -> int:
    return counts["left_out"] + counts["unreadable"]


def is_exceeded(amount_bytes: int, limit_bytes: int, counts: Mapping[str, int]) -> bool:
    """With anything left out the amount is an undercount, so it is never within its limit."""
    return amount_bytes > limit_bytes or unsized_count(counts) > 0


def failures_among(happened: Mapping[str, object], fail_on: Collection[str]) -> list[str]:
    return [kind for kind in FAILURES if kind in fail_on and happened.get(kind)]


def verdict(
    counts: dict[str, Any], limit: dict[str, Any] | None, fail_on: Collection[str]
) -> dict[str, Any]:
    """`counts` has the numbers of `invalid` and `unreadable` resources."""
    failures = failures_among(counts | {"budget": limit and limit["exceeded"]}, fail_on)
    return {"passed": not failures, "failures": failures}
