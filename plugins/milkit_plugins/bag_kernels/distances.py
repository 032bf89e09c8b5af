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


def _euclidean(a: Floats, b: Floats) -> Floats:
    lengths = np.add.outer(np.vecdot(a, a), np.vecdot(b, b))
    squared: Floats = lengths - 2 * a @ b.T
    squared[squared < 1e-13 * lengths] = 0  # rounding noise, which the root would magnify
    return np.sqrt(squared, out=squared)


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
