"""A weighted sum of kernels."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

import milkit
from milkit.typing import Floats, NonNegative, Positive
from milkit_plugins.bag_kernels.lifting import widened
from milkit_plugins.bag_kernels.set_kernel import SetKernel


def on_bags(spelling: milkit.Kernel | str) -> milkit.BagKernel:
    """Resolve a kernel, lifting one between instances to bags by the set kernel."""
    kernel = milkit.Kernel.resolve(spelling)
    return kernel if isinstance(kernel, milkit.BagKernel) else SetKernel(kernel)


@dataclass
class WeightedSum(milkit.BagKernel):
    """A weighted mean of kernels, as in ``sum:kernels=set+summary,weights=2+1``.

    Parameters
    ----------
    kernels
        The terms. One between instances is lifted to bags by the set kernel.
    weights
        One for each term; by default they are equal.
    width
        Widens every term that has a width by this factor.
    """

    name = "sum"

    kernels: tuple[milkit.Kernel | str, ...] = ("set", "summary")
    weights: tuple[NonNegative, ...] | None = None
    width: Positive = 1.0
    terms_: list[milkit.Kernel] = field(default_factory=list, init=False, repr=False, compare=False)

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        return self._with_terms([term.fit(data, rng) for term in self._terms()])

    def __call__(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        return self._mean([term.checked(a, b) for term in self._terms()])

    def anchor(self, basis: milkit.Dataset) -> Self:
        return self._with_terms([term.anchor(basis) for term in self._terms()])

    def columns(self, data: milkit.Dataset) -> Floats:
        return self._mean([term.columns(data) for term in self._terms()])

    def _terms(self) -> list[milkit.Kernel]:
        weights = [1.0] * len(self.kernels) if self.weights is None else self.weights
        if len(weights) != len(self.kernels) or not any(weights):
            raise milkit.MilkitError(
                f"The sum has {len(self.kernels)} kernels, so it needs as many weights, "
                f"not all zero, but they are {self.weights}."
            )
        return self.terms_ or [widened(on_bags(kernel), self.width) for kernel in self.kernels]

    def _with_terms(self, terms: list[milkit.Kernel]) -> Self:
        changed = replace(self)
        changed.terms_ = terms
        return changed

    def _mean(self, matrices: list[Floats]) -> Floats:
        return np.asarray(np.average(matrices, axis=0, weights=self.weights))
