from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import expit

import milkit
from milkit.typing import Count, Floats, Ints, Positive


@dataclass
class KeyRule(milkit.Predictor):
    """An instance scores a weighted sum of its similarities to the basis; a bag, its highest."""

    kernel: milkit.Kernel
    weights: Annotated[Floats, "terms"]
    kept: list[str]

    def instance_scores(self, data: milkit.Dataset) -> Floats:
        return _terms(self.kernel, data) @ self.weights

    def scores(self, data: milkit.Dataset) -> Floats:
        return np.maximum.reduceat(self.instance_scores(data), data.bag_offsets[:-1])

    def findings(self) -> milkit.Findings:
        return milkit.Findings(notes=[f"The basis is {len(self.kept)} bags."], kept=self.kept)


@dataclass
class KeyLogistic(milkit.Estimator):
    """Kernel logistic regression on each bag's key instances, against the instances of a few bags.

    Parameters
    ----------
    initializer, selector
        Choose the first bags of the basis, and those that are added.
    kernel
        Compares an instance with those of the basis.
    e_step, optimizer, rounds
        Each round weighs the instances of every bag, and then fits the regression.
    penalty
        The weight of the squared coefficients in the loss.
    """

    name = "key-logistic"
    predictor = KeyRule
    tasks = ("classification",)

    initializer: milkit.Initializer | str = "milkit-example:farthest:count=4"
    selector: milkit.Selector | str = "milkit-example:condense"
    kernel: milkit.Kernel | str = "milkit-example:cauchy"
    e_step: milkit.EStep | str = "milkit-example:sparsemax"
    optimizer: milkit.Optimizer | str = "milkit-example:rprop"
    rounds: Count = 3
    penalty: Positive = 0.01

    def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> KeyRule:
        kernel = milkit.Kernel.resolve(self.kernel).fit(data.as_table(), rng)
        initializer = milkit.Initializer.resolve(self.initializer)
        rows = [initializer.checked(side, rng) for side in (data, data.with_labels(1 - data.y))]

        def learner(subset: Ints) -> milkit.Outcome:
            margins = (2 * data.y - 1) * self._train(kernel, data, subset).scores(data)
            return milkit.Outcome(correct=margins > 0, distance=-margins)

        first = np.unique(data.bags_of(np.concatenate(rows)))
        kept = milkit.Selector.resolve(self.selector).checked(learner, data, first)
        return self._train(kernel, data, kept)

    def _train(self, kernel: milkit.Kernel, data: milkit.Dataset, basis: Ints) -> KeyRule:
        e_step = milkit.EStep.resolve(self.e_step)
        optimizer = milkit.Optimizer.resolve(self.optimizer)
        kernel = kernel.anchor(data[basis].as_table())
        terms = _terms(kernel, data)
        weights: Floats = np.zeros((1, terms.shape[1]))  # a batch of one start
        for _ in range(self.rounds):
            shares = e_step.checked(terms @ weights.T, data.bag_offsets)
            shares = shares.toarray() if hasattr(shares, "toarray") else shares
            bags = np.add.reduceat(shares * terms, data.bag_offsets[:-1])
            weights = optimizer.checked(_LogLoss(bags, data.y, self.penalty), weights)
        return KeyRule(kernel, weights[0], data.bag_ids[basis].tolist())


@dataclass
class _LogLoss:
    bags: Floats
    labels: Floats
    penalty: float

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        logits = points @ self.bags.T
        losses = (np.logaddexp(0, logits) - self.labels * logits).sum(axis=1)
        gradients = (expit(logits) - self.labels) @ self.bags + 2 * self.penalty * points
        return losses + self.penalty * (points**2).sum(axis=1), gradients

    def subset(self, starts: Ints) -> "_LogLoss":
        return self  # every start has the same loss


def _terms(kernel: milkit.Kernel, data: milkit.Dataset) -> Floats:
    """Return each instance's similarities to the basis, and a 1 for the bias."""
    return np.column_stack([kernel.columns(data.as_table()), np.ones(data.n_instances)])
