"""Time and memory of `milkit convert`: a large CSV beside numpy.loadtxt, and a folder of slides.

    python benchmarks/reading.py [--megabytes 1000]

Each measurement is a process of its own, so times include starting Python.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import print_machine, print_table

BAG_SIZE = 50
SLIDE_SHAPE = (10_000, 512)


def run(*arguments):
    """Run Python, and return its wall-clock seconds, CPU seconds and peak bytes."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak


def write_csv(path, megabytes, width, scattered):
    """Write numeric bag ids, so that loadtxt can read the same file. Return the matrix's bytes."""
    rng = np.random.default_rng(0)
    pool = [",".join(f"{x:.6f}" for x in row) for row in rng.normal(size=(1000, width))]
    n_bags = int(megabytes * 1e6 / (len(pool[0]) + 9) / BAG_SIZE)
    with path.open("w") as file:
        file.write(",".join(["bag", "label", *(f"x{i}" for i in range(width))]) + "\n")
        for row in range(n_bags * BAG_SIZE):
            bag = row % n_bags if scattered else row // BAG_SIZE
            file.write(f"{bag},{bag % 2},{pool[row % len(pool)]}\n")
    return n_bags * BAG_SIZE * width * 8


def csv_rows(folder, megabytes):
    source, target = folder / "table.csv", folder / "table.h5"
    loadtxt = f"import numpy; numpy.loadtxt({str(source)!r}, delimiter=',', skiprows=1)"
    for width, scattered in [(166, False), (166, True), (20, False)]:
        matrix = write_csv(source, megabytes, width, scattered)
        base_wall, base_cpu, _ = run("-c", loadtxt)
        wall, cpu, peak = run("-m", "milkit", "convert", source, target)
        yield [
            f"{source.stat().st_size / 1e6:,.0f} MB, {width} features",
            "scattered" if scattered else "together",
            f"{base_wall:.1f} s",
            f"{wall:.1f} s",
            f"{wall / base_wall:.2f}x",
            f"{cpu / base_cpu:.2f}x",
            f"{peak / 1e6:,.0f} MB",
            f"{peak / matrix:.2f}x",
        ]
        source.unlink()
        target.unlink()


def folder_rows(folder, megabytes):
    slides = folder / "slides"
    slides.mkdir()
    slide = np.random.default_rng(0).random(SLIDE_SHAPE, np.float32)
    most = max(int(megabytes * 1e6 / slide.nbytes), 4)
    for count in (most // 4, most):
        for number in range(count):
            np.save(slides / f"{number}.npy", slide)
        wall, _, peak = run("-m", "milkit", "convert", slides, folder / "slides.h5")
        yield [
            count,
            f"{count * slide.nbytes / 1e6:,.0f} MB",
            f"{wall:.1f} s",
            f"{peak / 1e6:.0f} MB",
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    megabytes = parser.parse_args().megabytes
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        header = ["CSV", "A bag's rows", "loadtxt", "convert", "Time ratio", "CPU ratio"]
        header += ["Peak memory", "Peak / matrix"]
        print_table("CSV to a Dataset file", header, csv_rows(Path(folder), megabytes))
        header = ["Slides", "Size", "convert", "Peak memory"]
        print_table("A folder to a Dataset file", header, folder_rows(Path(folder), megabytes))


if __name__ == "__main__":
    main()
