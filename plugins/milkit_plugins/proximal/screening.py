"""Feature selection by Golub's signal-to-noise ratio, for data such as microarrays."""

from functools import partial

import numpy as np

from milkit import Dataset
from milkit.typing import Floats, Ints

_NOISE_FLOOR = 1e-12
_COUNTS_TUNED = (10, 50, 250)


def choose_features(data: Dataset, count: int | None) -> Ints | None:
    """Return the `count` columns of highest |μ₁ − μ₂| / (σ₁ + σ₂), best first; None for all.

    Instances take the side of their bag. Real labels are split at their mean.
    """
    if count is None:
        return None
    sums = sum(data.map_blocks(partial(_side_sums, threshold=data.y.mean())), np.zeros(()))
    means, squares = sums[1:] / sums[0]
    noise = np.sqrt(np.maximum(squares - means**2, 0)).sum(axis=0)
    ratios = abs(means[0] - means[1]) / np.maximum(noise, _NOISE_FLOOR)
    return np.argsort(-ratios, kind="stable")[:count]


def _side_sums(block: Dataset, threshold: float) -> Floats:
    """Return the (3, sides, features) counts, sums and sums of squares."""
    values = np.asarray(block.instances, np.float64)
    upper = np.repeat(block.y > threshold, block.bag_sizes)
    sides = np.array([upper, ~upper], np.float64)
    return np.array([sides @ values**power for power in range(3)])


def screened(data: Dataset, chosen: Ints | None) -> Dataset:
    """Return the data with only the chosen columns."""
    return data if chosen is None else data.transformed(partial(np.take, indices=chosen, axis=1))


def feature_counts(data: Dataset) -> list[int | None]:
    """Return the counts worth tuning over: none, unless features far outnumber instances."""
    wide = data.n_features > max(2 * data.n_instances, _COUNTS_TUNED[-1])
    return [*_COUNTS_TUNED, None] if wide else []
