"""Time per start, on one thread, beside Weka's MIEMDD and MIDD. It needs Debian's `weka`.

Weka's time is the build time that it reports, which leaves out starting Java and reading the
file. Ours is the whole of `fit` with its defaults, checks and scaling included.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import best_time, print_machine, print_table, read_bags

import milkit

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
CASES = [("emdd", "Musk1"), ("emdd", "Musk2"), ("emdd", "Elephant"), ("dd", "Musk1")]


def run_weka(algorithm, data):
    """Return Weka's build time in seconds, and its number of starts."""
    classifier = {"emdd": "MIEMDD", "dd": "MIDD"}[algorithm]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.arff"
        milkit.write(milkit.Dataset(data.instances, data.bag_offsets, data.y), path)
        command = ["java", "-XX:+UseSerialGC", "-cp", JAR, f"weka.classifiers.mi.{classifier}"]
        log = subprocess.run(
            [*command, "-t", path, "-no-cv", "-D"], capture_output=True, text=True, check=True
        ).stdout
    seconds = float(re.search(r"Time taken to build model: ([\d.]+)", log)[1])
    if algorithm == "emdd":  # it starts from every instance of the bags that it names
        return seconds, int(
            sum(data.bag_sizes[int(bag)] for bag in re.findall(r"H0 at (\d+)", log))
        )
    positive = data.bag_sizes[data.y == data.y.max()]  # and this from the largest positive bags
    return seconds, int(positive[positive == np.max(positive)].sum())


def compare(algorithm, name):
    data = read_bags(name)
    seconds, starts = run_weka(algorithm, data)
    ours, model = best_time(lambda: milkit.create(algorithm, random_state=0).fit(data), repeats=7)
    theirs, ours = seconds / starts, ours / len(model.predictors_[0].points)
    return (
        algorithm,
        name,
        starts,
        f"{1e3 * theirs:,.0f}",
        f"{1e3 * ours:.2f}",
        f"{theirs / ours:,.0f}x",
    )


if __name__ == "__main__":
    print_machine()
    header = [
        "Algorithm",
        "Data",
        "Weka's starts",
        "Weka, ms a start",
        "milkit, ms a start",
        "Ratio",
    ]
    wanted = [case for case in CASES if not sys.argv[1:] or case[0] in sys.argv[1:]]
    print_table("Against Weka", header, (compare(*case) for case in wanted))
