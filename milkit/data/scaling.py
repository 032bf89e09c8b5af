"""Standardisation, learnt from training instances in one pass over their blocks."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from milkit.data.dataset import Dataset, refuse_missing
from milkit.errors import MilkitError
from milkit.typing import Floats, Ints

MAX_MAGNITUDE = 1e30  # leaves room to subtract in float32 and to square in float64
_TILE_VALUES = 2**17  # still in the core's own cache when the second operation comes


@dataclass
class Scaling:
    """Centres and scales the features that vary, and drops the rest.

    Attributes
    ----------
    columns
        The input columns that algorithms see.
    impute
        Whether a missing value becomes the training mean, rather than an error.
    """

    columns: Annotated[Ints, "features"]
    mean: Annotated[Floats, "features"]
    scale: Annotated[Floats, "features"]
    impute: bool

    @classmethod
    def fit(cls, data: Dataset, *, standardize: bool, impute: bool) -> "Scaling":
        """Learn each feature's mean and standard deviation."""
        moments = np.array(data.map_blocks(partial(_moments, impute=impute)))
        counts, means, squares = moments.transpose(1, 0, 2)
        count = np.maximum(counts.sum(axis=0), 1)
        # Measured from a value of its own, a constant column has a deviation of exactly zero.
        origin = means[counts.argmax(axis=0), np.arange(data.n_features)]
        mean = origin + (counts * (means - origin)).sum(axis=0) / count
        deviation = np.sqrt((squares + counts * (means - mean) ** 2).sum(axis=0) / count)
        varies = deviation > 1 / MAX_MAGNITUDE
        columns = np.flatnonzero(varies) if varies.any() else np.array([0])
        scale = np.where(varies & standardize, deviation, 1.0)
        return cls(columns, mean[columns], scale[columns], impute)

    def __call__(self, instances: Floats) -> Floats:
        """Scale some rows, keeping their precision."""
        if len(self.columns) < instances.shape[1]:
            instances = instances.take(self.columns, axis=1)
        mean, factor = (part.astype(instances.dtype) for part in (self.mean, 1 / self.scale))
        scaled, height = np.empty(instances.shape, instances.dtype), _TILE_VALUES // len(mean) + 1
        for first in range(0, len(scaled), height):
            rows = slice(first, first + height)
            tile = np.subtract(instances[rows], mean, out=scaled[rows])
            tile *= factor
        if self.impute:
            scaled[~np.isfinite(scaled)] = 0
        return scaled


def check_values(block: Dataset, *, impute: bool) -> None:
    """Refuse a missing value, unless it will be imputed, and any value too large to square."""
    values = block.instances[:]
    if values.min() >= -MAX_MAGNITUDE and values.max() <= MAX_MAGNITUDE:
        return
    if not impute:
        refuse_missing(block)
    rows = np.flatnonzero((np.isfinite(values) & (abs(values) > MAX_MAGNITUDE)).any(axis=1))
    if len(rows):
        raise MilkitError(
            f"Bag {block.bag_ids[block.bags_of(rows)[0]]!r} has a value beyond the limit of "
            f"±{MAX_MAGNITUDE:g}. Rescale that feature."
        )


def _moments(block: Dataset, *, impute: bool) -> Floats:
    """Return each column's count, mean and sum of squared deviations."""
    check_values(block, impute=impute)
    values = block.instances[:].astype(np.float64)
    origin, count = values[0].copy(), np.full(block.n_features, float(len(values)))
    if impute:
        present = np.isfinite(values)
        count = present.sum(axis=0, dtype=np.float64)
        origin = np.where(count, values[present.argmax(axis=0), np.arange(len(count))], 0)
        values = np.where(present, values, origin)
    values -= origin
    shift = np.ones(len(values)) @ values / np.maximum(count, 1)
    squares = np.einsum("nd,nd->d", values, values) - count * shift**2
    return np.array([count, origin + shift, np.maximum(squares, 0)])
