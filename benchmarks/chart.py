"""The chart of docs/performance.md."""

from pathlib import Path

from timing import Ratio


def draw_chart(ratios: list[Ratio], path: Path) -> None:
    from matplotlib.figure import Figure

    shown = [r for r in ratios if "vkd3d" in r.what and r.workload == "game"]
    shown = [r for r in shown if not r.what.startswith(("No huge", "`d3dfp"))]
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    axes = figure.subplots()
    places = range(len(shown))
    theirs = axes.barh(
        [at + 0.2 for at in places], [r.other_ns for r in shown], 0.38, color="#aab", label="vkd3d"
    )
    ours = axes.barh(
        [at - 0.2 for at in places],
        [r.ours_ns for r in shown],
        0.38,
        color="#27a",
        label="d3dfootprint",
    )
    axes.bar_label(ours, [f"{r.ours_ns:.0f} ns, {r.value:.1f}x as fast" for r in shown], padding=3)
    axes.bar_label(theirs, fmt="%.0f ns", padding=3)
    axes.set_yticks(places, [r.what.split(" / ")[0].replace("`", "") for r in shown])
    axes.invert_yaxis()
    axes.margins(x=0.14)
    axes.set_xlabel("Nanoseconds a descriptor of the game workload, on one thread")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2)
    figure.savefig(path, dpi=110)
