"""Generate, fit and predict an 8 GB file through the command line, and watch the memory.

Usage: out_of_core.py [ALGORITHM]. The files go in the temporary folder, and are deleted.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time

from common import print_machine, print_table

SHAPE = ["-p", "bag_size=10000", "-p", "features=1024", "-p", "relevant=128"]
NEEDED = 12e9


def run(folder, *arguments):
    """Run a command; return its name, time and peak resident memory."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "milkit", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return f"{time.perf_counter() - began:.0f}", f"{usage.ru_maxrss * 1024 / 1e6:,.0f}"


def recovered(path):
    """Count the positive bags whose planted key, which `predict` copies over, is the one named."""
    with open(path, newline="") as file:  # noqa: PTH123
        positive = [row for row in csv.DictReader(file) if row["input_key_instance"] != "-1"]
    named = sum(row["key_instance"] == row["input_key_instance"] for row in positive)
    return f"{named} of {len(positive)}"


def stages(folder, algorithm):
    yield (
        "generate, 200 bags",
        *run(folder, "generate", "planted", *SHAPE, "-p", "bags=200", "-o", "train.h5"),
        "",
    )
    yield (
        f"fit {algorithm}",
        *run(folder, "fit", "train.h5", "--algo", algorithm, "-o", "model.h5"),
        "",
    )
    run(folder, "generate", "planted", *SHAPE, "-p", "bags=40", "--seed", "1", "-o", "test.h5")
    for name, title in (("train", "predict the same file"), ("test", "predict 40 new bags")):
        cost = run(folder, "predict", "model.h5", f"{name}.h5", "-o", f"{name}.csv")
        yield title, *cost, recovered(f"{folder}/{name}.csv")


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        if shutil.disk_usage(scratch).free < NEEDED:
            sys.exit(f"{NEEDED / 1e9:.0f} GB of disk must be free. Set TMPDIR to another place.")
        print_table(
            "Bags of 10,000 x 1,024 float32, on disk",
            ["Command", "Seconds", "Peak memory, MB", "Key instances found"],
            stages(scratch, (sys.argv[1:] or ["emdd"])[0]),
        )
