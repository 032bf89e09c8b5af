"""The tables of the ReGEC slides, with milkit's accuracy beside each of their figures.

    python benchmarks/regec_paper.py [SECTION ...] [--jobs N]

Every figure is the mean over ten seeded splits. Whatever is tuned is tuned inside each training
set. "Tuned" and "incremental" take most of the time.
"""

import argparse
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import print_table
from joblib import Parallel, delayed, parallel_config
from slide_sets import SPLITS, THIRTEEN, read_table, split

import milkit

# The ReGEC paper's σ, for the kernel exp(−‖a − b‖²/σ); then the slide's ReGEC, GEPSVM and SVM.
GAUSSIAN = {
    "breast_cancer": (50, 73.40, 71.73, 73.49),
    "pima": (500, 74.56, 74.75, 76.21),
    "german": (500, 70.26, 69.36, 75.66),
    "thyroid": (0.8, 92.76, 92.71, 95.20),
    "heart": (120, 82.06, 81.43, 83.05),
    "waveform": (150, 88.56, 87.70, 90.21),
    "flare_solar": (3, 58.23, 59.63, 65.80),
    "titanic": (150, 75.29, 75.77, 77.36),
    "banana": (0.2, 84.44, 85.53, 89.15),
}
LINEAR = {"cleveland": (86.05, 81.80, 83.60), "pima": (74.91, 73.60, 75.70)}
# k, then I-ReGEC's accuracy and rows, T.R.A.C.E.'s accuracy and barycentres, and I-T.R.A.C.E.'s.
INCREMENTAL = {
    "banana": (5, 85.49, 15.70, 85.06, 129.35, 87.26, 23.56),
    "german": (8, 73.50, 29.09, 69.50, 268.04, 72.15, 34.11),
    "pima": (5, 74.13, 16.63, 67.83, 185.60, 72.55, 9.85),
    "haberman": (2, 73.45, 7.59, 63.85, 129.22, 72.82, 11.14),
    "bupa": (4, 63.94, 15.28, 65.80, 153.80, 66.21, 11.79),
    "votes": (10, 93.41, 25.90, 92.70, 60.69, 93.25, 15.12),
    "wpbc60": (2, 60.27, 42.15, 66.00, 129.35, 69.78, 23.56),
    "thyroid": (5, 94.01, 12.40, 94.77, 21.57, 94.55, 13.41),
    "flare_solar": (3, 65.11, 9.67, 60.23, 68.06, 65.81, 4.20),
}
# I-ReGEC's accuracy, rows and features, then the linear LS-SVM's accuracy.
MICROARRAYS = {
    "golub": (96.86, 7.25, 95.39, 96.83),
    "alon": (83.50, 5.43, 32.43, 91.27),
    "singh": (77.86, 6.87, 288.23, 91.20),
}
SLIDES_IREGEC = {"rule": "surfaces", "fit_on": "subset"}


def trial(name, number, algorithm, params, tune=False, folds=False):
    """Return the accuracy on one split, and the model's size in barycentres or rows."""
    train, test = split(name, number, folds)
    model = milkit.create(algorithm, random_state=number, n_jobs=1, **params)
    with warnings.catch_warnings(action="ignore", category=milkit.MilkitWarning):
        model = milkit.tune(model, train) if tune else model.fit(train)
        accuracy = 100 * model.score(test)
    learnt = model.predictors_[0]
    if "trace" in algorithm:
        return accuracy, len(learnt.positive) + len(learnt.negative)
    return accuracy, len(learnt.findings().kept or train)


def measure(name, algorithm, *, tune=False, folds=False, **params):
    """Return the mean accuracy and size over the splits."""
    trials = (delayed(trial)(name, n, algorithm, params, tune, folds) for n in range(SPLITS))
    return np.mean(Parallel()(trials), axis=0)


def paper_kernel(name):
    return {"kernel__gamma": 1 / GAUSSIAN[name][0], "delta": 1e-5 if name == "banana" else 1e-3}


def show(title, header, names, figures_of):
    """Print a row of figures for each set, and then their means. Return the figures."""
    figures = []

    def rows():
        for name in names:
            figures.append(figures_of(name))
            yield [name, *(f"{figure:.1f}" for figure in figures[-1])]
        yield ["**mean**", *(f"{figure:.2f}" for figure in np.mean(figures, axis=0))]

    print_table(title, ["Set", *header], rows())
    return np.array(figures)


def beside_slides(name, slides, folds, **params):
    surfaces = {"folds": folds, "rule": "surfaces", **params}
    regec, gepsvm = (measure(name, algorithm, **surfaces)[0] for algorithm in ("regec", "gepsvm"))
    svm = measure(name, "svm", folds=folds, kernel=params.get("kernel"))[0]
    return [regec, slides[0], gepsvm, slides[1], svm, slides[2]]


def paper():
    header = ["ReGEC", "slide", "GEPSVM", "slide", "SVM, untuned", "slide"]
    figures = show(
        "Gaussian kernel, at the paper's σ and δ",
        header,
        GAUSSIAN,
        lambda name: beside_slides(name, GAUSSIAN[name][1:], False, **paper_kernel(name)),
    )
    near = (abs(figures[:, 0] - figures[:, 1]) <= 2.5).sum()
    print(f"\nReGEC is within 2.5 points of the slide on {near} of {len(figures)} sets.")
    show(
        "Linear kernel, ten folds",
        header,
        LINEAR,
        lambda name: beside_slides(name, LINEAR[name], True, kernel="linear"),
    )


def incremental():
    def figures_of(name):
        k, *slide = INCREMENTAL[name][:3]
        kernel = paper_kernel(name) if name in GAUSSIAN else {"tune": True}
        ours = measure(name, "iregec", initializer__count=k, **SLIDES_IREGEC, **kernel)
        default = measure(name, "iregec")
        return [ours[0], slide[0], ours[1], slide[1], *default]

    header = ["I-ReGEC", "slide", "rows", "slide", "`iregec` by default", "rows"]
    show("I-ReGEC: the paper's σ where we know it, else tuned", header, INCREMENTAL, figures_of)


def starts():
    """As on the slides: one training set, and 100 draws of the first subset."""
    board = milkit.generate("chessboard", rows=6000)
    sets = {
        "banana": (split("banana", 0), 5, paper_kernel("banana"), "85.5, 84.5"),
        "chessboard": ((board[:1000], board[1000:]), 8, {"kernel__gamma": 4.0}, "97.6, 72.1"),
    }

    def row(name):
        (train, test), k, kernel, slide = sets[name]
        cells = []
        for start in ("kmeans", "random"):
            model = milkit.create("iregec", initializer=f"{start}:count={k}", **SLIDES_IREGEC)
            seeded = (model.set_params(random_state=seed, **kernel) for seed in range(100))
            scores = [100 * each.fit(train).score(test) for each in seeded]
            cells.append(f"{np.mean(scores):.1f} ± {np.std(scores):.2f}")
        return [name, *cells, slide]

    print_table("First subsets", ["Set", "k-means", "random", "slide"], map(row, sets))


def trace():
    def figures_of(name):
        k, _, _, *slide = INCREMENTAL[name]
        ours = [*measure(name, "trace"), *measure(name, "itrace", initializer__count=k)]
        return np.column_stack([ours, slide]).ravel()

    header = ["T.R.A.C.E.", "slide", "barycentres", "slide"]
    show("T.R.A.C.E.", [*header, "I-T.R.A.C.E.", *header[1:]], INCREMENTAL, figures_of)


def microarrays():
    def figures_of(name):
        accuracy, rows, features, linear = MICROARRAYS[name]
        chosen = {"features": round(features)}
        ours = measure(name, "iregec", initializer__count=2, **chosen, **SLIDES_IREGEC)
        default, lssvm = measure(name, "iregec", **chosen), measure(name, "lssvm", kernel="linear")
        return [round(features), ours[0], accuracy, ours[1], rows, default[0], lssvm[0], linear]

    header = ["Features", "I-ReGEC", "slide", "rows", "slide", "`iregec`", "Linear LS-SVM", "slide"]
    show("Microarrays, ten folds, features chosen in each", header, MICROARRAYS, figures_of)


def untuned():
    settings = {name: (name, {}) for name in ("regec", "iregec", "gepsvm", "lssvm", "svm")}
    settings["regec, rule=surfaces"] = ("regec", {"rule": "surfaces"})
    show(
        "No options",
        settings,
        THIRTEEN,
        lambda name: [measure(name, algorithm, **p)[0] for algorithm, p in settings.values()],
    )


def tuned():
    algorithms = ["regec", "svm"]
    show("Tuned", algorithms, THIRTEEN, lambda s: [measure(s, a, tune=True)[0] for a in algorithms])


def updated(number, algorithm, rows):
    """Return the accuracy after ten batches, each through a model file, and after one fit."""
    data = read_table("banana")
    train, test = np.split(np.random.default_rng(number).permutation(len(data)), [rows])
    model = milkit.create(algorithm, random_state=number)
    at_once = model.fit(data[train]).score(data[test])
    first, *rest = np.split(train, 10)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.h5"
        milkit.save_model(model.fit(data[first]), path)
        for batch in rest:
            milkit.save_model(milkit.load_model(path).partial_fit(data[batch]), path)
        return 100 * milkit.load_model(path).score(data[test]), 100 * at_once


def update():
    def row(algorithm, rows):
        scores = np.array(Parallel()(delayed(updated)(n, algorithm, rows) for n in range(SPLITS)))
        figures = [*scores.mean(axis=0), (scores[:, 1] - scores[:, 0]).max()]
        return [algorithm, rows // 10, *(f"{figure:.1f}" for figure in figures)]

    print_table(
        "Banana in ten batches",
        ["Algorithm", "Rows a batch", "Updated", "One fit", "Largest loss on a split"],
        (row(name, rows) for name in ("regec", "iregec", "itrace") for rows in (400, 4000)),
    )


SECTIONS = {
    section.__name__: section
    for section in (paper, incremental, starts, trace, microarrays, untuned, tuned, update)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    with parallel_config(n_jobs=arguments.jobs):
        for section in arguments.sections or SECTIONS:
            SECTIONS[section]()
