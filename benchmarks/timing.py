"""Timing things side by side, and printing their ratios."""

import dataclasses
import time
from collections.abc import Callable, Mapping

Work = Callable[[], object]


def best_ns(works: Mapping[str, Work], items: float, rounds: int = 7) -> dict[str, float]:
    """The least time of each, for one item. They take turns, so a slow moment falls on all."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            result = work()
            best[name] = min(best[name], (time.perf_counter() - start) * 1e9 / items)
            del result  # freeing it is not timed
    return best


@dataclasses.dataclass(frozen=True)
class Ratio:
    """Our time and another's, in nanoseconds an item. A goal is a speed-up or a cost, not both."""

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
        cells = [self.what, self.workload, f"{self.ours_ns:.1f}", f"{self.other_ns:.1f}"]
        cells += [
            f"{self.value:.2f}{unit}",
            verdict if self.most_cost or self.least_speedup else "",
        ]
        return f"| {' | '.join(cells)} |"


TABLE_HEAD = "| What | Workload | Ours, ns | Other, ns | Ratio | Goal |\n|---|---|--:|--:|---|---|"
