"""Every bundled class passes the suite that is offered to plugin authors."""

import numpy as np
import pytest

import milkit
import milkit.testing
from milkit import registry
from milkit.testing.kinds.algorithm import Problem

BUNDLED = [
    entry
    for kind in registry.HOOKS
    for entry in registry.entries(kind)
    if entry.distribution == registry.BUNDLED
]
ALGORITHMS = [entry.name for entry in BUNDLED if entry.cls.kind == "algorithm"]


@pytest.mark.parametrize("entry", BUNDLED, ids=lambda entry: f"{entry.cls.kind} {entry.name}")
def test_it_keeps_its_contract(entry):
    milkit.testing.check(entry.cls, examples=2 if entry.cls.kind == "algorithm" else 8)


# What follows is true of the bundled algorithms, though no contract promises it.


def solve(name):
    algorithm = milkit.create(name, random_state=0)
    labels = "two classes" if "classification" in algorithm.tasks else "real"
    problem = Problem(labels, n_features=5, max_bag_size=3, precision=np.float64, seed=1)
    return (*problem.solve(algorithm), problem)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_it_learns_an_easy_problem_in_any_units(name):
    model, test, problem = solve(name)
    scores = model.bag_scores(test)
    truth = test.y == "active" if test.task == "classification" else test.y
    assert np.corrcoef(scores, truth)[0, 1] > 0.5
    train, test = (problem.sample(part).transformed(lambda x: x * 1000 + 1e6) for part in (0, 1))
    assert model.fit(train).bag_scores(test) == pytest.approx(scores, abs=1e-3 * abs(scores).max())


@pytest.mark.parametrize("name", ["emdd", "misvm", "em-regec", "apr"])
def test_max_pooling_ignores_duplicated_instances(name):
    model, test, _ = solve(name)
    repeated = [np.vstack([bag, *[bag.instances[-1:]] * 3]) for bag in test]
    assert model.bag_scores(repeated) == pytest.approx(model.bag_scores(test), rel=1e-5)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_random_labels_score_at_chance(name):
    model, test, _ = solve(name)
    rng, size = np.random.default_rng(0), 1 if test.is_table else 2
    bags, labels = rng.standard_normal((60, size, 30)), rng.permutation(60) % 2
    real = not hasattr(model, "classes_")
    data = milkit.Dataset.from_bags(bags, labels, task="regression" if real else "classification")
    metrics = milkit.evaluate(model, data, folds=2).metrics
    if real:
        assert metrics["mse"]["mean"] > 0.2  # guessing the mean gives 0.25
    else:
        assert 0.3 < metrics["accuracy"]["mean"] < 0.7  # three standard deviations
