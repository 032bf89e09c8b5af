"""The EM-DD paper (Zhang and Goldman, 2001), beside its own figures.

Usage: emdd_paper.py [table1] [table2] [time]; by default, all.
"""

import sys
import time

import numpy as np
from common import best_time, print_table, read_bags

import milkit
from milkit.evaluation.folds import make_folds

MUSK = {"Musk1": 3, "Musk2": 2}  # the number of positive bags that the paper starts from
PAPER = "likelihood=linear,combine=best,optimizer=two-step"
TABLE_1 = {"apr": (92.4, 89.2), "citation-knn": (92.4, 86.3), "bayesian-knn": (90.2, 82.4)}
TABLE_2 = {
    160: (0.0014, 0.0013, 0.0012),
    80: (0.0029, 0.0023, 0.0022),
    40: (0.0038, 0.0026, 0.0037),
}
BAG_SIZES = (4, 15, 25)


def honest(spelling, name):
    result = milkit.evaluate(milkit.create(spelling), read_bags(name), repeats=10, n_jobs=-1)
    return 100 * result.metrics["accuracy"]["mean"]


def optimistic(spelling, name):
    """Figure 1 keeps, in each fold, the start that errs least on the held-out bags themselves."""
    data, accuracies = read_bags(name), []
    for seed, (train, test) in enumerate(make_folds(data, 10, 10)):
        model = milkit.create(spelling, random_state=seed).fit(data[train])
        log_p = model.predictors_[0].log_affinities(model.standardized(data[test]))
        truth = data.y[test] == model.positive_
        accuracies.append(((log_p > np.log(0.5)) == truth[:, None]).mean(axis=0).max())
    return 100 * np.mean(accuracies)


def table_1():
    def row(title, measure, spelling, paper):
        found = [measure(spelling.format(bags=bags), name) for name, bags in MUSK.items()]
        return title, *(
            x for ours, theirs in zip(found, paper, strict=True) for x in (f"{ours:.1f}", theirs)
        )

    starts = "initializer=bags:count={bags}"
    rows = [
        (
            "EM-DD, start chosen on the held-out fold (optimistic)",
            optimistic,
            f"emdd:{PAPER},rounds=10,{starts}",
            (96.8, 96.0),
        ),
        (
            "EM-DD, start chosen on training data",
            honest,
            f"emdd:{PAPER},rounds=10,{starts}",
            ("", ""),
        ),
        ("DD, from the same starts", honest, f"dd:{PAPER},{starts}", (88.9, 82.5)),
        *((name, honest, name, paper) for name, paper in TABLE_1.items()),
    ]
    header = ["", "Musk1", "Paper", "Musk2", "Paper"]
    print_table("Table 1: accuracy, %, 10 x 10-fold", header, (row(*each) for each in rows))


def table_2():
    def error(spelling, relevant, size):
        errors = []
        for seed in range(3):
            shape = {"relevant": relevant, "bag_size": size, "concept_seed": seed}
            result = milkit.evaluate(
                milkit.create(spelling), milkit.generate("affinity", seed, **shape), n_jobs=-1
            )
            errors.append(result.metrics["mse"]["mean"])
        return np.mean(errors)

    paper = "initializer=top-label,rounds=10,optimizer=two-step"
    rows = (
        (
            relevant,
            size,
            *(f"{error(s, relevant, size):.4f}" for s in (f"emdd:{paper}", "emdd")),
            f"{theirs:.4f}",
        )
        for relevant, figures in TABLE_2.items()
        for size, theirs in zip(BAG_SIZES, figures, strict=True)
    )
    header = ["Relevant", "Bag size", "Paper's settings", "Defaults", "Paper"]
    print_table("Table 2: squared error, 10-fold, mean of three generated sets", header, rows)


def speed():
    def row(name, claimed):
        data, search = read_bags(name), "likelihood=linear,optimizer=two-step,random_state=0"
        models = [
            milkit.create(f"dd:{search},optimizer__iterations=50,initializer=all"),
            milkit.create(f"emdd:{search},rounds=10,initializer=bags:count={MUSK[name]}"),
        ]
        dd, emdd = (best_time(lambda m=m: m.fit(data), 2, time.process_time)[0] for m in models)
        starts = [len(model.predictors_[0].points) for model in models]
        return (
            name,
            f"{dd:.2f} ({starts[0]})",
            f"{emdd:.3f} ({starts[1]})",
            f"{dd / emdd:.0f}x",
            claimed,
        )

    header = ["", "DD, CPU s (starts)", "EM-DD, CPU s (starts)", "Ratio", "Paper"]
    print_table(
        "Time, with the paper's starts", header, (row("Musk1", "10x"), row("Musk2", "100x"))
    )


if __name__ == "__main__":
    sections = {"table1": table_1, "table2": table_2, "time": speed}
    for section in sys.argv[1:] or sections:
        sections[section]()
