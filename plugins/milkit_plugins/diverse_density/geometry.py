"""Distances from instances to many concepts at once, as matrix products.

A concept is a point h with scales s, and r = Σ (s (x − h))² = x²·s² − x·2s²h + Σ s²h².
A search holds each concept as one row, [h, s / s₀], with s₀ the initial scale: both halves are
then of order 1, which is what a quasi-Newton method's first steps assume.
"""

from dataclasses import dataclass

import numpy as np

from milkit.typing import Floats

_TILE_VALUES = 2**16  # a tile and its square fit in the core's own cache


@dataclass
class Quadratic:
    """The log-affinities −r of a batch of concepts, expanded in x² and x."""

    points: Floats
    scales: Floats

    def __post_init__(self) -> None:
        squared = self.scales**2
        pull = squared * self.points
        self.weights = np.hstack([-squared, 2 * pull])
        self.constant = -np.vecdot(pull, self.points)[:, None]

    @classmethod
    def of(cls, concepts: Floats, unit: float) -> "Quadratic":
        """Read rows of [h, s / unit]."""
        width = concepts.shape[1] // 2
        return cls(concepts[:, :width], concepts[:, width:] * unit)

    def __call__(self, instances: Floats) -> Floats:
        """Return the (concepts, instances) log-affinities, in the concepts' precision."""
        width, dtype = instances.shape[1], self.weights.dtype
        scores = np.empty((len(self.weights), len(instances)), dtype)
        height = max(_TILE_VALUES // width, 256)
        for first in range(0, len(instances), height):
            tile = instances[first : first + height].astype(dtype, copy=False)
            part = self.weights[:, :width] @ np.square(tile).T
            part += self.weights[:, width:] @ tile.T
            np.add(part, self.constant, out=scores[:, first : first + height])
        return scores

    def gradient(self, total: Floats, moments: Floats, unit: float) -> Floats:
        """Return the gradient of Σ c·(−r) in [h, s / unit], from Σ c and Σ c·[x², x]."""
        width = self.points.shape[1]
        second, first = moments[:, :width], moments[:, width:]
        drift = first - total[:, None] * self.points
        scatter = second - self.points * (first + drift)
        return np.hstack([2 * self.scales**2 * drift, (-2 * unit) * self.scales * scatter])
