"""Kernels of the inner product of two instances."""

from dataclasses import dataclass

import milkit
from milkit.typing import Count, Floats, NonNegative
from milkit_plugins.kernels.scaled import ScaledKernel, as_floats


@dataclass
class Linear(milkit.Kernel):
    """a·b. With it, ReGEC and its kin find planes among the features themselves."""

    name = "linear"

    def __call__(self, a: Floats, b: Floats) -> Floats:
        a, b = as_floats(a, b)
        return a @ b.T


@dataclass
class Polynomial(ScaledKernel):
    """(γ a·b / width + offset) ^ degree.

    Parameters
    ----------
    gamma
        By default, 1 over the features' total variance: 1/D for D standardised features.
    width
        Flattens the kernel by this factor, so that one grid of values suits all data.
    degree
        The highest power.
    offset
        The weight of the lower powers.
    """

    name = "polynomial"
    degree: Count = 3
    offset: NonNegative = 1.0

    def __call__(self, a: Floats, b: Floats) -> Floats:
        a, b = as_floats(a, b)
        return (self.rate(a.shape[1]) * (a @ b.T) + self.offset) ** self.degree
