"""The normalised set kernel (Gärtner, Flach, Kowalczyk and Smola, 2002)."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

import milkit
from milkit.typing import Floats, Positive
from milkit_plugins.bag_kernels.lifting import instance_kernel
from milkit_plugins.bag_kernels.tiles import reduce_pairs, sums_within


@dataclass
class SetKernel(milkit.BagKernel):
    """The sum of an instance kernel over all pairs, scaled so that a bag's own similarity is 1.

    Its cost grows with the square of the number of instances.

    Parameters
    ----------
    base
        The kernel between instances.
    width
        Widens the base kernel by this factor, if that has a width.
    """

    name = "set"

    base: milkit.Kernel | str = "gaussian"
    width: Positive = 1.0
    norms_: Floats = field(init=False, repr=False, compare=False)

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        return replace(self, base=self._base.fit(data, rng), width=1.0)

    def __call__(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        return self._towards(a, b) / self._norms(b)

    def anchor(self, basis: milkit.Dataset) -> Self:
        anchored = super().anchor(basis)
        anchored.norms_ = self._norms(anchored.basis_)
        return anchored

    def columns(self, data: milkit.Dataset) -> Floats:
        parts = data.map_blocks(lambda block: self._towards(block, self.basis_) / self.norms_)
        return np.concatenate(parts)

    @property
    def _base(self) -> milkit.Kernel:
        return instance_kernel(self.base, self.width)

    def _towards(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        return reduce_pairs(a, b, self._base.checked, np.add, np.add) / self._norms(a)[:, None]

    def _norms(self, data: milkit.Dataset) -> Floats:
        return np.sqrt(np.maximum(sums_within(data, self._base.checked), 1e-30))
