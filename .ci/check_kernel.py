"""Checks that GCC vectorises each marked loop for NEON and AVX2, and keeps the targets apart."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

KERNEL = Path(__file__).resolve().parent.parent / "cpp/d3d12/kernel"
# Each target's tools, its options and its vector's bytes.
TARGETS = {
    "neon": ("aarch64-linux-gnu-", [], 16),
    "avx2": ("x86_64-linux-gnu-", ["-mavx2", "-mbmi", "-mbmi2"], 32),
}


def marked_loops() -> set[str]:
    return {
        f"{path.name}:{number}"
        for path in KERNEL.iterdir()
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.endswith("// vectorised")
    }


def faults_of(tools: str, options: list[str], vector_bytes: int, built: Path) -> list[str]:
    command = [f"{tools}g++", "-std=c++20", "-O3", "-fPIC", *options, f"-I{KERNEL.parents[1]}"]
    command += ['-DD3DFP_TARGET="x"', "-DD3DFP_KERNEL=x_kernel", "-fopt-info-vec-optimized-missed"]
    command += ["-c", str(KERNEL / "kernel.cpp"), "-o", str(built)]
    notes = subprocess.run(command, check=True, capture_output=True, text=True).stderr

    def loops(note: str) -> set[str]:
        return set(re.findall(rf"(\w+\.hpp:\d+):\d+: {note}", notes))

    wide = loops(f"optimized: loop vectorized using {vector_bytes} byte")
    missed = marked_loops() - (wide - loops("missed: couldn't vectorize loop"))
    symbols = subprocess.check_output([f"{tools}nm", "-C", "--defined-only", built], text=True)
    shared = re.findall(r" [WT] (.*)", symbols)
    return [f"{loop} is not vectorised" for loop in sorted(missed)] + [
        f"{name} is not inlined, so another target could link to it" for name in shared
    ]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        faults = [
            f"{target}: {fault}"
            for target, how in TARGETS.items()
            for fault in faults_of(*how, Path(folder, "kernel.o"))
        ]
    print("\n".join(faults) or f"{len(marked_loops())} loops are vectorised for NEON and AVX2")
    return int(bool(faults) or not marked_loops())


if __name__ == "__main__":
    sys.exit(main())
