"""The data-driven scale that the Gaussian, Laplacian and polynomial kernels share."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np

import milkit
from milkit.typing import Floats, Positive

_SAMPLE = 2048


@dataclass
class ScaledKernel(milkit.Kernel):
    """A kernel that multiplies a distance or a product by γ / width."""

    gamma: Positive | None = None
    width: Positive = 1.0

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        if self.gamma is not None:
            return self
        rows = rng.choice(data.n_instances, min(data.n_instances, _SAMPLE), replace=False)
        sample = np.asarray(data.instances[np.sort(rows)], np.float64)
        return dataclasses.replace(self, gamma=1 / (self.spread(sample - sample.mean(axis=0)) or 1))

    def spread(self, deviations: Floats) -> float:
        """Return 1/γ for instances that deviate so from their mean."""
        return float(np.vecdot(deviations, deviations).mean())

    def rate(self, n_features: int) -> float:
        """Return γ / width. Until the kernel is fitted, features are taken to be standardised."""
        return float((self.gamma or 1 / n_features) / self.width)


def as_floats(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Return two arrays in float32 if both are, and otherwise in float64."""
    a, b = np.asarray(a), np.asarray(b)
    dtype = np.float32 if a.dtype == b.dtype == np.float32 else np.float64
    return a.astype(dtype, copy=False), b.astype(dtype, copy=False)
