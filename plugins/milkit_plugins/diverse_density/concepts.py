"""What Diverse Density and EM-DD learn: one concept for each start."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import milkit
from milkit.typing import Floats, Ints
from milkit_plugins.diverse_density.geometry import Quadratic
from milkit_plugins.diverse_density.likelihood import complement
from milkit_plugins.diverse_density.pooling import POOLS, Pooling


def final_nldd(history: Floats) -> Floats:
    """Return the last NLDD that each start recorded."""
    last = np.isfinite(history).sum(axis=1) - 1
    return np.take_along_axis(history, last[:, None], axis=1)[:, 0]


@dataclass
class Concepts(milkit.Predictor):
    """Every start's concept, in standardised units.

    Attributes
    ----------
    points, scales
        The h and s of each start.
    history
        Each start's NLDD before its first round and after each; NaN once it has stopped.
    voters
        The starts whose mean affinity is the prediction, best first.
    pooling
        How a bag's affinity comes from its instances': as it did in training.
    real
        Whether the affinity is itself the prediction. For classes, the score is its log-odds.
    """

    points: Annotated[Floats, "starts", "features"]
    scales: Annotated[Floats, "starts", "features"]
    history: Annotated[Floats, "starts", "rounds"]
    voters: Annotated[Ints, "voters"]
    pooling: Pooling
    real: bool

    @property
    def nldd(self) -> Floats:
        """Each start's final NLDD."""
        return final_nldd(self.history)

    def log_affinities(self, data: milkit.Dataset) -> Floats:
        """Return the (bags, starts) log-affinity of each bag."""
        quadratic = Quadratic(self.points, self.scales)
        return np.hstack(data.map_blocks(lambda block: self._pool(quadratic, block)[0])).T

    def scores(self, data: milkit.Dataset) -> Floats:
        quadratic = Quadratic(self.points[self.voters], self.scales[self.voters])

        def vote(block: milkit.Dataset) -> Floats:
            log_p, log_q = map(_log_mean, self._pool(quadratic, block))
            return np.exp(log_p) if self.real else log_p - log_q

        return np.concatenate(data.map_blocks(vote))

    def findings(self) -> milkit.Findings:
        best, count = self.voters[0], len(self.voters)
        weights = self.scales[best] ** 2
        how = "by the best" if count == 1 else f"by the mean of the best {count}"
        return milkit.Findings(
            notes=[f"{len(self.points)} starts; least NLDD {self.nldd[best]:.4g}; predicts {how}."],
            importance=weights / max(weights.sum(), 1e-300),
            concept=self.points[best],
            tolerance=np.sqrt(np.log(2)) / np.maximum(self.scales[best], 1e-12),
            history=self.history,
        )

    def _pool(self, quadratic: Quadratic, block: milkit.Dataset) -> tuple[Floats, Floats]:
        """Return the (starts, bags) values of log P and of log(1 − P)."""
        scores = quadratic(block.instances[:])
        if not block.is_table:
            if self.pooling != "max":
                return POOLS[self.pooling](scores, block.bag_offsets)[:2]
            scores = np.maximum.reduceat(scores, block.bag_offsets[:-1], axis=1)
        return scores, complement(scores)[0]


def _log_mean(logs: Floats) -> Floats:
    highest = logs.max(axis=0)
    return np.asarray(highest + np.log(np.exp(logs - highest).mean(axis=0)))
