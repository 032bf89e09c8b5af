"""What the benchmarks share: where the public data is, timing, and Markdown tables."""

import os
import platform
import time
from pathlib import Path

import milkit

DATA = Path(os.environ.get("MILKIT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
CLASSIC = {
    "Musk1": "clean1.data",
    "Musk2": "clean2.data",
    "Elephant": "elephant.mat",
    "Fox": "fox.mat",
    "Tiger": "tiger.mat",
}


def read_bags(name):
    """Read one of the classic sets by its title, or any file of bags by its name."""
    return milkit.read(DATA / "bags" / CLASSIC.get(name, name))


def best_time(function, repeats=3, clock=time.perf_counter):
    """Return the shortest of several runs, in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        began = clock()
        result = function()
        times.append(clock() - began)
    return min(times), result


def print_table(title, header, rows):
    """Print a Markdown table, a row at a time as `rows` yields them."""
    print(f"\n### {title}\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def print_machine():
    """Say what the timings below were taken on."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
