"""ReGEC against scikit-learn's SVC, I-ReGEC against refitting, and how both grow with the rows.

    python benchmarks/regec_speed.py [svc] [refit] [scaling] [--rows 100000]

Everything runs on one thread, and times are CPU seconds.
"""

import argparse
import resource
import time
from dataclasses import dataclass

import numpy as np
from common import best_time, print_machine, print_table
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import milkit
from milkit_plugins.incremental import IReGEC
from milkit_plugins.proximal.basis import expand, roughness
from milkit_plugins.proximal.eigenproblems import class_moments

# Both methods get this kernel, which is about as wide as one of the board's squares.
GAMMA = 4.0
KERNEL = f"gaussian:gamma={GAMMA}"


def board(rows, seed=0):
    return milkit.generate("chessboard", seed=seed, rows=rows, noise=0.05)


def timed_fit(model, *data, repeats=1):
    return best_time(lambda: model.fit(*data), repeats, time.process_time)


def against_svc(rows):
    train, test = board(rows), board(20_000, seed=1)
    ours, regec = timed_fit(milkit.create("regec", kernel=KERNEL, random_state=0), train, repeats=3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # kilobytes, on Linux
    svc = make_pipeline(StandardScaler(), SVC(gamma=GAMMA, cache_size=2000))
    theirs, _ = timed_fit(svc, train.instances, train.y)
    print_table(
        f"Chessboard, {rows:,} rows, 5% of labels flipped",
        ["Method", "Test accuracy", "Fit, s", "SVC's time over this", "Peak memory, MB"],
        [
            ["SVC", f"{svc.score(test.instances, test.y):.2%}", f"{theirs:.1f}", 1, ""],
            ["regec", f"{regec.score(test):.2%}", f"{ours:.2f}", round(theirs / ours), round(peak)],
        ],
    )


@dataclass(kw_only=True, eq=False, repr=False)
class Refitting(IReGEC):
    """I-ReGEC as its pseudocode reads: a new kernel matrix and eigenproblem for each candidate."""

    def _learner(self, kernel, past, data):
        def refit(subset):
            columns = kernel(data.instances, data.instances[subset])
            phi, signs = expand(columns), 2 * data.y - 1
            rows = subset if self.fit_on == "subset" else slice(None)
            g, h = class_moments(phi[rows], data.y[rows])
            spectrum = self.solve(g, h, roughness(columns[subset]))
            if self.rule == "spectral":
                against = -signs * spectrum.scores(phi)
                return milkit.Outcome(against < 0, against)
            positive, negative = abs(phi @ spectrum.vectors).T
            own = np.where(signs > 0, positive, negative)
            return milkit.Outcome(signs * (negative - positive) > 0, own)

        return refit


def against_refit(rows):
    train = board(min(rows, 20_000))

    def compare(title, **params):
        params |= {"kernel": KERNEL, "random_state": 0}
        ours, fast = timed_fit(IReGEC(**params), train)
        theirs, slow = timed_fit(Refitting(**params), train)
        kept, reference = (model.findings()[0].kept for model in (fast, slow))
        same = "yes" if kept == reference else "no"
        return [title, len(kept), same, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"]

    print_table(
        f"I-ReGEC on {len(train):,} rows of the chessboard",
        ["Setting", "Rows kept", "Same subset", "iregec, s", "Refitting, s", "Ratio"],
        [compare("default"), compare("the slides'", rule="surfaces", fit_on="subset")],
    )


def scaling(rows):
    small, large = board(rows), board(10 * rows)

    def compare(algorithm, repeats):
        model = milkit.create(algorithm, kernel=KERNEL, random_state=0)
        times = [timed_fit(model, data, repeats=repeats)[0] for data in (small, large)]
        return [algorithm, *(f"{seconds:.2f}" for seconds in times), f"{times[1] / times[0]:.1f}"]

    print_table(
        "Ten times the rows",
        ["Algorithm", f"{len(small):,} rows, s", f"{len(large):,} rows, s", "Ratio"],
        [compare("regec", 3), compare("iregec", 1)],
    )


SECTIONS = {"svc": against_svc, "refit": against_refit, "scaling": scaling}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    print_machine()
    with threadpool_limits(1):
        for section in arguments.sections or SECTIONS:
            SECTIONS[section](arguments.rows)
