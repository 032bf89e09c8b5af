"""Initializers: which instances a search starts from."""

from dataclasses import dataclass
from functools import partial

import numpy as np

import milkit
from milkit import Dataset
from milkit.typing import Count, Floats, Ints

__all__ = ["AllInstances", "KMeans", "RandomBags", "RandomInstances", "Spread", "TopLabel"]

_SAMPLE_PER_CENTRE = 32  # beyond this many rows a centre, k-means' centres barely move
_SAMPLE_AT_LEAST = 2000
_KMEANS_ROUNDS = 25


def _positive_bags(data: Dataset) -> Ints:
    """Return the positive class or, for real labels, the bags at or above their mean."""
    return np.flatnonzero(data.y >= min(data.y.mean(), data.y.max()))


def _sample(rows: Ints, count: int, rng: np.random.Generator) -> Ints:
    return rng.choice(rows, min(count, len(rows)), replace=False)


def _farthest(data: Dataset, bag: int) -> int:
    instances = data[bag].instances
    return int(np.vecdot(instances, instances).argmax())


@dataclass
class Spread(milkit.Initializer):
    """At most `count` instances, spread over as many positive bags as possible.

    Every second bag leads with its most unusual instance, the farthest from the mean of the data:
    in a large bag, chance alone would rarely hit on a rare key instance. The rest are drawn at
    random. For real labels, the bags with the highest labels come first.
    """

    name = "spread"
    count: Count = 32

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        bags = rng.permutation(_positive_bags(data))
        bags = bags[np.argsort(-data.y[bags], kind="stable")][: self.count]
        # Deal instances from the bags in turn, like cards, each bag in a random order.
        sizes = data.bag_sizes[bags]
        rows = data.rows_of(bags)
        owners = np.repeat(np.arange(len(bags)), sizes)
        order, ends = rng.random(len(rows)), np.cumsum(sizes)
        for turn, unusual in enumerate(
            milkit.map_threads(partial(_farthest, data), list(bags[1::2]))
        ):
            order[ends[2 * turn] + unusual] = -1
        shuffled = rows[np.lexsort((order, owners))]
        turns = np.arange(len(rows)) - np.repeat(ends - sizes, sizes)
        return shuffled[np.argsort(turns, kind="stable")[: self.count]]


@dataclass
class RandomBags(milkit.Initializer):
    """Every instance of `count` random positive bags: the EM-DD paper's starts."""

    name = "bags"
    count: Count = 3

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        return data.rows_of(_sample(_positive_bags(data), self.count, rng))


@dataclass
class AllInstances(milkit.Initializer):
    """Every instance of every positive bag: the starts of the original Diverse Density."""

    name = "all"

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        return data.rows_of(_positive_bags(data))


@dataclass
class TopLabel(milkit.Initializer):
    """Every instance of the `count` bags with the highest labels; ties are drawn by lot."""

    name = "top-label"
    count: Count = 1

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        bags = rng.permutation(_positive_bags(data))
        return data.rows_of(bags[np.argsort(-data.y[bags], kind="stable")[: self.count]])


@dataclass
class RandomInstances(milkit.Initializer):
    """`count` instances drawn evenly from those of the positive bags."""

    name = "random"
    count: Count = 5

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        return _sample(data.rows_of(_positive_bags(data)), self.count, rng)


@dataclass
class KMeans(milkit.Initializer):
    """The instances of positive bags that lie nearest to their `count` k-means centres.

    Large data is clustered through a random sample.
    """

    name = "kmeans"
    count: Count = 5

    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        size = max(_SAMPLE_PER_CENTRE * self.count, _SAMPLE_AT_LEAST)
        rows = _sample(data.rows_of(_positive_bags(data)), size, rng)
        points, first = np.unique(data.instances[rows], axis=0, return_index=True)
        if len(points) <= self.count:
            return rows[first]
        return rows[first[np.unique(self._nearest_to_centres(points, rng))]]

    def _nearest_to_centres(self, points: Floats, rng: np.random.Generator) -> Ints:
        from sklearn.cluster import KMeans as Lloyd

        seed = int(rng.integers(2**31))
        lloyd = Lloyd(self.count, n_init=1, max_iter=_KMEANS_ROUNDS, random_state=seed)
        distances = lloyd.fit_transform(points)
        # The two rows of a cluster of two are equally near, and rounding must not choose.
        return np.asarray((distances <= distances.min(axis=0) + 1e-6).argmax(axis=0))
