"""Accuracy with default settings, by 10 x 10-fold cross-validation on identical folds.

Usage: accuracy.py [classic] [others] [affinity] [planted] [time]; by default, all.
"""

import sys
import time
from dataclasses import dataclass

import numpy as np
from common import CLASSIC, DATA, best_time, print_table, read_bags
from sklearn.ensemble import ExtraTreesClassifier

import milkit


def min_max_mean(data):
    statistics = (np.min, np.max, np.mean)
    return np.array([np.hstack([f(bag.instances, axis=0) for f in statistics]) for bag in data])


@dataclass
class Forest(milkit.Predictor):
    trees: ExtraTreesClassifier

    def scores(self, data):
        return self.trees.predict_proba(min_max_mean(data))[:, 1] - 0.5


@dataclass
class ExtraTrees(milkit.Estimator):
    """The baseline: 500 extremely randomised trees on each bag's minimum, maximum and mean."""

    name = "extra-trees"

    def learn(self, data, rng):
        trees = ExtraTreesClassifier(500, random_state=int(rng.integers(2**31)))
        return Forest(trees.fit(min_max_mean(data), data.y))


def cross_validated(name, data):
    model = ExtraTrees() if name == "ExtraTrees" else milkit.create(name)
    result = milkit.evaluate(model, data, repeats=10, n_jobs=-1)
    return {metric: 100 * found["mean"] for metric, found in result.metrics.items()}


def classic():
    def row(name):
        scores = [cross_validated(name, read_bags(data))["accuracy"] for data in CLASSIC]
        return name, *(f"{score:.1f}" for score in [*scores, np.mean(scores)])

    names = ("auto", "ExtraTrees", "regec", "concepts", "dd", "emdd")
    print_table("Accuracy, %", ["", *CLASSIC, "Mean"], map(row, names))


def others():
    files = ("mutagenesis3_atoms.arff", "Thioredoxin.arff")
    rows = (
        (name, *(f"{cross_validated(name, read_bags(file))['auc']:.1f}" for file in files))
        for name in ("auto", "ExtraTrees", "emdd")
    )
    print_table("AUC, %", ["", "Mutagenesis", "Thioredoxin"], rows)


def affinity():
    def error(name, stem):
        train, test = (milkit.read(DATA / f"affinity/{stem}.{s}.csv") for s in ("train", "test"))
        result = milkit.evaluate(milkit.create(name), train, test=test, repeats=10, n_jobs=-1)
        return f"{result.metrics['mse']['mean']:.4f}"

    stems = ("LJ-160.166.1", "LJ-80.166.1", "LJ-16.30.2")
    rows = ((name, *(error(name, stem) for stem in stems)) for name in ("auto", "emdd", "dd"))
    print_table("Squared error on the test file, mean of ten seeds", ["", *stems], rows)


def planted():
    def recovery(name, shape, seed):
        train, test = (
            milkit.generate("planted", 2 * seed + i, concept_seed=seed, **shape) for i in (0, 1)
        )
        model, keys = (
            milkit.create(name, random_state=seed).fit(train),
            test.bag_columns["key_instance"],
        )
        named = model.instance_scores(test).reshape(len(test), -1).argmax(axis=1)
        top = np.argsort(-model.findings()[0].importance)[: shape["relevant"]]
        return model.score(test), (named == keys)[keys >= 0].mean(), (top < len(top)).mean()

    shapes = [(10, 20, 5), (1000, 128, 32), (100, 50, 5)]
    rows = (
        (*shape, *(f"{share:.1%}" for share in np.mean(runs, axis=0)))
        for shape in shapes
        for settings in [dict(zip(("bag_size", "features", "relevant"), shape, strict=True))]
        for runs in [[recovery("emdd", settings, seed) for seed in range(10)]]
    )
    header = ["Bag size", "Features", "Relevant", "Accuracy", "Keys named", "Relevant ranked first"]
    print_table("emdd on 100 new planted bags, mean of ten concepts", header, rows)


def cpu_time():
    data, model = read_bags("Musk2"), milkit.create("auto", random_state=0)
    seconds, _ = best_time(lambda: model.fit(data), clock=time.process_time)
    print(f"\nauto fits Musk2 in {seconds:.1f} CPU seconds.")


if __name__ == "__main__":
    sections = {"classic": classic, "others": others, "affinity": affinity, "planted": planted}
    sections["time"] = cpu_time
    for section in sys.argv[1:] or sections:
        sections[section]()
