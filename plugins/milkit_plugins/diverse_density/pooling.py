"""Diverse Density's objective, in which every instance has a say in its bag's affinity."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

import milkit
from milkit.typing import Floats, Ints
from milkit_plugins.diverse_density.geometry import Quadratic
from milkit_plugins.diverse_density.likelihood import FARTHEST, Likelihood, complement, loss
from milkit_plugins.e_steps import softmax_weights

Pooling: TypeAlias = Literal["max", "noisy-or", "softmax"]

_SHARPNESS = 5.0
_SMALL = 20.0  # once every affinity is below exp(−20), noisy-or is just their sum


class Pool(NamedTuple):
    """Each bag's affinity P, for (starts, bags), and how it moves with its instances' scores."""

    log_p: Floats
    log_q: Floats  # log(1 − P)
    chain: Callable[[Floats, Floats], Floats]  # slopes in log_p and log_q -> slopes in the scores


def noisy_or(scores: Floats, offsets: Ints) -> Pool:
    """P = 1 − Π(1 − p), from (starts, instances) values of log p."""
    firsts, sizes = offsets[:-1], np.diff(offsets)
    lift = np.maximum(-_SMALL - np.maximum.reduceat(scores, firsts, axis=1), 0)
    misses, miss_by_score = complement(scores + np.repeat(lift, sizes, axis=1))
    log_q = np.add.reduceat(misses, firsts, axis=1)
    p = -np.expm1(log_q)

    def chain(by_p: Floats, by_q: Floats) -> Floats:
        slopes = by_q * (lift == 0) - by_p * np.exp(np.maximum(log_q, -FARTHEST)) / p
        return np.asarray(np.repeat(slopes, sizes, axis=1) * miss_by_score)

    return Pool(np.log(p) - lift, log_q, chain)


def softmax(scores: Floats, offsets: Ints) -> Pool:
    """log P = Σ w·log p, with weights in proportion to a high power of p."""
    sizes, weights = np.diff(offsets), softmax_weights(_SHARPNESS * scores, offsets)
    log_p = np.add.reduceat(weights * scores, offsets[:-1], axis=1)
    log_q, q_by_p = complement(log_p)

    def chain(by_p: Floats, by_q: Floats) -> Floats:
        lead = scores - np.repeat(log_p, sizes, axis=1)
        slopes = np.repeat(by_p + by_q * q_by_p, sizes, axis=1)
        return np.asarray(slopes * weights * (1 + _SHARPNESS * lead))

    return Pool(log_p, log_q, chain)


POOLS = {"noisy-or": noisy_or, "softmax": softmax}


@dataclass
class Pooled:
    """NLDD over all instances. One pass over the data serves every start."""

    data: milkit.Dataset
    pooling: Pooling
    likelihood: Likelihood
    unit: float

    def __call__(self, concepts: Floats) -> tuple[Floats, Floats]:
        quadratic = Quadratic.of(concepts, self.unit)

        def visit(block: milkit.Dataset) -> Floats:
            instances = block.instances[:].astype(concepts.dtype, copy=False)
            pool = POOLS[self.pooling](quadratic(instances), block.bag_offsets)
            labels = block.y.astype(concepts.dtype)
            losses, by_p, by_q = loss(self.likelihood, labels, pool.log_p, pool.log_q)
            slopes = pool.chain(by_p, by_q)
            slopes[abs(slopes) < 1e-20] = 0  # subnormal products are a hundred times slower
            moments = [slopes @ np.square(instances), slopes @ instances]
            return np.column_stack([losses.sum(axis=1), slopes.sum(axis=1), *moments])

        sums = np.sum(self.data.map_blocks(visit), axis=0)
        return sums[:, 0], quadratic.gradient(sums[:, 1], sums[:, 2:], self.unit)

    def subset(self, starts: Ints) -> "Pooled":
        """Return the objective of some starts, which is the same for all."""
        return self
