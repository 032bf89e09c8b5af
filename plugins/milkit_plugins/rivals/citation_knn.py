"""Citation-kNN (Wang and Zucker, 2000)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

import milkit
from milkit.typing import Count, Floats
from milkit_plugins.bag_kernels.distances import Variant
from milkit_plugins.rivals.neighbours import TIE, Neighbours, kth_distance, nearest


@dataclass
class Citations(milkit.Predictor):
    """The training bags, each of which cites any bag within its `reach`."""

    neighbours: Neighbours
    references: Count
    reach: Annotated[Floats, "bags"]

    def scores(self, data: milkit.Dataset) -> Floats:
        return self.neighbours.map(self._vote, data)

    def _vote(self, distances: Floats) -> Floats:
        bags = self.neighbours.bags
        votes = nearest(distances, self.references) + (distances <= self.reach * (1 + TIE))
        # Rounded, so that shared votes which tie do so exactly.
        mean = np.round(votes @ bags.y / votes.sum(axis=1), 12)
        return np.asarray(mean if bags.task == "regression" else 2 * mean - 1)

    def instance_scores(self, data: milkit.Dataset) -> Floats:
        return self.neighbours.instance_scores(data, self.references)

    def findings(self) -> milkit.Findings:
        note = f"All {len(self.reach):,} training bags are kept, to vote as references and citers."
        return milkit.Findings(notes=[note])


@dataclass
class CitationKNN(milkit.Estimator):
    """Citation-kNN: a vote of a bag's nearest bags, and of those to which it is among the nearest.

    A tied vote is negative. For real labels, the prediction is the voters' mean label.

    Parameters
    ----------
    references
        How many of a bag's nearest training bags vote.
    citers
        A training bag votes too if the bag would be among this many of its own nearest.
        By default, `references` + 2.
    variant
        The Hausdorff distance between bags.
    """

    name = "citation-knn"
    predictor = Citations

    references: Count = 2
    citers: Count | None = None
    variant: Variant = "minimal"

    def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> Citations:
        neighbours = Neighbours.remember(data, self.variant)
        citers = min(self.citers or self.references + 2, len(data) - 1)
        reach = neighbours.map_others(partial(kth_distance, k=citers))
        return Citations(neighbours, min(self.references, len(data)), reach)

    def grid(self, data: milkit.Dataset) -> dict[str, Sequence[Any]]:
        variants = {} if data.is_table else {"variant": ["minimal", "average"]}
        return {"references": [2, 1, 3, 5, 8], **variants}
