"""`analyze` as other compilers build it. Each build is installed apart, and timed in a process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Ratio, best_ns
from workloads import WORKLOADS

ROOT = Path(__file__).resolve().parent.parent
BUILDS = {
    "GCC": {"CXX": "g++"},
    "Clang 19": {"CXX": "clang++-19"},
    "GCC with `-fno-tree-vectorize`": {"CXX": "g++", "CXXFLAGS": "-fno-tree-vectorize"},
}


def measure(rows: int) -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        sites = {name: Path(folder, str(number)) for number, name in enumerate(BUILDS)}
        for name, site in sites.items():
            install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", site, ROOT]
            subprocess.run(list(map(str, install)), check=True, env=os.environ | BUILDS[name])
        for workload in WORKLOADS:
            rounds = [
                {name: _time(sites[name], workload, rows) for name in sites} for _ in range(3)
            ]
            ns = {name: min(each[name] for each in rounds) for name in sites}
            gcc_ns = ns.pop("GCC")
            for name, other_ns in ns.items():
                yield Ratio(f"`analyze`, {name} / GCC", workload, other_ns, gcc_ns, most_cost=1.2)


def _time(site: Path, workload: str, rows: int) -> float:
    # -S, so that an editable install cannot take the build's place.
    path = os.pathsep.join([str(site), *sys.path])
    command = [sys.executable, "-S", __file__, workload, str(rows)]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


if __name__ == "__main__":
    import d3dfootprint as fp

    descs = WORKLOADS[sys.argv[1]](int(sys.argv[2]))
    out = fp.analyze(descs)
    print(best_ns({"ours": lambda: fp.analyze(descs, out, threads=1)}, len(descs))["ours"])
