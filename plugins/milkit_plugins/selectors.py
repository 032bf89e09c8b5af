"""Selectors: which training bags a model keeps. They know a learner only by its outcomes."""

from dataclasses import dataclass

import numpy as np

import milkit
from milkit import Dataset, Learner
from milkit.typing import Count, Ints

__all__ = ["Block", "Incremental", "KeepAll"]


def _grow(learner: Learner, subset: Ints, step: int, patience: int | None) -> Ints:
    """Try misclassified bags, farthest first and `step` at a time, and keep those that help."""
    best = learner(subset)
    if best is None:
        return subset
    untried = np.ones(len(best.correct), bool)
    untried[subset] = False
    while True:
        wrong = np.flatnonzero(untried & ~best.correct)
        queue = wrong[np.argsort(-best.distance[wrong], kind="stable")]
        for start in range(0, len(queue), step)[:patience]:
            candidates = queue[start : start + step]
            untried[candidates] = False
            larger = np.concatenate([subset, candidates])
            outcome = learner(larger)
            if outcome is not None and outcome.correct.sum() > best.correct.sum():
                subset, best = larger, outcome
                break
        else:
            return subset


@dataclass
class Incremental(milkit.Selector):
    """Adds the misclassified bag farthest from its class, if that raises training accuracy.

    Each bag is tried at most once.

    Parameters
    ----------
    patience
        Stop after this many bags in a row were tried in vain; with none, try every one.
    """

    name = "incremental"
    patience: Count | None = 200

    def __call__(self, learner: Learner, data: Dataset, first: Ints) -> Ints:
        return _grow(learner, first, 1, self.patience)


@dataclass
class Block(milkit.Selector):
    """As "incremental", but tries several bags at a time, and keeps all of them or none.

    Parameters
    ----------
    size
        The bags in a block.
    patience
        Stop after this many blocks in a row were tried in vain; with none, try every one.
    """

    name = "block"
    size: Count = 4
    patience: Count | None = 200

    def __call__(self, learner: Learner, data: Dataset, first: Ints) -> Ints:
        return _grow(learner, first, self.size, self.patience)


@dataclass
class KeepAll(milkit.Selector):
    """Keeps every bag, which makes iregec plain ReGEC and itrace plain T.R.A.C.E."""

    name = "none"

    def __call__(self, learner: Learner, data: Dataset, first: Ints) -> Ints:
        return np.arange(len(data))
