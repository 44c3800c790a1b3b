"""Measure ecosim beside other programs, and print the ratios as a Markdown table."""

import argparse
import platform
import re
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil
from llvmlite.binding import get_host_cpu_name

from . import (
    dense,
    experiments,
    features,
    learning_simulator,
    live,
    mixtures,
    output,
    scale,
    stepping,
    yardsticks,
)
from .measuring import Bench, Disagreement, Row, cpu_time

PARTS = yardsticks, scale, features, mixtures, dense, stepping, experiments, output, live, learning_simulator
BENCHMARKS = {name: benchmark for part in PARTS for name, benchmark in part.BENCHMARKS.items()}
OPTIONAL = {"huge-report", "live-view"}  # one is slow, and the other needs Chromium


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"names or patterns, from: {', '.join(BENCHMARKS)}")
    parser.add_argument("--quick", action="store_true", help="a tenth of the size, measured once")
    parser.add_argument("--repeats", type=int, help="take the best of this many (default 3)")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    parser.add_argument("--learning-simulator", type=Path, metavar="PATH", help="a checkout of it")
    options = parser.parse_args()
    for pattern in options.names:
        if not any(fnmatch(name, pattern) for name in BENCHMARKS):
            parser.error(f"no benchmark is called {pattern}; there are {', '.join(BENCHMARKS)}")
    return options


def chosen(patterns: list[str]) -> list[str]:
    if not patterns:
        return [name for name in BENCHMARKS if name not in OPTIONAL]
    return [name for name in BENCHMARKS if any(fnmatch(name, pattern) for pattern in patterns)]


def hardware() -> str:
    compiler = subprocess.check_output(["cc", "--version"], text=True).splitlines()[0]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("ecosim", "numba", "mesa", "pyarrow"))
    return (
        f"{psutil.cpu_count()} cores ({platform.machine()}, {get_host_cpu_name()}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}. "
        f"Python {platform.python_version()}, {libraries}, {compiler}."
    )


def figure(number: float) -> str:
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")


def line(name: str, row: Row) -> str:
    ratio, target = row.ours / row.theirs, row.target
    if bound := re.fullmatch(r"([≥≤]) ([\d.]+)", target):
        met = ratio >= float(bound[2]) if bound[1] == "≥" else ratio <= float(bound[2])
        target += "" if met else " **missed**"
    cells = [
        name,
        row.what,
        row.unit,
        figure(row.ours),
        row.versus,
        figure(row.theirs),
        figure(ratio),
        target,
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    options = arguments()
    repeats = options.repeats or (1 if options.quick else 3)
    clock = cpu_time if options.cpu else time.perf_counter
    print(f"{hardware()} Best of {repeats}, by {'CPU' if options.cpu else 'wall'} time.\n")
    print("| name | what | unit | ecosim | against | its figure | ratio | target |")
    print("|---|---|---|--:|---|--:|--:|---|")
    problems = []
    for name in chosen(options.names):
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.quick, repeats, clock, options.learning_simulator)
            try:
                for row in BENCHMARKS[name](bench):
                    print(line(name, row), flush=True)
            except Disagreement as problem:
                problems.append(f"{name} has no figure: {problem}")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
