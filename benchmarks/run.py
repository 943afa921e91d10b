"""Measures every call and command. Run it on an otherwise idle machine."""

import argparse
import platform
from collections.abc import Callable, Iterator
from pathlib import Path

import commands
import compilers
import core
import d3dfootprint as fp
import embedding
import files
import limits
import locks
import numpy_job
import regions
import staging
import sweep
import tables
from chart import draw_chart
from timing import Ratio

PARTS: dict[str, Callable[[int], Iterator[Ratio | sweep.Times]]] = {
    "peer": core.measure_peer,
    "numpy": numpy_job.measure,
    "embedding": embedding.measure,
    "sweep": sweep.measure,
    "limits": limits.measure,
    "kinds": core.measure_kinds,
    "gpus": core.measure_gpus,
    "compilers": compilers.measure,
    "scale": core.measure_scale,
    "inputs": core.measure_inputs,
    "tables": tables.measure,
    "regions": regions.measure,
    "staging": staging.measure,
    "locks": locks.measure,
    "files": files.measure,
    "commands": commands.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--rows",
        type=int,
        default=2_000_000,
        help=f"rows in each workload; the sweep's largest size is {sweep.LARGE_FACTOR} times this",
    )
    parser.add_argument("--chart", type=Path, help="draw the part named peer into this image")
    options = parser.parse_args()
    unknown = set(options.parts) - PARTS.keys()
    if unknown:
        parser.error(f"there is no part named {', '.join(unknown)}")

    print(f"{platform.machine()}, target {fp.active_target()}, {options.rows} rows")
    for part in options.parts or PARTS:
        print(f"\n## {part}\n")
        rows: list[Ratio | sweep.Times] = []
        for row in PARTS[part](options.rows):
            if not rows:
                print(row.TABLE_HEAD)
            print(row.as_table_row(), flush=True)
            rows.append(row)
        if options.chart and part == "peer":
            draw_chart([row for row in rows if isinstance(row, Ratio)], options.chart)


if __name__ == "__main__":
    main()
