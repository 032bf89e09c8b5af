"""The EM loop that turns any supervised learner into a multiple-instance one, and its presets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from scipy import sparse

import milkit
from milkit import Dataset
from milkit.typing import Count, Floats
from milkit_plugins.composite.learners import AnyLearner, fit_learner, learner_scores


@dataclass
class PooledLearner(milkit.Predictor):
    """A single-instance learner, whose scores are pooled over each bag."""

    learner: Any
    pooling: Literal["max", "mean"]
    real: bool
    errors: Annotated[Floats, "rounds"]

    def instance_scores(self, data: Dataset) -> Floats:
        return np.concatenate(
            data.map_blocks(
                lambda block: learner_scores(self.learner, block.instances[:], self.real)
            )
        )

    def scores(self, data: Dataset) -> Floats:
        scores = self.instance_scores(data)
        if self.pooling == "max":
            return np.maximum.reduceat(scores, data.bag_offsets[:-1])
        return np.add.reduceat(scores, data.bag_offsets[:-1]) / data.bag_sizes

    def findings(self) -> milkit.Findings:
        kept = f"Kept round {self.errors.argmin() + 1} of {len(self.errors)}"
        return milkit.Findings(notes=[f"{kept}, which had the least training error."])


@dataclass
class EM(milkit.Estimator):
    """Any single-instance learner on bags: choose each bag's instance, refit, and repeat.

    The first round fits each bag's mean. Soft weights give the learner a weighted mean. The loop
    ends when a choice recurs, and the round with the least training error is kept.

    Parameters
    ----------
    learner
        An algorithm, or from Python any scikit-learn estimator, which then cannot be saved.
    e_step
        Turns the learner's scores into weights within each bag.
    pick
        Favour the "highest" score, and predict a bag by its maximum; or favour the score
        "closest" to a bag's real label, and predict by the mean.
    negatives
        Whether a negative bag gives its "chosen" instance or "all" of them.
    rounds
        The most rounds from each start.
    starts
        Starts after the first fit one random instance of each bag.
    """

    name = "em"
    predictor = PooledLearner

    learner: AnyLearner = "lssvm"
    e_step: milkit.EStep | str = "argmax"
    pick: Literal["highest", "closest"] = "highest"
    negatives: Literal["chosen", "all"] = "chosen"
    rounds: Count = 10
    starts: Count = 1

    def learn(self, data: Dataset, rng: np.random.Generator) -> PooledLearner:
        if self.pick == "closest" and data.task != "regression":
            raise milkit.MilkitError(
                "pick=closest needs real labels. Use pick=highest for classes."
            )
        seed, found = int(rng.integers(2**31)), []
        for start in range(self.starts):
            weights = 1 / np.repeat(data.bag_sizes, data.bag_sizes)
            if start:
                weights = np.zeros(data.n_instances)
                weights[data.bag_offsets[:-1] + rng.integers(data.bag_sizes)] = 1
            found.append(self._alternate(data, weights, seed))
        return min(found, key=lambda model: float(model.errors.min()))

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        learner = milkit.create(self.learner) if isinstance(self.learner, str) else self.learner
        if not isinstance(learner, milkit.Estimator):
            return {}
        return {f"learner__{key}": values for key, values in learner.grid(data.as_table()).items()}

    def _alternate(self, data: Dataset, weights: Floats, seed: int) -> PooledLearner:
        real = data.task == "regression"
        seen: set[int] = set()
        errors: list[float] = []
        while len(errors) < self.rounds and (choice := hash(weights.tobytes())) not in seen:
            seen.add(choice)
            # Against single negative instances, a bag's mean would stand out just for being a mean.
            whole = self.negatives == "all" and not real and bool(errors)
            learner = fit_learner(self.learner, *self._table(data, weights, whole), real, seed)
            model = PooledLearner(learner, _POOLING[self.pick], real, np.empty(0))
            weights, error = self._expect(model, data)
            errors.append(error)
            if error <= min(errors):
                best = model
        best.errors = np.array(errors)
        return best

    def _expect(self, model: PooledLearner, data: Dataset) -> tuple[Floats, float]:
        """Return each instance's weight, and the error of the bags' favoured instances."""
        scores, firsts = model.instance_scores(data), data.bag_offsets[:-1]
        if self.pick == "closest":
            scores = -abs(scores - np.repeat(data.y, data.bag_sizes))
            misses = np.maximum.reduceat(scores, firsts)
        else:
            highest = np.maximum.reduceat(scores, firsts)
            misses = (highest if model.real else highest > 0) - data.y
        weights = milkit.EStep.resolve(self.e_step).checked(scores[:, None], data.bag_offsets)
        dense = weights if isinstance(weights, np.ndarray) else weights.toarray()
        return np.ravel(dense), float(np.mean(misses**2))

    def _table(self, data: Dataset, weights: Floats, whole: bool) -> tuple[Floats, Floats]:
        """Return the rows and labels that the learner is to fit, with `whole` negative bags."""

        def weighted_means(block: Dataset) -> Floats:
            shares = weights[data.bag_offsets[block.y[0]] :][: block.n_instances]
            by_bag = sparse.csr_array((shares, np.arange(len(shares)), block.bag_offsets))
            return np.asarray(by_bag @ block.instances[:])

        rows = np.vstack(data.with_labels(np.arange(len(data))).map_blocks(weighted_means))
        if not whole:
            return rows, data.y
        negatives = data.instances[data.rows_of(np.flatnonzero(data.y == 0))]
        table = np.vstack([rows[data.y == 1], negatives])
        return table, (np.arange(len(table)) < len(table) - len(negatives)).astype(float)


_POOLING: dict[str, Literal["max", "mean"]] = {"highest": "max", "closest": "mean"}
