"""Hausdorff distances between bags, and the kernel that falls with them."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

import milkit
from milkit.typing import Floats, Positive
from milkit_plugins.bag_kernels.tiles import reduce_pairs

Variant: TypeAlias = Literal["minimal", "average", "maximal"]

_SAMPLE = 64


def hausdorff(a: milkit.Dataset, b: milkit.Dataset, variant: Variant) -> Floats:
    """Return (len(a), len(b)) distances: the least, mean or greatest of those from each instance
    of either bag to its nearest in the other."""
    outer = {"minimal": np.minimum, "average": np.add, "maximal": np.maximum}[variant]
    there = reduce_pairs(a, b, _euclidean, np.minimum, outer)
    if variant == "minimal":
        return there
    back = reduce_pairs(b, a, _euclidean, np.minimum, outer).T
    both: Floats = outer(there, back)
    return both / np.add.outer(a.bag_sizes, b.bag_sizes) if variant == "average" else both


def squared_distances(a: Floats, b: Floats) -> Floats:
    """Return the squared Euclidean distances between two sets of centred instances."""
    # Shrinking the lengths a little takes rounding noise, which a root would magnify, below zero.
    lengths_a, lengths_b = ((1 - 1e-13) * np.vecdot(rows, rows) for rows in (a, b))
    left = np.column_stack([a, lengths_a, np.ones(len(a))])
    squared: Floats = left @ np.column_stack([-2 * b, np.ones(len(b)), lengths_b]).T
    return np.maximum(squared, 0, out=squared)


def _euclidean(a: Floats, b: Floats) -> Floats:
    return np.sqrt(squared_distances(a, b))


@dataclass
class Hausdorff(milkit.BagKernel):
    """exp(−γ d / width), for a Hausdorff distance d. It need not be positive semi-definite.

    Parameters
    ----------
    variant
        Whether d is the least, the mean or the greatest of the distances from each instance to
        its nearest in the other bag.
    gamma
        By default, 1 over the mean distance between training bags.
    width
        Widens the kernel by this factor.
    """

    name = "hausdorff"
    definite = False

    variant: Variant = "average"
    gamma: Positive | None = None
    width: Positive = 1.0

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        if self.gamma is not None:
            return self
        sample = data[rng.permutation(len(data))[:_SAMPLE]]
        return replace(self, gamma=1 / (float(hausdorff(sample, sample, self.variant).mean()) or 1))

    def __call__(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        gamma = self.gamma or a.n_features**-0.5
        return np.asarray(np.exp(-gamma / self.width * hausdorff(a, b, self.variant)))
