"""The laws of an algorithm."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np
from hypothesis import strategies as st
from sklearn.base import clone

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.estimator import Estimator
from milkit.storage.model_file import load_model, save_model
from milkit.testing.laws import (
    Case,
    Law,
    require,
    require_finite,
    require_same,
    require_untouched,
    show,
)
from milkit.testing.strategies import PRECISIONS, SEEDS, training_sets
from milkit.typing import Floats

Labels = Literal["two classes", "three classes", "real"]
_BAGS = 18
_ROUNDING = {np.float64: 1e-4, np.float32: 1e-2}  # even for float64, work may be in float32


@dataclass
class Problem:
    """Easy data without ties. A bag's first instance lies at one of two or three clusters."""

    labels: Labels
    n_features: int
    max_bag_size: int
    precision: Any
    seed: int

    def sample(self, part: int) -> Dataset:
        """Draw bags: part 0 to train on, and part 1 to test."""
        rng = np.random.default_rng([self.seed, part])
        levels = rng.permutation(_BAGS) % (3 if self.labels == "three classes" else 2)
        sizes = rng.integers(1, self.max_bag_size, _BAGS, endpoint=True)
        offsets = np.cumsum([0, *sizes])
        instances = rng.standard_normal((offsets[-1], self.n_features))
        instances[offsets[:-1]] += 6 * levels[:, None]
        names = np.array(["inactive", "active", "very active"])
        labels = 4 + 4 * levels + rng.random(_BAGS) if self.labels == "real" else names[levels]
        return Dataset(instances.astype(self.precision), offsets, labels)

    def solve(self, algorithm: Estimator) -> tuple[Estimator, Dataset]:
        """Return a fitted copy, and test data. An algorithm that refuses bags is given a table."""
        try:
            return _copy(algorithm).fit(self.sample(0)), self.sample(1)
        except MilkitError:
            if self.max_bag_size == 1:
                raise
        self.max_bag_size = 1
        return self.solve(algorithm)

    def __repr__(self) -> str:
        return f"{self.labels}, seed {self.seed}, {show(self.sample(0))}"


def predicts(algorithm: Estimator, problem: Problem) -> None:
    """It scores every bag and instance, the right way round, and can say what it found."""
    model, test = problem.solve(algorithm)
    columns = (3,) if problem.labels == "three classes" else ()
    for scores, length, what in [
        (model.bag_scores(test), len(test), "The scores of bags"),
        (model.instance_scores(test), test.n_instances, "The scores of instances"),
    ]:
        require_finite(scores, what)
        require(scores.shape == (length, *columns), f"{what} have the shape {scores.shape}.")
    model.findings()
    if not columns:
        train = problem.sample(0)
        high = train.y > train.y.mean() if problem.labels == "real" else train.y == model.positive_
        scores = model.bag_scores(train)
        require(
            scores[high].mean() >= scores[~high].mean() - 1e-9,
            f"In training, positive bags score {scores[high].mean():.4g} on average and the rest "
            f"{scores[~high].mean():.4g}. A higher score must mean a positive bag.",
        )


def judges_each_bag_alone(algorithm: Estimator, problem: Problem) -> None:
    """A score ignores the order of the bag's instances, its label, and the other bags."""
    model, test = problem.solve(algorithm)
    scores, rounding = model.bag_scores(test), _ROUNDING[problem.precision]
    turned = model.bag_scores([bag.instances[::-1] for bag in test])
    require_same(turned, scores, "With instances reversed, and as they were", rounding)
    relabelled = model.bag_scores(test.with_labels(test.y[::-1]))
    require_same(relabelled, scores, "With other labels, and with their own")
    for some in (slice(0, 1), slice(None, None, -3)):
        alone = model.bag_scores(test[some])
        require_same(alone, scores[some], "Some bags alone, and among the rest", rounding)


def is_reproducible(algorithm: Estimator, problem: Problem) -> None:
    """The seed and the data decide the model: not `n_jobs`, an earlier fit, or the units."""
    model, test = problem.solve(algorithm)
    train, scores = problem.sample(0), model.bag_scores(test)
    require_same(_copy(algorithm).fit(train).bag_scores(test), scores, "One seed gave two models")
    reused = _copy(algorithm).set_params(n_jobs=2).fit(test).fit(train)
    require_same(reused.bag_scores(test), scores, "Refitted on two threads, and fitted on one")
    if algorithm.standardize:
        # Powers of two, so that no rounding can tip a close decision.
        units = (2.0 ** np.resize([10, -7, 3], problem.n_features)).astype(problem.precision)

        def rescale(instances: Floats) -> Floats:
            return np.asarray(instances * units)

        rescaled = _copy(algorithm).fit(train.transformed(rescale))
        found = rescaled.bag_scores(test.transformed(rescale))
        require_same(found, scores, "In other units, and in the original ones")


def survives_saving(algorithm: Estimator, problem: Problem) -> None:
    """A saved and reloaded model gives the very same scores."""
    model, test = problem.solve(algorithm)
    with TemporaryDirectory() as folder:
        save_model(model, Path(folder, "model.h5"))
        loaded = load_model(Path(folder, "model.h5"))
    require_same(loaded.bag_scores(test), model.bag_scores(test), "Reloaded, and as fitted")
    require_same(loaded.instance_scores(test), model.instance_scores(test), "Its instance scores")
    loaded.findings()


def copes_with_little(algorithm: Estimator, data: Dataset) -> None:
    """Tiny or degenerate data gives finite scores or a MilkitError; fitting changes no input."""
    model = _copy(algorithm)
    before = repr(model.get_params())
    try:
        require_untouched(model.fit, data)
    except MilkitError:
        return
    require_finite(model.bag_scores(data), "The scores")
    require(repr(model.get_params()) == before, "fit changed the algorithm's parameters.")


def _copy(algorithm: Estimator) -> Estimator:
    twin: Estimator = clone(algorithm)
    return twin.set_params(random_state=algorithm.random_state or 0, n_jobs=1, positive=None)


def _problems(algorithm: Estimator) -> list[Case]:
    kinds = {"classification": ["two classes", "three classes"], "regression": ["real"]}
    tasks = [algorithm.task] if algorithm.task else algorithm.tasks
    labels = [st.just(kind) for task in tasks for kind in kinds[task]]
    shape = (st.sampled_from([2, 1, 5]), st.sampled_from([3, 1]))
    return [{"problem": st.builds(Problem, kind, *shape, PRECISIONS, SEEDS)} for kind in labels]


def _little(algorithm: Estimator) -> list[Case]:
    return [{"data": training_sets(task=task)} for task in algorithm.tasks]


_TESTS = (predicts, judges_each_bag_alone, is_reproducible, survives_saving)
LAWS = [*(Law(test, _problems) for test in _TESTS), Law(copes_with_little, _little)]
