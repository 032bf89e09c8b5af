"""The training bags that a lazy learner remembers, and which of them lie near another bag."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Floats, Ints
from milkit_plugins.bag_kernels.distances import Variant, hausdorff

_DISTANCES_AT_ONCE = 2**20
# Distances this close are tied. Left to rounding, a tie would fall by the bags in the same batch.
TIE = 1e-7


@dataclass
class Neighbours:
    """Labelled bags, and the Hausdorff distance by which they are compared."""

    bags: milkit.Dataset
    variant: Variant

    @classmethod
    def remember(cls, data: milkit.Dataset, variant: Variant) -> "Neighbours":
        """Take the training bags into memory."""
        milkit.require_memory(
            2 * 8 * data.n_instances * data.n_features,
            f"Keeping all {data.n_instances:,} training instances as neighbours",
            "use an algorithm that reads block by block, such as emdd or auto",
        )
        bags = milkit.Dataset(data.instances[:], data.bag_offsets, data.y, task=data.task)
        return cls(bags, variant)

    def map(self, function: Callable[[Floats], Floats], data: milkit.Dataset) -> Floats:
        """Apply `function` to (some bags, training bags) distances, for all the bags of `data`."""
        return self._map(lambda run: function(hausdorff(data[run], self.bags, self.variant)), data)

    def map_others(self, function: Callable[[Floats], Floats]) -> Floats:
        """Do as `map` for the training bags, each infinitely far from itself."""

        def apply(run: Ints) -> Floats:
            distances = hausdorff(self.bags[run], self.bags, self.variant)
            distances[np.arange(len(run)), run] = np.inf
            return function(distances)

        return self._map(apply, self.bags)

    def instance_scores(self, data: milkit.Dataset, count: int) -> Floats:
        """Score each instance by the training bags that have an instance near it.

        For classes, that is how much nearer a positive bag is than a negative one. For real
        labels, it is the mean label of the `count` nearest bags, the nearer weighing more.
        """
        labels = self.bags.y

        def margin(distances: Floats) -> Floats:
            negative, positive = (distances[:, labels == c].min(axis=1) for c in (0, 1))
            return np.asarray(negative - positive)

        def mean_label(distances: Floats) -> Floats:
            reach = kth_distance(distances, count)[:, None] + TIE
            weights = nearest(distances, count) / (distances + reach)
            return np.asarray(weights @ labels / weights.sum(axis=1))

        score = mean_label if self.bags.task == "regression" else margin
        return Neighbours(self.bags, "minimal").map(score, data.as_table())

    def _map(self, function: Callable[[Ints], Floats], data: milkit.Dataset) -> Floats:
        size = max(_DISTANCES_AT_ONCE // max(len(self.bags), data.n_features), 1)
        runs = np.split(np.arange(len(data)), range(size, len(data), size))
        return np.concatenate(milkit.map_threads(function, runs))


def kth_distance(distances: Floats, k: int) -> Floats:
    """Return the kth smallest of each row."""
    return np.partition(distances, k - 1, axis=1)[:, k - 1]


def nearest(distances: Floats, k: int) -> Floats:
    """Give each row's `k` nearest bags one vote each. Bags tied for the last places share them."""
    reach = kth_distance(distances, k)[:, None]
    inside = distances < reach * (1 - TIE)
    tied = (distances <= reach * (1 + TIE)) & ~inside
    places = k - inside.sum(axis=1, keepdims=True)
    return np.asarray(inside + tied * places / tied.sum(axis=1, keepdims=True))
