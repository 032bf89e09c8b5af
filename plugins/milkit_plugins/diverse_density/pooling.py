"""Diverse Density's objective, in which every instance has a say in its bag's affinity."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

import milkit
from milkit.typing import Floats, Ints
from milkit_plugins.diverse_density.geometry import Quadratic
from milkit_plugins.diverse_density.likelihood import FARTHEST, Likelihood, complement, loss, nldd
from milkit_plugins.e_steps import softmax_weights

Pooling: TypeAlias = Literal["noisy-or", "softmax"]

_SHARPNESS = 5.0
_SMALL = 20.0  # once every affinity is below exp(−20), noisy-or is just their sum


@dataclass
class Pooled:
    """NLDD over all instances. One pass over the data serves every start."""

    data: milkit.Dataset
    pooling: Pooling
    likelihood: Likelihood
    unit: float

    def __call__(self, concepts: Floats) -> tuple[Floats, Floats]:
        quadratic = Quadratic.of(concepts, self.unit)
        pool = self._noisy_or if self.pooling == "noisy-or" else self._softmax

        def visit(block: milkit.Dataset) -> Floats:
            instances = block.instances[:].astype(concepts.dtype, copy=False)
            values, slopes = pool(quadratic(instances), block, block.y.astype(concepts.dtype))
            slopes[abs(slopes) < 1e-20] = 0  # subnormal products are a hundred times slower
            moments = [slopes @ np.square(instances), slopes @ instances]
            return np.column_stack([values, slopes.sum(axis=1), *moments])

        sums = np.sum(self.data.map_blocks(visit), axis=0)
        return sums[:, 0], quadratic.gradient(sums[:, 1], sums[:, 2:], self.unit)

    def subset(self, starts: Ints) -> "Pooled":
        """Return the objective of some starts, which is the same for all."""
        return self

    def _noisy_or(self, scores: Floats, bags: milkit.Dataset, y: Floats) -> tuple[Floats, Floats]:
        """P = 1 − Π(1 − p). Return NLDD, and its derivative in each score."""
        firsts, sizes = bags.bag_offsets[:-1], bags.bag_sizes
        lift = np.maximum(-_SMALL - np.maximum.reduceat(scores, firsts, axis=1), 0)
        misses, miss_by_score = complement(scores + np.repeat(lift, sizes, axis=1))
        log_q = np.add.reduceat(misses, firsts, axis=1)
        p = -np.expm1(log_q)
        p_by_q = -np.exp(np.maximum(log_q, -FARTHEST)) / p
        losses, by_p, by_q = loss(self.likelihood, y, np.log(p) - lift, log_q)
        slopes = by_p * p_by_q + by_q * (lift == 0)
        return losses.sum(axis=1), np.repeat(slopes, sizes, axis=1) * miss_by_score

    def _softmax(self, scores: Floats, bags: milkit.Dataset, y: Floats) -> tuple[Floats, Floats]:
        """log P = Σ w·log p, with w ∝ p^sharpness. Return NLDD, and its derivative in each score."""
        weights = softmax_weights(_SHARPNESS * scores, bags.bag_offsets)
        log_p = np.add.reduceat(weights * scores, bags.bag_offsets[:-1], axis=1)
        values, slopes = nldd(self.likelihood, y, log_p)
        lead = scores - np.repeat(log_p, bags.bag_sizes, axis=1)
        return values, np.repeat(slopes, bags.bag_sizes, axis=1) * weights * (1 + _SHARPNESS * lead)
