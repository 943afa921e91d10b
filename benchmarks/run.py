"""Prints the ratios of docs/performance.md. Run it on an otherwise idle machine."""

import argparse
import platform
from pathlib import Path

import compilers
import core
import d3dfootprint as fp
import files
import locks
import regions
import staging
from chart import draw_chart
from timing import TABLE_HEAD, Ratio

PARTS = {
    "core": core.measure,
    "kinds": core.measure_kinds,
    "gpus": core.measure_gpus,
    "compilers": compilers.measure,
    "scale": core.measure_scale,
    "files": files.measure,
    "regions": regions.measure,
    "staging": staging.measure,
    "locks": locks.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rows", type=int, default=2_000_000, help="rows in each workload")
    parser.add_argument("--chart", type=Path, help="draw the core's times into this image")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {', '.join(unknown)}")

    print(f"{platform.machine()}, target {fp.active_target()}, {options.rows} rows\n")
    print(TABLE_HEAD)
    ratios: list[Ratio] = []
    for part in options.parts or PARTS:
        for ratio in PARTS[part](options.rows):
            print(ratio.as_table_row(), flush=True)
            ratios.append(ratio)
    if options.chart:
        draw_chart(ratios, options.chart)


if __name__ == "__main__":
    main()
