"""Bayesian-kNN (Wang and Zucker, 2000)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

import milkit
from milkit.typing import Count, Floats
from milkit_plugins.bag_kernels.distances import Variant
from milkit_plugins.rivals.neighbours import Neighbours, nearest


@dataclass
class NeighbourOdds(milkit.Predictor):
    """The log odds that a bag is positive, given that 0, 1, ... of its neighbours are."""

    neighbours: Neighbours
    log_odds: Annotated[Floats, "counts"]

    def scores(self, data: milkit.Dataset) -> Floats:
        count = partial(_count_positive, self.neighbours.bags.y, len(self.log_odds) - 1)
        return np.take(self.log_odds, self.neighbours.map(count, data).astype(np.int64))

    def instance_scores(self, data: milkit.Dataset) -> Floats:
        return self.neighbours.instance_scores(data, len(self.log_odds) - 1)

    def findings(self) -> milkit.Findings:
        chances = ", ".join(f"{chance:.0%}" for chance in 1 / (1 + np.exp(-self.log_odds)))
        k = len(self.log_odds) - 1
        note = (
            f"With 0 to {k} of its {k} neighbours positive, a bag's chance of being so: {chances}."
        )
        return milkit.Findings(notes=[note])


@dataclass
class BayesianKNN(milkit.Estimator):
    """Bayesian-kNN: the class that is likeliest, given the labels of a bag's nearest bags.

    Negative bags can lie near positive ones, so a majority may mislead. What each count of
    positive neighbours means is learnt from the training bags, each left out in turn.

    Parameters
    ----------
    k
        The number of neighbours.
    variant
        The Hausdorff distance between bags.
    """

    name = "bayesian-knn"
    predictor = NeighbourOdds
    tasks = ("classification",)

    k: Count = 2
    variant: Variant = "minimal"

    def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> NeighbourOdds:
        neighbours, k = Neighbours.remember(data, self.variant), min(self.k, len(data) - 1)
        counts = neighbours.map_others(partial(_count_positive, data.y, k)).astype(int)
        negative, positive = (np.bincount(counts[data.y == c], minlength=k + 1) for c in (0, 1))
        # One imaginary bag sides with the neighbours: it settles ties, and overturns nothing.
        share = (np.arange(k + 1) + 0.5) / (k + 1)
        return NeighbourOdds(neighbours, np.log((positive + share) / (negative + 1 - share)))

    def grid(self, data: milkit.Dataset) -> dict[str, Sequence[Any]]:
        variants = {} if data.is_table else {"variant": ["minimal", "average"]}
        return {"k": [2, 1, 3, 5, 8], **variants}


def _count_positive(labels: Floats, k: int, distances: Floats) -> Floats:
    # Tied neighbours can make the count a half, which must not round by its last bits.
    return np.asarray(np.floor(nearest(distances, k) @ labels + 0.5 - 1e-9))
