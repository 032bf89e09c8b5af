"""Kernels that fall with the distance between two instances."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from milkit.typing import Floats
from milkit_plugins.kernels.scaled import ScaledKernel, as_floats


@dataclass
class Gaussian(ScaledKernel):
    """exp(−γ‖a − b‖² / width).

    Parameters
    ----------
    gamma
        By default, 1 over the features' total variance: 1/D for D standardised features.
    width
        Widens the kernel by this factor, so that one grid of values suits all data.
    """

    name = "gaussian"

    def __call__(self, a: Floats, b: Floats) -> Floats:
        a, b = as_floats(a, b)
        rate = self.rate(a.shape[1])
        if len(b) == 1:  # a selector's candidate, for which the product's set-up does not pay
            return _decay((-rate * cdist(b, a, "sqeuclidean").T).astype(a.dtype, copy=False))
        # One product gives −‖a − b‖² = 2a·b − ‖a‖² − ‖b‖², which cancels badly unless centred.
        centre = b.mean(axis=0)
        a, b = a - centre, b - centre
        left = np.column_stack([a, np.vecdot(a, a), np.ones(len(a), a.dtype)])
        right = np.column_stack([-2 * b, np.ones(len(b), b.dtype), np.vecdot(b, b)])
        return _decay(left @ (-rate * right.T))


@dataclass
class Laplacian(ScaledKernel):
    """exp(−γ‖a − b‖₁ / width).

    Parameters
    ----------
    gamma
        By default, 1 over the typical ‖a − b‖₁ of the training instances.
    width
        Widens the kernel by this factor, so that one grid of values suits all data.
    """

    name = "laplacian"

    def __call__(self, a: Floats, b: Floats) -> Floats:
        a, b = as_floats(a, b)
        exponents = cdist(a, b, "cityblock").astype(a.dtype, copy=False)
        exponents *= -self.rate(a.shape[1])
        return _decay(exponents)

    def spread(self, deviations: Floats) -> float:
        return float(np.sqrt(2) * abs(deviations).sum(axis=1).mean())


def _decay(exponents: Floats) -> Floats:
    """Exponentiate in place, stopping short of values whose squares are subnormal, and so slow."""
    floor = float(np.log(np.finfo(exponents.dtype).tiny)) / 2.1
    np.clip(exponents, floor, 0, out=exponents)
    return np.exp(exponents, out=exponents)
