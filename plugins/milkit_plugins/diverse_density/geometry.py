"""Distances from instances to many concepts at once, as matrix products.

A concept is a point h with scales s, and r = Σ (s (x − h))² = x²·s² − x·2s²h + Σ s²h².
A search holds each concept as one row, [h, s / s₀], with s₀ the initial scale: both halves are
then of order 1, which is what a quasi-Newton method's first steps assume.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from milkit.typing import Floats

_TILE_VALUES = 2**17  # a tile and its square fit in the core's own cache
_SLAB = 64  # BLAS multiplies this few rows where they lie, without repacking them


@dataclass
class Quadratic:
    """The log-affinities −r of a batch of concepts, expanded in x² and x."""

    points: Floats
    scales: Floats

    def __post_init__(self) -> None:
        squared = self.scales**2
        pull = squared * self.points
        self.weights = np.concatenate([-squared, 2 * pull], axis=1)
        self.constant = -np.vecdot(pull, self.points)[:, None]

    @classmethod
    def of(cls, concepts: Floats, unit: float) -> "Quadratic":
        """Read rows of [h, s / unit]."""
        width = concepts.shape[1] // 2
        points = concepts[:, :width].copy()  # contiguous, since it is read several times
        return cls(points, concepts[:, width:] * unit)

    def __call__(self, instances: Floats) -> Floats:
        """Return the (concepts, instances) log-affinities, in the concepts' precision."""
        (count, width), dtype = instances.shape, self.weights.dtype
        by_square, by_value = np.vsplit(np.ascontiguousarray(self.weights.T), 2)
        scores = np.empty((len(self.weights), count), dtype)
        whole, height = count - count % _SLAB, _SLAB * max(_TILE_VALUES // (_SLAB * width), 1)
        for first, last in pairwise(sorted({*range(0, whole, height), whole, count})):
            slabs = instances[first:last].reshape(-1, min(_SLAB, last - first), width)
            slabs = slabs.astype(dtype, copy=False)
            part = np.square(slabs) @ by_square
            part += slabs @ by_value
            np.add(part.reshape(last - first, -1).T, self.constant, out=scores[:, first:last])
        return scores

    def gradient(self, total: Floats, moments: Floats, unit: float) -> Floats:
        """Return the gradient of Σ c·(−r) in [h, s / unit], from Σ c and Σ c·[x², x]."""
        width = self.points.shape[1]
        second, first = moments[:, :width], moments[:, width:]
        drift = first - total[:, None] * self.points
        scatter = second - self.points * (first + drift)
        halves = [2 * self.scales**2 * drift, (-2 * unit) * self.scales * scatter]
        return np.concatenate(halves, axis=1)
