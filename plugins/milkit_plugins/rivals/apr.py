"""The iterated-discrimination axis-parallel rectangle (Dietterich, Lathrop, Lozano-Pérez, 1997)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

import milkit
from milkit.typing import Array, Floats, Fraction, Ints, NonNegative
from milkit_plugins.rivals.growing import grow

_THINNEST = 1e-4  # a side of no length would leave no room for rounding


@dataclass
class Box(milkit.Predictor):
    """A bag is positive if one of its instances lies in the box.

    Attributes
    ----------
    columns
        The features that the box bounds, in the order chosen.
    excluded
        For each of all the features, the share of negative instances that it was chosen for.
    """

    columns: Annotated[Ints, "sides"]
    centre: Annotated[Floats, "sides"]
    half_width: Annotated[Floats, "sides"]
    excluded: Annotated[Floats, "features"]

    def scores(self, data: milkit.Dataset) -> Floats:
        return np.maximum.reduceat(self.instance_scores(data), data.bag_offsets[:-1])

    def instance_scores(self, data: milkit.Dataset) -> Floats:
        return np.concatenate(data.map_blocks(self._depth))

    def _depth(self, block: milkit.Dataset) -> Floats:
        """1 at the centre, 0 on the surface, and towards −1 far outside."""
        reach = (abs(block.instances[:, self.columns] - self.centre) / self.half_width).max(axis=1)
        return np.asarray((1 - reach) / (1 + reach))

    def findings(self) -> milkit.Findings:
        concept, tolerance = (np.full(len(self.excluded), free) for free in (np.nan, np.inf))
        concept[self.columns], tolerance[self.columns] = self.centre, self.half_width
        return milkit.Findings(
            notes=["The concept is the centre of a box, and a tolerance is half of a side."],
            importance=self.excluded,
            concept=concept,
            tolerance=tolerance,
            features=self.columns,
        )


@dataclass
class APR(milkit.Estimator):
    """Iterated discrimination: a box round an instance of each positive bag, in a few features.

    It grows a tight box, keeps the features that best shut out negative instances, and repeats
    until it drops none. Then it widens the box, so that new positive instances fall inside.

    Parameters
    ----------
    margin
        How far outside the box a negative instance must lie, in standard deviations, for a
        feature to shut it out. The feature along which it lies farthest always does.
    tau
        Positive instances are blurred by a Gaussian that, centred on a side, has this share of
        its mass within that side. The lower, the wider the box.
    epsilon
        The share of that blurred mass that each widened side may leave out.
    """

    name = "apr"
    predictor = Box
    tasks = ("classification",)

    margin: NonNegative = 1.0
    tau: Fraction = 0.999
    epsilon: Fraction = 0.01

    def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> Box:
        if not (0 < self.tau < 1 and 0 < self.epsilon < 1):
            raise milkit.MilkitError("The tau and epsilon of 'apr' must be above 0 and below 1.")
        n_positive = int(data.bag_sizes[data.y == 1].sum())
        milkit.require_memory(
            (6 * 8 * n_positive + 3 * data.n_instances) * data.n_features,
            f"Growing a box among {n_positive:,} instances of positive bags",
            "use an algorithm that reads block by block, such as emdd or auto",
        )
        positive = data[data.y == 1]
        instances = np.asarray(positive.instances, np.float64)
        columns = np.arange(data.n_features)
        while True:
            low, high = grow(instances[:, columns], positive.bag_offsets)
            chosen, counts = _discriminate(self._shut_out(data, columns, low, high))
            if len(chosen) in (0, len(columns)):
                break
            columns = columns[chosen]
        excluded = np.zeros(data.n_features)
        excluded[columns[chosen]] = counts / counts.sum()
        if len(chosen):
            columns, low, high = columns[chosen], low[chosen], high[chosen]
        sides = zip(instances[:, columns].T, low, high, strict=True)
        low, high = np.transpose([self._expand(*side) for side in sides])
        return Box(columns, (low + high) / 2, np.maximum((high - low) / 2, _THINNEST), excluded)

    def grid(self, data: milkit.Dataset) -> dict[str, Sequence[Any]]:
        return {"margin": [1.0, 0.3], "tau": [0.999, 0.9999, 0.99], "epsilon": [0.01, 0.1]}

    def _shut_out(self, data: milkit.Dataset, columns: Ints, low: Floats, high: Floats) -> Array:
        """Say, for each negative instance and feature, whether the feature shuts it out."""

        def judge(block: milkit.Dataset) -> Array:
            negative = block.instances[np.repeat(block.y == 0, block.bag_sizes)][:, columns]
            outside = np.maximum(low - negative, negative - high)
            farthest = outside == outside.max(axis=1, keepdims=True)
            return np.asarray((outside > self.margin) | (farthest & (outside > 0)))

        return np.concatenate(data.map_blocks(judge))

    def _expand(self, values: Floats, low: float, high: float) -> tuple[float, float]:
        """Widen one side to the tails of a kernel density estimate. No side is narrowed."""
        if high - low < _THINNEST:
            return low, high
        sigma = (high - low) / 2 / -ndtri((1 - self.tau) / 2)
        inside = values[(low <= values) & (values <= high)]

        def overshoot(depths: Floats) -> float:
            def excess(sigmas: float) -> float:
                return float(ndtr(-sigmas - depths / sigma).mean()) - self.epsilon / 2

            return sigma * float(brentq(excess, 0, 40)) if excess(0) > 0 else 0.0

        return low - overshoot(inside - low), high + overshoot(high - inside)


def _discriminate(shut_out: Array) -> tuple[Ints, Ints]:
    """Pick features greedily, each shutting out the most instances left; count those too."""
    counts, left = shut_out.sum(axis=0), np.ones(len(shut_out), bool)
    picks = []
    while counts.any():
        best = counts.argmax()
        picks.append((best, counts[best]))
        gone = left & shut_out[:, best]
        counts -= shut_out[gone].sum(axis=0)
        left &= ~gone
    chosen, gains = np.array(picks, np.int64).reshape(-1, 2).T
    return chosen, gains
