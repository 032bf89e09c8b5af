"""E-steps: how a bag's label is shared among its instances.

They work on the transpose of the scores, in which each start's instances lie side by side.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

import milkit
from milkit.typing import Count, Floats, Ints, Positive

__all__ = ["Argmax", "Softmax", "TopK"]


def best_rows(scores: Floats, offsets: Ints) -> Ints:
    """Return the (starts, bags) rows of the first highest of (starts, instances) scores."""
    sizes = np.diff(offsets)
    if (sizes == sizes[0]).all():
        return np.asarray(scores.reshape(len(scores), len(sizes), -1).argmax(axis=2) + offsets[:-1])
    highest = np.maximum.reduceat(scores, offsets[:-1], axis=1)
    hits = np.flatnonzero(~(scores < np.repeat(highest, sizes, axis=1)))
    origins = scores.shape[1] * np.arange(len(scores))[:, None]
    if len(hits) > highest.size:  # ties
        hits = hits[np.searchsorted(hits, origins + offsets[:-1])]
    return np.asarray(hits.reshape(highest.shape) - origins)


def softmax_weights(scores: Floats, offsets: Ints) -> Floats:
    """Return weights proportional to exp(score) within each bag, for (starts, instances)."""
    sizes = np.diff(offsets)
    highest = np.maximum.reduceat(scores, offsets[:-1], axis=1)
    weights: Floats = np.exp(scores - np.repeat(highest, sizes, axis=1))
    weights /= np.repeat(np.add.reduceat(weights, offsets[:-1], axis=1), sizes, axis=1)
    return weights


def _sparse_weights(rows: Ints, weights: Floats, n_instances: int) -> "csc_array[np.float64]":
    """Build (instances, starts) weights from each start's rows, which rise, and their weights."""
    pointers = np.arange(len(rows) + 1) * rows.shape[1]
    values = np.tile(weights.astype(np.float64), len(rows))
    return csc_array((values, rows.ravel(), pointers), shape=(n_instances, len(rows)))


@dataclass
class Argmax(milkit.EStep):
    """All weight on each bag's best instance: the EM-DD paper's E-step."""

    name = "argmax"

    def __call__(self, scores: Floats, offsets: Ints) -> "csc_array[np.float64]":
        rows = best_rows(scores.T, offsets)
        return _sparse_weights(rows, np.ones(rows.shape[1]), len(scores))


@dataclass
class Softmax(milkit.EStep):
    """Weights proportional to exp(score / `temperature`). The colder, the closer to argmax."""

    name = "softmax"
    temperature: Positive = 0.1

    def __call__(self, scores: Floats, offsets: Ints) -> Floats:
        return softmax_weights(scores.T / self.temperature, offsets).T


@dataclass
class TopK(milkit.EStep):
    """Equal weights on each bag's `k` best instances, or on all those of a smaller bag."""

    name = "top-k"
    k: Count = 3

    def __call__(self, scores: Floats, offsets: Ints) -> "csc_array[np.float64]":
        sizes = np.diff(offsets)
        taken = np.minimum(sizes, min(self.k, len(scores)))
        remaining = np.maximum(scores.T, np.finfo(scores.dtype).min, order="C")
        picks = []
        for rank in range(taken.max()):
            picks.append(best_rows(remaining, offsets)[:, taken > rank])
            np.put_along_axis(remaining, picks[-1], -np.inf, axis=1)
        rows = np.sort(np.hstack(picks), axis=1)
        return _sparse_weights(rows, np.repeat(1 / taken, taken), len(scores))
