"""Timing things side by side, and printing their ratios."""

import dataclasses
import time
from collections.abc import Callable, Mapping
from typing import ClassVar

Work = Callable[[], object]


def best_ns(works: Mapping[str, Work], items: float, rounds: int = 7) -> dict[str, float]:
    """Return each work's best time per item. They take turns, so that all meet the same noise."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            result = work()
            best[name] = min(best[name], (time.perf_counter() - start) * 1e9 / items)
            del result  # freeing it is not timed
    return best


def repeated(work: Work) -> Callable[[int], object]:
    """Return a function that does the work a number of times, and returns the last result."""

    def repeat(times: int) -> object:
        for _ in range(times - 1):
            work()
        return work()

    return repeat


@dataclasses.dataclass(frozen=True)
class Ratio:
    """Our time and another's, in nanoseconds an item.

    The goal, if there is one, is either `least_speedup` or `most_cost`.
    """

    TABLE_HEAD: ClassVar[str] = (
        "| What | Workload | Ours, ns | Other, ns | Ratio | Goal |\n|---|---|--:|--:|---|---|"
    )

    what: str
    workload: str
    ours_ns: float
    other_ns: float
    least_speedup: float = 0
    most_cost: float = 0

    @property
    def value(self) -> float:
        return self.ours_ns / self.other_ns if self.most_cost else self.other_ns / self.ours_ns

    @property
    def is_met(self) -> bool:
        return self.value <= self.most_cost if self.most_cost else self.value >= self.least_speedup

    def as_table_row(self) -> str:
        unit = "x the time" if self.most_cost else "x as fast"
        goal = f"at most {self.most_cost:g}x" if self.most_cost else f"{self.least_speedup:g}x"
        verdict = f"{goal}: {'met' if self.is_met else 'short'}"
        cells = [self.what, self.workload]
        cells += [f"{ns:,.{0 if ns >= 1000 else 1}f}" for ns in (self.ours_ns, self.other_ns)]
        cells += [
            f"{self.value:.2f}{unit}",
            verdict if self.most_cost or self.least_speedup else "",
        ]
        return f"| {' | '.join(cells)} |"
